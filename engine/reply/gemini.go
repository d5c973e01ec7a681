package reply

import (
	"cmp"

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
		c.reason = cmp.Or(fields.first("finishReason", "finish_reason").Str, c.reason)
		c.explanation = fields.first("finishMessage", "finish_message").Str
	}
	s.ended = len(s.choices) > 0
	for _, c := range s.choices {
		if c.reason == "" {
			s.ended = false
			break
		}
	}
}

func (s *Stream) readPart(c *choice, part object) {
	if part["thought"].Bool() {
		return
	}
	c.prose.add(part["text"])
	call := part.first("functionCall", "function_call")
	if !call.IsObject() {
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
