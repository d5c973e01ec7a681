package provider

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
)

// StopError is a failure that every later call would meet too, such as a bad key or an exhausted quota.
type StopError struct{ Message string }

func (e *StopError) Error() string { return e.Message }

// ForbiddenError is a 403. Gateways answer so for a key that may not be used, and also for one input that their filter flags.
type ForbiddenError struct {
	Message string
	// Flagged means that the server says that the input is the cause.
	Flagged bool
}

func (e *ForbiddenError) Error() string { return e.Message }

func (c *Client) transportError(err error) error {
	// The library's error repeats the whole URL, whose query may hold a secret.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if failed.Timeout() {
			return fmt.Errorf("%s did not answer within %s", c.address.Host, c.endpoint.Timeout)
		}
		err = failed.Err
	}
	return fmt.Errorf("the request to %s failed: %s", c.address.Host, c.excerpt(err.Error()))
}

// statusError returns nil for a success.
func (c *Client) statusError(response received) error {
	if response.isSuccess() {
		return nil
	}
	message := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.address.Host, response.status, http.StatusText(response.status)))
	detail := response.body
	if replies, ok := reply.Read(response.body); ok {
		detail = replies[0].Response.Detail
	}
	detail = c.excerpt(detail)
	if detail != "" {
		message += " (" + detail + ")"
	}
	if advice := c.advice(response); advice != "" {
		return &StopError{message + ": " + advice}
	}
	if response.isRefusal() && aboutWindow.MatchString(response.body) {
		return fmt.Errorf("%w: %s", ErrWindow, message)
	}
	if response.status != http.StatusForbidden {
		return errors.New(message)
	}
	if isFlagged(response.body) {
		return &ForbiddenError{Message: message, Flagged: true}
	}
	return &ForbiddenError{Message: message + ": if every call is refused, " + c.keyAdvice()}
}

// isFlagged recognises OpenRouter's refusal of one input.
func isFlagged(body string) bool {
	failure := gjson.Get(body, "error")
	return failure.Get("metadata.flagged_input").Exists() || strings.Contains(failure.Get("message").Str, "input was flagged")
}

func (c *Client) keyAdvice() string {
	if c.key == "" {
		return "set " + c.endpoint.keyVariable()
	}
	return "check the key in " + c.endpoint.keyVariable()
}

// advice says what to do about a response that ends the run, and is "" for any other.
func (c *Client) advice(response received) string {
	switch status := response.status; {
	case isOutOfQuota(status, response.body):
		return "the account's quota is used up"
	case strings.Contains(strings.ToLower(response.body), workspaceHeader):
		return "set " + workspaceVariable + " to the workspace that the key is to act in"
	case status == http.StatusUnauthorized:
		return c.keyAdvice()
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "check the model's name and the base URL; the request went to " + c.address.Path
	case status/100 == 3:
		return "redirects are not followed, so give the final address as the base URL"
	case response.wait > maxWait:
		return "it asks for a wait of " + response.wait.Round(time.Second).String()
	default:
		return ""
	}
}

func isOutOfQuota(status int, body string) bool {
	failure := gjson.Get(body, "error")
	return status == http.StatusPaymentRequired ||
		failure.Get("code").Str == "insufficient_quota" ||
		failure.Get("type").Str == "insufficient_quota" ||
		failure.Get("type").Str == "billing_error" ||
		failure.Get("details.error_code").Str == "enforced_spend_limit_reached" ||
		strings.Contains(failure.Get("message").Str, "credit balance is too low")
}
