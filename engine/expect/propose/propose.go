// Package propose finds the expectations that nearly all of a sample of records meet, with no labels.
//
// The records that fail a proposal may be false, or the proposal may not be true of their documents.
// A proposal is sure only if few fail for no visible reason, and it is made only if it fails when
// values are moved between records: what holds then holds by chance.
//
// It does no I/O, and imports only packages of the engine.
package propose

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Record is one valid answer.
type Record struct {
	// Document is the same for the answers for one document.
	Document   int
	ID, Source string
	Value      *tree.Node
}

// Sample is what proposals are made from.
type Sample struct {
	Schema *schema.Schema
	Locale string
	// Expected is not proposed again.
	Expected expect.Expectations
	// Records has, with each record, the other answers for its document.
	Records []Record
	// Total is how many records they were drawn from.
	Total int
	// IsUnasked means that nobody will look over the sure proposals, which must then allow for fewer odd documents.
	IsUnasked bool
}

// The kinds of expectation, named as their keys are in seam.toml. Agree is never proposed, as answers are compared without it,
// and nor is InList.
const (
	InSource = "in_source"
	Holds    = "holds"
	Unique   = "unique"
	Agree    = "agree"
	InList   = "in_list"
)

// Proposal is one expectation, with its evidence. The counts are of the sample's records.
type Proposal struct {
	Kind string `json:"kind"`
	// Paths are the fields that it is about.
	Paths []string `json:"paths"`
	// Name and Expression are those of a Holds.
	Name       string `json:"name,omitempty"`
	Expression string `json:"expression,omitempty"`
	// List, with Name, is that of an InList.
	List expect.List `json:"-"`
	// Meet is how many records meet it, and Held how many it would hold. The rest lack its values.
	Meet int `json:"meet"`
	Held int `json:"held"`
	// Sure means that the records it would hold are likely false.
	Sure bool `json:"sure"`
	// Example is about a record that it would hold, or if there is none, one that meets it.
	Example string `json:"example"`
}

// Expectations returns what taking the proposal adds.
func (p *Proposal) Expectations() expect.Expectations {
	switch p.Kind {
	case InSource:
		return expect.Expectations{InSource: p.Paths}
	case Unique:
		return expect.Expectations{Unique: p.Paths}
	case Agree:
		return expect.Expectations{Agree: p.Paths}
	case InList:
		return expect.Expectations{InList: map[string]expect.List{p.Name: p.List}}
	}
	return expect.Expectations{Holds: map[string]string{p.Name: p.Expression}}
}

// String says what is proposed, in a line.
func (p *Proposal) String() string {
	paths := strings.Join(p.Paths, ", ")
	switch p.Kind {
	case InSource:
		return cmp.Or(paths, "the value") + " is in the source"
	case Unique:
		return "no two documents share " + paths
	case Agree:
		return "a document's answers agree on " + cmp.Or(paths, "the value")
	case InList:
		return p.Name + ": a row of " + p.List.File + " has " + paths
	}
	return p.Name + ": " + p.Expression
}

// Share is a part of a whole, both counted in the sample. The whole is 0 where there was nothing to count.
type Share struct {
	Part  int `json:"part"`
	Whole int `json:"whole"`
}

// Fraction returns the share from 0 to 1. It is 0 if the whole is.
func (s Share) Fraction() float64 { return float64(s.Part) / float64(max(s.Whole, 1)) }

func (s *Share) count(isPart bool) {
	s.Whole++
	if isPart {
		s.Part++
	}
}

// Field is what the sample shows of one place in the schema.
type Field struct {
	// Path has * for a list's items.
	Path string `json:"path"`
	// InSource counts its values that are in their own source, and ByChance those in another record's.
	InSource Share `json:"in_source"`
	ByChance Share `json:"by_chance"`
	// Agree counts the documents with several answers in which they agree here.
	Agree Share `json:"agree"`
}

// Findings are what a sample shows.
type Findings struct {
	Fields    []Field    `json:"fields"`
	Proposals []Proposal `json:"proposals"`
}

// fewestRecords is how many records must meet a proposal.
const fewestRecords = 10

// study is the work on one sample.
type study struct {
	Sample
	rules  agree.Rules
	fields []*fieldSample
	// sameSource and documents group the indexes of the records, in order.
	sameSource, documents [][]int
	// sourceOf gives each record's group in sameSource.
	sourceOf []int
}

// From returns the findings of a sample. The same sample always gives the same.
func From(sample Sample) (Findings, error) {
	rules, err := agree.NewRules(sample.Locale, nil)
	if err != nil {
		return Findings{}, err
	}
	s := &study{Sample: sample, rules: rules, sourceOf: make([]int, len(sample.Records))}
	s.documents = groupBy(sample.Records, func(r Record) int { return r.Document })
	s.sameSource = groupBy(sample.Records, func(r Record) string { return r.Source })
	for group, records := range s.sameSource {
		for _, i := range records {
			s.sourceOf[i] = group
		}
	}
	s.collectFields()
	s.searchSources()
	s.countAgreement()
	sums := s.proposeHolds()
	findings := Findings{Proposals: slices.Concat([]Proposal{}, s.proposeInSource(), sums, s.proposeUnique())}
	for _, f := range s.fields {
		findings.Fields = append(findings.Fields, f.Field)
	}
	return findings, nil
}

func groupBy[K comparable](records []Record, keyOf func(Record) K) (groups [][]int) {
	places := map[K]int{}
	for i, r := range records {
		place, known := places[keyOf(r)]
		if !known {
			place, groups = len(groups), append(groups, nil)
			places[keyOf(r)] = place
		}
		groups[place] = append(groups[place], i)
	}
	return groups
}

// unrelatedRecord returns a record with another source than record i's or, if all share one, another
// record. It is far away, since neighbours are often alike.
func (s *study) unrelatedRecord(i int) int {
	if groups := len(s.sameSource); groups > 1 {
		others := s.sameSource[(s.sourceOf[i]+groups/2)%groups]
		return others[i%len(others)]
	}
	return (i + len(s.Records)/2) % len(s.Records)
}

// isFew reports whether a count is within a share of a total, with room for a few odd documents.
func (s *study) isFew(count, total int, share float64) bool {
	const oddDocuments = 3
	answers, mostOdd := 1.0, 0.075
	if s.IsUnasked {
		mostOdd = 0.015
	}
	if len(s.sameSource) > 1 {
		answers = float64(len(s.Records)) / float64(len(s.sameSource))
	}
	return float64(count) <= share*float64(total)+min(oddDocuments*math.Sqrt(answers), mostOdd*float64(total))
}

// covers reports whether one of the paths is path, or holds it.
func covers(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(outer string) bool { return tree.Path(outer).Contains(tree.Path(path)) })
}
