package diff_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/ui/internal/diff"
)

func TestText_TiesEachPassToItsLine(t *testing.T) {
	d := diff.Corrections("{\"a\": '4',\n\"b\": \"\x1b\",}", []engine.Correction{
		{Rule: "single-quotes", Pass: 1, Start: 6, End: 7, Text: `"`},
		{Rule: "single-quotes", Pass: 1, Start: 8, End: 9, Text: `"`},
		{Rule: "trailing-comma", Pass: 1, Start: 19, End: 20},
		{Rule: "quoted-number", Pass: 2, Start: 6, End: 9, Text: "4"},
	})
	want := "1  {\"a\": [-'4'-]{+4+},  ← single-quotes, quoted-number\n" +
		"2  \"b\": \"␛\"[-,-]}       ← trailing-comma\n"
	if got := d.Text(false); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := d.Text(true); !strings.Contains(got, "\x1b[1;32m4\x1b[m") || strings.Contains(got, "[-") {
		t.Errorf("with colour: %q", got)
	}
}

func TestCorrections_SpellsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		response := "abcdefghijklmnop"[:random.IntN(17)]
		text := response
		var corrections []engine.Correction
		for pass := 1; pass <= 3; pass++ {
			next, copied := "", 0
			for start := random.IntN(4); start <= len(text); start = copied + random.IntN(6) {
				c := engine.Correction{Pass: pass, Start: start, End: min(len(text), start+random.IntN(4)), Text: "XYZ"[:random.IntN(4)]}
				next, copied = next+text[copied:start]+c.Text, c.End
				corrections = append(corrections, c)
			}
			text = next + text[copied:]
		}
		before, after, shown := "", "", map[int]bool{}
		for _, span := range diff.Corrections(response, corrections).Spans {
			if span.Op != diff.Added {
				before += span.Text
			}
			if span.Op != diff.Removed {
				after += span.Text
			}
			if span.Op != diff.Kept {
				shown[span.Change] = true
			}
		}
		if before != response || after != text || len(shown) != len(corrections) {
			t.Fatalf("%q with %+v: spells %q and %q, shows %d corrections", response, corrections, before, after, len(shown))
		}
	}
}
