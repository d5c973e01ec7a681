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
	root := tree.RawOf(string(text)).Node()
	err = normalize(&root)
	return root, err
}

// normalize refuses a number that is too large, and keeps the last value of a repeated key, as other validators do.
func normalize(n *tree.Node) error {
	if n.Kind == tree.Number {
		return checkNumber(n.Text)
	}
	var keys nameList
	kept := n.Children[:0]
	for _, child := range n.Children {
		if err := normalize(&child); err != nil {
			return err
		}
		if n.Kind == tree.Object && !keys.add(child.Key) {
			kept[keys.index(child.Key)] = child
		} else {
			kept = append(kept, child)
		}
	}
	n.Children = kept
	return nil
}

func checkNumber(text string) error {
	digits, power, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, _ := strconv.Atoi(power) // absent gives 0, and too large the largest int
	if len(digits) > maxNumberSize || exponent > maxNumberSize || exponent < -maxNumberSize {
		return fmt.Errorf("the schema's number %s is past the limit of %d digits and an exponent of ±%[2]d", shorten(text), maxNumberSize)
	}
	return nil
}
