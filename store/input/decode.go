package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

const notUTF8 = "some bytes are not valid in the encoding; name the file's own with --encoding, such as windows-1252"

// A repeated key or a lone surrogate in a response is for the engine to judge, and elsewhere it does no harm.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// itemDecoder turns pieces into items. Each worker has its own, and reuses its buffers.
type itemDecoder struct {
	options *Options
	finder  *fieldFinder
	// unmatched counts the items that Options.Requests has no request for.
	unmatched int

	items   []Item
	members []member
	json    jsontext.Decoder
	unread  bytes.Buffer
	rows    rowParser
	row     []byte
	scratch []byte
}

func newItemDecoder(options *Options) *itemDecoder {
	return &itemDecoder{options: options, finder: newFieldFinder(options.Fields)}
}

// decode returns the items of a piece, which are good until the next call. What cannot be
// read becomes an item too, so that it is reported and kept.
func (d *itemDecoder) decode(p *piece) []Item {
	d.items = d.items[:0]
	if err := d.read(p); err != nil {
		d.items = append(d.items[:0], Item{
			ID:       d.salvageID(p),
			Response: engine.Response{Text: string(p.text), Stop: engine.StopUnreadable, Detail: err.Error()},
		})
	}
	for i := range d.items {
		item := &d.items[i]
		item.File, item.Line, item.Replaces = p.origin.file, p.line, p.replaces && i == 0
		if item.ID == "" {
			item.ID = p.place()
		}
	}
	return d.items
}

// place returns an id for an item that has none.
func (p *piece) place() string {
	switch {
	case p.kind == rawPiece || p.kind == filePiece:
		return p.origin.label
	case p.index > 0:
		return p.origin.label + "#" + strconv.Itoa(p.index)
	default:
		return p.origin.label + ":" + strconv.Itoa(p.line)
	}
}

// salvageID returns the id of an object that could not be read, so that the reject can be matched to its request.
func (d *itemDecoder) salvageID(p *piece) string {
	if p.kind != jsonPiece && p.kind != listItemPiece || !bytes.HasPrefix(p.text, []byte("{")) {
		return ""
	}
	_, _ = d.scan(p.text) // the members before the defect are wanted
	best, _ := d.finder.pick(d.members)
	if id := d.text(best[idField]); utf8.ValidString(id) {
		return id
	}
	return ""
}

func (d *itemDecoder) read(p *piece) error {
	switch {
	case p.kind == tooLargePiece:
		d.items = append(d.items, Item{Response: engine.Response{Text: string(p.text), Stop: engine.StopTooLarge}})
		return nil
	case p.kind == unreadablePiece:
		return errors.New(p.reason)
	case !utf8.Valid(p.text):
		return errors.New(notUTF8)
	}
	switch p.kind {
	case streamPiece:
		d.addReplies(Item{}, p.replies)
	case rawPiece, filePiece:
		d.readFile(p)
	case rowPiece:
		return d.readRow(p)
	default:
		if p.kind == listItemPiece && p.text[0] == '"' && isJSON(p.text) {
			d.addReplies(Item{}, []reply.Reply{{Response: d.response(p.text, "")}})
			return nil
		}
		return d.readObjects(p.text)
	}
	return nil
}

func (d *itemDecoder) readFile(p *piece) {
	text := string(p.text)
	replies := []reply.Reply{{Response: engine.Response{Text: text}}}
	if p.kind == filePiece {
		if found, ok := reply.ReadWhole(text); ok {
			replies = found
		}
	}
	d.addReplies(Item{ID: p.place()}, replies)
}

func (d *itemDecoder) readRow(p *piece) (err error) {
	table := p.origin.table
	if d.row, err = table.appendObject(d.row[:0], d.rows.cells(p.text, table.delimiter)); err != nil {
		return err
	}
	return d.readObjects(d.row)
}

// readObjects reads a line, which nearly always holds one object.
func (d *itemDecoder) readObjects(text []byte) error {
	for len(text) > 0 {
		if text[0] == '[' && isJSON(text) {
			return d.readList(text)
		}
		size, err := d.scan(text)
		if err != nil {
			return err
		}
		if err := d.readObject(text[:size], true); err != nil {
			return err
		}
		text = bytes.TrimPrefix(bytes.TrimLeft(text[size:], spaces+","), utf8Mark)
	}
	return nil
}

var errNotObject = errors.New("it is not a JSON object")

func (d *itemDecoder) readList(list []byte) error {
	objects := gjson.ParseBytes(list).Array()
	if len(objects) == 0 {
		return errNotObject
	}
	for _, value := range objects {
		object := []byte(value.Raw)
		if _, err := d.scan(object); err != nil {
			return err
		}
		if err := d.readObject(object, false); err != nil {
			return err
		}
	}
	return nil
}

// scan checks the object that starts text, puts its members in d.members, and returns its size.
func (d *itemDecoder) scan(text []byte) (int, error) {
	d.members = d.members[:0]
	if text[0] != '{' {
		return 0, errNotObject
	}
	d.unread = *bytes.NewBuffer(text) // the decoder reads a bytes.Buffer in place
	d.json.Reset(&d.unread, lenient...)
	_, err := d.json.ReadToken()
	for err == nil && d.json.PeekKind() != '}' {
		var name, value jsontext.Value
		if name, err = d.json.ReadValue(); err != nil {
			break
		}
		key := d.finder.key(name)
		if value, err = d.json.ReadValue(); err == nil {
			end := int(d.json.InputOffset())
			d.members = append(d.members, member{key, text[end-len(value) : end]})
		}
	}
	if err == nil {
		_, err = d.json.ReadToken()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, errors.New("the JSON object is cut off")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return 0, fmt.Errorf("it is not valid JSON: at byte %d, %w", syntax.ByteOffset+1, syntax.Err)
	}
	return int(d.json.InputOffset()), err
}

// readObject reads the object whose members were just scanned.
func (d *itemDecoder) readObject(object []byte, mayWrap bool) error {
	best, tie := d.finder.pick(d.members)
	d.finder.pickNested(&best, object)
	response := best[responseField]
	if d.finder.given[responseField] == "" && (tie != nil || !d.isPlain(response)) {
		if replies, ok := reply.Read(string(object)); ok {
			d.addReplies(d.describeReply(object), replies)
			return nil
		}
	}
	switch {
	case tie != nil:
		return tie
	case response != nil && (response.rank < perhaps || response.value[0] == '"' || best[idField] != nil):
		d.addRow(&best)
		return nil
	case reply.DescribeError(d.raw(best[errorField])) != "":
		best[responseField] = &member{value: []byte("null")}
		d.addRow(&best)
		return nil
	}
	return d.readWithoutResponse(object, mayWrap)
}

// isPlain reports whether an object is surely a user's row, so that no provider's shape need be tried.
func (d *itemDecoder) isPlain(response *member) bool {
	if response == nil || slices.ContainsFunc(d.members, func(m member) bool { return m.hint }) {
		return false
	}
	// Beside a response, the last turn of a conversation is more likely the right answer than the model's.
	return response.rank < perhaps && response.value[0] == '"' ||
		slices.ContainsFunc(d.members, func(m member) bool { return m.name == "messages" })
}

func (d *itemDecoder) readWithoutResponse(object []byte, mayWrap bool) error {
	names := make([]string, len(d.members))
	var list []byte
	for i, m := range d.members {
		names[i] = m.name
		if m.value[0] == '[' && slices.Contains([]string{"data", "results", "responses", "records", "rows", "inlinedresponses"}, foldKey(m.name)) {
			list = m.value
		}
	}
	if _, ok := reply.ReadRequest(string(object)); ok && slices.Contains(names, "custom_id") || slices.Contains(names, "requests") {
		return errors.New("it is a request, not a response; give its file with --requests")
	}
	if mayWrap && list != nil && d.readList(list) == nil {
		return nil
	}
	return errors.New(d.finder.missingResponse("field", names))
}

// describeReply returns what the user has put beside a provider's own members.
func (d *itemDecoder) describeReply(object []byte) Item {
	d.members = slices.DeleteFunc(d.members, func(m member) bool {
		isUsers := m.name == "custom_id" || m.name == "key" || m.field == idField && d.finder.given[idField] != ""
		return m.provider && !isUsers || isBlank(m.value)
	})
	best, _ := d.finder.pick(d.members)
	d.finder.pickNested(&best, object)
	best[responseField], best[errorField] = nil, nil
	return d.describe(&best)
}

func (d *itemDecoder) addRow(best *picked) {
	value := best[responseField].value
	failure := ""
	if isBlank(value) {
		failure = reply.DescribeError(d.raw(best[errorField]))
	}
	if failure == "" {
		best[errorField] = nil // it stays a column: a user's own parser may have written it
	}
	item := d.describe(best)
	if value[0] == '{' {
		if replies, ok := reply.ReadWhole(string(value)); ok {
			d.addReplies(item, replies)
			return
		}
	}
	response := d.response(value, item.FinishReason)
	if failure != "" {
		response.Stop, response.Detail = engine.StopError, failure
	}
	d.addReplies(item, []reply.Reply{{Response: response}})
}

func (d *itemDecoder) response(value []byte, reason string) engine.Response {
	text, sound := unquote(&d.scratch, value)
	response := reply.Ending(string(text), reason)
	switch {
	case !sound:
		response.Stop, response.Detail = engine.StopUnreadable, reply.HalfCharacter
	case response.Stop == engine.StopLimit && value[0] != '"' && len(text) > 0:
		// Something closed this value after the model stopped, and may have dropped its end.
		response.Stop, response.Detail = engine.StopCutOff, "it was parsed from a response that stopped at "+reason
	}
	return response
}

// describe returns an item with everything but its response.
func (d *itemDecoder) describe(best *picked) Item {
	item := Item{
		ID:           strings.TrimSpace(d.text(best[idField])),
		Model:        strings.TrimSpace(d.text(best[modelField])),
		FinishReason: strings.TrimSpace(d.text(best[reasonField])),
	}
	if source := best[sourceField]; source != nil && source.value[0] != '"' {
		request, _ := reply.ReadRequest(`{"input":[` + string(source.value) + `]}`)
		if source.name == "request" {
			request, _ = reply.ReadRequest(string(source.value))
		}
		// The text of its turns is not all of it, so it stays a column too.
		item.Source, best[sourceField] = cmp.Or(request.Prompt, string(source.value)), nil
	} else if !d.options.SkipSources {
		item.Source = d.text(source)
	}
	item.Columns = d.otherColumns(best)
	return item
}

func (d *itemDecoder) otherColumns(best *picked) []byte {
	var columns []byte
	for i := range d.members {
		m := &d.members[i]
		if m.field != noField && (best[m.field] == m || isBlank(m.value)) {
			continue
		}
		columns = append(append(tree.AppendString(append(columns, ','), m.name), ':'), compacted(m.value)...)
	}
	if columns == nil {
		return nil
	}
	columns[0] = '{'
	return append(columns, '}')
}

func compacted(value []byte) []byte {
	if value[0] != '{' && value[0] != '[' {
		return value
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it has been checked
	return compact.Bytes()
}

// addReplies adds an item for each reply. What the user says of it wins over what the provider says.
func (d *itemDecoder) addReplies(described Item, replies []reply.Reply) {
	for _, r := range replies {
		item := described
		item.ID = cmp.Or(item.ID, r.ID)
		if requests := d.options.Requests; requests != nil {
			request, found := requests.byID[item.ID]
			if r.Join(request); !found {
				d.unmatched++
			}
		}
		item.Model = cmp.Or(item.Model, r.Model)
		item.Source = cmp.Or(item.Source, r.Prompt)
		item.FinishReason = cmp.Or(r.FinishReason, item.FinishReason)
		item.Response = r.Response
		d.items = append(d.items, item)
	}
}

func (d *itemDecoder) text(m *member) string {
	if m == nil {
		return ""
	}
	text, _ := unquote(&d.scratch, m.value) // half a character stays in sight, as its escape
	return string(text)
}

func (d *itemDecoder) raw(m *member) string {
	if m == nil {
		return ""
	}
	return string(m.value)
}
