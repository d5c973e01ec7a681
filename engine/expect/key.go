package expect

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Key returns a string that two values share just when they agree: they are the same amount, day
// or text, or lists of such in any order, or objects of such. It is "" for a value that says
// nothing: nil, null, empty text, or a list or object with nothing else in it. "None" and "unknown"
// are answers, as they may be members of an enum.
func (s *Set) Key(value *tree.Node) string {
	switch {
	case value == nil || value.Kind == tree.Null:
		return ""
	case value.Kind == tree.Bool:
		return "?" + value.Text
	case value.Kind == tree.Number:
		return "#" + source.PlainNumber(value.Text)
	case value.Kind == tree.String && strings.TrimSpace(value.Text) == "":
		return ""
	case value.Kind == tree.String && s.exact[value.Text]:
		return "=" + value.Text
	case value.Kind == tree.String:
		return stringKey(strings.TrimSpace(value.Text), s.locale)
	}
	keys := make([]string, len(value.Children))
	for i := range value.Children {
		child := &value.Children[i]
		if keys[i] = s.Key(child); keys[i] != "" && value.Kind == tree.Object {
			keys[i] = joinKeys([]string{child.Key, keys[i]})
		}
	}
	return unorderedKey(keys)
}

// Exact returns the members of the schema's enums that differ only in spelling, as mW and MW do.
// The schema makes them different answers.
func (s *Set) Exact() []string { return slices.Sorted(maps.Keys(s.exact)) }

// CompareExactly gives a set that was compiled without its schema what Exact returned for it.
func (s *Set) CompareExactly(texts []string) {
	for _, text := range texts {
		s.exact[text] = true
	}
}

// noteExact finds the texts of Exact in a shape and all that it holds.
func (s *Set) noteExact(shape *schema.Shape, seen map[*schema.Shape]bool) {
	if shape == nil || seen[shape] {
		return
	}
	seen[shape] = true
	byKey := map[string]string{}
	for _, member := range shape.Enum() {
		if member.Kind != tree.String {
			continue
		}
		key := stringKey(strings.TrimSpace(member.Text), s.locale)
		if other, taken := byKey[key]; taken && other != member.Text {
			s.exact[other], s.exact[member.Text] = true, true
		}
		byKey[key] = member.Text
	}
	s.noteExact(shape.Item(0), seen)
	for _, property := range shape.Properties() {
		s.noteExact(property.Shape, seen)
	}
}

func unorderedKey(keys []string) string {
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	if len(keys) == 0 {
		return ""
	}
	slices.Sort(keys)
	return "[" + joinKeys(keys)
}

// joinKeys puts its size before each key, so that no two lists give one string.
func joinKeys(keys []string) string {
	var joined []byte
	for _, key := range keys {
		joined = append(binary.AppendUvarint(joined, uint64(len(key))), key...)
	}
	return string(joined)
}

func stringKey(text string, locale spelling.Locale) string {
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return "@" + moment.UTC().Format(time.RFC3339Nano)
	}
	if days := spelling.Days(text, locale); days != nil {
		_, clock := spelling.SplitDateTime(text)
		return strings.Repeat("@", len(days)) + days[0].String() + textKey(clock)
	}
	if source.Amounts(text) != nil {
		if written := spelling.ParseAmount(text, locale); len(written.Readings) == 1 {
			return "#" + source.PlainNumber(written.Readings[0].Text) + written.Symbol + written.Code
		}
		return "#" + text
	}
	if key := textKey(text); key != "" {
		return "'" + key
	}
	return "'" + text
}

// textKey is spelling.Bare with the marks that change a meaning: those of 1.5 mg, 1/2, <5, A- and C++.
func textKey(text string) string {
	key := make([]byte, 0, len(text))
	for i, r := range text {
		afterWord, beforeDigit := lex.ClassBefore(text, i) == lex.Letter, lex.IsDigitAt(text, i+1)
		switch {
		case (r == '.' || r == ',') && lex.IsDigitAt(text, i-1) && beforeDigit:
			key = append(key, '.')
		case r == '/' && lex.IsDigitAt(text, i-1) && beforeDigit, r == '<', r == '>', r == '%',
			r == '+' && !beforeDigit, r == '#' && afterWord && !beforeDigit,
			r == '-' && (i == len(text)-1 || beforeDigit && i == 0), r == '≤', r == '≥', spelling.IsSymbol(string(r)):
			key = append(key, string(r)...)
		default:
			key = spelling.AppendBare(key, r)
		}
	}
	return string(key)
}

// keyAt returns the key of what stands at a path. With * in the path, that is a list.
func (s *Set) keyAt(value *tree.Node, p tree.Path) string {
	var keys []string
	for n := range p.Values(value) {
		keys = append(keys, s.Key(n))
	}
	if p.HasWildcard() || len(keys) != 1 {
		return unorderedKey(keys)
	}
	return keys[0]
}

// AgreePaths returns the paths at which a document's records must agree.
func (s *Set) AgreePaths() []string { return s.written.Agree }

// AgreeKeys returns the Key of what stands at each of AgreePaths.
func (s *Set) AgreeKeys(value *tree.Node) []string {
	keys := make([]string, len(s.agree))
	for i, p := range s.agree {
		keys[i] = s.keyAt(value, p)
	}
	return keys
}

// UniquePaths returns the paths whose values, taken together, no two documents may share.
func (s *Set) UniquePaths() []string { return s.written.Unique }

// UniqueKey returns one key for the values at all of UniquePaths. There is none if a value is
// missing: two invoices with no number, or with "N/A" for one, are not the same invoice.
func (s *Set) UniqueKey(value *tree.Node) (key string, ok bool) {
	keys := make([]string, len(s.unique))
	for i, p := range s.unique {
		isGiven := false
		for n := range p.Values(value) {
			isGiven = isGiven || n.Kind != tree.String || source.Findable(n)
		}
		if keys[i] = s.keyAt(value, p); keys[i] == "" || !isGiven {
			return "", false
		}
	}
	return joinKeys(keys), len(keys) > 0
}
