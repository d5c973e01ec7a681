package filter

import (
	"errors"
	"slices"
	"testing"
)

func FuzzFilter(f *testing.F) {
	f.Add(`-state:open,x "a b":"c\"" path:/a/* free`, `a "b",\*`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if _, err := Parse(text); err != nil {
			if mistake, _ := errors.AsType[*Error](err); mistake.Start >= mistake.End || mistake.End > len(text) {
				t.Fatalf("the mistake %q is at %d to %d", mistake.Message, mistake.Start, mistake.End)
			}
		}
		quoted, err := Parse(Where("id", value).String())
		if err != nil || !slices.Equal(quoted.conditions[0].Values, []Pattern{{Text: value}}) {
			t.Fatalf("%q is read back as %+v (%v)", value, quoted.conditions, err)
		}
	})
}
