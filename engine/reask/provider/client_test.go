package provider_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/reask/provider/providertest"
)

const key = "sk-test-0123456789"

func setKeys(t *testing.T, values ...string) {
	t.Helper()
	for i, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, values[i])
	}
}

func newModel(t *testing.T, server *providertest.Server) reask.Model {
	t.Helper()
	model, err := provider.New(server.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestNew_SendsOnlyThatProvidersKey(t *testing.T) {
	for _, c := range []struct{ kind, openAI, anthropic, token, want string }{
		{provider.OpenAI, "o\n", "a", "t", "Bearer o|"},
		{provider.OpenAI, "", "a", "t", "|"},
		{provider.Anthropic, "o", "a", "t", "|a"},
		{provider.Anthropic, "o", "", "t", "Bearer t|"},
	} {
		setKeys(t, c.openAI, c.anthropic, c.token)
		server := providertest.New(t, c.kind, providertest.Answer(`{"a":"to"}`))
		answer, err := newModel(t, server)(t.Context(), "hello")
		if err != nil || answer.Response.Text != `{"a":"to"}` || answer.InputTokens != 100 || answer.OutputTokens != 10 {
			t.Fatalf("%+v: got %+v, %v", c, answer, err)
		}
		request := server.Requests()[0]
		if got := request.Header.Get("Authorization") + "|" + request.Header.Get("X-Api-Key"); got != c.want || request.Prompt != "hello" {
			t.Errorf("%+v: got %q, with the prompt %q", c, got, request.Prompt)
		}
	}
}

func TestModel_Errors(t *testing.T) {
	setKeys(t, key, key, "")
	failure := func(status int, text string) providertest.Reply { return providertest.Failure(status, []byte(text)) }
	raw := func(text string) providertest.Reply {
		return func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, text) }
	}
	withHeader := func(name, value string, reply providertest.Reply) providertest.Reply {
		return func(w http.ResponseWriter, r *http.Request, kind string) {
			w.Header().Set(name, value)
			reply(w, r, kind)
		}
	}
	elsewhere := providertest.New(t, provider.OpenAI, providertest.Answer("{}"))
	busy := `{"type":"overloaded_error","message":"Busy"}`
	for _, c := range []struct {
		reply    providertest.Reply
		want     string
		requests int
		stops    bool
	}{
		{failure(401, `{"type":"authentication_error","message":"Wrong key: `+key+`"}`), "Wrong key: [key]): check the key in", 1, true},
		{failure(429, `{"code":"insufficient_quota","message":"No credit"}`), "quota is used up", 1, true},
		{failure(429, `{"type":"rate_limit_error","message":"Cap","details":{"error_code":"enforced_spend_limit_reached"}}`), "quota is used up", 1, true},
		{failure(404, `{"type":"not_found_error","message":"model: x"}`), "check the model's name", 1, true},
		{withHeader("Retry-After", "3600", failure(429, busy)), "asks for a wait of 1h0m0s", 1, true},
		{withHeader("Location", elsewhere.Endpoint.BaseURL+"/chat/completions", failure(307, "null")), "redirects are not followed", 1, true},
		{failure(529, busy), "answered 529 (overloaded_error: Busy)", 3, false},
		{withHeader("X-Should-Retry", "false", failure(500, busy)), "answered 500", 1, false},
		{failure(400, `{"type":"invalid_request_error","message":"prompt is too long"}`), "prompt is too long", 1, false},
		{failure(400, `{"type":"invalid_request_error","message":"anthropic-workspace-id is required"}`), "set ANTHROPIC_WORKSPACE_ID", 1, true},
		{failure(200, busy), "reports an error: overloaded_error: Busy", 1, false},
		{raw("<html>" + key), "no model's reply, so check the base URL: <html>[key]", 1, false},
		{raw(strings.Repeat(" ", 5<<20)), "over the limit of 4 MiB", 1, false},
		{providertest.Answer(`{"key":"` + key + `"}`), "holds the API key", 1, false},
	} {
		for _, kind := range []string{provider.OpenAI, provider.Anthropic} {
			server := providertest.New(t, kind, c.reply)
			_, err := newModel(t, server)(t.Context(), "hello")
			_, stops := errors.AsType[*provider.StopError](err)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), key) || stops != c.stops || len(server.Requests()) != c.requests {
				t.Errorf("%s: want %q, got %v; stops = %v after %d requests", kind, c.want, err, stops, len(server.Requests()))
			}
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestModel_RepeatsARequestWhoseReplyBreaksOff(t *testing.T) {
	setKeys(t, "", "", "")
	server := providertest.New(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, `{"choices":`)
	}, providertest.Answer("{}"))
	if answer, err := newModel(t, server)(t.Context(), "hello"); err != nil || answer.Response.Text != "{}" {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestNew_NamesAnthropicsWorkspace(t *testing.T) {
	setKeys(t, key, key, "")
	for _, c := range []struct{ kind, variable, custom, want string }{
		{provider.Anthropic, " w1\n", "", "w1"},
		{provider.Anthropic, "", "X-Team: a:b\r\nnothing\nanthropic-workspace-id: w2", "w2a:b"},
		{provider.Anthropic, "w1", "anthropic-workspace-id: w2", "w1"},
		{provider.OpenAI, "w1", "X-Team: a", ""},
	} {
		t.Setenv("ANTHROPIC_WORKSPACE_ID", c.variable)
		t.Setenv("ANTHROPIC_CUSTOM_HEADERS", c.custom)
		server := providertest.New(t, c.kind, providertest.Answer("{}"))
		if _, err := newModel(t, server)(t.Context(), "hello"); err != nil {
			t.Fatal(err)
		}
		header := server.Requests()[0].Header
		if got := header.Get("Anthropic-Workspace-Id") + header.Get("X-Team"); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestModel_KeepsACustomHeaderOutOfErrors(t *testing.T) {
	setKeys(t, "", "", "")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: Bearer "+key)
	server := providertest.New(t, provider.Anthropic, providertest.Failure(401, []byte(`{"message":"Wrong: `+key+`"}`)))
	if _, err := newModel(t, server)(t.Context(), "hello"); err == nil || !strings.Contains(err.Error(), "Wrong: [key]") {
		t.Errorf("got %v", err)
	}
}
