package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

// kinds is in the order in which a schema lists them, and in which they win a tie.
var kinds = []tree.Kind{tree.Object, tree.Array, tree.Number, tree.Bool, tree.String, tree.Null}

// schemaFor returns the schema for all the values at one path.
func (d *drafter) schemaFor(path string, values []*tree.Node) tree.Node {
	byKind := d.usualKinds(path, values)
	var types []string
	var keywords []tree.Node
	for _, kind := range kinds {
		name, these := kind.String(), byKind[kind]
		if len(these) == 0 {
			continue
		}
		switch kind {
		case tree.Object:
			keywords = append(keywords, d.objectKeywords(path, these)...)
		case tree.Array:
			if items := childrenOf(these); len(items) > 0 {
				keywords = append(keywords, member("items", d.schemaFor(path+"/*", items)))
			}
		case tree.Number:
			name = d.numberType(path, these)
		case tree.String:
			keywords = append(keywords, d.stringKeywords(path, byKind)...)
		case tree.Bool, tree.Null:
		}
		types = append(types, name)
	}
	typed := texts(types)
	switch {
	case slices.Equal(types, []string{"null"}) && path != "": // nothing shows what it holds when it is filled
		return tree.Node{Kind: tree.Object}
	case len(types) == 1:
		typed = text(types[0])
	}
	return tree.Node{Kind: tree.Object, Children: append([]tree.Node{member("type", typed)}, keywords...)}
}

// usualKinds groups values by kind, and leaves out the kinds that are slips.
func (d *drafter) usualKinds(path string, values []*tree.Node) map[tree.Kind][]*tree.Node {
	byKind := map[tree.Kind][]*tree.Node{}
	for _, value := range values {
		byKind[value.Kind] = append(byKind[value.Kind], value)
	}
	if areCodes(path, byKind) {
		for _, number := range byKind[tree.Number] {
			byKind[tree.String] = append(byKind[tree.String], new(text(number.Text)))
		}
		delete(byKind, tree.Number)
	}
	filled := len(values) - len(byKind[tree.Null])
	usual, spelled := usualKind(byKind, filled)
	for kind, these := range byKind {
		count := len(these)
		if kind == tree.String {
			count -= spelled
		}
		if kind == usual || kind == tree.Null && !isRare(count, len(values)) || kind != tree.Null && !isMinor(count, filled) {
			continue
		}
		for _, value := range these {
			d.leaveOut(path, kind.String()+" in place of "+usual.String(), 1, exampleOf(value))
		}
		delete(byKind, kind)
	}
	return byKind
}

// codeName matches the words of a path that end in the name of a code.
var codeName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(zip|zipcode|postcode|postal|post code|plz|phone|telephone|fax|isbn|ean|upc|gtin|ssn)( code| number)?s?$`)
})

// areCodes reports whether the numbers at a path are codes, such as postcodes. Under the type integer,
// those that start with a zero would be repaired to other codes.
func areCodes(path string, byKind map[tree.Kind][]*tree.Node) bool {
	numbers, all := byKind[tree.Number], slices.Concat(byKind[tree.Number], byKind[tree.String])
	if len(numbers) == 0 || slices.ContainsFunc(numbers, func(n *tree.Node) bool { return strings.Trim(n.Text, digits) != "" }) {
		return false
	}
	if codeName().MatchString(strings.Join(reply.Words(path), " ")) {
		return true
	}
	padded := slices.DeleteFunc(slices.Clone(byKind[tree.String]), func(n *tree.Node) bool { return !startsWithZero(n.Text) })
	if len(padded) == 0 {
		return false
	}
	// Even one is enough if it is as long as the rest, and longer than a month or an hour.
	width := len(padded[0].Text)
	others := countOf(all, func(n *tree.Node) bool { return len(n.Text) != width })
	return !isRare(len(padded), len(all)) || width > len("09") && isMinor(others, len(all))
}

const digits = "0123456789"

// startsWithZero reports whether a string is a code such as 02134 or 020 7946 0018, which a number would spoil.
func startsWithZero(content string) bool {
	return len(content) > 1 && content[0] == '0' && strings.Trim(content, digits+" -") == ""
}

// usualKind returns the commonest kind but null, and how many strings only spell it. However often a model
// quotes a number or a truth value, it is one, so long as a fair share are written bare.
func usualKind(byKind map[tree.Kind][]*tree.Node, filled int) (usual tree.Kind, spelled int) {
	most := -1
	for _, kind := range kinds[:len(kinds)-1] {
		quoted := 0
		if !isMinor(len(byKind[kind]), filled) {
			quoted = countOf(byKind[tree.String], func(value *tree.Node) bool { return spells(value.Text, kind) })
		}
		if count := len(byKind[kind]) + quoted; count > most {
			usual, spelled, most = kind, quoted, count
		}
	}
	return usual, spelled
}

func exampleOf(value *tree.Node) *tree.Node {
	if value.Kind == tree.Null {
		return nil
	}
	return value
}

// spells reports whether a string looks like a number or a truth value, if kind is that.
func spells(content string, kind tree.Kind) bool {
	const longestCode = len("USD")
	switch kind {
	case tree.Number:
		return strings.ContainsFunc(content, unicode.IsDigit) && !startsWithZero(content) && len(strings.Map(keepIf(unicode.IsLetter), content)) <= longestCode
	case tree.Bool:
		return slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(content))
	default:
		return false
	}
}

func (d *drafter) numberType(path string, numbers []*tree.Node) string {
	hasPoint := func(value *tree.Node) bool { return strings.ContainsAny(value.Text, ".eE") }
	if !isVeryRare(countOf(numbers, hasPoint), len(numbers)) {
		return "number"
	}
	for _, value := range numbers {
		if !value.IsInteger() {
			d.leaveOut(path, "not a whole number", 1, value)
		}
	}
	return "integer"
}

func childrenOf(parents []*tree.Node) (children []*tree.Node) {
	for _, parent := range parents {
		for i := range parent.Children {
			children = append(children, &parent.Children[i])
		}
	}
	return children
}

func countOf(values []*tree.Node, test func(*tree.Node) bool) (count int) {
	for _, value := range values {
		if test(value) {
			count++
		}
	}
	return count
}

func keepIf(test func(rune) bool) func(rune) rune {
	return func(r rune) rune {
		if test(r) {
			return r
		}
		return -1
	}
}
