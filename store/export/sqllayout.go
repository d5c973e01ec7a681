package export

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

// layout is the tables that one schema has under one name. The store keeps it, and it only grows:
// no name is ever given to another place, and no type narrows.
type layout struct {
	Schema int
	// Versions has a profile for each text of the schema that has been laid out.
	Versions []store.ProfileID
	// Tables starts with that of the records.
	Tables []tableLayout
}

type tableLayout struct {
	Name  string
	Path  tree.Path
	Depth int
	// Columns are those of the data. The table was created with the first Original of them.
	Columns  []sqlColumn
	Original int
}

type sqlColumn struct {
	Name string
	Path tree.Path
	Type sqlType
	// Earlier are the types that it has had, and Holds those of the values that go in it.
	Earlier []sqlType
	Holds   schema.Types
}

// grow adds to the layout what the schema's versions call for, one at a time, so that
// the names do not depend on which of them an export first met.
func (l *layout) grow(ctx context.Context, e *Snapshot) error {
	own := e.allowed.ofSchema(l.Schema)
	versions := append(l.profiles(e.profiles).ofSchema(l.Schema), own.judging(e.numbers.Bitmap())...)
	if len(versions) == 0 {
		versions = own
	}
	versions = versions.versions()
	first := 0
	if len(l.Tables) > 0 {
		first = min(len(l.Versions), len(versions)-1) // the last is taken again, as its records may have new keys
	}
	for known := first; known < len(versions); known++ {
		l.Versions = append(l.Versions[:known], versions[known].ID)
		root, isOpen, err := l.grid(e.profiles)
		if err != nil {
			return err
		}
		if isOpen && known < len(versions)-1 {
			continue
		}
		if isOpen {
			for record, err := range e.Records(ctx) {
				if err != nil {
					return err
				}
				root.Infer(tree.Raw(record.Value()))
			}
		}
		root.Freeze()
		for _, table := range root.Tables() {
			l.add(e.feed.Table, table)
		}
	}
	return nil
}

func (l *layout) profiles(all profiles) (own profiles) {
	for _, id := range l.Versions {
		own = append(own, all.withID(id)...)
	}
	return own
}

// grid returns the places that have columns. If the schema is open, it names no keys, and the records must give them.
func (l *layout) grid(all profiles) (root *grid.Column, isOpen bool, _ error) {
	schemas, err := l.profiles(all).compile()
	root = grid.New(grid.AllLists)
	for _, s := range schemas {
		root.Declare(s.Root())
	}
	isOpen = root.IsEmpty() && root.Types&schema.Object != 0
	if isOpen {
		root = grid.New(grid.NoLists)
	}
	for _, table := range l.Tables {
		for _, column := range table.Columns {
			root.Keep(column.Path, column.Holds, !isOpen)
		}
	}
	return root, isOpen, err
}

// table returns nil if the layout lacks it.
func (l *layout) table(table *grid.Table) *tableLayout {
	i := slices.IndexFunc(l.Tables, func(t tableLayout) bool { return t.Path == table.Root.Path && t.Depth == table.Depth })
	if i < 0 {
		return nil
	}
	return &l.Tables[i]
}

func (l *layout) add(name string, table *grid.Table) {
	if t := l.table(table); t != nil {
		t.add(table)
		return
	}
	taken := map[string]bool{deliveriesTable: true, columnsTable: true}
	for _, t := range l.Tables {
		taken[strings.ToLower(t.Name)] = true
	}
	path := append([]string{name}, table.Root.Keys...)
	if table.Depth > 0 && len(path) == 1 {
		path = append(path, "items")
	}
	t := tableLayout{Name: distinctName(taken, strings.Join(path, "_"), fitSQLName), Path: table.Root.Path, Depth: table.Depth}
	t.add(table)
	t.Original = len(t.Columns)
	l.Tables = append(l.Tables, t)
}

// column returns nil if the table lacks it.
func (t *tableLayout) column(place *grid.Column) *sqlColumn {
	i := slices.IndexFunc(t.Columns, func(c sqlColumn) bool { return c.Path == place.Path })
	if i < 0 {
		return nil
	}
	return &t.Columns[i]
}

func (t *tableLayout) add(table *grid.Table) {
	taken := map[string]bool{}
	for _, name := range postgresOwnColumns {
		taken[name] = true
	}
	for _, column := range t.Columns {
		taken[strings.ToLower(column.Name)] = true
	}
	for _, place := range table.Cells {
		kind := sqlTypeOf(place.Types, place.Format)
		if column := t.column(place); column != nil {
			column.widen(kind, place.Holds)
		} else if place.Path != "" || place.Types != 0 { // an open schema with no records has no places yet
			name := cmp.Or(strings.Join(place.Keys[len(table.Root.Keys):], "_"), "value")
			if strings.HasPrefix(strings.ToLower(name), ownPrefix) {
				name = "_" + name
			}
			t.Columns = append(t.Columns, sqlColumn{Name: distinctName(taken, name, fitSQLName), Path: place.Path, Type: kind, Holds: place.Holds})
		}
	}
}

func (c *sqlColumn) widen(kind sqlType, holds schema.Types) {
	c.Holds |= holds
	if wider := c.Type.widened(kind); wider != c.Type {
		c.Earlier, c.Type = append(c.Earlier, c.Type), wider
	}
}

// accepted returns the types that the column may be found to have. An integer's becomes NUMERIC when a value needs it.
// Another store, or an earlier release, may have made it TEXT, which keeps any value but SQLite's true.
func (c *sqlColumn) accepted() []sqlType {
	types := append([]sqlType{c.Type}, c.Earlier...)
	if slices.ContainsFunc(types, sqlType.isNumber) {
		types = append(types, sqlInteger, sqlNumeric)
	}
	if c.Type != sqlBoolean {
		types = append(types, sqlText)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// keys returns the names of the primary key.
func (t *tableLayout) keys() []string {
	return append([]string{storeColumn, recordColumn}, itemColumns(t.Depth)...)
}

// ownColumns returns those that say where a record came from.
func (t *tableLayout) ownColumns(bare bool) []ownColumn {
	if bare || t.Depth > 0 {
		return nil
	}
	others := ownColumn{othersColumn, schema.Object, "", func(r *store.Record) grid.Cell { return textCell(string(r.Columns)) }}
	return append(slices.Clone(provenance[1:]), others)
}

// values returns the columns after the keys, in the order in which a table has come by them.
func (t *tableLayout) values(bare bool) []sqlColumn {
	var own []sqlColumn
	for _, column := range t.ownColumns(bare) {
		own = append(own, column.inSQL())
	}
	own = append(own, sqlColumn{Name: extraColumn, Path: extraColumn, Type: sqlText})
	return slices.Concat(t.Columns[:t.Original], own, t.Columns[t.Original:])
}

func (c ownColumn) inSQL() sqlColumn {
	return sqlColumn{Name: c.name, Path: tree.Path(c.name), Type: sqlTypeOf(c.types, c.format)}
}
