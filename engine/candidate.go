package engine

import (
	"slices"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/inspect"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// candidate is a value in the response, with the best that could be made of it.
type candidate struct {
	find.Candidate
	best *reading
	// others are the readings that fit as well as best does, and so keep it from passing.
	others []*reading
	role   role
	// isFragment is set where a reading leaves the rest of a larger value around it.
	isFragment bool
}

// endIsGuess reports whether the value may go on past where it is taken to end.
func (c *candidate) endIsGuess() bool {
	return !c.best.isWhole() || c.isFragment ||
		slices.ContainsFunc(c.best.problems, func(p edit.Problem) bool { return p.Kind == rule.FaultAmbiguousQuote })
}

// role is what a candidate seems to be meant as. Only those of the highest role compete.
type role uint8

const (
	// faint is a list in a line of prose that may be a citation.
	faint role = iota
	// aside is JSON about something else, or another list in a line of prose.
	aside
	// template is the schema, or the answer's form with placeholders.
	template
	answer
)

func (j *judge) evaluate(found find.Candidate) candidate {
	c := candidate{Candidate: found}
	for i := range c.Readings {
		r := &c.Readings[i]
		if offset := j.scanner.Fragment(r); offset >= 0 && !r.Broken && !r.CutOff {
			c.isFragment = true
			r.Problems = append(r.Problems, edit.Problem{
				Kind: rule.FaultSyntax, Offset: offset, Message: "the value is only a piece of a larger one that is broken",
			})
		}
	}
	if len(c.Readings) == 1 {
		c.best = j.fit(&c.Readings[0])
	} else {
		j.chooseReading(&c)
	}
	c.isFragment = c.isFragment || j.scanner.RunsOn(c.best.parsed)
	j.inspect(c.best)
	c.role = j.roleOf(&c)
	return c
}

// chooseReading finds the plainest reading that fits, and any other that fits as well or better.
func (j *judge) chooseReading(c *candidate) {
	var fitting []*reading
	least := 0
	for i := range c.Readings {
		a := j.fit(&c.Readings[i])
		if c.best == nil || len(a.problems) < len(c.best.problems) {
			c.best = a
		}
		isFlaw := func(p edit.Problem) bool { return !a.parsed.Rival || p.Kind != rule.FaultAmbiguousQuote }
		if !a.valid || slices.ContainsFunc(a.problems, isFlaw) {
			continue
		}
		isSame := func(b *reading) bool { return tree.Equal(&a.value, &b.value) }
		switch distance := a.distance(j); {
		case len(fitting) == 0:
			fitting, least = append(fitting, a), distance
		case distance <= least && !slices.ContainsFunc(fitting, isSame):
			fitting = append(fitting, a)
		}
	}
	if len(fitting) == 0 {
		return
	}
	first := max(slices.IndexFunc(fitting, (*reading).fits), 0)
	c.best = fitting[first]
	c.others = slices.Delete(fitting, first, first+1)
	if len(c.others) > 0 {
		c.best.problems = append(c.best.problems, ambiguity(c.best.parsed, c.others[0].parsed))
	}
}

// ambiguity returns the problem of two readings that both fit, placed where they part.
func ambiguity(a, b *syntax.Reading) edit.Problem {
	i := 0
	for i < len(a.Edits) && i < len(b.Edits) && a.Edits[i] == b.Edits[i] {
		i++
	}
	first := edit.Edit{Start: a.End}
	for _, r := range []*syntax.Reading{a, b} {
		if i < len(r.Edits) && r.Edits[i].Start <= first.Start {
			first = r.Edits[i]
		}
	}
	if first.Rule == rule.MissingBracket || first.Rule == rule.ExtraBracket || first.Rule == rule.WrongBracket {
		return edit.Problem{
			Kind: rule.FaultAmbiguousBracket, Guess: rule.AmbiguousBracket, Offset: first.Start,
			Message: "the brackets can be mended in more than one valid way",
		}
	}
	return edit.Problem{
		Kind: rule.FaultAmbiguousQuote, Guess: rule.AmbiguousQuote, Offset: first.Start,
		Message: "the quotes can be read in more than one valid way",
	}
}

func (j *judge) roleOf(c *candidate) role {
	a := c.best
	switch {
	case c.Weight == find.Faint:
		return faint
	case c.Weight == find.Weak:
		return aside
	case j.holdsTemplate(a):
		return template
	case resembles(&a.value, j.shape), a.valid && !j.isUnrelated(&a.value), c.Weight == find.Sure && a.parsed.CutOff:
		return answer
	case c.Weight == find.Sure && a.parsed.Broken && len(a.value.Children) == 0:
		return answer // too little was read to tell that it is something else
	}
	return aside
}

// resembles reports whether a value, valid or not, is of the kind that shape describes.
func resembles(n *tree.Node, shape *schema.Shape) bool {
	switch {
	case len(shape.Properties()) == 0 && len(shape.Item(0).Properties()) == 0:
		return n.Kind == tree.Object && shape.Types()&schema.Object != 0 || n.Kind == tree.Array && shape.Types()&schema.Array != 0
	case n.Kind == tree.Array:
		return slices.ContainsFunc(n.Children, func(item tree.Node) bool { return item.Kind == tree.Object && resembles(&item, shape) })
	}
	return coerce.Knows(shape, n) || coerce.Knows(shape.Item(0), n)
}

// holdsTemplate is isTemplate for a reading, which under a schema has mostly been inspected for that.
func (j *judge) holdsTemplate(a *reading) bool {
	if j.shape == nil || !a.isWhole() {
		return j.isTemplate(&a.value)
	}
	isForm := slices.ContainsFunc(a.problems, func(p edit.Problem) bool { return p.Kind == rule.FaultPlaceholder })
	return isForm || coerce.IsSchema(&a.value, j.shape)
}

// isTemplate reports whether n is the schema, or the answer's form with placeholders.
func (e *Engine) isTemplate(n *tree.Node) bool {
	return inspect.IsForm(n, e.shape) || coerce.IsSchema(n, e.shape)
}
