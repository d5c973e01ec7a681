package input

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/schema"
)

var stopNames = [...]string{"", " finished", " limit", " cut-off", " refused", " error", " unreadable", " too-large", " unfinished", " in-reasoning"}

// describe gives each item as id=text, with how it stopped.
func describe(items []Item) string {
	var parts []string
	for _, item := range items {
		parts = append(parts, item.ID+"="+item.Response.Text+stopNames[item.Response.Stop])
	}
	return strings.Join(parts, " | ")
}

func decodeAll(in *Input, limit int) (items []Item, err error) {
	decoder := newItemDecoder(&in.options, nil)
	err = in.split(context.Background(), limit, func(batch run) error {
		for i := range batch.pieces {
			items = append(items, decoder.decode(&batch.pieces[i])...)
		}
		return nil
	})
	return items, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	write(t, path, content)
	return path
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name, content string, options Options) ([]Item, error) {
	t.Helper()
	return decodeAll(must(Open(save(t, name, content), options)), maxPieceBytes)
}

func readPipe(r io.Reader, options Options) ([]Item, error) {
	options.Stdin = r
	return decodeAll(must(Open("-", options)), maxPieceBytes)
}

const (
	lineA        = `{"id":"a","response":"[1]"}`
	lineB        = `{"id":"b","response":"[2]"}`
	conversation = `[{"role":"user","content":"q"},{"role":"assistant","content":"[1]"}]`
	bothRead     = "a=[1] | b=[2]"
	chatBody     = `{"id":"c","object":"chat.completion","choices":[{"message":{"content":"[1]"},"finish_reason":"stop"}]}`
)

func event(id, text, reason string) string {
	return fmt.Sprintf(`{"id":%q,"object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":%q},"finish_reason":%s}]}`, id, text, reason)
}

func opening(id string) string {
	return strings.Replace(event(id, "", "null"), `"content"`, `"role":"assistant","content"`, 1)
}

// span returns an OTLP span with the attributes, which are names and typed values in turn.
func span(attributes ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[{"attributes":` + keyValues(attributes...) + `}]}]}]}`
}

func keyValues(pairs ...string) string {
	var entries []string
	for pair := range slices.Chunk(pairs, 2) {
		entries = append(entries, fmt.Sprintf(`{"key":%q,"value":%s}`, pair[0], pair[1]))
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func otlpString(text string) string { return fmt.Sprintf(`{"stringValue":%q}`, text) }

func otlpObject(pairs ...string) string {
	return `{"kvlistValue":{"values":` + keyValues(pairs...) + `}}`
}

func otlpList(values ...string) string {
	return `{"arrayValue":{"values":[` + strings.Join(values, ",") + `]}}`
}

func framed(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func fragment(text string, done bool) string {
	return fmt.Sprintf(`{"model":"m","response":%q,"done":%t}`+"\n", text, done)
}

var layouts = []struct {
	name, file, content, want string
	fields                    Fields
}{
	{name: "lines", content: "\r\n" + lineA + "\r\n \r\n" + lineB, want: bothRead},
	{name: "lines with commas", content: lineA + ",\n" + lineB + ",\n", want: bothRead},
	{name: "joined files", content: "\uFEFF" + lineA + "\n" + lineA + lineB + "\n\uFEFF" + lineB, want: "a=[1] | " + bothRead + " | b=[2]"},
	{name: "list on one line", content: "[" + lineA + "," + lineB + "]", want: bothRead},
	{name: "list of strings", content: `["[1]", "[2]"]`, want: "f#1=[1] | f#2=[2]"},
	{name: "pretty objects", content: "{\n \"id\": \"a\",\n \"x\": [\n{}\n],\n \"response\": \"[1]\"\n}\n{ \"id\": \"b\",\n \"response\": \"[2]\" }", want: bothRead},
	{name: "wrapped list", content: `{"results":[` + lineA + "," + lineB + "]}", want: bothRead},
	{name: "cut first line", content: `{"id":"x","response":` + "\n" + lineA + "\n" + lineB, want: `x={"id":"x","response": unreadable | ` + bothRead},
	{name: "cut later line", content: lineA + "\n" + `{"id":"x","tags":[` + "\n" + lineB, want: `a=[1] | x={"id":"x","tags":[ unreadable | b=[2]`},
	{name: "broken list item", content: "[" + lineA + `,{"response":Nil},` + lineB + "]", want: `a=[1] | f#2={"response":Nil} unreadable | b=[2]`},
	{name: "NaN beside a response", content: `{"cost":NaN,"x":[-Infinity,"NaN\""],"id":"a","response":{"n":NaN}}`, want: `a={"n":NaN}`},
	{name: "NaN in a reply", content: `{"id":"a","response":{"p":-Infinity,` + chatBody[1:] + "}\n" + `{"p":NaN,` + chatBody[1:], want: "a=[1] finished | c=[1] finished"},
	{name: "NaN in a wrapped list", content: `{"rows":[{"id":"a","response":{"n":NaN}}]}`, want: `a={"n":NaN}`},
	{name: "string among objects", content: "[" + lineA + `,"[0]"]`, want: `a=[1] | f#2="[0]" unreadable`},
	{name: "broken pretty object", content: "{\n \"id\": \"x\n}\n" + lineB, want: "f:1={\n \"id\": \"x\n} unreadable | b=[2]"},
	{name: "log line first", content: "[INFO] go\n" + lineA, want: "f:1=[INFO] go unreadable | a=[1]"},
	{name: "copied with its fence", content: "```jsonl\n" + lineA + "\n" + lineB + "\n```\n", want: bothRead},
	{name: "prediction beside a conversation", content: `{"messages":[{"role":"assistant","content":"[0]"}],"prediction":"[1]"}`, want: "f:1=[1]"},
	{name: "names in any case", content: `{"ID":7,"Model Output":"[1]","text":"source"}`, want: "7=[1]"},
	{name: "object as written", content: `{"id":"a","output":{"n": 1.50, "n": 2}}`, want: `a={"n": 1.50, "n": 2}`},
	{name: "object under a limit", content: `{"id":"a","response":{"n":12},"finish_reason":"length"}`, want: `a={"n":12} cut-off`},
	{name: "an error object is an answer", content: `{"id":"a","response":{"error":"none"}}`, want: `a={"error":"none"}`},
	{name: "failed call", content: `{"id":"a","doc":1,"response":null,"text":"[1]","error":"timeout"}`, want: "a= error"},
	{name: "failed call without a response", content: `{"id":"a","doc":1,"error":"timeout"}`, want: "a= error"},
	{name: "the user's own parse error", content: `{"id":"a","response":"[1,]","error":"JSONDecodeError"}`, want: "a=[1,]"},
	{name: "logged reply", content: `{"id":"a","response":` + chatBody + "}", want: "a=[1] finished"},
	{name: "logged message", content: `{"id":"a","finish_reason":"length","response":{"role":"assistant","tool_calls":[{"function":{"arguments":"[1]"}}]}}`, want: "a=[1] cut-off"},
	{name: "chunks after a whole reply", content: chatBody + "\n" + event("a", "[1", "null") + "\n" + event("a", "]", `"stop"`), want: "c=[1] finished | a=[1] finished"},
	{name: "two candidates", content: `{"output":"1","completion":"2"}`, want: `f:1={"output":"1","completion":"2"} unreadable`},
	{name: "a source beside a reply", content: `{"id":"a","answer":"[0]","prompt_text":"x","tokens_output":3,"output":"[1]"}`, want: "a=[1]"},
	{name: "a model's column beside a reference", content: `{"id":"a","output":"[0]","expected_output":"[0]","model_name":"m","llm_output2":"x"}`, want: "a=[0]"},
	{name: "a bad row in a wrapped list", content: `{"data":[` + lineA + `,{"id":"x"}]}`, want: `a=[1] | x={"id":"x"} unreadable`},
	{name: "a reply in a cell", file: "f.csv", content: "id,response\na,\"" + strings.ReplaceAll(chatBody, `"`, `""`) + `"`, want: "a=[1] finished"},
	{name: "a bare message in a string", content: `{"id":"a","response":"{\"role\":\"assistant\",\"content\":\"done\"}"}`, want: `a={"role":"assistant","content":"done"}`},
	{name: "a reason among the metadata", content: `{"id":"a","text":"[1]","meta_info":{"finish_reason":{"type":"abort"}}}`, want: "a=[1] unfinished"},
	{name: "a reason in the reply beside", content: `{"id":"a","_output":"[1]","steps":[{"text":"[1]","finishReason":"content-filter","response":{"modelId":"m"}}]}`, want: "a=[1] refused"},
	{name: "another call's reason", content: `{"id":"a","response":"[2","other":` + chatBody + `,"judge":{"finish_reason":"length"}}`, want: "a=[2"},
	{name: "a serialised conversation", content: `{"id":"a","output":{"messages":[{"type":"constructor","id":["HumanMessage"],"kwargs":{"content":"[0]"}},` +
		`{"type":"constructor","id":["AIMessage"],"kwargs":{"content":"[1]","tool_calls":[],"response_metadata":{}}}]}}`, want: "a=[1]"},
	{name: "two reasons", content: `{"id":"a","finish_reason":"SAFETY","response":` + chatBody + `}`, want: "a=[1] refused"},
	{name: "a status beside the text", content: `{"id":"a","output_text":"[1]","incomplete_details":{"reason":"content_filter"}}`, want: "a=[1] refused"},
	{name: "promptfoo's refusal", content: `{"id":"a","response":{"output":"[1]","tokenUsage":{},"isRefusal":true}}`, want: "a=[1] refused"},
	{name: "output items", content: `{"id":"a","output":[{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"[0]"}]},` +
		`{"type":"function_call","arguments":"[1]"}]}`, want: "a=[1]"},
	{name: "a reply under any name", content: `{"id":"a","call":{"http":{"body":` + chatBody + `}}}`, want: "a=[1] finished"},
	{name: "a reply that was only input", content: `{"id":"a","inputs":` + chatBody + `}`, want: `a={"id":"a","inputs":` + chatBody + `} unreadable`},
	{name: "a made-up conversation", content: `{"id":"a","response":{"messages":` + conversation + `}}`, want: `a={"messages":` + conversation + `}`},
	{name: "a logged conversation", content: `{"id":"a","outputs":{"messages":` + conversation + `}}`, want: "a=[1]"},
	{name: "a reason beside the message", content: `{"id":"a","output":{"finish_reason":"SAFETY","message":{"role":"assistant","content":"[1]"}}}`, want: "a=[1] refused"},
	{name: "LangChain's generations", content: `{"id":"a","outputs":{"generations":[[{"text":"[1","generation_info":{"finish_reason":"length"}}]]}}`, want: "a=[1 limit"},
	{name: "a serialised message", content: `{"id":"a","output":{"lc":1,"kwargs":{"content":"[1]","tool_calls":[],"response_metadata":{"stop_reason":"end_turn"}}}}`, want: "a=[1] finished"},
	{name: "chunks in a column", content: `{"id":"x","response":[` + event("a", "[1", "null") + "," + event("a", "]", `"stop"`) + `]}`, want: "x=[1] finished"},
	{name: "a log of samples", content: `{"eval":{},"samples":[{"id":"a","output":` + chatBody + `},{"id":"b","output":{},"error":{"message":"x"}}]}`, want: "a=[1] finished | b={} error"},
	{name: "promptfoo's results", content: `{"results":{"results":[{"id":"a","response":{"output":"[1]","tokenUsage":{}}},{"id":"b","error":"x","response":{"error":"x"}}]}}`, want: `a=[1] | b={"error":"x"} error`},
	{name: "OTLP", content: `{"resourceSpans":[{"scopeSpans":[{"spans":[{"attributes":[{"key":"gen_ai.output.messages","value":{"stringValue":"[{\"role\":\"assistant\",\"parts\":[{\"type\":\"tool_call\",\"arguments\":[1]}],\"finish_reason\":\"tool_call\"}]"}}]}]}]}]}`, want: "f:1=[1] finished"},
	{name: "OTLP's reason for each choice", content: span(
		"gen_ai.output.messages", otlpString(`[{"role":"assistant","content":"[1]"},{"role":"assistant","content":"[2]"}]`),
		"gen_ai.response.finish_reasons", otlpList(otlpString("stop"), otlpString("content_filter")),
	), want: "f:1=[1] finished | f:1=[2] refused"},
	{name: "more reasons than choices", content: `{"attributes":{"gen_ai.response.finish_reasons":["stop","length"],"gen_ai.output.messages":[{"role":"assistant","content":"[1"}]}}`, want: "f:1=[1 limit"},
	{name: "a span that failed", content: span("gen_ai.output.messages", otlpString(`[{"role":"assistant","content":"[1]"}]`), "error.type", otlpString("timeout")), want: "f:1=[1] error"},
	{name: "OTLP's typed values", content: span("gen_ai.output.messages", otlpList(otlpObject("role", otlpString("assistant"), "parts", otlpList(otlpObject(
		"type", otlpString("tool_call"), "arguments", otlpList(`{"intValue":"9007199254740993"}`, `{"doubleValue":1.5}`, `{"boolValue":false}`, `{}`, otlpString("7")),
	))))), want: `f:1=[9007199254740993,1.5,false,null,"7"]`},
	{name: "what generate returns", content: `{"generations":[[{"text":"[1]","generation_info":{"finish_reason":"stop"}}]],"llm_output":{"model_name":"m"}}`, want: "f:1=[1] finished"},
	{name: "promptfoo's tool calls", content: `{"id":"a","response":{"output":[{"type":"function","function":{"arguments":"[1]"}},{"type":"function","function":{"arguments":"[2]"}}],"tokenUsage":{}}}`, want: "a=[1] | a=[2]"},
	{name: "promptfoo's parsed list", content: `{"id":"a","response":{"output":[{"type":"text","text":"[1]"}],"tokenUsage":{}}}`, want: `a=[{"type":"text","text":"[1]"}]`},
	{name: "promptfoo's empty list", content: `{"id":"a","response":{"output":[],"finishReason":"stop"}}`, want: "a=[] finished"},
	{name: "a sample with no choices", content: `{"id":"a","output":{"model":"m","choices":[],"completion":""}}`, want: "a="},
	{name: "a sample that never ran", content: `{"id":"a","output":{"choices":[]},"error":{"message":"x"}}`, want: `a={"choices":[]} error`},
	{name: "a sample that broke off", content: `{"id":"a","epoch":1,"target":"","output":` + chatBody + `,"error":{"message":"x"}}`, want: "a=" + chatBody + " error"},
	{name: "text after a reply, beside NaN", content: fmt.Sprintf(`{"id":"a","cost":NaN,"response":%q}`, chatBody+" No."), want: "a=" + chatBody + " No."},
	{name: "printed replies as lines", content: "Message(role='assistant', content='[1]')\n[Block(type='tool_use', input=[2]), Block(type='tool_use', input=[3])]\nPoint(x=1)",
		want: "f:1=Message(role='assistant', content='[1]') | f:2=[2] | f:2=[3] | f:3=Point(x=1) unreadable"},
	{name: "wrapped rows without ids", content: `{"rows":[{"response":"[1]"},{"response":"[2]"}]}`, want: "f:1#1=[1] | f:1#2=[2]"},
	{name: "LangExtract's result", content: `{"extractions":[{"extraction_text":"x"}],"text":"[0]","document_id":"a"}`, want: `a=[{"extraction_text":"x"}]`},
	{name: "a bare answer is no row", content: `{"answer":42}`, want: `f:1={"answer":42} unreadable`},
	{name: "lone surrogate", content: `{"id":"a","response":"\ud83d!"}`, want: `a=\ud83d! unreadable`},
	{name: "invalid byte", content: "{\"id\":\"a\",\"response\":\"\xe9\"}\n" + lineB, want: "a={\"id\":\"a\",\"response\":\"\xe9\"} unreadable | b=[2]"},
	{name: "nested fields", content: `{"m":{"n":"a"},"r":[{"t":"[1]"}],"response":"x"}`, fields: Fields{Response: "r[0].t", ID: "/m/n"}, want: "a=[1]"},
	{name: "whole object", content: `{"id":"a","n":1}`, fields: Fields{Response: "."}, want: `a={"id":"a","n":1}`},

	{name: "table", file: "f.csv", content: "id,response\r\na,\"{\"\"n\"\":\n1}\"\r\n,\r\nb,[2]", want: "a={\"n\":\n1} | b=[2]"},
	{name: "title and semicolons", content: "Output\nsep=;\n\nID;Completion\na;[1]\nID;Completion\nb;[2]\n", want: bothRead},
	{name: "bare quotes in tabs", file: "f.tsv", content: "note\tid\tresponse\n\ta\t{\"n\":1}\n", want: `a={"n":1}`},
	{name: "carriage returns", file: "f.csv", content: "id,response\ra,[1]\rb,[2]\r", want: bothRead},
	{name: "spaces after commas", file: "f.csv", content: "id, response\na, \"[1,2]\" \n", want: "a=[1,2]"},
	{name: "fence and footer", content: "```csv\nid,response\na,[1]\n1 row\n```\n", want: "a=[1] | f:4=1 row unreadable"},
	{name: "one column", file: "f.csv", content: "response\n[1]\n", want: "f.csv:2=[1]"},
	{name: "too many cells", file: "f.csv", content: "id,response\na,[1,2]\nb,[2]\n", want: "f.csv:2=a,[1,2] unreadable | b=[2]"},
	{name: "undoubled quote", file: "f.csv", content: "id,response\na,\"[\"x\"]\"\nb,[2]\n", want: `f.csv:2=a,"["x"]" unreadable | b=[2]`},
	{name: "open quote", file: "f.csv", content: "id,response\na,\"[1]", want: `f.csv:2=a,"[1] unreadable`},
	{name: "open quote before plain rows", file: "f.csv", content: "id,response\nx,\"[1\na,[1]\n\nb,[2]\n", want: `f.csv:2=x,"[1 unreadable | ` + bothRead},
	{name: "open quote before quoted rows", file: "f.csv", content: "id,response\r\nx,\"[1\r\na,\"[1]\"\r\nb,\"[2]\"", want: `f.csv:2=x,"[1 unreadable | ` + bothRead},
	{name: "a broken cell's lines are no rows", file: "f.csv", content: "response,id\n\"[\n{\"n\": 1},\n[1],[2]\n]\",x\n[2],b\n", want: "f.csv:2=\"[\n{\"n\": 1},\n[1],[2]\n]\",x\n[2],b unreadable"},

	{name: "two streams", content: framed(event("a", "[1]", "null"), "[DONE]", event("b", "[2]", "null"), "[DONE]"), want: bothRead},
	{name: "dropped stream, then another", content: framed(event("a", "[1]", "null"), opening("b"), event("b", "[2]", "null"), "[DONE]"), want: "a=[1] cut-off | b=[2]"},
	{name: "an id for each chunk", content: event("a", "[", "null") + "\n" + event("b", "[1]]", `"stop"`) + "\n" + event("c", "[2]", `"stop"`), want: "a=[[1]] finished | c=[2] finished"},
	{name: "an id that changes once", content: framed(opening("a"), event("a", "[", "null"), event("b", "[1]", `"stop"`), "[DONE]"), want: "a=[ cut-off | b=[1] cut-off"},
	{name: "dropped stream with an id for each chunk", content: framed(opening("a"), event("b", "[", "null"), opening("c"), event("d", "1]", `"stop"`), "[DONE]"), want: "a=[1] cut-off"},
	{name: "mixed streams of one chunk", content: framed(opening("a"), opening("b"), event("a", "[1]", `"stop"`), "[DONE]"), want: "a= cut-off | b=[1] cut-off"},
	{name: "mixed streams", content: framed(event("a", "[", "null"), event("b", "[2", "null"), event("a", "[1]", `"stop"`), "[DONE]"), want: "a=[[2[1] cut-off"},
	{name: "lost event", content: framed(event("a", "[1", "null"), `{"id":"a","choi`, event("a", "]", `"stop"`), "[DONE]"), want: "a=[1] cut-off"},
	{name: "event on two lines", content: framed(strings.Replace(event("a", "[1]", "null"), ",", ",\ndata: ", 1), "[DONE]"), want: "a=[1]"},
	{name: "bare error in a stream", content: framed(event("a", "[1]", "null")) + "{\n \"error\": \"Oops\"\n}\n", want: "a=[1] error"},
	{name: "unknown events", file: "f.sse", content: framed("hello"), want: "f.sse:1=data: hello unreadable"},
	{name: "numbered events", content: "id: 1\n" + framed(event("a", "[1]", "null"), "[DONE]"), want: "a=[1]"},
	{name: "usage after the end", content: framed(`{"candidates":[{"content":{"parts":[{"text":"[1]"}]},"finishReason":"STOP"}]}`, `{"usageMetadata":{}}`), want: "f:1=[1] finished"},
	{name: "an empty reply, then an error", content: `{"usageMetadata":{}}` + "\n" + `{"error":"x"}`, want: "f:1= cut-off | f:2= error"},
	{name: "chunks as lines", content: event("a", "[1", "null") + "\n" + event("a", "]", `"stop"`) + "\n", want: "a=[1] finished"},
	{name: "fragments", content: fragment("[1", false) + fragment("]", true) + fragment("[2]", false), want: "f:1=[1] | f:3=[2] cut-off"},
	{name: "lost fragment", content: fragment("[1", false) + "{\"mod\n" + fragment("]", true), want: "f:1=[1] cut-off"},
	{name: "stream after a like row", content: `{"model":"m","response":"[0]"}` + "\n" + fragment("[", false) + fragment("1]", true), want: "f:1=[0] | f:2=[1]"},
	{name: "stream after a row", content: lineA + "\n" + fragment("[", false) + fragment("[1]", false) + fragment("]", true), want: "a=[1] | f:2=[[1]]"},
}

func fileName(name string) string {
	if name == "" {
		return "f"
	}
	return name
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		items, err := readFile(t, fileName(c.file), c.content, Options{Fields: c.fields})
		if got := describe(items); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestAmbiguousResponses(t *testing.T) {
	other := strings.Replace(chatBody, "[1]", "[2]", 1)
	for content, want := range map[string]string{
		`{"output":"[0]","prediction":"[1]"}`:       `"output" and "prediction"`,
		`{"answer":"[0]","model_answer":"no"}`:      `"answer" and "model_answer"`,
		`{"response":"[0]","generatedText":null}`:   `"response" and "generatedText"`,
		`{"completion":"[0]","llama_answer":"[1]"}`: `"completion" and "llama_answer"`,
		`{"data":[{"output":"[0]","pred":"[1]"}]}`:  `"output" and "pred"`,
		"output,gpt4 output\n[0],[1]\n":             `"output" and "gpt4 output"`,
		`{"x":` + chatBody + `,"y":` + other + `}`:  `"x" and "y"`,
	} {
		err := Judge(t.Context(), must(Open(save(t, "f", content), Options{})), must(engine.New(nil, engine.Settings{})),
			func(*int, *Item, *engine.Result) {}, func(*Chunk[int]) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want+" could hold the response; name one with --response-field") {
			t.Errorf("%s: got %v", content, err)
		}
	}
}

func TestSchemaKeepsAnAnswerThatLooksLikeAReply(t *testing.T) {
	const answer = `{"content":"[1]","stop_reason":"stop"}`
	for text, want := range map[string]string{
		`{"properties":{"stop_reason":{},"content":{}}}`: "a=" + answer,
		`{"properties":{"title":{},"content":{}}}`:       "a=[1] finished",
	} {
		decoder := newItemDecoder(&Options{}, must(schema.Compile([]byte(text))).Root())
		line := fmt.Appendf(nil, `{"id":"a","response":%q}`, answer)
		if got := describe(decoder.decode(&piece{text: line, origin: &origin{}})); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestDescriptionAndOtherColumns(t *testing.T) {
	for content, want := range map[string]Item{
		`{"id":"a","model":"m","prompt":"p\n","stop_reason":"end_turn","n":1.50,"tags":[ 1 ],"response":""}`: {
			ID: "a", Model: "m", Source: "p\n", Turns: []reply.Turn{{Role: reply.User, Size: 2}}, FinishReason: "end_turn", Columns: []byte(`{"n":1.50,"tags":[1]}`),
		},
		`{"extractions":[{"extraction_class":"a"}],"text":"p","document_id":"d"}`:                               {ID: "d", Source: "p"},
		`{"model":"m","response":"[1]","done":true,"logprobs":[{"token":"1"}]}`:                                 {ID: "f:1", Model: "m"},
		`{"type":"ai","content":"","response_metadata":{"finish_reason":"stopstop","model_name":"gpt-5gpt-5"}}`: {ID: "f:1", Model: "gpt-5", FinishReason: "stop"},
		"id,,note,note,response\na,x,y,z,\n":                                                                    {ID: "a", Columns: []byte(`{"column 2":"x","note":"y","note column 4":"z"}`)},
		`{"doc":"d.pdf","prompt":"p",` + chatBody[1:]:                                                           {ID: "c", Source: "p", Turns: []reply.Turn{{Role: reply.User, Size: 1}}, FinishReason: "stop", Columns: []byte(`{"doc":"d.pdf"}`)},
	} {
		got := must(readFile(t, "f", content, Options{}))[0]
		if got.Response, got.Line = want.Response, 0; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v with columns %s", content, got, got.Columns)
		}
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return out.String()
}

func inUTF16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	return must(unicode.UTF16(order, mark).NewEncoder().String(text))
}

func TestEncodings(t *testing.T) {
	const text, want = "id,response\na,é\uFFFD😀\n", "a=é\uFFFD😀"
	little := inUTF16(text, unicode.LittleEndian, unicode.UseBOM)
	for name, c := range map[string]struct{ content, encoding, want string }{
		"UTF-8 mark":       {"\uFEFF" + text, "", want},
		"UTF-16":           {little, "", want},
		"big-endian":       {inUTF16(text, unicode.BigEndian, unicode.UseBOM), "", want},
		"no mark":          {inUTF16(text, unicode.LittleEndian, unicode.IgnoreBOM), "utf-16le", want},
		"gzip":             {zipped(little), "", want},
		"mark wins":        {little, "latin1", want},
		"code page":        {"id,response\na,\xe9\x80\n", "windows-1252", "a=é€"},
		"undefined byte":   {"id,response\na,\x81\nb,x\n", "windows-1252", "f:2=a,\xff\xff\xff unreadable | b=x"},
		"half of a UTF-16": {inUTF16("id,response\na,", unicode.LittleEndian, unicode.UseBOM) + "\x3d\xd8x\x00", "", "f:2=a,\xff\xff\xffx unreadable"},
	} {
		items, err := readFile(t, "f", c.content, Options{Encoding: c.encoding})
		if got := describe(items); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"f.csv", "id,body\na,1\n", `no response column among "id", "body"; name it with --response-field`},
		{"f.csv", "output,completion\n1,2\n", `both "output" and "completion"`},
		{"f.csv", inUTF16("id,response\n", unicode.LittleEndian, unicode.IgnoreBOM), "--encoding utf-16le"},
		{"f.xlsx", "PK\x03\x04", "the workbook is damaged or cut short"},
		{"f.zip", archived("a.jsonl", lineA), "unpack the archive"},
		{"f.tgz", zipped(tarred("a.jsonl", lineA)), "it is a tar archive; unpack it"},
		{"f", "\x89PNG\r\n\x1a\n\x00\x00", "it is a binary file"},
		{"f.gz", zipped(lineA)[:20], "gzip data is cut short"},
	} {
		if items, err := readFile(t, c.file, c.content, Options{}); err == nil || !strings.Contains(err.Error(), c.want) || len(items) > 0 {
			t.Errorf("%q: got %q, %v; want only the error %q", c.content, describe(items), err, c.want)
		}
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"a.txt": "Here:\n[1]\n", "b.json": `{"output":"x"}`, "c.json": chatBody, "empty.txt": "",
		"more/d.jsonl": lineA + "\n" + lineB, ".DS_Store": "x", ".git/config": "x",
	} {
		write(t, filepath.Join(folder, name), content)
	}
	got := describe(must(decodeAll(must(Open(folder, Options{})), maxPieceBytes)))
	if want := "a.txt=Here:\n[1]\n | b.json={\"output\":\"x\"} | c.json=[1] finished | empty.txt= | " + bothRead; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPieceOverTheLimit(t *testing.T) {
	huge := `{"response":"` + strings.Repeat("x", 3*blockBytes) + `"}`
	for _, content := range []string{
		lineA + "\n" + huge + "\n" + lineB,
		"[" + lineA + "," + huge + "," + lineB + "]",
		"id,response\na,[1]\nx,\"" + strings.Repeat("x\n", blockBytes) + "\"\nb,[2]",
	} {
		items := must(decodeAll(must(Open(save(t, "f", content), Options{})), 2*keptBytes))
		if len(items) != 3 || describe([]Item{items[0], items[2]}) != bothRead ||
			!strings.HasSuffix(describe(items[1:2]), " too-large") || len(items[1].Response.Text) != keptBytes {
			t.Errorf("%.40q: got %.200q", content, describe(items))
		}
	}
}

// FuzzRead checks that no input panics, and that the items do not depend on how the bytes arrive.
func FuzzRead(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, format := range []Format{"", CSV, SSE, Raw} {
			_, _ = readPipe(strings.NewReader(content), Options{Format: format}) // any error will do
		}
		whole, wholeErr := readPipe(strings.NewReader(content), Options{Format: JSON})
		slow, slowErr := readPipe(iotest.OneByteReader(strings.NewReader(content)), Options{Format: JSON})
		if wholeErr == nil && slowErr == nil && !reflect.DeepEqual(whole, slow) {
			t.Errorf("whole: %q\nbyte by byte: %q", describe(whole), describe(slow))
		}
	})
}
