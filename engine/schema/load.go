package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seam/seam/engine/tree"
)

// The schema gets an address in made-up folders, which leave room for references that start with ../.
const (
	homeFolder = "mem:///_/_/_/_/_/_/_/_/_/_/_/_/"
	homeURL    = homeFolder + "_"
)

// loader gives the library a schema and its neighbouring files, and nothing from the network.
type loader struct {
	readFile func(path string) ([]byte, error)
	read     map[string]json.RawMessage
	// documents are the standardised documents, by address and by $id.
	documents map[string]*tree.Node
	// bases are the addresses that stand for the schema's own file.
	bases []string
	// anchored are the schemas with a $dynamicAnchor, which no keyword need lead to.
	anchored []*jsonschema.Schema
}

func newLoader(readFile func(path string) ([]byte, error)) *loader {
	return &loader{readFile: readFile, documents: map[string]*tree.Node{}}
}

func (l *loader) compile(document *tree.Node) (compiled *jsonschema.Schema, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the schema cannot be compiled: %v", cause)
		}
	}()
	l.bases = []string{homeURL, identify(document, homeURL)}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	compiler.Formats = formats
	compiler.RegisterExtension("anchors", nil, l)
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		if address == homeURL || address == l.bases[1] {
			return l.open(document, address)
		}
		return l.load(address)
	}
	compiled, err = compiler.Compile(homeURL)
	if err != nil {
		return nil, l.reword(err)
	}
	return compiled, nil
}

// Compile is called by the library for each schema object. It adds no keyword.
func (l *loader) Compile(ctx jsonschema.CompilerContext, keywords map[string]any) (jsonschema.ExtSchema, error) {
	name, ok := keywords["$dynamicAnchor"].(string)
	if !ok {
		return nil, nil
	}
	// Before 2020-12 the keyword means nothing, and then there is no such anchor.
	if anchored, err := ctx.CompileRef("#"+name, "$dynamicAnchor", false); err == nil {
		l.anchored = append(l.anchored, anchored)
	}
	return nil, nil
}

func (l *loader) open(document *tree.Node, address string) (io.ReadCloser, error) {
	standard, err := standardise(document)
	if err != nil {
		return nil, err
	}
	l.documents[address], l.documents[identify(standard, address)] = standard, standard
	return io.NopCloser(bytes.NewReader(standard.JSON())), nil
}

func (l *loader) load(address string) (io.ReadCloser, error) {
	name, ok := l.neighbour(address)
	if !ok {
		return nil, errRemote(address)
	}
	text, err := l.readFile(name)
	if err != nil && !strings.HasPrefix(address, "mem:") {
		return nil, errRemote(address)
	}
	if err != nil {
		return nil, fmt.Errorf("$ref names the file %s: %w", name, err)
	}
	document, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if l.read == nil {
		l.read = map[string]json.RawMessage{}
	}
	l.read[name] = document.JSON()
	reader, err := l.open(&document, address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return reader, nil
}

func errRemote(address string) error {
	if strings.HasPrefix(address, "mem:") || strings.HasPrefix(address, "file:") {
		return fmt.Errorf("$ref names the absolute path %s: give its path from the schema's folder", strings.TrimPrefix(address, "mem://"))
	}
	return fmt.Errorf("the schema refers to %s, and seam does not fetch schemas from the network: "+
		"save it beside the schema, and put its file name in $ref", address)
}

// neighbour returns the path of the file at an address. A schema whose $id is a web address
// has its neighbours under that address.
func (l *loader) neighbour(address string) (string, bool) {
	target, err := url.Parse(address)
	if err != nil || target.Scheme == "mem" && !strings.HasPrefix(target.Path, "/_/") {
		return "", false
	}
	for _, text := range l.bases {
		if base, err := url.Parse(text); err == nil && base.Scheme == target.Scheme && base.Host == target.Host {
			name, err := filepath.Rel(path.Dir(base.Path), target.Path)
			return filepath.ToSlash(name), err == nil
		}
	}
	return "", false
}

// identify returns the address that a document gives itself, else the one it was found at.
func identify(document *tree.Node, address string) string {
	keyword := "$id"
	if declared := document.Member("$schema"); declared != nil && strings.Contains(declared.Text, draft4) {
		keyword = "id"
	}
	id := document.Member(keyword)
	base, err := url.Parse(address)
	if id == nil || err != nil {
		return address
	}
	text, _, _ := strings.Cut(id.Text, "#")
	own, err := url.Parse(text)
	if err != nil || own.IsAbs() {
		return text
	}
	return base.ResolveReference(own).String()
}

// written returns the text of the subschema at one of the library's locations.
func (l *loader) written(location string) (*tree.Node, error) {
	address, fragment, _ := strings.Cut(location, "#")
	document := l.documents[address]
	if document == nil {
		return nil, errRemote(address) // a metaschema, which the library has built in
	}
	pointer, err := url.PathUnescape(fragment)
	if node := document.At(pointer); err == nil && node != nil {
		return node, nil
	}
	return nil, fmt.Errorf("%s is not in the schema", l.shown(location))
}

// shown takes the made-up addresses out of a message.
func (l *loader) shown(text string) string {
	return strings.NewReplacer(homeURL+"#", "#", homeURL, "the schema", homeFolder, "", "jsonschema: ", "").Replace(text)
}

func (l *loader) reword(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		cause := deepestCause(invalid)
		pointer, _ := url.PathUnescape(cause.InstanceLocation) // the library escaped it
		return fmt.Errorf("the schema is not valid JSON Schema: at %s: %s", cmp.Or(pointer, "the top"), cause.Message)
	}
	if loop, ok := errors.AsType[jsonschema.InfiniteLoopError](err); ok {
		return errLoop(l.shown(string(loop)))
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if missing, ok := strings.CutSuffix(err.Error(), " not found"); ok && strings.HasPrefix(missing, "jsonschema: ") {
		return fmt.Errorf("$ref names %s, which does not exist", l.shown(missing))
	}
	if strings.HasPrefix(err.Error(), "jsonschema: ") {
		return fmt.Errorf("the schema cannot be compiled: %s", l.shown(err.Error()))
	}
	return err
}

func errLoop(location string) error {
	return fmt.Errorf("the schema refers to itself in a loop that never reaches a value, at %s", location)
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
