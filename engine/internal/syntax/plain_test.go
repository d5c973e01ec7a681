package syntax

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

// FuzzPlain holds the short cuts of plain.go to the general path: both give the same readings.
func FuzzPlain(f *testing.F) {
	cases, err := os.ReadFile("../../../testdata/cases.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	edges, err := os.ReadFile("../../testdata/edges.txt")
	if err != nil {
		f.Fatal(err)
	}
	texts := strings.Split(string(edges), "\n")
	for line := range bytes.Lines(cases) {
		var c struct{ Raw string }
		if err := json.Unmarshal(line, &c); err != nil {
			f.Fatal(err)
		}
		texts = append(texts, c.Raw)
	}
	for i, text := range texts {
		if start := strings.IndexAny(text, "{["); start >= 0 {
			f.Add(strings.ReplaceAll(text[start:], "⏎", "\n"), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		options := Options{Finished: flags&1 != 0, Fenced: flags&2 != 0, Strict: flags&28 == 4, NoLookahead: flags&28 == 8}
		read := func(noShortCuts bool) (string, bool) {
			var p Parser
			p.Reset(text)
			p.noShortCuts = noShortCuts
			readings := p.Read(0, options)
			// The paths spend their allowance differently, so near its end they may stop in different places.
			return describe(readings), p.canAfford(&readings[0])
		}
		short, shortIsWhole := read(false)
		general, generalIsWhole := read(true)
		if short != general && shortIsWhole && generalIsWhole {
			t.Fatalf("%q with %+v\nshort cuts %s\ngeneral    %s", text, options, short, general)
		}
	})
}

func describe(readings []Reading) string {
	var text strings.Builder
	for _, r := range readings {
		for i := range r.Problems {
			r.Problems[i].Choices = nil // they hold pointers
		}
		fmt.Fprintf(&text, "%+v\n", r)
	}
	return text.String()
}
