package engine_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

const (
	// printedNote is noteData as Python prints the JSON text of it.
	printedNote = `'{\n "note": "Caf\\u00e9 d\'Or \\"\xa0\\""\n}'`
	noteData    = "{\"note\":\"Caf\\u00e9 d'Or \\\"\u00a0\\\"\"}"
)

// In printedReplies, § stands for printedNote. An outcome is the data, or the kind of the first fault.
var printedReplies = []struct {
	name, text, want string
	stop             engine.Stop
}{
	{name: "OpenAI, parsed", text: `Parsed[list[Note]](choices=[Choice(finish_reason='stop', message=Message(content=§, parsed=Note(day=datetime.date(2026, 1, 2))))])`},
	{name: "a tool call", text: `Completion(choices=[Choice(finish_reason='tool_calls', message=Message(content=None, tool_calls=[Call(function=Function(arguments=§))]))])`},
	{name: "choices alone", text: `[Choice(finish_reason='stop', index=0, message=Message(content=§, role='assistant'))]`},
	{name: "blocks alone", text: `[ThinkingBlock(thinking='{"note": "draft"}', type='thinking'), TextBlock(text=§, type='text')]`},
	{name: "Ollama's str", text: `model='m' done=True done_reason='stop' message=Message(role='assistant', content=§) logprobs=None`},
	{name: "LangChain's str", text: `content=§ additional_kwargs={} response_metadata={'finish_reason': 'stop', 'p': -inf}`},
	{name: "a conversation", text: `{'messages': [AIMessage(content='{"note": "old"}', additional_kwargs={}, response_metadata={}), ` +
		`HumanMessage(content='q', additional_kwargs={}), AIMessage(content=§, additional_kwargs={}, response_metadata={'finish_reason': 'stop'})]}`},
	{name: "pprint", text: "{'choices': [{'finish_reason': 'stop',\n  'text': ('{\"note\": '\n   \"\\\"a'b\\\"}\")}]}", want: `{"note":"a'b"}`},
	{name: "joined blocks", text: `Message(content=[Text(text='{"note"', type='text'), Text(text=': "a"}', type='text')], role='assistant')`, want: `{"note":"a"}`},
	{name: "Gemini's triple quotes", text: "Response(\n candidates=[Candidate(content=Content(parts=[Part(text=\"\"\"{\n\"note\": \"a\\\\b\"}\"\"\", signature=b'\\xff...'),]), " +
		"finish_reason=<FinishReason.STOP: 'STOP'>)],\n headers=<dict len=11>\n)", want: `{"note":"a\\b"}`},
	{name: "Google's older SDK", text: "response:\nResponse(done=True, result=protos.Response({\"candidates\": [{\"content\": {\"parts\": " +
		`[{"text": "{\"note\": \"\ud83d\ude00\"}"}]}, "finish_reason": "STOP", "blocked": false}]}),)`, want: `{"note":"😀"}`},
	{name: "parsed arguments", text: `Message(content=[Use(input={'note': 'a\tb'}, type='tool_use')], role='assistant')`, want: `{"note":"a\tb"}`},
	{name: "closed by its own reason", text: `Choice(finish_reason='stop', text='{"note": "a"')`, want: `{"note":"a"}`},
	{name: "a model's own call", text: `Note(note='a')`, want: `{"note":"a"}`},
	{name: "a model's own dict", text: `{'note': 'done', 'finish_reason': 'x'}`, want: `{"note":"done","finish_reason":"x"}`},
	{name: "a program's string", text: `data='{"note": "a"}'`, want: `{"note":"a"}`},

	{name: "a refusal", text: `Message(content=§, refusal='No.', role='assistant')`, want: "refusal"},
	{name: "an enum's member", text: `Choice(finish_reason=<FinishReason.SAFETY: 3>, text=§)`, want: "refusal"},
	{name: "a reason beside it", text: `Choice(finish_reason='stop', text=§)`, stop: engine.StopUnfinished, want: "provider-error"},
	{name: "arguments at a limit", text: `Use(input={'note': 'a'}, type='tool_use')`, stop: engine.StopLimit, want: "cut-off"},
	{name: "arguments left out", text: `Use(input={'note': 'a', 'tags': ['b', <... 3 more items ...>]}, type='tool_use')`, want: "unreadable"},
	{name: "half of a character", text: `Text(text='{"note": "\ud83d"}', type='text')`, want: "unreadable"},
	{name: "two choices", text: `Completion(choices=[Choice(finish_reason='stop', text=§), Choice(finish_reason='stop', text='{}')])`, want: "rival-answers"},
	{name: "an answer in thinking", text: `model='m' done=True response='' thinking=§`, want: "empty"},
	{name: "cut short", text: "Choice(finish_reason='content_filter', text='```json\\n{\"note\": \"a\"}\\n```', ind", want: "disowned"},
	{name: "in a line of a log", text: `INFO got input={'note': 'a'} stop_reason='max_tokens'`, want: "disowned"},
	{name: "an unknown class", text: `Output(raw='Here: {"note": "Caf\\u00e9"}', steps=2`, want: "disowned"},
}

func TestPrintedReplies(t *testing.T) {
	e := newEngine(t, schemas["note"], engine.Settings{})
	for _, c := range printedReplies {
		result := judgeSoundly(t, e, engine.Response{Text: strings.ReplaceAll(c.text, "§", printedNote), Stop: c.stop})
		got := string(result.Data)
		if result.Verdict == engine.Reject {
			got = result.Faults[0].Kind
		}
		if want := cmp.Or(c.want, noteData); got != want {
			t.Errorf("%s: want %s, got %s", c.name, want, summary(result))
		}
	}
}

func FuzzPrintedReply(f *testing.F) {
	for _, c := range printedReplies {
		f.Add(strings.ReplaceAll(c.text, "§", printedNote))
	}
	e := newEngine(f, schemas["note"], engine.Settings{})
	f.Fuzz(func(t *testing.T, text string) { judgeSoundly(t, e, engine.Response{Text: text}) })
}
