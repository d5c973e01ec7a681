package edit_test

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

func TestApplyAndOrigin(t *testing.T) {
	const text = `>{a: 1,}<`
	edits := []edit.Edit{{Start: 2, End: 3, Text: `"a"`}, {Start: 6, End: 7}}
	if got := edit.Apply(text, 1, 8, edits); got != `{"a": 1}` {
		t.Errorf("got %s", got)
	}
	// Each byte of a replacement comes from the start of what it replaced.
	for after, want := range []int{0, 1, 2, 2, 2, 3, 4, 5, 7, 8} {
		if got := edit.Origin(edits, after); got != want {
			t.Errorf("offset %d comes from %d, want %d", after, got, want)
		}
	}
}

func TestDiffLeadsFromAnyValueToAnyOther(t *testing.T) {
	texts := []string{
		`[]`, `[1]`, `[1, 2, 3]`, `[0, 1, 3, 4]`, `[3]`, `[[1], {"a": 1}]`, `[[1, 2], {}]`, `null`,
		`{}`, `{"a": 1}`, `{"b": 2, "a": 1}`, `{"c": [1], "d": "x"}`, `{"a": 1, "b": 3, "c": [1, 2]}`,
	}
	parse := func(text string) *tree.Node {
		value, err := engine.Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return &value
	}
	for _, from := range texts {
		for _, to := range texts {
			edits := edit.Diff(parse(from), parse(to), func(string) rule.ID { return rule.WrongType })
			got := edit.Apply(from, 0, len(from), edits)
			if !tree.Equal(parse(got), parse(to)) || from == to && len(edits) > 0 {
				t.Errorf("%d edits lead from %s to %s, want %s", len(edits), from, got, to)
			}
		}
	}
}
