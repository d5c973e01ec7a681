// Package providertest has a loopback server that speaks a provider's protocol, for tests. Only tests import it.
package providertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/tree"
)

// Request is a request that the server received.
type Request struct {
	Header http.Header
	Body   string
	Prompt string
}

// Reply answers one request, in the protocol of the provider that kind names.
type Reply func(w http.ResponseWriter, r *http.Request, kind string)

// Server gives its replies in turn, and then repeats the last.
type Server struct {
	Endpoint provider.Endpoint

	mu       sync.Mutex
	requests []Request
}

// New starts a server for the length of a test, which fails on a request that the provider would refuse.
func New(tb testing.TB, kind string, replies ...Reply) *Server {
	tb.Helper()
	base, path := "/v1", "/v1/chat/completions"
	if kind == provider.Anthropic {
		base, path = "", "/v1/messages"
	}
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails the check below
		fields := gjson.ParseBytes(body)
		last := fields.Get("messages|@reverse|0")
		if r.Method != http.MethodPost || r.URL.Path != path || r.Header.Get("Content-Type") != "application/json" ||
			fields.Get("model").Str == "" || fields.Get("temperature").Exists() || last.Get("role").Str != "user" ||
			kind == provider.Anthropic && (r.Header.Get("Anthropic-Version") == "" || fields.Get("max_tokens").Int() < 1) {
			if r.Context().Err() == nil {
				tb.Errorf("%s would refuse %s %s %.200s", kind, r.Method, r.URL, body)
			}
			return
		}
		s.mu.Lock()
		reply := replies[min(len(s.requests), len(replies)-1)]
		s.requests = append(s.requests, Request{r.Header, string(body), last.Get("content").Str})
		s.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply(w, r, kind)
	}))
	tb.Cleanup(server.Close)
	s.Endpoint = provider.Endpoint{Provider: kind, BaseURL: server.URL + base, Model: "test-model"}
	return s
}

// Requests returns those received so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Answer is a finished answer. Like the others, it counts 100 tokens in and 10 out.
func Answer(text string) Reply { return message(text, "stop", "end_turn") }

// CutOff is an answer that the token limit ended.
func CutOff(text string) Reply { return message(text, "length", "max_tokens") }

// Refusal is a reply with no answer.
func Refusal() Reply { return message("", "content_filter", "refusal") }

func message(text, finishReason, stopReason string) Reply {
	return func(w http.ResponseWriter, _ *http.Request, kind string) {
		if kind == provider.Anthropic {
			fmt.Fprintf(w, `{"id":"msg_1","type":"message","role":"assistant","model":"test-model","content":[{"type":"text","text":%s}],
				"stop_reason":%q,"stop_sequence":null,"usage":{"input_tokens":100,"output_tokens":10}}`, tree.Quote(text), stopReason)
			return
		}
		fmt.Fprintf(w, `{"id":"chatcmpl-1","object":"chat.completion","model":"test-model","choices":[{"index":0,
			"message":{"role":"assistant","content":%s,"refusal":null},"finish_reason":%q}],
			"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}}`, tree.Quote(text), finishReason)
	}
}

// Failure is an error with a status and the provider's error object. Any repeat may come at once.
func Failure(status int, failure json.RawMessage) Reply {
	return func(w http.ResponseWriter, _ *http.Request, kind string) {
		if w.Header().Get("Retry-After") == "" {
			w.Header().Set("Retry-After", "0")
		}
		w.WriteHeader(status)
		if kind == provider.Anthropic {
			fmt.Fprintf(w, `{"type":"error","error":%s,"request_id":"req_1"}`, failure)
			return
		}
		fmt.Fprintf(w, `{"error":%s}`, failure)
	}
}

// Hang never answers. It calls reached, if that is set, once the request has arrived.
func Hang(reached func()) Reply {
	return func(_ http.ResponseWriter, r *http.Request, _ string) {
		if reached != nil {
			reached()
		}
		<-r.Context().Done()
	}
}

// Window is a model whose server has room for so many tokens, each of which is a word.
type Window struct {
	Size int
	// Kept is the length to which a longer prompt is cut without a word, as by Ollama. With 0, it is refused, as by vLLM.
	Kept        int
	Fingerprint string
}

// Answer is a finished answer with true counts of tokens, in OpenAI's protocol.
func (window Window) Answer(text string) Reply {
	return func(w http.ResponseWriter, r *http.Request, kind string) {
		body, _ := io.ReadAll(r.Body) // it is in memory
		fields := gjson.ParseBytes(body)
		tokens := len(strings.Fields(fields.Get("messages.0.content").Str))
		limit := int(fields.Get("max_tokens").Int() + fields.Get("max_completion_tokens").Int())
		if window.Kept == 0 && tokens+limit > window.Size {
			Failure(http.StatusBadRequest, fmt.Appendf(nil, `{"message":"This model's maximum context length is %d tokens, and you ask for %d + %d"}`,
				window.Size, tokens, limit))(w, r, kind)
			return
		}
		if tokens > window.Size {
			tokens = window.Kept
		}
		fmt.Fprintf(w, `{"object":"chat.completion","system_fingerprint":%q,"choices":[{"message":{"role":"assistant","content":%s},"finish_reason":"stop"}],
			"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, window.Fingerprint, tree.Quote(text), tokens, len(strings.Fields(text)))
	}
}
