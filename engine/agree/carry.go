package agree

import (
	"strconv"

	"github.com/seam/seam/engine/tree"
)

// Carry returns a kept answer's value under the schema of a newer answer. The fields that the schema
// has gained come from the newer one, and all else from the kept one. dropped are the pointers of the
// kept values for which the newer schema has no place.
func (r Rules) Carry(kept, newer *Answer) (value tree.Node, dropped []string) {
	c := carrier{Rules: r}
	value = c.carry("", kept.root(), newer.root())
	return value, c.dropped
}

type carrier struct {
	Rules
	dropped []string
}

func (c *carrier) carry(pointer string, kept, newer place) tree.Node {
	switch {
	case kept.is(tree.Object):
		return c.carryMembers(pointer, kept, newer)
	case kept.is(tree.Array):
		if !newer.is(tree.Array) {
			newer.value = nil
		}
		list := tree.Node{Kind: tree.Array}
		partners, _ := c.pair(kept, newer)
		for i, partner := range partners {
			list.Children = append(list.Children, c.carry(tree.Join(pointer, strconv.Itoa(i)), kept.item(i), newer.item(partner)))
		}
		return list
	}
	// Where the two agree, the newer spelling is the one that its schema takes, as when a field has become text.
	if newer.value != nil && !kept.is(tree.Null) && !newer.shape.Valid(kept.value) && c.agree(kept, newer) {
		return *newer.value
	}
	return *kept.value
}

func (c *carrier) carryMembers(pointer string, kept, newer place) tree.Node {
	if !newer.is(tree.Object) {
		newer.value = nil
	}
	object, left := tree.Node{Kind: tree.Object}, kept.members()
	add := func(key string, ours, theirs *tree.Node) {
		var member tree.Node
		switch {
		case ours != nil && (hasField(kept.shape, key) && !hasField(newer.shape, key) || newer.shape.Forbids(key)):
			c.dropped = append(c.dropped, tree.Join(pointer, key))
			return
		case ours != nil:
			member = c.carry(tree.Join(pointer, key), kept.member(key, ours), newer.member(key, theirs))
		case !hasField(kept.asked, key):
			member = *theirs
		default:
			return
		}
		member.Key = key
		object.Children = append(object.Children, member)
	}
	for i := range newer.children() {
		theirs := &newer.value.Children[i]
		add(theirs.Key, left[theirs.Key], theirs)
		delete(left, theirs.Key)
	}
	for i := range kept.children() {
		if ours := left[kept.value.Children[i].Key]; ours != nil {
			add(ours.Key, ours, nil)
		}
	}
	return object
}
