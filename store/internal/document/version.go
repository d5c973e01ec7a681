package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Likeness is how much two schemas have in common.
type Likeness struct {
	// Shared counts the fields that both have, and Unchanged those of them that both describe alike.
	Shared, Unchanged int
	// Fewer and More count the fields of the smaller schema, and of the larger.
	Fewer, More int
	// IsFirstSmaller means that the first schema is the one with fewer.
	IsFirstSmaller bool
}

// LikenessOf compares the fields of two schemas.
func LikenessOf(a, b *schema.Shape) Likeness {
	ours, theirs := describeFields(a), describeFields(b)
	l := Likeness{Fewer: min(len(ours), len(theirs)), More: max(len(ours), len(theirs)), IsFirstSmaller: len(ours) < len(theirs)}
	for path, description := range ours {
		if other, shared := theirs[path]; shared {
			l.Shared++
			if other == description {
				l.Unchanged++
			}
		}
	}
	return l
}

// OnlyAdds reports whether one schema is the other with a few more fields.
func (l Likeness) OnlyAdds() bool {
	return l.Unchanged == l.Fewer && l.Fewer < l.More && 3*l.Fewer >= l.More
}

// IsVersion reports whether two schemas, in files of two names, are versions of one: one only adds to the other,
// or they share most fields and their names differ only as invoice.json and invoice-v2.json do.
// Other schemas with the same keys may well ask different questions.
func (l Likeness) IsVersion(name, other string) bool {
	return l.OnlyAdds() || 2*l.Shared >= l.More && l.Shared > 0 && stem(name) == stem(other) && filepath.Base(name) != filepath.Base(other)
}

// stem returns a file's name without its extensions and any mark of a version.
func stem(path string) string {
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(path)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		mark := strings.TrimRight(word, "0123456789")
		if slices.Contains([]string{"v", "version", "new", "old", "schema", "json"}, mark) {
			return strings.Join(words[:i], " ")
		}
	}
	return strings.Join(words, " ")
}

func describeFields(root *schema.Shape) map[tree.Path]string {
	described := map[tree.Path]string{}
	for _, field := range schema.Fields(root).List() {
		shape := field.Shapes[0]
		members := tree.Node{Kind: tree.Array, Children: shape.Enum()}
		described[field.Path] = fmt.Sprint(shape.Types(), shape.Description(), string(members.JSON()))
	}
	return described
}
