package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

const (
	defaultTable = "records"
	// storeColumn keeps the records of two stores apart, since each numbers its own from 1.
	storeColumn = ownPrefix + "store"
	// extraColumn holds, as JSON, whatever of a row has no column or does not fit its own.
	extraColumn = ownPrefix + "extra"
)

// sqlPreamble makes PostgreSQL read the text as SQLite does, whatever the session's settings.
var sqlPreamble = "-- Written by seam. Run it with psql -v ON_ERROR_STOP=1, or with sqlite3 -bail.\n" +
	"-- Only PostgreSQL nests comments, so only it runs what follows a pair of them.\nBEGIN;\n" +
	byDialect("", "SET LOCAL standard_conforming_strings = on; SET LOCAL client_encoding = 'UTF8'; SET LOCAL client_min_messages = warning;")

// sqlScript writes one transaction, which brings a record's table and those of its lists up to date.
type sqlScript struct {
	out    wholeWriter
	tables []*sqlTable
	layout *grid.Table
	// store is the store's id, as a literal.
	store string
	// inferred means that the columns come from the records, so that the table may have others.
	inferred bool
	// pending holds the numbers of the records whose rows are not written yet, and size is that of those rows.
	pending []byte
	size    int
	// key starts each row of the record that is being added.
	key     []byte
	misfits int
}

// sqlTable is one table, and its rows that are not written yet.
type sqlTable struct {
	*grid.Table
	name string
	// keys are the primary key. They are followed by data, own and the extra column.
	keys      []string
	data, own []sqlColumn
	cells     []func(*store.Record) grid.Cell // of own
	rows      []byte
}

func writeSQL(ctx context.Context, j *job, w io.Writer) error {
	s := &sqlScript{out: wholeWriter{w: w}, store: string(appendSQLText(nil, j.records.storeID))}
	s.out.add([]byte(sqlPreamble))
	if len(j.records.Schemas) > 0 {
		if err := s.begin(ctx, j); err != nil {
			return err
		}
		s.remove(j.records.unapproved)
		if err := j.each(ctx, s.add); err != nil {
			return err
		}
		s.flush()
	}
	s.printf("COMMIT;\n")
	j.misfits = s.misfits
	return s.out.flush()
}

func (s *sqlScript) printf(format string, args ...any) { s.out.add(fmt.Appendf(nil, format, args...)) }

// begin creates the tables. Their columns come from the schema alone, so that every export has the same.
func (s *sqlScript) begin(ctx context.Context, j *job) error {
	root := grid.New(grid.AllLists)
	if err := j.records.declareEveryVersion(root); err != nil {
		return err
	}
	s.inferred = root.IsEmpty() && root.Types&schema.Object != 0
	if s.inferred {
		root = grid.New(grid.NoLists)
		for record, err := range j.records.Records(ctx) {
			if err != nil {
				return err
			}
			root.Infer(tree.Raw(record.Value()))
		}
	}
	root.Freeze()
	name, taken := cmp.Or(j.options.Table, defaultTable), map[string]bool{}
	for _, table := range root.Tables() {
		t := newSQLTable(table, j.options.Bare)
		path := append([]string{name}, table.Root.Keys...)
		if table.Depth > 0 && len(path) == 1 {
			path = append(path, "items")
		}
		t.name = quoteSQLName(distinctName(taken, strings.Join(path, "_"), fitSQLName))
		s.tables = append(s.tables, t)
		s.create(t)
	}
	s.layout = s.tables[0].Table
	return nil
}

func newSQLTable(table *grid.Table, bare bool) *sqlTable {
	t := &sqlTable{Table: table, keys: append([]string{storeColumn, recordColumn}, itemColumns(table.Depth)...)}
	taken := map[string]bool{}
	for _, name := range postgresOwnColumns {
		taken[name] = true
	}
	for _, column := range table.Cells {
		name := cmp.Or(strings.Join(column.Keys[len(table.Root.Keys):], "_"), "value")
		if strings.HasPrefix(strings.ToLower(name), ownPrefix) {
			name = "_" + name
		}
		t.data = append(t.data, sqlColumn{quoteSQLName(distinctName(taken, name, fitSQLName)), column.Path, sqlTypeOf(column.Types, column.Format)})
	}
	if bare || table.Depth > 0 {
		return t
	}
	others := ownColumn{othersColumn, schema.Object, "", func(r *store.Record) grid.Cell { return textCell(string(r.Columns)) }}
	for _, column := range append(slices.Clone(provenance[1:]), others) {
		t.own, t.cells = append(t.own, sqlColumn{column.name, tree.Path(column.name), sqlTypeOf(column.types, column.format)}), append(t.cells, column.cell)
	}
	return t
}

// values returns the columns after the keys.
func (t *sqlTable) values() []sqlColumn {
	return slices.Concat(t.data, t.own, []sqlColumn{{name: extraColumn, kind: sqlText}})
}

func (s *sqlScript) create(t *sqlTable) {
	s.printf("CREATE TABLE IF NOT EXISTS %s (\n  %s %s NOT NULL,\n", t.name, storeColumn, sqlText)
	for _, key := range t.keys[1:] {
		s.printf("  %s %s NOT NULL,\n", key, sqlInteger)
	}
	for _, column := range t.values() {
		s.printf("  %s %s,\n", column.name, column.kind)
	}
	s.printf("  PRIMARY KEY (%s)", strings.Join(t.keys, ", "))
	if t.Depth > 0 {
		s.printf(",\n  FOREIGN KEY (%[1]s) REFERENCES %[2]s (%[1]s) ON DELETE CASCADE", strings.Join(t.keys[:2], ", "), s.tables[0].name)
	}
	s.printf("\n);\n")
	s.printf("%s", byDialect("", "DO "+string(appendSQLText(nil, catchUp(t)))+";"))
}

// catchUp returns a block for PostgreSQL that fits a table from an earlier version of the schema to
// this one. A BIGINT would round a fraction without a word. It alters the table only where it must,
// since that takes its owner and an exclusive lock. SQLite has no way to add a column only if it is missing.
func catchUp(t *sqlTable) string {
	var columns []string
	for _, column := range t.values() {
		columns = append(columns, fmt.Sprintf("(%s, '%s')", appendSQLText(nil, column.name), column.kind))
	}
	return fmt.Sprintf("DECLARE t regclass := %s; c record; BEGIN FOR c IN SELECT name, kind, atttypid FROM (VALUES %s) AS wanted (name, kind) "+
		"LEFT JOIN pg_attribute ON attrelid = t AND attname = (parse_ident(name))[1] LOOP "+
		"IF c.atttypid IS NULL THEN EXECUTE format('ALTER TABLE %%s ADD COLUMN %%s %%s', t, c.name, c.kind); "+
		"ELSIF c.kind = '%s' AND c.atttypid = 'bigint'::regtype THEN EXECUTE format('ALTER TABLE %%s ALTER COLUMN %%s TYPE %%s', t, c.name, c.kind); "+
		"END IF; END LOOP; END", appendSQLText(nil, t.name), strings.Join(columns, ", "), sqlNumeric)
}

// remove deletes records, which need not be there. So a script is right whichever earlier ones were run.
func (s *sqlScript) remove(records *roaring.Bitmap) {
	const shortestRange = 100
	var list []byte
	for first, end := range records.Ranges() {
		if end-uint64(first) >= shortestRange {
			s.delete(s.tables, fmt.Sprintf("BETWEEN %d AND %d", first, end-1))
			continue
		}
		for number := uint64(first); number < end; number++ {
			list = strconv.AppendUint(append(list, ','), number, 10)
		}
		if len(list) > flushBytes/8 {
			s.delete(s.tables, "IN ("+string(list[1:])+")")
			list = list[:0]
		}
	}
	if len(list) > 0 {
		s.delete(s.tables, "IN ("+string(list[1:])+")")
	}
}

// delete names every table, as SQLite follows foreign keys only when it is asked to.
func (s *sqlScript) delete(tables []*sqlTable, condition string) {
	for _, t := range slices.Backward(tables) {
		s.printf("DELETE FROM %s WHERE %s = %s AND %s %s;\n", t.name, storeColumn, s.store, recordColumn, condition)
	}
}

func (s *sqlScript) add(record *store.Record) error {
	start := len(s.pending)
	s.pending = strconv.AppendInt(append(s.pending, ','), int64(record.Number), 10)
	s.key = append(append(append(s.key[:0], ",\n("...), s.store...), s.pending[start:]...)
	err := s.layout.Walk(tree.Raw(record.Value()), func(table int, items []int, row *grid.Row) error {
		s.addRow(record, s.tables[table], items, row)
		return nil
	})
	if s.size >= flushBytes {
		s.flush()
	}
	return cmp.Or(err, s.out.err)
}

func (s *sqlScript) addRow(record *store.Record, t *sqlTable, items []int, row *grid.Row) {
	text := append(t.rows, s.key...) //nolint:gocritic // it is assigned to t.rows below
	for _, item := range items {
		text = strconv.AppendInt(append(text, ','), int64(item), 10)
	}
	for i, cell := range row.Cells {
		text = s.appendCell(text, t, &t.data[i], cell, row)
	}
	for i, cell := range t.cells {
		text = s.appendCell(text, t, &t.own[i], cell(record), row)
	}
	text = append(appendStrays(append(text, ','), t.Root, row.Strays), ')')
	s.size, t.rows = s.size+len(text)-len(t.rows), text
}

func (s *sqlScript) appendCell(dst []byte, t *sqlTable, column *sqlColumn, cell grid.Cell, row *grid.Row) []byte {
	if column.kind == sqlInteger && cell.Kind == tree.Number && !fitsBigint(cell.Text) {
		column.kind = sqlNumeric
		s.printf("%s", byDialect("", fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s TYPE %s;", t.name, column.name, column.kind)))
	}
	dst, fits := column.kind.append(append(dst, ','), cell)
	if !fits {
		row.Strays = append(row.Strays, grid.Stray{Path: column.path, Cell: cell})
		s.misfits++
	}
	return dst
}

// appendStrays appends an object that has each value under its pointer from root.
func appendStrays(dst []byte, root *grid.Column, strays []grid.Stray) []byte {
	if len(strays) == 0 {
		return append(dst, "NULL"...)
	}
	var object []byte
	for _, stray := range strays {
		object = tree.AppendString(append(object, ','), strings.TrimPrefix(string(stray.Path), string(root.Path)))
		object = stray.AppendJSON(append(object, ':'))
	}
	return appendSQLText(dst, "{"+string(object[1:])+"}")
}

// flush updates the pending records in place, which keeps any columns and links that the user has
// added to their table, and replaces their items.
func (s *sqlScript) flush() {
	if len(s.pending) == 0 {
		return
	}
	replaced := s.tables[1:]
	if s.inferred {
		replaced = s.tables
	}
	s.delete(replaced, "IN ("+string(s.pending[1:])+")")
	for _, t := range s.tables {
		if len(t.rows) == 0 {
			continue
		}
		names, updates := slices.Clone(t.keys), []string(nil)
		for _, column := range t.values() {
			names, updates = append(names, column.name), append(updates, column.name+" = excluded."+column.name)
		}
		s.printf("INSERT INTO %s (%s) VALUES", t.name, strings.Join(names, ", "))
		s.out.add(t.rows[1:])
		if t.Depth == 0 {
			s.printf("\nON CONFLICT (%s) DO UPDATE SET %s", strings.Join(t.keys, ", "), strings.Join(updates, ", "))
		}
		s.printf(";\n")
		t.rows = t.rows[:0]
	}
	s.pending, s.size = s.pending[:0], 0
}
