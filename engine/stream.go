package engine

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/seam/seam/engine/internal/find"
)

// EventKind says what an Event reports.
type EventKind string

// The kinds of Event.
const (
	// EventField reports a complete field or list item, at any depth. It is provisional.
	EventField EventKind = "field"
	// EventReset withdraws every field so far.
	EventReset EventKind = "reset"
	// EventResult is final: the verdict on the response or, in an item stream, on one item.
	EventResult EventKind = "result"
)

// Event is something that has become known about a response that is still arriving.
type Event struct {
	Kind EventKind
	// Path and Value are a field's JSON Pointer and its repaired, coerced value.
	Path  string
	Value json.RawMessage
	// Result is set on an EventResult.
	Result *Result
	// IsItem is set in an item stream, where Index counts the results from 0 and Text is
	// the raw text that Result is about.
	IsItem bool
	Index  int
	Text   string
}

// Stream judges a response while it arrives. It is an io.Writer, so io.Copy feeds it from a
// reader. It must be closed, and is not safe for concurrent use.
type Stream struct {
	// Source is as in Response. Set it before the first Write.
	Source string

	engine *Engine
	report func(Event)
	// received is the text that is still needed. A strings.Builder never changes what it
	// has handed out, so the parser's strings stay valid while it grows.
	received strings.Builder
	scanner  find.Scanner
	reader   streamReader
	// resume runs the reader until it needs more text.
	resume  func() (struct{}, bool)
	running bool
	// unread counts the bytes received since it last ran.
	unread int
	// lastEnd is the last byte received that endsValue holds.
	lastEnd    byte
	afterComma bool
	byItems    bool
	tooLarge   bool
	closed     bool
	stop       Stop
	detail     string
}

// streamReader is what a Stream does with its text.
type streamReader interface {
	// read runs as a coroutine, which pauses whenever the parser reaches the end of the text.
	read()
	// finish reports the last events, after read has returned.
	finish()
	partial() json.RawMessage
}

// NewStream returns a stream that calls report for each event, during Write and Close.
// The last event is the result, which is what Judge gives for the whole text.
func (e *Engine) NewStream(report func(Event)) *Stream {
	s := &Stream{engine: e, report: report}
	return s.start(&fieldReader{Stream: s})
}

// NewItemStream returns a stream that judges each item of a top-level list, or each object
// in a sequence, as a response of its own, in bounded memory. All its events are results.
// The schema may be that of one item, or of the list.
func (e *Engine) NewItemStream(report func(Event)) *Stream {
	s := &Stream{engine: e, report: report, byItems: true}
	return s.start(newItemReader(s))
}

func (s *Stream) start(reader streamReader) *Stream {
	options := s.engine.parserOptions(StopUnknown)
	options.NoLookahead = true
	s.scanner.Reset("", options)
	s.reader = reader
	s.resume, _ = iter.Pull(func(pause func(struct{}) bool) {
		s.scanner.More = func() bool {
			for len(s.scanner.Text) == s.received.Len() {
				if s.closed || s.tooLarge {
					return false
				}
				pause(struct{}{})
			}
			s.scanner.Text = s.received.String()
			return true
		}
		reader.read()
	})
	s.resume() // up to its first wait, so that the first chunk is read as any other is
	return s
}

// Write takes the next chunk of the response. It never fails.
func (s *Stream) Write(chunk []byte) (int, error) {
	const largestStep = 1 << 16
	for rest := chunk; len(rest) > 0 && !s.closed && !s.tooLarge; {
		step := rest[:min(len(rest), largestStep)]
		rest = rest[len(step):]
		if s.received.Cap()-s.received.Len() < len(step) {
			s.received.Grow(len(step)) // doubles, where a write would add only a quarter
		}
		s.received.Write(step)
		s.tooLarge = s.received.Len() > MaxResponseBytes
		s.unread += len(step)
		if s.mayGiveEvent(step) || s.unread >= largestStep {
			s.catchUp()
		}
	}
	return len(chunk), nil
}

// catchUp lets the reader take what has arrived, unless the caller is inside one of its events.
func (s *Stream) catchUp() {
	if !s.running && !s.closed {
		s.unread, s.running = 0, true
		s.resume()
		s.running = false
	}
}

// WriteString is Write for a string.
func (s *Stream) WriteString(chunk string) (int, error) { return s.Write([]byte(chunk)) }

// endsValue holds the bytes that can show a value to be complete.
var endsValue = [256]bool{
	',': true, '}': true, ']': true, '\n': true, '>': true, '`': true,
	0x8C: true, 0x9D: true, 0xBD: true, // the last bytes of ， ｝ and ］
}

// mayGiveEvent reports whether the text that has just arrived is worth waking the reader for.
func (s *Stream) mayGiveEvent(step []byte) bool {
	// After 12, the next byte shows whether the comma groups digits.
	may := s.afterComma
	for _, c := range step {
		if endsValue[c] {
			// An item needs its closer. Only the first comma after one can be part of ending it.
			isInsideItem := s.byItems && c == ',' && s.lastEnd == ',' && s.scanner.InContainer()
			may = may || !isInsideItem
			s.lastEnd = c
		}
	}
	s.afterComma = may && step[len(step)-1] == ','
	return may
}

// Partial returns the value so far, with the fields that are complete, or nil if there is none.
// In an item stream it is the latest item. It may be called while an event is reported.
func (s *Stream) Partial() json.RawMessage {
	s.catchUp()
	return s.reader.partial()
}

// Close ends the response, with what is known of why, and reports the last events.
func (s *Stream) Close(stop Stop, detail string) {
	if s.closed {
		return
	}
	s.catchUp()
	s.closed, s.stop, s.detail = true, stop, detail
	if s.tooLarge {
		s.stop = StopTooLarge
	}
	for running := true; running; {
		_, running = s.resume()
	}
	s.reader.finish()
}

// latest returns the value that the parser is inside or has just left, or nil.
func (s *Stream) latest() json.RawMessage {
	if value, ok := s.scanner.Latest(); ok {
		return value.JSON()
	}
	return nil
}

// forget drops the text before offset. It waits until that is most of the text, so that the
// copying stays linear.
func (s *Stream) forget(offset int) {
	const worthCopying = 1 << 12
	if text := s.received.String(); offset >= worthCopying && offset >= len(text)/2 {
		s.received = strings.Builder{}
		s.received.WriteString(text[offset:])
		s.scanner.Forget(offset, s.received.String())
	}
}
