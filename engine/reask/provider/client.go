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

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reply"
)

// minKeyLength tells a secret from a placeholder such as "none", which any text may hold.
const minKeyLength = 8

// Client sends questions to an endpoint. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	address  *url.URL
	header   http.Header
	key      string
	http     *retryablehttp.Client
	// accepted is the limit that the server last took in place of one that it refused, or nil.
	accepted atomic.Pointer[limit]
}

// New returns the model at an endpoint, which is a Client that is asked one message at a time.
func New(e Endpoint) (reask.Model, error) {
	c, err := NewClient(e)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, prompt string) (reask.Answer, error) {
		return c.Ask(ctx, reask.NewQuestion(nil, prompt))
	}, nil
}

// NewClient returns the client of an endpoint.
func NewClient(e Endpoint) (*Client, error) {
	address, err := e.address()
	if err != nil {
		return nil, err
	}
	e.Timeout, e.MaxTokens = cmp.Or(e.Timeout, DefaultTimeout), cmp.Or(e.MaxTokens, DefaultMaxTokens)
	c := &Client{endpoint: e, address: address, http: newHTTPClient(address, e.Timeout)}
	c.header, c.key = e.headers()
	return c, nil
}

// Ask repeats a request that fails in a way that may pass. An error that no later call can escape is a *StopError, and a 403 is a *ForbiddenError.
// An answer to a prompt that the server cut is withheld: the error is ErrWindow, and the Answer has only the tokens that it cost.
func (c *Client) Ask(ctx context.Context, q reask.Question) (reask.Answer, error) {
	body, used, err := c.send(ctx, q)
	if err != nil {
		return reask.Answer{}, err
	}
	answer, err := c.readAnswer(body)
	if err != nil || !mayBeCut(q.String(), answer, body) {
		return answer, err
	}
	return c.unlessCut(ctx, q, answer, promptTokens(answer, body), used.field)
}

// send returns the body of the reply to a prompt, with the limit that the server took.
func (c *Client) send(ctx context.Context, q reask.Question) (body string, used limit, _ error) {
	prompt := q.String()
	used = limit{field: oldLimitField, tokens: c.endpoint.MaxTokens}
	if accepted := c.accepted.Load(); accepted != nil && len(prompt) >= accepted.shortestPrompt {
		used = *accepted
	}
	for first := used; ; {
		response, err := c.post(ctx, q, used)
		if err != nil {
			return "", used, err
		}
		next, isRefused := c.instead(used, prompt, response)
		if !isRefused {
			if response.isSuccess() && used != first {
				c.accepted.Store(&used)
			}
			return response.body, used, c.statusError(response)
		}
		if beforeRepeat(ctx) != nil {
			return "", used, c.statusError(response)
		}
		used = next
	}
}

// received is an HTTP response, read whole.
type received struct {
	status int
	body   string
	wait   time.Duration // that the server asks for
}

func (r received) isSuccess() bool { return r.status/100 == 2 }

// post has an error only if no response came.
func (c *Client) post(ctx context.Context, q reask.Question, l limit) (received, error) {
	body, err := json.Marshal(c.endpoint.request(q, l))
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
		return received{}, cmp.Or(context.Cause(ctx), c.transportError(err))
	}
	text, err := io.ReadAll(response.Body)
	wait, _ := requestedWait(response.Header)
	return received{response.StatusCode, string(text), wait}, err
}

func (c *Client) readAnswer(body string) (reask.Answer, error) {
	replies, ok := reply.Read(body)
	if !ok {
		return reask.Answer{}, fmt.Errorf("%s sent something that is no model's reply, so check the base URL: %s", c.address.Host, c.excerpt(body))
	}
	first := replies[0]
	if first.Response.Stop == engine.StopError {
		return reask.Answer{}, fmt.Errorf("%s reports an error: %s", c.address.Host, c.excerpt(first.Response.Detail))
	}
	if text := first.Response.Text + first.Response.Detail; redact(text, c.key) != text {
		return reask.Answer{}, errors.New("the answer holds the API key, so it was not kept")
	}
	return reask.Answer{Response: first.Response, Reply: body, InputTokens: int(first.Usage.Input), OutputTokens: int(first.Usage.Output)}, nil
}

func redact(text, secret string) string {
	if len(secret) < minKeyLength {
		return text
	}
	return strings.ReplaceAll(text, secret, "[key]")
}

// excerpt makes a server's text fit for a message. A gateway's key may be in a custom header.
func (c *Client) excerpt(text string) string {
	text = redact(text, c.key)
	for _, values := range c.endpoint.customHeaders() {
		text = redact(text, strings.TrimPrefix(values[0], "Bearer "))
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}
