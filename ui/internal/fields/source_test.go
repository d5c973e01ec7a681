package fields_test

import (
	"testing"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/internal/fields"
)

func TestSource_FindsAValueAsADocumentWritesIt(t *testing.T) {
	const document = "From ACME\nSupply, 14 Aug 2026. 61mg for $1,234.50 or 1.100,20 €; ref 4250. Müller"
	source := fields.NewSource(document)
	for _, c := range []struct {
		kind       tree.Kind
		text, want string
	}{
		{tree.String, "Acme Supply", "ACME\nSupply"},
		{tree.String, "2026-08-14", "14 Aug 2026"},
		{tree.String, "Sup", ""},
		{tree.String, "ller", ""},
		{tree.Number, "61.0", "61"},
		{tree.Number, "1234.5", "1,234.50"},
		{tree.Number, "1100.2", "1.100,20"},
		{tree.Number, "4250", "4250"},
		{tree.Number, "425", ""},
		{tree.Number, "234", ""},
	} {
		node := &tree.Node{Kind: c.kind, Text: c.text}
		start, end := source.Find(node)
		if got := document[start:end]; got != c.want || source.Lacks(fields.Field{Node: node}) != (c.want == "") {
			t.Errorf("%s is found as %q, want %q", c.text, got, c.want)
		}
	}
}
