package agree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// pairing matches the items of two lists.
type pairing struct {
	// partners has, for each item of the first list, the index of its partner in the second, or -1.
	partners []int
	// taken marks the items of the second list that have one.
	taken []bool
}

func (p *pairing) join(ours, theirs int) {
	if p.partners[ours] < 0 && !p.taken[theirs] {
		p.partners[ours], p.taken[theirs] = theirs, true
	}
}

// Pair returns, for each item of a list, the index of the one in another that it corresponds to, or -1.
func (r Rules) Pair(ours, theirs *tree.Node) []int {
	partners, _ := r.pair(place{value: ours}, place{value: theirs})
	return partners
}

// pair gives equal items to each other, then those that share the rarest values, and the rest in their
// order. A tuple's items are paired by their places alone.
func (r Rules) pair(a, b place) (partners []int, taken []bool) {
	p := pairing{slices.Repeat([]int{-1}, len(a.children())), make([]bool, len(b.children()))}
	if !a.shape.IsTuple() && !b.shape.IsTuple() && len(p.partners)*len(p.taken) > 1 {
		r.pairEqual(&p, a, b)
		r.pairAlike(&p, a, b)
	}
	next := 0
	for i := range p.partners {
		for next < len(p.taken) && p.taken[next] {
			next++
		}
		if next < len(p.taken) {
			p.join(i, next)
		}
	}
	return p.partners, p.taken
}

func (r Rules) pairEqual(p *pairing, a, b place) {
	waiting := map[string][]int{}
	for j := range p.taken {
		key := r.Key(b.item(j).value, b.item(j).shape)
		waiting[key] = append(waiting[key], j)
	}
	for i := range p.partners {
		if key := r.Key(a.item(i).value, a.item(i).shape); len(waiting[key]) > 0 {
			p.join(i, waiting[key][0])
			waiting[key] = waiting[key][1:]
		}
	}
}

func (r Rules) pairAlike(p *pairing, a, b place) {
	// A value that more items have says little about which is which, and passing over it keeps the work linear.
	const mostHolders = 32
	holders := map[string][]int{}
	for j, taken := range p.taken {
		if !taken {
			for _, trait := range r.traits(b.item(j)) {
				holders[trait] = append(holders[trait], j)
			}
		}
	}
	type candidate struct {
		ours, theirs int
		likeness     float64
	}
	var candidates []candidate
	for i, partner := range p.partners {
		if partner >= 0 {
			continue
		}
		likeness := map[int]float64{}
		for _, trait := range r.traits(a.item(i)) {
			if items := holders[trait]; len(items) <= mostHolders {
				for _, j := range items {
					likeness[j] += 1 / float64(len(items))
				}
			}
		}
		for j, sum := range likeness {
			candidates = append(candidates, candidate{i, j, sum})
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.likeness, x.likeness), x.ours-y.ours, x.theirs-y.theirs)
	})
	for _, c := range candidates {
		p.join(c.ours, c.theirs)
	}
}

// traits returns what an item may share with its partner: the key of each of its parts, or its day.
func (r Rules) traits(item place) (traits []string) {
	if item.is(tree.String) {
		if day, _ := r.dayOf(strings.TrimSpace(item.value.Text)); day != "" {
			traits = append(traits, day)
		}
	}
	for i := range item.children() {
		part := item.item(i)
		if item.is(tree.Object) {
			part = item.member(part.value.Key, part.value)
		}
		if key := named(item.value.Step(i), r.Key(part.value, part.shape)); key != "" {
			traits = append(traits, key)
		}
	}
	return traits
}
