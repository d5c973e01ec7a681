package document

import (
	"fmt"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Likeness is how much two schemas have in common.
type Likeness struct {
	// Shared counts the fields that both have, and Unchanged those of them that both describe alike.
	Shared, Unchanged int
	// Fewer and More count the fields of the smaller schema, and of the larger.
	Fewer, More int
}

// LikenessOf compares the fields of two schemas.
func LikenessOf(a, b *schema.Shape) Likeness {
	ours, theirs := describeFields(a), describeFields(b)
	l := Likeness{Fewer: min(len(ours), len(theirs)), More: max(len(ours), len(theirs))}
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

// IsVersion reports whether their fields alone show two schemas to be versions of one: they share most
// of several, or one only adds a few to the other. Two small schemas with the same keys may ask different questions.
func (l Likeness) IsVersion() bool {
	const several = 3
	sharesMost := l.Shared >= several && 3*l.Shared >= 2*l.More
	onlyAdds := l.Unchanged == l.Fewer && l.Fewer < l.More && 3*l.Fewer >= l.More
	return sharesMost || onlyAdds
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
