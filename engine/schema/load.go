package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seam/seam/engine/tree"
)

// home is the address of the schema. Its made-up folders leave room for references that start with ../.
var home = &url.URL{Scheme: "mem", Path: "/_/_/_/_/_/_/_/_/_/_/_/_/_"}

// loader reads a schema's neighbouring files, and nothing from the network.
type loader struct {
	readFile func(path string) ([]byte, error)
	// read has the text of each neighbour, by its path.
	read map[string]json.RawMessage
	root place
	// own is the address that the schema gives itself, else home.
	own *url.URL
	// loaded has each file's own resource, by the address that it was found at.
	loaded map[string]*resource
}

func newLoader(document *tree.Node, readFile func(path string) ([]byte, error)) (*loader, error) {
	root, err := newFile("", home, document)
	if err != nil {
		return nil, err
	}
	l := &loader{readFile: readFile, root: root, own: home}
	if id, ok := root.text(root.resource.file.draft.idKeyword(), draft4); ok {
		l.own, _, err = locate(home, id)
	}
	if err != nil {
		return nil, err
	}
	l.loaded = map[string]*resource{home.String(): root.resource, l.own.String(): root.resource}
	return l, nil
}

func (l *loader) load(address *url.URL) (*resource, error) {
	if known := l.loaded[address.String()]; known != nil {
		return known, nil
	}
	name, ok := l.neighbour(address)
	if !ok {
		return nil, errRemote(address)
	}
	text, err := l.readFile(name)
	if err != nil && address.Scheme != home.Scheme {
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
	root, err := newFile(name, address, &document)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l.loaded[address.String()] = root.resource
	return root.resource, nil
}

func errRemote(address *url.URL) error {
	if address.Scheme == home.Scheme || address.Scheme == "file" {
		return fmt.Errorf("$ref names the absolute path %s: give its path from the schema's folder", strings.TrimPrefix(address.String(), "mem://"))
	}
	return fmt.Errorf("the schema refers to %s, and seam does not fetch schemas from the network: "+
		"save it beside the schema, and put its file name in $ref", address)
}

// neighbour returns the path of the file at an address. A schema whose $id is a web address
// has its neighbours under that address.
func (l *loader) neighbour(address *url.URL) (string, bool) {
	if address.Scheme == home.Scheme && !strings.HasPrefix(address.Path, "/_/") {
		return "", false
	}
	for _, base := range []*url.URL{home, l.own} {
		if base.Scheme == address.Scheme && base.Host == address.Host {
			name, err := filepath.Rel(path.Dir(base.Path), address.Path)
			return filepath.ToSlash(name), err == nil
		}
	}
	return "", false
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
