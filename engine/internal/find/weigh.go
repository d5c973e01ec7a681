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

// weigh sets how much a candidate counts, and reports whether it counts at all.
func (s *Scanner) weigh(c *Candidate, first *syntax.Reading) bool {
	bracket, _ := s.Punctuation(c.Start)
	if bracket != '{' && bracket != '[' {
		return s.weighUnbracketed(c, first)
	}
	root := &first.Root
	alone := s.startsLine(c.Start) && (first.Broken || s.endsLine(c.End))
	c.Sure, c.Inline = s.opensJSON(c.Start), !alone
	switch {
	case c.Sure:
		return true
	case root.Kind == tree.Object && len(root.Children) > 0:
		c.Sure = alone || slices.ContainsFunc(root.Children, func(member tree.Node) bool {
			_, known := s.Options.Shape.PropertyLike(member.Key)
			return known || member.IsContainer()
		})
		c.Weak = !c.Sure
		return c.Sure || len(first.Problems) == 0 && !allBareText(first)
	case bracket == '{':
		return alone && (len(first.Problems) == 0 || first.CutOff || s.opening)
	case usesBareText(first):
		c.Weak, c.Faint, c.Offered = true, len(root.Children) < 2, s.introduced(c.Start) && s.endsLine(c.End)
		return !first.Broken && (c.Offered || alone && !c.Faint)
	case alone, slices.ContainsFunc(root.Children, func(item tree.Node) bool { return item.Kind == tree.Object }) && !first.Broken:
		c.Sure = true
		return !first.Broken || len(root.Children) > 0 || s.opening
	}
	c.Weak, c.Offered = !first.CutOff, s.introduced(c.Start)
	c.Faint = !first.CutOff && (len(root.Children) < 2 || !c.Offered)
	return !first.Broken && (len(root.Children) > 1 || c.Offered)
}

// introduced reports whether a colon, an equals sign, "is" or "are" stands before i.
func (s *Scanner) introduced(i int) bool {
	before := strings.TrimRight(s.Text[:i], " \t*`")
	return slices.ContainsFunc([]string{":", "：", "=", " is", " are"}, func(word string) bool { return strings.HasSuffix(before, word) })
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
		c.Sure = true
		return first.CutOff || first.Broken || len(first.Root.Children) > 1 || s.Text[first.End-1] == '}'
	}
	next := s.SkipSpace(c.End)
	if first.Broken && !slices.ContainsFunc(first.Problems, IsLimit) || s.Has(next) && s.At(next) != '<' && !s.Starts(next, "```") {
		return false
	}
	c.Weak = len(s.Marks) > 0 && s.wants(schema.Object|schema.Array)
	if !usesBareText(first) {
		return true
	}
	// Any refusal would pass for a string, so bare words count only where few can be valid.
	shape := s.Options.Shape
	return !s.wants(schema.Object|schema.Array) && (len(shape.Enum()) > 0 || shape.Format() != "" || !s.wants(schema.String)) &&
		len(first.Root.Text) <= longestBareAnswer && strings.Count(first.Root.Text, " ") <= mostSpacesInBareAnswer
}

const longestBareAnswer, mostSpacesInBareAnswer = 60, 3
