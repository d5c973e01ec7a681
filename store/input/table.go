package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 30

// headerFinder knows the header of one kind of table: of responses, or a reference list.
type headerFinder interface {
	isHeader(names []string) bool
	// missingHeader says what the likeliest row lacks.
	missingHeader(names []string) error
	// responseIn returns the index of the response's column, or -1. It refuses a header that leaves a column in doubt.
	responseIn(names []string) (int, error)
}

// table is the header of a CSV or TSV file, or of a sheet.
type table struct {
	delimiter byte
	names     []string
	// keys are the names as JSON strings, made distinct.
	keys  []string
	taken map[string]bool
	// response is the index of the response's column, or -1.
	response int
	// end is the offset at which the header row ends, or in a sheet, its number.
	end int
}

func newTable(header []string, delimiter byte, end int) *table {
	t := &table{delimiter: delimiter, end: end}
	for _, name := range header {
		t.names = append(t.names, strings.TrimSpace(name))
	}
	return t
}

// addColumn adds a column to a table that has been checked.
func (t *table) addColumn(name string) {
	key := name
	if name == "" || t.taken[name] {
		key = strings.TrimSpace(fmt.Sprintf("%s column %d", name, len(t.names)+1))
	}
	t.taken[key], t.names, t.keys = true, append(t.names, name), append(t.keys, tree.Quote(key))
}

// findTable looks for a header row, and moves past it. If the file is
// known to be a table, it waits for the header, and its absence is an error.
func (s *splitter) findTable(known bool) (bool, error) {
	w, finder := s.text, s.in.options.headerFinder()
	for {
		head := w.buf[:min(len(w.buf), 2*headBytes)]
		if !w.exhausted {
			head = head[:bytes.LastIndexAny(head, "\r\n")+1]
		}
		header, widest := findHeader(head, s.in.options.Delimiter, finder, known)
		if header != nil {
			w.drop(header.end)
			s.origin.table = header
			return true, header.check(&s.in.options)
		}
		if !known {
			return false, nil
		}
		if len(w.buf) >= headBytes || w.exhausted {
			return false, errors.Join(w.failure(), finder.missingHeader(widest))
		}
		w.more()
	}
}

// findHeader returns the first row that is a header, under the delimiter that gives
// it most cells. A row of one cell may be a title, so it counts only if there is no wider one.
// With no header, it returns the first of the widest rows.
func findHeader(head []byte, delimiter byte, finder headerFinder, known bool) (header *table, widest []string) {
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
			found := newTable(parser.cells(bytes.TrimRight(text, " "), delimiter), delimiter, int(w.offset))
			cells := found.names
			if filled(cells) > filled(widest) {
				widest = cells
			}
			if finder.isHeader(cells) && (known || row == 0 || filled(cells) > 1) && found.beats(header) {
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

// check refuses a header that leaves a column in doubt, and names the columns.
func (t *table) check(options *Options) (err error) {
	names := t.names
	if !utf8.ValidString(strings.Join(names, "")) {
		return fmt.Errorf("in the header, %w", options.notUTF8())
	}
	t.names, t.taken = nil, map[string]bool{}
	for _, name := range names {
		t.addColumn(name)
	}
	t.response, err = options.headerFinder().responseIn(names)
	return err
}
