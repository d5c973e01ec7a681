package place

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// walkByForEach is Walk on gjson's own iterator.
func (p *Place) walkByForEach(value gjson.Result, visit func(*Place, gjson.Result)) {
	if p.spreads(value.Raw) {
		value.ForEach(func(key, value gjson.Result) bool {
			p.at(key).walkByForEach(value, visit)
			return true
		})
	} else if value.Type != gjson.Null {
		visit(p, value)
	}
}

func FuzzWalk(f *testing.F) {
	for _, text := range []string{
		` { "a" : [ 1 , -2.5e3,null, {"b\"}":"]\\","c":[]} ] , "d":true,"":"" , "w":{"x":["}",{}]},"e":1}`, `"\u00e9"`, ` 7 `, `null`, `[[],[[false]]]`, `{"a":`, `{"a`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		noteIn := func(seen *[]string) func(*Place, gjson.Result) {
			return func(p *Place, value gjson.Result) {
				*seen = append(*seen, fmt.Sprint(p.Path, " ", value.Type, " ", strings.TrimSpace(value.Raw), " ", value.Str, " ", value.Num))
			}
		}
		newRoot := func() *Place {
			root := Of(nil)
			root.addMember("w").whole = true
			return root
		}
		var got, want []string
		if newRoot().Walk(text, noteIn(&got)); !json.Valid([]byte(text)) {
			return
		}
		if newRoot().walkByForEach(gjson.Parse(text), noteIn(&want)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
