package agree

import (
	"slices"
	"strconv"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Carry returns a kept answer's value under the schema of a newer answer. The fields that the schema
// has gained come from the newer one, and all else from the kept one. unplaced are the pointers of the
// kept values for which the newer schema has no place, and of the items whose new fields cannot be told.
func (r Rules) Carry(kept, newer *Answer) (value tree.Node, unplaced []string) {
	c := carrier{Rules: r}
	value = c.carry("", kept.root(), newer.root())
	return value, c.unplaced
}

type carrier struct {
	Rules
	unplaced []string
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
		for i, partner := range c.surePartners(kept, newer) {
			at := tree.Join(pointer, strconv.Itoa(i))
			if partner < 0 && gainsFields(kept.item(i), newer.item(i)) {
				c.unplaced = append(c.unplaced, at)
			}
			list.Children = append(list.Children, c.carry(at, kept.item(i), newer.item(partner)))
		}
		return list
	}
	// Where the two agree, the newer spelling is the one that its schema takes, as when a field has become text.
	if newer.value != nil && !kept.is(tree.Null) && !newer.shape.Valid(kept.value) && c.agree(kept, newer) {
		return *newer.value
	}
	return *kept.value
}

// surePartners leaves out the pairs that share too little to be one item, unless no other is in question.
func (c *carrier) surePartners(kept, newer place) []int {
	partners, taken := c.pair(kept, newer)
	var unsure []int
	for i, partner := range partners {
		ours, theirs := c.traits(kept.item(i)), c.traits(newer.item(partner))
		if differing := slices.DeleteFunc(slices.Clone(ours), func(trait string) bool { return slices.Contains(theirs, trait) }); 2*len(differing) > len(ours) {
			unsure = append(unsure, i)
		}
	}
	if kept.shape.IsTuple() || len(unsure) == 1 && len(partners) == len(taken) {
		return partners
	}
	for _, i := range unsure {
		partners[i] = -1
	}
	return partners
}

func gainsFields(kept, newer place) bool {
	return slices.ContainsFunc(newer.shape.Properties(), func(p schema.Property) bool { return !hasField(kept.asked, p.Name) })
}

func (c *carrier) carryMembers(pointer string, kept, newer place) tree.Node {
	if !newer.is(tree.Object) {
		newer.value = nil
	}
	object, left := tree.Node{Kind: tree.Object}, kept.members()
	add := func(key string, ours, theirs *tree.Node) {
		var member tree.Node
		switch {
		case ours != nil && ((hasField(kept.shape, key) || hasField(kept.asked, key)) && !hasField(newer.shape, key) || newer.shape.Forbids(key)):
			c.unplaced = append(c.unplaced, tree.Join(pointer, key))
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
