// Package reply finds the model's response in what a provider sends: a reply, an error, a
// line of a batch, or the events of a stream. It knows OpenAI chat, completions and Responses,
// the servers compatible with them, Anthropic, Gemini and Vertex, Bedrock and Ollama, and the
// messages of LangChain, the AI SDK and OpenTelemetry. [Find] looks for those inside any wrapper.
//
// Each is recognised by its shape. Reasoning is skipped, and a tool call wins over the prose beside it.
// The engine imports it, to read a reply that Python has printed.
package reply

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/internal/phrase"
)

// Reply is one response, with what the provider says about it.
type Reply struct {
	// ID is the id that the caller chose for a batch request, else the provider's. It may be empty.
	ID    string
	Model string
	// FinishReason is the provider's own word for why the response ended.
	FinishReason string
	// Prompt is the request's text, where the line holds the request or Join was called. Turns are its parts.
	Prompt   string
	Turns    []Turn
	Response Response
	// Usage covers the whole body, so every Reply from one body has the same.
	Usage Usage
	// Parsed marks a response that something has already parsed, such as a tool call. That may
	// have closed it after the model stopped, so under a token limit it is cut off.
	Parsed bool
	// Call counts the tool calls before this one in its choice, and those of any earlier prompts in its body.
	// Choices answer one question, and calls do not.
	Call int

	continuesPrefill bool
}

// StoppedBy gives a reply the stop reason that was recorded beside it, if it has none of its own,
// or if its own says that the model finished and that one does not.
func (r *Reply) StoppedBy(reason string) {
	contradicts := r.Response.Stop == StopFinished && StopFor(reason) > StopFinished
	if !contradicts && (r.FinishReason != "" || reason == "") {
		return
	}
	r.FinishReason = reason
	if contradicts || r.Response.Stop == StopUnknown {
		r.Response = ending(r.Response.Text, reason, r.Parsed)
	}
}

// Usage counts tokens.
type Usage struct{ Input, Output int64 }

// Read returns one Reply for each choice or tool call in a JSON object, and at least one.
// It reports false if body is not a provider's reply, error, batch line or chat transcript.
// One event of a stream reads as a response that is cut off; use a Stream for those.
func Read(body string) ([]Reply, bool) {
	members, ok := parse(body)
	if !ok {
		return nil, false
	}
	if replies, ok := readBatchLine(members); ok {
		return replies, true
	}
	if replies, ok := readGenerations(members); ok {
		return replies, true
	}
	if replies, ok := readTranscript(members); ok {
		return replies, true
	}
	return readBody(members, shapeOf(members))
}

// ReadWhole is Read for a place where the model's own JSON could also stand. See FindInAnswer.
func ReadWhole(body string) ([]Reply, bool) {
	found, _, _ := FindInAnswer(body) // where that is ambiguous, it has no replies
	return found.Replies, len(found.Replies) > 0
}

func readBody(members object, kind shape) ([]Reply, bool) {
	if kind == unknown {
		return nil, false
	}
	var stream Stream
	stream.read(members, kind)
	return stream.Replies(), true
}

// object holds the top-level members of a JSON object.
type object map[string]gjson.Result

func parse(body string) (object, bool) {
	value := gjson.Parse(body)
	if !value.IsObject() || !isJSON(body) {
		return nil, false
	}
	return value.Map(), true
}

// isJSON must hold before gjson reads a text. That assumes valid JSON, and its own check has no limit on depth.
func isJSON(text string) bool {
	return utf8.ValidString(text) && jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// isEmpty reports whether a value says nothing. Go's SDKs write what is absent as an object of such values.
func isEmpty(value gjson.Result) bool {
	const longest = 4 << 10 // of such an object, which also bounds the depth
	switch {
	case value.Type != gjson.JSON:
		return value.Type != gjson.True && value.Str == "" && value.Num == 0
	case len(value.Raw) > longest:
		return false
	}
	empty := true
	value.ForEach(func(_, inner gjson.Result) bool {
		empty = isEmpty(inner)
		return empty
	})
	return empty
}

// Words returns the words of a key in lower case, whether it is in snake case, camel case or dotted.
func Words(key string) []string {
	return strings.FieldsFunc(strings.ToLower(phrase.KeyWords(key)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// has reports whether key is there and not null.
func (o object) has(key string) bool { return o[key].Type != gjson.Null }

// first returns the first of the keys that is not null.
func (o object) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if o.has(key) {
			return o[key]
		}
	}
	return gjson.Result{}
}

// items returns a list's items, and nothing for any other value.
func items(list gjson.Result) []gjson.Result {
	if !list.IsArray() {
		return nil
	}
	return list.Array()
}

// DescribeError returns the message in the JSON value of an error member, with its code.
// It returns "" for a value that means no error: null, false, or a string or an object with nothing in it.
func DescribeError(value string) string { return describeError(gjson.Parse(value)) }

func describeError(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.True {
		return strings.TrimSpace(value.String())
	}
	members := object(value.Map())
	if len(members) == 0 || isEmpty(value) {
		return ""
	}
	if inner := members["error"]; inner.IsObject() {
		return describeError(inner)
	}
	message := cmp.Or(members.first("message", "errorMessage", "error").String(), value.Raw)
	if code := members.first("status", "code", "errorCode", "type").String(); code != "" && code != "error" {
		return code + ": " + message
	}
	return message
}

// Owns reports whether providers use key at the top of a reply, an event or a batch line.
// Any other key beside theirs was put there by the user.
func Owns(key string) bool {
	switch key {
	case "id", "object", "created", "model", "choices", "usage", "system_fingerprint", "service_tier",
		"prompt_filter_results", "prompt_logprobs", "prompt_token_ids", "kv_transfer_params", "timings", "obfuscation",
		// Responses
		"created_at", "completed_at", "status", "error", "incomplete_details", "output", "output_text",
		"instructions", "parallel_tool_calls", "temperature", "top_p", "top_logprobs", "tool_choice", "tools",
		"text", "reasoning", "truncation", "store", "background", "max_output_tokens", "max_tool_calls",
		"previous_response_id", "prompt_cache_key", "safety_identifier", "billing", "sequence_number",
		// Anthropic
		"type", "role", "content", "stop_reason", "stop_sequence", "stop_details", "request_id", "container",
		// Gemini
		"candidates", "promptFeedback", "usageMetadata", "modelVersion", "responseId", "createTime",
		"prompt_feedback", "usage_metadata", "model_version", "response_id", "create_time",
		"sdk_http_response", "automatic_function_calling_history", "parsed",
		// Bedrock
		"stopReason", "metrics", "ResponseMetadata", "trace", "results", "inputTextTokenCount", "outputs",
		"generation", "generation_token_count", "prompt_token_count",
		// Ollama
		"message", "response", "thinking", "tool_calls", "done", "done_reason", "context", "total_duration",
		"load_duration", "prompt_eval_count", "prompt_eval_duration", "eval_count", "eval_duration", "logprobs",
		// SDKs
		"additional_kwargs", "response_metadata", "invalid_tool_calls", "generations", "steps",
		// Batch lines and transcripts
		"custom_id", "result", "key", "request", "processed_time", "recordId", "modelInput", "modelOutput", "messages":
		return true
	}
	return false
}
