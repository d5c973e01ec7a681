package reply_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
)

func ExampleRead() {
	replies, ok := reply.Read(`{"id":"msg_1","type":"message","role":"assistant","stop_reason":"max_tokens",
		"content":[{"type":"thinking","thinking":"…"},{"type":"text","text":"{\"total\": 12"}]}`)
	fmt.Println(ok, replies[0].ID, replies[0].Response.Text, replies[0].Response.Stop == engine.StopLimit)
	// Output: true msg_1 {"total": 12 true
}

var stopNames = [...]string{"unknown", "finished", "limit", "cut-off", "refused", "error", "unreadable", "too-large", "unfinished", "in-reasoning"}

func describe(replies []reply.Reply) string {
	var parts []string
	for _, r := range replies {
		part := stopNames[r.Response.Stop] + " " + r.Response.Text
		if r.Response.Detail != "" {
			part += " (" + r.Response.Detail + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

var bodies = []struct{ name, body, want string }{
	{"tool call wins over prose", `{"choices":[{"message":{"role":"assistant","content":"{}","tool_calls":[{"function":{"arguments":"[1]"}},{"function":{"arguments":"[2]"}}]},"finish_reason":"tool_calls"}]}`, "finished [1] | finished [2]"},
	{"tool call at a limit", `{"type":"message","role":"assistant","content":[{"type":"tool_use","input":{"a": 1.50}}],"stop_reason":"max_tokens"}`, `cut-off {"a": 1.50} (the stop reason is max_tokens, so its end may be missing)`},
	{"old function call", `{"object":"chat.completion","choices":[{"message":{"function_call":{"arguments":"[1]"}},"finish_reason":"function_call"}]}`, "finished [1]"},
	{"custom tool", `{"object":"chat.completion","choices":[{"message":{"tool_calls":[{"custom":{"input":"[1]"}}]},"finish_reason":null}]}`, "unknown [1]"},
	{"content parts", `{"object":"chat.completion","choices":[{"message":{"content":[{"type":"thinking","text":"x"},{"type":"text","text":"[1]"}]},"finish_reason":"stop"}]}`, "finished [1]"},
	{"refusal whatever the reason", `{"object":"chat.completion","choices":[{"message":{"content":"[1]","refusal":"No."},"finish_reason":"stop"}]}`, "refused [1] (No.)"},
	{"unknown reason", `{"object":"chat.completion","choices":[{"message":{"content":"[1"},"finish_reason":"novel"}]}`, "unfinished [1 (novel)"},
	{"no choices", `{"object":"chat.completion","choices":[]}`, "unknown "},
	{"commentary", `{"object":"response","status":"completed","error":null,"output":[{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"[0]"}]},{"type":"message","content":[{"type":"output_text","text":"[1]"}]}]}`, "finished [1]"},
	{"incomplete for a new reason", `{"object":"response","status":"incomplete","incomplete_details":{"reason":"novel"},"output":[{"type":"function_call","arguments":"[1]"}]}`, "unfinished [1] (novel)"},
	{"paused", `{"type":"message","role":"assistant","content":[{"type":"text","text":"[1]"}],"stop_reason":"pause_turn"}`, "unfinished [1] (pause_turn)"},
	{"a reason in an object", `{"choices":[{"text":"[1]","finish_reason":{"type":"length"}}]}`, "limit [1]"},
	{"vLLM's token is no reason", `{"choices":[{"text":"[1]","finish_reason":null,"stop_reason":128009}]}`, "unknown [1]"},
	{"reasons as numbers", `{"candidates":[{"content":{"parts":[{"text":"[1]"}]},"finish_reason":1},{"content":{"parts":[{"text":"[2]"}]},"finish_reason":3}]}`, "finished [1] | unfinished [2] (3)"},
	{"an error in a choice", `{"choices":[{"message":{"content":"[1]"},"error":{"message":"Oops"}}]}`, "error [1] (Oops)"},
	{"arguments as a Go union", `{"object":"response","status":"completed","output":[{"type":"function_call","arguments":{"OfString":"[1]","OfOther":null},"input":""}]}`, "finished [1]"},
	{"arguments that Inspect lost", `{"choices":[{"message":{"role":"assistant","tool_calls":[{"function":"f","arguments":{},"parse_error":"bad"}]}}]}`, "cut-off {} (the tool call could not be parsed, and was not logged: bad)"},
	{"arguments that LangChain closed", `{"type":"AIMessageChunk","content":"","response_metadata":{},"tool_calls":[{"args":{"a":"x"}}],"tool_call_chunks":[{"args":"{\"a\":\"x"}]}`, `unknown {"a":"x`},
	{"a call that LangChain has twice", `{"type":"ai","content":[{"type":"tool_use","input":{"a":1}}],"response_metadata":{"stop_reason":"tool_use"},"tool_calls":[{"args":{"a":1}}]}`, `finished {"a":1}`},
	{"an invalid call in LangChain", `{"type":"ai","content":"","response_metadata":{},"tool_calls":[],"invalid_tool_calls":[{"args":"[1,]"}]}`, "unknown [1,]"},
	{"a reason that LangChain joined", `{"type":"ai","content":"[1","response_metadata":{"finish_reason":"lengthlength"}}`, "limit [1"},
	{"two reasons that LangChain joined", `{"type":"ai","content":"[1]","response_metadata":{"finish_reason":"lengthstop"}}`, "unfinished [1] (lengthstop)"},
	{"an answer in thinking", `{"model":"m","response":"","thinking":"[1]","done":true,"done_reason":"stop"}`, "in-reasoning [1]"},
	{"an answer in a server's reasoning", `{"choices":[{"message":{"content":null,"reasoning_content":"[1]"},"finish_reason":"stop"}]}`, "in-reasoning [1]"},
	{"thinking that used the limit", `{"model":"m","message":{"content":"","thinking":"[1]"},"done":true,"done_reason":"length"}`, "limit "},
	{"an object from the AI SDK", `{"object":{"a":1},"finishReason":"length","response":{"modelId":"m"}}`, `cut-off {"a":1} (the stop reason is length, so its end may be missing)`},
	{"the AI SDK's last step", `{"steps":[{"content":[{"type":"tool-call","input":{}}],"finishReason":"tool-calls","response":{"modelId":"m"}},{"content":[{"type":"reasoning","text":"[0]"},{"type":"text","text":"[1]"}],"finishReason":"stop","response":{"modelId":"m"}}]}`, "finished [1]"},
	{"an interaction's last turn", `{"status":"completed","steps":[{"type":"model_output","content":[{"type":"text","text":"[0]"}]},{"type":"user_input"},{"type":"model_output","content":[{"type":"text","text":"[1]"}]}]}`, "finished [1]"},
	{"snake case", `{"candidates":[{"content":{"parts":[{"text":"x","thought":true},{"text":"[1]","function_call":null}]},"finish_reason":"MAX_TOKENS"}]}`, "limit [1]"},
	{"blocked prompt", `{"promptFeedback":{"blockReason":"OTHER"}}`, "refused  (the prompt was blocked: OTHER)"},
	{"titan", `{"recordId":"r","modelOutput":{"results":[{"outputText":"[1","completionReason":"LENGTH"}]}}`, "limit [1"},
	{"llama on bedrock", `{"recordId":"r","modelOutput":{"generation":"[1","generation_token_count":2,"stop_reason":"length"}}`, "limit [1"},
	{"bedrock error", `{"message":"Too many requests"}`, "error  (Too many requests)"},
	{"error body", `{"error":{"message":"Slow down","code":"rate_limit"}}`, "error  (rate_limit: Slow down)"},
	{"nested error", `{"custom_id":"a","result":{"type":"errored","error":{"type":"error","error":{"type":"api_error","message":"Oops"}}}}`, "error  (api_error: Oops)"},
	{"status without a body", `{"custom_id":"a","response":{"status_code":502,"body":null},"error":null}`, "error  (HTTP status 502)"},
	{"transcript", `{"messages":[{"role":"user","content":"q"},{"role":"assistant","content":"[1]"}]}`, "unknown [1]"},
	{"lone surrogate", `{"object":"text_completion","choices":[{"text":"a\ud83db","finish_reason":"stop"}]}`, `unreadable a\ud83db (` + reply.HalfCharacter + ")"},
	{"genuine replacement character", `{"object":"text_completion","choices":[{"text":"a\ufffd\n","finish_reason":"stop"}]}`, "finished a\ufffd\n"},
}

func TestRead(t *testing.T) {
	for _, c := range bodies {
		if replies, _ := reply.Read(c.body); describe(replies) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, describe(replies), c.want)
		}
	}
}

func TestRead_GenerationsOfEachPromptAreNoChoices(t *testing.T) {
	replies, _ := reply.Read(`{"generations":[[{"text":"[1]","message":{"content":"[1]","id":"a-0"}},{"text":"[2]","message":{"content":"[2]","id":"a-1"}}],
		[{"text":"[3","generation_info":{"finish_reason":"length"}}]],"llm_output":{}}`)
	var got []string
	for _, r := range replies {
		got = append(got, fmt.Sprint(r.ID, " ", r.Call, " ", describe([]reply.Reply{r})))
	}
	if want := []string{"a-0 0 unknown [1]", "a-0 0 unknown [2]", " 1 limit [3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRead_LeavesAnswersThatResembleReplies(t *testing.T) {
	for _, body := range []string{
		`{"candidates":[{"name":"Ada","content":"CV"}]}`,
		`{"question":"Why?","choices":[{"text":"A"},{"text":"B"}]}`,
		`{"type":"message","content":["hello"]}`,
		`{"id":"t-1","model":"m","response":"[1]","done":false}`,
		`{"error":"none found","total":0}`,
		`{"key":"k","response":{"error":"none found"}}`,
		`{"object":"chat.completion",`,
		`[]`,
	} {
		if replies, ok := reply.Read(body); ok {
			t.Errorf("%s was read as %q", body, describe(replies))
		}
	}
	if _, ok := reply.ReadWhole(`{"error":"none found"}`); ok {
		t.Error("ReadWhole took an error body")
	}
}

func TestStopFor(t *testing.T) {
	for want, reasons := range map[engine.Stop][]string{
		engine.StopUnknown:    {"", " ", "None", "null", "NaN", "N/A"},
		engine.StopFinished:   {"stop", "ｓｔｏｐ", "COMPLETE", "tool-calls", "End Turn", "endTurn", "FinishReason.STOP", "FINISH_REASON_STOP", "<FinishReason.STOP: 'STOP'>"},
		engine.StopLimit:      {"length", "maxTokens", "FinishReason.MAX_TOKENS", "StopReason.out_of_tokens"},
		engine.StopRefused:    {"content-filter", "FinishReason.SAFETY"},
		engine.StopUnfinished: {"schema_enforcement_failed", "unknown", "other", "incomplete", "FINISH_REASON_UNSPECIFIED", "3", "not stop", "停止"},
	} {
		for _, reason := range reasons {
			if got := reply.StopFor(reason); got != want {
				t.Errorf("%q: got %s, want %s", reason, stopNames[got], stopNames[want])
			}
		}
	}
}

func chunk(delta, reason string) string {
	return `{"id":"c","object":"chat.completion.chunk","choices":[{"index":0,"delta":` + delta + `,"finish_reason":` + reason + `}]}`
}

func geminiCall(call, reason string) string {
	return `{"candidates":[{"content":{"parts":[{"functionCall":` + call + `}]}` + reason + `}]}`
}

var streams = []struct {
	name   string
	events []string
	want   string
}{
	{"no end marker", []string{chunk(`{"content":"[1]"}`, `"stop"`)}, "cut-off [1] (the stream has no end marker)"},
	{"no reason", []string{chunk(`{"content":"[1"}`, "null"), "[DONE]"}, "unknown [1"},
	{"split surrogate pair", []string{chunk(`{"content":"a\ud83d"}`, "null"), chunk(`{"content":"\ude00b"}`, `"stop"`), "[DONE]"}, "finished a😀b"},
	{"half a pair at the end", []string{chunk(`{"content":"a\ud83d"}`, `"stop"`), "[DONE]"}, `unreadable a\ud83d (` + reply.HalfCharacter + ")"},
	{"interleaved calls after prose", []string{
		chunk(`{"content":"{\"draft\":1}"}`, "null"),
		chunk(`{"tool_calls":[{"index":0,"function":{"arguments":"[1"}},{"index":1,"function":{"arguments":"[2"}}]}`, "null"),
		chunk(`{"tool_calls":[{"index":1,"function":{"arguments":"]"}},{"index":0,"function":{"arguments":"]"}}]}`, `"tool_calls"`), "[DONE]",
	}, "finished [1] | finished [2]"},
	{"streamed legacy completion", []string{
		`{"id":"c","object":"text_completion","choices":[{"index":0,"text":"[1","finish_reason":null}]}`,
		`{"id":"c","object":"text_completion","choices":[{"index":0,"text":"]","finish_reason":"stop"}]}`, "[DONE]",
	}, "finished [1]"},
	{"error after a whole value", []string{chunk(`{"content":"[1]"}`, "null"), `{"error":{"message":"Oops"}}`}, "error [1] (Oops)"},
	{"start missing", []string{
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"[1]"}}`, `{"type":"message_stop"}`,
	}, "cut-off [1] (the start of the stream is missing)"},
	{"a server's own tool", []string{
		`{"type":"message_start","message":{}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"[0]"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"[1]"}}`, `{"type":"message_stop"}`,
	}, "unknown [1]"},
	{"the whole reply overrules fragments", []string{
		`{"type":"response.output_text.delta","output_index":0,"delta":"[1"}`,
		`{"type":"response.completed","response":{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"[12]"}]}]}}`,
	}, "finished [12]"},
	{"partial arguments", []string{
		geminiCall(`{"name":"f","willContinue":true}`, ""),
		geminiCall(`{"partialArgs":[{"jsonPath":"$.a[0].b","stringValue":"x","willContinue":true}],"willContinue":true}`, ""),
		geminiCall(`{"partialArgs":[{"jsonPath":"$.a[0].b","stringValue":"y"},{"jsonPath":"$['c d']","numberValue":1.50},{"jsonPath":"$.e","nullValue":"NULL_VALUE"}],"willContinue":true}`, ""),
		geminiCall(`{}`, `,"finishReason":"STOP"`),
	}, `finished {"a":[{"b":"xy"}],"c d":1.50,"e":null}`},
	{"partial arguments with their unset keys", []string{
		geminiCall(`{"partialArgs":[{"jsonPath":"$.a","stringValue":"x","nullValue":null,"boolValue":null},{"jsonPath":"$.b","nullValue":null}]}`, `,"finishReason":"STOP"`),
	}, `finished {"a":"x","b":null}`},
	{"partial arguments with a gap", []string{
		geminiCall(`{"partialArgs":[{"jsonPath":"$.a[2]","boolValue":true}]}`, `,"finishReason":"STOP"`),
	}, `cut-off {"a":[]} (a fragment of the tool call could not be placed)`},
}

// kept and passedOn must agree: it makes no difference whether the text is taken as it arrives.
func kept(events []string) []reply.Reply {
	var stream reply.Stream
	for _, event := range events {
		stream.Add(event)
	}
	return stream.Replies()
}

func passedOn(events []string) []reply.Reply {
	var text string
	stream := reply.Stream{OnText: func(fragment string) { text += fragment }, OnReset: func() { text = "" }}
	for _, event := range events {
		stream.Add(event)
	}
	replies := stream.Replies()
	replies[0].Response.Text = text + replies[0].Response.Text
	return replies
}

func TestStream(t *testing.T) {
	for _, c := range streams {
		if got := describe(kept(c.events)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if got := describe(passedOn(c.events)); got != c.want {
			t.Errorf("%s, passed on: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestJoin(t *testing.T) {
	request, ok := reply.ReadRequest(`{"custom_id":"a","params":{"system":[{"type":"text","text":"Be brief."}],
		"messages":[{"role":"user","content":"Total?"},{"role":"assistant","content":"{"}]}}`)
	turns := []reply.Turn{{Role: reply.System, Size: len("Be brief.")}, {Role: reply.User, Size: len("Total?")}}
	if want := (reply.Request{ID: "a", Prompt: "Be brief.\n\nTotal?", Prefill: "{", Turns: turns}); !ok || !reflect.DeepEqual(request, want) {
		t.Fatalf("got %+v, want %+v", request, want)
	}
	replies, _ := reply.Read(`{"type":"message","role":"assistant","content":[{"type":"text","text":"\"total\":1}"}],"usage":{"input_tokens":7,"output_tokens":3}}`)
	replies[0].Join(request)
	if got := replies[0]; got.Response.Text != `{"total":1}` || got.Prompt != request.Prompt || got.Usage != (reply.Usage{Input: 7, Output: 3}) {
		t.Errorf("got %+v", got)
	}
}

func FuzzStream(f *testing.F) {
	for _, c := range bodies {
		f.Add(c.body)
	}
	for _, c := range streams {
		f.Add(strings.Join(c.events, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if replies, ok := reply.Read(text); ok && len(replies) == 0 {
			t.Error("a body was recognised, but gave no reply")
		}
		reply.ReadRequest(text)
		if found, ok, _ := reply.Find(text); ok && len(found.Replies) == 0 && found.Rows == "" {
			t.Error("a wrapper was opened, but gave nothing")
		}
		events := strings.Split(text, "\n")
		if whole, live := kept(events), passedOn(events); !reflect.DeepEqual(whole, live) {
			t.Errorf("kept %q, but passed on %q", describe(whole), describe(live))
		}
	})
}
