package reply

import (
	"cmp"

	"github.com/tidwall/gjson"
)

func (s *Stream) readAnthropic(body object) {
	s.identify(body["id"].String(), body["model"].Str)
	s.countAnthropic(body["usage"])
	c := s.choice(0)
	s.readBlocks(c, body["content"])
	c.reason, c.explanation = cmp.Or(body.reason(), statusOf(body)), body["stop_details"].Get("explanation").Str
	s.ended = true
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
		s.readAnthropic(event["message"].Map()) // which may have all of the content already
		s.ended = false
	case "content_block_start":
		switch block := event["content_block"]; block.Get("type").Str {
		case "text":
			c.prose.add(block.Get("text"))
		case "tool_use":
			s.callAt(c, index).unlessAdded = block.Get("input") // usually {}, before the fragments
		}
	case "content_block_delta":
		if delta.Get("type").Str == "text_delta" {
			c.prose.add(delta.Get("text"))
		} else if call := c.byIndex[index]; call != nil {
			call.add(delta.Get("partial_json"))
		}
	case "message_delta":
		c.reason, c.explanation = cmp.Or(delta.Get("stop_reason").Str, c.reason), delta.Get("stop_details.explanation").Str
		s.countAnthropic(event["usage"])
	case "message_stop":
		s.ended = true
	}
}
