package engine

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
)

// rejectUnread returns a reject that has no reading.
func (j *judge) rejectUnread(problem edit.Problem) Result {
	return Result{Verdict: Reject, Faults: j.faultsOf(j.text, []edit.Problem{problem}, nil)}
}

// reject explains why the chosen value cannot pass. If trusted rules reach its first
// suggestion, that passes instead.
func (j *judge) reject(c *choice) Result {
	problems := slices.Insert(j.problemsOf(c.attempt), 0, c.objections...)
	guesses := j.guesses(c, problems)
	if len(guesses) > 0 && len(j.trusted) > 0 {
		if result, ok := j.passTrusted(c, &guesses[0]); ok {
			return result
		}
	}
	return j.explain(c, problems, guesses)
}

func (j *judge) explain(c *choice, problems []edit.Problem, guesses []guess) Result {
	result := Result{Verdict: Reject, Faults: j.faultsOf(j.text, problems, &c.value)}
	if !c.reading.Broken || len(c.value.Children) > 0 {
		result.Partial = j.keepJSON(&c.value)
	}
	result.Suggestions = slices.Grow(result.Suggestions, len(guesses))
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
		violations := j.shape.Violations(&a.value)
		problems = slices.Grow(problems, len(violations))
		for _, violation := range violations {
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
		if p.Kind == rule.FaultExpression && len(p.Choices) == 0 {
			p.Choices = j.coercer.Results(&a.value, j.shape, p.Path)
		}
		if len(j.off) > 0 {
			p.Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(c edit.Choice) bool { return j.off[c.Rule] })
		}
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
		Verdict: Reject, Corrections: j.certainCorrections(c), Faults: j.faultsOf(j.text, []edit.Problem{problem}, nil), Partial: data,
		Suggestions: []Suggestion{{Rule: needed.Rule, Label: "as " + needed.Rule + " would repair it", Data: data}},
	}
}
