package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
	"github.com/seam/seam/store/export/internal/workbook"
)

// book is a sheet of records, and one for each of their lists.
type book struct {
	tables []*grid.Table
	sheets []*workbook.Sheet
	// own is the provenance on the first sheet, and link the part of it that starts each of the others.
	own, link []ownColumn
	// others is the input's other columns, or nil.
	others *grid.Table
}

func writeXLSX(ctx context.Context, j *job, w io.Writer) error {
	data, others := grid.New(grid.AllLists), grid.New(grid.NoLists)
	if err := j.records.declare(data); err != nil {
		return err
	}
	if count := j.records.Selection.Len(); count >= workbook.MaxRows {
		return errSheetFull(fmt.Sprintf("there are %d records", count))
	}
	for record, err := range j.records.Records(ctx) {
		if err != nil {
			return err
		}
		data.Observe(tree.Raw(record.Value()))
		others.Observe(tree.Raw(record.Columns))
	}
	b := &book{tables: data.Tables(), own: j.ownColumns(), link: provenance[:2]}
	switch {
	case j.options.Bare && len(b.tables) == 1:
		b.own = nil
	case j.options.Bare:
		b.own, b.link = provenance[:1], provenance[:1]
	case !others.IsEmpty():
		b.others = others.Tables()[0]
	}
	defer func() { closeSheets(b.sheets) }()
	if err := b.open(cmp.Or(j.options.Table, defaultTable)); err != nil {
		return err
	}
	err := j.each(ctx, func(record *store.Record) error {
		addRow := func(index int, items []int, row *grid.Row) error { return b.addRow(record, index, items, row) }
		return b.tables[0].Walk(tree.Raw(record.Value()), addRow)
	})
	if err != nil {
		return err
	}
	return workbook.Write(ctx, w, b.sheets)
}

func errSheetFull(finding string) error {
	return fmt.Errorf("%s, and a sheet holds 1,048,575 under its header: export a part with --where, or use .csv or .sql", finding)
}

func namesOf(columns []ownColumn) (names []string) {
	for _, column := range columns {
		names = append(names, column.name)
	}
	return names
}

func (b *book) open(first string) error {
	taken := map[string]bool{}
	for _, table := range b.tables {
		name, header := first, dottedNames(table.Root, table.Cells, "")
		if table.Depth > 0 {
			name = listName(table)
			header = slices.Concat(namesOf(b.link), itemColumns(table.Depth), header)
		} else {
			header = append(header, namesOf(b.own)...)
		}
		if table.Depth == 0 && b.others != nil {
			header = append(header, dottedNames(b.others.Root, b.others.Cells, othersColumn)...)
		}
		sheet, err := workbook.NewSheet(distinctName(taken, name, workbook.FitName), header)
		if err != nil {
			return fmt.Errorf("cannot write the header of a sheet: %w", err)
		}
		b.sheets = append(b.sheets, sheet)
	}
	return nil
}

func listName(table *grid.Table) string { return cmp.Or(strings.Join(table.Root.Keys, "."), "items") }

func closeSheets(sheets []*workbook.Sheet) {
	for _, sheet := range sheets {
		sheet.Close()
	}
}

func (b *book) addRow(record *store.Record, index int, items []int, row *grid.Row) (err error) {
	table, sheet := b.tables[index], b.sheets[index]
	if sheet.IsFull() {
		return errSheetFull("there are too many items at " + string(table.Root.Path))
	}
	if index > 0 {
		err = addOwn(record, sheet, b.link)
		for _, item := range items {
			sheet.Number(numberCell(item).Text)
		}
		return cmp.Or(err, addCells(record, sheet, table, row), sheet.EndRow())
	}
	err = cmp.Or(addCells(record, sheet, table, row), addOwn(record, sheet, b.own))
	if err == nil && b.others != nil {
		err = b.others.Walk(tree.Raw(record.Columns), func(_ int, _ []int, row *grid.Row) error { return addCells(record, sheet, b.others, row) })
	}
	return cmp.Or(err, sheet.EndRow())
}

func addOwn(record *store.Record, sheet *workbook.Sheet, columns []ownColumn) (err error) {
	for _, column := range columns {
		err = cmp.Or(err, addCell(record, sheet, column.name, column.format, column.cell(record)))
	}
	return err
}

func addCells(record *store.Record, sheet *workbook.Sheet, table *grid.Table, row *grid.Row) (err error) {
	for i, column := range table.Cells {
		err = cmp.Or(err, addCell(record, sheet, string(column.Path), column.Format, row.Cells[i]))
	}
	return err
}

// addCell writes as text whatever a spreadsheet would change: a number of over 15 digits, or a day before March 1900.
func addCell(record *store.Record, sheet *workbook.Sheet, place, format string, cell grid.Cell) error {
	if format == dateFormat || format == dateTimeFormat {
		if at, ok := parseTime(format, cell.Text); ok && sheet.Time(at, format == dateTimeFormat) {
			return nil
		}
	}
	switch {
	case cell.Kind == tree.Null:
		sheet.Skip()
	case cell.Kind == tree.Bool:
		sheet.Bool(cell.Text == "true")
	case cell.Kind == tree.Number && fitsDouble(cell.Text):
		sheet.Number(cell.Text)
	default:
		if err := sheet.Text(cell.Text); err != nil {
			return fmt.Errorf("record %d has too long a text at %s, and %w: leave it out with --where -record:%[1]d, or use .csv or .sql", record.Number, cmp.Or(place, "/"), err)
		}
	}
	return nil
}
