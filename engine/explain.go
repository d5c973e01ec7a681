package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// rejectUnread returns a reject that has no reading.
func (j *judge) rejectUnread(problem edit.Problem) Result {
	return Result{Verdict: Reject, Faults: j.faultsOf(j.text, []edit.Problem{problem}, nil)}
}

// reject explains why the chosen value cannot pass. If trusted rules reach its first
// suggestion, that passes instead.
func (j *judge) reject(c *selection) (Result, *tree.Node) {
	problems := append(slices.Insert(j.problemsOf(c.reading), 0, c.objections...), c.laterObjections...)
	guesses := j.guesses(c, problems)
	if len(guesses) > 0 && len(j.trusted) > 0 {
		if trusted := j.trustedSelection(c, &guesses[0]); trusted != nil {
			return j.pass(trusted)
		}
	}
	return j.explain(c, problems, guesses), nil
}

func (j *judge) explain(c *selection, problems []edit.Problem, guesses []guess) Result {
	result := Result{Verdict: Reject, Faults: j.faultsOf(j.text, problems, &c.value)}
	if !c.parsed.Broken || len(c.value.Children) > 0 {
		result.Partial = j.keepJSON(&c.value)
	}
	result.Suggestions = slices.Grow(result.Suggestions, len(guesses))
	for i := range guesses {
		result.Suggestions = append(result.Suggestions, guesses[i].suggestion(j.keepJSON(guesses[i].value)))
	}
	result.Corrections = j.certainCorrections(c)
	return result
}

// problemsOf lists what is wrong with a reading: its syntax first, then what the schema finds.
func (j *judge) problemsOf(a *reading) []edit.Problem {
	problems := slices.Clone(a.problems)
	// A text that ends early or breaks off is the cause of whatever else is wrong.
	slices.SortStableFunc(problems, func(x, y edit.Problem) int { return cmp.Compare(cutOffFirst(x), cutOffFirst(y)) })
	if a.isWhole() && !a.valid {
		violations := j.shape.Violations(&a.value)
		problems = slices.Grow(problems, len(violations))
		for _, violation := range violations {
			problem := j.coercerFor(a).Explain(&a.value, j.shape, violation)
			problem.Offset = a.origin(problem.Offset)
			if i := slices.IndexFunc(problems[:len(a.problems)], func(p edit.Problem) bool { return explains(p, problem) }); i < 0 {
				problems = append(problems, problem)
			} else if len(problems[i].Choices) == 0 {
				problems[i].Choices = problem.Choices
			}
		}
	}
	for i := range problems {
		p := &problems[i]
		if p.Kind == rule.FaultExpression && len(p.Choices) == 0 {
			p.Choices = j.coercerFor(a).Results(&a.value, j.shape, p.Path)
		}
		if len(j.off) > 0 {
			p.Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(c edit.Choice) bool { return j.off[c.Rule] })
		}
	}
	return problems
}

// cutOffFirst is the key by which problems are sorted.
func cutOffFirst(problem edit.Problem) int {
	if problem.Kind == rule.FaultCutOff {
		return 0
	}
	return 1
}

// explains reports whether a problem of syntax is the cause of a violation.
func explains(problem, violation edit.Problem) bool {
	return problem.Path == violation.Path && (problem.Path != "" || problem.Kind == rule.FaultExpression)
}

func ruleOff(name string) edit.Problem {
	return edit.Problem{Kind: rule.FaultRuleOff, Message: "the rule " + name + " is turned off"}
}

// rejectRuleOff suggests the value that a rule would have reached had it been on.
func (j *judge) rejectRuleOff(c *selection, needed Correction) Result {
	problem := ruleOff(needed.Rule)
	problem.Offset = c.parsed.Start
	if needed.Pass == 1 && needed.Path == "" {
		problem.Offset = needed.Start
	}
	data := c.value.JSON()
	return Result{
		Verdict: Reject, Corrections: j.certainCorrections(c), Faults: j.faultsOf(j.text, []edit.Problem{problem}, nil), Partial: data,
		Suggestions: []Suggestion{{Rule: needed.Rule, Label: "as " + needed.Rule + " would repair it", Data: data}},
	}
}

// rejectNoAnswer explains why a response has no candidate.
func (j *judge) rejectNoAnswer() (Result, *tree.Node) {
	switch {
	case j.scanner.OpenReasoning > 0:
		return j.rejectOpenReasoning()
	case j.stop == StopLimit || j.stop == StopCutOff:
		return j.rejectUnread(edit.Problem{Kind: rule.FaultCutOff, Offset: len(j.text), Message: "the response ends before any answer"}), nil
	case !j.hasProse(0, len(j.text)):
		return j.rejectUnread(edit.Problem{Kind: rule.FaultEmpty, Message: "the response holds no answer"}), nil
	}
	return j.rejectUnread(edit.Problem{
		Kind: rule.FaultNoJSON, Message: "the response holds no JSON: " + edit.Excerpt(strings.TrimSpace(j.text)),
	}), nil
}

func (j *judge) hasProse(start, end int) bool {
	return slices.ContainsFunc(find.Strip(nil, j.text, start, end, j.scanner.Marks), func(e edit.Edit) bool { return e.Rule == rule.Prose })
}

// rejectOpenReasoning suggests the last draft in reasoning that never ends.
func (j *judge) rejectOpenReasoning() (Result, *tree.Node) {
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
				return j.reject(&selection{reading: c.best, index: i, objections: []edit.Problem{problem}})
			}
		}
	}
	return j.rejectUnread(problem), nil
}

// faultsOf turns problems, whose offsets are into text and whose paths are into root, into faults.
func (m *memory) faultsOf(text string, problems []edit.Problem, root *tree.Node) []Fault {
	faults := make([]Fault, len(problems))
	for i, p := range problems {
		f := Fault{Kind: p.Kind, Reach: p.Reach, Path: p.Path, Offset: min(p.Offset, len(text)), Message: p.Message}
		if root != nil && p.Path != "" {
			// A fault of the reading names the container that it lies in, which is not itself at fault.
			if n := root.At(p.Path); n != nil && (p.Reach.IsLocal() || !n.IsContainer()) {
				f.Value = m.shortJSON(n)
			}
		}
		f.Choices = slices.Grow(f.Choices, len(p.Choices))
		for _, c := range p.Choices {
			choice := Choice{Rule: string(c.Rule), Locale: c.Locale}
			if c.Value != nil {
				choice.Value = m.keepJSON(c.Value)
			}
			f.Choices = append(f.Choices, choice)
		}
		faults[i] = f
	}
	locate(text, faults)
	return faults
}

func (m *memory) shortJSON(n *tree.Node) []byte {
	const longest = 200
	if n.End-n.Start > 4*longest {
		return nil
	}
	if text := m.keepJSON(n); len(text) <= longest {
		return text
	}
	return nil
}

// locate sets the line and column of each fault, in one walk over the text.
func locate(text string, faults []Fault) {
	order := make([]*Fault, 0, 8)
	for i := range faults {
		order = append(order, &faults[i])
	}
	slices.SortFunc(order, func(a, b *Fault) int { return cmp.Compare(a.Offset, b.Offset) })
	line, column, at := 1, 1, 0
	for _, f := range order {
		passed := text[at:f.Offset]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+strings.Count(passed, "\n"), 1, passed[last+1:]
		}
		column, at = column+utf8.RuneCountInString(passed), f.Offset
		f.Line, f.Column = line, column
	}
}
