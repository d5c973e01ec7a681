package reply

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// doneMarker is the data of the last event of an OpenAI chat stream.
const doneMarker = "[DONE]"

// Mixed is the Detail of a response whose events cannot be told from another's.
const Mixed = "its events are mixed with those of another reply"

// Stream puts one reply together from its events. The zero value is ready for use.
type Stream struct {
	// OnText, if set, gets the first response as it arrives, and that text is then not kept:
	// the first of Replies has only what OnText was not given.
	OnText func(fragment string)
	// OnReset withdraws what OnText was given, as when a tool call follows prose. Set both or neither.
	OnReset func()
	// Unframed means that the events were saved as plain JSON, where "[DONE]" cannot appear.
	Unframed bool

	kind      shape
	id, model string
	usage     Usage
	choices   map[int64]*choice
	// commentary holds the output items of a Responses stream that are not the answer.
	commentary map[int64]bool
	// chunkIDs holds the ids of a chat stream's chunks, and keepsID means that one has come twice.
	chunkIDs map[string]bool
	lastID   string
	keepsID  bool
	ended    bool
	failure  string
	damage   string
}

// choice is one of the alternatives in a reply. Most replies have one.
type choice struct {
	prose   text
	calls   []*text
	byIndex map[int64]*text
	partial *partialCall
	reason  string
	refusal strings.Builder
	// reasoning is of use only if there is no answer.
	reasoning text
	// explanation is the provider's account of reason.
	explanation string
}

// Begins reports whether a JSON object is an event that more events must follow.
func Begins(event string) bool {
	members, ok := parse(event)
	if !ok {
		return false
	}
	switch shapeOf(members) {
	case chatChunk, responsesEvent, anthropicEvent:
		return true
	case gemini:
		return len(items(members["candidates"])) > 0 && !geminiEnds(members)
	case ollama:
		return !members["done"].Bool()
	default:
		return false
	}
}

// Add takes the next event: one JSON object, or "[DONE]". It reports false, and changes
// nothing, if that is no provider's event or if it belongs to another reply.
func (s *Stream) Add(event string) bool {
	if event == doneMarker {
		s.ended = s.ended || s.kind == chatChunk
		return s.started()
	}
	members, ok := parse(event)
	if !ok {
		return false
	}
	kind := shapeOf(members)
	if s.kind == chatChunk && members["object"].Str == "text_completion" {
		kind = chatChunk
	}
	if kind == unknown || s.started() && !s.continuedBy(members, kind) {
		return false
	}
	s.read(members, kind)
	return true
}

// IsEvent reports whether a new Stream would take event.
func IsEvent(event string) bool {
	members, ok := parse(event)
	return ok && shapeOf(members) != unknown
}

// IsTrailer reports whether an event carries no response, and can come after a reply has ended.
func IsTrailer(event string) bool {
	members, _ := parse(event)
	switch shapeOf(members) {
	case gemini:
		return len(items(members["candidates"])) == 0 && !geminiEnds(members)
	case anthropicEvent:
		return members["type"].Str == "message_stop" || members["type"].Str == "content_block_stop"
	default:
		return false
	}
}

func (s *Stream) continuedBy(members object, kind shape) bool {
	if s.ended || kind != errorBody && kind != s.kind {
		return false
	}
	switch kind {
	case anthropicEvent, responsesEvent:
		return members["type"].Str != "message_start" && members["type"].Str != "response.created"
	case chatChunk:
		return s.continuesChat(members)
	case gemini:
		id := members.first("responseId", "response_id").String()
		return id == "" || s.id == "" || id == s.id
	case ollama:
		return members["model"].Str == s.model
	default:
		return true
	}
}

// allStopped reports whether every choice has had its stop reason.
func (s *Stream) allStopped() bool {
	for _, c := range s.choices {
		if c.reason == "" {
			return false
		}
	}
	return len(s.choices) > 0
}

// Follows tells a stream that the one before it broke off. A chat stream that then starts in the
// middle of a message may be the rest of that one, under a new id.
func (s *Stream) Follows(first string) {
	chunk, _ := parse(first)
	if delta := chunk["choices"].Get("0.delta"); delta.IsObject() && delta.Get("role").Str == "" {
		s.Damage("the start of the stream may be missing")
	}
}

// Damage notes that an event was lost, so that the response is cut off whatever follows.
func (s *Stream) Damage(detail string) { s.damage = cmp.Or(s.damage, detail) }

// started reports whether any event has been taken.
func (s *Stream) started() bool { return s.kind != unknown }

// Ended reports whether the end marker or an error has arrived.
func (s *Stream) Ended() bool { return s.ended }

// IDs returns the provider's ids for the reply: none, one, or one for each chunk.
func (s *Stream) IDs() []string {
	if len(s.chunkIDs) == 0 && s.id != "" {
		return []string{s.id}
	}
	return slices.Collect(maps.Keys(s.chunkIDs))
}

func (s *Stream) identify(id, model string) {
	s.id, s.model = cmp.Or(s.id, id), cmp.Or(s.model, model)
}

// count notes token counts, which are running totals wherever a stream repeats them.
func (s *Stream) count(input, output int64) {
	s.usage = Usage{max(s.usage.Input, input), max(s.usage.Output, output)}
}

func (s *Stream) choice(index int64) *choice {
	if s.choices[index] == nil {
		if s.choices == nil {
			s.choices = map[int64]*choice{}
		}
		s.choices[index] = &choice{}
		if index == 0 {
			s.choices[index].prose.pass = s.OnText
		}
	}
	return s.choices[index]
}

// newCall starts a tool call. If the prose was being passed on, the call takes its place.
func (s *Stream) newCall(c *choice) *text {
	call := &text{}
	if c.prose.pass != nil && len(c.calls) == 0 {
		if c.prose.size > 0 {
			s.OnReset()
		}
		call.pass, c.prose.pass = s.OnText, func(string) {}
	}
	c.calls = append(c.calls, call)
	return call
}

// callAt returns the tool call that a provider numbers index.
func (s *Stream) callAt(c *choice, index int64) *text {
	if c.byIndex[index] == nil {
		if c.byIndex == nil {
			c.byIndex = map[int64]*text{}
		}
		c.byIndex[index] = s.newCall(c)
	}
	return c.byIndex[index]
}

// Replies ends the stream, and returns one Reply for each choice or tool call, and at least one.
// Without the end marker they are cut off.
func (s *Stream) Replies() []Reply {
	if len(s.choices) == 0 {
		s.choice(0)
	}
	var replies []Reply
	for _, index := range slices.Sorted(maps.Keys(s.choices)) {
		c := s.choices[index]
		c.endPartialCall()
		texts := c.calls
		if len(texts) == 0 {
			texts = []*text{&c.prose}
		}
		for call, t := range texts {
			replies = append(replies, Reply{
				ID: s.id, Model: s.model, FinishReason: c.reason, Usage: s.usage,
				Response: s.response(c, t), Parsed: len(c.calls) > 0, Call: call,
				continuesPrefill: len(c.calls) == 0 && (s.kind == anthropic || s.kind == anthropicEvent),
			})
		}
	}
	return replies
}

func (s *Stream) response(c *choice, t *text) Response {
	joined, sound := t.end()
	response := ending(joined, c.reason, len(c.calls) > 0)
	ended := s.ended || s.Unframed && s.kind == chatChunk && c.reason != ""
	switch {
	case s.failure != "":
		response.Stop, response.Detail = StopError, s.failure
	case c.refusal.Len() > 0:
		response.Stop, response.Detail = StopRefused, c.refusal.String()
	case response.Detail != "" && (response.Stop != StopUnfinished || sound):
		if c.explanation != "" {
			response.Detail += ": " + c.explanation
		}
	case s.damage != "":
		response.Stop, response.Detail = StopCutOff, s.damage
	case !ended:
		response.Stop, response.Detail = StopCutOff, "the stream has no end marker"
	case !sound:
		response.Stop, response.Detail = StopUnreadable, HalfCharacter
	case len(c.calls) == 0 && t.size == 0 && c.reasoning.size > 0 && response.Stop != StopLimit:
		response.Text, _ = c.reasoning.end() // half a character stays in sight, as its escape
		response.Stop = StopInReasoning
	}
	return response
}

// HalfCharacter is the Detail of a response whose JSON string holds a lone surrogate.
// No text can stand for that, so the response keeps its escapes as they were written.
const HalfCharacter = `the response holds half of a character: a \uD800 to \uDFFF escape without its partner`

// text joins the fragments of one response.
type text struct {
	joined strings.Builder
	// pass, if set, takes each fragment, and then none is kept.
	pass func(string)
	// size covers every fragment, and sum those that were passed.
	size int
	sum  uint32
	// held is the escape of a high surrogate that ended the last fragment.
	held   string
	flawed bool
	// unlessAdded is the whole of a text to which no fragment comes.
	unlessAdded gjson.Result
}

// add appends a string's content, or any other value as it was written.
func (t *text) add(value gjson.Result) {
	switch {
	case value.Type == gjson.Null:
	case value.Type != gjson.String:
		t.write(value.Raw)
	case t.held == "" && !strings.Contains(value.Str, "\uFFFD"):
		t.write(value.Str)
	default:
		t.addExactly(t.held + value.Raw[1:len(value.Raw)-1])
	}
}

// addExactly is for content in which gjson may have replaced a surrogate.
func (t *text) addExactly(escaped string) {
	const escapeSize = len(`\ud83d`)
	t.held = ""
	decoded, err := jsontext.AppendUnquote(nil, `"`+escaped+`"`)
	cut := len(escaped) - escapeSize
	if err != nil && cut >= 0 && strings.HasPrefix(escaped[cut:], `\u`) {
		decoded, err = jsontext.AppendUnquote(nil, `"`+escaped[:cut]+`"`)
		if err == nil {
			t.held = escaped[cut:]
		}
	}
	if err != nil {
		t.flawed, decoded = true, []byte(escaped)
	}
	t.write(string(decoded))
}

func (t *text) write(fragment string) {
	t.size += len(fragment)
	switch {
	case fragment == "":
	case t.pass != nil:
		t.sum = crc32.Update(t.sum, crc32.IEEETable, []byte(fragment))
		t.pass(fragment)
	case t.joined.Len() <= MaxResponseBytes: // beyond which the engine reads nothing
		t.joined.WriteString(fragment)
	}
}

// end returns the text that was kept, and whether all of it could be decoded.
func (t *text) end() (joined string, sound bool) {
	if t.size == 0 {
		t.add(t.unlessAdded)
	}
	if t.held != "" {
		t.write(t.held)
		t.held, t.flawed = "", true
	}
	return t.joined.String(), !t.flawed
}
