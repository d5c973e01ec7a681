package propose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seam/seam/engine/source"
)

// What a key needs to be proposed as unique, as shares of the documents.
const (
	// mostRepeats may be second copies. More would show that the batch repeats documents on purpose.
	mostRepeats = 0.08
	// mostClashes may share the key and differ in most else.
	mostClashes = 0.001
	// leastFilled must have it for it to be sure, since a copy of one that lacks it would pass.
	leastFilled = 0.9
)

// candidateKey is some fields, and how they fare as the key of a document.
type candidateKey struct {
	fields          []*fieldSample
	filled, clashes int
	// repeats pairs each document's record with that of the first that has its key.
	repeats [][2]int
}

// proposeUnique proposes a code that tells documents apart. Amounts and dates that all differ do
// so by chance.
func (s *study) proposeUnique() []Proposal {
	if len(s.Expected.Unique) > 0 {
		return nil
	}
	var best candidateKey
	for _, f := range s.fields {
		if f.isInList() || !f.isCode() && !f.isSerial() {
			continue
		}
		key := s.tryKey(f)
		if key.filled*2 <= len(s.documents) || len(key.repeats)*2 >= key.filled {
			continue
		}
		key = s.widen(key)
		if best.fields == nil || key.isBetter(best) {
			best = key
		}
	}
	// A sample shows a second copy only if it has the first too.
	held := len(best.repeats) * max(s.Total, len(s.Records)) / max(len(s.Records), 1)
	if best.filled < fewestRecords || !s.isFew(held, best.filled, 2*mostRepeats) {
		return nil
	}
	p := Proposal{Kind: Unique, Held: held, Meet: best.filled - held}
	p.Sure = s.isFew(p.Held, best.filled, mostRepeats) && float64(best.clashes) <= mostClashes*float64(best.filled) &&
		float64(best.filled) >= leastFilled*float64(len(s.documents))
	for _, f := range s.fields {
		if slices.Contains(best.fields, f) {
			p.Paths = append(p.Paths, f.Path)
		}
	}
	code := best.fields[0]
	if len(best.repeats) > 0 {
		pair := best.repeats[0]
		p.Example = s.example(pair[0], fmt.Sprintf("%s is also in %s", code.show(pair[0]), shorten(s.Records[pair[1]].ID)))
	}
	if i := slices.IndexFunc(s.documents, func(d []int) bool { return code.values[d[0]] != nil }); p.Example == "" {
		p.Example = s.example(s.documents[i][0], "no other has "+code.show(s.documents[i][0]))
	}
	return []Proposal{p}
}

// isBetter prefers the key that the schema names first, unless clearly more documents have a later one, or fewer clash in it.
func (k candidateKey) isBetter(earlier candidateKey) bool {
	return leastFilled*float64(k.filled) > float64(earlier.filled) || k.clashes < earlier.clashes && k.filled >= earlier.filled
}

// isSerial is true of a number that its key calls an id. Nothing else tells one from an amount.
func (f *fieldSample) isSerial() bool {
	named, _ := regexp.MatchString(`(?i:(^|[ _-])(id|no|nr|num|number)$)|[a-z](Id|ID|No|Number)$`, f.key)
	return named && f.isMostly(f.numbers)
}

func (s *study) tryKey(fields ...*fieldSample) candidateKey {
	key, first := candidateKey{fields: fields}, map[string]int{}
	for _, records := range s.documents {
		record, parts := records[0], make([]string, len(fields))
		for i, f := range fields {
			parts[i] = s.keyOf(f, record)
		}
		if slices.Contains(parts, "") {
			continue
		}
		key.filled++
		joined := strings.Join(parts, "\x00")
		earlier, repeats := first[joined]
		if !repeats {
			first[joined] = record
			continue
		}
		if key.repeats = append(key.repeats, [2]int{record, earlier}); !s.areCopies(record, earlier, fields) {
			key.clashes++
		}
	}
	return key
}

// areCopies reports whether two records agree on at least half of the figures outside a key.
func (s *study) areCopies(a, b int, key []*fieldSample) bool {
	var same Share
	for _, f := range s.fields {
		if f.isFigure() && !slices.Contains(key, f) && f.values[a] != nil {
			same.count(s.keyOf(f, a) == s.keyOf(f, b))
		}
	}
	return same.Whole > 0 && same.Fraction() >= 0.5
}

// widen adds the name of whoever issues the code, as two vendors may both have an invoice 1001.
// It adds dates and amounts while documents clash, or while those outside the sample might.
func (s *study) widen(key candidateKey) candidateKey {
	const mostParts = 3
	var names, figures []*fieldSample
	for _, f := range s.fields {
		switch {
		case f.isInList() || f.isFreeText() || f.isCode() || len(f.shape.Enum()) > 0 || f == key.fields[0] || f.findable*100 < len(s.Records)*98:
		case f.isFigure():
			figures = append(figures, f)
		case f.isMostly(f.forms[source.Text]) && (f.InSource.Whole == 0 || f.isMostly(f.InSource.Part)):
			names = append(names, f)
		}
	}
	// The chance that a document shares the key with one of all the others, if its parts are independent.
	risk := float64(s.Total) * s.sharing(key.fields[0])
	isPartial := s.Total > 2*len(s.Records)
	for i, f := range slices.Concat(names[:min(len(names), 1)], figures) {
		wider := s.tryKey(append(slices.Clone(key.fields), f)...)
		isIssuer, sharing := i == 0 && len(names) > 0, s.sharing(f)
		if len(key.fields) < mostParts && (isIssuer || wider.clashes < key.clashes || isPartial && risk > mostClashes && sharing < 0.05) {
			key, risk = wider, risk*sharing
		}
	}
	return key
}

// sharing estimates the chance that two documents have one value at a field. It is never 0.
func (s *study) sharing(f *fieldSample) float64 {
	counts, pairs := map[string]int{}, 1
	for _, records := range s.documents {
		if key := s.keyOf(f, records[0]); key != "" {
			pairs += counts[key]
			counts[key]++
		}
	}
	return float64(pairs) / max(float64(len(s.documents))*float64(len(s.documents)-1)/2, 1)
}
