package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reply"
)

// request suits both providers. It has no temperature, which reasoning models refuse.
type request struct {
	Model               string          `json:"model"`
	System              string          `json:"system,omitempty"`
	Messages            []reask.Message `json:"messages"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ResponseFormat      format          `json:"response_format,omitzero"`
	OutputConfig        struct {
		Format format `json:"format"`
	} `json:"output_config,omitzero"`
}

// format holds an answer to a schema, which Anthropic takes bare and OpenAI with a name.
type format struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema,omitempty"`
	Named  *namedSchema    `json:"json_schema,omitempty"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func (e Endpoint) request(q reask.Question, l limit) request {
	r := request{Model: e.Model}
	var system []string
	for _, m := range q.Messages {
		if m.Role == reply.System && e.Provider == Anthropic {
			system = append(system, m.Content)
		} else {
			r.Messages = append(r.Messages, m)
		}
	}
	r.System = strings.Join(system, reply.BetweenTurns)
	switch l.field {
	case oldLimitField:
		r.MaxTokens = l.tokens
	case newLimitField:
		r.MaxCompletionTokens = l.tokens
	}
	switch {
	case !e.Constrain || q.Schema == nil:
	case e.Provider == Anthropic:
		r.OutputConfig.Format = format{Type: "json_schema", Schema: q.Schema.JSON()}
	default:
		r.ResponseFormat = format{Type: "json_schema", Named: &namedSchema{"answer", true, q.Schema.JSON()}}
	}
	return r
}

// batchLayout is a provider's file of requests, with the most that it may hold.
type batchLayout struct {
	start, between, end     string
	mostRequests, mostBytes int
}

var batchLayouts = map[string]batchLayout{
	OpenAI:    {"", "\n", "\n", 50_000, 200_000_000},
	Anthropic: {`{"requests":[` + "\n", ",\n", "\n]}\n", 100_000, 256_000_000},
}

type batchLine struct {
	CustomID string  `json:"custom_id"`
	Method   string  `json:"method,omitempty"`
	URL      string  `json:"url,omitempty"`
	Body     request `json:"body,omitzero"`
	Params   request `json:"params,omitzero"`
}

// ErrBatchFull is for a request that would take a batch past its provider's limits.
var ErrBatchFull = errors.New("the provider takes no more in one batch: load its results, and run the same command again")

// Batch writes questions as the input of a provider's batch API.
type Batch struct {
	endpoint        Endpoint
	layout          batchLayout
	out             io.Writer
	requests, bytes int
}

// NewBatch needs no base URL, as it sends nothing.
func NewBatch(e Endpoint, out io.Writer) (*Batch, error) {
	if !e.hasKnownProvider() {
		return nil, e.unknownProvider()
	}
	e.MaxTokens = cmp.Or(e.MaxTokens, DefaultMaxTokens)
	return &Batch{endpoint: e, layout: batchLayouts[cmp.Or(e.Provider, OpenAI)], out: out}, nil
}

// Add writes one request. Anthropic takes an id of up to 64 letters, digits, hyphens and underscores.
func (b *Batch) Add(id string, q reask.Question) error {
	line := batchLine{CustomID: id}
	if b.endpoint.Provider == Anthropic {
		line.Params = b.endpoint.request(q, limit{field: oldLimitField, tokens: b.endpoint.MaxTokens})
	} else {
		// A batch cannot be sent again another way, and all of OpenAI's models take the new field.
		line.Method, line.URL = http.MethodPost, "/v1/chat/completions"
		line.Body = b.endpoint.request(q, limit{field: newLimitField, tokens: b.endpoint.MaxTokens})
	}
	encoded, err := json.Marshal(line)
	if err != nil {
		return err
	}
	text := b.layout.between + string(encoded)
	if b.requests == 0 {
		text = b.layout.start + string(encoded)
	}
	if b.requests == b.layout.mostRequests || b.bytes+len(text)+len(b.layout.end) > b.layout.mostBytes {
		return ErrBatchFull
	}
	b.requests, b.bytes = b.requests+1, b.bytes+len(text)
	_, err = io.WriteString(b.out, text)
	return err
}

// Close ends a batch that has requests.
func (b *Batch) Close() error {
	_, err := io.WriteString(b.out, b.layout.end)
	return err
}
