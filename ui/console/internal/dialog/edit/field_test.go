package edit

import (
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

func TestTypedValue_IsJSONOnlyWhereTheFieldWantsThat(t *testing.T) {
	for _, c := range []struct{ types, old, typed, want string }{
		{`"string"`, `"A-1"`, "12", `"12"`},
		{`"string"`, `"A-1"`, "null", `"null"`},
		{`["string", "null"]`, `"A-1"`, "null", "null"},
		{`["string", "null"]`, `"null"`, "null", `"null"`},
		{`["string", "number"]`, `"7"`, "12", `"12"`},
		{`["string", "number"]`, "7", "12", "12"},
		{`"number"`, `"on request"`, "12.50", "12.50"},
		{`"number"`, "7", "many", `"many"`},
		{`"array"`, "[]", "[1, 2]", "[1,2]"},
	} {
		compiled, err := schema.Compile([]byte(`{"type": ` + c.types + `}`))
		if err != nil {
			t.Fatal(err)
		}
		got, err := typedValue(c.typed, valueview.Field{Node: store.Tree([]byte(c.old)), Shape: compiled.Root()})
		if err != nil || string(got.JSON()) != c.want {
			t.Errorf("%s over %s in %s gives %s and %v, want %s", c.typed, c.old, c.types, got.JSON(), err, c.want)
		}
	}
}
