package paper

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxTableDepth = 100
	maxTableWork  = 64 << 20
	// widestColumn is the most that one cell may widen its column. A longer one pushes along only its own row.
	widestColumn = 80
	tabWidth     = 8
)

var (
	errTableDepth = fmt.Errorf("is past the limit of %d tables within one another", maxTableDepth)
	errTableWork  = fmt.Errorf("is past the limit of %d MiB for laying out tables", maxTableWork>>20)
	errTableWidth = fmt.Errorf("is past the limit of %d columns in a table", maxColumns)
)

// A flow lays out text that has paragraphs and tables but no places, as HTML and Word documents do.
// It forgives what their writers forget: a cell ends the one before, and the end closes every table.
type flow struct {
	body block
	// tables are those that are open, the innermost last.
	tables []*table
	// work counts the bytes that tables have taken. Padding and nesting can make it far outgrow the document.
	work int
	// err is a limit that was passed.
	err error
}

// A block is the text of the body or of a cell.
type block struct {
	text []byte
	// column is how many characters the last line has.
	column int
	// spaces are owed before more text on this line.
	spaces int
}

type table struct {
	rows []tableRow
	// cell is the one that is open, or nil.
	cell *tableCell
	// next is the first column that the row has not used.
	next int
	// takenUntil has, for each column, the number of the last row that a cell covers.
	takenUntil []int
}

type tableRow struct {
	cells   []*tableCell
	newPage bool
}

type tableCell struct {
	block
	first, span int
}

// current returns where text goes. Text between a table's cells goes before the table, as in a browser.
func (f *flow) current() *block {
	for _, t := range slices.Backward(f.tables) {
		if t.cell != nil {
			return &t.cell.block
		}
	}
	return &f.body
}

// write adds text as it is.
func (b *block) write(text string) {
	if text == "" {
		return
	}
	text = strings.Repeat(" ", b.spaces) + text
	b.text, b.spaces = append(b.text, text...), 0
	if i := strings.LastIndexAny(text, "\n\f"); i >= 0 {
		b.column, text = 0, text[i+1:]
	}
	b.column += utf8.RuneCountInString(text)
}

// raised writes the digits of a superscript as raised ones, which keeps cents or a footnote's mark out of the figure before.
func raised(text string) string {
	digits := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return digits[r-'0']
		}
		return r
	}, text)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (b *block) space() {
	b.spaces = max(b.spaces, min(b.column, 1))
}

// tab leaves a gap wide enough to part two cells.
func (b *block) tab() {
	b.spaces += cellSpaces
	b.spaces += (tabWidth - (b.column+b.spaces)%tabWidth) % tabWidth
}

// newLine starts a line, but never leaves two empty ones.
func (b *block) newLine() {
	b.spaces = 0
	if len(b.text) > 0 && !bytes.HasSuffix(b.text, []byte("\n\n")) && !bytes.HasSuffix(b.text, []byte("\f")) {
		b.write("\n")
	}
}

// endLine starts a line unless this one is empty.
func (b *block) endLine() {
	b.spaces = 0
	if b.column > 0 {
		b.write("\n")
	}
}

// newPage starts a page unless this one is empty. In a table, the page starts with the row.
func (f *flow) newPage() {
	if len(f.tables) > 0 {
		if rows := f.tables[0].rows; len(rows) > 0 {
			rows[len(rows)-1].newPage = true
		}
		return
	}
	f.body.newPage()
}

func (b *block) newPage() {
	b.endLine()
	if len(b.text) > 0 && !bytes.HasSuffix(b.text, []byte("\f")) {
		b.write("\f")
	}
}

func (f *flow) startTable() {
	if len(f.tables) == maxTableDepth {
		f.err = errTableDepth
		return
	}
	f.tables = append(f.tables, &table{})
}

// innermost returns the table that is open. A row or a cell outside any starts one.
func (f *flow) innermost() *table {
	if len(f.tables) == 0 {
		f.startTable()
	}
	return f.tables[len(f.tables)-1]
}

func (f *flow) startRow() {
	f.endCell()
	t := f.innermost()
	t.rows, t.next = append(t.rows, tableRow{}), 0
	f.charge(0)
}

// charge counts a row, a cell or a line of one, with so many bytes of its own.
func (f *flow) charge(size int) {
	f.work += pieceCost + size
	if f.work > maxTableWork {
		f.err = errTableWork
	}
}

// startCell starts a cell that covers so many columns and rows.
func (f *flow) startCell(columns, rows int) {
	f.endCell()
	t := f.innermost()
	if len(t.rows) == 0 {
		f.startRow()
	}
	for t.next < len(t.takenUntil) && t.takenUntil[t.next] >= len(t.rows) {
		t.next++
	}
	if t.next >= maxColumns {
		f.err = errTableWidth
		return
	}
	// Writers give a huge span to mean the whole row, and may still put a cell after it.
	t.cell = &tableCell{first: t.next, span: min(max(columns, 1), (maxColumns-t.next+1)/2)}
	t.next += t.cell.span
	for len(t.takenUntil) < t.next {
		t.takenUntil = append(t.takenUntil, 0)
	}
	for column := t.cell.first; column < t.next; column++ {
		t.takenUntil[column] = len(t.rows) + max(rows, 1) - 1
	}
}

func (f *flow) endCell() {
	if len(f.tables) == 0 {
		return
	}
	t := f.innermost()
	if t.cell != nil && len(bytes.TrimSpace(t.cell.text)) > 0 {
		row := &t.rows[len(t.rows)-1]
		row.cells = append(row.cells, t.cell)
		f.charge(len(t.cell.text))
	}
	t.cell = nil
}

func (f *flow) endTable() {
	if len(f.tables) == 0 {
		return
	}
	f.endCell()
	t := f.innermost()
	f.tables = f.tables[:len(f.tables)-1]
	out := f.current()
	out.endLine()
	starts, before := t.columnStarts(), len(out.text)
	for _, row := range t.rows {
		if row.newPage {
			out.newPage()
		}
		f.writeRow(out, row, starts)
	}
	if len(t.rows) > 1 && len(out.text) > before {
		out.newLine()
	}
}

func (c *tableCell) lines() []string {
	return strings.Split(strings.Trim(string(c.text), "\n"), "\n")
}

func widthOf(lines []string) int {
	width := 0
	for _, line := range lines {
		width = max(width, utf8.RuneCountInString(line))
	}
	return width
}

// columnStarts returns where each column starts, so that every cell fits before the next.
func (t *table) columnStarts() []int {
	byEnd := make([][]*tableCell, len(t.takenUntil)+1)
	for _, row := range t.rows {
		for _, c := range row.cells {
			byEnd[c.first+c.span] = append(byEnd[c.first+c.span], c)
		}
	}
	starts := make([]int, len(byEnd))
	for end := 1; end < len(starts); end++ {
		starts[end] = starts[end-1]
		for _, c := range byEnd[end] {
			starts[end] = max(starts[end], starts[c.first]+min(widthOf(c.lines()), widestColumn)+cellSpaces)
		}
	}
	return starts
}

// writeRow writes a row's cells side by side, each line of a cell under its first.
func (f *flow) writeRow(out *block, row tableRow, starts []int) {
	var lines []block
	start := 0
	for _, c := range row.cells {
		start = max(start, starts[c.first])
		cellLines := c.lines()
		for i, text := range cellLines {
			if i == len(lines) {
				lines = append(lines, block{})
			}
			lines[i].spaces = start - lines[i].column
			f.charge(lines[i].spaces + len(text))
			if f.err != nil {
				return
			}
			lines[i].write(text)
		}
		start += widthOf(cellLines) + cellSpaces
	}
	for _, line := range lines {
		out.write(string(line.text) + "\n")
	}
}

// finish closes what is open, and returns the text.
func (f *flow) finish() (string, error) {
	for len(f.tables) > 0 && f.err == nil {
		f.endTable()
	}
	return strings.TrimRight(string(f.body.text), "\n\f") + "\n", f.err
}
