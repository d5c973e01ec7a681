package filter

import (
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

func FuzzFilter(f *testing.F) {
	f.Add(`-state:open,x "a b":"c\"" path:/a/* free`, `a "b",\*`)
	f.Add(`/a/*/b>=1.5 "/c d":null,"x"* a!=b <think>`, `>5`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if _, err := Parse(text); err != nil {
			if mistake, _ := errors.AsType[*Error](err); mistake.Start >= mistake.End || mistake.End > len(text) {
				t.Fatalf("the mistake %q is at %d to %d", mistake.Message, mistake.Start, mistake.End)
			}
		}
		quoted, err := Parse(Where("id", value).String())
		if err != nil || len(quoted.conditions[0].Values) != 1 || quoted.conditions[0].Values[0].Prefix || !quoted.conditions[0].Allows(value) {
			t.Fatalf("%q is read back as %+v (%v)", value, quoted.conditions, err)
		}
		if key := text; key != "" && key != "*" && utf8.ValidString(key) && utf8.ValidString(value) {
			data, err := Parse(WhereData(tree.Join("", key), &tree.Node{Kind: tree.String, Text: value}).String())
			if err != nil {
				t.Fatal(err)
			}
			if allowed, _ := data.conditions[0].DataTest().Allows(tree.Raw("{" + tree.Quote(key) + ":" + tree.Quote(value) + "}")); !allowed {
				t.Fatalf("%s does not find the value that it was made for", data)
			}
		}
	})
}
