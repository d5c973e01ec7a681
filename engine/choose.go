package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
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
	highest := faint
	for i := range j.candidates {
		highest = max(highest, j.candidates[i].role)
	}
	index := -1
	for i := range j.candidates {
		if c := &j.candidates[i]; c.role == highest && (index < 0 || j.isBetter(c, &j.candidates[index])) {
			index = i
		}
	}
	chosen := &j.choices.Keep(choice{attempt: j.candidates[index].best, index: index})[0]
	switch c := &j.candidates[index]; {
	case highest == faint && !chosen.fits():
		return nil
	case highest == faint:
		chosen.objections = append(chosen.objections, edit.Problem{
			Kind: rule.FaultNoJSON, Guess: rule.ListInProse, Offset: c.Start, Message: "the only list stands in a line of prose, and may be a citation",
		})
		return chosen
	case highest == template && chosen.fits() && (j.hasProse(0, c.Start) || j.hasProse(c.End, len(j.text))):
		chosen.objections = append(chosen.objections, edit.Problem{
			Kind: rule.FaultNoJSON, Offset: c.Start, Message: "the response holds only a schema or a form with placeholders",
		})
		return chosen
	}
	if !chosen.fits() || len(j.candidates) == 1 && j.scanner.OpenReasoning == 0 {
		return chosen
	}
	for i := range j.candidates {
		if other := &j.candidates[i]; i != index && j.isRival(other, &j.candidates[index]) {
			chosen.rivals = append(chosen.rivals, i)
		}
	}
	if len(chosen.rivals) > 0 {
		chosen.objections = append(chosen.objections, rivalry(&j.candidates[chosen.rivals[len(chosen.rivals)-1]], chosen))
	} else if j.scanner.OpenReasoning > 0 {
		chosen.objections = append(chosen.objections, edit.Problem{
			Kind: rule.FaultCutOff, Guess: rule.UnclosedReasoning, Offset: len(j.text),
			Message: "the response ends inside reasoning that follows the answer",
		})
	}
	return chosen
}

// isBetter compares a candidate with an earlier one. Among those that fit, the last different
// one is best. Among the rest it is the last, unless that is a mere scrap.
func (j *judge) isBetter(later, earlier *candidate) bool {
	if later.best.fits() != earlier.best.fits() {
		return later.best.fits()
	}
	if later.best.fits() {
		return !tree.Equal(&later.best.value, &earlier.best.value)
	}
	return 2*(later.End-later.Start) >= earlier.End-earlier.Start
}

func rivalry(rival *candidate, chosen *choice) edit.Problem {
	problem := edit.Problem{Kind: rule.FaultRivalAnswers, Guess: rule.RivalAnswers, Offset: rival.Start}
	switch {
	case rival.best.fits():
		problem.Message = "the response gives different answers that each fit"
	case rival.Abandoned && rival.Start < chosen.reading.Start:
		problem.Message = "a string never closes, and another answer starts inside it"
	case rival.Start < chosen.reading.Start:
		problem.Message = "a different answer, which does not fit, stands before the one that does"
	case rival.best.reading.CutOff:
		problem.Kind, problem.Message = rule.FaultCutOff, "the start of a different answer follows the complete one"
	default:
		problem.Message = "a different answer, which does not fit, follows the one that does"
	}
	return problem
}

// isRival reports whether other keeps chosen, which fits, from being the one answer.
func (j *judge) isRival(other, chosen *candidate) bool {
	switch {
	case other.Start < chosen.Start && (other.Abandoned || other.endIsGuess() && j.mayLieInside(chosen, other)):
		return true
	case j.isCopy(other, chosen.best):
		return false
	case other.Offered && other.Start > chosen.Start && chosen.Inline && j.scanner.WantsList():
		// The chosen list may only have shown the options or the form.
		return other.best.fits() && len(other.best.passes) == 0
	case other.role < chosen.role:
		// Objects in a row are all records, whatever their keys.
		return other.role == aside && j.scanner.WantsList() && other.best.value.Kind == tree.Object && j.inRow(other, chosen)
	case other.best.fits():
		return true
	case other.role == aside:
		return other.Sure && !other.best.isWhole()
	case other.Start > chosen.Start:
		return !other.best.isWhole() || !isPartOf(&other.best.value, &chosen.best.value)
	}
	return j.inRow(other, chosen) || j.isOtherRecord(other.best, chosen.best)
}

// isCopy reports whether other gives the chosen value again, or starts to.
func (j *judge) isCopy(other *candidate, chosen *attempt) bool {
	r := other.best.reading
	if r.Root.Kind == tree.Object && chosen.reading.Root.Kind == tree.Object && j.scanner.WantsList() && coerce.Knows(j.shape.Item(0), &chosen.reading.Root) {
		return false // two rows of a list may well be alike
	}
	if !r.CutOff {
		return other.best.fits() && tree.Equal(&other.best.value, &chosen.value)
	}
	return r.Start > chosen.reading.Start && startsAlike(j.text[chosen.reading.Start:chosen.reading.End], j.text[r.Start:r.End])
}

// startsAlike reports whether whole starts with part, apart from white space.
func startsAlike(whole, part string) bool {
	for _, c := range []byte(part) {
		if runs.IsSpace(c) {
			continue
		}
		if whole = strings.TrimLeft(whole, " \t\r\n"); whole == "" || whole[0] != c {
			return false
		}
		whole = whole[1:]
	}
	return true
}

// inRow reports whether only space and commas stand between two candidates.
func (j *judge) inRow(a, b *candidate) bool {
	if a.Start > b.Start {
		a, b = b, a
	}
	return a.End >= b.Start || strings.TrimLeft(j.text[a.End:b.Start], ", \t\r\n") == ""
}

// mayLieInside reports whether later could be a piece of broken, whose end is only a guess.
func (j *judge) mayLieInside(later, broken *candidate) bool {
	between := j.text[min(broken.End, later.Start):later.Start]
	if broken.role == template && !broken.isFragment || strings.Contains(j.text[min(broken.End-1, later.Start):later.Start], "\n```") {
		return false
	}
	closesMore := slices.ContainsFunc(later.best.reading.Edits, func(e edit.Edit) bool { return e.Rule == rule.ExtraBracket })
	return closesMore || broken.isFragment || strings.Contains(between, `":`) || strings.HasSuffix(between, `"`) ||
		broken.Sure && (later.Inline || j.scanner.UnopenedCloser(later.End) >= 0)
}

// isOtherRecord tells an earlier answer with a fault from a draft or an example. It is as
// complete as the chosen one, and differs from it in a member that has nothing wrong with it.
func (j *judge) isOtherRecord(earlier, chosen *attempt) bool {
	if earlier.value.Kind != tree.Object || chosen.value.Kind != tree.Object {
		return earlier.isWhole() && earlier.value.Kind == chosen.value.Kind && resembles(&earlier.value, j.shape) && earlier.valid
	}
	for _, property := range j.shape.Properties() {
		if property.Required && earlier.value.Member(property.Name) == nil && !earlier.reading.Broken {
			return false
		}
	}
	return slices.ContainsFunc(earlier.value.Children, func(member tree.Node) bool {
		final := chosen.value.Member(member.Key)
		return final != nil && !tree.Equal(&member, final) && !isTemplate(&member) && j.shape.Member(member.Key).Valid(&member)
	})
}

// isPartOf reports whether part is an object whose members all stand in whole.
func isPartOf(part, whole *tree.Node) bool {
	if whole.Kind == tree.Array {
		return slices.ContainsFunc(whole.Children, func(item tree.Node) bool { return isPartOf(part, &item) })
	}
	const widestCompared = 1000
	return part.Kind == tree.Object && len(part.Children) <= widestCompared && !slices.ContainsFunc(part.Children, func(member tree.Node) bool {
		same := whole.Member(member.Key)
		return same == nil || !tree.Equal(&member, same)
	})
}

// mayGoOn reports whether the value could be the start of a longer one, so that a token limit
// leaves it in doubt: a number or word at the very end, a comma after it, or one row where a
// list is wanted.
func (j *judge) mayGoOn(c *choice) bool {
	root := &c.reading.Root
	if root.IsContainer() {
		isRow := root.Kind == tree.Object && j.scanner.WantsList() && (len(root.Children) != 1 || root.Children[0].Kind != tree.Array)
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
