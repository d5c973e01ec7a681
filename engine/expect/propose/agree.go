package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/expect"
)

// proposeAgree proposes every field that is not free text, if any document has several answers.
func (s *study) proposeAgree() []Proposal {
	several := slices.DeleteFunc(slices.Clone(s.documents), func(records []int) bool { return len(records) < 2 })
	p := Proposal{Kind: Agree, Sure: true}
	for _, f := range s.fields {
		for _, records := range several {
			other := s.dissenter(f, records)
			f.Agree.count(other < 0)
			if other >= 0 && p.Example == "" && !f.isFreeText() {
				p.Example = s.example(other, fmt.Sprintf("%s is %s in one answer, and %s in another", f.Path, f.show(records[0]), f.show(other)))
			}
		}
		if path := s.agreePath(f); !f.isFreeText() && !covers(p.Paths, path) && !covers(s.Expected.Agree, f.Path) {
			p.Paths = append(p.Paths, path)
		}
	}
	set, err := expect.Compile(p.Expectations(), s.Schema, s.Locale)
	if err != nil || len(p.Paths) == 0 || len(several) == 0 {
		return nil
	}
	for _, records := range several {
		counts, most := map[string]int{}, 0
		for _, i := range records {
			key := fmt.Sprintf("%q", set.AgreeKeys(s.Records[i].Value))
			counts[key]++
			most = max(most, counts[key])
		}
		if most*2 > len(records) {
			p.Meet += len(records)
		} else {
			p.held = append(p.held, records...)
		}
	}
	if p.Held = len(p.held); p.Example == "" {
		p.Example = s.example(several[0][0], fmt.Sprintf("its %d answers agree", len(several[0])))
	}
	// With no source to go by, a shared id may be chance: every OpenAI batch has a request-1.
	p.Sure = p.Meet >= p.Held || slices.ContainsFunc(several, func(records []int) bool { return s.Records[records[0]].Source != "" })
	return []Proposal{p}
}

// dissenter returns one of the records that differs from the first at a field, or -1.
func (s *study) dissenter(f *fieldSample, records []int) int {
	first := s.keyOf(f, records[0])
	for _, i := range records[1:] {
		if s.keyOf(f, i) != first {
			return i
		}
	}
	return -1
}

// agreePath returns the whole list that a field is in, if none of it is free text, so that a
// price is compared together with its line.
func (s *study) agreePath(f *fieldSample) string {
	list, _, isInList := strings.Cut(f.Path+"/", "/*/")
	hasFreeText := slices.ContainsFunc(s.fields, func(other *fieldSample) bool { return covers([]string{list}, other.Path) && other.isFreeText() })
	if !isInList || hasFreeText {
		return f.Path
	}
	return list
}
