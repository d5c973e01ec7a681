package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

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
		if response.rank == perhaps {
			d.notes.guessed = response.name
		}
		d.addRow(&best)
		return nil
	case best[errorField].failure() != "":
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
	response := best[responseField]
	failure := ""
	if isBlank(response.value) {
		failure = best[errorField].failure()
	}
	if failure == "" {
		best[errorField] = nil // it stays a column: a user's own parser may have written it
	}
	item := d.describe(best)
	if response.value[0] == '{' {
		if replies, ok := reply.ReadWhole(string(response.value)); ok {
			d.addReplies(item, replies)
			return
		}
	}
	r := response.reply()
	if failure != "" {
		r.Response.Stop, r.Response.Detail = engine.StopError, failure
	}
	d.addReplies(item, []reply.Reply{r})
}

// describe returns an item with everything but its response.
func (d *itemDecoder) describe(best *picked) Item {
	item := Item{
		ID:           strings.TrimSpace(best[idField].String()),
		Model:        strings.TrimSpace(best[modelField].String()),
		FinishReason: strings.TrimSpace(best[reasonField].String()),
	}
	if source := best[sourceField]; source != nil && source.value[0] != '"' {
		request, _ := reply.ReadRequest(`{"input":[` + string(source.value) + `]}`)
		if source.name == "request" {
			request, _ = reply.ReadRequest(string(source.value))
		}
		// The text of its turns is not all of it, so it stays a column too.
		item.Source, best[sourceField] = cmp.Or(request.Prompt, string(source.value)), nil
	} else {
		item.Source = source.String()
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
	for i := range replies {
		d.items = append(d.items, described)
		r, item := &replies[i], &d.items[len(d.items)-1]
		item.ID = cmp.Or(item.ID, r.ID)
		if requests := d.options.Requests; requests != nil {
			request, found := requests.byID[item.ID]
			if r.Join(request); !found {
				d.notes.unmatched++
			}
		}
		item.Model = cmp.Or(item.Model, r.Model)
		item.Source = cmp.Or(item.Source, r.Prompt)
		r.StoppedBy(item.FinishReason)
		item.FinishReason, item.Response = r.FinishReason, r.Response
	}
}
