package engine_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// dice draws from bytes, so that a fuzzer can steer what is generated. It rolls 0 once they run out.
type dice struct{ bytes []byte }

func (d *dice) roll(sides int) int {
	if len(d.bytes) == 0 {
		return 0
	}
	roll := int(d.bytes[0]) % sides
	d.bytes = d.bytes[1:]
	return roll
}

func (d *dice) oneIn(n int) bool { return d.roll(n) == n-1 }

func (d *dice) pick(options ...string) string { return options[d.roll(len(options))] }

var (
	keys    = []string{"id", "unit_price", "note", "tags", "bill to", "größe", "lines", "paid"}
	numbers = []string{"0", "7", "-3", "19.90", "0.5", "1250", "9007199254740993", "1.5E+3", "-0.25", "1234567.89"}
	words   = []string{
		"paid", "Acme", "it's", `"urgent"`, `("a", "b")`, `27" screen`, "{x}", "[1]", "a,", "b:", "}", "]", "{", "\n", "\t", "//", "/*", "#",
		"https://example.com/a", "```", "</think>", "None", "true", "12", "...", "“so”", "返金", "📦", `\d+`, `$\frac{1}{2}$`, `{"k": "v"}`, "'q'",
	}
)

// value returns a container. A list's items are of one kind, so that a schema can describe them.
func (d *dice) value() tree.Node { return d.node(tree.Object-tree.Kind(d.roll(4)/3), 0) }

func (d *dice) node(kind tree.Kind, depth int) tree.Node {
	n := tree.Node{Kind: kind}
	childKind := func() tree.Kind {
		kinds := []tree.Kind{tree.String, tree.Number, tree.String, tree.Bool, tree.Null, tree.Array, tree.Object}
		return kinds[d.roll(len(kinds)-2*(depth/2))]
	}
	switch kind {
	case tree.Bool:
		n.Text = d.pick("true", "false")
	case tree.Number:
		n.Text = d.pick(numbers...)
	case tree.String:
		parts := make([]string, d.roll(5))
		for i := range parts {
			parts[i] = d.pick(words...)
		}
		n.Text = strings.Join(parts, " ")
	case tree.Array:
		first := d.node(childKind(), depth+1)
		for range d.roll(4) {
			n.Children = append(n.Children, d.like(&first))
		}
	case tree.Object:
		start := d.roll(len(keys))
		for i := range 1 + d.roll(4) {
			member := d.node(childKind(), depth+1)
			member.Key = keys[(start+i)%len(keys)]
			n.Children = append(n.Children, member)
		}
	}
	return n
}

// like returns a value with the keys and kinds of model.
func (d *dice) like(model *tree.Node) tree.Node {
	n := tree.Node{Kind: model.Kind}
	if !model.IsContainer() {
		n = d.node(model.Kind, 0)
	}
	for i := range model.Children {
		n.Children = append(n.Children, d.like(&model.Children[i]))
	}
	n.Key = model.Key
	return n
}

func schemaOf(n *tree.Node) string {
	switch {
	case n.Kind == tree.Array && len(n.Children) > 0:
		return `{"type":"array","items":` + schemaOf(&n.Children[0]) + "}"
	case n.Kind == tree.Object:
		var properties, required []string
		for i := range n.Children {
			key := tree.Quote(n.Children[i].Key)
			properties, required = append(properties, key+":"+schemaOf(&n.Children[i])), append(required, key)
		}
		return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","), strings.Join(required, ","))
	}
	return `{"type":"` + n.Kind.String() + `"}`
}

// damager writes a value with defects that rules can repair.
type damager struct {
	*dice
	// typed allows the defects that only a schema can undo.
	typed bool
	// rarity is one in how many chances for a defect is taken.
	rarity int
	// brackets counts the bracket defects still allowed. Two can cancel out into other valid JSON.
	brackets int
	// quotes counts the lost quotes still allowed, for the same reason.
	quotes int
	// strays counts the brackets that may still be put after a key or a child, where none belongs.
	strays int
}

func newDamager(rolls []byte) *damager {
	d := &damager{dice: &dice{rolls}, brackets: 1, quotes: 1}
	d.typed, d.rarity = d.oneIn(2), 4+d.roll(12)
	return d
}

// valueAndEngine returns a value, and an engine that has its schema if the defects need one.
func (d *damager) valueAndEngine(tb testing.TB) (tree.Node, *engine.Engine) {
	tb.Helper()
	value, schemaText := d.value(), ""
	if d.typed {
		schemaText = schemaOf(&value)
	}
	return value, newEngine(tb, schemaText, engine.Settings{})
}

func (d *damager) stray() string {
	if d.strays == 0 || !d.strikes() {
		return ""
	}
	d.strays--
	return d.pick("}", "]", "[", "{")
}

func (d *damager) strikes() bool { return d.oneIn(d.rarity) }

func (d *damager) either(sound string, defects ...string) string {
	if d.strikes() {
		return d.pick(defects...)
	}
	return sound
}

func (d *damager) response(n *tree.Node) string {
	text := d.write(n)
	return d.either("", "Here it is:\n", "<think>{\"id\": 1}</think>", "As [1] says, ", "\uFEFF") +
		d.either(text, "```json\n"+text+"\n```", "<json>"+text+"</json>", text+"\n\n"+"Again:\n"+text) +
		d.either("", "\n\nAnything else?", "<|im_end|>")
}

func (d *damager) space() string {
	return d.either(d.pick("", " ", "\n  "), " /* checked */ ", " // checked\n", "\u00a0")
}

func (d *damager) write(n *tree.Node) string {
	switch n.Kind {
	case tree.Null:
		return d.either("null", "None", "undefined")
	case tree.Bool:
		if d.typed && d.strikes() {
			return tree.Quote(strings.ToUpper(n.Text))
		}
		return d.either(n.Text, strings.ToUpper(n.Text[:1])+n.Text[1:])
	case tree.Number:
		if d.typed && d.strikes() {
			return d.pick(tree.Quote(n.Text), tree.Quote(" "+n.Text))
		}
		return d.either(n.Text, strings.Replace(n.Text, "-0.", "-.", 1), strings.Replace("+"+n.Text, "+-", "−", 1))
	case tree.String:
		return d.quoted(n.Text)
	}
	return d.container(n)
}

func (d *damager) quoted(text string) string {
	strict := tree.Quote(text)
	content := strict[1 : len(strict)-1]
	if _, err := strconv.Atoi(text); err == nil && d.typed && d.strikes() {
		return text
	}
	content = d.either(content, strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\t`, "\t").Replace(content))
	content = d.either(content, strings.ReplaceAll(content, `\\`, `\`))
	if text == "Acme" && d.strikes() {
		return text
	}
	if d.quotes > 0 && text == "paid" && d.strikes() {
		d.quotes--
		return d.pick(`"paid`, `paid"`, `"paid”`)
	}
	bare := strings.ReplaceAll(content, `\"`, `"`)
	return d.either(`"`+content+`"`, `"`+bare+`"`, "'"+strings.ReplaceAll(bare, "'", `\'`)+"'", "'"+bare+"'", "“"+content+"”")
}

func (d *damager) container(n *tree.Node) string {
	opener, closer, wrong := "[", "]", "}"
	if n.Kind == tree.Object {
		opener, closer, wrong = "{", "}", "]"
	}
	var text strings.Builder
	text.WriteString(opener)
	for i := range n.Children {
		if i > 0 {
			text.WriteString(d.either(",", "\n", "，"))
		}
		text.WriteString(d.space())
		if key := n.Children[i].Key; n.Kind == tree.Object {
			if d.typed && d.strikes() {
				key = strings.ToUpper(key[:1]) + key[1:]
			}
			text.WriteString(d.either(`"`+key+`"`, key, "'"+key+"'") + d.stray() + d.either(":", "：") + d.pick(" ", ""))
		}
		text.WriteString(d.write(&n.Children[i]) + d.stray())
	}
	if len(n.Children) > 0 {
		text.WriteString(d.either("", ","))
	}
	if d.brackets > 0 && len(n.Children) > 0 && d.strikes() {
		d.brackets--
		closer = d.pick(wrong, "", closer+closer)
	}
	return text.String() + d.space() + closer
}
