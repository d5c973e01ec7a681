package inspect_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/internal/inspect"
	"github.com/seam/seam/engine/schema"
)

func TestProblems(t *testing.T) {
	const person = `{"type":"object","properties":{"name":{"type":"string"},"note":{"type":"string"},"tags":{"type":"array"}}}`
	compiled, err := schema.Compile([]byte(person))
	if err != nil {
		t.Fatal(err)
	}
	// Each problem is followed by a near miss.
	for _, c := range [][2]string{
		{person, "placeholder"},
		{`{"name":"<name>","note":""}`, "placeholder"},
		{`{"name":"<name>","note":"left blank"}`, ""},
		{`{"name":"[Your Name]"}`, "placeholder"},
		{`{"name":"[inaudible]"}`, ""},
		{`{"name":"Ann","tags":["a","Ren\u0000e"]}`, "encoding /tags/1"},
		{`{"name":"Ann","tags":["a","\u001b[0m"]}`, ""},
		{`{"name":"Ann</name>"}`, "leaked-markup /name"},
		{`{"name":"<name>Ann</name>"}`, ""},
		{`{"tags":[],"name":"Ann”, “note”: “paid"}`, "leaked-markup /name"},
		{`{"name":"Ann”, “note”: “paid","note":"x"}`, ""},
		{`{"tags":["a","... (40 more)"]}`, "left-out-data /tags/1"},
		{`{"tags":["a","well..."]}`, ""},
		{`{"name":"save","arguments":{"note":"x"}}`, "syntax"},
		{`{"name":"Ann","arguments":{"for":"x"},"note":"y"}`, ""},
	} {
		text, want := c[0], c[1]
		value, err := engine.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, p := range new(inspect.Inspector).Problems(&value, compiled.Root(), text, true) {
			got = append(got, p.Kind, p.Path)
		}
		if strings.TrimSpace(strings.Join(got, " ")) != want {
			t.Errorf("%s has the problems %q, want %q", text, got, want)
		}
	}
}
