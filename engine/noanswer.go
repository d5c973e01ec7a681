package engine

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/rule"
)

// rejectNoAnswer explains why a response has no candidate.
func (j *judge) rejectNoAnswer() Result {
	switch {
	case j.scanner.OpenReasoning > 0:
		return j.rejectOpenReasoning()
	case j.stop == StopLimit || j.stop == StopCutOff:
		return j.rejectUnread(edit.Problem{Kind: rule.FaultCutOff, Offset: len(j.text), Message: "the response ends before any answer"})
	case !j.hasProse(0, len(j.text)):
		return j.rejectUnread(edit.Problem{Kind: rule.FaultEmpty, Message: "the response holds no answer"})
	}
	return j.rejectUnread(edit.Problem{
		Kind: rule.FaultNoJSON, Message: "the response holds no JSON: " + edit.Excerpt(strings.TrimSpace(j.text)),
	})
}

func (j *judge) hasProse(start, end int) bool {
	return slices.ContainsFunc(find.Strip(nil, j.text, start, end, j.scanner.Marks), func(e edit.Edit) bool { return e.Rule == rule.Prose })
}

// rejectOpenReasoning suggests the last draft in reasoning that never ends.
func (j *judge) rejectOpenReasoning() Result {
	problem := edit.Problem{
		Kind: rule.FaultCutOff, Guess: rule.UnclosedReasoning, Offset: len(j.text), Message: "the response ends inside its reasoning",
	}
	s := &j.scanner
	opener := &s.Marks[len(s.Marks)-1]
	opener.Rule, opener.End = rule.UnclosedReasoning, s.OpenReasoning
	s.Seek(s.OpenReasoning)
	if _, gaveUp := j.collect(); !gaveUp {
		for i, c := range slices.Backward(j.candidates) {
			if c.best.fits() && c.role == answer {
				return j.reject(&choice{attempt: c.best, index: i, objections: []edit.Problem{problem}})
			}
		}
	}
	return j.rejectUnread(problem)
}
