package field_test

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/field"
	st "github.com/seam/seam/store/internal/storetest"
)

func TestInForce_CreditsAnExpressionToTheFieldsThatItReads(t *testing.T) {
	x := engine.Expectations{Holds: map[string]string{
		"positive": `total > 0`,
		"lines":    `all(lines, .total <= $env["grand total"])`,
		"kind":     `kind != "total"`,
	}}
	for path, want := range map[string][]string{
		"/total": {"positive"}, "/lines/*/total": {"lines"}, "/grand total": {"lines"}, "/kind": {"kind"}, "/lines/*/kind": nil,
	} {
		var names []string
		for _, p := range field.InForce(x, path) {
			names = append(names, p.Name)
		}
		st.Equal(t, names, want)
	}
}
