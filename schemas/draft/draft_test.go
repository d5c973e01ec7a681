package draft_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/draft"
	"github.com/seam/seam/schemas/sample"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func drafted(values []string) draft.Draft {
	var s draft.Sample
	for _, value := range values {
		s.Add(value)
	}
	return must(s.Draft())
}

// mix returns each value as many times as the number before it says. A # in it becomes its place in the list.
func mix(parts ...any) (values []string) {
	for part := range slices.Chunk(parts, 2) {
		for range part[0].(int) {
			values = append(values, strings.ReplaceAll(part[1].(string), "#", fmt.Sprint(len(values))))
		}
	}
	return values
}

func TestDraft(t *testing.T) {
	for _, c := range []struct {
		name   string
		values []string
		want   string
		slips  int
	}{
		{"a quoted number", mix(60, `1.5`, 40, `"$1,200.50"`), `{"type":"number"}`, 40},
		{"two real types", mix(60, `1`, 40, `"unknown #"`), `{"type":["integer","string"]}`, 0},
		{"few prices with cents", mix(95, `12`, 5, `12.5`), `{"type":"number"}`, 0},
		{"one fraction", mix(99, `12`, 1, `12.5`), `{"type":"integer"}`, 1},
		{"nullable", mix(90, `true`, 10, `null`), `{"type":["boolean","null"]}`, 0},
		{"a rare null", mix(98, `true`, 2, `null`), `{"type":"boolean"}`, 2},
		{"only null", mix(9, `[null]`), `{"type":"array","items":{}}`, 0},
		{"mostly quoted", mix(30, `1.5`, 70, `"2.5"`), `{"type":"number"}`, 70},
		{"postcodes", mix(30, `12345`, 70, `"01234"`), `{"type":"string"}`, 0},
		{"one postcode with a zero", mix(90, `941#`, 1, `"02134"`), `{"type":"string"}`, 0},
		{"accounts of any length", mix(90, `7#`, 10, `"0012345#"`), `{"type":"string"}`, 0},
		{"one padded count", mix(99, `12`, 1, `"05"`), `{"type":"integer"}`, 1},
		{"a code by its name", mix(9, `{"billingZipCode":9410#}`), `{"type":"object","properties":{"billingZipCode":{"type":"string"}},"required":["billingZipCode"],"additionalProperties":false}`, 0},
		{"no code by its name", mix(9, `{"mean":9410#}`), `{"type":"object","properties":{"mean":{"type":"integer"}},"required":["mean"],"additionalProperties":false}`, 0},
		{"a date", mix(80, `"2026-01-31"`, 20, `"31 Jan 2026"`), `{"type":"string","format":"date"}`, 20},
		{"a date that may be empty", mix(80, `"2026-01-31"`, 20, `""`), `{"type":"string"}`, 0},
		{"an enum", mix(50, `"USD"`, 30, `"EUR"`, 3, `"JPY"`, 5, `"eur"`, 12, `"US Dollars"`), `{"type":"string","enum":["USD","EUR","JPY"]}`, 17},
		{"a nullable enum", mix(20, `"low"`, 10, `"high"`, 10, `null`), `{"type":["string","null"],"enum":["low","high",null]}`, 0},
		{"grades", mix(20, `"A"`, 15, `"A-"`, 10, `"A+"`), `{"type":"string","enum":["A","A-","A+"]}`, 0},
		{"few names are no enum", mix(50, `"Acme Tools"`, 50, `"Nord GmbH"`), `{"type":"string"}`, 0},
		{"a long tail is no enum", mix(85, `"red"`, 15, `"c#"`), `{"type":"string"}`, 0},
		{"too few for an enum", mix(3, `"low"`, 3, `"high"`), `{"type":"string"}`, 0},
		{"a list", mix(9, `[1,2]`, 1, `3`, 5, `[]`), `{"type":"array","items":{"type":"integer"}}`, 1},
		{
			"keys", mix(60, `{"due_date":1,"b":1}`, 20, `{"dueDate":1}`, 3, `{"due_date":1,"x":1}`, 2, `{"b":1}`, 15, `{"wrapped":{}}`),
			`{"type":"object","properties":{"due_date":{"type":"integer"},"b":{"type":"integer"}},"required":["due_date"],"additionalProperties":false}`, 40,
		},
		{
			"keys that differ in case", mix(9, `{"x":1,"X":true}`),
			`{"type":"object","properties":{"x":{"type":"integer"},"X":{"type":"boolean"}},"required":["x","X"],"additionalProperties":false}`, 0,
		},
		{"keys that are data", mix(50, `{"item #":2.5}`), `{"type":"object","additionalProperties":{"type":"number"}}`, 0},
	} {
		got := drafted(c.values)
		var compact bytes.Buffer
		must(0, json.Compact(&compact, got.Schema))
		_, rest, _ := strings.Cut(compact.String(), `/schema"`)
		slips := 0
		for _, slip := range got.Slips {
			slips += slip.Count
		}
		if body := "{" + strings.TrimPrefix(rest, ","); body != c.want || slips != c.slips {
			t.Errorf("%s: got %s with %v, want %s with %d slips", c.name, body, got.Slips, c.want, c.slips)
		}
		must(schema.Compile(got.Schema))
	}
}

func TestSample_SpansAllOfALargeInput(t *testing.T) {
	got := drafted(mix(100_000, `"first"`, 100_000, `"second"`))
	if enum := gjson.GetBytes(got.Schema, "enum").Raw; enum != `["first", "second"]` || got.Used > 50_000 {
		t.Errorf("got %s from %d values", enum, got.Used)
	}
}

func TestDraft_JudgesInvoicesAsTheRealSchemaDoes(t *testing.T) {
	syntaxOnly := must(engine.New(nil, engine.Settings{}))
	known := must(engine.New(must(schemas.Load(sample.Schema)), engine.Settings{}))
	for _, batch := range []sample.Batch{
		{Seed: 1, Count: 100, Defective: 15},
		{Seed: 2, Count: 2000, Defective: 300},
		{Seed: 3, Count: 400, Defective: 60, Only: "us-dollars"},
		{Seed: 4, Count: 400, Defective: 60, Only: "amount"},
		{Seed: 5, Count: 400, Defective: 60, Only: "wrapper"},
	} {
		var values []string
		for line := range batch.Lines() {
			if result := syntaxOnly.Judge(engine.Response{Text: line.Response}); result.Verdict != engine.Reject {
				values = append(values, string(result.Data))
			}
		}
		guessed := must(engine.New(must(schema.Compile(drafted(values).Schema)), engine.Settings{}))
		unseen, same := batch, 0
		unseen.Seed += 100
		for _, line := range slices.Concat(slices.Collect(batch.Lines()), slices.Collect(unseen.Lines())) {
			response := engine.Response{Text: line.Response}
			if want, got := known.Judge(response), guessed.Judge(response); got.Verdict == want.Verdict && bytes.Equal(got.Data, want.Data) {
				same++
			}
		}
		if t.Logf("%+v: %d of %d", batch, same, 2*batch.Count); 100*same < 97*2*batch.Count {
			t.Errorf("under 97%% are judged alike")
		}
	}
}
