package engine

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// findRivals notes the other answers beside one that fits, and reports whether there are any.
func (j *judge) findRivals(chosen *choice) bool {
	for i := range j.candidates {
		if i != chosen.index && j.isRival(&j.candidates[i], &j.candidates[chosen.index]) {
			chosen.rivals = append(chosen.rivals, i)
		}
	}
	return len(chosen.rivals) > 0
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
	case other.Offered && other.Start > chosen.Start && j.shape.WantsList():
		return j.replaces(other, chosen)
	case other.role < chosen.role:
		// Objects in a row are all records, whatever their keys.
		return other.role == aside && j.shape.WantsList() && other.best.value.Kind == tree.Object && j.inRow(other, chosen)
	}
	return other.best.fits() || j.isFaultyAnswer(other, chosen)
}

// replaces reports whether a list that prose offers later may be the real answer, so that chosen
// only showed the input, the options or a first try.
func (j *judge) replaces(later, chosen *candidate) bool {
	if later.role == faint && len(later.best.value.Children) == 0 && !chosen.Inline && !j.scanner.CallsAnswer(&later.Candidate) {
		return false // beside an answer on lines of its own, [] is a remark
	}
	return later.best.reading.CutOff || later.best.fits() && len(later.best.passes) == 0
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
	return j.inRow(other, chosen) || j.isOtherRecord(other.best, chosen.best)
}

// isCopy reports whether other gives the chosen value again, or starts to.
func (j *judge) isCopy(other *candidate, chosen *attempt) bool {
	r := other.best.reading
	if r.Root.Kind == tree.Object && chosen.reading.Root.Kind == tree.Object && j.shape.WantsList() && coerce.Knows(j.shape.Item(0), &chosen.reading.Root) {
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
		broken.Weight == find.Sure && (later.Inline || j.scanner.UnopenedCloser(later.End) >= 0)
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
