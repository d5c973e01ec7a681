package reply

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// readBatchLine takes a line of any provider's batch output.
func readBatchLine(line object) ([]Reply, bool) {
	body, failure, certain := unwrap(line)
	members := object(body.Map())
	kind := shapeOf(members)
	id := cmp.Or(line.first("custom_id", "recordId", "key").String(), line["metadata"].Get("key").String())
	if !certain && (kind == unknown || kind == errorBody || !line.first("key", "request").Exists() && !line["metadata"].Get("key").Exists()) {
		return nil, false
	}
	replies, ok := readBody(members, kind)
	if !ok && line.has("recordId") { // Bedrock passes on each model's own shape
		found, _, _ := best(search{underOutput: true, depth: maxWrapperDepth - 2}.in(body))
		replies, ok = found.Replies, len(found.Replies) > 0
	}
	if !ok && failure == "" {
		return nil, false
	}
	if !ok || failure != "" && kind != errorBody {
		replies = []Reply{{Response: Response{Stop: StopError, Detail: failure}}}
	}
	request := readRequestBody(line.first("modelInput", "request").Map())
	for i := range replies {
		replies[i].ID = cmp.Or(id, replies[i].ID)
		replies[i].Join(request)
	}
	return replies, true
}

// unwrap returns the reply in a batch line and any failure that the line itself reports.
// It is not certain where the line may as well be a user's own row.
func unwrap(line object) (body gjson.Result, failure string, certain bool) {
	response, result := line["response"], line["result"]
	failure = describeError(line["error"])
	switch status := response.Get("status_code"); {
	case response.IsObject() && status.Exists() && line.has("custom_id"): // OpenAI
		if status.Int() >= 400 {
			failure = cmp.Or(failure, "HTTP status "+status.String())
		}
		return response.Get("body"), failure, true
	case line.has("custom_id") && result.IsObject() && isResultType(result.Get("type").Str): // Anthropic
		if outcome := result.Get("type").Str; outcome != "succeeded" {
			failure = cmp.Or(describeError(result.Get("error")), "the request was not run: "+outcome)
		}
		return result.Get("message"), failure, true
	case line.has("recordId") && line.first("modelInput", "modelOutput").Exists(): // Bedrock
		return line["modelOutput"], failure, true
	case line.has("request") && line["status"].Type == gjson.String && line.has("processed_time"): // Vertex
		return response, line["status"].Str, true
	case line.first("custom_id", "key").Exists() && !line.has("response") && failure != "": // OpenAI, Gemini
		return response, failure, isError(line)
	case line["metadata"].Get("key").Exists() && len(line) == 2 && failure != "": // Gemini's inline results
		return response, failure, true
	case response.IsObject():
		return response, "", false
	}
	return gjson.Result{}, "", false
}

func isResultType(name string) bool {
	return name == "succeeded" || name == "errored" || name == "canceled" || name == "expired"
}

// readTranscript takes a conversation that ends with the model's turn, as in a fine-tuning file.
func readTranscript(line object) ([]Reply, bool) {
	turns := items(line["messages"])
	if len(turns) == 0 || turns[len(turns)-1].Get("role").Str != "assistant" {
		return nil, false
	}
	stream := Stream{ended: true, model: line["model"].Str}
	stream.readMessage(stream.choice(0), turns[len(turns)-1].Map(), false)
	replies := stream.Replies()
	for i := range replies {
		replies[i].Prompt = readRequestBody(line).Prompt
	}
	return replies, true
}

// Request is what a model was asked.
type Request struct {
	ID string
	// Prompt is the text of the system's and the user's turns, with a blank line between them.
	Prompt string
	// Prefill is the start of the response, where the request wrote it for the model to continue.
	Prefill string
}

// ReadRequest reads a line of a batch's input file, or a request's body alone.
// It reports false if that holds no prompt.
func ReadRequest(line string) (Request, bool) {
	members, ok := parse(line)
	if !ok {
		return Request{}, false
	}
	body := members
	if inner := members.first("body", "params", "request", "modelInput"); inner.IsObject() {
		body = inner.Map()
	}
	request := readRequestBody(body)
	if members.has("params") {
		request.Prefill = prefill(body)
	}
	request.ID = members.first("custom_id", "recordId", "key", "id").String()
	return request, request.Prompt != ""
}

func readRequestBody(body object) Request {
	var texts []string
	for _, key := range [...]string{
		"system", "instructions", "systemInstruction", "system_instruction",
		"messages", "contents", "input", "prompt", "inputText",
	} {
		texts = appendTexts(texts, body[key], 0)
	}
	request := Request{Prompt: strings.Join(texts, "\n\n")}
	if body.has("anthropic_version") {
		request.Prefill = prefill(body)
	}
	return request
}

// prefill returns the text of a last turn that is the model's. Anthropic sends back only what follows it.
func prefill(body object) string {
	turns := items(body["messages"])
	if len(turns) == 0 || turns[len(turns)-1].Get("role").Str != "assistant" {
		return ""
	}
	return strings.Join(appendTexts(nil, turns[len(turns)-1].Get("content"), 0), "")
}

// appendTexts gathers the text of turns, blocks and parts, other than the model's own.
func appendTexts(texts []string, value gjson.Result, depth int) []string {
	const maxDepth = 8
	switch {
	case depth > maxDepth:
	case value.Type == gjson.String && value.Str != "":
		var exact text
		exact.add(value)
		joined, _ := exact.end() // half a character stays in sight, as its escape
		return append(texts, joined)
	case value.IsArray():
		for _, item := range value.Array() {
			texts = appendTexts(texts, item, depth+1)
		}
	case value.IsObject():
		if members := object(value.Map()); members["role"].Str != "assistant" && members["role"].Str != "model" {
			return appendTexts(texts, members.first("text", "content", "parts"), depth+1)
		}
	}
	return texts
}

// Join gives a reply its request's prompt, and puts any prefill in front of its prose.
// It changes nothing in a reply that already has a prompt.
func (r *Reply) Join(request Request) {
	if r.Prompt != "" {
		return
	}
	r.Prompt = request.Prompt
	if r.continuesPrefill && r.Response.Text != "" {
		r.Response.Text = request.Prefill + r.Response.Text
	}
}
