// Package field describes the stored values field by field: how often each is filled, its commonest
// values and their spread, and what is or could be expected of it. It writes nothing, and imports
// store, filter and learn.
package field

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Schema is the fields of the valid records that have one schema's name.
type Schema struct {
	// Name is "" for records with no schema. Their fields are the keys that they have.
	Name string
	// Records counts those that have been read.
	Records int
	Fields  []Field
	// Within narrows the filter that chose the records to those that were counted here.
	Within filter.Filter
}

// Field is what the records have at one path.
type Field struct {
	// Path has * for a list's items and a map's values.
	Path string `json:"path"`
	// Filled counts the records that have something there other than null or blank text.
	Filled int `json:"filled"`
	// Distinct counts the different values. MoreDistinct means that there were too many to count them all.
	Distinct     int  `json:"distinct"`
	MoreDistinct bool `json:"more_distinct,omitempty"`
	// Commonest has the values as JSON, each with the records that have it.
	Commonest []store.Count `json:"commonest"`
	Histogram *Histogram    `json:"histogram,omitempty"`
}

// counter is a Schema that is being counted.
type counter struct {
	Schema
	total int
	root  *schema.Field
	// tallies has one for each field, by its Index.
	tallies []*bufferedTally
}

// bufferedTally is a field's tally, with the values that are being gathered for it and those that it is taking in.
type bufferedTally struct {
	tally
	gathered, taken []occurrence
}

// Count reads the valid records of a selection, and describes those of each schema, the largest first.
// Meanwhile it calls report now and then, if that is not nil, with a function that gives the figures so far.
func Count(ctx context.Context, s *store.Store, selection store.Selection, report func(soFar func() []Schema, progress store.Progress)) ([]Schema, error) {
	var counters []*counter
	byProfile := map[store.ProfileID]*counter{}
	err := s.View(ctx, func(t *store.Tx) error {
		valid := selection.Among(t.Matching(filter.Has, filter.Pattern{Text: filter.HasData}))
		counters = countersFor(t.SchemasOf(valid.Bitmap()), selection.Len() > valid.Len(), byProfile)
		selection = valid.AsAt(t.Version())
		return nil
	})
	if err != nil {
		return nil, err
	}
	// One round of values is tallied while the next is gathered.
	var tallying sync.WaitGroup
	defer tallying.Wait()
	room, progress := mostDistinct, store.Progress{Total: int64(selection.Len())}
	tallyRound := func() {
		tallying.Wait()
		var tallies []*bufferedTally
		for _, c := range counters {
			tallies = append(tallies, c.tallies...)
		}
		for _, c := range tallies {
			c.gathered, c.taken = c.taken[:0], c.gathered
		}
		tallying.Go(func() {
			for _, c := range tallies {
				for i := range c.taken {
					c.add(&c.taken[i], &room)
				}
			}
		})
	}
	soFar := func() []Schema {
		tallyRound()
		tallying.Wait()
		return describe(counters)
	}
	for values, err := range s.Values(ctx, selection, selection.Seen()) {
		if err != nil {
			return nil, err
		}
		for i := range values {
			byProfile[values[i].Profile].gather(&values[i])
		}
		tallyRound()
		progress.Records += len(values)
		progress.Done = int64(progress.Records)
		if report != nil && progress.Done < progress.Total {
			report(soFar, progress)
		}
	}
	return soFar(), ctx.Err()
}

// countersFor gives each schema's name a counter, and notes in byProfile which is whose.
func countersFor(uses []store.SchemaUse, someInvalid bool, byProfile map[store.ProfileID]*counter) (counters []*counter) {
	byName := map[string][]store.SchemaUse{}
	for _, use := range uses {
		byName[use.SchemaName] = append(byName[use.SchemaName], use)
	}
	for name, versions := range byName {
		c, records := &counter{Schema: Schema{Name: name}, root: schema.Fields(store.Roots(versions)...)}, roaring.New()
		for _, use := range versions {
			byProfile[use.ID] = c
			records.Or(use.Records)
		}
		c.total = index.Size(records)
		if someInvalid {
			c.Within = filter.Where(string(filter.Has), filter.HasData)
		}
		if len(byName) > 1 {
			c.Within = c.Within.And(filter.Where(string(filter.Schema), cmp.Or(name, "none")))
		}
		counters = append(counters, c)
	}
	slices.SortFunc(counters, func(a, b *counter) int { return cmp.Or(b.total-a.total, cmp.Compare(a.Name, b.Name)) })
	return counters
}

func (c *counter) gather(r *store.Value) {
	c.Records++
	c.root.WalkRaw(tree.RawOf(r.JSON), func(f *schema.Field, value tree.Raw) {
		t := c.tallyOf(f)
		t.gathered = append(t.gathered, occurrenceOf(r.Number, value))
	})
}

func (c *counter) tallyOf(f *schema.Field) *bufferedTally {
	for len(c.tallies) <= f.Index {
		c.tallies = append(c.tallies, &bufferedTally{})
	}
	return c.tallies[f.Index]
}

func describe(counters []*counter) []Schema {
	schemas := make([]Schema, len(counters))
	for i, c := range counters {
		schemas[i] = c.Schema
		for _, f := range c.root.List() {
			schemas[i].Fields = append(schemas[i].Fields, c.tallyOf(f).describe(f.Path))
		}
	}
	return schemas
}
