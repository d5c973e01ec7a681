package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seam/seam/engine/tree"
)

// maxNumberSize bounds the digits and the exponent of a number in a schema. The library
// expands numbers in full, and past its own limit it panics or ignores the keyword.
const maxNumberSize = 1000

// parseDocument reads a schema file, keeping the order of its keys.
func parseDocument(text []byte) (tree.Node, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil || !utf8.Valid(text) {
		return tree.Node{}, errors.New("the schema is not UTF-8: save it as UTF-8")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return tree.Node{}, errors.New("the schema is empty")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return tree.Node{}, fmt.Errorf("the schema is not JSON: line %d: %w", line, syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return readValue(decoder)
}

func readValue(decoder *json.Decoder) (tree.Node, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case bool:
		return tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(token)}, nil
	case string:
		return tree.Node{Kind: tree.String, Text: token}, nil
	case json.Number:
		return readNumber(string(token))
	case json.Delim:
		if token == '[' {
			return readChildren(decoder, tree.Array)
		}
		return readChildren(decoder, tree.Object)
	default:
		return tree.Node{}, err
	}
}

func readNumber(text string) (tree.Node, error) {
	digits, power, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, _ := strconv.Atoi(power) // absent gives 0, and too large the largest int
	if len(digits) > maxNumberSize || exponent > maxNumberSize || exponent < -maxNumberSize {
		return tree.Node{}, fmt.Errorf("the schema's number %s is past the limit of %d digits and an exponent of ±%[2]d",
			shorten(text), maxNumberSize)
	}
	return tree.Node{Kind: tree.Number, Text: text}, nil
}

func readChildren(decoder *json.Decoder, kind tree.Kind) (tree.Node, error) {
	parent := tree.Node{Kind: kind}
	for decoder.More() {
		var key tree.Node
		var err error
		if kind == tree.Object {
			if key, err = readValue(decoder); err != nil {
				return parent, err
			}
		}
		child, err := readValue(decoder)
		if err != nil {
			return parent, err
		}
		child.Key = key.Text
		if earlier := parent.Member(child.Key); earlier != nil {
			*earlier = child // as in other validators, the last one counts
		} else {
			parent.Children = append(parent.Children, child)
		}
	}
	_, err := decoder.Token()
	return parent, err
}

// wrapperKeys lead from a provider's request, format or tool to the schema in it.
var wrapperKeys = []string{
	"response_format", "json_schema", "schema", "text", "output_config", "format",
	"generationConfig", "responseSchema", "response_schema", "responseJsonSchema", "response_json_schema",
	"tools", "function", "functionDeclarations", "function_declarations", "toolSpec",
	"parameters", "parametersJsonSchema", "input_schema", "inputSchema", "json",
}

// schemaKeys are never found in a wrapper.
var schemaKeys = []string{"$schema", "$ref", "properties", "items", "enum", "anyOf", "oneOf", "allOf"}

// unwrap returns the schema inside a provider's wrapper. Left wrapped, it would accept everything.
func unwrap(document *tree.Node) (*tree.Node, error) {
	switch {
	case document.Kind == tree.Bool:
		return document, nil
	case document.Kind == tree.Array && len(document.Children) == 1:
		return unwrap(&document.Children[0])
	case document.Kind == tree.Array:
		return nil, fmt.Errorf("the schema is a list of %d: keep only the schema or tool that the responses follow",
			len(document.Children))
	case document.Kind != tree.Object:
		return nil, fmt.Errorf("the schema must be a JSON object, not %s", describe(document))
	case isSchema(document):
		return document, nil
	}
	for _, key := range wrapperKeys {
		if inner := document.Member(key); inner != nil && inner.IsContainer() {
			return unwrap(inner)
		}
	}
	return document, nil
}

func isSchema(document *tree.Node) bool {
	if name := document.Member("type"); name != nil && (name.Kind == tree.Array || typeNamed(strings.ToLower(name.Text)) != 0) {
		return true
	}
	return slices.ContainsFunc(schemaKeys, func(key string) bool { return document.Member(key) != nil })
}
