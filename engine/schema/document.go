package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	var keys nameList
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
		if kind == tree.Object && !keys.add(child.Key) {
			parent.Children[keys.index(child.Key)] = child // as in other validators, the last one counts
		} else {
			parent.Children = append(parent.Children, child)
		}
	}
	_, err := decoder.Token()
	return parent, err
}
