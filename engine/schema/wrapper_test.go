package schema

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const (
	named = `{"type":"object","required":["name"]}`
	other = `{"type":"object","required":["query"]}`
	tools = `"tools":[{"name":"search","input_schema":` + other + `},{"name":"save","input_schema":` + named + `}]`
)

func TestCompile_WholeRequests(t *testing.T) {
	requests := map[string]string{
		"a format beside tools":   `{` + tools + `,"output_config":{"format":{"type":"json_schema","schema":` + named + `}}}`,
		"the chosen tool":         `{` + tools + `,"tool_choice":{"type":"tool","name":"save"}}`,
		"what a function returns": `{"name":"f","responseJsonSchema":` + other + `,"parameters":` + named + `}`,
		"a batch with one schema": `{"requests":[{"params":{"guided_json":` + named + `}},{"params":{"guided_json":` + named + `}}]}`,
		"a schema in the prompt":  `{"messages":[{"content":[{"json":` + other + `}]}],"format":` + named + `}`,
	}
	for _, request := range parse(t, readTestdata(t, "requests/by-kind.json")).Children {
		requests[request.Key] = string(request.JSON())
	}
	for kind, request := range requests {
		t.Run(kind, func(t *testing.T) {
			expect(t, mustCompile(t, request), `[{"name":"Ada"}]`, `[{"query":"Ada"}]`)
		})
	}
}

func TestCompile_SeveralSchemas(t *testing.T) {
	_, err := Compile([]byte(`{` + tools + `,"tool_choice":"auto"}`))
	if err == nil || !strings.Contains(err.Error(), "/tools/0/input_schema and /tools/1/input_schema") {
		t.Errorf("got %v", err)
	}
}

func TestCompile_NoSchema(t *testing.T) {
	for _, text := range []string{
		`{"name":"string","total":"number"}`,
		`{"total":12,"items":[{"sku":"a"}]}`,
		`{"items":[{"sku":"a"}]}`,
		`[{"name":"Ada"},{"name":"Bob"}]`,
		`{"$defs":{"a":` + named + `}}`,
		`{"model":"m","messages":[],"format":"json"}`,
		`{"model":"m","response_format":{"type":"json_object"}}`,
		readTestdata(t, "zod-to-json-schema-given-zod4.json"),
	} {
		if _, err := Compile([]byte(text)); !errors.Is(err, errNoSchema) {
			t.Errorf("%s: got %v", text, err)
		}
		if stored, err := (Source{Text: []byte(text)}).Compile(); err != nil || !stored.ChecksNothing() {
			t.Errorf("%s, once stored: got %v", text, err)
		}
	}
}
