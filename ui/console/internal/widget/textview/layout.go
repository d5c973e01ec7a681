package textview

import (
	"cmp"
	"sort"

	"github.com/seam/seam/ui/console/internal/paint"
)

const tabWidth, paperTabWidth = 4, 8

// rowStart is where a row of the screen starts in the text, and the line that it is part of.
type rowStart struct{ start, line int }

// layout wraps text into rows, but only as far as it is asked to. So opening a long text
// costs one screen of work, and so does an edit anywhere in it.
type layout struct {
	text     string
	width    int
	rows     []rowStart
	complete bool
	// paper ends a row at a form feed, and wraps no line that has columns.
	paper bool
}

func newLayout(text string, width int) layout {
	return layout{text: text, width: max(width, 1), rows: []rowStart{{0, 1}}}
}

// edit takes a text that is the same as the last one before offset.
func (l *layout) edit(text string, offset int) {
	// A shorter word may now fit on the row above the edit.
	keep := sort.Search(len(l.rows), func(i int) bool { return l.rows[i].start > offset }) - 2
	l.text, l.rows, l.complete = text, l.rows[:max(1, keep)], false
}

// has reports whether there is a row at index.
func (l *layout) has(index int) bool {
	for len(l.rows) <= index && !l.complete {
		l.extend()
	}
	return index < len(l.rows)
}

// rowOf returns the index of the row that holds a byte offset.
func (l *layout) rowOf(offset int) int {
	for l.rows[len(l.rows)-1].start <= offset && !l.complete {
		l.extend()
	}
	return sort.Search(len(l.rows), func(i int) bool { return l.rows[i].start > offset }) - 1
}

// span returns the bytes of a row, with its line feed.
func (l *layout) span(index int) (start, end int) {
	if l.has(index + 1) {
		return l.rows[index].start, l.rows[index+1].start
	}
	return l.rows[index].start, len(l.text)
}

func (l *layout) extend() {
	last := l.rows[len(l.rows)-1]
	text, at, used, afterSpace, afterComma := l.text, last.start, 0, 0, 0
	if startsLine := len(l.rows) == 1 || l.rows[len(l.rows)-2].line != last.line; l.paper && startsLine {
		if size, isWhole := wholeLine(text[at:], l.width); isWhole {
			at += size
		}
	}
	for at < len(text) {
		c, size, width := text[at], 1, 1
		if c == '\n' || c == '\f' && l.paper {
			l.rows = append(l.rows, rowStart{at + 1, last.line + 1})
			return
		}
		mayCombine := at+1 < len(text) && text[at+1] > '~'
		if c < ' ' || c > '~' || mayCombine { // all else is one byte and one cell
			size, width = l.measure(at, used)
		}
		used += width
		if used > l.width && at > last.start {
			if c == ' ' && at+size < len(text) { // hangs in the cursor's column
				afterSpace = at + size
			}
			l.rows = append(l.rows, rowStart{cmp.Or(afterSpace, afterComma, at), last.line})
			return
		}
		at += size
		switch {
		case used <= l.width/2:
		case c == ' ':
			afterSpace = at
		case c == ',':
			afterComma = at
		}
	}
	l.complete = true
}

// measure returns the size in bytes and the width of what stands at an offset, in a column.
func (l *layout) measure(offset, column int) (size, width int) {
	switch isTab := l.text[offset] == '\t'; {
	case isTab && l.paper:
		return 1, paperTabWidth - column%paperTabWidth
	case isTab:
		return 1, tabWidth
	}
	_, size, width = paint.Glyph(l.text, offset)
	return size, width
}

// column returns the cell of a byte offset in its row.
func (l *layout) column(offset int) int {
	column := 0
	for at := l.rows[l.rowOf(offset)].start; at < offset; {
		size, width := l.measure(at, column)
		at, column = at+size, column+width
	}
	return column
}

// offsetAt returns the byte offset nearest to a cell of a row.
func (l *layout) offsetAt(index, column int) int {
	at, end := l.span(index)
	for used := 0; at < end; {
		size, width := l.measure(at, used)
		used += width
		if used > column || at+size >= end && l.has(index+1) {
			break
		}
		at += size
	}
	return at
}
