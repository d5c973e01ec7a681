package reply

import (
	"cmp"
	"hash/crc32"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
)

// readChat takes a chat or legacy completion, or one chunk of either.
func (s *Stream) readChat(body object, kind shape) {
	s.identify(body["id"].String(), body["model"].Str)
	s.count(body["usage"].Get("prompt_tokens").Int(), body["usage"].Get("completion_tokens").Int())
	for i, item := range items(body["choices"]) {
		fields, index := object(item.Map()), int64(i)
		if kind == chatChunk {
			index = fields["index"].Int()
		}
		c := s.choice(index)
		c.prose.add(fields["text"])
		s.readMessage(c, fields.first("message", "delta").Map(), kind == chatChunk)
		c.reason = cmp.Or(fields["finish_reason"].Str, c.reason)
	}
	s.ended = kind == chat
}

// readMessage takes an assistant's message in the chat shape, which Ollama shares.
func (s *Stream) readMessage(c *choice, message object, inFragments bool) {
	if content := message["content"]; content.Get("0.type").Exists() && content.IsArray() {
		s.readBlocks(c, content)
	} else {
		c.prose.add(content)
	}
	c.refusal.WriteString(message["refusal"].Str)
	for _, item := range items(message["tool_calls"]) {
		var call *text
		if index := item.Get("index"); inFragments && (index.Exists() || item.Get("id").Str == "") {
			call = s.callAt(c, index.Int())
		} else {
			call = s.newCall(c)
			c.byIndex = map[int64]*text{0: call} // for a server that numbers no fragment
		}
		call.add(item.Get("function.arguments"))
		call.add(item.Get("custom.input"))
	}
	if arguments := message["function_call"].Get("arguments"); arguments.Exists() {
		s.callAt(c, 0).add(arguments)
	}
}

func (s *Stream) readResponses(body object) {
	s.identify(body["id"].String(), body["model"].Str)
	s.count(body["usage"].Get("input_tokens").Int(), body["usage"].Get("output_tokens").Int())
	c := s.choice(0)
	for _, item := range items(body["output"]) {
		switch item.Get("type").Str {
		case "message":
			if item.Get("phase").Str != "commentary" {
				s.readBlocks(c, item.Get("content"))
			}
		case "function_call":
			s.newCall(c).add(item.Get("arguments"))
		case "custom_tool_call":
			s.newCall(c).add(item.Get("input"))
		}
	}
	c.reason = cmp.Or(body["incomplete_details"].Get("reason").Str, body["status"].Str)
	if body["status"].Str == "incomplete" && StopFor(c.reason) == engine.StopUnknown {
		s.Damage("the response is incomplete: " + c.reason)
	}
	s.failure = cmp.Or(describeError(body["error"]), s.failure)
	s.ended = true
}

func (s *Stream) readResponsesEvent(event object) {
	c, index := s.choice(0), event["output_index"].Int()
	switch event["type"].Str {
	case "response.created", "response.in_progress":
		s.identify(event["response"].Get("id").String(), event["response"].Get("model").Str)
	case "response.output_item.added":
		if event["item"].Get("phase").Str == "commentary" {
			if s.commentary == nil {
				s.commentary = map[int64]bool{}
			}
			s.commentary[index] = true
		}
	case "response.output_text.delta":
		if !s.commentary[index] {
			c.prose.add(event["delta"])
		}
	case "response.refusal.delta":
		c.refusal.WriteString(event["delta"].Str)
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		s.callAt(c, index).add(event["delta"])
	case "response.completed", "response.incomplete", "response.failed":
		s.endResponses(c, event["response"])
	}
}

// endResponses takes the last event's copy of the whole reply, which overrules the fragments.
func (s *Stream) endResponses(streamed *choice, body gjson.Result) {
	var whole Stream
	whole.readResponses(body.Map())
	final := whole.choice(0)
	s.identify(whole.id, whole.model)
	s.usage, s.failure, s.ended = whole.usage, cmp.Or(whole.failure, s.failure), true
	streamed.reason = final.reason
	if len(items(body.Get("output"))) == 0 {
		s.Damage(whole.damage)
		return
	}
	if passed, text := streamed.leading(), final.leading(); passed.pass != nil && passed.size > 0 {
		if passed.size == text.size && passed.sum == crc32.ChecksumIEEE([]byte(text.joined.String())) {
			text.joined.Reset() // OnText has had it all
		} else {
			s.OnReset()
		}
	}
	s.choices, s.damage = whole.choices, whole.damage
}

// leading returns the text of a choice's first response.
func (c *choice) leading() *text {
	if len(c.calls) > 0 {
		return c.calls[0]
	}
	return &c.prose
}
