package input

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
)

// Listener takes a response while it arrives.
type Listener interface {
	// Text takes the next fragment.
	Text(fragment string)
	// Reset withdraws the fragments so far, as when a tool call follows prose.
	Reset()
	// End ends the response. Another may follow, if the reply has several choices or tool calls.
	// An error stops the reading.
	End(stop engine.Stop, detail string) error
	// Wait is called before each read that may have to wait. An error stops the reading.
	Wait() error
}

// Listen reads an input as it arrives. It is a provider's stream or reply if it starts like
// one and the format is not Raw, and else the plain text of one response.
func Listen(ctx context.Context, in *Input, listener Listener) (err error) {
	s := &splitter{in: in, limit: maxPieceBytes, live: listener, origin: &origin{label: in.Name}}
	if s.source, err = in.open(ctx, "", false); err != nil {
		return cannotRead(in.Name, err)
	}
	defer s.source.close()
	decoder := newItemDecoder(&in.options)
	s.send = func(batch run) error {
		for i := range batch.pieces {
			for _, item := range decoder.decode(&batch.pieces[i]) {
				listener.Text(item.Response.Text)
				if err := listener.End(item.Response.Stop, item.Response.Detail); err != nil {
					return err
				}
			}
		}
		return nil
	}
	s.text = newWindow(s.source, 0, s.limit)
	s.text.beforeRead = listener.Wait
	format := in.options.Format
	if format == "" {
		format = s.text.liveFormat()
	}
	switch format {
	case SSE:
		err = s.splitEvents()
	case JSON:
		err = s.splitJSON()
	default:
		err = s.passText()
	}
	return cmp.Or(err, s.text.failure())
}

// liveFormat tells a provider's stream from plain text, and waits only while it could be either.
func (w *window) liveFormat() Format {
	for {
		format, sure := recogniseLive(bytes.TrimLeft(w.buf, spaces))
		if sure || len(w.buf) >= headBytes || !w.more() {
			return format
		}
	}
}

func recogniseLive(head []byte) (format Format, sure bool) {
	if len(head) > 0 && (head[0] == '{' || head[0] == '[') {
		return recogniseObject(bytes.TrimLeft(head, "["+spaces))
	}
	// Comments and named events come before the first data, which must be a provider's.
	for len(head) > 0 {
		line, rest, whole := bytes.Cut(head, []byte("\n"))
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			if format, sure = recogniseObject(bytes.TrimLeft(data, " ")); format == JSON {
				format = SSE
			}
			if format == Raw && bytes.Contains(data, []byte(`"ping"`)) {
				return SSE, true
			}
			return format, sure || whole
		}
		if !startsEvents(line) && (whole || !bytes.HasPrefix([]byte("data:"), line) && !bytes.HasPrefix([]byte("event:"), line)) {
			return Raw, true
		}
		head = bytes.TrimLeft(rest, spaces)
	}
	return Raw, false
}

// recogniseObject returns JSON if text starts with a provider's object. It is sure of Raw at the first
// key that no provider uses, so that a model's own object is not held back until it closes.
func recogniseObject(text []byte) (format Format, sure bool) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), lenient...)
	if value, err := decoder.ReadValue(); err == nil {
		if reply.IsEvent(string(value)) && !isLoneMessage(value) {
			return JSON, true
		}
		return Raw, true
	}
	decoder.Reset(bytes.NewReader(text), lenient...)
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != '{' {
		return Raw, true
	}
	// The keys that count are the object's own, and the first one in each list of objects.
	for err == nil {
		depth := decoder.StackDepth()
		kind, before := decoder.StackIndex(depth)
		inList := false
		if depth == 3 {
			outer, _ := decoder.StackIndex(2)
			inList = outer == '['
		}
		counts := kind == '{' && (depth == 1 && before%2 == 0 || inList && before == 0)
		if token, err = decoder.ReadToken(); err == nil && counts && token.Kind() == '"' && !mayBeProviders(token.String()) {
			return Raw, true
		}
	}
	return Raw, !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF)
}

func mayBeProviders(key string) bool {
	return reply.Owns(key) || slices.Contains([]string{
		"index", "delta", "logprobs", "finish_reason", "finishReason", "safetyRatings", "content_filter_results", "prompt_index",
	}, key)
}

// isLoneMessage reports whether an object is only {"message": …}. That is Bedrock's error
// body, but here it is far likelier to be the response.
func isLoneMessage(object []byte) bool {
	members := gjson.ParseBytes(object).Map()
	return len(members) == 1 && members["message"].Exists()
}

func (s *splitter) passText() error {
	for w := s.text; len(w.buf) > 0 || w.more(); w.drop(len(w.buf)) {
		s.live.Text(string(w.buf))
	}
	if err := s.text.failure(); err != nil {
		return err
	}
	return s.live.End(engine.StopUnknown, "")
}
