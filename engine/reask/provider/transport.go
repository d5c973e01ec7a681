package provider

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"
)

// These follow the providers' own SDKs.
const (
	repeats    = 2
	minBackoff = 500 * time.Millisecond
	maxBackoff = 8 * time.Second
	maxWait    = 2 * time.Minute
)

const maxReplyBytes = 4 << 20

var errTooLarge = errors.New("the reply is over the limit of 4 MiB")

func newHTTPClient(address *url.URL, timeout time.Duration) *retryablehttp.Client {
	transport := cleanhttp.DefaultPooledTransport()
	if address.Scheme != "https" {
		transport.Proxy = nil // which would see the key
	}
	return &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     wholeReplies{transport},
			Timeout:       timeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: repeats, RetryWaitMin: minBackoff, RetryWaitMax: maxBackoff,
		CheckRetry: mayPass, Backoff: backoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		PrepareRetry: func(req *http.Request) error { return beforeRepeat(req.Context()) },
	}
}

type repeatKey struct{}

// WithRepeatCheck returns a context under which a model calls check before it sends a request again,
// which may be paid for again. An error keeps the request from being sent.
func WithRepeatCheck(ctx context.Context, check func() error) context.Context {
	return context.WithValue(ctx, repeatKey{}, check)
}

func beforeRepeat(ctx context.Context) error {
	if check, ok := ctx.Value(repeatKey{}).(func() error); ok {
		return check()
	}
	return nil
}

// wholeReplies reads each body at once and up to the limit, so that one which breaks off is a
// failed request like any other.
type wholeReplies struct{ http.RoundTripper }

func (w wholeReplies) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := w.RoundTripper.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // the body is only read
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxReplyBytes {
		return nil, errTooLarge
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// mayPass reports whether a request is worth repeating.
func mayPass(ctx context.Context, response *http.Response, err error) (bool, error) {
	if errors.Is(err, errTooLarge) {
		return false, err
	}
	if err != nil {
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	status := response.StatusCode
	if status < http.StatusBadRequest {
		return false, nil
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	wait, _ := requestedWait(response.Header)
	if err != nil || wait > maxWait || isOutOfQuota(status, string(body)) {
		return false, err
	}
	if told, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
		return told, nil
	}
	return status == http.StatusRequestTimeout || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status >= http.StatusInternalServerError, nil
}

func backoff(least, most time.Duration, repeat int, response *http.Response) time.Duration {
	if response != nil {
		if wait, ok := requestedWait(response.Header); ok {
			return wait
		}
	}
	wait := retryablehttp.DefaultBackoff(least, most, repeat, nil)
	return wait - rand.N(wait/4) // so that calls which failed together do not return together
}

// requestedWait reads Retry-After-Ms, else Retry-After, which is seconds or a date.
func requestedWait(header http.Header) (time.Duration, bool) {
	for _, text := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(text); err == nil && wait >= 0 {
			return wait, true
		}
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(date), 0), err == nil
}
