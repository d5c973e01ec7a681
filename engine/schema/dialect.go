package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// draft is a version of JSON Schema.
type draft int

const (
	draft4 draft = iota
	draft6
	draft7
	draft2019
	draft2020
)

// drafts are by the value of $schema, without scheme or fragment.
var drafts = map[string]draft{
	"json-schema.org/draft-04/schema":      draft4,
	"json-schema.org/draft-06/schema":      draft6,
	"json-schema.org/draft-07/schema":      draft7,
	"json-schema.org/draft/2019-09/schema": draft2019,
	"json-schema.org/draft/2020-12/schema": draft2020,
	"json-schema.org/schema":               draft2020,
}

func (d draft) idKeyword() string {
	if d == draft4 {
		return "id"
	}
	return "$id"
}

// snakeCase holds the keywords as Gemini's Python SDK writes them.
var snakeCase = map[string]string{
	"any_of": "anyOf", "additional_properties": "additionalProperties",
	"min_items": "minItems", "max_items": "maxItems",
	"min_length": "minLength", "max_length": "maxLength",
	"min_properties": "minProperties", "max_properties": "maxProperties",
}

// dialect rewrites one document into JSON Schema that the library compiles.
// No subschema that a $ref leads to moves.
type dialect struct {
	draft      draft
	tupleItems bool
}

// standardise returns the rewritten copy of a document, and its draft.
func standardise(document *tree.Node) (*tree.Node, draft, error) {
	standard, d := document.Clone(), dialect{draft: draft2020}
	declared := document.Member("$schema")
	if declared != nil {
		_, address, _ := strings.Cut(strings.TrimRight(declared.Text, "#/"), "://")
		named, ok := drafts[address]
		if !ok {
			return nil, 0, fmt.Errorf("$schema is %s, which is not draft 4, 6, 7, 2019-09 or 2020-12: name one of those, or remove it",
				declared.JSON())
		}
		d.draft = named
	}
	err := d.rewrite(&standard, "")
	if declared == nil && d.tupleItems {
		d.draft = draft2019 // the last in which items can be a list
	}
	return &standard, d.draft, err
}

// rewrite handles a schema, or a list of them. What stands under an unknown keyword is treated
// as a schema too, since a $ref can point there.
func (d *dialect) rewrite(node *tree.Node, pointer string) error {
	if node.Kind != tree.Object {
		return d.rewriteEach(node, pointer)
	}
	node.Children = slices.DeleteFunc(node.Children, saysNothing)
	rewriteGemini(node)
	if d.draft != draft4 {
		rewriteExclusive(node, "exclusiveMinimum", "minimum")
		rewriteExclusive(node, "exclusiveMaximum", "maximum")
	}
	hidePatterns(node)
	for i := range node.Children {
		if err := d.rewriteKeyword(&node.Children[i], tree.Join(pointer, node.Children[i].Key)); err != nil {
			return err
		}
	}
	return nil
}

func (d *dialect) rewriteKeyword(keyword *tree.Node, pointer string) error {
	switch keyword.Key {
	case "enum":
		if keyword.Kind == tree.Array && len(keyword.Children) == 0 {
			return fmt.Errorf("the enum at %s is empty, so no value could be valid: list its members, or remove it", pointer)
		}
		return nil
	case "const", "default", "example", "examples", "dependentRequired":
		return nil
	case "properties", "patternProperties", "dependencies", "dependentSchemas", "$defs", "definitions", "schemas":
		return d.rewriteEach(keyword, pointer)
	case "items":
		d.tupleItems = d.tupleItems || keyword.Kind == tree.Array
	}
	return d.rewrite(keyword, pointer)
}

func (d *dialect) rewriteEach(parent *tree.Node, pointer string) error {
	for i := range parent.Children {
		if err := d.rewrite(&parent.Children[i], tree.Join(pointer, parent.Step(i))); err != nil {
			return err
		}
	}
	return nil
}

// saysNothing finds keywords that generators leave unset, and that a metaschema refuses.
func saysNothing(keyword tree.Node) bool {
	if keyword.Key == "required" && keyword.Kind == tree.Array {
		return len(keyword.Children) == 0
	}
	return keyword.Kind == tree.Null && keyword.Key != "const"
}

// rewriteGemini handles upper-case types, and numbers that are written as strings.
func rewriteGemini(node *tree.Node) {
	for i := range node.Children {
		keyword := &node.Children[i]
		if name, ok := snakeCase[keyword.Key]; ok && node.Member(name) == nil {
			keyword.Key = name
		}
		switch keyword.Key {
		case "minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties":
			unquoteInteger(keyword)
		case "type":
			if members := node.Member("enum"); members != nil && (keyword.Text == "INTEGER" || keyword.Text == "NUMBER") {
				for j := range members.Children {
					unquoteInteger(&members.Children[j])
				}
			}
			keyword.Text = strings.ToLower(keyword.Text)
		}
	}
}

func unquoteInteger(node *tree.Node) {
	if _, err := strconv.ParseInt(node.Text, 10, 64); err == nil && json.Valid([]byte(node.Text)) {
		node.Kind = tree.Number
	}
}

// rewriteExclusive turns the flag of draft 4 and OpenAPI 3.0 into the bound of later drafts.
func rewriteExclusive(node *tree.Node, exclusive, inclusive string) {
	flag := node.Member(exclusive)
	if flag == nil || flag.Kind != tree.Bool {
		return
	}
	if bound := node.Member(inclusive); bound != nil && flag.Text == "true" {
		bound.Key = exclusive
	}
	node.Children = slices.DeleteFunc(node.Children, func(keyword tree.Node) bool {
		return keyword.Key == exclusive && keyword.Kind == tree.Bool
	})
}
