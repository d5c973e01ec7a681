package tree_test

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seam/seam/engine/tree"
)

// seedStrings puts each awkward piece at every place in a word, and near the end of the text.
func seedStrings(f *testing.F) {
	f.Helper()
	for _, piece := range []string{
		"", `\n\"\\\/`, `\u00e9`, `\ud83d\udce6`, `\ud83d`, `\udce6\ud83d`, `\ud83d\u0041`, `\u+123`, `\u12`, `\x`, `\`, "\t", "\x7f", "é", "\xff", `"`,
	} {
		for before := range 10 {
			f.Add(`"` + strings.Repeat("a", before) + piece + `"`)
			f.Add(`"` + strings.Repeat("a", before) + piece + `0123456789", "next"`)
		}
	}
}

func FuzzAppendUnquoted(f *testing.F) {
	seedStrings(f)
	f.Fuzz(func(t *testing.T, text string) {
		got, size, whole := tree.AppendUnquoted([]byte("kept"), []byte(text))
		value, err := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true)).ReadValue()
		if err != nil || !strings.HasPrefix(text, `"`) {
			value = nil
		}
		if size != len(value) || !bytes.HasPrefix(got, []byte("kept")) {
			t.Fatalf("%q gives %q and the size %d, want %d", text, got, size, len(value))
		}
		if size == 0 || !utf8.Valid(value) {
			return
		}
		if want, err := jsontext.AppendUnquote([]byte("kept"), value); whole != (err == nil) || whole && !bytes.Equal(got, want) {
			t.Fatalf("%q gives %q, %v; want %q, %v", text, got, whole, want, err)
		}
	})
}

func FuzzQuote(f *testing.F) {
	seedStrings(f)
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := jsontext.AppendUnquote(nil, tree.Quote(text)); err != nil || string(got) != string([]rune(text)) {
			t.Fatalf("%q gives %s, which reads as %q, %v", text, tree.Quote(text), got, err)
		}
	})
}
