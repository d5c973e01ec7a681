package reply

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/tree"
)

// The Python SDK dumps Gemini's keys in snake case, so each is looked for in both spellings.

func isGemini(body object) bool {
	first := object(body["candidates"].Get("0").Map())
	return first["content"].Get("parts").IsArray() || first.first("finishReason", "finish_reason").Exists() ||
		body.first("promptFeedback", "prompt_feedback", "usageMetadata").IsObject()
}

func blockReason(body object) string {
	return object(body.first("promptFeedback", "prompt_feedback").Map()).first("blockReason", "block_reason").Str
}

// geminiEnds reports whether a body is a whole reply, or the last chunk of one.
func geminiEnds(body object) bool {
	for _, candidate := range items(body["candidates"]) {
		if object(candidate.Map()).first("finishReason", "finish_reason").Exists() {
			return true
		}
	}
	return blockReason(body) != ""
}

func (s *Stream) readGemini(body object) {
	s.identify(body.first("responseId", "response_id").Str, body.first("modelVersion", "model_version").Str)
	usage := object(body.first("usageMetadata", "usage_metadata").Map())
	s.count(usage.first("promptTokenCount", "prompt_token_count").Int(), usage.first("candidatesTokenCount", "candidates_token_count").Int())
	if reason := blockReason(body); reason != "" {
		c := s.choice(0)
		c.reason = reason
		c.refusal.WriteString("the prompt was blocked: " + reason)
	}
	for i, candidate := range items(body["candidates"]) {
		fields, index := object(candidate.Map()), int64(i)
		if fields.has("index") {
			index = fields["index"].Int()
		}
		c := s.choice(index)
		for _, part := range items(fields["content"].Get("parts")) {
			s.readPart(c, part.Map())
		}
		c.reason = cmp.Or(geminiReason(fields.first("finishReason", "finish_reason")), c.reason)
		c.explanation = fields.first("finishMessage", "finish_message").Str
	}
	s.ended = s.allStopped()
}

// geminiReason also takes the numbers that Protobuf writes for the two reasons that matter.
func geminiReason(value gjson.Result) string {
	return cmp.Or(map[string]string{"1": "STOP", "2": "MAX_TOKENS"}[value.Raw], describeReason(value))
}

// isInteraction recognises a reply of the Interactions API, which the SDKs save without its "object".
func isInteraction(body object) bool {
	return body["status"].Type == gjson.String &&
		(body["object"].Str == "interaction" || body["steps"].Get(`#(type=="model_output")`).Exists())
}

// readInteraction takes the steps since the model was last given anything. Early versions have only "outputs".
func (s *Stream) readInteraction(body object) {
	s.identify(body["id"].String(), body["model"].Str)
	c, steps := s.choice(0), items(body["steps"])
	s.readBlocks(c, body["outputs"])
	start := len(steps)
	for start > 0 && !slices.Contains([]string{"user_input", "function_result"}, steps[start-1].Get("type").Str) {
		start--
	}
	for _, step := range steps[start:] {
		switch step.Get("type").Str {
		case "model_output":
			s.readBlocks(c, step.Get("content"))
			s.failure = cmp.Or(describeError(step.Get("error")), s.failure)
		case "function_call":
			s.newCall(c).add(step.Get("arguments"))
		}
	}
	c.reason, s.ended = body["status"].Str, true
}

func (s *Stream) readPart(c *choice, part object) {
	if part["thought"].Bool() {
		return
	}
	c.prose.add(part["text"])
	call := part.first("functionCall", "function_call")
	if !call.IsObject() || isEmpty(call) && c.partial == nil {
		return
	}
	fields := object(call.Map())
	if fields.has("args") && len(items(fields.first("partialArgs", "partial_args"))) == 0 {
		s.newCall(c).add(fields["args"])
		return
	}
	if c.partial == nil {
		c.partial = &partialCall{into: s.newCall(c), value: tree.Node{Kind: tree.Object}}
	}
	for _, argument := range items(fields.first("partialArgs", "partial_args")) {
		if !c.partial.add(argument.Map()) {
			s.Damage("a fragment of the tool call could not be placed")
		}
	}
	if !fields.first("willContinue", "will_continue").Bool() {
		c.endPartialCall()
	}
}

// partialCall is a function call whose arguments arrive one value, or part of a string, at a time.
type partialCall struct {
	into  *text
	value tree.Node
	// open is the string that the next fragment continues, and openPath is its place.
	open     *text
	openPath string
}

// pathStep matches one step of the JSONPath that places an argument: .key, [3] or ['key'].
var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d+)\]|\['([^'\\]*)'\]|\["([^"\\]*)"\])`)
})

func (p *partialCall) add(argument object) bool {
	path := argument.first("jsonPath", "json_path").Str
	node := p.place(path)
	if node == nil {
		return false
	}
	number, truth := argument.first("numberValue", "number_value"), argument.first("boolValue", "bool_value")
	piece := argument.first("stringValue", "string_value")
	switch {
	case number.Type == gjson.Number:
		node.Kind, node.Text = tree.Number, number.Raw
	case truth.IsBool():
		node.Kind, node.Text = tree.Bool, truth.Raw
	case piece.Type != gjson.String && (argument["nullValue"].Exists() || argument.has("null_value")):
		// Protobuf writes its null as null, and so does a dump for each key that is not set.
		node.Kind = tree.Null
	default:
		if p.open == nil || p.openPath != path {
			p.open, p.openPath = &text{}, path
			p.open.write(node.Text)
		}
		p.open.add(piece)
		node.Kind, node.Text = tree.String, p.open.joined.String()
		return !p.open.flawed && (p.open.held == "" || argument.first("willContinue", "will_continue").Bool())
	}
	return true
}

// place returns the value at a JSONPath, making it and its parents as needed, or nil.
func (p *partialCall) place(path string) *tree.Node {
	const maxSteps = 128
	rest, ok := strings.CutPrefix(path, "$")
	node := &p.value
	for steps := 0; ok && rest != "" && steps < maxSteps; steps++ {
		step := pathStep().FindStringSubmatch(rest)
		if step == nil {
			return nil
		}
		key, index := cmp.Or(step[1], step[3], step[4]), step[2]
		node = child(node, key, index)
		if node == nil {
			return nil
		}
		rest = rest[len(step[0]):]
	}
	if !ok || rest != "" || node.IsContainer() {
		return nil
	}
	return node
}

// child returns a list's item if index is given, else an object's member. It adds one that is next in order.
func child(parent *tree.Node, key, index string) *tree.Node {
	kind := tree.Object
	if index != "" {
		kind = tree.Array
	}
	if parent.Kind != kind && parent.Kind != tree.Null {
		return nil
	}
	parent.Kind = kind
	if member := parent.Member(key); member != nil {
		return member
	}
	at := len(parent.Children)
	if kind == tree.Array {
		wanted, err := strconv.Atoi(index)
		if err != nil || wanted > at {
			return nil
		}
		at = wanted
	}
	if at == len(parent.Children) {
		parent.Children = append(parent.Children, tree.Node{Key: key})
	}
	return &parent.Children[at]
}

func (c *choice) endPartialCall() {
	if c.partial != nil {
		c.partial.into.write(string(c.partial.value.JSON()))
		c.partial = nil
	}
}
