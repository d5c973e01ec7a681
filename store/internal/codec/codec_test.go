package codec

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

func TestARowAndItsItemsCanGainFields(t *testing.T) {
	words := []string{"short", strings.Repeat("long", 100)}
	older := List(nil, words, func(e Encoder, word *string) Encoder { return e.Text(*word) }).Text("after")
	newer := List(nil, words, func(e Encoder, word *string) Encoder { return e.Text(*word).Number(7) }).Text("after").Number(7)

	d := Decoder{Rest: newer}
	if got := ReadList(&d, d.Text); !slices.Equal(got, words) || d.Text() != "after" || d.Err != nil {
		t.Errorf("an older reader got %q (%v)", got, d.Err)
	}
	d = Decoder{Rest: older}
	added := ReadList(&d, func() int { d.Text(); return d.Number() })
	if !slices.Equal(added, []int{0, 0}) || d.Text() != "after" || d.Number() != 0 || d.Err != nil {
		t.Errorf("a newer reader got %v (%v)", added, d.Err)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add([]byte(`{"a":1,"b":1}`), []byte(`{"a":1,"a":1,"b":1}`))
	f.Add([]byte(Encoder(nil).Result(&engine.Result{Verdict: engine.Reject, Faults: []engine.Fault{{Kind: "enum"}}})), []byte{})
	f.Fuzz(func(t *testing.T, base, value []byte) {
		d := Decoder{Rest: Encoder(nil).Splice(base, value)}
		if got := d.Splice(base); !bytes.Equal(got, value) || d.Err != nil {
			t.Fatalf("%q against %q came back as %q (%v)", value, base, got, d.Err)
		}
		// No bytes may cause a panic.
		d = Decoder{Rest: base}
		d.Faults()
		d.Suggestions(value)
		d.Doubts()
	})
}
