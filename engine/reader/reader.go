// Package reader is a second opinion on a record, learned from other records and their sources. It needs
// no labels: most of a model's answers are right, and so they show where each field's value stands.
//
// A source is read as a page of words. A spot is a place on it at which a value could start. Of each
// field the reader has a few questions, such as at which spot its value stands, and an ask is one of those
// put to one value. The record has answered it with one of the options, and a model gives each option a
// probability. An objection is how far the two differ. Its trust says which objections hold a record,
// and the rest only add to the risk. A lesson is a person's correction, which holds its like at once.
//
// No model judges a source that it has learned from. The package does no I/O.
package reader

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/shopspring/decimal"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Check is an expression that is true of most records.
type Check struct {
	Name, Expression string
	// Failing is the share of records of which it is false. It is 0 for one that is an expectation, and so holds those itself.
	Failing float64
}

type check struct {
	Check
	compiled *expr.Expression
}

type outcome struct {
	*check
	expr.Outcome
}

// Reader is Knowledge under one schema. It is safe for concurrent use.
type Reader struct {
	shape  *schema.Shape
	known  *Knowledge
	fields []*field
	// forms says which the fields need spots for.
	forms  [source.Date + 1]bool
	checks []check
}

// Reader returns the reader for a schema, which passes over the fields that this version of it lacks.
// The locale, which may be "", is for expressions.
func (k *Knowledge) Reader(s *schema.Schema, locale string) *Reader {
	r := &Reader{shape: s.Root(), known: k}
	for _, f := range k.Fields {
		if _, err := r.shape.Lookup(f.Path); err == nil {
			r.fields, r.forms[f.Form] = append(r.fields, f), r.forms[f.Form] || f.IsCopied
		}
	}
	for _, c := range k.Checks {
		if compiled, err := expr.Compile(c.Expression, r.shape, locale); err == nil {
			r.checks = append(r.checks, check{c, compiled})
		}
	}
	return r
}

func (r *Reader) test(value *tree.Node, text string) []outcome {
	outcomes := make([]outcome, len(r.checks))
	for i := range r.checks {
		o := outcome{&r.checks[i], r.checks[i].compiled.Test(value)}
		if o.Failing > 0 && o.Solution != nil && o.lacksOnlyCharge(value, text) {
			o.Outcome = expr.Outcome{Skipped: true}
		}
		outcomes[i] = o
	}
	return outcomes
}

// lacksOnlyCharge reports whether a sum fails by an amount that the source has and no field holds, as freight may be.
// In a sum over a list, that would be a missing item.
func (o *outcome) lacksOnlyCharge(root *tree.Node, text string) bool {
	subject := root.At(o.compiled.Subject)
	if subject == nil || slices.ContainsFunc(o.compiled.Reads, tree.Path.HasWildcard) {
		return false
	}
	given, givenErr := decimal.NewFromString(subject.Text)
	wanted, wantedErr := decimal.NewFromString(o.Solution.Text)
	if givenErr != nil || wantedErr != nil {
		return false
	}
	charge := tree.Node{Kind: tree.Number, Text: given.Sub(wanted).Abs().String()}
	isHeld := func(path tree.Path) bool {
		return strings.TrimPrefix(numberOf(root.At(string(path))), "-") == charge.Text
	}
	return !slices.ContainsFunc(o.compiled.Reads, isHeld) && source.New(text).Has(&charge, 0)
}

// Opinion is what the reader makes of a record.
type Opinion struct {
	// Doubts should hold it. Hints are the strongest of the objections that are too unsure for that.
	Doubts, Hints []expect.Doubt
	// Risk, from 1 to MostRisk, orders records by how likely they are to be false. It is no probability,
	// and is 0 where there was nothing to go by.
	Risk int
}

// MostRisk is the highest Risk.
const MostRisk = 63

// LargestSource is the size of the largest source that is read.
const LargestSource = 4 << 20

var pages = sync.Pool{New: func() any { return new(page) }}

// finding is an objection or a failed check, with how seldom a true record has such a one.
type finding struct {
	rarity float64
	holds  bool
	// explain is nil for one that is not worth a word.
	explain func() []expect.Doubt
}

// Read returns the opinion on a valid value beside its source, which may be "".
// The doubts that it has already count towards its risk.
func (r *Reader) Read(value *tree.Node, text string, doubts int) Opinion {
	outcomes := r.test(value, text)
	findings := r.checkDigits(value, text)
	if doubts > 0 {
		findings = append(findings, finding{rarity: surely})
	}
	for _, o := range outcomes {
		if o.Failure != "" && o.Failing > 0 {
			doubt := expect.Doubt{Kind: expect.DoesNotHold, Name: o.Name, Path: o.compiled.Subject, Message: o.Name + ": " + o.Failure}
			findings = append(findings, finding{rarity: o.Failing, explain: func() []expect.Doubt { return []expect.Doubt{doubt} }})
		}
	}
	if strings.TrimSpace(text) == "" || len(text) > LargestSource {
		return opinionOf(findings)
	}
	p, _ := pages.Get().(*page)
	defer p.release()
	p.read(text, r.forms)
	e := &explainer{answer: newAnswer(p, value, r.fields), shape: r.shape, fold: r.foldFor(text), isShort: map[string]bool{}}
	e.isStrange = e.fold == folds && p.familiarity(r.known.Labels) < r.known.Familiar
	e.objections = e.examine(e.fold, outcomes)
	const mostProofs = 8
	proofs := 0
	// Signs are dropped together, and a reviewer should be offered them together.
	dropsSigns := slices.ContainsFunc(e.objections, func(o objection) bool { return o.Topic == whichSign && o.holds() })
	for i := range e.objections {
		o := &e.objections[i]
		f := finding{rarity: o.rarity(), holds: o.holds() || dropsSigns && o.Topic == whichSign && o.chance < 0.5 && !e.hasSign(o.field, negative)}
		if o.chance < 0.5 && o.odds < 1 || f.holds {
			f.explain = func() []expect.Doubt { return e.explain(o) }
		}
		// Two signs that point to one value are enough, however weak each is.
		if o.checks != nil && f.explain != nil && o.field.Form == source.Amount && proofs < mostProofs {
			doubts := f.explain()
			f.explain, proofs = func() []expect.Doubt { return doubts }, proofs+1
			if doubts != nil && e.prove(o, doubts) && o.odds < weakOdds {
				f.holds, f.rarity = true, min(f.rarity, surely)
			}
		}
		findings = append(findings, f)
	}
	return opinionOf(findings)
}

// Places returns the offset in source.Source.Cleaned of the place from which the reader would take each of a
// record's values. It leaves out those that it would not take.
func (r *Reader) Places(value *tree.Node, text string) map[*tree.Node]int {
	if len(text) > LargestSource {
		return nil
	}
	p, _ := pages.Get().(*page)
	defer p.release()
	p.read(text, r.forms)
	starts := map[*tree.Node]int{}
	for _, o := range newAnswer(p, value, r.fields).examine(r.foldFor(text), nil) {
		if o.Topic == whichPlace && o.isSpot(o.ownOption) && o.chance > 0.5 && o.isReliable() {
			starts[o.value] = o.spots[o.ownOption].Start
		}
	}
	return starts
}

// release keeps the buffers of a page of usual size for the next.
func (p *page) release() {
	const largestKept = 1 << 16
	if len(p.text) <= largestKept {
		pages.Put(p)
	}
}

// foldFor returns the fold of a source that was in the sample, and otherwise that of the models which have learned from all.
func (r *Reader) foldFor(text string) int {
	h := linear.HashOf(text)
	if _, wasSampled := slices.BinarySearch(r.known.Sources, h); wasSampled {
		return foldOf(h)
	}
	return folds
}

// surely is the rarity of what is all but certain to be a mistake.
const surely = 1e-4

func (r *Reader) checkDigits(root *tree.Node, text string) (findings []finding) {
	for _, f := range r.fields {
		if f.Checksum == "" {
			continue
		}
		for pointer, value := range f.Path.Find(root) {
			if !f.failsChecksum(value) {
				continue
			}
			findings = append(findings, finding{surely, true, func() []expect.Doubt {
				doubt := expect.Doubt{Kind: expect.BadChecksum, Path: pointer, Message: expect.Shown(value) + " has the wrong " + f.Checksum + " check digits"}
				for _, choice := range source.New(text).Choices(value) {
					if !f.failsChecksum(&choice) && len(codeOf(&choice)) >= len(codeOf(value))-1 {
						doubt.Offer(&choice, r.shape.At(root, pointer))
					}
				}
				return []expect.Doubt{doubt}
			}})
		}
	}
	return findings
}

func opinionOf(findings []finding) (opinion Opinion) {
	const mostDoubts, mostHints = 64, 3
	if len(findings) == 0 {
		return opinion
	}
	surprise := 0.0
	for _, f := range findings {
		surprise += 1 / f.rarity
	}
	// Each level is half a doubling.
	const levelOfOne = 20
	opinion.Risk = min(max(int(math.Round(2*linear.Log(surprise)/math.Ln2))+levelOfOne, 1), MostRisk)
	findings = slices.DeleteFunc(findings, func(f finding) bool { return f.explain == nil })
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Or(count(b.holds)-count(a.holds), cmp.Compare(a.rarity, b.rarity)) })
	for _, f := range findings {
		if len(opinion.Doubts) >= mostDoubts || len(opinion.Hints) >= mostHints {
			break
		}
		for _, doubt := range f.explain() {
			isAboutSame := func(other expect.Doubt) bool { return other.Path == doubt.Path && other.Name == doubt.Name }
			switch {
			case slices.ContainsFunc(opinion.Doubts, isAboutSame) || slices.ContainsFunc(opinion.Hints, isAboutSame):
			case f.holds:
				opinion.Doubts = append(opinion.Doubts, doubt)
			case len(opinion.Hints) < mostHints:
				opinion.Hints = append(opinion.Hints, doubt)
			}
		}
	}
	return opinion
}
