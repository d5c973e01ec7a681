package input

import (
	"cmp"
	"context"

	"github.com/seam/seam/engine"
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
	s.file, err = in.open(ctx, "", false)
	if err != nil {
		return cannotRead(in.Name, err)
	}
	defer s.file.close()
	decoder := newItemDecoder(&in.options, nil)
	s.send = func(batch run) error {
		for i := range batch.pieces {
			for _, item := range decoder.decode(&batch.pieces[i]) {
				if item.Response.Stop != engine.StopInReasoning { // or its fields and items would be reported before that is known
					listener.Text(item.Response.Text)
				}
				if err := listener.End(item.Response.Stop, item.Response.Detail); err != nil {
					return err
				}
			}
		}
		return nil
	}
	s.text = newWindow(s.file, 0, s.limit)
	s.text.beforeRead = listener.Wait
	format := in.options.Format
	if format == "" {
		format = s.text.recogniseStream()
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

func (s *splitter) passText() error {
	for w := s.text; len(w.buf) > 0 || w.more(); w.drop(len(w.buf)) {
		s.live.Text(string(w.buf))
	}
	if err := s.text.failure(); err != nil {
		return err
	}
	return s.live.End(engine.StopUnknown, "")
}
