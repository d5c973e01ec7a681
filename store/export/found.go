package export

import (
	"slices"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

// finder says where records' values stand in their sources. It has the schema of each profile, whose keys and units guide that.
type finder map[store.ProfileID]*schema.Shape

func newFinder(p profiles) (finder, error) {
	f := finder{}
	for _, version := range p.versions() {
		compiled, err := version.CompileSchema()
		if err != nil {
			return nil, err
		}
		for _, use := range p.where(func(use store.ProfileUse) bool { return use.SameSchema(version.Profile) }) {
			f[use.ID] = compiled.Root()
		}
	}
	return f, nil
}

func (f finder) appendFound(dst []byte, r *store.Record) []byte {
	return source.AppendFound(dst, source.FindAll(store.Tree(r.Value()), f[r.Judgement().Profile], r.Source))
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
