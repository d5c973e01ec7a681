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
		request := readRequestBody(line)
		replies[i].Prompt, replies[i].Turns = request.Prompt, request.Turns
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
	// Turns end with the last that is not the model's.
	Turns []Turn
}

// Turn is one text of a request.
type Turn struct {
	Role string
	// Size is how many bytes of the prompt it takes up. The model's own are not in the prompt, and have Text.
	Size int
	Text string
}

// The roles of turns. An Attachment stands for a part that is not text.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	Attachment = "attachment"
)

// BetweenTurns parts the texts in a prompt.
const BetweenTurns = "\n\n"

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
	var request Request
	for _, key := range [...]string{"system", "instructions", "systemInstruction", "system_instruction"} {
		request.Turns = appendTurns(request.Turns, body[key], System, 0)
	}
	for _, key := range [...]string{"messages", "contents", "input", "prompt", "inputText"} {
		request.Turns = appendTurns(request.Turns, body[key], User, 0)
	}
	var texts []string
	end := 0
	for i, turn := range request.Turns {
		if turn.Role == System || turn.Role == User {
			texts, request.Turns[i] = append(texts, turn.Text), Turn{Role: turn.Role, Size: len(turn.Text)}
		}
		if turn.Role != Assistant {
			end = i + 1
		}
	}
	request.Prompt, request.Turns = strings.Join(texts, BetweenTurns), request.Turns[:end]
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
	var joined strings.Builder
	for _, part := range appendTurns(nil, turns[len(turns)-1], Assistant, 0) {
		joined.WriteString(part.Text)
	}
	return joined.String()
}

// appendTurns gathers the text of turns, blocks and parts. role is that of what encloses them.
func appendTurns(turns []Turn, value gjson.Result, role string, depth int) []Turn {
	const maxDepth = 8
	switch {
	case depth > maxDepth:
	case value.Type == gjson.String && value.Str != "":
		var exact text
		exact.add(value)
		joined, _ := exact.end() // half a character stays in sight, as its escape
		return append(turns, Turn{Role: role, Text: joined})
	case value.IsArray():
		for _, item := range value.Array() {
			turns = appendTurns(turns, item, role, depth+1)
		}
	case value.IsObject():
		members := object(value.Map())
		switch members["role"].Str {
		case "assistant", "model":
			role = Assistant
		case "system", "developer":
			role = System
		}
		content := members.first("text", "content", "parts")
		if !content.Exists() && role == User {
			return append(turns, Turn{Role: Attachment})
		}
		return appendTurns(turns, content, role, depth+1)
	}
	return turns
}

// Join gives a reply its request's prompt, and puts any prefill in front of its prose.
// It changes nothing in a reply that already has a prompt.
func (r *Reply) Join(request Request) {
	if r.Prompt != "" {
		return
	}
	r.Prompt, r.Turns = request.Prompt, request.Turns
	if r.continuesPrefill && r.Response.Text != "" {
		r.Response.Text = request.Prefill + r.Response.Text
	}
}
