package origin

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// candidates are the stored marks that a file may match. They are gathered in a transaction,
// and proved outside it, since that may mean reading gigabytes.
type candidates struct {
	sample *input.Sample
	// here is the mark of the file's own path, and named that of a whole file with its name and start.
	here, named *Mark
	batches     []Mark
	// longest is the size of the longest text in Ends that starts like the file, and part is the file's own end in one of those.
	longest int64
	part    *Mark
}

func gather(t *db.Tx, sample *input.Sample, path, name string) *candidates {
	c := &candidates{sample: sample, longest: longestLike(t, sample)}
	if mark, _ := markAt(t, path); mark.Items > 0 {
		c.here = &mark
	}
	if mark, found := get(t, db.Contents, wholeKey(sample.Start, name)); found {
		c.named = &mark
	}
	for _, head := range append([]uint64{unknownHead}, sample.Heads...) {
		if t.Get(db.Contents, headKey(head)) != nil {
			c.gatherBatches(t, head)
		}
	}
	return c
}

func (c *candidates) gatherBatches(t *db.Tx, head uint64) {
	most := c.sample.Len()
	if most == input.SampleBytes {
		most = math.MaxInt64 - 1
	}
	sizes := batchSizes(t, head, most)
	slices.Reverse(sizes)
	within, _ := slices.BinarySearch(sizes, c.sample.Len()+1)
	sums, _ := c.sample.Sums(sizes[:within]) // it reads nothing for these
	for size, sum := range sums {
		if mark, found := get(t, db.Contents, batchKey(head, size, sum)); found {
			c.batches = append(c.batches, mark)
		}
	}
	for _, size := range sizes[within:] {
		for _, row := range t.Rows(db.Contents, join(head, uint64(size))) {
			c.batches = append(c.batches, decode(t, row))
		}
	}
}

// prove drops the marks whose text the file does not start with.
func (c *candidates) prove() error {
	sizes := map[int64]bool{}
	for _, mark := range c.batches {
		sizes[mark.Size] = true
	}
	for _, mark := range []*Mark{c.here, c.named} {
		if mark != nil {
			sizes[mark.Size] = true
		}
	}
	sums, err := c.sample.Sums(slices.Sorted(maps.Keys(sizes)))
	differs := func(mark Mark) bool {
		sum, reached := sums[mark.Size]
		return !reached || sum != mark.Sum
	}
	c.batches = slices.DeleteFunc(c.batches, differs)
	if c.here != nil && differs(*c.here) {
		c.here = nil
	}
	if c.named != nil && differs(*c.named) {
		c.named = nil
	}
	return err
}

// choose returns the longest mark that is surely of this file, and the longest that may be another's by chance.
func (c *candidates) choose() (sure, similar *Mark) {
	sure = c.here
	others := c.batches
	if c.named != nil {
		others = append(others, *c.named)
	}
	if c.part != nil {
		others = append(others, *c.part)
	}
	others = slices.DeleteFunc(others, func(mark Mark) bool { return mark.Items == 0 })
	slices.SortFunc(others, func(a, b Mark) int { return int(b.Size - a.Size) })
	for _, mark := range others {
		if c.here != nil && (mark.Size <= c.here.Size || c.here.Again && mark.Version < c.here.Version) {
			continue
		}
		if c.isSurelySame(mark) {
			return &mark, nil
		}
		if similar == nil {
			similar = &mark
		}
	}
	return sure, similar
}

func (c *candidates) isSurelySame(mark Mark) bool {
	switch {
	case mark.Stamp != 0 && mark.Stamp == c.sample.Stamp:
		return true
	case c.part != nil && mark == *c.part:
		// Any of a file's ends may match, so chance has far more tries.
		return c.sample.HasVariedItems()
	case mark.Whole:
		return c.sample.IsVaried(mark.Size)
	default:
		// One response, however long, may well be given twice.
		return mark.Items > 1 && c.sample.IsVaried(mark.Size) || c.sample.HasIDs()
	}
}

// Knows reports whether the file at path was loaded or protected, there or anywhere else.
func Knows(ctx context.Context, store db.File, path string) (known bool, _ error) {
	path = db.RealPath(path)
	sample := sampleOf(path)
	var c *candidates
	err := store.View(ctx, func(t *db.Tx) error {
		if _, known = markAt(t, path); known || sample == nil {
			return nil
		}
		for key := range t.Rows(db.Contents, join(sample.Start)) {
			known = known || len(key) == len(wholeKey(0, ""))
			if known {
				return nil
			}
		}
		c = gather(t, sample, path, "")
		return nil
	})
	if err != nil || c == nil {
		return known, err
	}
	err = c.prove()
	return len(c.batches) > 0, err
}
