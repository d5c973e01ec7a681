package engine

import (
	"slices"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// reading is one way to parse a value, carried as far towards a valid value as rules go.
type reading struct {
	parsed *syntax.Reading
	value  tree.Node
	// passes follow the reading's own edits. Their offsets count from the start of the value.
	passes [][]edit.Edit
	// parsedAfter is the number of passes that had been made when value's offsets were taken.
	parsedAfter int
	// problems have offsets into the response.
	problems []edit.Problem
	valid    bool
	// evidence is what the value showed, before coercion, of how it writes amounts and dates.
	evidence spelling.Evidence
	// unreadable is set where the value cannot be read again, so that no pass can be placed in it.
	unreadable     bool
	coerced, fixed bool
}

func (a *reading) fits() bool { return a.valid && len(a.problems) == 0 }

// isWhole reports whether the value was read to its end.
func (a *reading) isWhole() bool { return !a.parsed.Broken && !a.parsed.CutOff }

// fit carries a parsed value as far as the schema leads.
func (j *judge) fit(r *syntax.Reading) *reading {
	a := &j.readings.Keep(reading{parsed: r, value: r.Root, problems: append(r.Problems, encodingProblems(j.text, r)...)})[0]
	a.unreadable = r.RepeatsKey && !a.dropRepeatedKeys(j.text)
	for i := range r.Edits {
		if e := &r.Edits[i]; e.Rule == rule.FormattedAmount {
			a.evidence.NoteAmount(j.text[e.Start:e.End])
		}
	}
	a.valid = j.shape.Valid(&a.value)
	if !a.valid && !a.unreadable {
		j.coerce(a)
	}
	if !a.fits() {
		j.applyFixes(a)
	}
	return a
}

// inspect looks for what the schema cannot see in the reading that was chosen for a value. Coercion
// cures some of it, such as an envelope that is valid by accident.
func (j *judge) inspect(a *reading) {
	if !a.isWhole() {
		return
	}
	j.inspector.Off = j.off
	text, isStrict := j.text[a.parsed.Start:a.parsed.End], len(a.parsed.Edits) == 0
	problems := j.inspector.Problems(&a.value, j.shape, text, isStrict)
	if len(problems) > 0 && !a.coerced && !a.unreadable {
		j.coerce(a)
		problems = j.inspector.Problems(&a.value, j.shape, text, isStrict)
	}
	if a.evidence.ShowsDecimalComma() {
		problems = append(problems, a.groupedNumbers()...)
	}
	for i := range problems {
		problems[i].Offset = a.origin(problems[i].Offset)
	}
	problems = append(problems, j.contestedAmounts(a)...)
	if len(problems) > 0 || !a.valid {
		a.problems = append(slices.Clip(a.problems), problems...)
		j.applyFixes(a)
	}
}

// groupedNumbers returns the problems of the numbers that the model itself wrote as 1.200.
func (a *reading) groupedNumbers() []edit.Problem {
	return slices.DeleteFunc(coerce.GroupedNumbers(&a.value, ""), func(p edit.Problem) bool {
		origin := a.origin(p.Offset)
		isRewritten := func(e edit.Edit) bool { return e.Path == p.Path && e.Text != "" && e.Rule != rule.KeySpelling }
		return slices.ContainsFunc(slices.Concat(a.passes...), isRewritten) ||
			slices.ContainsFunc(a.parsed.Edits, func(e edit.Edit) bool { return e.Start == origin && e.Rule == rule.FormattedAmount })
	})
}

// contestedAmounts returns the problem of an amount without quotes that the parser read by the locale,
// if the response's own evidence is against that.
func (j *judge) contestedAmounts(a *reading) []edit.Problem {
	locale := j.coercerFor(a).Locale
	for i := 0; i < len(a.parsed.Edits) && locale.ContestsAmounts(); i++ {
		e := &a.parsed.Edits[i]
		if text := j.text[e.Start:e.End]; e.Rule == rule.FormattedAmount {
			if readings := spelling.ParseAmount(text, locale).Readings; len(readings) > 1 {
				return []edit.Problem{{Kind: rule.FaultAmbiguousAmount, Offset: e.Start, Message: syntax.TwoReadings(text, readings, true)}}
			}
		}
	}
	return nil
}

// coercerFor returns the coercer that follows a reading's own evidence as well as the settings.
func (e *Engine) coercerFor(a *reading) *coerce.Coercer {
	if a.evidence == (spelling.Evidence{}) {
		return &e.coercer
	}
	return &coerce.Coercer{Locale: e.coercer.Locale.Given(a.evidence), Off: e.off}
}

// dropRepeatedKeys reports false if what is left cannot be read again, so that no later pass can be placed in it.
func (a *reading) dropRepeatedKeys(response string) bool {
	edits, conflicts := coerce.DropRepeatedKeys(&a.value)
	for _, conflict := range conflicts {
		conflict.Offset = a.origin(conflict.Offset)
		a.problems = append(a.problems, conflict)
	}
	if a.parsed.Broken {
		return true // its passes are never reported
	}
	a.passes = append(a.passes, edits)
	return a.reparse(response)
}

// coerce makes the changes that the schema calls for, and validates the outcome.
func (j *judge) coerce(a *reading) {
	a.coerced = true
	for changed := false; ; changed = true {
		if coerce.HasFigures(&a.value) {
			coerce.Gather(&a.evidence, &a.value, j.shape)
		}
		edits, again := j.coercerFor(a).Coerce(&a.value, j.shape)
		if len(edits) > 0 {
			a.passes = append(a.passes, edits)
		}
		if !again || a.parsed.Broken || !a.reparse(j.text) {
			if changed || len(edits) > 0 {
				a.valid = j.shape.Valid(&a.value)
			}
			return
		}
	}
}

// strictText returns the value's text after every pass.
func (a *reading) strictText(response string) string {
	text := edit.Apply(response, a.parsed.Start, a.parsed.End, a.parsed.Edits)
	for _, pass := range a.passes {
		text = edit.Apply(text, 0, len(text), pass)
	}
	return text
}

// reparse takes the value afresh from its text, so that another pass can be made.
func (a *reading) reparse(response string) bool {
	parsed, fault := parseStrict(new(syntax.Parser), a.strictText(response))
	if fault != nil {
		a.problems = append(a.problems, edit.Problem{Kind: fault.Kind, Path: fault.Path, Offset: a.parsed.Start, Message: fault.Message})
		return false
	}
	a.value, a.parsedAfter = parsed.Root, len(a.passes)
	return true
}

// origin turns an offset of a.value into one of the response.
func (a *reading) origin(offset int) int {
	for _, pass := range slices.Backward(a.passes[:a.parsedAfter]) {
		offset = edit.Origin(pass, offset)
	}
	return min(edit.Origin(a.parsed.Edits, a.parsed.Start+offset), a.parsed.End)
}

func (a *reading) distance(j *judge) int {
	return coerce.Distance(&a.value, j.shape, slices.Concat(a.passes...))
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
