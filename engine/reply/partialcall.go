package reply

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/tree"
)

// partialCall is a function call whose arguments arrive one value, or part of a string, at a time.
type partialCall struct {
	into  *text
	value tree.Node
	// open is the string that the next fragment continues, and openPath is its place.
	open     *text
	openPath string
}

// pathStep matches one step of the JSONPath that places an argument: .key, [3] or ['key'].
var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d+)\]|\['([^'\\]*)'\]|\["([^"\\]*)"\])`)
})

func (p *partialCall) add(argument object) bool {
	path := argument.first("jsonPath", "json_path").Str
	node := p.place(path)
	if node == nil {
		return false
	}
	number, truth := argument.first("numberValue", "number_value"), argument.first("boolValue", "bool_value")
	piece := argument.first("stringValue", "string_value")
	switch {
	case number.Type == gjson.Number:
		node.Kind, node.Text = tree.Number, number.Raw
	case truth.IsBool():
		node.Kind, node.Text = tree.Bool, truth.Raw
	case piece.Type != gjson.String && (argument["nullValue"].Exists() || argument.has("null_value")):
		// Protobuf writes its null as null, and so does a dump for each key that is not set.
		node.Kind = tree.Null
	default:
		if p.open == nil || p.openPath != path {
			p.open, p.openPath = &text{}, path
			p.open.write(node.Text)
		}
		p.open.add(piece)
		node.Kind, node.Text = tree.String, p.open.joined.String()
		return !p.open.flawed && (p.open.held == "" || argument.first("willContinue", "will_continue").Bool())
	}
	return true
}

// place returns the value at a JSONPath, making it and its parents as needed, or nil.
func (p *partialCall) place(path string) *tree.Node {
	const maxSteps = 128
	rest, ok := strings.CutPrefix(path, "$")
	node := &p.value
	for steps := 0; ok && rest != "" && steps < maxSteps; steps++ {
		step := pathStep().FindStringSubmatch(rest)
		if step == nil {
			return nil
		}
		if node = child(node, step[1]+step[3]+step[4], step[2]); node == nil {
			return nil
		}
		rest = rest[len(step[0]):]
	}
	if !ok || rest != "" || node.IsContainer() {
		return nil
	}
	return node
}

// child returns a list's item if index is given, else an object's member. It adds one that is next in order.
func child(parent *tree.Node, key, index string) *tree.Node {
	kind := tree.Object
	if index != "" {
		kind = tree.Array
	}
	if parent.Kind != kind && parent.Kind != tree.Null {
		return nil
	}
	parent.Kind = kind
	if member := parent.Member(key); member != nil {
		return member
	}
	at := len(parent.Children)
	if kind == tree.Array {
		wanted, err := strconv.Atoi(index)
		if err != nil || wanted > at {
			return nil
		}
		at = wanted
	}
	if at == len(parent.Children) {
		parent.Children = append(parent.Children, tree.Node{Key: key})
	}
	return &parent.Children[at]
}

func (c *choice) endPartialCall() {
	if c.partial != nil {
		c.partial.into.write(string(c.partial.value.JSON()))
		c.partial = nil
	}
}
