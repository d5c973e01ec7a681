package report

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
)

// Share is how many of a model's or a batch's records have something. A batch's Name is its number.
type Share struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Shares splits records among groups, the largest share first.
func Shares(records *roaring.Bitmap, groups []index.Group) []Share {
	return newSplitter(groups).shares(records)
}

// splitter is Shares for many sets of records. It is a tree, so that a small set is not tried against
// each of thousands of groups.
type splitter struct {
	// groups are those of a leaf. Any other node has branches.
	groups   []index.Group
	branches []splitter
	// records are all those below the node.
	records *roaring.Bitmap
}

func newSplitter(groups []index.Group) splitter {
	const width = 16
	s := splitter{records: roaring.New()}
	if len(groups) <= width {
		s.groups = groups
		for _, g := range groups {
			s.records.Or(g.Records)
		}
		return s
	}
	for part := range slices.Chunk(groups, max(width, len(groups)/width+1)) {
		branch := newSplitter(part)
		s.branches = append(s.branches, branch)
		s.records.Or(branch.records)
	}
	return s
}

func (s splitter) shares(records *roaring.Bitmap) []Share {
	split := s.appendShares([]Share{}, records)
	slices.SortStableFunc(split, func(a, b Share) int { return b.Count - a.Count })
	return split
}

func (s splitter) appendShares(split []Share, records *roaring.Bitmap) []Share {
	if !s.records.Intersects(records) {
		return split
	}
	for _, branch := range s.branches {
		split = branch.appendShares(split, records)
	}
	for _, g := range s.groups {
		if count := index.Overlap(records, g.Records); count > 0 {
			split = append(split, Share{g.Value, count, index.Size(g.Records)})
		}
	}
	return split
}
