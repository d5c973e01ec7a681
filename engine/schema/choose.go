package schema

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// Choose returns the branch that value is most likely meant as, or s where there is no union.
func (s *Shape) Choose(value *tree.Node) *Shape {
	branches := s.Branches()
	if branches == nil {
		return s
	}
	for _, branch := range branches {
		if branch.Valid(value) {
			return branch
		}
	}
	if meant := likeliest(branches, value); len(meant) > 0 {
		return meant[0]
	}
	return branches[max(0, slices.IndexFunc(branches, func(branch *Shape) bool { return branch.Types() != Null }))]
}

// likeliest returns the branches that a value resembles most: by its type, then its tags, then
// its keys or its first item. It is empty if no branch takes the value's type.
func likeliest(branches []*Shape, value *tree.Node) []*Shape {
	types := TypeOf(value)
	if types == Number {
		types |= Integer // 1.5 was meant for an integer sooner than for a string
	}
	meant := slices.DeleteFunc(slices.Clone(branches), func(branch *Shape) bool { return branch.Types()&types == 0 })
	if len(meant) < 2 || !value.IsContainer() {
		return meant
	}
	meant = best(meant, func(branch *Shape) int { return tagScore(branch, value) })
	return best(meant, func(branch *Shape) int { return childScore(branch, value) })
}

func best(branches []*Shape, score func(*Shape) int) (top []*Shape) {
	highest := 0
	for _, branch := range branches {
		if points := score(branch); top == nil || points > highest {
			top, highest = []*Shape{branch}, points
		} else if points == highest {
			top = append(top, branch)
		}
	}
	return top
}

// tagScore counts the keys whose one allowed value the object has, less those where it has another.
func tagScore(branch *Shape, value *tree.Node) (score int) {
	for _, property := range branch.Properties() {
		members := property.Shape.Enum()
		if len(members) == 0 {
			continue
		}
		member := value.Member(property.Name)
		switch {
		case member == nil:
		case !spellsMember(members, member):
			score -= 1 + tagWeight(members)
		default:
			score += tagWeight(members)
		}
	}
	return score
}

// tagWeight makes a const count for more than an enum, which is as often an ordinary field.
func tagWeight(members []tree.Node) int {
	if len(members) == 1 {
		return 4
	}
	return 0
}

// spellsMember reports whether a value is a member, apart from case, padding and quotes.
func spellsMember(members []tree.Node, value *tree.Node) bool {
	return hasMember(members, value) || slices.ContainsFunc(members, func(member tree.Node) bool {
		return member.Text != "" && strings.EqualFold(member.Text, strings.TrimSpace(value.Text))
	})
}

// childScore counts the children that a branch expects, less those that it forbids or misses.
func childScore(branch *Shape, value *tree.Node) (score int) {
	if value.Kind == tree.Array {
		if len(value.Children) > 0 && branch.Item(0).Types()&TypeOf(&value.Children[0]) != 0 {
			return 1 + childScore(branch.Item(0), &value.Children[0])
		}
		return 0
	}
	for i := range value.Children {
		member := &value.Children[i]
		if property, named := branch.Property(member.Key); named {
			score += 2
			if property.Required {
				score += 2 // makes up for the loss below
			}
			if property.Shape.Types()&TypeOf(member) != 0 {
				score++
			}
		} else if branch.Forbids(member.Key) {
			score--
		}
	}
	for _, property := range branch.Properties() {
		if property.Required {
			score -= 2
		}
	}
	return score
}

// isTag reports whether a key tells branches apart: each branch for an object lists its
// values, and no two share the first.
func isTag(branches []*Shape, key string) bool {
	var seen []tree.Node
	for _, branch := range branches {
		if branch.Types()&Object == 0 {
			continue
		}
		members := branch.Member(key).Enum()
		if len(members) == 0 || hasMember(seen, &members[0]) {
			return false
		}
		seen = append(seen, members[0])
	}
	return len(seen) > 1
}
