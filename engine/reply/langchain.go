package reply

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// isLangChain recognises an AIMessage. Neither the JavaScript one, once serialised, nor Python's str of one has a type.
func isLangChain(body object) bool {
	kind := body["type"].Str
	isModels := kind == "ai" || kind == "AIMessageChunk" ||
		kind == "" && (body["tool_calls"].IsArray() || body.has("additional_kwargs") && !isEmpty(body["response_metadata"]))
	return isModels && body["content"].Exists() && body.first("response_metadata", "additional_kwargs").IsObject()
}

// readGenerations takes what generate returns: a list of choices for each of its prompts.
func readGenerations(result object) (replies []Reply, ok bool) {
	if !result["generations"].Get("0.0.text").Exists() {
		return nil, false
	}
	firstCall := 0
	for _, prompt := range items(result["generations"]) {
		start, nextCall := len(replies), firstCall
		for _, generation := range items(prompt) {
			replies = append(replies, readGeneration(generation)...)
		}
		for i := start; i < len(replies); i++ {
			// Python gives each choice an id of its own. Answers to different prompts must not be taken for choices.
			replies[i].ID, replies[i].Call = replies[start].ID, firstCall+replies[i].Call
			nextCall = max(nextCall, replies[i].Call+1)
		}
		firstCall = nextCall
	}
	return replies, len(replies) > 0
}

func readGeneration(generation gjson.Result) []Reply {
	message, _ := turnOf(generation.Get("message"))
	if !message["content"].Exists() {
		message = object{"content": generation.Get("text")}
	}
	var stream Stream
	stream.readLoneMessage(message)
	c := stream.choice(0)
	c.reason = cmp.Or(c.reason, reasonIn(generation.Map()))
	return stream.Replies()
}
