package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/xlsx"
)

const (
	zipSignature     = "PK\x03\x04"
	maxWorkbookBytes = 256 << 20
)

// sheetText is a workbook's sheet as JSON Lines, with each row on the line of its own number.
// So the rest of the package, and the marks of what has been loaded, treat it as any other file.
type sheetText struct {
	name  string
	rows  *xlsx.Rows
	table *table
	// ahead holds the rows that were read in the search for the header.
	ahead []xlsx.Row
	line  int
	text  []byte
}

// openSheet opens the sheet that the options name, or else the only one that has the header.
func openSheet(stored io.Reader, options *Options) (*sheetText, error) {
	if options.Follow {
		return nil, errors.New("--follow reads a file that grows, and a workbook is saved whole; load it again after each save")
	}
	whole, err := io.ReadAll(io.LimitReader(stored, maxWorkbookBytes+1))
	if err != nil {
		return nil, err
	}
	if len(whole) > maxWorkbookBytes {
		return nil, errors.New("it is a zip archive or a workbook of over 256 MiB; unpack the archive, or save the sheet as CSV")
	}
	book, err := xlsx.Open(whole)
	if err != nil {
		return nil, err
	}
	sheets, err := namedSheets(book, options)
	if err != nil {
		return nil, err
	}
	finder := options.headerFinder()
	var found []*sheetText
	var widest []string
	for _, sheet := range sheets {
		text := &sheetText{name: sheet.Name, line: 1}
		text.rows, err = book.Rows(sheet)
		if err != nil {
			return nil, err
		}
		widest, err = text.findHeader(finder, widest)
		if err != nil {
			return nil, err
		}
		if text.table != nil {
			found = append(found, text)
		}
	}
	switch len(found) {
	case 0:
		return nil, finder.missingHeader(widest)
	case 1:
		return found[0], found[0].table.check(options)
	}
	return nil, fmt.Errorf("both the sheets %q and %q could be the one to read; name one with %s", found[0].name, found[1].name, options.spell("sheet"))
}

// namedSheets returns the sheet with a name or a number, or with no name, all that are not hidden.
func namedSheets(book *xlsx.Workbook, options *Options) ([]xlsx.Sheet, error) {
	name := options.Sheet
	if name == "" {
		return slices.DeleteFunc(slices.Clone(book.Sheets), func(sheet xlsx.Sheet) bool { return sheet.Hidden }), nil
	}
	var names []string
	for i, sheet := range book.Sheets {
		if strings.EqualFold(strings.TrimSpace(sheet.Name), strings.TrimSpace(name)) {
			return book.Sheets[i : i+1], nil
		}
		names = append(names, strconv.Quote(sheet.Name))
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= len(book.Sheets) {
		return book.Sheets[number-1 : number], nil
	}
	return nil, fmt.Errorf("there is no sheet %q among %s; check %s", name, strings.Join(names, ", "), options.spell("sheet"))
}

// findHeader looks among the first rows, as for a CSV file. It returns the widest of them, or the one given.
func (s *sheetText) findHeader(finder headerFinder, widest []string) ([]string, error) {
	for len(s.ahead) <= maxTitleRows {
		row, err := s.rows.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if filled(row.Cells) == 0 {
			continue
		}
		s.ahead = append(s.ahead, row)
		found := newTable(row.Cells, '\t', row.Number) // as with tabs, a row may end early
		if filled(found.names) > filled(widest) {
			widest = found.names
		}
		if finder.isHeader(found.names) && found.beats(s.table) {
			s.table = found
		}
	}
	return widest, nil
}

func (s *sheetText) Read(p []byte) (int, error) {
	for len(s.text) == 0 {
		row, err := s.next()
		if err != nil {
			return 0, err
		}
		if row.Number <= s.table.end || filled(row.Cells) <= len(row.Merged) {
			continue
		}
		if slices.Contains(row.Merged, s.table.response) {
			row.Cells[s.table.response] = "" // it is one response, however many rows it covers
		}
		// A note beside the table is one more column, which has no name.
		for len(s.table.names) < len(row.Cells) {
			s.table.addColumn("")
		}
		s.text, s.line = bytes.Repeat([]byte("\n"), row.Number-s.line), row.Number
		s.text, err = s.table.appendObject(s.text, row.Cells)
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, s.text)
	s.text = s.text[n:]
	return n, nil
}

func (s *sheetText) next() (row xlsx.Row, err error) {
	if len(s.ahead) == 0 {
		return s.rows.Next()
	}
	row, s.ahead = s.ahead[0], s.ahead[1:]
	return row, nil
}

// noteFullCell marks a response as cut off if it fills its cell, since whatever saved it has dropped the rest.
func noteFullCell(response *engine.Response) {
	if response.Stop < engine.StopCutOff && xlsx.IsFull(response.Text) {
		response.Stop, response.Detail = engine.StopCutOff, "it fills a cell's 32,767 characters, so a workbook has lost its end"
	}
}
