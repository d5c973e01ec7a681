package export

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
)

// writeCSV must know every key before it can write the header. So as not to read each record
// twice, it spools the rows meanwhile, and reads again only those that came before the last new column.
func writeCSV(ctx context.Context, j *job, w io.Writer) error {
	table, err := newCSVTable(j)
	if err != nil || j.records.Selection.Len() == 0 {
		return err
	}
	spool, err := safefile.NewSpool()
	if err != nil {
		return err
	}
	defer spool.Close()
	stale := 0
	err = j.each(ctx, func(record *store.Record) error {
		if !table.fill(record) {
			if table.grow(record) {
				stale = j.written
				spool.Empty()
			}
			table.fill(record)
		}
		_, err := spool.Write(table.text)
		return err
	})
	if err != nil {
		return err
	}
	if err := table.checkRows(); err != nil {
		return err
	}
	out := &wholeWriter{w: w}
	out.add(table.headerLine())
	for record, err := range j.read(ctx, j.records.Selection.Slice(0, stale)) {
		err = cmp.Or(err, out.err)
		if err != nil {
			return err
		}
		table.fill(record)
		out.add(table.text)
	}
	rest, err := spool.Reader()
	if err != nil {
		return err
	}
	return out.addLines(ctx, rest)
}

// addLines adds all of a text, and flushes.
func (w *wholeWriter) addLines(ctx context.Context, text io.Reader) error {
	for reader := bufio.NewReaderSize(text, flushBytes); ; {
		block, err := reader.Peek(flushBytes)
		if end := bytes.LastIndexByte(block, '\n'); end >= 0 && err == nil {
			block = block[:end+1]
		}
		w.add(block)
		if err == io.EOF { //nolint:errorlint // a reader gives it unwrapped
			return w.flush()
		}
		err = cmp.Or(err, w.err, ctx.Err())
		if err != nil {
			return err
		}
		_, _ = reader.Discard(len(block)) // it is buffered
	}
}

// csvTable has the data's columns, then the provenance, then the input's other columns.
type csvTable struct {
	bare, exact bool
	provenance  []ownColumn
	// rows is the path of the list whose items get a row each, or nil.
	rows *tree.Path

	data, others            *grid.Column
	dataLayout, otherLayout grid.Layout
	header                  []string

	// levels holds the row as far as it is filled: for the record, and then for its item in each list.
	levels   []grid.Row
	items    []int
	otherRow grid.Row
	// text holds the lines of one record, and own the fields that end each of them.
	text, own []byte
}

func newCSVTable(j *job) (*csvTable, error) {
	t := &csvTable{bare: j.options.Bare, exact: j.options.Exact, provenance: j.ownColumns(), data: grid.New(grid.NoLists), others: grid.New(grid.NoLists)}
	if j.options.Rows != "" {
		rows := listPath(j.options.Rows)
		t.rows = &rows
		// The lists around it get rows too.
		t.data = grid.New(func(list tree.Path) bool { return strings.HasPrefix(string(rows)+"/*/", string(list)+"/*/") })
	}
	err := j.records.declare(t.data)
	t.layOut()
	return t, err
}

// listPath reads --rows, which may lack the first slash, and may name the list's items.
func listPath(rows string) tree.Path {
	path := "/" + strings.TrimPrefix(rows, "/")
	return tree.Path(strings.TrimSuffix(strings.TrimSuffix(path, "/*"), "/"))
}

func (t *csvTable) layOut() {
	t.dataLayout, t.otherLayout = t.data.LayOut(true), grid.Layout{}
	t.levels = make([]grid.Row, len(t.dataLayout.Lists)+1)
	t.header = dottedNames(t.data, t.dataLayout.Cells, "")
	if t.bare {
		return
	}
	t.header = append(t.header, itemColumns(len(t.dataLayout.Lists))...)
	for _, column := range t.provenance {
		t.header = append(t.header, column.name)
	}
	if !t.others.IsEmpty() {
		t.otherLayout = t.others.LayOut(true)
		t.header = append(t.header, dottedNames(t.others, t.otherLayout.Cells, othersColumn)...)
	}
}

// grow adds the columns that a record needs, and reports whether that changed the rows before it.
func (t *csvTable) grow(record *store.Record) bool {
	header, cells := t.header, t.dataLayout.Cells
	t.data.Observe(tree.Raw(record.Value()))
	t.others.Observe(tree.Raw(record.Columns))
	t.layOut()
	return !slices.Equal(header, t.header) || !slices.Equal(cells, t.dataLayout.Cells)
}

func (t *csvTable) checkRows() error {
	if t.rows == nil || slices.ContainsFunc(t.dataLayout.Lists, func(list *grid.Column) bool { return list.Path == *t.rows }) {
		return nil
	}
	return fmt.Errorf("--rows takes the pointer of a list, such as /lines or /orders/*/lines, and these records have none at %s", cmp.Or(*t.rows, "/"))
}

// fill puts a record's lines in text, and reports whether all of it had columns.
func (t *csvTable) fill(record *store.Record) bool {
	t.text, t.own = t.text[:0], t.own[:0]
	if !t.bare {
		for _, column := range t.provenance {
			t.own = t.appendField(t.own, column.cell(record))
		}
		if !t.fillOthers(record) {
			return false
		}
	}
	t.levels[0].Reset(len(t.dataLayout.Cells))
	t.items = t.items[:0]
	return t.fillLevel(t.data, tree.Raw(record.Value()))
}

func (t *csvTable) fillOthers(record *store.Record) bool {
	if t.others.IsEmpty() {
		return len(record.Columns) <= len("{}")
	}
	t.otherRow.Reset(len(t.otherLayout.Cells))
	t.others.Fill(&t.otherRow, tree.Raw(record.Columns))
	for _, cell := range t.otherRow.Cells {
		t.own = t.appendField(t.own, cell)
	}
	return len(t.otherRow.Strays) == 0
}

// fillLevel adds a value to the row, and writes a line for each item of its list. With no items
// it still writes one, so that no record is lost.
func (t *csvTable) fillLevel(place *grid.Column, value tree.Raw) (fits bool) {
	depth := len(t.items)
	row := &t.levels[depth]
	place.Fill(row, value)
	if len(row.Strays) > 0 {
		return false
	}
	count := 0
	for _, list := range row.Lists {
		for _, item := range list.Value.Children() {
			count++
			next := &t.levels[depth+1]
			next.Reset(0)
			next.Cells, t.items = append(next.Cells, row.Cells...), append(t.items[:depth], count)
			if !t.fillLevel(list.Column.Items, item) {
				return false
			}
		}
	}
	if count == 0 {
		t.writeRow(row)
	}
	return true
}

func (t *csvTable) writeRow(row *grid.Row) {
	start := len(t.text)
	for _, cell := range row.Cells {
		t.text = t.appendField(t.text, cell)
	}
	for level := 0; !t.bare && level < len(t.dataLayout.Lists); level++ {
		if level < len(t.items) {
			t.text = strconv.AppendInt(t.text, int64(t.items[level]), 10)
		}
		t.text = append(t.text, ',')
	}
	t.text = endLine(append(t.text, t.own...), start)
}

func (t *csvTable) headerLine() (line []byte) {
	for _, name := range t.header {
		line = t.appendField(line, textCell(name))
	}
	return endLine(line, 0)
}

// endLine puts a line feed in place of the last comma of the line that begins at start.
func endLine(text []byte, start int) []byte {
	text = text[:len(text)-1]
	if len(text) == start {
		text = append(text, `""`...) // readers skip an empty line
	}
	return append(text, '\n')
}

// appendField appends a cell and a comma, with an apostrophe before text that a spreadsheet would run as a formula.
// It quotes as encoding/csv does, whose writer took half of an export's time on lists, which are full of quotes.
func (t *csvTable) appendField(dst []byte, cell grid.Cell) []byte {
	text := cell.Text
	if cell.Kind == tree.String && !t.exact && looksLikeFormula(text) {
		text = "'" + text
	}
	if !needsQuotes(text) {
		return append(append(dst, text...), ',')
	}
	dst = append(dst, '"')
	for i := range len(text) {
		dst = append(dst, text[i])
		if text[i] == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"', ',')
}

func needsQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r') {
			return true
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(first) || text == `\.` // at which PostgreSQL's COPY stops
}

// looksLikeFormula reports whether a spreadsheet would run the text if it were typed into a cell.
func looksLikeFormula(text string) bool {
	if text == "" || 'A' <= text[0] && text[0] <= 'z' { // most text, and none of the signs
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠", first) || text[0] == '\t' || text[0] == '\r'
}
