package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
)

var errNoSchema = errors.New("the file holds no JSON Schema, so nothing would be checked: " +
	"give the schema, or the request or tool that has it; seam schema drafts one from responses")

// wrapped is a schema inside a provider's request, format or tool.
type wrapped struct {
	schema  *tree.Node
	pointer string
	// isTool marks the parameters of the tool with that name.
	isTool bool
	name   string
}

// wrapperSearch gathers what a request says of its answer, wherever in it that stands.
type wrapperSearch struct {
	found []wrapped
	// chosen holds the names of the tools that the model is made to call.
	chosen []string
}

// unwrap returns the schema inside a provider's wrapper, or else the document itself.
// A format for the answer wins over tools, and the tool that the request chooses over the others.
func unwrap(document *tree.Node) (*tree.Node, error) {
	switch {
	case document.Kind == tree.Bool || isSchema(document):
		return document, nil
	case document.Kind == tree.Array && len(document.Children) == 1:
		return unwrap(&document.Children[0])
	case !document.IsContainer():
		return nil, fmt.Errorf("the schema must be a JSON object, not %s", describe(document))
	}
	var search wrapperSearch
	search.visit(document, "")
	found := prefer(search.found, func(w wrapped) bool { return !w.isTool })
	found = prefer(found, func(w wrapped) bool { return slices.Contains(search.chosen, w.name) })
	if len(found) == 0 && document.Kind == tree.Array {
		return nil, errNoSchema
	}
	if len(found) == 0 {
		return document, nil
	}
	first := found[0].schema.JSON()
	for _, other := range found[1:] {
		if !bytes.Equal(other.schema.JSON(), first) {
			return nil, fmt.Errorf("the file holds different schemas, at %s and %s: keep only the one that the responses follow",
				found[0].pointer, other.pointer)
		}
	}
	return found[0].schema, nil
}

// prefer returns those that pass a test, or all if none does.
func prefer(found []wrapped, test func(wrapped) bool) []wrapped {
	if !slices.ContainsFunc(found, test) {
		return found
	}
	return slices.DeleteFunc(found, func(w wrapped) bool { return !test(w) })
}

func (s *wrapperSearch) visit(node *tree.Node, pointer string) {
	// A tool's other schemas describe what it returns, which the model does not write.
	for i := range node.Children {
		member := &node.Children[i]
		if schema := schemaIn(member); schema != nil && namesParameters(member.Key) {
			tool := wrapped{schema: schema, pointer: tree.Join(pointer, member.Key), isTool: true}
			if name := node.Member("name"); name != nil {
				tool.name = name.Text
			}
			s.found = append(s.found, tool)
			return
		}
	}
	for i := range node.Children {
		child, at := &node.Children[i], tree.Join(pointer, node.Step(i))
		switch key := plainKey(child.Key); key {
		case "messages", "contents", "input", "examples": // a schema there is only talked about
		case "toolchoice", "functioncall", "allowedfunctionnames":
			s.chosen = appendStrings(s.chosen, child)
		default:
			if schema := schemaIn(child); schema != nil && namesFormat(key, node) {
				s.found = append(s.found, wrapped{schema: schema, pointer: at})
			} else {
				s.visit(child, at)
			}
		}
	}
}

// plainKey removes the difference between snake case and camel case.
func plainKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

func namesParameters(key string) bool {
	return slices.Contains([]string{"parameters", "parametersjsonschema", "inputschema"}, plainKey(key))
}

func namesFormat(key string, parent *tree.Node) bool {
	return parent.Kind == tree.Array || strings.HasSuffix(key, "schema") || strings.HasSuffix(key, "format") || strings.HasSuffix(key, "json")
}

// schemaIn returns the schema that a value is, or nil. Bedrock has it in a string, or under "json".
func schemaIn(value *tree.Node) *tree.Node {
	if inner := value.Member("json"); inner != nil && len(value.Children) == 1 {
		value = inner
	}
	if value.Kind == tree.String {
		if parsed, err := parseDocument([]byte(value.Text)); err == nil {
			value = &parsed
		}
	}
	if !isSchema(value) {
		return nil
	}
	return value
}

func appendStrings(texts []string, node *tree.Node) []string {
	if node.Kind == tree.String {
		return append(texts, node.Text)
	}
	for i := range node.Children {
		texts = appendStrings(texts, &node.Children[i])
	}
	return texts
}

// structureKeywords are never found in a wrapper.
var structureKeywords = []string{
	"$ref", "properties", "patternProperties", "additionalProperties", "required", "items", "prefixItems",
	"enum", "const", "anyOf", "any_of", "oneOf", "allOf", "not", "if",
}

func isSchema(document *tree.Node) bool {
	if name := document.Member("type"); name != nil && (name.Kind == tree.Array || typeNamed(strings.ToLower(name.Text)) != 0) {
		return true
	}
	return document.Member("$schema") != nil || slices.ContainsFunc(structureKeywords, func(key string) bool { return document.Member(key) != nil })
}

// otherKeywords are the rest of those that speak of a value.
var otherKeywords = strings.Fields(`type nullable format pattern default minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
	multipleOf minItems maxItems uniqueItems additionalItems unevaluatedItems contains minContains maxContains minProperties maxProperties
	propertyNames unevaluatedProperties dependencies dependentRequired dependentSchemas then else contentEncoding contentMediaType
	contentSchema $dynamicRef $recursiveRef`)

// isOpenOnPurpose reports whether a schema that accepts every value was written to: it is true or {}, or
// has keywords and nothing else. Any other is an example, a request or a generator's mishap.
func isOpenOnPurpose(document *tree.Node) bool {
	onPurpose := len(document.Children) == 0
	for _, member := range document.Children {
		isNote := strings.HasPrefix(member.Key, "$") || slices.Contains([]string{"title", "description", "definitions", "examples"}, member.Key)
		switch {
		case member.Key == "items" && member.Kind == tree.Array && document.Member("$schema") == nil:
			return false // far likelier an example's list than a tuple
		case slices.Contains(structureKeywords, member.Key) || slices.Contains(otherKeywords, member.Key):
			onPurpose = true
		case !isNote:
			return false
		}
	}
	return onPurpose
}
