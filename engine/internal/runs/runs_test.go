package runs

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

// Each search is held to a loop over single bytes, at every offset from a word's start.
func TestSearchesAgreeWithAPlainLoop(t *testing.T) {
	const alphabet = "aaaaaaaa        \"\\\n\t\x00\x1f!#[{\x7f\x80\xa0\xa2\xdc\xff"
	brackets := SetOf("[{\xff")
	searches := map[string]struct {
		find  func(text string, i int) int
		stops func(c byte) bool
	}{
		"PlainEnd": {PlainEnd, IsSpecial},
		"SpaceEnd": {SpaceEnd, func(c byte) bool { return !IsSpace(c) }},
		"Set.Next": {brackets.Next, func(c byte) bool { return c == '[' || c == '{' || c == 0xff }},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text []byte
		for range random.IntN(6) {
			c := alphabet[random.IntN(len(alphabet))]
			for range 1 + random.IntN(12) {
				text = append(text, c)
			}
		}
		isASCII := true
		for i := range text {
			isASCII = isASCII && text[i] < utf8.RuneSelf
			for name, search := range searches {
				want := i
				for want < len(text) && !search.stops(text[want]) {
					want++
				}
				if got := search.find(string(text), i); got != want {
					t.Fatalf("%s(%q, %d) = %d, want %d", name, text, i, got, want)
				}
			}
		}
		if IsASCII(text) != isASCII {
			t.Fatalf("IsASCII(%q) = %v", text, !isASCII)
		}
	}
}

func TestMarks(t *testing.T) {
	for text, want := range map[string]int{" abcdefg": 0, "ab!d f h": 4, "\xa0\xa0bcdef ": 7, "abcdefgh": WordSize} {
		if got := First(Marks(Word(text, 0), ' ')); got != want {
			t.Errorf("the first space of %q is at %d, want %d", text, got, want)
		}
	}
}

func TestDecimalPlaces(t *testing.T) {
	for number, want := range map[string]int{"120": 0, "1.0": 0, "-1.250": 2, "0.005": 3} {
		if got, plain := DecimalPlaces(number); got != want || !plain {
			t.Errorf("%s has %d places, want %d", number, got, want)
		}
	}
	if _, plain := DecimalPlaces("1.5e3"); plain {
		t.Error("a number with an exponent is taken for plain")
	}
}
