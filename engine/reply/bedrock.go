package reply

import "github.com/tidwall/gjson"

func (s *Stream) readConverse(body object) {
	s.count(body["usage"].Get("inputTokens").Int(), body["usage"].Get("outputTokens").Int())
	c := s.choice(0)
	s.readBlocks(c, body["output"].Get("message.content"))
	c.reason, s.ended = body.reason(), true
}

// readConverseBlock takes the blocks that only Bedrock has. Text that it cites is part of the answer,
// and a call with a type of its own is to one of Bedrock's own tools.
func (s *Stream) readConverseBlock(c *choice, block object) {
	for _, cited := range items(block["citationsContent"].Get("content")) {
		c.prose.add(cited.Get("text"))
	}
	call := object(block["toolUse"].Map())
	kind := call["type"].Str
	if call.has("input") && (kind == "" || kind == "tool_use") {
		s.newCall(c).add(call["input"])
	}
}

// readAlternatives takes a plain list of texts with their stop reasons: Titan's and
// Mistral's own shapes on Bedrock, and vLLM's offline output.
func (s *Stream) readAlternatives(list gjson.Result, textKey string) {
	for i, item := range items(list) {
		c, fields := s.choice(int64(i)), object(item.Map())
		c.prose.add(fields[textKey])
		c.reason = fields.reason()
	}
	s.ended = true
}
