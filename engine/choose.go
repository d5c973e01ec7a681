package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// choice is the candidate that the verdict is about.
type choice struct {
	*attempt
	// index is its place in judge.candidates, and rivals are those of other answers.
	index  int
	rivals []int
	// objections are the problems that lie outside the value.
	objections []edit.Problem
}

// choose picks the answer among the candidates, and returns nil if there are none.
func (j *judge) choose() *choice {
	if len(j.candidates) == 0 {
		return nil
	}
	index := 0
	for i := 1; i < len(j.candidates); i++ {
		if j.isBetter(&j.candidates[i], &j.candidates[index]) {
			index = i
		}
	}
	c := &j.candidates[index]
	chosen := &j.choices.Keep(choice{attempt: c.best, index: index})[0]
	if chosen.fits() {
		j.object(chosen, c)
	} else if c.role == faint {
		return nil
	}
	return chosen
}

// object gives a value that fits the first reason, if there is one, that it may not be the answer.
func (j *judge) object(chosen *choice, c *candidate) {
	objection := edit.Problem{Kind: rule.FaultNoJSON, Offset: c.Start}
	switch {
	case c.role == faint:
		objection.Guess, objection.Message = rule.ListInProse, "the prose around the only list suggests a citation, an example or the input"
	case c.role == template && (j.hasProse(0, c.Start) || j.hasProse(c.End, len(j.text))):
		objection.Message = "the response holds only a schema or a form with placeholders"
	case j.findRivals(chosen):
		objection = rivalry(&j.candidates[chosen.rivals[len(chosen.rivals)-1]], chosen)
	case j.scanner.Disowns(&c.Candidate):
		objection.Guess, objection.Message = rule.ListInProse, "the words around the list say that it is not the answer"
	case j.scanner.OpenReasoning > 0:
		objection.Kind, objection.Guess, objection.Offset = rule.FaultCutOff, rule.UnclosedReasoning, len(j.text)
		objection.Message = "the response ends inside reasoning that follows the answer"
	default:
		return
	}
	chosen.objections = append(chosen.objections, objection)
}

// isBetter compares a candidate with an earlier one, by role first. Among those that fit, the last
// different one is best. Among the rest it is the last, unless that is a mere scrap.
func (j *judge) isBetter(later, earlier *candidate) bool {
	if later.role != earlier.role {
		return later.role > earlier.role
	}
	if later.best.fits() != earlier.best.fits() {
		return later.best.fits()
	}
	if later.best.fits() {
		return !tree.Equal(&later.best.value, &earlier.best.value)
	}
	return 2*(later.End-later.Start) >= earlier.End-earlier.Start
}

// mayGoOn reports whether the value could be the start of a longer one, so that a token limit
// leaves it in doubt: a number or word at the very end, a comma after it, or one row where a
// list is wanted.
func (j *judge) mayGoOn(c *choice) bool {
	root := &c.reading.Root
	if root.IsContainer() {
		isRow := root.Kind == tree.Object && j.shape.WantsList() && (len(root.Children) != 1 || root.Children[0].Kind != tree.Array)
		return isRow || strings.TrimSpace(j.text[c.reading.End:]) == ","
	}
	return c.reading.End == len(j.text) && root.Kind != tree.Bool && root.Kind != tree.Null && !strings.HasSuffix(j.text, `"`)
}

// noteCutOff records that the provider says the response is cut off. detail may be empty.
func (c *choice) noteCutOff(detail string) {
	i := slices.IndexFunc(c.problems, func(p edit.Problem) bool { return p.Kind == rule.FaultCutOff })
	switch {
	case i < 0:
		c.objections = slices.Insert(c.objections, 0, edit.Problem{
			Kind: rule.FaultCutOff, Guess: rule.CutOff, Offset: c.reading.End,
			Message: cmp.Or(detail, "the provider stopped the response before the model had finished"),
		})
	case detail != "":
		c.problems[i].Message += ": " + detail
	}
}
