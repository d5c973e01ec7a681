package field

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// mostCommonest is how many of a field's values are named, and longestNamed the size of the largest that is.
const mostCommonest, longestNamed = 20, 1000

// mostDistinct bounds the values that are told apart in all fields together, and so the memory of
// a count, at about 30 bytes each. Past it, those seen already are still counted exactly.
const mostDistinct = 8 << 20

// The kinds of value, each counted in a map of its own. Numbers are keyed by their bits and days by
// their number, so that those maps are also the histogram. All else is keyed by a hash.
const (
	kindNumber = iota
	kindDay
	kindOther
	kinds
)

// occurrence is a value that is not null, in one record.
type occurrence struct {
	text    string
	key     uint64
	record  uint32
	kind    uint8
	isBlank bool
}

const secondsInDay = 24 * 60 * 60

func occurrenceOf(record int, value tree.Raw) occurrence {
	const exactInFloat = 1 << 53 // beyond it are identifiers, which a float would run together
	s := occurrence{text: string(value), record: uint32(record), kind: kindOther}
	switch value.Kind() {
	case tree.String:
		text := value.Text()
		if day, ok := dayNumber(text); ok {
			s.kind, s.key = kindDay, keyOfNumber(day)
		} else {
			s.key, s.isBlank = xxhash.Sum64String(text), strings.TrimSpace(text) == ""
		}
		return s
	case tree.Number:
		if number := value.Float(); math.Abs(number) < exactInFloat {
			s.kind, s.key = kindNumber, keyOfNumber(number)
			return s
		}
	case tree.Array, tree.Object:
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value)) // it is valid
		s.text = compact.String()
	}
	s.key = xxhash.Sum64String(s.text) + 1 // true is not "true"
	return s
}

func keyOfNumber(number float64) uint64 {
	if number == 0 {
		return 0 // -0 has other bits
	}
	return math.Float64bits(number)
}

// dayNumber counts the days from 1970 to one such as 2026-08-01.
func dayNumber(text string) (days float64, ok bool) {
	if len(text) != len(time.DateOnly) || text[len("2006")] != '-' {
		return 0, false
	}
	day, err := time.Parse(time.RFC3339, text+"T00:00:00Z") // package time has a quick path for this layout
	return float64(day.Unix() / secondsInDay), err == nil
}

// tally counts the values of one field. A record counts once for each value, however long its lists are.
type tally struct {
	filled     int
	lastFilled uint32
	counts     [kinds]valueCounts
	// commonest is in no order, and none of it has fewer records than least.
	// Counts rise by one, so a value can enter only by passing that.
	commonest  []commonValue
	least      uint32
	overflowed bool
}

// valueCounts has, for the key of each value, how many records have it and the number of the last, which is never 0.
type valueCounts map[uint64]struct{ records, last uint32 }

// commonValue is a value with the number of records that have it.
type commonValue struct {
	occurrence
	records uint32
}

// add counts an occurrence. They come in the order of their records. room is how many more distinct values may be kept.
func (t *tally) add(s *occurrence, room *int) {
	if s.record != t.lastFilled && !s.isBlank {
		t.filled++
		t.lastFilled = s.record
	}
	if t.counts[s.kind] == nil {
		t.counts[s.kind] = valueCounts{}
	}
	count := t.counts[s.kind][s.key]
	switch {
	case count.last == s.record:
		return
	case count.records == 0 && *room == 0:
		t.overflowed = true
		return
	case count.records == 0:
		*room--
	}
	count.records++
	count.last = s.record
	t.counts[s.kind][s.key] = count
	if count.records > t.least {
		t.rank(s, count.records)
	}
}

// rank puts a value among the commonest, unless all of those are at least as common.
func (t *tally) rank(value *occurrence, records uint32) {
	for i := range t.commonest {
		if known := &t.commonest[i]; known.key == value.key && known.kind == value.kind {
			known.records = records
			return
		}
	}
	if len(value.text) > longestNamed {
		return
	}
	if len(t.commonest) < mostCommonest {
		t.commonest = append(t.commonest, commonValue{})
	}
	rarest := &t.commonest[0]
	for i := range t.commonest {
		if t.commonest[i].records < rarest.records {
			rarest = &t.commonest[i]
		}
	}
	t.least = rarest.records
	if records > t.least {
		*rarest = commonValue{*value, records}
		rarest.text = strings.Clone(value.text) // or it would keep its whole record in memory
	}
}

func (t *tally) describe(path tree.Path) Field {
	numbers, days, others := t.counts[kindNumber], t.counts[kindDay], t.counts[kindOther]
	f := Field{Path: string(path), Filled: t.filled, Distinct: len(numbers) + len(days) + len(others), MoreDistinct: t.overflowed, Commonest: []store.Count{}}
	for _, value := range t.commonest {
		f.Commonest = append(f.Commonest, store.Count{Name: value.text, Count: int(value.records)})
	}
	store.CommonestFirst(f.Commonest)
	if len(numbers) >= len(days) {
		f.Histogram = histogramOf(numbers, true, func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) })
	} else {
		f.Histogram = histogramOf(days, false, func(n float64) string { return time.Unix(int64(n)*secondsInDay, 0).UTC().Format(time.DateOnly) })
	}
	return f
}

// Histogram is how the numbers or the dates of a field are spread.
type Histogram struct {
	Least string `json:"least"`
	Most  string `json:"most"`
	// Counts are for equal stretches from Least to Most. If Logarithmic is set, they are equal on the
	// scale of asinh, which is a logarithm that also takes zero and negative numbers.
	Counts      []int `json:"counts"`
	Logarithmic bool  `json:"logarithmic,omitempty"`
}

// histogramOf returns nil unless there are two values to spread.
func histogramOf(values valueCounts, mayBeLogarithmic bool, spell func(float64) string) *Histogram {
	const mostBins = 24
	if len(values) < 2 {
		return nil
	}
	least, most, allWhole := math.Inf(1), math.Inf(-1), true
	for bits := range values {
		n := math.Float64frombits(bits)
		least, most, allWhole = min(least, n), max(most, n), allWhole && n == math.Trunc(n)
	}
	bins := mostBins
	if allWhole && most-least < mostBins {
		bins = int(most-least) + 1
	}
	spread := func(scale func(float64) float64) (counts []int, total int) {
		counts = make([]int, bins)
		start, width := scale(least), scale(most)-scale(least)
		for bits, count := range values {
			bin := int((scale(math.Float64frombits(bits)) - start) / width * float64(bins))
			counts[max(0, min(bin, bins-1))] += int(count.records)
			total += int(count.records)
		}
		return counts, total
	}
	counts, total := spread(func(n float64) float64 { return n })
	// Amounts often run over several powers of ten, and would be one bar and an outlier.
	if fullest := slices.Max(counts); mayBeLogarithmic && bins == mostBins && fullest*2 > total {
		if stretched, _ := spread(math.Asinh); slices.Max(stretched)*3 < fullest*2 {
			return &Histogram{spell(least), spell(most), stretched, true}
		}
	}
	return &Histogram{spell(least), spell(most), counts, false}
}
