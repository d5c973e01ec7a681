package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Weight is how surely a candidate is meant as JSON, and not as prose with brackets.
type Weight uint8

// The weights, the lightest first.
const (
	// Faint is a list in a line of prose that may be a citation, and so is never the answer.
	Faint Weight = iota
	// Weak counts only if there is no other candidate.
	Weak
	Likely
	Sure
)

// weigh sets how much a candidate counts, and reports whether it counts at all.
func (s *Scanner) weigh(c *Candidate, first *syntax.Reading) bool {
	c.Weight = Likely
	bracket, _ := s.Punctuation(c.Start)
	if first.IsCall || first.IsRows {
		c.Weight = Sure
		return true
	}
	if bracket != '{' && bracket != '[' {
		return s.weighUnbracketed(c, first)
	}
	c.Inline = !s.startsLine(c.Start) || !first.Broken && !s.endsLine(c.End)
	switch {
	case s.opensJSON(c.Start):
		c.Weight = Sure
		return true
	case first.Root.Kind == tree.Object && len(first.Root.Children) > 0:
		return s.weighBareKeys(c, first)
	case bracket == '{':
		return !c.Inline && (len(first.Problems) == 0 || first.CutOff || s.opening)
	}
	return s.weighList(c, first)
}

// weighBareKeys weighs an object whose first key has no quotes.
func (s *Scanner) weighBareKeys(c *Candidate, first *syntax.Reading) bool {
	c.Weight = Sure
	if !c.Inline || slices.ContainsFunc(first.Root.Children, func(member tree.Node) bool {
		_, known := s.Options.Shape.PropertyLike(member.Key)
		return known || member.IsContainer()
	}) {
		return true
	}
	c.Weight = Weak
	return len(first.Problems) == 0 && !allBareText(first)
}

// weighList weighs a list that does not start with a string, and so could be prose.
func (s *Scanner) weighList(c *Candidate, first *syntax.Reading) bool {
	items := first.Root.Children
	switch {
	case usesBareText(first):
		c.Weight = Weak
		c.Offered = s.introduced(c.Start) && s.endsLine(c.End)
		if len(items) < 2 {
			c.Weight = Faint
		}
		return !first.Broken && (c.Offered || !c.Inline && c.Weight == Weak)
	case !c.Inline, slices.ContainsFunc(items, func(item tree.Node) bool { return item.Kind == tree.Object }) && !first.Broken:
		c.Weight = Sure
		return !first.Broken || len(items) > 0 || s.opening
	}
	c.Offered = s.introduced(c.Start)
	switch {
	case first.CutOff:
	case len(items) > 1 && c.Offered:
		c.Weight = Weak
	default:
		c.Weight = Faint
	}
	return !first.Broken && (len(items) > 1 || c.Offered)
}

// introducers are the signs and verbs that lead up to an answer.
var introducers = []string{":", "：", "=", `\boxed{`, " is", " are", " be", " ist", " sind", " lautet", " est", " sont", " es", " son", "是", "为"}

func (s *Scanner) introduced(i int) bool {
	before := strings.TrimRight(s.Text[:i], " \t*`")
	return slices.ContainsFunc(introducers, func(word string) bool { return strings.HasSuffix(before, word) })
}

func isBareText(e edit.Edit) bool { return e.Rule == rule.BareText || e.Rule == rule.Arithmetic }

func usesBareText(r *syntax.Reading) bool { return slices.ContainsFunc(r.Edits, isBareText) }

func allBareText(r *syntax.Reading) bool {
	count := 0
	for _, e := range r.Edits {
		if isBareText(e) {
			count++
		}
	}
	return count >= len(r.Root.Children)
}

// weighUnbracketed counts a scalar only where it stands alone in the response, a fence or a tag.
func (s *Scanner) weighUnbracketed(c *Candidate, first *syntax.Reading) bool {
	if first.Root.Kind == tree.Object {
		c.Weight = Sure
		return first.CutOff || first.Broken || len(first.Root.Children) > 1 || s.Text[first.End-1] == '}'
	}
	next := s.SkipSpace(c.End)
	standsAlone := !s.Has(next) || s.At(next) == '<' || s.Starts(next, "```")
	if !standsAlone || first.Broken && !slices.ContainsFunc(first.Problems, IsLimit) {
		return false
	}
	if len(s.Marks) > 0 && s.wants(schema.Object|schema.Array) {
		c.Weight = Weak
	}
	if !usesBareText(first) {
		return true
	}
	// Any refusal would pass for a string, so bare words count only where few can be valid.
	shape := s.Options.Shape
	allowsAnyText := s.wants(schema.String) && len(shape.Enum()) == 0 && shape.Format() == ""
	isShort := len(first.Root.Text) <= longestBareAnswer && strings.Count(first.Root.Text, " ") <= mostSpacesInBareAnswer
	return !s.wants(schema.Object|schema.Array) && !allowsAnyText && isShort
}

const longestBareAnswer, mostSpacesInBareAnswer = 60, 3
