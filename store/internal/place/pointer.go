package place

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Any is the step that stands for every item of a list, or value of a map.
const Any = "*"

// Visit calls visit with each value that steps lead to, until that returns false, and reports
// whether it never did. Where they lead to one place and nothing is there, the value is the zero one.
func Visit(value gjson.Result, steps []string, visit func(gjson.Result) bool) (wentOn bool) {
	if len(steps) == 0 {
		return visit(value)
	}
	if steps[0] != Any {
		return Visit(child(value, steps[0]), steps[1:], visit)
	}
	wentOn = true
	if value.Type == gjson.JSON {
		value.ForEach(func(_, item gjson.Result) bool {
			wentOn = Visit(item, steps[1:], visit)
			return wentOn
		})
	}
	return wentOn
}

func child(value gjson.Result, step string) gjson.Result {
	if value.Type != gjson.JSON {
		return gjson.Result{}
	}
	return value.Get(gjson.Escape(step))
}

// Fold puts Any for each key of a pointer that none of the schemas names, so that the keys of a map
// are one place. Below a place of which no schema says anything, keys stay.
func Fold(pointer string, roots []*schema.Shape) string {
	steps, err := tree.Split(pointer)
	if err != nil {
		return pointer
	}
	var folded []byte
	shapes := slices.Clone(roots)
	for _, step := range steps {
		shapes = slices.DeleteFunc(shapes, func(s *schema.Shape) bool { return s == nil })
		isNamed := func(s *schema.Shape) bool { _, named := s.Property(step); return named }
		if len(shapes) == 0 || slices.ContainsFunc(shapes, isNamed) {
			folded = tree.AppendStep(folded, step)
		} else {
			folded = tree.AppendStep(folded, Any)
		}
		for i, s := range shapes {
			if step == Any && s.Types()&schema.Array != 0 {
				shapes[i] = s.Item(0)
			} else {
				shapes[i] = s.Member(step)
			}
		}
	}
	return string(folded)
}

// Label shortens a path for a heading: it drops the first slash, and the step of each list.
func Label(path string) string {
	steps, _ := tree.Split(path)
	return cmp.Or(strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == Any }), "/"), "value")
}
