package input

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
)

// maxListDepth bounds the lists of rows within rows. OpenTelemetry has three.
const maxListDepth = 4

// readObject adds the items of an object.
func (d *itemDecoder) readObject(o *object) error {
	best, tie := d.finder.pick(o.members)
	d.finder.pickNested(&best, o.text)
	d.finder.pickLangExtract(&best, o)
	response := best[responseRole]
	if d.finder.given[responseRole] == "" && (tie != nil || !o.isPlain(response)) {
		if replies, ok := reply.Read(o.forReply(o.text)); ok {
			d.addReplies(d.describeReply(o), replies)
			return nil
		}
	}
	switch {
	case tie != nil:
		return tie
	case response != nil && (response.rank < perhaps || response.value[0] == '"' || best[idRole] != nil):
		if response.rank == perhaps {
			d.notes.guessed = response.name
		}
		lacksReason := best[reasonRole] == nil && d.finder.given[reasonRole] == ""
		if lacksReason && response.value[0] == '"' && slices.ContainsFunc(o.members, mayHoldReason) {
			best[reasonRole] = memberOf(&key{}, []byte(tree.Quote(reply.ReasonBeside(o.forReply(o.text), response.String()))))
		}
		first := len(d.items)
		err := d.addRow(o, &best)
		describeForClient(d.items[first:], best[clientRole])
		return err
	}
	return d.readWithoutResponse(o, &best)
}

// describeForClient applies the member Fields.Client to the items of its line. In it, "source_file" is the path of
// the document, and "invalid" has for each item the reason that the client's own validation refused it, or null.
func describeForClient(items []Item, said *member) {
	if said == nil {
		return
	}
	file, reasons := gjson.GetBytes(said.value, "source_file").Str, gjson.GetBytes(said.value, "invalid").Array()
	for i := range items {
		items[i].SourceName = file
		if i < len(reasons) && reasons[i].Str != "" {
			items[i].Response.Stop, items[i].Response.Detail = engine.StopInvalid, reasons[i].Str
		}
	}
}

func mayHoldReason(m member) bool {
	return startsJSON(m.value) && bytes.Contains(m.value, []byte(`eason"`))
}

// isPlain reports whether an object is surely a user's row, so that no provider's shape need be tried.
func (o *object) isPlain(response *member) bool {
	if response == nil || slices.ContainsFunc(o.members, func(m member) bool { return m.showsReply }) {
		return false
	}
	// Beside a response, the last turn of a conversation is more likely the right answer than the model's.
	return response.rank < perhaps && response.value[0] == '"' || o.named("messages") != nil
}

// isInspectSample reports whether a row is from Inspect's log. There an error means that the run broke
// off, so that any output may be only a step on the way to the answer.
func (o *object) isInspectSample() bool { return o.named("epoch") != nil && o.named("target") != nil }

func (d *itemDecoder) readWithoutResponse(o *object, best *picked) error {
	names := make([]string, len(o.members))
	var list []byte
	for i, m := range o.members {
		names[i] = m.name
		if m.value[0] == '[' && slices.Contains(listNames, foldKey(m.name)) {
			list = m.text
		}
	}
	if _, ok := reply.ReadRequest(string(o.text)); ok && slices.Contains(names, "custom_id") || slices.Contains(names, "requests") {
		if best[errorRole].failure() == "" {
			return errors.New("it is a request, not a response; give its file with --requests")
		}
	}
	missing := errors.New(d.finder.missingResponse("field", names))
	found, ok, err := reply.Found{Rows: string(list)}, list != nil, error(nil)
	if !ok {
		found, ok, err = reply.Find(o.forReply(o.text))
	}
	switch {
	case ok && found.Rows != "":
		if err := d.addFound(o, d.describe(o, best), found); !errors.Is(err, errNoRows) {
			return err
		}
	case best[errorRole].failure() != "":
		best[responseRole] = &member{value: []byte("null")}
		return d.addRow(o, best)
	case d.finder.given[responseRole] != "":
	case err != nil:
		return reworded(err, "")
	case ok:
		d.notes.guessed = found.Path
		o.members = slices.DeleteFunc(o.members, func(m member) bool { return m.name == found.Path })
		*best, _ = d.finder.pick(o.members)
		d.finder.pickNested(best, o.text)
		best[responseRole] = nil
		return d.addFound(o, d.describe(o, best), found)
	}
	return missing
}

// listNames are the keys under which a list is taken for rows, whatever is in it.
var listNames = []string{"data", "results", "responses", "records", "rows", "samples", "inlinedresponses"}

// reworded gives the places in an error of reply.Find as --response-field takes them.
func reworded(err error, column string) error {
	places, ok := errors.AsType[*reply.AmbiguousError](err)
	if !ok {
		return err
	}
	from := func(path string) string { return strings.Trim(column+"."+path, ".") }
	return &ambiguity{from(places.Paths[0]), from(places.Paths[1])}
}

// addFound adds what a row was found to wrap.
func (d *itemDecoder) addFound(o *object, described Item, found reply.Found) error {
	if found.Rows == "" {
		d.addReplies(described, found.Replies)
		return nil
	}
	first := len(d.items)
	if err := d.readList([]byte(found.Rows), o.depth); err != nil {
		return err
	}
	// The row's own id is that of one call, and not that of a whole job.
	if inner := d.items[first:]; len(inner) == 1 {
		inner[0].ID = cmp.Or(inner[0].ID, described.ID)
		if inner[0].Source == "" {
			inner[0].Source, inner[0].Turns = described.Source, described.Turns
		}
	}
	return nil
}

// describeReply returns what the user has put beside a provider's own members.
func (d *itemDecoder) describeReply(o *object) Item {
	o.members = slices.DeleteFunc(o.members, func(m member) bool {
		isUsers := m.name == "custom_id" || m.name == "key" || m.role == idRole && d.finder.given[idRole] != ""
		return m.provider && !isUsers || isBlank(m.value)
	})
	best, _ := d.finder.pick(o.members)
	d.finder.pickNested(&best, o.text)
	best[responseRole], best[errorRole] = nil, nil
	return d.describe(o, &best)
}

func (d *itemDecoder) addRow(o *object, best *picked) error {
	response := best[responseRole]
	failure := ""
	if best[errorRole] != nil && (response.isAbsent() || o.isInspectSample()) {
		failure = best[errorRole].failure()
	}
	if failure == "" {
		best[errorRole] = nil // it stays a column: a user's own parser may have written it
	}
	item := d.describe(o, best)
	// An SDK's object is never the answer itself, whatever keys it shares with the schema.
	isSDKs := best[clientRole] != nil && gjson.GetBytes(best[clientRole].value, "from_sdk").Bool()
	if isSDKs || failure == "" && d.mayWrap(response.text, startsJSON(response.value)) {
		text := response.String()
		if startsJSON(response.value) { // a NaN elsewhere in the row changes nothing inside a string
			text = o.forReply(response.text)
		}
		switch found, ok, err := reply.FindInAnswer(text); {
		case err != nil:
			return reworded(err, response.name)
		case ok && (startsJSON(response.value) || !found.IsBare()): // the model may have written that, so it is for the engine to repair
			return d.addFound(o, item, found)
		case isSDKs:
			d.addReplies(item, reply.ReadParts(text))
			return nil
		}
	}
	r := response.reply()
	if failure != "" {
		r.Response.Stop, r.Response.Detail = engine.StopError, failure
	}
	d.addResponse(item, r)
	return nil
}

// mayWrap reports whether a response could be a reply, or hold one.
func (d *itemDecoder) mayWrap(response []byte, parsed bool) bool {
	return (parsed || reply.MayWrap(response)) && !reply.IsAnswer(string(response), d.answer)
}

// addResponse adds an item for a response. A reply that Python has printed is left for the engine to
// open, so that the record keeps its text, unless it holds several responses.
func (d *itemDecoder) addResponse(described Item, r reply.Reply) {
	printed, ok := reply.ReadPrinted(r.Response.Text, d.answer)
	if len(printed) > 1 && r.Response.Stop == engine.StopUnknown {
		d.addReplies(described, printed)
		return
	}
	if ok {
		r.Model = printed[0].Model
	}
	d.addReplies(described, []reply.Reply{r})
}
