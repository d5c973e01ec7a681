package schema

import (
	"testing"

	"github.com/seam/seam/engine/tree"
)

func mustCompile(t testing.TB, text string) *Schema {
	t.Helper()
	compiled, err := Compile([]byte(text))
	if err != nil {
		t.Fatalf("%v\nschema %s", err, text)
	}
	return compiled
}

func parse(t testing.TB, text string) *tree.Node {
	t.Helper()
	value, err := parseDocument([]byte(text))
	if err != nil {
		t.Fatalf("%v\nvalue %s", err, text)
	}
	return &value
}
