package input

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"

	"github.com/seam/seam/engine/tree"
)

func (s *splitter) splitRows() error {
	w, table := s.text, s.origin.table
	for w.skip("\r\n") {
		next := s.begin(rowPiece)
		if !w.moveToRowEnd(table.delimiter) {
			next.kind = unreadablePiece
			next.reason = `a quoted cell is not closed, or has a quote in it that is not doubled ("")`
			if lines := w.moveToSoundRow(table); lines > 0 {
				next.reason += fmt.Sprintf("; the row is taken to end on line %d", next.line+lines)
			}
		}
		end := w.offset + int64(w.at)
		w.trim()
		s.cut(&next)
		w.drop(int(end - w.offset))
		if len(next.text) == 0 || s.isFence(next.text) {
			continue
		}
		if err := s.add(&next); err != nil {
			return err
		}
	}
	return nil
}

// moveToRowEnd moves the cursor to the end of a row, and reports whether its quoted cells are well formed.
// If one is not, it stops at the end of the line on which that cell opens, and so swallows no other row.
// A quote within a cell that does not start with one is plain text.
func (w *window) moveToRowEnd(delimiter byte) bool {
	cellStart := true
	for c, ok := w.peek(); ok && !isLineEnd(c); c, ok = w.peek() {
		w.at++
		switch {
		case c == '"' && cellStart:
			if size, closed := w.quotedEnd(0, delimiter); closed {
				w.at += size
				continue
			}
			w.moveToLineEnd()
			return false
		case c != ' ' || delimiter == '\t':
			cellStart = c == delimiter
		}
	}
	return true
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func (w *window) moveToLineEnd() {
	for c, ok := w.peek(); ok && !isLineEnd(c); c, ok = w.peek() {
		w.at++
	}
}

// quotedEnd returns how far from the cursor a quoted cell ends, given how far from it the cell's text starts.
func (w *window) quotedEnd(from int, delimiter byte) (size int, closed bool) {
	for size = from; ; {
		if _, ok := w.ahead(size); !ok {
			return size, false
		}
		rest := w.buf[w.at+size:]
		quote := bytes.IndexByte(rest, '"')
		if quote < 0 {
			size += len(rest)
			continue
		}
		size += quote + 1
		c, ok := w.ahead(size)
		if c == '"' {
			size++
			continue
		}
		padded := c == ' '
		for ; ok && c == ' '; c, ok = w.ahead(size) {
			size++
		}
		return size, !ok && w.exhausted || isLineEnd(c) || c == delimiter && !padded
	}
}

// moveToSoundRow moves the cursor, from the end of a line of a broken row, over the lines that may be more of
// that row. It returns their number. A piece of a response must not be taken for a row, since it could pass.
func (w *window) moveToSoundRow(t *table) (lines int) {
	for blank := 0; ; {
		gap := 0
		for c, ok := w.ahead(gap); ok && isLineEnd(c); c, ok = w.ahead(gap) {
			gap++
			if c == '\n' {
				blank++
			}
		}
		if _, more := w.ahead(gap); !more || w.isSoundRow(gap, t) {
			return lines
		}
		w.at += gap
		w.moveToLineEnd()
		lines, blank = lines+max(blank, 1), 0
	}
}

// isSoundRow reports whether the text that far from the cursor has a table's cells, with no stray quote or bracket.
func (w *window) isSoundRow(from int, t *table) bool {
	// JSON has commas of its own, so where those part the cells, a bare quote shows that a line is JSON.
	mayBeJSON := t.delimiter == ',' || len(t.names) == 1
	cells, cellStart := 1, true
	for c, ok := w.ahead(from); ok && !isLineEnd(c); c, ok = w.ahead(from) {
		from++
		switch {
		case c == '"' && cellStart:
			var closed bool
			from, closed = w.quotedEnd(from, t.delimiter)
			if !closed {
				return false
			}
		case mayBeJSON && (c == '"' || cells == 1 && cellStart && (c == '{' || c == '[')):
			return false
		case c == t.delimiter:
			cells, cellStart = cells+1, true
		case c != ' ':
			cellStart = false
		}
	}
	return cells == len(t.names) || cells > max(t.response, 1) && cells < len(t.names)
}

// rowParser splits rows into cells, and reuses its buffers.
type rowParser struct {
	row      bytes.Reader
	buffered bufio.Reader
	reader   *csv.Reader
}

// cells returns the cells of a row, which are good until the next call.
func (p *rowParser) cells(row []byte, delimiter byte) []string {
	p.row.Reset(row)
	p.buffered.Reset(&p.row)
	if p.reader == nil {
		p.reader = csv.NewReader(&p.buffered)
		p.reader.FieldsPerRecord, p.reader.LazyQuotes, p.reader.ReuseRecord = -1, true, true
	}
	p.reader.Comma, p.reader.TrimLeadingSpace = rune(delimiter), delimiter != '\t'
	cells, _ := p.reader.Read() // with lazy quotes, only an empty row fails
	return cells
}

// appendObject appends a row as a JSON object of strings, so that one decoder serves both.
// It appends nothing for an empty row or a repeat of the header.
func (t *table) appendObject(dst []byte, cells []string) ([]byte, error) {
	if filled(cells) == 0 || slices.Equal(cells, t.names) {
		return dst, nil
	}
	if len(cells) > len(t.names) && filled(cells[len(t.names):]) > 0 {
		return dst, fmt.Errorf("the row has %d cells but the header has %d; a cell that holds %q must be quoted",
			len(cells), len(t.names), t.delimiter)
	}
	// Tabs at the end of a row are trimmed as spaces, so there a missing cell is an empty one.
	if len(cells) <= t.response && t.delimiter != '\t' {
		return dst, fmt.Errorf("the row ends before the column %q", t.names[t.response])
	}
	dst = append(dst, '{')
	for i, key := range t.keys {
		cell := ""
		if i < len(cells) {
			cell = cells[i]
		}
		if cell != "" || t.names[i] != "" {
			dst = append(tree.AppendString(append(append(dst, key...), ':'), cell), ',')
		}
	}
	dst[len(dst)-1] = '}'
	return dst, nil
}
