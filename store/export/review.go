package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
	"github.com/seam/seam/store/export/internal/workbook"
	"github.com/seam/seam/store/internal/handout"
)

// This file lays out a workbook for review. Package handout describes it.

const (
	guideSheet     = "Read me"
	recordsSheet   = "Records"
	documentsSheet = "Documents"
)

// guide starts the first sheet.
var guide = [][2]string{
	{"What this is", "A program has read some documents, and a person should check these records. The sheet Records has a row for each."},
	{"1. Look", "A yellow cell may be wrong. The column What to check says why, and quotes the document. The sheet Documents has its text."},
	{"2. Correct", "Type over any value, fill an empty cell, or clear a cell that should be empty.\n" +
		"Where a correction is offered with a letter, you can put that letter under Choice instead. For several, type them all: A C."},
	{"3. Decide", "Under Decision, pick approve if the record is now right, or discard if it should not be used.\n" +
		"If you cannot tell, leave that empty. Your corrections and Your note are kept, and the record waits."},
	{"4. Send it back", "Save this file as .xlsx."},
	{"Lists", "Each list, such as the lines of an invoice, has a sheet of its own. Correct its items there, and decide on the sheet Records.\n" +
		"To take an item out, pick remove under Decision.\n" +
		"To add one, fill an empty row, with the record's number under Record and the word new under Item. It goes last; new 2 puts it before item 2."},
	{"Take care", "You may sort, filter and delete whole rows. A row that you delete is left as it was.\n" +
		"Do not change the headings, the names of the sheets, or the numbers under Record and Item."},
}

// The columns of seam's own, before and after the data. A key is not last, so that a selection of the visible columns takes it along.
var (
	recordTitle   = workbook.Column{Title: handout.RecordColumn, Width: 7}
	documentTitle = workbook.Column{Title: "Document", Width: 10}
	checkTitle    = workbook.Column{Title: "What to check", Width: 50}
	keyTitle      = workbook.Column{Title: handout.KeyColumn, IsHidden: true}

	beforeRecord = []workbook.Column{
		recordTitle, documentTitle, checkTitle,
		{Title: handout.ChoiceColumn, Width: 7, IsText: true, Options: strings.Split(handout.Letters[:6], "")},
		{Title: handout.DecisionColumn, Width: 9, IsText: true, Options: []string{handout.Approve, handout.Discard}},
	}
	afterRecord = []workbook.Column{keyTitle, {Title: handout.NoteColumn, Width: 30, IsText: true}, {Title: "File"}}
	beforeItem  = []workbook.Column{recordTitle, {Title: handout.ItemColumn, IsText: true}}
	afterItem   = []workbook.Column{
		{Title: handout.DecisionColumn, IsText: true, Options: []string{handout.Remove}}, checkTitle, keyTitle, documentTitle,
	}
)

// reviewBook is a workbook for review on its way out. It keeps its first error.
type reviewBook struct {
	tables   []*grid.Table
	manifest handout.Manifest
	sealer   handout.Sealer
	// sheets has the guide, one for each of tables, the documents and the manifest.
	sheets []*workbook.Sheet
	err    error
}

func writeForReview(ctx context.Context, j *job, w io.Writer) error {
	data := grid.New(grid.AllLists)
	if err := j.records.declare(data); err != nil {
		return err
	}
	for record, err := range j.store.Skim(ctx, j.records.Selection, j.records.Selection.Seen()) {
		if err != nil {
			return err
		}
		data.Observe(valueOrNull(record))
	}
	b := &reviewBook{tables: data.Tables(), manifest: handout.Manifest{Store: j.records.storeID, Version: j.records.Selection.Seen()}}
	defer func() { closeSheets(b.sheets) }()
	var newest *schema.Shape
	for _, s := range j.records.Schemas {
		newest = s.Root()
	}
	if err := b.open(newest); err != nil {
		return err
	}
	err := j.each(ctx, func(record *store.Record) error {
		points, err := pointsOf(ctx, j.store, record)
		if err != nil {
			return err
		}
		b.addDocument(record)
		return b.tables[0].Walk(valueOrNull(record), func(table int, items []int, row *grid.Row) error {
			b.addRow(record, points, table, items, row)
			return b.err
		})
	})
	if err != nil {
		return err
	}
	return workbook.Write(ctx, w, b.sheets)
}

func valueOrNull(record *store.Record) tree.Raw {
	return tree.Raw(cmp.Or(string(record.Value()), "null"))
}

// open starts every sheet, and fills the guide and the manifest.
func (b *reviewBook) open(root *schema.Shape) error {
	start := func(name string, frozen int, columns ...workbook.Column) {
		sheet, err := workbook.NewForm(name, columns, frozen)
		if err == nil {
			b.sheets = append(b.sheets, sheet)
		}
		b.err = cmp.Or(b.err, err)
	}
	start(guideSheet, 0, workbook.Column{Title: "How to review", Width: 20}, workbook.Column{Width: 120})
	taken, help := takenNames(guideSheet, recordsSheet, documentsSheet, handout.ManifestSheet), slices.Clone(guide)
	for _, table := range b.tables {
		sheet, before, after := handout.Sheet{Name: recordsSheet, Path: table.Root.Path, Depth: table.Depth}, beforeRecord, afterRecord
		if table.Depth > 0 {
			sheet.Name, before, after = distinctName(taken, listName(table), workbook.FitName), beforeItem, afterItem
		}
		columns := slices.Clone(before)
		for i, title := range dataTitles(table) {
			cell := table.Cells[i]
			shape, _ := root.Lookup(cell.Path) // a key that the schema lacks has no shape
			isText := cell.Types&schema.String != 0 && cell.Types&(schema.Number|schema.Integer) == 0 && cell.Format != dateFormat
			columns = append(columns, workbook.Column{Title: title, IsText: isText, Options: membersOf(shape)})
			sheet.Columns = append(sheet.Columns, handout.Column{Title: title, Pointer: string(cell.Path[len(sheet.Path):])})
			if meaning := shape.Description(); meaning != "" && !strings.EqualFold(meaning, strings.ReplaceAll(title, "_", " ")) {
				help = append(help, [2]string{"Column " + title, meaning})
			}
		}
		start(sheet.Name, len(before), append(columns, after...)...)
		b.manifest.Sheets = append(b.manifest.Sheets, sheet)
	}
	start(documentsSheet, 0, recordTitle, documentTitle, workbook.Column{Title: "Text", Width: 140, IsCode: true})
	start(handout.ManifestSheet, 0, workbook.Column{Title: "seam reads this sheet. Leave it as it is."})
	if b.err != nil {
		return b.err
	}
	for _, line := range help {
		b.endRow(b.sheets[0], line[:]...)
	}
	const charactersInCell = 16_000
	manifest, last := handout.Encode(b.manifest), b.sheets[len(b.sheets)-1]
	for piece := range slices.Chunk([]byte(manifest), charactersInCell) {
		b.endRow(last, string(piece))
	}
	last.Hide()
	b.sealer = handout.NewSealer(manifest)
	return b.err
}

func takenNames(names ...string) map[string]bool {
	taken := map[string]bool{}
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}
	return taken
}

// dataTitles names a table's cells, so that none can be taken for another or for a column of seam's.
func dataTitles(table *grid.Table) []string {
	titles, taken := dottedNames(table.Root, table.Cells, ""), map[string]bool{}
	for _, column := range slices.Concat(beforeRecord, afterRecord, beforeItem, afterItem) {
		taken[strings.ToLower(column.Title)] = true
	}
	for i, title := range titles {
		titles[i] = distinctName(taken, title, func(name, suffix string) string {
			return cmp.Or(handout.Visible(name), "value") + suffix
		})
	}
	return titles
}

func membersOf(shape *schema.Shape) (members []string) {
	for _, member := range shape.Enum() {
		if member.Text != "" {
			members = append(members, member.Text)
		}
	}
	return members
}

func (b *reviewBook) addRow(record *store.Record, points []point, table int, items []int, row *grid.Row) {
	sheet, layout := b.sheets[1+table], &b.manifest.Sheets[table]
	pointer := layout.Pointer(items)
	sheet.Number(strconv.Itoa(record.Number))
	if table == 0 {
		b.addTexts(sheet, record.ID, describe(points), "", "")
	} else {
		points = slices.DeleteFunc(slices.Clone(points), func(p point) bool { return !p.marks || !tree.Path(pointer).Contains(tree.Path(p.pointer)) })
		b.addTexts(sheet, strings.ReplaceAll(strings.Trim(fmt.Sprint(items), "[]"), " ", handout.ItemSeparator))
	}
	for i, cell := range row.Cells {
		place := tree.Path(pointer + layout.Columns[i].Pointer)
		if slices.ContainsFunc(points, func(p point) bool { return p.marks && place.Overlaps(tree.Path(p.pointer)) }) {
			sheet.Mark()
		}
		// A time stays text, since a cell has no room for its zone.
		format := b.tables[table].Cells[i].Format
		if format != dateFormat {
			format = ""
		}
		cell.Text = handout.Shown(cell.Text)
		b.err = cmp.Or(b.err, addCell(record, sheet, string(place), format, cell))
	}
	if table == 0 {
		key := handout.Key{Value: handout.SumOf(record), Choices: choicesOf(points)}
		b.err = cmp.Or(b.err, sheet.Text(b.sealer.Seal(record.Number, pointer, key)))
		b.endRow(sheet, record.Note, record.SourceName)
	} else {
		b.endRow(sheet, "", describe(points), b.sealer.Seal(record.Number, pointer, handout.Key{}), record.ID)
	}
}

// addDocument gives a reviewer who has no other copy the start of the source, and a response that could not be read for certain.
func (b *reviewBook) addDocument(record *store.Record) {
	// A row is at most 409 points high, so a long text takes several.
	const mostCharacters, linesInRow = 50_000, 20
	sheet, text := b.sheets[len(b.sheets)-2], tree.Shorten(record.Source, mostCharacters)
	if len(handout.Faults(record)) > 0 {
		text += "\n\nThe program answered:\n" + tree.Shorten(record.Response.Text, mostCharacters)
	}
	lines := slices.Collect(strings.Lines(strings.Trim(strings.ReplaceAll(text, "\f", "\n"), "\n")))
	for piece := range slices.Chunk(lines, linesInRow) {
		sheet.Number(strconv.Itoa(record.Number))
		b.endRow(sheet, record.ID, strings.TrimSuffix(strings.Join(piece, ""), "\n"))
	}
}

func (b *reviewBook) addTexts(sheet *workbook.Sheet, texts ...string) {
	for _, text := range texts {
		if text == "" {
			sheet.Skip()
		} else {
			b.err = cmp.Or(b.err, sheet.Text(handout.Shown(text)))
		}
	}
}

// endRow adds a row's last cells.
func (b *reviewBook) endRow(sheet *workbook.Sheet, texts ...string) {
	if sheet.IsFull() {
		b.err = cmp.Or(b.err, errSheetFull("there are too many rows to review"))
	}
	b.addTexts(sheet, texts...)
	b.err = cmp.Or(b.err, sheet.EndRow())
}
