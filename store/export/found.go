package export

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

// finder says where records' values stand in their sources.
type finder struct {
	// engines has that of each profile, whose schema and reader guide the search.
	engines map[store.ProfileID]*engine.Engine
	// found is the JSON of the places in the record that search last yielded.
	found []byte
}

func newFinder(ctx context.Context, s *store.Store, p profiles) (*finder, error) {
	return store.Read(ctx, s, func(t *store.Tx) (*finder, error) {
		f := &finder{engines: map[store.ProfileID]*engine.Engine{}}
		for _, use := range p {
			f.engines[use.ID] = t.ReadingEngine(use.ID)
		}
		return f, nil
	})
}

// search passes records on, and sets found for each. That takes far longer than to write them, so it is done ahead, on every core.
func (f *finder) search(records iter.Seq2[*store.Record, error]) iter.Seq2[*store.Record, error] {
	// A search takes some fifty times the memory of its source, so a long one ends a batch.
	const batchRecords, batchBytes = 256, 1 << 20
	return func(yield func(*store.Record, error) bool) {
		var batch []*store.Record
		size := 0
		passOn := func() bool {
			for i, found := range f.findAll(batch) {
				f.found = found
				if !yield(batch[i], nil) {
					return false
				}
			}
			batch, size = batch[:0], 0
			return true
		}
		for record, err := range records {
			if err != nil {
				yield(nil, err)
				return
			}
			batch, size = append(batch, record), size+len(record.Source)
			if (len(batch) == batchRecords || size >= batchBytes) && !passOn() {
				return
			}
		}
		passOn()
	}
}

func (f *finder) findAll(records []*store.Record) [][]byte {
	found := make([][]byte, len(records))
	var searches sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		searches.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(records); i = int(taken.Add(1)) - 1 {
				r := records[i]
				found[i] = source.AppendFound(nil, f.engines[r.Judgement().Profile].Find(r.Value(), r.Source))
			}
		})
	}
	searches.Wait()
	return found
}

// ownColumns returns the provenance of CSV and workbooks.
func (j *job) ownColumns() []ownColumn {
	if j.finder == nil {
		return provenance
	}
	return append(slices.Clip(provenance),
		ownColumn{ownPrefix + "source_file", schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.SourceName) }},
		ownColumn{ownPrefix + "found", schema.Object, "", func(*store.Record) grid.Cell {
			return grid.Cell{Kind: tree.Object, Text: string(j.finder.found)}
		}})
}
