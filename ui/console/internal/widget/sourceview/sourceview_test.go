package sourceview

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

func TestFollow_ShowsAnAlternativeToAValueThatIsNotThere(t *testing.T) {
	const text = "Toner 9.50\nTotal 106.86"
	value, err := engine.Parse(`{"lines": [{"sku": "Toner"}], "total": 160.86}`)
	if err != nil {
		t.Fatal(err)
	}
	view := New(text, &value, true)
	for path, want := range map[string]string{"/lines": "Toner", "/total": "106.86"} {
		view.Follow(value.At(path), &tree.Node{Kind: tree.Number, Text: "106.86"})
		if got := text[view.Focus().Start:view.Focus().End]; got != want {
			t.Errorf("%s is shown by %q, want %q", path, got, want)
		}
	}
	if view.Has(value.At("/total")) {
		t.Error("/total was found")
	}
}
