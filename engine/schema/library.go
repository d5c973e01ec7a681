package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// libraryDrafts has 2019-09 for 2020-12, under which the library searches the whole document for each subschema.
var libraryDrafts = [...]*jsonschema.Draft{
	draft4: jsonschema.Draft4, draft6: jsonschema.Draft6, draft7: jsonschema.Draft7,
	draft2019: jsonschema.Draft2019, draft2020: jsonschema.Draft2019,
}

// compile has the library check and compile a subschema, up to the references in it.
func (p place) compile() (compiled *jsonschema.Schema, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the schema cannot be compiled: %v", cause)
		}
	}()
	plain := p.Clone()
	if err := p.resource.file.draft.simplify(&plain); err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.AssertFormat, compiler.Formats = libraryDrafts[p.resource.file.draft], true, formats
	const address = "mem:///"
	if err := compiler.AddResource(address, bytes.NewReader(plain.JSON())); err != nil {
		return nil, err
	}
	compiled, err = compiler.Compile(address)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		cause := deepestCause(invalid)
		pointer, _ := url.PathUnescape(cause.InstanceLocation) // the library escaped it
		at := strings.TrimPrefix(p.String()+pointer, "#")
		return nil, fmt.Errorf("the schema is not valid JSON Schema: at %s: %s", cmp.Or(at, "the top"), cause.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("the schema cannot be compiled at %s: %w", p, cmp.Or(errors.Unwrap(err), err))
	}
	return compiled, nil
}

// simplify takes out of a subschema all that has to do with references, and writes its lists as the library's draft does.
func (d draft) simplify(node *tree.Node) error {
	if node.Kind != tree.Object {
		return nil
	}
	if reference := node.Member("$ref"); reference != nil && reference.Kind == tree.String && d <= draft7 {
		node.Children = nil
	}
	// A keyword of the wrong type stays, for the library to refuse.
	node.Children = slices.DeleteFunc(node.Children, func(keyword tree.Node) bool {
		switch keyword.Key {
		case "$schema", "$ref", "$recursiveRef", "$anchor", d.idKeyword():
			return keyword.Kind == tree.String
		case "$defs", "definitions", "$vocabulary":
			return keyword.Kind == tree.Object
		}
		return keyword.Key == "additionalItems" && d == draft2020
	})
	for i := range node.Children {
		var err error
		if keyword := &node.Children[i]; holdsSeveral(keyword) {
			for j := range keyword.Children {
				err = cmp.Or(err, d.simplify(&keyword.Children[j]))
			}
		} else if holdsOne(keyword) {
			err = d.simplify(keyword)
		}
		if err != nil {
			return err
		}
	}
	if d == draft2020 {
		return renameTuple(node)
	}
	return nil
}

// renameTuple gives the keywords for a list's items the names that they have in 2019-09.
func renameTuple(node *tree.Node) error {
	prefix, rest := node.Member("prefixItems"), node.Member("items")
	if prefix != nil && prefix.Kind != tree.Array || rest != nil && rest.Kind == tree.Array {
		return errors.New("the schema is not valid JSON Schema: in draft 2020-12, prefixItems is a list of schemas, and items is one schema")
	}
	if prefix != nil {
		prefix.Key = "items"
	}
	if prefix != nil && rest != nil {
		rest.Key = "additionalItems"
	}
	return nil
}

// deepestCause picks the same cause whatever order the library gave them in.
func deepestCause(err *jsonschema.ValidationError) *jsonschema.ValidationError {
	if len(err.Causes) == 0 {
		return err
	}
	var causes []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		causes = append(causes, deepestCause(cause))
	}
	return slices.MinFunc(causes, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(
			strings.Count(b.InstanceLocation, "/")-strings.Count(a.InstanceLocation, "/"),
			cmp.Compare(a.InstanceLocation, b.InstanceLocation),
			cmp.Compare(a.KeywordLocation, b.KeywordLocation))
	})
}

// formats replaces the library's checks that take quadratic time on a long string.
var formats = map[string]func(any) bool{"duration": whenShort("duration"), "period": whenShort("period")}

func whenShort(format string) func(any) bool {
	return func(value any) bool {
		text, _ := value.(string)
		return len(text) <= maxNumberSize && jsonschema.Formats[format](value)
	}
}

// formatCheck returns the function that the library calls for a format, or nil.
func formatCheck(format string) func(any) bool {
	if check, ok := formats[format]; ok {
		return check
	}
	return jsonschema.Formats[format]
}
