package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestUnopenedCloser(t *testing.T) {
	for text, want := range map[string]int{"a [b] }": 6, "a [b]": -1, "a\n```\n}": -1, " ```}": -1, "a ``` }": 6} {
		if got := (&Input{Text: text}).UnopenedCloser(0); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestUnopenedCloser_IsTheSameWhateverWasAskedBefore(t *testing.T) {
	pieces := []string{"[", "]", "{", "}", "[a]", "{}", " ", "a", "\n", "```", "`"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range 12 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		in := Input{Text: text.String()}
		for i := 0; i <= len(in.Text); i = max(0, i+random.IntN(6)-1) {
			if got, want := in.UnopenedCloser(i), (&Input{Text: in.Text}).UnopenedCloser(i); got != want {
				t.Fatalf("%q from %d: got %d, want %d", in.Text, i, got, want)
			}
		}
	}
}

func TestUnopenedCloser_ReadsARowOfValuesOnce(t *testing.T) {
	const value = `["a"], `
	in := Input{Text: strings.Repeat(value, 1000)}
	for i := 0; i < len(in.Text); i += len(value) {
		in.UnopenedCloser(i)
	}
	if in.work > 3*len(in.Text) {
		t.Errorf("%d bytes were read of %d", in.work, len(in.Text))
	}
}
