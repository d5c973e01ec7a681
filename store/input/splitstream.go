package input

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
)

// savedStream gathers the events of one reply into one piece.
type savedStream struct {
	events *reply.Stream // nil between replies
	piece  piece
	// framed means that the file is server-sent events.
	framed bool
	// rowStart is the text up to the first colon of the last object that was not part of a stream.
	// Objects that start alike are seldom events either, and parsing them here would hold up every core.
	rowStart []byte
	// unfinished holds the ids of replies that broke off. More events of one are not a whole reply.
	unfinished map[string]bool
	// brokeOff means that the last reply did.
	brokeOff bool
}

// addJSON adds a piece of a JSON file, or takes it as an event of a saved stream.
func (s *splitter) addJSON(p *piece) error {
	saved := &s.stream
	if saved.events == nil && (s.in.options.Fields.Client != "" || saved.looksLikeRow(p.text)) {
		return s.add(p)
	}
	event, sound := string(p.text), p.kind != tooLargePiece && (saved.events == nil || isJSON(p.text))
	switch {
	case saved.events != nil && !sound:
		return s.damageStream(p)
	case saved.events != nil && saved.events.Add(event):
		return s.extendStream(p)
	case saved.events != nil && !reply.IsEvent(event) && isAside(event):
		return s.extendStream(p)
	}
	if err := s.endStream(); err != nil {
		return err
	}
	if sound && reply.Begins(event) {
		s.beginStream(p).Add(event)
		return s.extendStream(p)
	}
	if colon := bytes.IndexByte(p.text, ':'); colon > 0 {
		saved.rowStart = bytes.Clone(p.text[:colon])
	}
	return s.add(p)
}

func (s *savedStream) looksLikeRow(text []byte) bool {
	if s.rowStart == nil || !bytes.HasPrefix(text, s.rowStart) {
		return false
	}
	if bytes.HasSuffix(s.rowStart, []byte(`id"`)) {
		return !namesChunk(text)
	}
	for _, key := range [...]string{`"type"`, `"object"`, `"choices"`, `"candidates"`} {
		if bytes.HasSuffix(s.rowStart, []byte(key)) {
			return false
		}
	}
	// Ollama's fragments start as many rows do, and the last one would pass for a whole reply.
	return !bytes.Contains(text, []byte(`done"`))
}

// namesChunk reports whether an object soon says that it is one of OpenAI's chunks. Those start
// with an id, and have their kind or their choices among the next few members.
func namesChunk(text []byte) bool {
	const near = 160
	start := text[:min(len(text), near)]
	if !bytes.Contains(start, []byte(`ject"`)) && !bytes.Contains(start, []byte(`lta"`)) {
		return false // rare letters first make these two searches quick
	}
	return bytes.Contains(start, []byte(`"delta"`)) || bytes.Contains(start, []byte(`chunk"`)) || bytes.Contains(start, []byte(`text_completion"`))
}

func isJSON(text []byte) bool {
	return jsontext.Value(text).IsValid(lenient...) && utf8.Valid(text)
}

// isAside reports whether an object is a named event that carries nothing, such as Anthropic's ping.
func isAside(event string) bool {
	members := gjson.Parse(event).Map()
	for key := range members {
		if usual, _ := usualRole(foldKey(key)); usual == responseRole {
			return false
		}
	}
	return members["type"].Type == gjson.String
}

func (s *splitter) beginStream(first *piece) *reply.Stream {
	s.stream.piece = piece{kind: streamPiece, origin: first.origin, start: first.start, line: first.line, index: first.index}
	s.stream.events = &reply.Stream{Unframed: !s.stream.framed}
	if s.stream.brokeOff {
		s.stream.events.Follows(string(first.text))
	}
	if s.live != nil {
		s.stream.events.OnText, s.stream.events.OnReset = s.live.Text, s.live.Reset
	}
	return s.stream.events
}

func (s *splitter) extendStream(event *piece) error {
	s.stream.piece.endMark = event.endMark
	if s.stream.events.Ended() {
		return s.endStream()
	}
	return nil
}

func (s *splitter) damageStream(event *piece) error {
	if s.stream.events == nil {
		s.beginStream(event)
	}
	s.stream.events.Damage(fmt.Sprintf("the event on line %d is cut off or broken", event.line))
	return s.extendStream(event)
}

func (s *splitter) endStream() error {
	saved := &s.stream
	if saved.events == nil {
		return nil
	}
	events, ids := saved.events, saved.events.IDs()
	if slices.ContainsFunc(ids, func(id string) bool { return saved.unfinished[id] }) {
		events.Damage(reply.Mixed)
	}
	saved.piece.replies, saved.events = events.Replies(), nil
	stopped := saved.piece.replies[0].FinishReason != ""
	saved.brokeOff = !stopped && !events.Ended()
	if !stopped && len(ids) == 1 {
		if saved.unfinished == nil {
			saved.unfinished = map[string]bool{}
		}
		saved.unfinished[ids[0]] = true
	}
	return s.add(&saved.piece)
}

// splitEvents splits server-sent events into replies. It also takes a bare JSON object, which is
// how Gemini reports an error, and it does not need the blank lines that a log may have lost.
func (s *splitter) splitEvents() error {
	w := s.text
	s.stream.framed = true
	first := s.begin(unreadablePiece)
	var open openEvent
	for w.skip(spaces) {
		next, bare := s.begin(jsonPiece), w.buf[0] == '{'
		if bare {
			w.moveToValueEnd()
		} else {
			w.moveTo('\n')
		}
		w.trim()
		s.cut(&next)
		if first.text == nil {
			first.text = bytes.Clone(next.text)
		}
		data, isData := bytes.CutPrefix(next.text, []byte("data:"))
		next.text = bytes.TrimLeft(data, " ")
		if isData || bare {
			if err := s.addData(&open, &next); err != nil {
				return err
			}
		}
		first.endMark = next.endMark
	}
	if err := s.closeEvent(&open); err != nil {
		return err
	}
	if s.stream.piece.origin == nil && first.text != nil {
		first.reason = "it holds no event of a known provider"
		return s.add(&first)
	}
	return s.endStream()
}

// openEvent is an event whose data may go on in the line after lastLine.
type openEvent struct {
	piece
	lastLine int
}

// addData takes one data line. An event is nearly always one line, and is then added at once.
func (s *splitter) addData(open *openEvent, line *piece) error {
	adjacent := open.text != nil && line.line == open.lastLine+1 && len(open.text) < s.limit
	if adjacent && !reply.IsEvent(string(line.text)) {
		open.text = append(append(open.text, '\n'), line.text...)
		open.endMark, open.lastLine = line.endMark, line.line
		return nil
	}
	if err := s.closeEvent(open); err != nil {
		return err
	}
	if bytes.HasPrefix(line.text, []byte("{")) && !isJSON(line.text) {
		*open = openEvent{*line, line.line}
		open.text = bytes.Clone(line.text) // it outlasts its block
		return nil
	}
	return s.addEvent(line)
}

func (s *splitter) closeEvent(open *openEvent) error {
	event := open.piece
	*open = openEvent{}
	if event.text != nil && !isJSON(event.text) {
		return s.damageStream(&event)
	}
	return s.addEvent(&event)
}

func (s *splitter) addEvent(event *piece) error {
	data := string(event.text)
	switch events := s.stream.events; {
	case data == "":
		return nil
	case events != nil && events.Add(data):
		return s.extendStream(event)
	case s.stream.piece.origin != nil && reply.IsTrailer(data):
		return nil
	case !reply.IsEvent(data):
		return nil // a ping, or a kind of event that is newer than this code
	}
	if err := s.endStream(); err != nil {
		return err
	}
	s.beginStream(event).Add(data)
	return s.extendStream(event)
}
