package coerce

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// envelope is an object in which providers and prompts put an answer. Its own keys, such as the
// name of a tool, can fit the schema by accident.
type envelope struct {
	// payloads are the keys that may hold the answer, and others all that may stand beside one.
	payloads, others []string
	// holds reports whether n is such an envelope around inner, and not data with the same keys.
	holds func(n, inner *tree.Node, shape *schema.Shape) bool
}

var (
	toolNames = []string{"name", "tool", "tool_name", "function", "function_name", "action", "recipient_name"}
	callKeys  = append([]string{"id", "call_id", "tool_call_id", "toolUseId", "tool_use_id", "type", "index"}, toolNames...)

	envelopes = []envelope{
		{[]string{"arguments", "args"}, callKeys, func(_, inner *tree.Node, _ *schema.Shape) bool {
			return inner.Kind == tree.Object || strings.HasPrefix(strings.TrimSpace(inner.Text), "{")
		}},
		{[]string{"parameters", "params", "input", "action_input", "tool_input"}, callKeys, func(_, inner *tree.Node, shape *schema.Shape) bool {
			return Knows(shape, inner) || Knows(shape.Item(0), inner) || holdsKnown(shape, inner) || LooksStringified(inner.Text)
		}},
		{[]string{"function", "function_call"}, callKeys, func(_, inner *tree.Node, _ *schema.Shape) bool {
			return inner.Member("name") != nil && (inner.Member("arguments") != nil || inner.Member("parameters") != nil)
		}},
		{[]string{"text", "content"}, []string{"type", "role", "annotations", "citations"}, func(_, inner *tree.Node, _ *schema.Shape) bool {
			return LooksStringified(inner.Text)
		}},
		{
			[]string{"properties", "items"},
			[]string{"$schema", "$id", "$defs", "definitions", "title", "description", "type", "required", "additionalProperties",
				"minItems", "maxItems", "uniqueItems"},
			func(n, inner *tree.Node, _ *schema.Shape) bool {
				return inner.IsContainer() && isSchemaCopy(n) && !describesValues(inner)
			},
		},
	}
)

var envelopeKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, e := range envelopes {
		for _, key := range slices.Concat(e.payloads, e.others) {
			keys[key] = true
		}
	}
	return keys
})

// payloadIndex returns the index of the member that holds the answer, if n is an envelope that the schema
// does not ask for, or else -1.
func payloadIndex(n *tree.Node, shape *schema.Shape) int {
	const widestEnvelope = 10
	mayBeEnvelope := n.Kind == tree.Object && len(n.Children) > 1 && len(n.Children) <= widestEnvelope
	if !mayBeEnvelope || !envelopeKeys()[n.Children[len(n.Children)-1].Key] || len(shape.Properties()) == 0 && !shape.WantsList() {
		return -1
	}
	for i := range n.Children {
		inner := &n.Children[i]
		for _, e := range envelopes {
			if inner.Kind < tree.String || !slices.Contains(e.payloads, inner.Key) {
				continue
			}
			isForeign := func(other tree.Node) bool { return other.Key != inner.Key && !slices.Contains(e.others, other.Key) }
			if !asksFor(shape, inner.Key) && !slices.ContainsFunc(n.Children, isForeign) && e.holds(n, inner, shape) {
				return i
			}
		}
	}
	return -1
}

// MayBeEnvelope reports whether n is an envelope, or too like one to be taken for the answer: a named
// call or tool whose arguments are the schema's own keys, a schema or nothing, whatever else it has.
func MayBeEnvelope(n *tree.Node, shape *schema.Shape) bool {
	if name := n.Member("name"); name == nil || name.Kind != tree.String {
		return payloadIndex(n, shape) >= 0
	}
	for _, key := range []string{"arguments", "args", "parameters", "schema", "input_schema"} {
		inner := n.Member(key)
		if inner == nil || len(shape.Properties()) == 0 || asksFor(shape, key) {
			continue
		}
		isEmptyCall := len(n.Children) == 2 && len(inner.Children) == 0 && inner.Text == ""
		if isEmptyCall || Knows(shape, inner) || isSchemaCopy(inner) {
			return true
		}
	}
	return payloadIndex(n, shape) >= 0
}

func asksFor(shape *schema.Shape, key string) bool {
	_, ofAnswer := shape.PropertyLike(key)
	_, ofItem := shape.Item(0).PropertyLike(key)
	return ofAnswer || ofItem || shape.Member(key) != nil
}

// unwrapEnvelope takes the answer out of an envelope, and reports whether it did. In a list it
// leaves the calls of a second tool, whose name is part of what they mean.
func (w *walk) unwrapEnvelope(n *tree.Node, shape *schema.Shape) bool {
	i := payloadIndex(n, shape)
	if i < 0 || w.Off[rule.Envelope] {
		return false
	}
	for _, member := range n.Children {
		if member.Kind != tree.String || !slices.Contains(toolNames, member.Key) {
			continue
		}
		w.calledTool = cmp.Or(w.calledTool, member.Text)
		if w.calledTool != member.Text {
			return false
		}
		break
	}
	w.unwrap(n, i, shape, rule.Envelope)
	return true
}

// IsSchema reports whether n is a JSON Schema where none was asked for.
func IsSchema(n *tree.Node, shape *schema.Shape) bool {
	if n.Member("type") == nil || !isSchemaCopy(n) {
		return false
	}
	inner := cmp.Or(n.Member("properties"), n.Member("items"))
	return inner != nil && describesValues(inner) && !asksFor(shape, inner.Key)
}

func isSchemaCopy(n *tree.Node) bool {
	kind, required := n.Member("type"), n.Member("required")
	namesType := kind != nil && (kind.Text == "object" || kind.Text == "array")
	listsRequired := required != nil && required.Kind == tree.Array
	return namesType || listsRequired || n.Member("$schema") != nil
}

// describesValues reports whether the member properties or items holds schemas, and not values.
func describesValues(inner *tree.Node) bool {
	if inner.Key == "items" {
		return isDescription(*inner)
	}
	return inner.Kind == tree.Object && !slices.ContainsFunc(inner.Children, func(n tree.Node) bool { return !isDescription(n) })
}

func isDescription(n tree.Node) bool {
	if kind := n.Member("type"); kind != nil {
		return kind.Kind == tree.Array || slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object", "null"}, kind.Text)
	}
	return cmp.Or(n.Member("$ref"), n.Member("anyOf"), n.Member("oneOf"), n.Member("allOf"), n.Member("enum"), n.Member("const")) != nil
}
