package input

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 30

// table is the header of a CSV or TSV file.
type table struct {
	delimiter byte
	names     []string
	// keys are the names as JSON strings, made distinct.
	keys []string
	// response is the index of the response's column.
	response int
	// end is the offset at which the header row ends.
	end int
}

// findTable looks for a header row with a response column, and moves past it. If the file is
// known to be a table, it waits for the header, and its absence is an error.
func (s *splitter) findTable(known bool) (bool, error) {
	w, finder := s.text, newFieldFinder(s.in.options.Fields)
	for {
		head := w.buf[:min(len(w.buf), 2*headBytes)]
		if !w.exhausted {
			head = head[:bytes.LastIndexAny(head, "\r\n")+1]
		}
		header, widest := findHeader(head, s.in.options.Delimiter, finder, known)
		if header != nil {
			w.drop(header.end)
			s.origin.table = header
			return true, header.check(finder)
		}
		if !known {
			return false, nil
		}
		if len(w.buf) >= headBytes || w.exhausted {
			return false, errors.Join(w.failure(), errors.New(finder.missingResponse("column", widest)))
		}
		w.more()
	}
}

// findHeader returns the first row that names a response column, under the delimiter that gives
// it most cells. A row of one cell may be a title, so it counts only if there is no wider one.
// With no header, it returns the first of the widest rows.
func findHeader(head []byte, delimiter byte, finder *fieldFinder, known bool) (header *table, widest []string) {
	delimiters := []byte(",\t;|")
	if delimiter != 0 {
		delimiters = []byte{delimiter}
	}
	var parser rowParser
	for _, delimiter := range delimiters {
		w := &window{buf: head, err: io.EOF, limit: len(head)}
		for row := 0; row <= maxTitleRows && w.skip("\r\n"); row++ {
			w.moveToRowEnd(delimiter)
			text, _ := w.cut()
			cells := slices.Clone(parser.cells(bytes.TrimRight(text, " "), delimiter))
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			found := &table{delimiter: delimiter, names: cells, end: int(w.offset)}
			if filled(cells) > filled(widest) {
				widest = cells
			}
			if slices.ContainsFunc(cells, finder.namesResponse) && (known || row == 0 || filled(cells) > 1) && found.beats(header) {
				header = found
			}
		}
	}
	return header, widest
}

func filled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

func (t *table) beats(other *table) bool {
	if other == nil {
		return true
	}
	mine, theirs := filled(t.names), filled(other.names)
	if t.end == other.end || mine == 1 || theirs == 1 {
		return mine > theirs
	}
	return t.end < other.end
}

// check refuses a header that leaves the response in doubt, and names the columns.
func (t *table) check(finder *fieldFinder) error {
	if !utf8.ValidString(strings.Join(t.names, "")) {
		return errors.New("in the header, " + notUTF8)
	}
	members := make([]member, len(t.names))
	taken := map[string]bool{}
	for i, name := range t.names {
		members[i].key = finder.key([]byte(name))
		if name == "" || taken[name] {
			name = strings.TrimSpace(fmt.Sprintf("%s column %d", name, i+1))
		}
		taken[name] = true
		t.keys = append(t.keys, tree.Quote(name))
	}
	best, err := finder.pick(members)
	for i := range members {
		if best[responseField] == &members[i] {
			t.response = i
		}
	}
	return err
}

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
