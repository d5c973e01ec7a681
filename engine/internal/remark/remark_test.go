package remark

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const reach = 100
	const guess, unread = "I guessed the total.", "Sorry, I never opened the file and made up these values."
	filler := strings.Repeat("Here is the total. ", 20)
	for name, c := range map[string]struct {
		prose []string
		want  string
	}{
		"nothing":            {nil, ""},
		"no words":           {[]string{"\n\n---\n***\n"}, ""},
		"the strongest":      {[]string{guess + " " + unread, guess}, unread},
		"at the start":       {[]string{guess, filler, filler}, guess},
		"at the end":         {[]string{filler, filler + guess}, guess},
		"in the middle":      {[]string{filler, guess, filler}, ""},
		"a skipped negation": {[]string{filler + "Nothing was " + strings.Repeat(" ", reach-len("made up or guessed.")) + "made up or guessed."}, ""},
	} {
		if got := Find(c.prose, reach); got.Text != c.want {
			t.Errorf("%s: got %q, want %q", name, got.Text, c.want)
		}
	}
}

func TestFind_DoesTheWorkOfPhrasesThatTheTableLacks(t *testing.T) {
	for _, p := range readLabelled(t, "testdata/phrases.txt") {
		if Find([]string{p.text}, len(p.text)).Text == "" {
			t.Errorf("%q passes", p.text)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("I guessed. 这是我猜的。\xff\x80\x80\x80\x80\x80", "e.g. 1,5\n", 3)
	f.Fuzz(func(t *testing.T, first, second string, reach int) {
		if got := Find([]string{first, second}, int(uint8(reach))); !strings.Contains(first, got.Text) && !strings.Contains(second, got.Text) {
			t.Errorf("%q is not in the prose", got.Text)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	prose := []string{"Here is the invoice as JSON:", "The due date is not stated, so I left it null.\n\nLet me know if you would like the line items as well, or another format."}
	for b.Loop() {
		Find(prose, 1000)
	}
}
