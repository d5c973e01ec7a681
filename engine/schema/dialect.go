package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// drafts are the values of $schema that the library knows, without scheme or fragment.
var drafts = []string{
	draft4, "json-schema.org/draft-06/schema", "json-schema.org/draft-07/schema",
	draft2019, draft2020, "json-schema.org/schema",
}

const (
	draft4    = "json-schema.org/draft-04/schema"
	draft2019 = "json-schema.org/draft/2019-09/schema"
	draft2020 = "json-schema.org/draft/2020-12/schema"
)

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
	draft      string
	tupleItems bool
	// needs2020 means that something would mean another thing, or nothing, in 2019-09.
	needs2020 bool
	// tuples are the schemas with prefixItems.
	tuples []*tree.Node
}

// standardise returns the rewritten copy of a document.
func standardise(document *tree.Node) (*tree.Node, error) {
	standard := document.Clone()
	var d dialect
	if declared := standard.Member("$schema"); declared != nil {
		_, d.draft, _ = strings.Cut(strings.TrimRight(declared.Text, "#/"), "://")
		if !slices.Contains(drafts, d.draft) {
			return nil, fmt.Errorf("$schema is %s, which is not draft 4, 6, 7, 2019-09 or 2020-12: name one of those, or remove it",
				declared.JSON())
		}
	}
	if err := d.rewrite(&standard, ""); err != nil {
		return nil, err
	}
	if standard.Kind != tree.Object {
		return &standard, nil
	}
	if d.draft == "" && d.tupleItems {
		d.draft = draft2019 // the last draft in which items can be a list
	}
	if d.draft == "" || d.draft == draft2020 {
		d.draft = d.quickestDraft()
	}
	return &standard, standard.Set("/$schema", tree.Node{Kind: tree.String, Text: "https://" + d.draft})
}

// quickestDraft turns a 2020-12 document into 2019-09 where that means the same, and returns the draft that it
// is then in. Under 2020-12 the library searches the whole document for each subschema, which takes quadratic time.
func (d *dialect) quickestDraft() string {
	if d.needs2020 || d.tupleItems {
		return draft2020
	}
	for _, tuple := range d.tuples {
		if rest := tuple.Member("items"); rest != nil {
			rest.Key = "additionalItems"
		}
		tuple.Member("prefixItems").Key = "items"
	}
	return draft2019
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
	if node.Member("prefixItems") != nil {
		d.tuples = append(d.tuples, node)
	}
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
	case "$dynamicRef", "$dynamicAnchor", "$anchor", "contains", "additionalItems":
		d.needs2020 = true
	case "prefixItems":
		d.needs2020 = d.needs2020 || keyword.Kind != tree.Array
	case "$ref":
		d.needs2020 = d.needs2020 || strings.Contains(keyword.Text, "/prefixItems") || strings.Contains(keyword.Text, "/items")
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
