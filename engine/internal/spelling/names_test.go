package spelling

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The short cut past far names must leave out none that is like the text.
func TestNames_NearestMissesNone(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("aabcde!Aé$ 日")
	names := []string{150: "USD", 151: "$"}
	for i := range 150 {
		for range 1 + random.IntN(9) {
			names[i] += string(alphabet[random.IntN(len(alphabet))])
		}
	}
	prepared, pairs := NewNames(names), 0
	for _, text := range names {
		near := prepared.Nearest(text)
		for i, name := range names {
			if want := Name(text) != "" && likeness(Name(text), Name(name)) > 0.5; slices.Contains(near, i) != want {
				t.Fatalf("%q and %q: want alike = %v", text, name, want)
			}
		}
		pairs += len(near)
	}
	if pairs < 2*len(names) {
		t.Errorf("only %d pairs are alike", pairs)
	}
}
