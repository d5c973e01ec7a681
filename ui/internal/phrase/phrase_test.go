package phrase_test

import (
	"testing"

	"github.com/seam/seam/ui/internal/phrase"
)

func TestFigures(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{phrase.Plural(1, "record"), "1 record"},
		{phrase.Plural(1234567, "record"), "1,234,567 records"},
		{phrase.Percent(0, 0), "0%"},
		{phrase.Percent(1, 1000), "<1%"},
		{phrase.Percent(999, 1000), ">99%"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
