package valueview_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

func TestDigest_ShortensTextsBeforeNumbers(t *testing.T) {
	item := store.Tree([]byte(`{"sku":"B-7","description":"Hex bolts M8, 100 pieces","qty":2,"price":22.34}`))
	for width, want := range map[int]string{
		80: `"B-7" "Hex bolts M8, 100 pieces" 2 22.34`,
		30: `"B-7" "Hex bolts M8, … 2 22.34`,
		12: `"B-7" "Hex bolts … 2 22.34`,
		22: `"B-7" "Hex bo… 2 22.34`,
	} {
		if got := valueview.Digest(item, width).String(); got != want {
			t.Errorf("in %d cells: %s, want %s", width, got, want)
		}
	}
}

func rowsOf(v *valueview.View) string {
	defer func(row int) { v.Row = row }(v.Row)
	var paths []string
	for v.Row = 0; v.Row < v.Len(); v.Row++ {
		paths = append(paths, v.Current().Path)
	}
	return strings.Join(paths, " ")
}

func TestView_HasRowsForWhatIsMissingAndFoldsToFit(t *testing.T) {
	order, err := schema.Compile([]byte(`{"properties": {"total": {}, "note": {}}, "required": ["total"]}`))
	if err != nil {
		t.Fatal(err)
	}
	v := valueview.New(store.Tree([]byte(`{"lines":[{"a":1,"b":2},{"a":3,"b":4}]}`)), order.Root(), []string{"/lines/2"}, 6)
	if got := rowsOf(v); got != "/lines /lines/0 /lines/1 /lines/2 /total" {
		t.Errorf("the rows are %s", got)
	}
	v.GoTo("/lines/1/b")
	if got := rowsOf(v); got != "/lines /lines/0 /lines/1 /lines/1/a /lines/1/b /lines/2 /total" || v.Current().Node.Text != "4" {
		t.Errorf("at %s, the rows are %s", v.Current().Path, got)
	}
	v.Fold() // to the item
	v.Fold()
	if v.Len() != 5 || v.Current().Path != "/lines/1" {
		t.Errorf("at %s, the rows are %s", v.Current().Path, rowsOf(v))
	}
}
