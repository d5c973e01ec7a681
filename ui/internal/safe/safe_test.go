package safe_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/ui/internal/safe"
)

var cases = []struct{ name, in, line, text string }{
	{"plain", "Acme 株式会社 👍", "Acme 株式会社 👍", "Acme 株式会社 👍"},
	{"title sequence", "\x1b]0;x\a", "␛]0;x␇", "␛]0;x␇"},
	{"layout", "a\tb\r\nc\x7f", "a␉b␍␊c␡", "a\tb␍\nc␡"},
	{"one-byte CSI", "\u009b2J", "<U+009B>2J", "<U+009B>2J"},
	{"direction", "a\u202eb\u2028", "a<U+202E>b<U+2028>", "a<U+202E>b<U+2028>"},
	{"not UTF-8", "a\x9bb\ufffd", "a<9B>b\ufffd", "a<9B>b\ufffd"},
	{"joiner in emoji", "👩\u200d💻", "👩\u200d💻", "👩\u200d💻"},
	{"joiner in ASCII", "US\u200dD", "US<U+200D>D", "US<U+200D>D"},
}

func TestLineAndText(t *testing.T) {
	for _, c := range cases {
		if got := safe.Line(c.in); got != c.line {
			t.Errorf("%s: Line = %q, want %q", c.name, got, c.line)
		}
		if got := safe.Text(c.in); got != c.text {
			t.Errorf("%s: Text = %q, want %q", c.name, got, c.text)
		}
	}
}

func FuzzLine(f *testing.F) {
	for _, c := range cases {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := safe.Line(text)
		obeyed := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, obeyed) {
			t.Errorf("Line(%q) = %q", text, got)
		}
	})
}
