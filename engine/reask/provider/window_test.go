package provider_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/reask/provider/providertest"
)

func words(count int) string { return strings.Repeat("word ", count) }

// limits lists what each request said of the answer's length.
func limits(server *providertest.Server) string {
	var all []string
	for _, request := range server.Requests() {
		_, rest, _ := strings.Cut(request.Body, "}]")
		all = append(all, strings.NewReplacer(`"max_tokens"`, "old", `"max_completion_tokens"`, "new", ",", "", "}", "").Replace(rest))
	}
	return strings.Join(all, ",")
}

func TestModel_FindsALimitThatTheServerTakes(t *testing.T) {
	setKeys(t, "", "", "")
	const unsupported = `{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.","param":null}`
	for _, c := range []struct {
		kind     string
		status   int
		refusals []string
		want     string
	}{
		{provider.OpenAI, 400, []string{`{"code":"unsupported_parameter","param":"max_tokens","message":"Unsupported"}`}, "old:8192,new:8192,new:8192"},
		{provider.OpenAI, 400, []string{unsupported}, "old:8192,new:8192,new:8192"},
		{provider.OpenAI, 422, []string{unsupported, `{"message":"max_completion_tokens: extra inputs are not permitted"}`}, "old:8192,new:8192,,"},
		{provider.OpenAI, 400, []string{`{"message":"'max_tokens' or 'max_completion_tokens' is too large: 8192.","param":"max_tokens"}`}, "old:8192,,"},
		{provider.OpenAI, 400, []string{`{"message":"You requested 8229 tokens (37 in the messages, 8192 in the completion)."}`}, "old:8192,,"},
		{provider.OpenAI, 400, []string{`{"message":"The input and max_tokens are over the context length"}`}, "old:8192,,"},
		{provider.Anthropic, 400, []string{`{"message":"max_tokens: 8192 > 2048"}`, `{"message":"max_tokens: 4096 > 2048"}`}, "old:8192,old:4096,old:2048,old:2048"},
	} {
		var replies []providertest.Reply
		for _, refusal := range c.refusals {
			replies = append(replies, providertest.Failure(c.status, []byte(refusal)))
		}
		server := providertest.New(t, c.kind, append(replies, providertest.Answer("{}"))...)
		model := newModel(t, server)
		for range 2 {
			if _, err := model(t.Context(), "hello"); err != nil {
				t.Fatalf("%v: %v", c.refusals, err)
			}
		}
		if got := limits(server); got != c.want {
			t.Errorf("%v: got %s, want %s", c.refusals, got, c.want)
		}
	}
}

func TestModel_GivesUpOnALimitThatIsAlwaysRefused(t *testing.T) {
	setKeys(t, "", "", "")
	for kind, want := range map[string]int{provider.OpenAI: 3, provider.Anthropic: 6} {
		server := providertest.New(t, kind, providertest.Failure(400, []byte(`{"message":"bad max_tokens"}`)))
		if _, err := newModel(t, server)(t.Context(), "hello"); err == nil || len(server.Requests()) != want {
			t.Errorf("%s: got %v after %s", kind, err, limits(server))
		}
	}
}

func TestModel_ALongPromptDoesNotLiftTheLimitForShortOnes(t *testing.T) {
	setKeys(t, "", "", "")
	server := providertest.New(t, provider.OpenAI, providertest.Window{Size: 10_000}.Answer("{}"))
	model := newModel(t, server)
	for _, length := range []int{3000, 4000, 100, 11_000} {
		if _, err := model(t.Context(), words(length)); errors.Is(err, provider.ErrWindow) != (length > 10_000) {
			t.Errorf("%d words: %v", length, err)
		}
	}
	if got := limits(server); got != "old:8192,,,old:8192," {
		t.Errorf("got %s", got)
	}
}

func TestModel_WithholdsAnAnswerToACutPrompt(t *testing.T) {
	setKeys(t, "", "", "")
	const ollama = "fp_ollama"
	for _, c := range []struct {
		window                   providertest.Window
		prompt, answer, requests int
		isCut                    bool
	}{
		{providertest.Window{Size: 4096, Kept: 4096, Fingerprint: ollama}, 300, 10, 1, false},
		{providertest.Window{Size: 4096, Kept: 4096, Fingerprint: ollama}, 4000, 10, 2, false},
		{providertest.Window{Size: 4096, Kept: 4096, Fingerprint: ollama}, 4097, 10, 2, true},
		{providertest.Window{Size: 4096, Kept: 4096, Fingerprint: ollama}, 4000, 200, 2, true}, // cut while it answers
		{providertest.Window{Size: 4096, Kept: 2050, Fingerprint: ollama}, 4000, 200, 2, true},
		{providertest.Window{Size: 4096, Kept: 2050, Fingerprint: ollama}, 2050, 10, 2, false},
		{providertest.Window{Size: 5000, Kept: 2502, Fingerprint: ollama}, 5001, 10, 2, true},
		{providertest.Window{Size: 4096, Kept: 4095}, 4100, 10, 2, true},
		{providertest.Window{Size: 3000, Kept: 3000}, 9000, 10, 2, true},
		{providertest.Window{Size: 100_000}, 3000, 10, 1, false},
		{providertest.Window{Size: 100_000}, 4096, 10, 2, false},
	} {
		server := providertest.New(t, provider.OpenAI, c.window.Answer(words(c.answer)))
		answer, err := newModel(t, server)(t.Context(), words(c.prompt))
		if errors.Is(err, provider.ErrWindow) != c.isCut || (answer.Response.Text == "") != c.isCut || len(server.Requests()) != c.requests || answer.InputTokens == 0 {
			t.Errorf("%+v: got %v after %d requests", c, err, len(server.Requests()))
		}
	}
}

func TestModel_WithholdsAnAnswerThatItCouldNotCheck(t *testing.T) {
	setKeys(t, "", "", "")
	server := providertest.New(t, provider.OpenAI, providertest.Window{Size: 4096, Kept: 4096}.Answer("{}"), providertest.Failure(500, []byte(`{}`)))
	if answer, err := newModel(t, server)(t.Context(), words(5000)); err == nil || answer.Response.Text != "" {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestModel_CountsWhatAnthropicHasCached(t *testing.T) {
	setKeys(t, "", "", "")
	counting := func(fresh, cached int) providertest.Reply {
		return func(w http.ResponseWriter, _ *http.Request, _ string) {
			fmt.Fprintf(w, `{"type":"message","role":"assistant","content":[{"type":"text","text":"{}"}],"stop_reason":"end_turn",
				"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`, fresh, cached)
		}
	}
	server := providertest.New(t, provider.Anthropic, counting(2048, 0), counting(5, 2048))
	if _, err := newModel(t, server)(t.Context(), words(2048)); err != nil || len(server.Requests()) != 2 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}
