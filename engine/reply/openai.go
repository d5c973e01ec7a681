package reply

import (
	"cmp"
	"hash/crc32"

	"github.com/tidwall/gjson"
)

// readChat takes a chat or legacy completion, or one chunk of either.
func (s *Stream) readChat(body object, kind shape) {
	s.identify(body["id"].String(), body["model"].Str)
	if kind == chatChunk && len(items(body["choices"])) > 0 {
		s.noteChunkID(body["id"].String())
	}
	s.count(body["usage"].Get("prompt_tokens").Int(), body["usage"].Get("completion_tokens").Int())
	for i, item := range items(body["choices"]) {
		fields, index := object(item.Map()), int64(i)
		if kind == chatChunk {
			index = fields["index"].Int()
		}
		c := s.choice(index)
		if !s.keepsID && c.leading().size > 0 && opensMessage(fields) {
			s.Damage(Mixed)
		}
		c.prose.add(fields["text"])
		s.readMessage(c, fields.first("message", "delta").Map(), kind == chatChunk)
		c.reason = cmp.Or(fields.reason(), c.reason)
		s.failure = cmp.Or(describeError(fields["error"]), s.failure) // as OpenRouter reports one
	}
	s.ended = kind == chat
}

// continuesChat reports whether a chunk belongs to the reply so far. Most servers give a reply one id, and some
// give every chunk its own. Where the ids leave it open the chunk is taken, since a reply's last piece could pass alone.
func (s *Stream) continuesChat(chunk object) bool {
	id := chunk["id"].String()
	if id != "" && id == s.lastID || len(items(chunk["choices"])) == 0 && (s.allStopped() || id == "") {
		return true
	}
	opens := opensMessage(chunk["choices"].Get("0").Map())
	if id == "" || s.lastID == "" {
		return !opens || !s.allStopped()
	}
	changesID := len(s.chunkIDs) > 1
	return (!opens || changesID) && !s.keepsID && !s.allStopped()
}

// opensMessage reports whether a chunk's choice only announces the model's turn.
func opensMessage(choice object) bool {
	delta := object(choice["delta"].Map())
	return delta["role"].Str != "" && isEmpty(delta["content"]) && isEmpty(delta["tool_calls"]) && choice.reason() == ""
}

// noteChunkID learns whether the server keeps one id. If it does, and the reply has had another, two replies were joined.
func (s *Stream) noteChunkID(id string) {
	if id == "" {
		return
	}
	if s.chunkIDs == nil {
		s.chunkIDs = map[string]bool{}
	}
	s.keepsID = s.keepsID || s.chunkIDs[id]
	s.chunkIDs[id], s.lastID = true, id
	if s.keepsID && len(s.chunkIDs) > 1 {
		s.Damage(Mixed)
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
		case "function_call", "custom_tool_call":
			s.newCall(c).add(argumentsOf(item.Map()))
		}
	}
	c.reason = cmp.Or(body["incomplete_details"].Get("reason").Str, body["status"].Str)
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
