package reply

import (
	"hash/crc32"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
)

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
	if cut := len(escaped) - escapeSize; err != nil && cut >= 0 && strings.HasPrefix(escaped[cut:], `\u`) {
		if decoded, err = jsontext.AppendUnquote(nil, `"`+escaped[:cut]+`"`); err == nil {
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
	case t.joined.Len() <= engine.MaxResponseBytes: // beyond which the engine reads nothing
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
