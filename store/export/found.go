package export

import (
	"context"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

// finder says where records' values stand in their sources. It has the engine of each profile, whose schema and reader guide that.
type finder map[store.ProfileID]*engine.Engine

func newFinder(ctx context.Context, s *store.Store, p profiles) (finder, error) {
	return store.Read(ctx, s, func(t *store.Tx) (finder, error) {
		f := finder{}
		for _, use := range p.where(func(store.ProfileUse) bool { return true }) {
			f[use.ID] = t.ReadingEngine(use.ID)
		}
		return f, nil
	})
}

func (f finder) appendFound(dst []byte, r *store.Record) []byte {
	return source.AppendFound(dst, f[r.Judgement().Profile].Find(r.Value(), r.Source))
}

// ownColumns returns the provenance of CSV and workbooks.
func (j *job) ownColumns() []ownColumn {
	if j.finder == nil {
		return provenance
	}
	return append(slices.Clip(provenance),
		ownColumn{ownPrefix + "source_file", schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.SourceName) }},
		ownColumn{ownPrefix + "found", schema.Object, "", func(r *store.Record) grid.Cell {
			return grid.Cell{Kind: tree.Object, Text: string(j.finder.appendFound(nil, r))}
		}})
}
