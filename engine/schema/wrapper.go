package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
)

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
