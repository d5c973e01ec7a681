package reply

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/internal/python"
	"github.com/seam/seam/engine/tree"
)

// reasonsOfChoices is the attribute that lists a stop reason for each message of the output.
const reasonsOfChoices = "gen_ai.response.finish_reasons"

// plainAttributes returns a list of OTLP's keys and values as a JSON object.
func plainAttributes(list gjson.Result, depth int) string {
	var members []string
	for _, entry := range items(list) {
		members = append(members, tree.Quote(entry.Get("key").Str)+":"+plainValue(entry.Get("value").Map(), depth+1))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// plainValue returns the JSON of a value that OTLP has put under the name of its type.
func plainValue(typed object, depth int) string {
	const maxDepth = 128
	number := typed.first("intValue", "doubleValue")
	switch {
	case depth > maxDepth:
		return python.Unknown
	case typed.has("kvlistValue"):
		return plainAttributes(typed["kvlistValue"].Get("values"), depth)
	case typed.has("arrayValue"):
		var values []string
		for _, item := range items(typed["arrayValue"].Get("values")) {
			values = append(values, plainValue(item.Map(), depth+1))
		}
		return "[" + strings.Join(values, ",") + "]"
	case number.Type == gjson.Number:
		return number.Raw
	case gjson.Parse(number.Str).Type == gjson.Number && isJSON(number.Str): // an integer is written as a string
		return number.Str
	case typed.has("stringValue") || typed.has("boolValue"):
		return typed.first("stringValue", "boolValue").Raw
	case len(typed) == 0:
		return "null"
	}
	return python.Unknown
}
