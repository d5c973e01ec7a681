package reply

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Found is what a wrapper holds: the replies of one call, or a list of rows that each wrap their own.
type Found struct {
	Replies []Reply
	// Rows is a JSON list of objects.
	Rows string
	// Path leads to it from the wrapper, as in "run.outputs[0]".
	Path string

	proof proof
}

// IsBare reports whether it is only a role and a text, with no sign of a real call.
func (f Found) IsBare() bool { return f.proof == turn }

// proof is how sure a shape makes it that a model wrote the text in it.
type proof uint8

const (
	// turn is a role and a text, as examples, and conversations that a model made up, also have.
	turn proof = iota
	// described is a text with something that only a real call has, such as a stop reason.
	described
	// whole is a provider's own reply.
	whole
)

// AmbiguousError says that a wrapper holds different replies, and nothing shows which is wanted.
type AmbiguousError struct{ Paths [2]string }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("both %q and %q hold a reply", e.Paths[0], e.Paths[1])
}

// Find looks for a known shape anywhere in the JSON that an SDK, a gateway or a logging tool wrote,
// also where that is in a string. It passes over what the model was given, and over the right answer.
func Find(wrapper string) (Found, bool, error) { return find(wrapper, search{}) }

// FindInAnswer is Find for a place where the model's own JSON could also stand. An error is not taken
// for the provider's, since {"error": "no invoice here"} may well be the response, nor a turn deep inside it for a message.
func FindInAnswer(value string) (Found, bool, error) { return find(value, search{inAnswer: true}) }

func find(text string, from search) (Found, bool, error) {
	if !isJSON(text) {
		return Found{}, false, nil
	}
	return best(from.in(gjson.Parse(text)))
}

// ReasonBeside returns the stop reason of a response that a row has as plain text, where another column holds
// it: the reply that the text was taken from, or an object of facts about the call. It returns "" if none does.
func ReasonBeside(row, response string) string {
	members, _ := parse(row)
	reasons := []string{statusOf(members)}
	for key, value := range members {
		next, followed := search{underOutput: true}.member(key)
		if !followed || value.Type != gjson.JSON {
			continue
		}
		all := next.in(value)
		if len(all) == 0 {
			reasons = append(reasons, object(value.Map()).reason())
		}
		for _, found := range all {
			for _, r := range found.Replies {
				if strings.TrimSpace(r.Response.Text) == strings.TrimSpace(response) {
					reasons = append(reasons, r.FinishReason)
				}
			}
		}
	}
	return strictest(reasons)
}

// best returns the best proved of all that was found. Logs often have one reply twice, whole and in part.
func best(all []Found) (Found, bool, error) {
	if len(all) == 0 {
		return Found{}, false, nil
	}
	first := slices.MaxFunc(all, func(a, b Found) int { return cmp.Compare(a.proof, b.proof) })
	sameResponse := func(a, b Reply) bool { return a.Response == b.Response }
	for _, other := range all {
		if other.proof == first.proof && (other.Rows != first.Rows || !slices.EqualFunc(other.Replies, first.Replies, sameResponse)) {
			return Found{}, false, &AmbiguousError{[2]string{first.Path, other.Path}}
		}
	}
	return first, true, nil
}

// MayWrap reports whether a text starts as replies do, and has a sign of one. It is quick, so that every response can be asked.
func MayWrap(text []byte) bool {
	return startsAsReply(text[:min(len(text), longestOpening)]) && slices.ContainsFunc(signs, func(sign []byte) bool { return bytes.Contains(text, sign) })
}

// longestOpening is how much of a text is read for its first key.
const longestOpening = 64

func startsAsReply(text []byte) bool {
	isSpace := func(r rune) bool { return r <= ' ' }
	text, opened := bytes.CutPrefix(bytes.TrimLeftFunc(text, func(r rune) bool { return r == '[' || isSpace(r) }), []byte("{"))
	text, quoted := bytes.CutPrefix(bytes.TrimLeftFunc(text, isSpace), []byte(`"`))
	if !opened || !quoted {
		return false
	}
	name, _, _ := bytes.Cut(text, []byte(`"`))
	key := string(name)
	// Many answers start with their reasoning, and no reply does.
	return Owns(key) && key != "reasoning" && key != "thinking" || slices.Contains(firstKeys, key)
}

// signs are parts of keys, of which every reply has one.
var signs = bytes.Fields([]byte("_reason Reason choices candidates status done _metadata _kwargs Usage Feedback"))

// firstKeys start a message or an SDK's result, where a provider's key does not.
var firstKeys = []string{
	"finish_reason", "finishReason", "index", "parts", "refusal", "annotations", "function_call",
	"lc", "lc_serializable", "completion", "body", "status_code", "statusCode",
}

// search is the way to one value of a wrapper.
type search struct {
	inAnswer bool
	path     string
	depth    int
	// reason is the stop reason that the nearest object on the way gives.
	reason string
	// reasons has one for each choice, where that object lists them.
	reasons []gjson.Result
	// underOutput means that a key on the way names output.
	underOutput bool
}

const maxWrapperDepth = 12

func (s search) in(value gjson.Result) []Found {
	switch {
	case s.depth > maxWrapperDepth:
		return nil
	case value.IsObject():
		return s.inObject(value.Map())
	case value.IsArray():
		return s.inList(value)
	case value.Type == gjson.String && startsAsReply([]byte(value.Str[:min(len(value.Str), longestOpening)])) && isJSON(value.Str):
		return s.in(gjson.Parse(value.Str))
	}
	return nil
}

func (s search) inObject(body object) []Found {
	if found, ok := s.read(body); ok {
		return found
	}
	if reason := reasonIn(body); reason != "" {
		s.reason, s.reasons = reason, items(body[reasonsOfChoices])
	}
	if body.has("error.type") { // OpenTelemetry's mark of a call that failed
		s.reason, s.reasons = "error", nil
	}
	var all []Found
	for key, value := range body {
		if next, followed := s.member(key); followed {
			all = append(all, next.in(value)...)
		}
	}
	slices.SortFunc(all, func(a, b Found) int { return cmp.Compare(a.Path, b.Path) })
	if text, ok := textWithReason(body); ok && len(all) == 0 {
		return s.found(readTextWithReason(body, text), described)
	}
	return all
}

// read takes an object that is itself a known shape.
func (s search) read(body object) (found []Found, known bool) {
	if replies, ok := readBatchLine(body); ok {
		return s.found(replies, whole), true
	}
	if replies, ok := readGenerations(body); ok {
		return s.found(replies, described), true
	}
	kind := shapeOf(body)
	if kind == unknown || kind == errorBody {
		return nil, false
	}
	replies, _ := readBody(body, kind)
	switch {
	case kind != message:
		return s.found(replies, whole), true
	case replies[0].FinishReason != "" || s.reason != "" || isLangChain(body):
		return s.found(replies, described), true
	case s.inAnswer && s.depth == 0 || !s.inAnswer && s.underOutput:
		return s.found(replies, turn), true
	}
	return nil, true
}

// reasonIn returns the stop reason of an object, which some put among its details.
func reasonIn(body object) string {
	return cmp.Or(body.reason(), object(body.first("generation_info", "generationInfo", "details").Map()).reason())
}

// textWithReason returns the text in an object that has only one, and says how the call for it went.
func textWithReason(body object) (text gjson.Result, ok bool) {
	if reasonIn(body) == "" && !body.first("tokenUsage", "generation_info", "generationInfo").IsObject() {
		return text, false
	}
	texts := 0
	for _, key := range [...]string{"output", "text", "completion", "content", "generated_text"} {
		if body.has(key) {
			text, texts = body[key], texts+1
		}
	}
	return text, texts == 1 || texts == 0 && body.has("error")
}

func readTextWithReason(body object, text gjson.Result) []Reply {
	stream := Stream{failure: describeError(body["error"]), ended: true}
	if body.has("output") && text.IsArray() && !slices.ContainsFunc(text.Array(), isCall) {
		stream.newCall(stream.choice(0)).add(text) // promptfoo has parsed it, so its items are no blocks, whatever their keys
	} else {
		stream.readMessage(stream.choice(0), object{"content": text, "tool_calls": body["tool_calls"]}, false)
	}
	if body["isRefusal"].Bool() { // promptfoo
		stream.choice(0).refusal.WriteString("the log marks it as a refusal")
	}
	return stream.Replies()
}

func (s search) found(replies []Reply, by proof) []Found {
	for i := range replies {
		replies[i].StoppedBy(s.reason)
	}
	return []Found{{Replies: replies, Path: s.path, proof: by}}
}

// member returns the way to a member, unless its key says that the model did not write it in this call.
func (s search) member(key string) (next search, followed bool) {
	for _, word := range Words(key) {
		switch strings.TrimSuffix(word, "s") {
		case "output", "response", "completion", "generation", "result", "reply", "choice", "prediction":
			s.underOutput = true
		case "input", "request", "prompt", "history", "context", "example", "previous", "var", "config", "judge", "grading", "score",
			"expected", "target", "reference", "ideal", "gold", "truth", "label":
			return s, false
		}
	}
	s.underOutput = s.underOutput || key == "message"
	s.path, s.depth = strings.TrimPrefix(s.path+"."+key, "."), s.depth+1
	return s, true
}

func (s search) inList(list gjson.Result) []Found {
	entries := list.Array()
	switch {
	case len(entries) == 0 || entries[0].Type != gjson.JSON:
		return nil
	case Begins(entries[0].Raw):
		return s.found(readEvents(entries), whole)
	case entries[0].Get("key").Type == gjson.String && entries[0].Get("value").IsObject(): // OpenTelemetry's way to write an object
		s.depth++
		return s.in(gjson.Parse(plainAttributes(list, 0)))
	case slices.ContainsFunc(entries, isOthersTurn):
		s.depth++ // a whole conversation could as well be the answer
		found, _ := s.read(lastAnswer(entries))
		return found
	case slices.ContainsFunc(entries, isOutputItem): // of which some are not the answer, and only all together tell which
		var stream Stream
		stream.readResponses(object{"output": list, "status": list.Get(`#(status=="incomplete").status`)})
		return s.found(stream.Replies(), described)
	}
	return s.inEach(list, entries)
}

// inEach takes a list of replies, or of rows that wrap them.
func (s search) inEach(list gjson.Result, entries []gjson.Result) []Found {
	var joined Found
	for i, entry := range entries {
		next := s
		next.path += "[" + strconv.Itoa(i) + "]"
		if len(s.reasons) == len(entries) {
			next.reason = s.reasons[i].String()
		}
		if entry.IsArray() {
			next.depth++
		}
		all := next.in(entry)
		if len(all) == 0 {
			continue
		}
		wraps := len(all) > 1 || all[0].Path != next.path
		hasOwnID := all[0].proof != whole && entry.Get("id").Exists() && !isMessage(entry.Map())
		if entry.IsObject() && (wraps || hasOwnID) {
			return []Found{{Rows: list.Raw, Path: s.path, proof: all[0].proof}}
		}
		if all[0].Rows != "" || len(all) > 1 {
			return all
		}
		joined = Found{Replies: append(joined.Replies, all[0].Replies...), Path: s.path, proof: all[0].proof}
	}
	if joined.Replies == nil {
		return nil
	}
	return []Found{joined}
}

// isOthersTurn reports whether a value is a turn of a conversation that is not the model's.
func isOthersTurn(value gjson.Result) bool {
	_, who := turnOf(value)
	return slices.Contains([]string{"user", "human", "system", "developer", "tool"}, who)
}

// isOutputItem reports whether a value is an item of the output of OpenAI's Responses.
func isOutputItem(value gjson.Result) bool {
	kind := value.Get("type").Str
	return kind == "message" && value.Get("content.0.type").Str == "output_text" || kind == "function_call" && value.Get("call_id").Exists()
}

// readEvents takes a stream that was logged as a list.
func readEvents(events []gjson.Result) []Reply {
	stream := Stream{Unframed: true}
	for _, event := range events {
		if !stream.Add(event.Raw) && IsEvent(event.Raw) && !IsTrailer(event.Raw) {
			return []Reply{{Response: Response{Stop: StopCutOff, Detail: Mixed}}}
		}
	}
	return stream.Replies()
}
