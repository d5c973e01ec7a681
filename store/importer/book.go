package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/store/internal/handout"
	"github.com/seam/seam/store/internal/xlsx"
)

// book is a workbook for review, every row of which is known to be what it says.
type book struct {
	handout.Manifest
	sealer handout.Sealer
	// rows are by record. A record's own comes first, unless it was deleted.
	rows map[int][]*row
}

// row is that of a record, or of an item in one of its lists.
type row struct {
	xlsx.Row
	sheet *handout.Sheet
	// columns has the index of each title, in lower case.
	columns map[string]int
	record  int
	// pointer is that of the row's value. For a new item, it is that of the item before which it goes.
	pointer string
	isNew   bool
	key     handout.Key
}

// cell is what a row has in one column.
type cell struct {
	text string
	// These are as in xlsx.Row.
	isTyped, isFailed bool
}

func (r *row) cell(title string) cell {
	i, ok := r.columns[strings.ToLower(title)]
	if !ok {
		return cell{}
	}
	c := cell{isTyped: slices.Contains(r.Typed, i), isFailed: slices.Contains(r.Failed, i)}
	if i < len(r.Cells) {
		c.text = r.Cells[i]
	}
	return c
}

// word returns a cell in which neither case nor padding counts.
func (r *row) word(title string) string {
	return strings.ToLower(strings.TrimSpace(r.cell(title).text))
}

func (r *row) String() string { return fmt.Sprintf("sheet %s, row %d", r.sheet.Name, r.Number) }

func readBook(stored []byte, storeID string) (*book, error) {
	file, err := xlsx.Open(stored)
	if errors.Is(err, xlsx.ErrNoWorkbook) || !bytes.HasPrefix(stored, []byte("PK")) {
		return nil, errors.New("it is not an .xlsx workbook; save it as one, with no password")
	} else if err != nil {
		return nil, err
	}
	b := &book{rows: map[int][]*row{}}
	if !slices.ContainsFunc(file.Sheets, func(s xlsx.Sheet) bool { return s.Name == handout.ManifestSheet }) {
		return nil, errors.New("it was not written by seam export --for-review, or has lost its hidden sheet")
	}
	pieces, err := readSheet(file, handout.ManifestSheet)
	if err != nil {
		return nil, err
	}
	var manifest strings.Builder
	for _, piece := range pieces[1:] {
		manifest.WriteString(piece.Cells[0])
	}
	b.Manifest, _ = handout.Decode[handout.Manifest](manifest.String())
	if len(b.Sheets) == 0 {
		return nil, fmt.Errorf("its hidden sheet %s has been changed", handout.ManifestSheet)
	}
	if b.Store != storeID {
		return nil, errors.New("it was written from another store; name that one with --db")
	}
	b.sealer = handout.NewSealer(manifest.String())
	for i := range b.Sheets {
		if err := b.addSheet(file, &b.Sheets[i]); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// readSheet returns the rows that are not empty, of which there is at least one.
func readSheet(file *xlsx.Workbook, name string) (all []xlsx.Row, _ error) {
	i := slices.IndexFunc(file.Sheets, func(s xlsx.Sheet) bool { return s.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("it has no sheet %s; if that was renamed, give it its name back", name)
	}
	rows, err := file.Rows(file.Sheets[i])
	if err != nil {
		return nil, err
	}
	for {
		next, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF) && all == nil:
			return nil, fmt.Errorf("its sheet %s has lost its headings", name)
		case errors.Is(err, io.EOF):
			return all, nil
		case err != nil:
			return nil, err
		case len(next.Cells) > 0:
			all = append(all, next)
		}
	}
}

func (b *book) addSheet(file *xlsx.Workbook, sheet *handout.Sheet) error {
	rows, err := readSheet(file, sheet.Name)
	if err != nil {
		return err
	}
	// A reviewer may have put a title above the headings.
	header := max(0, slices.IndexFunc(rows, func(r xlsx.Row) bool { return slices.Contains(r.Cells, handout.KeyColumn) }))
	columns, err := findColumns(sheet, rows[header].Cells)
	if err != nil {
		return err
	}
	firstAt := map[string]int{}
	for i, stored := range rows {
		r := &row{Row: stored, sheet: sheet, columns: columns}
		if i == header || r.isEmpty() || i < header && r.word(handout.KeyColumn) == "" {
			continue
		}
		if err := r.identify(b.sealer); err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
		place := fmt.Sprint(r.record, " ", r.pointer)
		if !r.isNew && firstAt[place] != 0 {
			return fmt.Errorf("%s is a copy of row %d: delete one or, to add an item, write %s under %s", r, firstAt[place], handout.NewItem, handout.ItemColumn)
		}
		if !r.isNew {
			firstAt[place] = r.Number
		}
		b.rows[r.record] = append(b.rows[r.record], r)
	}
	return nil
}

// findColumns demands each column that is read, or the edits in one that was renamed would be lost without a word.
func findColumns(sheet *handout.Sheet, header []string) (map[string]int, error) {
	titles := []string{handout.KeyColumn, handout.RecordColumn, handout.DecisionColumn, handout.ItemColumn}
	if sheet.Depth == 0 {
		titles = []string{handout.KeyColumn, handout.RecordColumn, handout.DecisionColumn, handout.ChoiceColumn, handout.NoteColumn}
	}
	for _, column := range sheet.Columns {
		titles = append(titles, column.Title)
	}
	columns := map[string]int{}
	for _, title := range titles {
		isTitle := func(heading string) bool { return strings.EqualFold(strings.TrimSpace(heading), title) }
		i := slices.IndexFunc(header, isTitle)
		if i < 0 {
			return nil, fmt.Errorf("sheet %s has no column %s; put it back, under that heading", sheet.Name, title)
		}
		if slices.ContainsFunc(header[i+1:], isTitle) {
			return nil, fmt.Errorf("sheet %s has two columns %s; delete or rename the copy", sheet.Name, title)
		}
		columns[strings.ToLower(title)] = i
	}
	return columns, nil
}

// isEmpty looks at the columns that are read, but not at the key: clearing a row may leave that, as it is hidden.
func (r *row) isEmpty() bool {
	for title := range r.columns {
		if title != handout.KeyColumn && r.word(title) != "" {
			return false
		}
	}
	return true
}

// identify finds what the row stands for, and makes sure of that by its key.
func (r *row) identify(sealer handout.Sealer) error {
	number, err := strconv.ParseUint(r.word(handout.RecordColumn), 10, 31)
	if err != nil {
		return fmt.Errorf("it has no number under %s; put that back, or delete the row", handout.RecordColumn)
	}
	place, isNew := strings.CutPrefix(r.word(handout.ItemColumn), handout.NewItem)
	items := parseItems(place)
	if isNew && len(items) == r.sheet.Depth-1 {
		const afterAll = 1 << 30
		items = append(items, afterAll)
	}
	r.record, r.pointer, r.isNew = int(number), r.sheet.Pointer(items), isNew
	key, isSealed := sealer.Open(r.record, r.pointer, r.cell(handout.KeyColumn).text)
	r.key = key
	switch {
	case len(items) == r.sheet.Depth && !slices.Contains(items, 0) && (isNew || isSealed):
		return nil
	case r.sheet.Depth == 0:
		return fmt.Errorf("its %s does not fit its hidden key; one was changed, or only some columns were sorted", handout.RecordColumn)
	}
	return fmt.Errorf("its %s and %s do not fit its hidden key; one was changed, or only some columns were sorted (a row that adds an item has %s under %[2]s)",
		handout.RecordColumn, handout.ItemColumn, handout.NewItem)
}

// parseItems gives 0 for what is no number of an item.
func parseItems(text string) (items []int) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, handout.ItemSeparator, " ")) {
		number, _ := strconv.Atoi(word)
		items = append(items, max(number, 0))
	}
	return items
}
