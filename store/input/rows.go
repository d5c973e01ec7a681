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
	w, delimiter := s.text, s.origin.table.delimiter
	for w.skip("\r\n") {
		next := s.begin(rowPiece)
		if !w.moveToRowEnd(delimiter) {
			next.kind = unreadablePiece
			next.reason = `a quoted cell is not closed, or has a quote in it that is not doubled ("")`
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

// moveToRowEnd moves the cursor to the end of a row, and reports whether its quoted cells are
// well formed. A quote within a cell that does not start with one is plain text.
func (w *window) moveToRowEnd(delimiter byte) bool {
	cellStart := true
	for c, ok := w.peek(); ok && c != '\n' && c != '\r'; c, ok = w.peek() {
		w.at++
		switch {
		case c == '"' && cellStart:
			if !w.moveToCellEnd(delimiter) {
				w.moveTo('\n')
				return false
			}
		case c != ' ' || delimiter == '\t':
			cellStart = c == delimiter
		}
	}
	return true
}

func (w *window) moveToCellEnd(delimiter byte) bool {
	for w.moveTo('"') {
		w.at++
		c, ok := w.peek()
		if c == '"' {
			w.at++
			continue
		}
		padded := c == ' '
		for ; ok && c == ' '; c, ok = w.peek() {
			w.at++
		}
		return !ok || c == '\n' || c == '\r' || c == delimiter && !padded
	}
	return false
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
