package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reply"
)

// minKeyLength tells a secret from a placeholder such as "none", which any text may hold.
const minKeyLength = 8

type client struct {
	endpoint Endpoint
	address  *url.URL
	header   http.Header
	key      string
	http     *retryablehttp.Client
	// newLimitField is set once a server has refused max_tokens. No one field suits all:
	// OpenAI's reasoning models refuse the old one, and Ollama ignores the new.
	newLimitField atomic.Bool
}

// New returns the model at an endpoint. It is safe for concurrent use, and repeats a request
// that fails in a way that may pass. An error that no later call can escape is a *StopError, and a 403 is a *ForbiddenError.
func New(e Endpoint) (reask.Model, error) {
	address, err := e.address()
	if err != nil {
		return nil, err
	}
	e.Timeout, e.MaxTokens = cmp.Or(e.Timeout, DefaultTimeout), cmp.Or(e.MaxTokens, DefaultMaxTokens)
	c := &client{endpoint: e, address: address, http: newHTTPClient(address, e.Timeout)}
	c.header, c.key = e.headers()
	return c.ask, nil
}

func (c *client) ask(ctx context.Context, prompt string) (reask.Answer, error) {
	newLimitField := c.newLimitField.Load()
	response, err := c.post(ctx, prompt, newLimitField)
	if err == nil && !newLimitField && c.endpoint.Provider != Anthropic &&
		response.status == http.StatusBadRequest && gjson.Get(response.body, "error.param").Str == "max_tokens" {
		c.newLimitField.Store(true)
		err = beforeRepeat(ctx)
		if err == nil {
			response, err = c.post(ctx, prompt, true)
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return reask.Answer{}, context.Cause(ctx)
	case err != nil:
		return reask.Answer{}, c.transportError(err)
	case response.status/100 != 2:
		return reask.Answer{}, c.statusError(response)
	}
	return c.readAnswer(response.body)
}

// received is an HTTP response, read whole.
type received struct {
	status int
	body   string
	wait   time.Duration // that the server asks for
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// request suits both providers. It has no temperature, which reasoning models refuse.
type request struct {
	Model               string    `json:"model"`
	Messages            []message `json:"messages"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
}

func (c *client) post(ctx context.Context, prompt string, newLimitField bool) (received, error) {
	content := request{Model: c.endpoint.Model, Messages: []message{{"user", prompt}}, MaxTokens: c.endpoint.MaxTokens}
	if newLimitField {
		content.MaxTokens, content.MaxCompletionTokens = 0, c.endpoint.MaxTokens
	}
	body, err := json.Marshal(content)
	if err != nil {
		return received{}, err
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), body)
	if err != nil {
		return received{}, err
	}
	req.Header = c.header.Clone()
	response, err := c.http.Do(req)
	if response != nil {
		defer response.Body.Close() //nolint:errcheck // the body is only read
	}
	if err != nil {
		return received{}, err
	}
	text, err := io.ReadAll(response.Body)
	wait, _ := requestedWait(response.Header)
	return received{response.StatusCode, string(text), wait}, err
}

func (c *client) readAnswer(body string) (reask.Answer, error) {
	replies, ok := reply.Read(body)
	if !ok {
		return reask.Answer{}, fmt.Errorf("%s sent something that is no model's reply, so check the base URL: %s", c.address.Host, c.excerpt(body))
	}
	first := replies[0]
	if first.Response.Stop == engine.StopError {
		return reask.Answer{}, fmt.Errorf("%s reports an error: %s", c.address.Host, c.excerpt(first.Response.Detail))
	}
	if text := first.Response.Text + first.Response.Detail; c.redact(text) != text {
		return reask.Answer{}, errors.New("the answer holds the API key, so it was not kept")
	}
	return reask.Answer{Response: first.Response, InputTokens: int(first.Usage.Input), OutputTokens: int(first.Usage.Output)}, nil
}

func (c *client) redact(text string) string {
	if len(c.key) < minKeyLength {
		return text
	}
	return strings.ReplaceAll(text, c.key, "[key]")
}

// excerpt makes a server's text fit for a message.
func (c *client) excerpt(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(c.redact(text)), " "))
}
