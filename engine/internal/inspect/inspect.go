// Package inspect finds what a schema cannot see in a value: that it is valid only as a form is, or
// that the model's template or tokenizer damaged it. It changes nothing, and may import coerce.
package inspect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/phrase"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Inspector walks values beside their schema.
type Inspector struct {
	// Off holds the rules whose defects are to be left alone.
	Off map[rule.ID]bool
	// route leads from root to the value at hand.
	root     *tree.Node
	route    tree.Route
	problems []edit.Problem
	// mayBeDamaged is set where the text could spell markup or a control character.
	mayBeDamaged bool
}

// Problems returns what is unlikely in a value that was read from text. Offsets are the value's own.
// Text that is not strict JSON has more ways to spell a control character.
func (in *Inspector) Problems(root *tree.Node, shape *schema.Shape, text string, isStrict bool) []edit.Problem {
	in.root, in.route, in.problems = root, in.route[:0], nil
	switch {
	case shape == nil:
	case len(shape.Properties())+len(shape.Item(0).Properties()) > 0 && coerce.IsSchema(root, shape):
		in.report(root, rule.FaultPlaceholder, "the response holds the schema, and no values")
	case IsForm(root, shape):
		in.report(root, rule.FaultPlaceholder, "the value holds only placeholders")
	default:
		in.mayBeDamaged = !isStrict || strings.IndexByte(text, '<') >= 0 || strings.Contains(text, `\u00`) || strings.IndexByte(text, del) >= 0
		in.value(root, shape)
	}
	return in.problems
}

// report adds a problem with n, which is at the end of the route, and returns it for the caller to add to.
func (in *Inspector) report(n *tree.Node, kind, message string) *edit.Problem {
	const mostProblems = 100
	problem := edit.Problem{Kind: kind, Guess: rule.UnlikelyValue, Offset: n.Start, Message: message}
	if len(in.problems) == mostProblems {
		return &problem
	}
	problem.Path = in.route.Pointer(in.root)
	in.problems = append(in.problems, problem)
	return &in.problems[len(in.problems)-1]
}

func (in *Inspector) value(n *tree.Node, shape *schema.Shape) {
	if n.Kind == tree.String {
		if in.mayBeDamaged {
			in.damage(n, shape)
		}
		return
	}
	if len(shape.Branches()) > 0 {
		shape = shape.Choose(n)
	}
	depth := len(in.route)
	in.route = append(in.route, 0)
	named, properties := 0, shape.Properties()
	for i := range n.Children {
		in.route[depth] = i
		child := &n.Children[i]
		var inner *schema.Shape
		// Models mostly keep the schema's order, which saves looking the key up.
		isNamed := n.Kind == tree.Object && i < len(properties) && properties[i].Name == child.Key
		if isNamed {
			inner = properties[i].Shape
		} else {
			inner, isNamed = in.shapeOf(n, i, shape)
		}
		if isNamed && child.Kind != tree.Null {
			named++
		}
		if child.IsContainer() || child.Kind == tree.String && in.mayBeDamaged {
			in.value(child, inner)
		}
	}
	if n.Kind == tree.Array {
		in.lastItem(n, shape)
	} else if named < len(properties) {
		in.swallowedMembers(n, shape)
	}
	in.route = in.route[:depth]
	if n.Kind == tree.Object && named < len(n.Children) && !in.Off[rule.Envelope] && coerce.MayBeEnvelope(n, shape) {
		in.report(n, rule.FaultSyntax, "the value is a tool call or another envelope, and not the answer inside it")
	}
}

// shapeOf returns the shape of a child, and whether the schema names its key.
func (in *Inspector) shapeOf(n *tree.Node, i int, shape *schema.Shape) (_ *schema.Shape, isNamed bool) {
	if n.Kind == tree.Array {
		return shape.Item(i), false
	}
	child := &n.Children[i]
	if property, ok := shape.Property(child.Key); ok {
		return property.Shape, true
	}
	if name := coerce.MisspeltKey(n, i, shape); name != "" && !in.Off[rule.KeySpelling] {
		in.report(child, rule.FaultConflictingKey, "more than one key spells "+edit.Excerpt(name))
	}
	return shape.Member(child.Key), false
}

// lastItem objects to a string that stands for the rest of a list: "... (40 more)".
func (in *Inspector) lastItem(list *tree.Node, shape *schema.Shape) {
	const longest = 60
	if len(list.Children) < 2 {
		return
	}
	last := &list.Children[len(list.Children)-1]
	item := shape.Item(len(list.Children) - 1)
	isRemark := last.Kind == tree.String && len(last.Text) <= longest && standsForItems(last.Text) && !isMember(last, item)
	if !isRemark && (last.Kind != tree.Object || !IsForm(last, item)) {
		return
	}
	problem := in.report(last, rule.FaultLeftOutData, "the last item stands for others that were left out")
	problem.Reach, problem.Choices = rule.ReachRest, []edit.Choice{{Rule: rule.LeftOutData}, {Rule: rule.UnlikelyValue, Value: last}}
}

func standsForItems(text string) bool {
	words := strings.Trim(text, ".…()[]<> ")
	hasEllipsis := strings.Contains(text, "...") || strings.Contains(text, "…")
	switch {
	case words == "":
		return hasEllipsis
	case words == "etc":
		return true
	case hasEllipsis:
		return phrase.Has(words, phrase.Partial)
	}
	// Without an ellipsis, only a count of the rest is no item: "and 40 more".
	endsAsCount := strings.Contains(words, " more") || strings.HasSuffix(words, " others")
	isCount := endsAsCount && strings.Count(words, " ") <= 3 && strings.ContainsAny(words, "123456789")
	return isCount && phrase.Has(words, phrase.Partial)
}

func isMember(n *tree.Node, shape *schema.Shape) bool {
	return slices.ContainsFunc(shape.Enum(), func(member tree.Node) bool { return tree.Equal(&member, n) })
}

// IsForm reports whether a value is the answer's form, unfilled: it has a placeholder, and nothing
// else but the zeros and blanks with which a form shows the other types.
func IsForm(n *tree.Node, shape *schema.Shape) bool {
	placeholders, filled := countPlaceholders(n, n.Key, shape)
	return placeholders > 0 && !filled
}

// countPlaceholders stops at the first value that was filled in. key is the nearest one around n.
func countPlaceholders(n *tree.Node, key string, shape *schema.Shape) (placeholders int, filled bool) {
	switch n.Kind {
	case tree.Number:
		return 0, n.Text != "0" && n.Text != "0.0" && n.Text != "0.00"
	case tree.String:
		if isPlaceholder(n, key, shape) {
			return 1, false
		}
		return 0, n.Text != ""
	}
	for i := 0; i < len(n.Children) && !filled; i++ {
		child, inner := &n.Children[i], shape.Item(i)
		if n.Kind == tree.Object {
			key, inner = child.Key, shape.Member(child.Key)
		}
		var count int
		count, filled = countPlaceholders(child, key, inner)
		placeholders += count
	}
	return placeholders, filled
}

func isPlaceholder(n *tree.Node, key string, shape *schema.Shape) bool {
	const longestPlaceholder = 200
	text := n.Text
	if text == "" || len(text) > longestPlaceholder {
		return false
	}
	var found bool
	switch last := text[len(text)-1]; {
	case spelling.IsPlaceholder(text):
		// The name of a type is the answer to a question about one.
		found = !spelling.IsWordRune(rune(last)) || last >= utf8.RuneSelf || !strings.Contains(strings.ToLower(key), "type")
	case text[0] == '[' && last == ']', (text[0] == '{' || text[0] == '$') && last == '}':
		found = asksForValue(strings.Trim(text, "$[]{} "), key)
	case len(text) > len(" here") && strings.EqualFold(text[len(text)-len("here"):], "here"):
		found = asksForValue(strings.ReplaceAll(text, "_", " "), key)
	default:
		// Generators make a title of the key, and one word may well be the value too.
		description := strings.TrimSuffix(shape.Description(), ".")
		found = strings.EqualFold(strings.TrimSuffix(text, "."), description) && strings.Contains(description, " ") || text == "YYYY-MM-DD"
	}
	return found && !isMember(n, shape)
}

// asksForValue tells [Your Name] and {{name}} from [inaudible].
func asksForValue(words, key string) bool {
	first, _, _ := strings.Cut(strings.ToLower(words), " ")
	namesKey := key != "" && strings.Contains(spelling.Name(words), spelling.Name(key)) && !strings.ContainsAny(words, `"':,`)
	return namesKey || isFieldName(words) && !strings.HasSuffix(words, "here") || slices.Contains([]string{"your", "insert", "enter"}, first)
}

// isFieldName reports whether text is written as the caption of a form's field is: Full name.
func isFieldName(text string) bool {
	if !strings.Contains(text, " ") || strings.ContainsAny(text, `"':,.0123456789`) {
		return false
	}
	return unicode.IsUpper(rune(text[0])) && strings.ToUpper(text) != text
}
