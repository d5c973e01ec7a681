package engine

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/rule"
)

// pass returns the accept or repair of a value that fits, unless it needs a rule that is off.
func (j *judge) pass(c *choice) Result {
	corrections := j.corrections(c)
	if len(j.off) > 0 {
		if i := slices.IndexFunc(corrections, func(c Correction) bool { return j.off[rule.Named(c.Rule)] }); i >= 0 {
			return j.rejectRuleOff(c, corrections[i])
		}
	}
	j.passed = &c.value
	result := Result{Verdict: Repair, Corrections: corrections, Data: j.keepCompact(c.strictText(j.text)), Unrelated: j.isUnrelated(&c.value)}
	if len(corrections) == 0 {
		result.Verdict = Accept
	}
	return result
}

// corrections lists all that leads from the response to the chosen value.
func (j *judge) corrections(c *choice) []Correction {
	r, marks := c.reading, j.marksAround(c)
	edits := find.Strip(j.edits[:0], j.text, 0, r.Start, marks)
	base := r.Start // where the value starts once the text before it is gone
	for i := range edits {
		base += edits[i].Growth()
	}
	edits = find.Strip(append(edits, r.Edits...), j.text, r.End, len(j.text), marks)
	j.edits = edits
	count := len(edits)
	for _, pass := range c.passes {
		count += len(pass)
	}
	if count == 0 {
		return nil
	}
	start := len(j.listed)
	j.listed = appendCorrections(slices.Grow(j.listed, count), edits, 1, 0)
	for i, pass := range c.passes {
		j.listed = appendCorrections(j.listed, pass, min(len(edits), 1)+i+1, base)
	}
	return slices.Clip(j.listed[start:])
}

// marksAround adds the other candidates that a rule explains to the scanner's marks.
func (j *judge) marksAround(c *choice) []find.Mark {
	marks := j.scanner.Marks
	if len(j.candidates) < 2 {
		return marks
	}
	marks = slices.Clone(marks)
	for i := range j.candidates {
		other := &j.candidates[i]
		if i != c.index && j.isCopy(other, c.attempt) {
			marks = append(marks, find.Mark{Rule: rule.RepeatedAnswer, Start: other.Start, End: other.End})
		} else if i != c.index && slices.Contains(c.rivals, i) {
			marks = append(marks, find.Mark{Rule: rule.RivalAnswers, Start: other.Start, End: other.End})
		}
	}
	slices.SortFunc(marks, func(a, b find.Mark) int { return cmp.Compare(a.Start, b.Start) })
	return marks
}

func appendCorrections(corrections []Correction, edits []edit.Edit, pass, base int) []Correction {
	for i := range edits {
		e := &edits[i]
		corrections = append(corrections, Correction{Rule: e.Rule.Name, Pass: pass, Start: base + e.Start, End: base + e.End, Text: e.Text, Path: e.Path})
	}
	return corrections
}
