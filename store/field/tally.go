package field

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/store"
)

// mostCommonest is how many of a field's values are named, and longestNamed the size of the largest that is.
const mostCommonest, longestNamed = 20, 1000

// mostDistinct bounds the values that are told apart in all fields together, and so the memory of
// a count, at about 30 bytes each. Past it, those seen already are still counted exactly.
const mostDistinct = 8 << 20

// The kinds of value, each counted in a set of its own. Numbers are keyed by their bits and days by
// their number, so that those sets are also the histogram. All else is keyed by a hash.
const (
	kindNumber = iota
	kindDay
	kindOther
	kinds
)

// sighting is a value that is not null, in one record.
type sighting struct {
	text    string
	key     uint64
	record  uint32
	kind    uint8
	isBlank bool
}

const secondsInDay = 24 * 60 * 60

func sight(record int, value gjson.Result) sighting {
	const exactInFloat = 1 << 53 // beyond it are identifiers, which a float would run together
	s := sighting{text: value.Raw, record: uint32(record), kind: kindOther}
	switch {
	case value.Type == gjson.Number && value.Num == 0: // -0 too
		s.kind = kindNumber
	case value.Type == gjson.Number && math.Abs(value.Num) < exactInFloat:
		s.kind, s.key = kindNumber, math.Float64bits(value.Num)
	case value.Type != gjson.String:
		if value.Type == gjson.JSON {
			s.text = value.Get("@ugly").Raw
		}
		s.key = xxhash.Sum64String(s.text) + 1 // true is not "true"
	default:
		s.key, s.isBlank = xxhash.Sum64String(value.Str), strings.TrimSpace(value.Str) == ""
		if len(value.Str) != len(time.DateOnly) || value.Str[4] != '-' {
			break
		}
		// This is the layout that package time has a quick path for.
		if day, err := time.Parse(time.RFC3339, value.Str+"T00:00:00Z"); err == nil {
			s.kind, s.key = kindDay, math.Float64bits(float64(day.Unix()/secondsInDay))
		}
	}
	return s
}

// tally counts the values of one field. A record counts once for each value, however long its lists are.
type tally struct {
	filled     int
	lastFilled uint32
	sets       [kinds]set
	// commonest is in no order. Counts rise by one, so a value can enter only by passing least, the lowest there.
	commonest  []sighting
	least      uint32
	overflowed bool
}

// add counts sightings, which are in the order of their records. room is how many more distinct values may be kept.
func (t *tally) add(sightings []sighting, room *int) {
	for i := range sightings {
		t.sets[sightings[i].kind].touch(sightings[i].key)
	}
	for i := range sightings {
		s := &sightings[i]
		if s.record != t.lastFilled && !s.isBlank {
			t.filled, t.lastFilled = t.filled+1, s.record
		}
		values := &t.sets[s.kind]
		slot := values.find(s.key)
		switch {
		case slot.last == s.record:
			continue
		case slot.last == 0 && *room == 0:
			t.overflowed = true
			continue
		case slot.last == 0:
			*room--
			slot = values.add(s.key)
		}
		slot.records, slot.last = slot.records+1, s.record
		if slot.records&isNamed == 0 && slot.records > t.least && len(s.text) <= longestNamed && t.name(*s, slot.records) {
			slot.records |= isNamed
		}
	}
}

func (t *tally) slotOf(s *sighting) *slot { return t.sets[s.kind].find(s.key) }

// name puts a value among the commonest, unless all of those are at least as common.
func (t *tally) name(value sighting, count uint32) bool {
	if len(t.commonest) < mostCommonest {
		value.text = strings.Clone(value.text)
		t.commonest = append(t.commonest, value)
		return true
	}
	rarest := &t.commonest[0]
	t.least = t.slotOf(rarest).count()
	for i := range t.commonest {
		if other := t.slotOf(&t.commonest[i]).count(); other < t.least {
			rarest, t.least = &t.commonest[i], other
		}
	}
	if count <= t.least {
		return false
	}
	t.slotOf(rarest).records &^= isNamed
	value.text = strings.Clone(value.text)
	*rarest = value
	return true
}

func (t *tally) field(path string) Field {
	numbers, days := &t.sets[kindNumber], &t.sets[kindDay]
	f := Field{Path: path, Filled: t.filled, Distinct: numbers.size + days.size + t.sets[kindOther].size, MoreDistinct: t.overflowed, Commonest: []store.Count{}}
	for i := range t.commonest {
		f.Commonest = append(f.Commonest, store.Count{Name: t.commonest[i].text, Count: int(t.slotOf(&t.commonest[i]).count())})
	}
	store.CommonestFirst(f.Commonest)
	if numbers.size >= days.size {
		f.Histogram = histogramOf(numbers, true, func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) })
	} else {
		f.Histogram = histogramOf(days, false, func(n float64) string { return time.Unix(int64(n)*secondsInDay, 0).UTC().Format(time.DateOnly) })
	}
	return f
}
