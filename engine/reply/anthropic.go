package reply

import "github.com/tidwall/gjson"

func (s *Stream) readAnthropic(body object) {
	s.identify(body["id"].String(), body["model"].Str)
	s.countAnthropic(body["usage"])
	c := s.choice(0)
	s.readBlocks(c, body["content"])
	c.reason, c.explanation = body["stop_reason"].Str, body["stop_details"].Get("explanation").Str
	s.ended = true
}

// readBlocks takes a list of typed content blocks. OpenAI's content parts are laid out alike.
func (s *Stream) readBlocks(c *choice, blocks gjson.Result) {
	for _, block := range items(blocks) {
		switch block.Get("type").Str {
		case "text", "output_text":
			c.prose.add(block.Get("text"))
		case "tool_use":
			s.newCall(c).add(block.Get("input"))
		case "refusal":
			c.refusal.WriteString(block.Get("refusal").Str)
		}
	}
}

func (s *Stream) countAnthropic(usage gjson.Result) {
	s.count(usage.Get("input_tokens").Int(), usage.Get("output_tokens").Int())
}

func isAnthropicEvent(kind string) bool {
	switch kind {
	case "message_start", "content_block_start", "content_block_delta", "content_block_stop", "message_delta", "message_stop":
		return true
	}
	return false
}

func (s *Stream) readAnthropicEvent(event object) {
	if len(s.choices) == 0 && event["type"].Str != "message_start" {
		s.Damage("the start of the stream is missing")
	}
	c, index, delta := s.choice(0), event["index"].Int(), event["delta"]
	switch event["type"].Str {
	case "message_start":
		message := event["message"]
		s.identify(message.Get("id").String(), message.Get("model").Str)
		s.countAnthropic(message.Get("usage"))
	case "content_block_start":
		switch block := event["content_block"]; block.Get("type").Str {
		case "text":
			c.prose.add(block.Get("text"))
		case "tool_use":
			s.callAt(c, index) // its input is a placeholder
		}
	case "content_block_delta":
		if delta.Get("type").Str == "text_delta" {
			c.prose.add(delta.Get("text"))
		} else if call := c.byIndex[index]; call != nil {
			call.add(delta.Get("partial_json"))
		}
	case "message_delta":
		c.reason, c.explanation = delta.Get("stop_reason").Str, delta.Get("stop_details.explanation").Str
		s.countAnthropic(event["usage"])
	case "message_stop":
		s.ended = true
	}
}
