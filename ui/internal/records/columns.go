package records

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/paint"
)

// columns are the paths whose values the list shows, by batch. Those of a batch are chosen
// from its first rows to be seen, and then stay until the user changes them.
type columns map[int][]string

// column tallies one path over some rows.
type column struct {
	path           string
	depth          int
	names, numbers int
	distinct       map[string]bool
}

// chooseColumns returns the paths that tell records apart best for a person: a name, which is
// the first short text that is mostly letters, and an amount, which is the last number that
// most records have, as totals come last.
func chooseColumns(values []*tree.Node) []string {
	var all []*column
	byPath := map[string]*column{}
	for _, value := range values {
		firstScalars(value, "", 0, func(path string, depth int, node *tree.Node) {
			if byPath[path] == nil {
				byPath[path] = &column{path: path, depth: depth, distinct: map[string]bool{}}
				all = append(all, byPath[path])
			}
			byPath[path].count(node)
		})
	}
	paths := []string{}
	if name := best(all, len(values), func(c *column) int { return c.names }); name != nil {
		paths = append(paths, name.path)
	}
	slices.Reverse(all)
	if amount := best(all, len(values), func(c *column) int { return c.numbers }); amount != nil && !slices.Contains(paths, amount.path) {
		paths = append(paths, amount.path)
	}
	return paths
}

// best returns the first of the columns that rank highest, or nil. It prefers those that nearly
// every row fills, then the shallow, then those whose values seldom repeat.
func best(all []*column, rows int, filled func(*column) int) (chosen *column) {
	var highest []int
	all, varied := slices.DeleteFunc(slices.Clone(all), func(c *column) bool { return filled(c)*3 < rows }), 0
	for _, c := range all {
		varied = max(varied, len(c.distinct))
	}
	for _, c := range all {
		rank := []int{min(filled(c)*5/rows, 4), -c.depth, min(len(c.distinct)*3/varied, 1)}
		if slices.Compare(rank, highest) > 0 {
			chosen, highest = c, rank
		}
	}
	return chosen
}

func (c *column) count(node *tree.Node) {
	c.distinct[node.Text] = true
	if node.Kind == tree.Number {
		c.numbers++
	} else if node.Kind == tree.String && isName(node.Text) {
		c.names++
	}
}

func isName(text string) bool {
	const longest = 120
	if len(text) > longest {
		return false
	}
	letters := len(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text))
	return letters*2 > len(text)
}

// firstScalars visits the scalars near the top of a value, and of a list only its first item.
func firstScalars(node *tree.Node, path string, depth int, visit func(path string, depth int, node *tree.Node)) {
	const deepest, widest = 4, 40
	switch {
	case node == nil:
	case !node.IsContainer():
		visit(path, depth, node)
	case depth < deepest:
		count := min(len(node.Children), widest)
		if node.Kind == tree.Array {
			count = min(count, 1)
		}
		if node.Kind == tree.Array && count > 0 && !node.Children[0].IsContainer() {
			depth = deepest // one of many, with no key, says the least
		}
		for i := range count {
			firstScalars(&node.Children[i], tree.Join(path, node.Step(i)), depth+1, visit)
		}
	}
}

// learn chooses the columns of the batches that a window has for the first time.
func (c columns) learn(w window) {
	unknown := map[int][]*tree.Node{}
	for i, row := range w.rows {
		if c[row.Batch] == nil && w.value(i) != nil {
			unknown[row.Batch] = append(unknown[row.Batch], w.value(i))
		}
	}
	for batch, values := range unknown {
		c[batch] = chooseColumns(values)
	}
}

// toggle shows a path first among a batch's columns, or takes it out. It reports whether it is shown.
func (c columns) toggle(batch int, path string) bool {
	const mostColumns = 4
	if at := slices.Index(c[batch], path); at >= 0 {
		c[batch] = slices.Delete(c[batch], at, at+1)
		return false
	}
	c[batch] = slices.Insert(c[batch][:min(len(c[batch]), mostColumns-1)], 0, path)
	return true
}

// cell is a value as a list shows it: text without quotes, and a number against the right.
type cell struct {
	line    paint.Line
	numeric bool
}

func (c columns) cells(batch int, value *tree.Node) []cell {
	const longest = 200
	cells := make([]cell, len(c[batch]))
	for i, path := range c[batch] {
		if value == nil {
			break
		}
		switch node := value.At(path); {
		case node == nil:
		case node.Kind == tree.String:
			cells[i].line = paint.In(paint.String, tree.Shorten(node.Text, longest))
		default:
			cells[i] = cell{fields.Summary(node), node.Kind == tree.Number}
		}
	}
	return cells
}
