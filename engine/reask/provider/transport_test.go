package provider

import (
	"net/http"
	"net/url"
	"testing"
	"time"
)

func TestBackoff_ObeysTheServer(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		30 * time.Second:        {"Retry-After": {"30"}},
		1500 * time.Millisecond: {"Retry-After": {"1.5"}},
		20 * time.Millisecond:   {"Retry-After": {"1"}, "Retry-After-Ms": {"20"}},
		0:                       {"Retry-After": {"Sun, 06 Nov 1994 08:49:37 GMT"}},
	} {
		if got := backoff(minBackoff, maxBackoff, 0, &http.Response{Header: header}); got != want {
			t.Errorf("%v: got %v", header, got)
		}
	}
	for _, value := range []string{"", "soon", "-5"} {
		if got := backoff(minBackoff, maxBackoff, 1, &http.Response{Header: http.Header{"Retry-After": {value}}}); got < minBackoff || got > 2*minBackoff {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

func TestNewHTTPClient_ProxiesOnlyWhatIsEncrypted(t *testing.T) {
	for scheme, want := range map[string]bool{"http": false, "https": true} {
		transport := newHTTPClient(&url.URL{Scheme: scheme}, time.Second).HTTPClient.Transport.(wholeReplies).RoundTripper.(*http.Transport)
		if got := transport.Proxy != nil; got != want {
			t.Errorf("%s: proxied = %v", scheme, got)
		}
	}
}

func TestEndpoint_Address(t *testing.T) {
	for e, want := range map[Endpoint]string{
		{BaseURL: "http://localhost:11434/v1/"}:                  "http://localhost:11434/v1/chat/completions",
		{BaseURL: "https://example.com/v1/chat/completions?v=1"}: "https://example.com/v1/chat/completions?v=1",
		{BaseURL: "https://example.com", Provider: Anthropic}:    "https://example.com/v1/messages",
		{BaseURL: "https://example.com/v1", Provider: Anthropic}: "https://example.com/v1/messages",
		{}:                                     "no base URL is set, and there is no default host",
		{BaseURL: "localhost:11434"}:           "the base URL must start with https:// or http:// and name a host, as in http://localhost:11434/v1",
		{BaseURL: "https://me:pw@example.com"}: "the base URL holds a user or a password: put the key in OPENAI_API_KEY",
		{Provider: "gemini"}:                   `the provider "gemini" is unknown: use openai, for any compatible server, or anthropic`,
	} {
		e.Model = "m"
		if address, err := e.address(); err != nil && err.Error() != want || err == nil && address.String() != want {
			t.Errorf("%+v: got %v, %v", e, address, err)
		}
	}
}
