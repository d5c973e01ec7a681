package source

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// Cell is a stretch of a line that wide gaps, tabs or bars set apart. A line of prose is one cell.
type Cell struct {
	Span
	// Line counts from 0.
	Line int
	// left and right are its first column and the one past its last.
	left, right int
	// Above and below are the indexes of the cells with which it makes a column, or NoCell.
	// Top is that of the column's first cell.
	Above, below, Top int
}

// NoCell stands for the index of a cell where there is none.
const NoCell = -1

// Cells returns the source's cells in reading order.
func (s *Source) Cells() []Cell {
	if s.layout != nil {
		return s.layout
	}
	cells := []Cell{}
	var last, beforeLast Span // of indexes in cells
	for line, start := 0, 0; start < len(s.text); line++ {
		size := strings.IndexAny(s.text[start:], "\n\f")
		if size < 0 {
			size = len(s.text) - start
		}
		first := len(cells)
		cells = appendCells(cells, s.text[:start+size], start, line)
		row := Span{first, len(cells)}
		// A tall cell's second line may come under a line that holds only its neighbours.
		stack(cells, last, row)
		if last.Start < last.End {
			stack(cells, beforeLast, row)
		}
		beforeLast, last, start = last, row, start+size+1
	}
	s.layout = cells
	return cells
}

// appendCells cuts up the line that runs from start to the end of text.
func appendCells(cells []Cell, text string, start, line int) []Cell {
	// After a bar or a tab, columns count from a fresh stop, so that unpadded tables line up too.
	const stopWidth = 1 << 10
	gap := "  "
	if strings.Count(strings.TrimSpace(text[start:]), gap) == 1 {
		gap = "   " // two spaces, once in a line, are a typist's
	}
	for column := 0; start < len(text); {
		switch text[start] {
		case '|', '\t':
			column, start = (column/stopWidth+1)*stopWidth, start+1
			continue
		case ' ', '\r':
			column, start = column+1, start+1
			continue
		}
		end := start
		for end < len(text) && text[end] != '|' && text[end] != '\t' && !strings.HasPrefix(text[end:], gap) {
			end++
		}
		content := strings.TrimRight(text[start:end], " \r")
		right := column + utf8.RuneCountInString(content)
		cells = append(cells, Cell{Span{start, start + len(content)}, line, column, right, NoCell, NoCell, len(cells)})
		column, start = right, start+len(content)
	}
	return cells
}

// stack joins each cell of a row to the one of an upper row that it lies under, unless it lies under several.
func stack(cells []Cell, upper, row Span) {
	over := upper.Start
	for i := row.Start; i < row.End; i++ {
		for over < upper.End && cells[over].right <= cells[i].left {
			over++
		}
		liesUnder := func(j int) bool { return j < upper.End && cells[j].left < cells[i].right }
		if liesUnder(over) && !liesUnder(over+1) && cells[over].below == NoCell && cells[i].Above == NoCell && !isCovered(cells, over, upper.End, row.Start) {
			cells[over].below, cells[i].Above, cells[i].Top = i, over, cells[over].Top
		}
	}
}

// isCovered reports whether one of the cells from first to end, which make a row, lies under a cell.
func isCovered(cells []Cell, upper, first, end int) bool {
	row := cells[first:end]
	i := sort.Search(len(row), func(i int) bool { return row[i].right > cells[upper].left })
	return i < len(row) && row[i].left < cells[upper].right
}

// cellAt returns the index of the cell that holds an offset, or else of the last before it, or NoCell.
func (s *Source) cellAt(offset int) int {
	cells := s.Cells()
	return sort.Search(len(cells), func(i int) bool { return cells[i].Start > offset }) - 1
}

// lineAt returns the line of an offset, from 0.
func (s *Source) lineAt(offset int) int {
	if i := s.cellAt(offset); i != NoCell {
		return s.layout[i].Line
	}
	return 0
}

// surroundings is what stands around a place.
type surroundings struct {
	// label is what leads up to it in its cell or, if that has no word, the cell before it on the line.
	label string
	// above is the cell over it, and heading the first of its column.
	above, heading string
	// fillsCell means that its cell has no other word or figure.
	fillsCell bool
}

func (s *Source) surroundingsOf(place Span) (around surroundings) {
	const reach = 60
	cells, i := s.Cells(), s.cellAt(place.Start)
	if i == NoCell {
		return around
	}
	ending := func(span Span) string { return s.text[max(span.Start, span.End-reach):span.End] }
	own := cells[i]
	around.label = ending(Span{own.Start, place.Start})
	if lex.After(around.label, 0, reach).Class == lex.Gap {
		around.fillsCell = place.End >= own.End || lex.After(s.text[:min(own.End, place.End+reach)], place.End, reach).Class == lex.Gap
	}
	if len(spelling.Bare(around.label)) <= len("EUR") && i > 0 && cells[i-1].Line == own.Line {
		around.label = ending(cells[i-1].Span) + " " + around.label
	}
	if own.Above != NoCell {
		around.above, around.heading = ending(cells[own.Above].Span), ending(cells[own.Top].Span)
	}
	return around
}

// phrases yields the source's cells, cut after each colon and semicolon, and where they grow long.
func (s *Source) phrases() iter.Seq[Span] {
	const mostWords = 24
	return func(yield func(Span) bool) {
		for _, c := range s.Cells() {
			start, words := c.Start, 0
			end := start
			for word := range strings.SplitSeq(s.textOf(c.Span), " ") {
				end, words = end+len(word), words+1
				if end == c.End || words == mostWords || strings.HasSuffix(word, ":") || strings.HasSuffix(word, ";") || strings.HasSuffix(word, "：") {
					if !yield(Span{start, end}) {
						return
					}
					start, words = end+1, 0
				}
				end++
			}
		}
	}
}

// columns is a source read down each column, in which text that is wrapped inside a cell stands
// together. A form feed ends a column.
type columns struct {
	Source
	edits edits
}

func (s *Source) inColumns() *columns {
	if s.columns != nil {
		return s.columns
	}
	var text []byte
	s.columns = new(columns)
	cells := s.Cells()
	hasNeighbour := func(i int) bool {
		return i > 0 && cells[i-1].Line == cells[i].Line || i+1 < len(cells) && cells[i+1].Line == cells[i].Line
	}
	for first := range cells {
		if cells[first].Above != NoCell || cells[first].below == NoCell {
			continue
		}
		column, isInTable := []int{}, false
		for i := first; i != NoCell; i = cells[i].below {
			column, isInTable = append(column, i), isInTable || hasNeighbour(i) || cells[i].Line != cells[first].Line+len(column)
		}
		if !isInTable {
			continue // it reads the same across
		}
		joint := byte('\f')
		for _, i := range column {
			s.columns.edits = append(s.columns.edits, edit{new: Span{len(text), len(text) + 1}, old: Span{cells[i].Start, cells[i].Start}})
			text, joint = append(append(text, joint), s.textOf(cells[i].Span)...), '\n'
		}
	}
	s.columns.text, s.columns.scans = string(text), s.scans
	return s.columns
}

// pages has the offset of each form feed in a text.
type pages []int

func pagesOf(text string) pages { return slices.Collect(occurrences(text, "\f")) }

// at returns the page of an offset, from 1, or 0 if the text has no pages.
func (p pages) at(offset int) int {
	if len(p) == 0 {
		return 0
	}
	before, _ := slices.BinarySearch(p, offset)
	return before + 1
}
