// Package schema compiles JSON Schemas as users have them, validates values with
// jsonschema/v5, and words what is wrong for a person.
//
// Three things are built from the library's compiled schema:
//   - A subschema is one schema object, linked to those that it applies.
//   - A subschemaSet is all the subschemas that may be applied to one value. The library judges
//     values one level at a time, and its answers are remembered by what a set can see.
//   - A [Shape] is what the schema says of one value, to guide coercion and editing.
//
// It imports none of the engine's stages.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"sync"
	"time"

	infer "github.com/google/jsonschema-go/jsonschema"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// Source is a schema's text with that of every file it refers to, so that it can be
// stored and compiled again without them.
type Source struct {
	Text  json.RawMessage            `json:"text"`
	Files map[string]json.RawMessage `json:"files,omitempty"`
}

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	source        Source
	unwrapped     json.RawMessage
	root          *Shape
	checksNothing bool

	subschemas []*subschema // by id
	answers    *cache[answers]
	errors     *cache[*jsonschema.ValidationError]

	mu     sync.Mutex // guards shapes and sets, which are made as values reach them
	shapes map[string]*Shape
	sets   map[string]*subschemaSet
}

// Compile compiles a schema that refers to no other file.
func Compile(text []byte) (*Schema, error) {
	return CompileWith(text, func(string) ([]byte, error) {
		return nil, errors.New("this schema was not read from a file, so it has no neighbours")
	})
}

// CompileWith compiles a schema whose $ref may name other files. readFile gets each
// slash-separated path, relative to the folder of the schema.
func CompileWith(text []byte, readFile func(path string) ([]byte, error)) (*Schema, error) {
	document, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	inner, err := unwrap(&document)
	if err != nil {
		return nil, err
	}
	s, err := compile(&document, inner, readFile)
	if err == nil && s.checksNothing && !isOpenOnPurpose(inner) {
		return nil, errNoSchema
	}
	return s, err
}

// compile compiles inner, which is the schema in a document.
func compile(document, inner *tree.Node, readFile func(path string) ([]byte, error)) (*Schema, error) {
	files, err := newLoader(inner, readFile)
	if err != nil {
		return nil, err
	}
	subschemas, err := link(files)
	if err != nil {
		return nil, err
	}
	s := &Schema{
		source:     Source{Text: document.JSON(), Files: files.read},
		unwrapped:  inner.JSON(),
		subschemas: subschemas,
		answers:    new(cache[answers]),
		errors:     new(cache[*jsonschema.ValidationError]),
		shapes:     map[string]*Shape{},
		sets:       map[string]*subschemaSet{},
	}
	root := subschemas[0]
	s.root = s.shapeOf(conjunction{root})
	s.checksNothing = !canFail(s.subschemas)[root]
	return s, nil
}

// Compile compiles a stored schema. Records have been judged by it, so one that holds no schema, or several, is
// no error here: it checks nothing.
func (s Source) Compile() (*Schema, error) {
	document, err := parseDocument(s.Text)
	if err != nil {
		return nil, err
	}
	inner, err := unwrap(&document)
	if err != nil {
		inner = &tree.Node{Kind: tree.Object}
	}
	return compile(&document, inner, func(path string) ([]byte, error) {
		if text, ok := s.Files[path]; ok {
			return text, nil
		}
		return nil, fmt.Errorf("it was not stored with the schema: %w", fs.ErrNotExist)
	})
}

// Source returns what the schema was compiled from, as compact JSON.
func (s *Schema) Source() Source {
	if s == nil {
		return Source{}
	}
	return s.source
}

// JSON returns the schema itself, without a provider's wrapper, to show to a model.
func (s *Schema) JSON() json.RawMessage {
	if s == nil {
		return nil
	}
	return s.unwrapped
}

// ChecksNothing reports whether the schema accepts every value.
func (s *Schema) ChecksNothing() bool { return s != nil && s.checksNothing }

// Root returns what the schema says of the whole value. A nil Schema gives a nil Shape.
func (s *Schema) Root() *Shape {
	if s == nil {
		return nil
	}
	return s.root
}

// For returns the schema of a Go type. A field is required unless its json tag says omitempty
// or omitzero, and its jsonschema tag is its description. Other keys are forbidden.
func For[T any]() (*Schema, error) { return forType(reflect.TypeFor[T]()) }

func forType(t reflect.Type) (*Schema, error) {
	// For these, the inferred schema would pass values that encoding/json cannot decode.
	exact := map[reflect.Type]*infer.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.Number]():     {Type: "number"},
		reflect.TypeFor[json.RawMessage](): {},
	}
	inferred, err := infer.ForType(t, &infer.ForOptions{TypeSchemas: exact})
	if err != nil {
		return nil, fmt.Errorf("no schema describes %s: %w", t, err)
	}
	text, err := json.Marshal(inferred)
	if err != nil {
		return nil, fmt.Errorf("writing the schema of %s: %w", t, err)
	}
	return Compile(text)
}
