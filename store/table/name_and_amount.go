package table

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

// candidate counts what some records have at one pointer.
type candidate struct {
	pointer        string
	depth          int
	names, numbers int
	distinct       map[string]bool
}

// NameAndAmount returns the pointers that tell records apart best for a person: a name, which is the
// first short text that is mostly letters, and an amount, which is the last number that most records
// have, as totals come last. Either may be missing.
func NameAndAmount(values []*tree.Node) (pointers []string) {
	all := candidatesOf(values)
	if name := best(all, len(values), func(c *candidate) int { return c.names }); name != nil {
		pointers = append(pointers, name.pointer)
	}
	slices.Reverse(all)
	amount := best(all, len(values), func(c *candidate) int { return c.numbers })
	if amount != nil && !slices.Contains(pointers, amount.pointer) {
		pointers = append(pointers, amount.pointer)
	}
	return pointers
}

// candidatesOf counts the scalars near the top of values. Of a list it takes only the first item.
func candidatesOf(values []*tree.Node) (all []*candidate) {
	const deepest, widest = 4, 40
	byPointer := map[string]*candidate{}
	var visit func(node *tree.Node, pointer string, depth int)
	visit = func(node *tree.Node, pointer string, depth int) {
		if !node.IsContainer() {
			if byPointer[pointer] == nil {
				byPointer[pointer] = &candidate{pointer: pointer, depth: depth, distinct: map[string]bool{}}
				all = append(all, byPointer[pointer])
			}
			byPointer[pointer].count(node)
			return
		}
		if depth >= deepest || len(node.Children) == 0 {
			return
		}
		count := min(len(node.Children), widest)
		if node.Kind == tree.Array {
			count = 1
			if !node.Children[0].IsContainer() {
				depth = deepest // one of many, with no key, says the least
			}
		}
		for i := range count {
			visit(&node.Children[i], tree.Join(pointer, node.Step(i)), depth+1)
		}
	}
	for _, value := range values {
		visit(value, "", 0)
	}
	return all
}

func (c *candidate) count(node *tree.Node) {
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
	letterBytes := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letterBytes += utf8.RuneLen(r)
		}
	}
	return letterBytes*2 > len(text)
}

// best returns the first of the candidates that rank highest, or nil if none fills a third of the rows.
// It prefers those that nearly every row fills, then the shallow, then those whose values seldom repeat.
func best(all []*candidate, rows int, filled func(*candidate) int) (chosen *candidate) {
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return filled(c)*3 < rows })
	mostDistinct := 0
	for _, c := range all {
		mostDistinct = max(mostDistinct, len(c.distinct))
	}
	var highest []int
	for _, c := range all {
		fifthsFilled := min(filled(c)*5/rows, 4)
		varied := min(len(c.distinct)*3/mostDistinct, 1) // 1 from a third of the most
		rank := []int{fifthsFilled, -c.depth, varied}
		if slices.Compare(rank, highest) > 0 {
			chosen, highest = c, rank
		}
	}
	return chosen
}
