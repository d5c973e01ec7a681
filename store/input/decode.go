package input

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/schema"
)

// itemDecoder turns pieces into items. Each worker has its own, and reuses its buffers.
type itemDecoder struct {
	options *Options
	// notes is for the caller to take and clear.
	notes notes

	// answer is what the schema says of the response, or nil.
	answer *schema.Shape

	items []Item
	// rowsRead counts the rows of all lists in the piece.
	rowsRead int
	memberScanner
	rows rowParser
	row  []byte
}

func newItemDecoder(options *Options, answer *schema.Shape) *itemDecoder {
	return &itemDecoder{options: options, answer: answer, memberScanner: memberScanner{finder: newRoleFinder(options.Fields)}}
}

// decode returns the items of a piece, which are good until the next call. What cannot be
// read becomes an item too, so that it is reported and kept.
func (d *itemDecoder) decode(p *piece) []Item {
	d.items, d.rowsRead = d.items[:0], 0
	if err := d.read(p); err != nil {
		d.items, d.rowsRead = d.items[:0], 0
		d.addUnreadable(p.text, p.kind == jsonPiece, err)
	}
	for i := range d.items {
		item := &d.items[i]
		item.File, item.Line, item.Replaces = p.origin.file, p.line, p.replaces && i == 0
		if item.ID == "" {
			item.ID = p.place()
			if d.rowsRead > 1 {
				item.ID += "#" + strconv.Itoa(item.row)
			}
		}
		if p.origin.isSheet || p.kind == rowPiece { // a CSV file may have been saved from a workbook
			noteFullCell(&item.Response)
		}
	}
	return d.items
}

// place returns an id for an item that has none.
func (p *piece) place() string {
	switch {
	case p.kind == rawPiece || p.kind == filePiece:
		return p.origin.label
	case p.wrapperLine > 0:
		return p.origin.label + ":" + strconv.Itoa(p.wrapperLine) + "#" + strconv.Itoa(p.index)
	case p.index > 0:
		return p.origin.label + "#" + strconv.Itoa(p.index)
	default:
		return p.origin.label + ":" + strconv.Itoa(p.line)
	}
}

func (d *itemDecoder) addUnreadable(text []byte, mayHaveID bool, cause error) {
	item := Item{Response: engine.Response{Text: string(text), Stop: engine.StopUnreadable, Detail: cause.Error()}}
	if mayHaveID {
		item.ID = d.salvageID(text)
	}
	if _, ambiguous := errors.AsType[*ambiguity](cause); ambiguous && d.notes.ambiguous == nil {
		d.notes.ambiguous = cause
	}
	d.items = append(d.items, item)
}

// salvageID returns the id of an object that could not be read, so that the reject can be matched to its request.
func (d *itemDecoder) salvageID(text []byte) string {
	o, _ := d.scan(text) // the members before the defect are wanted
	best, _ := d.finder.pick(o.members)
	if id := best[idRole].String(); utf8.ValidString(id) {
		return id
	}
	return ""
}

func (d *itemDecoder) read(p *piece) error {
	if p.origin.whole && p.origin.file != "" { // one stray file in a folder must not stop the rest
		if err := refuseBinary(p.text); err != nil {
			return err
		}
	}
	switch {
	case p.kind == tooLargePiece:
		d.items = append(d.items, Item{Response: engine.Response{Text: string(p.text), Stop: engine.StopTooLarge}})
		return nil
	case p.kind == unreadablePiece:
		return errors.New(p.reason)
	case !utf8.Valid(p.text):
		return d.options.notUTF8()
	}
	switch p.kind {
	case streamPiece:
		d.addReplies(Item{}, p.replies)
	case rawPiece, filePiece:
		d.readFile(p)
	case rowPiece:
		return d.readRow(p)
	default:
		if p.kind == stringPiece && isJSON(p.text) {
			return d.addRow(&object{}, &picked{responseRole: memberOf(&key{}, p.text)})
		}
		if err := d.readObjects(p.text); err != nil && !d.readPrintedLine(string(p.text)) {
			return err
		}
	}
	return nil
}

// readPrintedLine takes a line that is no JSON, if it is a reply as Python prints it.
func (d *itemDecoder) readPrintedLine(line string) bool {
	_, ok := reply.ReadPrinted(line, d.answer)
	if ok {
		d.addResponse(Item{}, reply.Reply{Response: engine.Response{Text: line}})
	}
	return ok
}

func (d *itemDecoder) readFile(p *piece) {
	text := string(p.text)
	if p.kind == filePiece && d.mayWrap(p.text, startsJSON(bytes.TrimLeft(p.text, spaces))) {
		if found, ok := reply.ReadWhole(text); ok {
			d.addReplies(Item{ID: p.place()}, found)
			return
		}
	}
	d.addResponse(Item{ID: p.place()}, reply.Reply{Response: engine.Response{Text: text}})
}

func (d *itemDecoder) readRow(p *piece) (err error) {
	table := p.origin.table
	d.row, err = table.appendObject(d.row[:0], d.rows.cells(p.text, table.delimiter))
	if err != nil {
		return err
	}
	return d.readObjects(d.row)
}

// readObjects reads a line, which nearly always holds one object.
func (d *itemDecoder) readObjects(text []byte) error {
	for len(text) > 0 {
		if text[0] == '[' && isJSON(text) {
			return d.readList(text, 0)
		}
		o, err := d.scan(text)
		if err != nil {
			return err
		}
		if err := d.readObject(&o); err != nil {
			return err
		}
		text = bytes.TrimPrefix(bytes.TrimLeft(text[len(o.text):], spaces+","), utf8Mark)
	}
	return nil
}

var errNoRows = errors.New("it is not a JSON object, nor a list of rows")

// readList reads a list of rows, within depth others. A row that cannot be read costs no more than itself, unless none can.
func (d *itemDecoder) readList(list []byte, depth int) error {
	if depth == maxListDepth {
		return errNoRows
	}
	first, failure := len(d.items), errNoRows
	for _, value := range gjson.ParseBytes(list).Array() {
		text, before := []byte(value.Raw), len(d.items)
		o, err := d.scan(text)
		if err == nil {
			o.depth = depth + 1
			err = d.readObject(&o)
		}
		if err != nil {
			d.addUnreadable(text, true, err)
		}
		d.numberRow(d.items[before:])
		if _, ambiguous := errors.AsType[*ambiguity](err); err == nil || ambiguous {
			failure = nil
		}
	}
	if failure != nil {
		d.items = d.items[:first]
	}
	return failure
}

// numberRow gives the items of one row its number, unless they are from a list within it.
func (d *itemDecoder) numberRow(items []Item) {
	if len(items) == 0 || items[0].row > 0 {
		return
	}
	d.rowsRead++
	for i := range items {
		items[i].row = d.rowsRead
	}
}
