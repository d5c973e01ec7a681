package reply

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Providers, SDKs and logging tools each have their own spelling of a model's message. One reader takes them all.

// isMessage reports whether an object is the model's turn in a conversation.
func isMessage(body object) bool {
	role := body["role"].Str
	hasAnswer := body["content"].Type == gjson.String || body.first("content", "parts", "tool_calls", "toolCalls").IsArray() ||
		body["tool_calls"].IsArray() || body["function_call"].IsObject()
	return (role == "assistant" || role == "model") && hasAnswer || isLangChain(body)
}

// readLoneMessage takes a message that is not inside a provider's reply.
func (s *Stream) readLoneMessage(body object) {
	c, about := s.choice(0), object(body["response_metadata"].Map())
	s.identify(body["id"].String(), cmp.Or(body["model"].Str, about.first("model_name", "model", "model_id").Str))
	// LangChain parses arguments, and closes those that were cut short. What the model wrote is better.
	original := object(body["additional_kwargs"].Map())
	s.readMessage(c, object{"tool_calls": original["tool_calls"], "refusal": original["refusal"]}, false)
	if len(c.calls) == 0 {
		s.readCalls(c, body["tool_call_chunks"], false)
	}
	if len(c.calls) == 0 {
		s.readCalls(c, body["invalid_tool_calls"], false)
		s.readMessage(c, body, false)
	}
	if len(c.calls) == 0 {
		s.readMessage(c, object{"function_call": original["function_call"]}, false)
	}
	c.reason = cmp.Or(body.reason(), about.reason(), statusOf(about), statusOf(body))
	if withoutRepeats(c.reason) != c.reason {
		c.reason, s.model = withoutRepeats(c.reason), withoutRepeats(s.model)
	}
	s.ended = true
}

// ReadParts takes content blocks or tool calls, one or a list, that were taken out of their message.
func ReadParts(json string) []Reply {
	parts, stream := gjson.Parse(json), Stream{ended: true}
	if !parts.IsArray() {
		parts = gjson.Parse("[" + json + "]")
	}
	if parts.Get("0.function.arguments").Exists() {
		stream.readCalls(stream.choice(0), parts, false)
	} else {
		stream.readBlocks(stream.choice(0), parts)
	}
	return stream.Replies()
}

// statusOf returns the stop reason of a reply that gives it as its status, as OpenAI's Responses do.
func statusOf(body object) string {
	status := body["status"].Str
	if body["type"].Str == "message" || body["object"].Str == "response" || body.has("incomplete_details") {
		return cmp.Or(body["incomplete_details"].Get("reason").Str, status)
	}
	return ""
}

// readMessage takes the text and the tool calls of a message, or of one fragment of it.
func (s *Stream) readMessage(c *choice, message object, inFragments bool) {
	content, calls := message.first("content", "parts"), message.first("tool_calls", "toolCalls")
	switch {
	case len(items(calls)) > 0 && content.IsArray(): // the blocks may repeat the calls
	case content.IsArray() && content.Get("0.function.arguments").Exists(): // promptfoo logs the calls in place of the text
		s.readCalls(c, content, false)
	case areBlocks(content):
		s.readBlocks(c, content)
	case content.IsObject() || content.IsArray():
		if len(items(calls)) == 0 {
			s.newCall(c).add(content) // like a call, it has been parsed
		}
	default:
		c.prose.add(content)
	}
	c.refusal.WriteString(message["refusal"].Str)
	c.reasoning.add(message.first("thinking", "reasoning_content", "reasoning"))
	s.readCalls(c, calls, inFragments)
	if call := message["function_call"]; !isEmpty(call) && len(items(calls)) == 0 {
		s.callAt(c, 0).add(call.Get("arguments"))
	}
}

func (s *Stream) readCalls(c *choice, calls gjson.Result, inFragments bool) {
	for _, item := range items(calls) {
		if isEmpty(item) {
			continue
		}
		var call *text
		index := item.Get("index")
		if inFragments && (index.Exists() || item.Get("id").Str == "") {
			call = s.callAt(c, index.Int())
		} else {
			call = s.newCall(c)
			c.byIndex = map[int64]*text{0: call} // for a server that numbers no fragment
		}
		call.add(item.Get("function.arguments"))
		call.add(item.Get("custom.input"))
		call.add(argumentsOf(item.Map()))
		if failure := item.Get("parse_error").Str; failure != "" { // Inspect then has {} for the arguments
			s.Damage("the tool call could not be parsed, and was not logged: " + failure)
		}
	}
}

// argumentsOf returns a tool call's arguments. Go's SDK writes them as a union, and has every other key, empty.
func argumentsOf(call object) gjson.Result {
	union := call["arguments"].Get("OfString")
	if call["arguments"].IsObject() && union.Exists() {
		call["arguments"] = union
	}
	for _, key := range [...]string{"arguments", "args", "input", "parameters"} {
		if value := call[key]; value.Type != gjson.Null && value.Raw != `""` {
			return value
		}
	}
	return gjson.Result{}
}

// areBlocks tells a list of content blocks from a list that is itself the answer.
func areBlocks(content gjson.Result) bool {
	blocks := items(content)
	if len(blocks) == 0 {
		return content.IsArray()
	}
	return object(blocks[0].Map()).first("type", "text", "toolUse", "reasoningContent", "citationsContent", "functionCall", "function_call").Exists()
}

// isCall reports whether an item of a list is a tool call, in OpenAI's, Anthropic's or Gemini's form.
func isCall(item gjson.Result) bool {
	return item.Get("function.arguments").Exists() || item.Get("type").Str == "tool_use" || item.Get("functionCall").IsObject()
}

// readBlocks takes a list of content blocks. Reasoning, and calls to the provider's own tools, have types that it passes over.
func (s *Stream) readBlocks(c *choice, blocks gjson.Result) {
	for _, item := range items(blocks) {
		switch block := object(item.Map()); block["type"].Str {
		case "text", "output_text":
			c.prose.add(block.first("text", "content"))
		case "tool_use", "tool_call", "tool-call", "function_call", "custom_tool_call":
			if !block["providerExecuted"].Bool() {
				s.newCall(c).add(argumentsOf(block))
			}
		case "refusal":
			c.refusal.WriteString(block["refusal"].Str)
		case "":
			if item.Type == gjson.String {
				c.prose.add(item)
			}
			s.readPart(c, block)
			s.readConverseBlock(c, block)
		}
	}
}

// isAISDK recognises a result, or one step of it, from Vercel's AI SDK.
func isAISDK(body object) bool {
	return body.has("finishReason") && body["response"].IsObject() && body["response"].Get("modelId").Exists() ||
		body["steps"].IsArray() && body["steps"].Get("0.response.modelId").Exists()
}

func (s *Stream) readAISDK(body object) {
	if steps := items(body["steps"]); len(steps) > 0 && !body.has("finishReason") {
		body = steps[len(steps)-1].Map()
	}
	c := s.choice(0)
	s.identify(body["response"].Get("id").String(), body["response"].Get("modelId").Str)
	s.count(body["usage"].Get("inputTokens").Int(), body["usage"].Get("outputTokens").Int())
	switch {
	case body.has("object"):
		s.newCall(c).add(body["object"])
	case body.has("content"):
		s.readBlocks(c, body["content"])
	case body.has("text") || body.has("toolCalls"):
		s.readMessage(c, object{"content": body["text"], "toolCalls": body["toolCalls"]}, false)
	default:
		s.readMessage(c, lastAnswer(items(body["response"].Get("messages"))), false)
	}
	c.reason, s.ended = body.reason(), true
}

// turnOf returns a turn of a conversation, and whose it is. LangChain saves one inside an object that names its kind.
func turnOf(entry gjson.Result) (turn object, who string) {
	turn = entry.Map()
	who = cmp.Or(turn["role"].Str, turn["type"].Str)
	class := items(turn["id"])
	if who == "constructor" && len(class) > 0 {
		who, _, _ = strings.Cut(strings.ToLower(class[len(class)-1].Str), "message")
	}
	if saved := turn.first("kwargs", "data"); saved.Get("content").Exists() {
		turn = saved.Map()
	}
	return turn, who
}

// lastAnswer returns the model's last turn in a conversation, or nil if it has not answered the user's last.
func lastAnswer(turns []gjson.Result) object {
	for _, entry := range slices.Backward(turns) {
		turn, who := turnOf(entry)
		if isMessage(turn) {
			return turn
		}
		if who != "tool" {
			break
		}
	}
	return nil
}
