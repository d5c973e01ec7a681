package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/inspect"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// selection is the candidate that the verdict is about.
type selection struct {
	*reading
	// index is its place in judge.candidates, and rivals are those of other answers.
	index  int
	rivals []int
	// objections are the problems that lie outside the value. laterObjections are listed after its own.
	objections, laterObjections []edit.Problem
	// inText is set where the text around the value is still to be read for a remark. A person who reads an objection needs none.
	inText *find.Answer
}

// choose picks the answer among the candidates, and returns nil if there are none.
func (j *judge) choose() *selection {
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
	chosen := &j.selections.Keep(selection{reading: c.best, index: index})[0]
	if !chosen.fits() && c.role == faint {
		return nil
	}
	// A value with faults needs its objection too, or an edit that cures those would let it pass.
	objection, found := j.objection(chosen, c)
	if found && chosen.fits() {
		chosen.objections = append(chosen.objections, objection)
	} else if found {
		chosen.laterObjections = append(chosen.laterObjections, objection)
	}
	isBare := c.End-c.Start == len(j.text) && len(chosen.parsed.Edits) == 0
	if !isBare && chosen.isWhole() && (!found || j.trusted[objection.Guess]) {
		chosen.inText = &j.answers.Keep(j.inText(chosen, c))[0]
	}
	return chosen
}

// objection returns the first reason, if there is one, that a whole value may not be the answer.
func (j *judge) objection(chosen *selection, c *candidate) (edit.Problem, bool) {
	objection := edit.Problem{Kind: rule.FaultNoJSON, Offset: c.Start}
	switch {
	case !chosen.isWhole():
		return objection, false
	case c.role == faint:
		objection.Guess, objection.Message = rule.ListInProse, "the prose around the only list suggests a citation, an example or the input"
	case c.role == template && chosen.fits() && (j.hasProse(0, c.Start) || j.hasProse(c.End, len(j.text))):
		objection.Kind, objection.Message = rule.FaultPlaceholder, "the response holds only a schema or a form with placeholders"
	case j.findRivals(chosen):
		objection = rivalry(&j.candidates[chosen.rivals[len(chosen.rivals)-1]], chosen)
	case j.scanner.OpenReasoning > 0:
		objection.Kind, objection.Guess, objection.Offset = rule.FaultCutOff, rule.UnclosedReasoning, len(j.text)
		objection.Message = "the response ends inside reasoning that follows the answer"
	default:
		return j.scanner.Objection(j.inText(chosen, c))
	}
	return objection, true
}

// inText places the chosen value among the other values of the response.
func (j *judge) inText(chosen *selection, c *candidate) find.Answer {
	a := find.Answer{
		Reading: chosen.parsed, Start: chosen.parsed.Start, End: chosen.parsed.End, Marks: j.scanner.Marks,
		Enclosed: c.Enclosed, AtLimit: j.stop == StopLimit,
	}
	if len(j.candidates) == 1 {
		return a
	}
	a.Marks = slices.Clone(a.Marks)
	for i := range j.candidates {
		other := &j.candidates[i]
		mark := find.Mark{Rule: rule.RivalAnswers, Start: other.Start, End: other.End}
		switch {
		case i == chosen.index || j.isCopy(other, chosen.reading):
			mark.Rule, a.Enclosed = rule.RepeatedAnswer, a.Enclosed || other.Enclosed
			if other.best.isWhole() && other.Start > a.Start {
				a.Start, a.End = other.Start, other.best.parsed.End
			}
		case other.Weight != find.Sure && other.best.value.Kind != tree.Object, other.endIsGuess(), other.best.parsed.MendsBrackets() && len(other.best.problems) > 0:
			continue
		}
		a.Marks = append(a.Marks, mark)
	}
	slices.SortFunc(a.Marks, func(x, y find.Mark) int { return cmp.Compare(x.Start, y.Start) })
	return a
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
// leaves it in doubt: a number or word at the very end, a comma or mended brackets at its end,
// or one row where a list is wanted.
func (j *judge) mayGoOn(c *selection) bool {
	root := &c.parsed.Root
	if root.IsContainer() {
		isRow := root.Kind == tree.Object && j.shape.WantsList() && (len(root.Children) != 1 || root.Children[0].Kind != tree.Array)
		// What is still to come could show that the brackets were mended in the wrong place.
		rest := j.text[j.scanner.Blank(c.parsed.End):]
		endsText := !strings.Contains(rest, "```") && len(strings.Fields(rest)) < 2
		return isRow || strings.TrimSpace(rest) == "," || c.parsed.MendsBrackets() && endsText
	}
	return c.parsed.End == len(j.text) && root.Kind != tree.Bool && root.Kind != tree.Null && !strings.HasSuffix(j.text, `"`)
}

// noteCutOff records that the provider says the response is cut off. detail may be empty.
func (c *selection) noteCutOff(detail string) {
	i := slices.IndexFunc(c.problems, func(p edit.Problem) bool { return p.Kind == rule.FaultCutOff })
	switch {
	case i < 0:
		c.objections = slices.Insert(c.objections, 0, edit.Problem{
			Kind: rule.FaultCutOff, Reach: rule.ReachRest, Guess: rule.CutOff, Offset: c.parsed.End,
			Message: cmp.Or(detail, "the provider stopped the response before the model had finished"),
		})
	case detail != "":
		c.problems[i].Message += ": " + detail
	}
}

// findRivals notes the other answers beside one that fits, and reports whether there are any.
func (j *judge) findRivals(chosen *selection) bool {
	for i := range j.candidates {
		if i != chosen.index && j.isRival(&j.candidates[i], &j.candidates[chosen.index]) {
			chosen.rivals = append(chosen.rivals, i)
		}
	}
	return len(chosen.rivals) > 0
}

func rivalry(rival *candidate, chosen *selection) edit.Problem {
	problem := edit.Problem{Kind: rule.FaultRivalAnswers, Guess: rule.RivalAnswers, Offset: rival.Start}
	switch {
	case !chosen.fits():
		problem.Message = "the response gives different answers"
	case rival.best.fits():
		problem.Message = "the response gives different answers that each fit"
	case rival.Abandoned && rival.Start < chosen.parsed.Start:
		problem.Message = "a string never closes, and another answer starts inside it"
	case rival.Start < chosen.parsed.Start:
		problem.Message = "a different answer, which does not fit, stands before the one that does"
	case rival.best.parsed.CutOff:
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
	case other.Offered && other.Start > chosen.Start && j.shape.WantsList():
		// It may be the real answer, so that the chosen list only showed the input or a first try.
		return other.best.parsed.CutOff || other.best.fits() && len(other.best.passes) == 0
	case other.role < chosen.role:
		// Objects in a row are all records, whatever their keys.
		return other.role == aside && j.shape.WantsList() && other.best.value.Kind == tree.Object && j.inRow(other, chosen)
	}
	return other.best.fits() || j.isFaultyAnswer(other, chosen)
}

// isFaultyAnswer reports whether other, which has the role of chosen but does not fit, is meant as
// another answer, and not as a draft of the chosen one or a part of it that is quoted again.
func (j *judge) isFaultyAnswer(other, chosen *candidate) bool {
	switch {
	case other.role == aside:
		return other.Weight == find.Sure && !other.best.isWhole()
	case other.Start > chosen.Start:
		return !other.best.isWhole() || !isPartOf(&other.best.value, &chosen.best.value)
	}
	isRow := other.best.value.Kind == tree.Array && j.shape.Item(0).WantsList() && j.shape.Item(0).Valid(&other.best.value)
	return isRow || j.inRow(other, chosen) || j.isOtherRecord(other.best, chosen.best)
}

// isCopy reports whether other gives the chosen value again, or starts to.
func (j *judge) isCopy(other *candidate, chosen *reading) bool {
	r := other.best.parsed
	areObjects := r.Root.Kind == tree.Object && chosen.parsed.Root.Kind == tree.Object
	if areObjects && j.shape.WantsList() && coerce.Knows(j.shape.Item(0), &chosen.parsed.Root) {
		return false // two rows of a list may well be alike
	}
	if !r.CutOff {
		return len(other.best.problems) <= len(chosen.problems) && tree.Equal(&other.best.value, &chosen.value)
	}
	// After more words, the model may have been about to give a better one.
	return r.Start > chosen.parsed.End-1 && !j.hasProse(chosen.parsed.End, r.Start) && startsAlike(j.text[chosen.parsed.Start:chosen.parsed.End], j.text[r.Start:r.End])
}

// startsAlike reports whether whole starts with part, apart from white space.
func startsAlike(whole, part string) bool {
	for _, c := range []byte(part) {
		if runs.IsSpace(c) {
			continue
		}
		whole = strings.TrimLeft(whole, " \t\r\n")
		if whole == "" || whole[0] != c {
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
	closesMore := slices.ContainsFunc(later.best.parsed.Edits, func(e edit.Edit) bool { return e.Rule == rule.ExtraBracket })
	followsData := strings.Contains(between, `":`) || strings.HasSuffix(between, `"`)
	if closesMore || broken.isFragment || followsData {
		return true
	}
	return broken.Weight == find.Sure && (later.Inline || j.scanner.UnopenedCloser(later.End) >= 0)
}

// isOtherRecord tells an earlier answer with a fault from a draft or an example. It is as
// complete as the chosen one, and differs from it in a member that has nothing wrong with it.
func (j *judge) isOtherRecord(earlier, chosen *reading) bool {
	if earlier.value.Kind != tree.Object || chosen.value.Kind != tree.Object {
		return earlier.isWhole() && earlier.value.Kind == chosen.value.Kind && resembles(&earlier.value, j.shape) && earlier.valid
	}
	for _, property := range j.shape.Properties() {
		if property.Required && earlier.value.Member(property.Name) == nil && !earlier.parsed.Broken {
			return false
		}
	}
	return slices.ContainsFunc(earlier.value.Children, func(member tree.Node) bool {
		final, shape := chosen.value.Member(member.Key), j.shape.Member(member.Key)
		differs := final != nil && !tree.Equal(&member, final)
		return differs && !inspect.IsForm(&member, shape) && shape.Valid(&member)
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
