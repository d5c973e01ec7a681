package reply

import "github.com/tidwall/gjson"

func isOllama(body object) bool {
	hasText := body["message"].IsObject() || body["response"].Type == gjson.String
	// A user's own row may have "model", "response" and "done" too, but then it has an id.
	signed := body.has("done_reason") || body.has("model") && !body.has("id")
	return body["done"].IsBool() && hasText && signed
}

func (s *Stream) readOllama(body object) {
	s.identify("", body["model"].Str)
	s.count(body["prompt_eval_count"].Int(), body["eval_count"].Int())
	c := s.choice(0)
	c.prose.add(body["response"])
	s.readMessage(c, body["message"].Map(), false)
	s.readMessage(c, object{"tool_calls": body["tool_calls"], "thinking": body["thinking"]}, false)
	c.reason, s.ended = body.reason(), body["done"].Bool()
}
