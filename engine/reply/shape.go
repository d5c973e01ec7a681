package reply

import (
	"strings"

	"github.com/tidwall/gjson"
)

// shape is one layout of a provider's JSON.
type shape uint8

const (
	unknown shape = iota
	errorBody
	chat
	chatChunk
	responses
	responsesEvent
	anthropic
	anthropicEvent
	gemini
	converse
	titan
	outputs
	llama
	ollama
	interaction
	aiSDK
	// message is the model's turn alone, as applications log it.
	message
)

// shapeOf recognises a body. Each test asks for more than one sign, because a model's own
// answer may have a key such as "choices", "candidates" or "message".
func shapeOf(body object) shape {
	kind, name := body["type"].Str, body["object"].Str
	switch {
	case isChatChunk(body):
		return chatChunk
	case name == "chat.completion" || name == "text_completion" || isChoice(body["choices"].Get("0")):
		return chat
	case body["choices"].IsArray() && isEmpty(body["choices"]) && body.has("model") && body.has("completion"): // Inspect, where the model never answered
		return chat
	case name == "response" && (body.has("output") || body.has("status")):
		return responses
	case strings.HasPrefix(kind, "response.") && body.first("response", "output_index", "sequence_number").Exists():
		return responsesEvent
	case kind == "message" && body["content"].IsArray() && (body["role"].Str == "assistant" || body.has("stop_reason")):
		return anthropic
	case isAnthropicEvent(kind):
		return anthropicEvent
	case isGemini(body):
		return gemini
	case body.has("stopReason") && body["output"].Get("message").IsObject():
		return converse
	case body["results"].Get("0.outputText").Exists():
		return titan
	case isOutput(body["outputs"].Get("0")):
		return outputs
	case body.has("generation") && body.has("generation_token_count"):
		return llama
	case isOllama(body):
		return ollama
	case isInteraction(body):
		return interaction
	case isAISDK(body):
		return aiSDK
	case isMessage(body):
		return message
	case isError(body):
		return errorBody
	}
	return unknown
}

func isChatChunk(body object) bool {
	first := body["choices"].Get("0")
	switch body["object"].Str {
	case "chat.completion.chunk":
		return true
	case "text_completion": // whose chunks differ from the whole only by having no reason yet
		return first.Exists() && first.Get("finish_reason").Type == gjson.Null && !body.has("usage")
	default: // Azure starts with a chunk that has only its filter's results
		return first.Get("delta").IsObject() || body.has("prompt_filter_results") && !first.Exists()
	}
}

func isChoice(choice gjson.Result) bool {
	return choice.Get("message.role").Str == "assistant" || choice.Get("finish_reason").Exists() || choice.Get("message.content").Exists()
}

func isOutput(output gjson.Result) bool {
	return output.Get("text").Exists() && (output.Get("stop_reason").Exists() || output.Get("finish_reason").Exists())
}

func isError(body object) bool {
	if body["type"].Str == "error" && body.has("message") || body["object"].Str == "error" {
		return true
	}
	for key, value := range body {
		holdsAnswer := key == "response" || key == "output" || key == "result" || key == "content" || key == "text"
		if !Owns(key) || holdsAnswer && value.Type != gjson.Null {
			return false
		}
	}
	return describeError(body["error"]) != "" || len(body) == 1 && body["message"].Type == gjson.String
}

// read takes one body or event.
func (s *Stream) read(body object, kind shape) {
	if !s.started() {
		s.kind = kind
	}
	switch kind {
	case errorBody:
		s.readError(body)
	case chat, chatChunk:
		s.readChat(body, kind)
	case responses:
		s.readResponses(body)
	case responsesEvent:
		s.readResponsesEvent(body)
	case anthropic:
		s.readAnthropic(body)
	case anthropicEvent:
		s.readAnthropicEvent(body)
	case gemini:
		s.readGemini(body)
	case converse:
		s.readConverse(body)
	case titan:
		s.readAlternatives(body["results"], "outputText")
	case outputs:
		s.readAlternatives(body["outputs"], "text")
	case llama:
		s.choice(0).prose.add(body["generation"])
		s.choice(0).reason, s.ended = body.reason(), true
	case ollama:
		s.readOllama(body)
	case interaction:
		s.readInteraction(body)
	case aiSDK:
		s.readAISDK(body)
	case message:
		s.readLoneMessage(body)
	case unknown:
	}
	if failure := describeError(body["error"]); failure != "" {
		s.failure = failure
	}
}

func (s *Stream) readError(body object) {
	s.identify(body["id"].String(), body["model"].Str)
	s.failure = body["message"].String()
	if code := body["code"].String(); code != "" {
		s.failure = code + ": " + s.failure
	}
	if s.failure == "" {
		s.failure = "the provider gave no message"
	}
	s.ended = s.kind != responsesEvent // where response.failed may yet follow
}
