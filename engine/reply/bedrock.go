package reply

import "github.com/tidwall/gjson"

func (s *Stream) readConverse(body object) {
	s.count(body["usage"].Get("inputTokens").Int(), body["usage"].Get("outputTokens").Int())
	c := s.choice(0)
	for _, block := range items(body["output"].Get("message.content")) {
		c.prose.add(block.Get("text"))
		if input := block.Get("toolUse.input"); input.Exists() {
			s.newCall(c).add(input)
		}
	}
	c.reason, s.ended = body["stopReason"].Str, true
}

// readAlternatives takes a plain list of texts with their stop reasons: Titan's and
// Mistral's own shapes on Bedrock, and vLLM's offline output.
func (s *Stream) readAlternatives(list gjson.Result, textKey string, reasonKeys ...string) {
	for i, item := range items(list) {
		c, fields := s.choice(int64(i)), object(item.Map())
		c.prose.add(fields[textKey])
		c.reason = fields.first(reasonKeys...).Str
	}
	s.ended = true
}
