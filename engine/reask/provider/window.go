package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reask"
)

// ErrWindow is in the error for a prompt that the server refused as too long, or cut. A shorter one may still fit.
var ErrWindow = errors.New("the prompt does not fit the model's context window")

// No one field suits every server: OpenAI's reasoning models refuse the old one, and Ollama ignores the new.
const (
	oldLimitField = "max_tokens"
	newLimitField = "max_completion_tokens"
)

// limit is how a request bounds its answer. Without a field or without tokens, that is left to the server.
type limit struct {
	field  string
	tokens int
	// shortestPrompt is the size from which it suits prompts, in bytes. A shorter one may leave room for more tokens.
	shortestPrompt int
}

func (l limit) isSent() bool { return l.field != "" && l.tokens > 0 }

var aboutWindow = regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|prompt is too long|maximum model length`)

func (r received) isRefusal() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

// instead returns the limit to try after a response, if that refuses the one that was sent. Gateways pass on
// only the text of a refusal, which quotes the number if that is too large, and otherwise names the field.
func (c *Client) instead(sent limit, prompt string, response received) (next limit, isRefused bool) {
	const fewestTokens = 256
	if !sent.isSent() || !response.isRefusal() {
		return sent, false
	}
	quotesNumber := regexp.MustCompile(`\b` + strconv.Itoa(sent.tokens) + `\b`).MatchString(response.body)
	namesField := strings.Contains(response.body, oldLimitField) || strings.Contains(response.body, newLimitField)
	isTooLarge := quotesNumber || namesField && aboutWindow.MatchString(response.body)
	switch {
	case c.endpoint.Provider == Anthropic: // which needs a limit
		return limit{sent.field, sent.tokens / 2, len(prompt)}, (isTooLarge || namesField) && sent.tokens/2 >= fewestTokens
	case isTooLarge: // so what the server allows by itself is less
		return limit{sent.field, 0, len(prompt)}, true
	case sent.field == oldLimitField:
		return limit{newLimitField, sent.tokens, sent.shortestPrompt}, namesField
	default:
		return limit{}, namesField
	}
}

// promptTokens counts the whole prompt. Anthropic's own count leaves out what it has cached.
func promptTokens(answer reask.Answer, body string) int {
	usage := gjson.Get(body, "usage")
	if !usage.Get("input_tokens").Exists() {
		return answer.InputTokens
	}
	return answer.InputTokens + int(usage.Get("cache_read_input_tokens").Int()+usage.Get("cache_creation_input_tokens").Int())
}

// mayBeCut reports whether a reply is worth the request that it takes to find out. Ollama drops the start of
// a prompt that fills its window, before or while it answers, and does not say so. Behind a gateway it has no
// fingerprint, but it leaves a count that is too low for the text, or is just that of a window or of half of one.
func mayBeCut(prompt string, answer reask.Answer, body string) bool {
	const windowStep, slack, mostBytesInToken = 512, 8, 8
	tokens := promptTokens(answer, body)
	if tokens+answer.OutputTokens < windowStep-slack {
		return false
	}
	return gjson.Get(body, "system_fingerprint").Str == "fp_ollama" ||
		tokens >= windowStep-slack && (len(prompt) > mostBytesInToken*tokens || (tokens+slack)%windowStep <= 2*slack)
}

// unlessCut withholds an answer unless the server had room for it and its prompt. That is so if it counts
// all their tokens in a prompt that is as long as both, whatever its vocabulary and wherever it cuts.
func (c *Client) unlessCut(ctx context.Context, q reask.Question, answer reask.Answer, tokens int, limitField string) (reask.Answer, error) {
	const oneToken, spare, mostPadding, shortAnswer = " number", 4, 1 << 17, 16
	answered := min(max(answer.OutputTokens, 1), mostPadding)
	q.Messages = slices.Clone(q.Messages)
	q.Messages[len(q.Messages)-1].Content += strings.Repeat(oneToken, answered+spare)
	counted, probe, err := c.count(ctx, q, limit{field: limitField, tokens: shortAnswer})
	cost := reask.Answer{InputTokens: answer.InputTokens + probe.InputTokens, OutputTokens: answer.OutputTokens + probe.OutputTokens}
	if err != nil {
		return cost, fmt.Errorf("the answer was not kept, as its prompt may have been cut: %w", err)
	}
	if counted < tokens+answered {
		return cost, fmt.Errorf("%w: %s cut it to %d tokens, so the answer was not kept; for Ollama, raise OLLAMA_CONTEXT_LENGTH", ErrWindow, c.address.Host, counted)
	}
	cost.Response, cost.Reply = answer.Response, answer.Reply
	return cost, nil
}

// count returns the tokens that the server counts in a prompt, and the answer that it gave.
func (c *Client) count(ctx context.Context, q reask.Question, l limit) (int, reask.Answer, error) {
	if err := beforeRepeat(ctx); err != nil {
		return 0, reask.Answer{}, err
	}
	response, err := c.post(ctx, q, l)
	if err == nil {
		err = c.statusError(response)
	}
	if err != nil {
		return 0, reask.Answer{}, err
	}
	answer, err := c.readAnswer(response.body)
	return promptTokens(answer, response.body), answer, err
}
