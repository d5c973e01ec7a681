package engine

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/rule"
)

// corrections lists all that leads from the response to the chosen value.
func (j *judge) corrections(c *selection) []Correction {
	r, marks := c.parsed, j.marksAround(c)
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
func (j *judge) marksAround(c *selection) []find.Mark {
	marks := j.scanner.Marks
	if len(j.candidates) < 2 {
		return marks
	}
	marks = slices.Clone(marks)
	for i := range j.candidates {
		other := &j.candidates[i]
		if i != c.index && j.isCopy(other, c.reading) {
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
		corrections = append(corrections, Correction{Rule: string(e.Rule), Pass: pass, Start: base + e.Start, End: base + e.End, Text: e.Text, Path: e.Path})
	}
	return corrections
}

// certainCorrections returns the corrections of a reject that take no guess.
func (j *judge) certainCorrections(c *selection) []Correction {
	if c.parsed.Broken {
		certain := *c
		parsed := *c.parsed
		parsed.End = len(j.text) // what could not be read is not prose
		certain.reading = &reading{parsed: &parsed}
		c = &certain
	}
	corrections := j.corrections(c)
	isGuess := func(c Correction) bool {
		return rule.ID(c.Rule).Suggests() || j.off[rule.ID(c.Rule)]
	}
	first := slices.IndexFunc(corrections, isGuess)
	if first < 0 {
		return corrections
	}
	// The offsets of later passes would count the guesses in.
	pass := corrections[first].Pass
	return slices.DeleteFunc(corrections, func(c Correction) bool { return c.Pass > pass || isGuess(c) })
}
