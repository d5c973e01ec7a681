package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

// describe returns an item with everything but its response.
func (d *itemDecoder) describe(o *object, best *picked) Item {
	item := Item{
		ID:           strings.TrimSpace(best[idRole].String()),
		Model:        strings.TrimSpace(best[modelRole].String()),
		FinishReason: best[reasonRole].reason(),
	}
	if source := best[sourceRole]; source != nil && source.value[0] != '"' {
		request, _ := reply.ReadRequest(`{"input":[` + string(source.value) + `]}`)
		if source.name == "request" {
			request, _ = reply.ReadRequest(string(source.value))
		}
		// The text of its turns is not all of it, so it stays a column too.
		item.Source, best[sourceRole] = cmp.Or(request.Prompt, string(source.value)), nil
		if request.Prompt != "" && source.name != "source" && source.name != "document" {
			item.Turns = request.Turns
		}
	} else {
		item.Source = source.String()
		if source != nil && strings.EqualFold(source.name, "prompt") {
			item.Turns = []reply.Turn{{Role: reply.User, Size: len(item.Source)}}
		}
	}
	item.Columns = o.otherColumns(best)
	return item
}

func (o *object) otherColumns(best *picked) []byte {
	var columns []byte
	for i := range o.members {
		m := &o.members[i]
		if m.role != noRole && (best[m.role] == m || isBlank(m.value)) {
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
			request, found, err := requests.find(item.ID)
			if err != nil {
				r.Response.Stop, r.Response.Detail = engine.StopUnreadable, err.Error()
			}
			r.Join(request)
			if !found {
				d.notes.unmatched++
			}
		}
		item.Model = cmp.Or(item.Model, r.Model)
		if item.Source == "" {
			item.Source, item.Turns = r.Prompt, r.Turns
		}
		r.StoppedBy(item.FinishReason)
		item.FinishReason, item.Response, item.Call = r.FinishReason, r.Response, r.Call
	}
}
