// Package provider has the HTTP clients that serve as a reask.Model: OpenAI-compatible chat,
// which covers Ollama, vLLM and llama.cpp, and Anthropic Messages.
//
// A key is read from the environment, and goes only to the host of the base URL: never to a
// redirect, through a proxy in the clear, or into an error or an answer. It imports reask and reply, and no store.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// The providers.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

// The defaults of an Endpoint.
const (
	DefaultTimeout   = 10 * time.Minute // as in the providers' own SDKs
	DefaultMaxTokens = 8192
)

// A key of Anthropic's that spans workspaces must name one in each request.
const (
	workspaceHeader   = "anthropic-workspace-id"
	workspaceVariable = "ANTHROPIC_WORKSPACE_ID"
)

// Endpoint is a model on a host. There is no default host or model.
type Endpoint struct {
	// Provider is OpenAI, which is the default, or Anthropic.
	Provider string
	// BaseURL is written as for the provider's own SDK: with /v1 for OpenAI, and without for Anthropic.
	BaseURL string
	Model   string
	// Timeout bounds each request.
	Timeout time.Duration
	// MaxTokens bounds each answer. A server that refuses so many is asked for what it allows.
	MaxTokens int
	// Constrain has the server hold each answer to the schema of its question.
	Constrain bool
}

// FromEnvironment fills in what e leaves empty, from SEAM_PROVIDER, SEAM_MODEL, and
// OPENAI_BASE_URL or ANTHROPIC_BASE_URL.
func FromEnvironment(e Endpoint) Endpoint {
	e.Provider = cmp.Or(e.Provider, os.Getenv("SEAM_PROVIDER"), OpenAI)
	e.Model = cmp.Or(e.Model, os.Getenv("SEAM_MODEL"))
	e.BaseURL = cmp.Or(e.BaseURL, os.Getenv(strings.ToUpper(e.Provider)+"_BASE_URL"))
	return e
}

// Check says what is missing or wrong in the endpoint. It sends nothing.
func (e Endpoint) Check() error {
	_, err := e.address()
	return err
}

// address returns the URL that takes requests. Its errors never repeat the URL, which may hold a secret.
func (e Endpoint) address() (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(e.BaseURL))
	switch {
	case !e.hasKnownProvider():
		return nil, e.unknownProvider()
	case e.BaseURL == "":
		return nil, errors.New("no base URL is set, and there is no default host")
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, errors.New("the base URL must start with https:// or http:// and name a host, as in http://localhost:11434/v1")
	case base.User != nil:
		return nil, fmt.Errorf("the base URL holds a user or a password: put the key in %s", e.keyVariable())
	case e.Model == "":
		return nil, errors.New("no model is named")
	}
	path := strings.TrimRight(base.Path, "/")
	if e.Provider == Anthropic {
		base.Path = strings.TrimSuffix(strings.TrimSuffix(path, "/messages"), "/v1") + "/v1/messages"
	} else {
		base.Path = strings.TrimSuffix(path, "/chat/completions") + "/chat/completions"
	}
	return base, nil
}

func (e Endpoint) hasKnownProvider() bool {
	return e.Provider == "" || e.Provider == OpenAI || e.Provider == Anthropic
}

func (e Endpoint) unknownProvider() error {
	return fmt.Errorf("the provider %q is unknown: use %s, for any compatible server, or %s", e.Provider, OpenAI, Anthropic)
}

func (e Endpoint) keyVariable() string {
	return strings.ToUpper(cmp.Or(e.Provider, OpenAI)) + "_API_KEY"
}

// headers returns those of each request, and the key among them. A local server needs no key.
func (e Endpoint) headers() (header http.Header, key string) {
	header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"seam"}}
	maps.Copy(header, e.customHeaders())
	set := func(name, prefix, variable string) string {
		value := strings.TrimSpace(os.Getenv(variable))
		if value != "" {
			header.Set(name, prefix+value)
		}
		return value
	}
	if e.Provider != Anthropic {
		set("OpenAI-Organization", "", "OPENAI_ORG_ID")
		set("OpenAI-Project", "", "OPENAI_PROJECT_ID")
		return header, set("Authorization", "Bearer ", e.keyVariable())
	}
	// This is the version that Anthropic and the servers compatible with it all take.
	header.Set("Anthropic-Version", "2023-06-01")
	set(workspaceHeader, "", workspaceVariable)
	key = set("X-Api-Key", "", e.keyVariable())
	if key == "" {
		key = set("Authorization", "Bearer ", "ANTHROPIC_AUTH_TOKEN")
	}
	return header, key
}

// customHeaders reads ANTHROPIC_CUSTOM_HEADERS as that provider's SDK does, with "Name: value" on each line.
func (e Endpoint) customHeaders() http.Header {
	header := http.Header{}
	for line := range strings.Lines(os.Getenv("ANTHROPIC_CUSTOM_HEADERS")) {
		if name, value, found := strings.Cut(line, ":"); found && e.Provider == Anthropic {
			header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return header
}
