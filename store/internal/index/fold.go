package index

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// Folded is groups that count as one, such as the causes that differ only in the keys of a map.
type Folded struct {
	Group
	// Members has the records of each, by its own value.
	Members map[string]*roaring.Bitmap
}

// Fold joins the groups whose values fold to one, the largest first. A group that is alone keeps its
// value, which says more.
func Fold(groups []Group, fold func(string) string) (joined []*Folded) {
	byValue := map[string]*Folded{}
	for _, g := range groups {
		value := fold(g.Value)
		if folded := byValue[value]; folded != nil {
			folded.Value, folded.Members[g.Value] = value, g.Records
			folded.Records.Or(g.Records)
			continue
		}
		byValue[value] = &Folded{Group{g.Value, g.Records.Clone()}, map[string]*roaring.Bitmap{g.Value: g.Records}}
		joined = append(joined, byValue[value])
	}
	slices.SortFunc(joined, func(a, b *Folded) int { return LargerFirst(a.Group, b.Group) })
	return joined
}

// LargerFirst orders groups by their records, and then by their values.
func LargerFirst(a, b Group) int {
	return cmp.Or(Size(b.Records)-Size(a.Records), cmp.Compare(a.Value, b.Value))
}
