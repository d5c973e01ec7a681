package engine

import (
	"slices"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// attempt is one reading, carried as far towards a valid value as rules go.
type attempt struct {
	reading *syntax.Reading
	value   tree.Node
	// passes follow the reading's own edits. Their offsets count from the start of the value.
	passes [][]edit.Edit
	// parsedAfter is the number of passes that had been made when value's offsets were taken.
	parsedAfter int
	// problems have offsets into the response.
	problems []edit.Problem
	valid    bool
}

func (a *attempt) fits() bool { return a.valid && len(a.problems) == 0 }

// isWhole reports whether the value was read to its end.
func (a *attempt) isWhole() bool { return !a.reading.Broken && !a.reading.CutOff }

func (j *judge) attempt(r *syntax.Reading) *attempt {
	a := &j.attempts.Keep(attempt{reading: r, value: r.Root, problems: append(r.Problems, encodingProblems(j.text, r)...)})[0]
	hasOffsets := !r.RepeatsKey || a.dropRepeatedKeys(j.text)
	if a.valid = j.shape.Valid(&a.value); !a.valid && hasOffsets {
		j.coerce(a)
	}
	if !a.fits() && len(j.fixes) > 0 && a.isWhole() && hasOffsets {
		j.applyFixes(a)
	}
	return a
}

// dropRepeatedKeys reports false if what is left cannot be read again, so that no later pass can be placed in it.
func (a *attempt) dropRepeatedKeys(response string) bool {
	edits, conflicts := coerce.DropRepeatedKeys(&a.value)
	for _, conflict := range conflicts {
		conflict.Offset = a.origin(conflict.Offset)
		a.problems = append(a.problems, conflict)
	}
	if a.reading.Broken {
		return true // its passes are never reported
	}
	a.passes = append(a.passes, edits)
	return a.reparse(response)
}

// coerce makes the changes that the schema calls for, and validates the outcome.
func (j *judge) coerce(a *attempt) {
	for changed := false; ; changed = true {
		edits, again := j.coercer.Coerce(&a.value, j.shape)
		if len(edits) > 0 {
			a.passes = append(a.passes, edits)
		}
		if !again || a.reading.Broken || !a.reparse(j.text) {
			a.valid = (changed || len(edits) > 0) && j.shape.Valid(&a.value)
			return
		}
	}
}

// strictText returns the value's text after every pass.
func (a *attempt) strictText(response string) string {
	text := edit.Apply(response, a.reading.Start, a.reading.End, a.reading.Edits)
	for _, pass := range a.passes {
		text = edit.Apply(text, 0, len(text), pass)
	}
	return text
}

// reparse takes the value afresh from its text, so that another pass can be made.
func (a *attempt) reparse(response string) bool {
	reading, fault := parseStrict(new(syntax.Parser), a.strictText(response))
	if fault != nil {
		a.problems = append(a.problems, edit.Problem{Kind: fault.Kind, Path: fault.Path, Offset: a.reading.Start, Message: fault.Message})
		return false
	}
	a.value, a.parsedAfter = reading.Root, len(a.passes)
	return true
}

// origin turns an offset of a.value into one of the response.
func (a *attempt) origin(offset int) int {
	for _, pass := range slices.Backward(a.passes[:a.parsedAfter]) {
		offset = edit.Origin(pass, offset)
	}
	return min(edit.Origin(a.reading.Edits, a.reading.Start+offset), a.reading.End)
}

func (a *attempt) strain(j *judge) int {
	return coerce.Strain(&a.value, j.shape, slices.Concat(a.passes...))
}

func encodingProblems(text string, r *syntax.Reading) []edit.Problem {
	if r.CutOff || utf8.ValidString(text[r.Start:r.End]) {
		return nil
	}
	offset := r.Start
	for {
		char, size := utf8.DecodeRuneInString(text[offset:r.End])
		if char == utf8.RuneError && size == 1 {
			return []edit.Problem{{Kind: rule.FaultEncoding, Offset: offset, Message: "the answer holds bytes that are not UTF-8"}}
		}
		offset += size
	}
}
