package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// rejectUnread returns a reject that has no reading.
func (j *judge) rejectUnread(problem edit.Problem) Result {
	return Result{Verdict: Reject, Faults: faultsOf(j.text, []edit.Problem{problem}, nil)}
}

// reject explains why the chosen value cannot pass. If trusted rules reach its first
// suggestion, that passes instead.
func (j *judge) reject(c *choice) Result {
	problems := slices.Concat(c.objections, j.problemsOf(c.attempt))
	guesses := j.guesses(c, problems)
	if len(guesses) > 0 && len(j.trusted) > 0 {
		if result, ok := j.passTrusted(c, &guesses[0]); ok {
			return result
		}
	}
	return j.explain(c, problems, guesses)
}

func (j *judge) explain(c *choice, problems []edit.Problem, guesses []guess) Result {
	result := Result{Verdict: Reject, Faults: faultsOf(j.text, problems, &c.value)}
	if !c.reading.Broken || len(c.value.Children) > 0 {
		result.Partial = j.keepJSON(&c.value)
	}
	for i := range guesses {
		result.Suggestions = append(result.Suggestions, guesses[i].suggestion(j.keepJSON(guesses[i].value)))
	}
	result.Corrections = j.certainCorrections(c)
	return result
}

// problemsOf lists what is wrong with an attempt: its syntax first, then what the schema finds.
func (j *judge) problemsOf(a *attempt) []edit.Problem {
	problems := slices.Clone(a.problems)
	// A text that ends early or breaks off is the cause of whatever else is wrong.
	slices.SortStableFunc(problems, func(x, y edit.Problem) int { return cmp.Compare(rank(x), rank(y)) })
	if a.isWhole() && !a.valid {
		for _, violation := range j.shape.Violations(&a.value) {
			problem := j.coercer.Explain(&a.value, j.shape, violation)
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
		if value := a.value.At(p.Path); p.Kind == rule.FaultExpression && len(p.Choices) == 0 && value != nil {
			p.Choices = j.coercer.Results(value.Text, j.shape.At(&a.value, p.Path))
		}
		p.Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(c edit.Choice) bool { return j.off[c.Rule] })
	}
	return problems
}

func rank(problem edit.Problem) int {
	if problem.Kind == rule.FaultCutOff {
		return 0
	}
	return 1
}

// explains reports whether a problem of syntax is the cause of a violation.
func explains(problem, violation edit.Problem) bool {
	return problem.Path == violation.Path && (problem.Path != "" || problem.Kind == rule.FaultExpression)
}

// certainCorrections returns the corrections of a reject that take no guess.
func (j *judge) certainCorrections(c *choice) []Correction {
	if c.reading.Broken {
		certain := *c
		reading := *c.reading
		reading.End = len(j.text) // what could not be read is not prose
		certain.attempt = &attempt{reading: &reading}
		c = &certain
	}
	corrections := j.corrections(c)
	isGuess := func(c Correction) bool {
		r := rule.Named(c.Rule)
		return r != nil && (r.Suggests || j.off[r])
	}
	first := slices.IndexFunc(corrections, isGuess)
	if first < 0 {
		return corrections
	}
	// The offsets of later passes would count the guesses in.
	pass := corrections[first].Pass
	return slices.DeleteFunc(corrections, func(c Correction) bool { return c.Pass > pass || isGuess(c) })
}

// rejectRuleOff suggests the value that a rule would have reached had it been on.
func (j *judge) rejectRuleOff(c *choice, needed Correction) Result {
	problem := edit.Problem{Kind: rule.FaultRuleOff, Offset: c.reading.Start, Message: "the rule " + needed.Rule + " is turned off"}
	if needed.Pass == 1 && needed.Path == "" {
		problem.Offset = needed.Start
	}
	data := c.value.JSON()
	return Result{
		Verdict: Reject, Corrections: j.certainCorrections(c), Faults: faultsOf(j.text, []edit.Problem{problem}, nil), Partial: data,
		Suggestions: []Suggestion{{Rule: needed.Rule, Label: "as " + needed.Rule + " would repair it", Data: data}},
	}
}

// faultsOf turns problems, whose offsets are into text and whose paths are into root, into faults.
func faultsOf(text string, problems []edit.Problem, root *tree.Node) []Fault {
	faults := make([]Fault, len(problems))
	for i, p := range problems {
		f := Fault{Kind: p.Kind, Path: p.Path, Offset: min(p.Offset, len(text)), Message: p.Message}
		if root != nil && isAboutValue(p) {
			f.Value = shortJSON(root.At(p.Path))
		}
		for _, c := range p.Choices {
			choice := Choice{Rule: c.Rule.Name, Locale: c.Locale}
			if c.Value != nil {
				choice.Value = c.Value.JSON()
			}
			f.Choices = append(f.Choices, choice)
		}
		faults[i] = f
	}
	locate(text, faults)
	return faults
}

func isAboutValue(p edit.Problem) bool {
	switch p.Kind {
	case rule.FaultCutOff, rule.FaultLeftOutData, rule.FaultRivalAnswers, rule.FaultSyntax, rule.FaultAmbiguousBracket, rule.FaultMissingValue:
		return false
	}
	return p.Path != ""
}

func shortJSON(n *tree.Node) []byte {
	const longest = 200
	if n == nil || n.End-n.Start > 4*longest {
		return nil
	}
	if text := n.JSON(); len(text) <= longest {
		return text
	}
	return nil
}

// locate sets the line and column of each fault, in one walk over the text.
func locate(text string, faults []Fault) {
	order := make([]*Fault, len(faults))
	for i := range faults {
		order[i] = &faults[i]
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
