package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

const (
	// storeColumn keeps the records of two stores apart, since each numbers its own from 1.
	storeColumn = ownPrefix + "store"
	// extraColumn holds, as JSON, whatever of a row has no column or does not fit its own.
	extraColumn = ownPrefix + "extra"
)

// sqlWriter writes the rows of a script.
type sqlWriter struct {
	out    wholeWriter
	tables []*sqlTable
	// store is the store's id, as a literal.
	store string
	// size is that of the rows that are not written yet.
	size int
	// key starts each row of the record that is being added.
	key []byte
	// digits holds the numbers of the row that is being added which SQLite rounds.
	digits  []grid.Stray
	misfits int
}

// sqlTable is one table, and its rows that are not written yet.
type sqlTable struct {
	*grid.Table
	name string
	// data has a column for each cell of a row, and own for each of cells.
	data, own []sqlColumn
	cells     []func(*store.Record) grid.Cell
	// insert goes before rows, and update after them.
	insert, update string
	rows           []byte
	count          int
	// items lists the items of the record that is being added, and records has the others' numbers by such lists.
	items   []byte
	records map[string]*[]byte
}

func writeSQL(ctx context.Context, j *job, w io.Writer) error {
	s := &sqlWriter{out: wholeWriter{w: w}, store: sqlString(j.records.storeID)}
	s.printf("-- Written by seam. Run it with psql -v ON_ERROR_STOP=1, or with sqlite3 -bail.\n")
	plan := j.records.script
	if plan == nil {
		return s.out.flush()
	}
	root, _, err := plan.layout.grid(j.records.profiles)
	if err != nil {
		return err
	}
	root.Freeze()
	for _, table := range root.Tables() {
		s.tables = append(s.tables, newSQLTable(table, plan.layout.table(table), plan.Bare))
	}
	frame, err := newFrame(ctx, j.records)
	if err != nil {
		return err
	}
	s.printf("%s", frame.opening())
	for _, r := range plan.Removals {
		s.remove(r, frame.unless(r.Unless))
	}
	if err := j.each(ctx, s.add); err != nil {
		return err
	}
	s.flush()
	s.printf("%s", frame.closing())
	j.misfits = s.misfits
	return s.out.flush()
}

func (s *sqlWriter) printf(format string, args ...any) { s.out.add(fmt.Appendf(nil, format, args...)) }

// newSQLTable updates rows in place, which keeps any columns and links that the user has added.
func newSQLTable(table *grid.Table, layout *tableLayout, bare bool) *sqlTable {
	t := &sqlTable{Table: table, name: quoteSQLName(layout.Name), records: map[string]*[]byte{}}
	for _, place := range table.Cells {
		if column := layout.column(place); column != nil {
			t.data = append(t.data, *column)
		}
	}
	for _, column := range layout.ownColumns(bare) {
		t.own, t.cells = append(t.own, column.inSQL()), append(t.cells, column.cell)
	}
	names, updates := layout.keys(), []string(nil)
	for _, column := range slices.Concat(t.data, t.own) {
		names = append(names, quoteSQLName(column.Name))
	}
	for _, column := range layout.values(bare) { // one that the rows lack becomes null
		updates = append(updates, fmt.Sprintf("%s = excluded.%[1]s", quoteSQLName(column.Name)))
	}
	t.insert = fmt.Sprintf("INSERT INTO %s (%s, %s) VALUES", t.name, strings.Join(names, ", "), extraColumn)
	t.update = fmt.Sprintf("\nON CONFLICT (%s) DO UPDATE SET %s;\n", strings.Join(layout.keys(), ", "), strings.Join(updates, ", "))
	return t
}

// remove deletes records, which need not be there. It names every table, as SQLite follows foreign keys only when it is asked to.
func (s *sqlWriter) remove(r removal, unless string) {
	fromAll := func(records string) {
		for _, t := range slices.Backward(s.tables) {
			s.delete(t, records+unless)
		}
	}
	const shortestRange = 100
	var list []byte
	for first, end := range r.Records.Ranges() {
		if end-uint64(first) >= shortestRange {
			fromAll(fmt.Sprintf("BETWEEN %d AND %d", first, end-1))
			continue
		}
		for number := uint64(first); number < end; number++ {
			list = strconv.AppendUint(append(list, ','), number, 10)
		}
		if len(list) > flushBytes/8 {
			fromAll("IN (" + string(list[1:]) + ")")
			list = list[:0]
		}
	}
	if len(list) > 0 {
		fromAll("IN (" + string(list[1:]) + ")")
	}
}

func (s *sqlWriter) delete(t *sqlTable, condition string) {
	s.printf("DELETE FROM %s WHERE %s = %s AND %s %s;\n", t.name, storeColumn, s.store, recordColumn, condition)
}

func (s *sqlWriter) add(record *store.Record) error {
	s.key = append(append(s.key[:0], ",\n("...), s.store...)
	start := len(s.key)
	s.key = strconv.AppendInt(append(s.key, ','), int64(record.Number), 10)
	err := s.tables[0].Walk(tree.Raw(record.Value()), func(table int, items []int, row *grid.Row) error {
		s.addRow(record, s.tables[table], items, row)
		return nil
	})
	for _, t := range s.tables[1:] {
		alike := t.records[string(t.items)]
		if alike == nil {
			alike = new([]byte)
			t.records[string(t.items)] = alike
		}
		*alike, t.items = append(*alike, s.key[start:]...), t.items[:0]
	}
	if s.size >= flushBytes {
		s.flush()
	}
	return cmp.Or(err, s.out.err)
}

func (s *sqlWriter) addRow(record *store.Record, t *sqlTable, items []int, row *grid.Row) {
	text := append(t.rows, s.key...) //nolint:gocritic // it is assigned to t.rows below
	start := len(text)
	for _, item := range items {
		text = strconv.AppendInt(append(text, ','), int64(item), 10)
	}
	if len(items) > 0 {
		t.items = append(append(append(t.items, ",("...), text[start+1:]...), ')')
	}
	s.digits = s.digits[:0]
	for i, cell := range row.Cells {
		text = s.appendCell(text, t, &t.data[i], cell, row)
	}
	for i, cell := range t.cells {
		text = s.appendCell(text, t, &t.own[i], cell(record), row)
	}
	text = append(s.appendExtra(append(text, ','), t.Root, row.Strays), ')')
	s.size, t.rows, t.count = s.size+len(text)-len(t.rows), text, t.count+1
}

func (s *sqlWriter) appendCell(dst []byte, t *sqlTable, column *sqlColumn, cell grid.Cell, row *grid.Row) []byte {
	if cell.Kind == tree.Number && column.Type == sqlInteger {
		if _, ok := bigint(cell.Text); !ok {
			column.Type = sqlNumeric
			s.printf("%s", widenInPostgres(t.name, column.Name))
		}
	}
	dst, fit := column.Type.append(append(dst, ','), cell)
	switch fit {
	case exactly:
	case roundedBySQLite:
		s.digits = append(s.digits, grid.Stray{Path: column.Path, Cell: textCell(cell.Text)})
	case refused:
		s.misfits++
		fallthrough
	case roundedByPostgres:
		row.Strays = append(row.Strays, grid.Stray{Path: column.Path, Cell: cell})
	}
	return dst
}

func (s *sqlWriter) appendExtra(dst []byte, root *grid.Column, strays []grid.Stray) []byte {
	if len(s.digits) == 0 {
		return appendStrays(dst, root, strays)
	}
	// With no * in it, the JSON cannot start or end a comment.
	withDigits := strings.ReplaceAll(string(appendStrays(nil, root, append(s.digits, strays...))), "*", `\u002a`)
	return append(dst, byDialect(withDigits, string(appendStrays(nil, root, strays)))...)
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

// flush deletes the items that the pending records no longer have, and writes their rows.
func (s *sqlWriter) flush() {
	for _, t := range s.tables {
		for _, items := range slices.Sorted(maps.Keys(t.records)) {
			condition := "IN (" + string((*t.records[items])[1:]) + ")"
			if items != "" {
				condition += " AND (" + strings.Join(itemColumns(t.Depth), ", ") + ") NOT IN (VALUES " + items[1:] + ")"
			}
			s.delete(t, condition)
		}
		if t.count > 0 {
			s.printf("%s", t.insert)
			s.out.add(t.rows[1:])
			s.printf("%s%s", t.update, confirmInSQLite(t.count))
		}
		clear(t.records)
		t.rows, t.count = t.rows[:0], 0
	}
	s.size = 0
}
