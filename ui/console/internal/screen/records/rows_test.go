package records

import (
	"slices"
	"testing"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

func TestRowLayout_ShowsTheSameFieldsForLikeBatches(t *testing.T) {
	layout := rowLayout{pointers: map[int][]string{1: {"/vendor", "/total"}}}
	for value, want := range map[string][]string{
		`{"kind":"invoice","vendor":"Acme","total":12.5}`: {"/vendor", "/total"},
		`{"subject":"No heating","priority":4}`:           {"/subject", "/priority"},
	} {
		if got := layout.pointersFor([]*tree.Node{store.Tree([]byte(value))}); !slices.Equal(got, want) {
			t.Errorf("%s shows %v, want %v", value, got, want)
		}
	}
}
