package review_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

func TestMoved(t *testing.T) {
	const value = `{"a":[1,{"x":2},{"y":3}],"b":null,"c":false}`
	for _, c := range []struct{ from, to, want string }{
		{"/a/0", "/a/1", `{"a":[{"x":2},1,{"y":3}],"b":null,"c":false}`},
		{"/a/2", "/a/0", `{"a":[{"y":3},1,{"x":2}],"b":null,"c":false}`},
		{"/a/0", "/a/2/z", `{"a":[{"x":2},{"y":3,"z":1}],"b":null,"c":false}`},
		{"/a/1", "/b", `{"a":[1,{"y":3}],"b":{"x":2},"c":false}`},
		{"/c", "/a/3", `{"a":[1,{"x":2},{"y":3},false],"b":null}`},
		{"/c", "/d", `{"a":[1,{"x":2},{"y":3}],"b":null,"d":false}`},
		{"/b", "/c", "has a value already"},
		{"/a/1/x", "/a", "has a value already"},
		{"/a", "/a/1/x", "into itself"},
		{"/c", "/a/4", "from 0 to 3"},
		{"/c", "/a/0/x", "no list or object"},
	} {
		root, _ := engine.Parse(value)
		whole, landed, err := review.Moved(&root, c.from, c.to)
		switch {
		case string(root.JSON()) != value:
			t.Errorf("%s to %s changed the original", c.from, c.to)
		case err != nil && !strings.Contains(err.Error(), c.want):
			t.Errorf("%s to %s: %v, want %s", c.from, c.to, err, c.want)
		case err == nil && (string(whole.JSON()) != c.want || string(whole.At(landed).JSON()) != string(root.At(c.from).JSON())):
			t.Errorf("%s to %s gives %s at %s, want %s", c.from, c.to, whole.JSON(), landed, c.want)
		}
	}
}

func TestDestinations_AreFreeAndTakeTheValuesType(t *testing.T) {
	order := st.Must(schema.Compile([]byte(`{"properties": {"total": {"type": "number"}, "tax": {"type": "number"}, "note": {"type": "string"},
		"sums": {"properties": {"net": {"type": "number"}}}}}`)))
	root := st.Must(engine.Parse(`{"tax":2,"sums":{"total":12}}`))
	if got := strings.Join(review.Destinations(&root, order.Root(), "/sums/total"), " "); got != "/sums/net /total" {
		t.Errorf("got %s", got)
	}
}
