package reply

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/internal/python"
	"github.com/seam/seam/engine/schema"
)

// ReadPrinted is ReadWhole for a reply, or a part of one, as Python prints it. answer is as in IsAnswer.
func ReadPrinted(text string, answer *schema.Shape) ([]Reply, bool) {
	opening := python.Opens(text)
	hasSign := func(sign []byte) bool { return strings.Contains(text, string(sign)) }
	if opening == python.Other || opening == python.Dict && !slices.ContainsFunc(signs, hasSign) {
		return nil, false
	}
	root, ok := python.Parse(text)
	if !ok {
		return nil, false
	}
	body := string(root.JSON())
	if IsAnswer(body, answer) {
		return nil, false
	}
	// No model writes an SDK's classes, so with them even a bare message is one that was logged.
	found, _, _ := find(body, search{inAnswer: opening == python.Dict, underOutput: true})
	replies := found.Replies
	switch {
	case opening == python.Dict && found.IsBare():
		return nil, false
	case opening == python.Object && len(replies) == 0:
		replies = readParts(body)
	}
	for i := range replies {
		if r := &replies[i].Response; (replies[i].Parsed || r.Text == python.Unknown) && strings.Contains(r.Text, python.Unknown) {
			*r = Response{Stop: StopUnreadable, Detail: "Python printed the reply without a part of its answer; save it as JSON, as model_dump_json() does"}
		}
	}
	return replies, len(replies) > 0
}

// readParts takes a reply's choices, or a message's blocks or tool calls, without what was around them.
func readParts(body string) []Reply {
	content := gjson.Parse(body)
	if content.IsObject() {
		content = gjson.Parse("[" + body + "]")
	}
	if content.Get("0.message").IsObject() && isChoice(content.Get("0")) {
		replies, _ := readBody(object{"choices": content}, chat)
		return replies
	}
	holdsAnswer := func(item gjson.Result) bool {
		return isCall(item) || slices.Contains([]string{"text", "output_text"}, item.Get("type").Str)
	}
	if !slices.ContainsFunc(items(content), holdsAnswer) {
		return nil
	}
	var stream Stream
	stream.readLoneMessage(object{"content": content})
	return stream.Replies()
}

// IsAnswer reports whether a schema, which may be nil, asks for most of the keys of a JSON value, or of
// its first item. It is then the answer itself, however like a reply it looks.
func IsAnswer(json string, wanted *schema.Shape) bool {
	value := gjson.Parse(json)
	if value.IsArray() {
		value = value.Get("0")
	}
	if wanted.WantsList() {
		wanted = wanted.Item(0)
	}
	named, others := 0, 0
	value.ForEach(func(key, _ gjson.Result) bool {
		if _, ok := wanted.Property(key.Str); ok {
			named++
		} else {
			others++
		}
		return true
	})
	return named > others
}
