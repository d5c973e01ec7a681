package review

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Destinations returns the free places for the value at from, the nearest first: beside its
// neighbours in a list, under its own key in any object that names none or holds it, under each key that the schema names
// and an object lacks, and at the end of any list that takes its type.
func Destinations(root *tree.Node, rootShape *schema.Shape, from string) []string {
	node, holderPath := root.At(from), tree.Parent(from)
	var places []string
	if holder := root.At(holderPath); holder.Kind == tree.Array {
		index, _ := strconv.Atoi(from[len(holderPath)+1:])
		for _, other := range []int{index - 1, index + 1, 0, len(holder.Children) - 1} {
			if to := tree.Join(holderPath, strconv.Itoa(other)); root.At(to) != nil && to != from && !slices.Contains(places, to) {
				places = append(places, to)
			}
		}
	}
	var walk func(path string, holder *tree.Node, shape *schema.Shape)
	walk = func(path string, holder *tree.Node, shape *schema.Shape) {
		if holder == node || !holder.IsContainer() {
			return
		}
		shape = shape.Choose(holder)
		for _, step := range freeSteps(holder, shape, node, root.At(holderPath), strings.HasPrefix(from, path+"/")) {
			places = append(places, tree.Join(path, step))
		}
		for i := range holder.Children {
			inner := shape.Item(i)
			if holder.Kind == tree.Object {
				inner = shape.Member(holder.Children[i].Key)
			}
			walk(tree.Join(path, holder.Step(i)), &holder.Children[i], inner)
		}
	}
	walk("", root, rootShape)
	slices.SortStableFunc(places, func(a, b string) int { return stepsBetween(from, a) - stepsBetween(from, b) })
	return places
}

// freeSteps returns the keys or the index under which holder could take node, which is now in home.
// above says that holder has it already, at some depth.
func freeSteps(holder *tree.Node, shape *schema.Shape, node, home *tree.Node, above bool) (steps []string) {
	takes := func(shape *schema.Shape) bool { return shape.Types()&schema.TypeOf(node) != 0 }
	if holder.Kind == tree.Array {
		if end := len(holder.Children); holder != home && takes(shape.Item(end)) {
			steps = append(steps, strconv.Itoa(end))
		}
		return steps
	}
	welcome := (above || len(shape.Properties()) == 0) && !shape.Forbids(node.Key)
	if home.Kind == tree.Object && holder != home && welcome && isFree(holder.Member(node.Key)) {
		steps = append(steps, node.Key)
	}
	for _, property := range shape.Properties() {
		if there := holder.Member(property.Name); there != node && isFree(there) && takes(property.Shape) && !slices.Contains(steps, property.Name) {
			steps = append(steps, property.Name)
		}
	}
	return steps
}

// isFree reports whether nothing would be lost by putting a value in the place of node.
func isFree(node *tree.Node) bool {
	return node == nil || node.Kind == tree.Null || node.Text == "" && len(node.Children) == 0
}

// stepsBetween counts the steps up from one path and down to another.
func stepsBetween(a, b string) int {
	up, down := strings.Split(a, "/"), strings.Split(b, "/")
	for len(up) > 0 && len(down) > 0 && up[0] == down[0] {
		up, down = up[1:], down[1:]
	}
	return len(up) + len(down)
}

// Moved returns a copy of root with the value at from taken out and put at to, and the path at
// which it then stands. Both paths are as the reviewer sees them, before the move. In a list
// it goes in at the index; in an object it never takes the place of another value.
func Moved(root *tree.Node, from, to string) (*tree.Node, string, error) {
	steps, err := tree.Split(to)
	switch holder := root.At(tree.Parent(to)); {
	case err != nil:
		return nil, "", err
	case len(steps) == 0 || strings.HasPrefix(to+"/", from+"/"):
		return nil, "", errors.New("a value cannot be moved into itself")
	case holder == nil || !holder.IsContainer():
		return nil, "", fmt.Errorf("there is no list or object at %s", tree.Parent(to))
	case holder.Kind == tree.Object && !isFree(root.At(to)):
		return nil, "", fmt.Errorf("%s has a value already: delete it first", to)
	}
	whole, value := root.Clone(), root.At(from).Clone()
	if err := whole.Delete(from); err != nil {
		return nil, "", err
	}
	to = afterRemoval(root, from, to)
	holder := whole.At(tree.Parent(to))
	if holder.Kind == tree.Object {
		return &whole, to, whole.Set(to, value)
	}
	index, err := strconv.Atoi(steps[len(steps)-1])
	if err != nil || index < 0 || index > len(holder.Children) {
		return nil, "", fmt.Errorf("%s is a list, so the last step must be from 0 to %d", tree.Parent(to), len(holder.Children))
	}
	value.Key = ""
	holder.Children = slices.Insert(holder.Children, index, value)
	return &whole, to, nil
}

// afterRemoval returns where a path inside a later item of the same list is, once the item at removed has gone.
func afterRemoval(root *tree.Node, removed, path string) string {
	list := tree.Parent(removed) + "/"
	rest, inList := strings.CutPrefix(path, list)
	step, below, inItem := strings.Cut(rest, "/")
	if !inList || !inItem || root.At(tree.Parent(removed)).Kind != tree.Array {
		return path
	}
	gone, _ := strconv.Atoi(removed[len(list):])
	if index, _ := strconv.Atoi(step); index > gone {
		return list + strconv.Itoa(index-1) + "/" + below
	}
	return path
}
