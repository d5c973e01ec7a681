// Package python reads what Python's repr, str and pprint write for an SDK's objects, as the JSON that they stand for.
// An object such as Choice(index=0) is read as its keyword arguments.
package python

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// Unknown stands for a value that JSON cannot hold, or that was left out, as with <... 3 more items ...>.
// It is past the engine's limit on numbers, so no answer that holds it can pass.
const Unknown = "1e9999"

const maxDepth = 128

// Opening says how a text starts, and so whether it is worth parsing.
type Opening uint8

// The openings. Each may stand inside the brackets of lists.
const (
	// Other is anything that Python did not print.
	Other Opening = iota
	// Dict is a brace and a single quote, with which a model may also start its own answer.
	Dict
	// Object is the name of a class and its bracket, or a name and =, as pydantic's str starts.
	Object
)

// label is what Google's older SDK writes before a reply.
const label = "response:"

// Opens looks only at the first few bytes, so that every response can be asked.
func Opens(text string) Opening {
	if strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, "`") { // as most responses do
		return Other
	}
	p := parser{text: strings.TrimPrefix(text, label)}
	for p.take("[") {
	}
	if p.take("{") {
		if p.take("'") {
			return Dict
		}
		return Other
	}
	name := p.name()
	if rest := p.text[p.at:]; name != "" && rest != "" && (rest[0] == '=' || rest[0] == '(' && runs.IsUpper(name[0])) {
		return Object
	}
	return Other
}

// Parse reads a text that is one value and nothing else. The nodes have their offsets in it.
func Parse(text string) (root tree.Node, ok bool) {
	p := parser{text: text}
	p.take(label)
	if start := p.at; p.keyword() != "" {
		p.at = start
		root = p.arguments("")
	} else {
		root = p.value()
	}
	return root, !p.failed && runs.SpaceEnd(text, p.at) == len(text) && utf8.ValidString(text)
}

// Extract returns the edits that leave only an answer of a text that Parse takes. The answer is the
// content of one of its strings, the JSON of one of its values, or else made from several.
func Extract(text, answer string) []edit.Edit {
	root, _ := Parse(text)
	holder := holderOf(&root, answer, 0)
	if holder == nil {
		return []edit.Edit{{Rule: rule.PrintedReply, End: len(text), Text: answer}}
	}
	edits := []edit.Edit{{Start: holder.Start, End: holder.End, Text: answer}}
	if holder.Kind == tree.String {
		p := parser{text: text, at: holder.Start}
		edits, _ = p.literals()
	}
	edits = slices.Concat([]edit.Edit{{End: holder.Start}}, edits, []edit.Edit{{Start: holder.End, End: len(text)}})
	for i := range edits {
		edits[i].Rule = rule.PrintedReply
	}
	return edits
}

func holderOf(n *tree.Node, answer string, depth int) *tree.Node {
	const deepestAnswer = 16
	if depth > deepestAnswer {
		return nil
	}
	if n.Kind == tree.String && n.Text == answer && isQuoted(n) || n.IsContainer() && string(n.JSON()) == answer {
		return n
	}
	for i := range n.Children {
		if holder := holderOf(&n.Children[i], answer, depth+1); holder != nil {
			return holder
		}
	}
	return nil
}

// isQuoted tells a string that stands in the text from one that the parser made from a name.
func isQuoted(n *tree.Node) bool { return n.End > n.Start }

type parser struct {
	text      string
	at, depth int
	failed    bool
}

// take moves past white space, and past a mark if that is next.
func (p *parser) take(mark string) bool {
	p.at = runs.SpaceEnd(p.text, p.at)
	found := strings.HasPrefix(p.text[p.at:], mark)
	if found {
		p.at += len(mark)
	}
	return found
}

var nameBytes = runs.SetOf(runs.Alphanumerics + "_.+-")

// name reads a word, which may have dots, or the parameters of a generic class, as in Parsed[list[Invoice]].
func (p *parser) name() string {
	start, open := p.at, 0
	for ; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == '[' && p.at > start:
			open++
		case c == ']' && open > 0:
			open--
		case !nameBytes.Has(c) && open == 0:
			return p.text[start:p.at]
		case c == '\'' || c == '"' || c == '\n':
			return p.text[start:p.at]
		}
	}
	return p.text[start:]
}

// keyword reads the name of an argument and its =, or else nothing.
func (p *parser) keyword() string {
	p.at = runs.SpaceEnd(p.text, p.at)
	start := p.at
	if name := p.name(); name != "" && p.take("=") {
		return name
	}
	p.at = start
	return ""
}

func unknown() tree.Node { return tree.Node{Kind: tree.Number, Text: Unknown} }

func (p *parser) value() (n tree.Node) {
	p.at = runs.SpaceEnd(p.text, p.at)
	start := p.at
	p.depth++
	switch {
	case p.depth > maxDepth:
		p.failed = true
	case p.take("["):
		n = p.items("]")
	case p.take("("):
		n = p.items(")")
	case p.take("{"):
		n = p.dict()
	case p.take("<"):
		n = p.described()
	case p.atQuote():
		n = p.stringValue()
	default:
		n = p.named()
	}
	p.depth--
	if n.Kind != tree.String {
		n.Start, n.End = start, p.at
	}
	return n
}

// more reports whether a container has another entry. Pydantic's str has neither commas nor a closer.
func (p *parser) more(closer string) bool {
	p.take(",")
	if p.failed || closer == "" {
		return !p.failed && p.at < len(p.text)
	}
	return !p.take(closer)
}

// leavesOut moves past a note that stands for the rest of a list or a dict, if one is next.
func (p *parser) leavesOut() bool {
	found := p.take("<...")
	if found {
		p.described()
	}
	return found
}

func (p *parser) items(closer string) tree.Node {
	list, whole := tree.Node{Kind: tree.Array}, true
	for p.more(closer) {
		if p.leavesOut() {
			whole = false
			continue
		}
		list.Children = append(list.Children, p.value())
		if closer == ")" && len(list.Children) == 1 && p.take(")") { // brackets with no comma only group
			return list.Children[0]
		}
	}
	if !whole {
		return unknown()
	}
	return list
}

func (p *parser) dict() tree.Node {
	dict, whole := tree.Node{Kind: tree.Object}, true
	for p.more("}") {
		if p.leavesOut() {
			whole = false
			continue
		}
		key := p.value()
		if key.Kind != tree.String || !p.take(":") { // a set, or a key that JSON cannot have
			whole = false
			if p.take(":") {
				p.value()
			}
			continue
		}
		dict.Children = append(dict.Children, withKey(key.Text, p.value()))
	}
	if !whole {
		return unknown()
	}
	return dict
}

func withKey(key string, value tree.Node) tree.Node {
	value.Key = key
	return value
}

// arguments reads those of an object. A lone dict without a keyword is the object itself.
func (p *parser) arguments(closer string) tree.Node {
	object := tree.Node{Kind: tree.Object}
	for p.more(closer) {
		key := p.keyword()
		p.failed = p.failed || key == "" && closer == ""
		object.Children = append(object.Children, withKey(key, p.value()))
	}
	switch positional := object.Member(""); {
	case positional == nil:
		return object
	case positional.Kind == tree.Object && len(object.Children) == 1:
		return *positional
	}
	return unknown()
}

// named reads a number, a constant, bytes or an object.
func (p *parser) named() tree.Node {
	name := p.name()
	switch {
	case name == "":
		p.failed = true
	case name == "b" && p.atQuote():
		p.literals()
	case strings.HasPrefix(p.text[p.at:], "("):
		p.take("(")
		return withClass(name, p.arguments(")"))
	case name == "None" || name == "null":
		return tree.Node{Kind: tree.Null}
	case strings.EqualFold(name, "true") || strings.EqualFold(name, "false"):
		return tree.Node{Kind: tree.Bool, Text: strings.ToLower(name)}
	case spelling.IsNumber(name):
		return tree.Node{Kind: tree.Number, Text: name}
	}
	return unknown()
}

// withClass gives a message of LangChain's its "type", which only the name of its class shows.
func withClass(class string, object tree.Node) tree.Node {
	who, _, isMessage := strings.Cut(class, "Message")
	if isMessage && object.Member("additional_kwargs") != nil && object.Member("type") == nil {
		object.Children = append(object.Children, tree.Node{Kind: tree.String, Key: "type", Text: strings.ToLower(who)})
	}
	return object
}

// described reads on from a <. Of such values only an enum's member says anything: <Role.USER: 'user'>, or <Reason.STOP: 1>.
func (p *parser) described() tree.Node {
	value := unknown()
	if name := p.name(); strings.Contains(name, ".") && p.take(": ") {
		value = p.value()
		if value.Kind != tree.String {
			value = tree.Node{Kind: tree.String, Text: name}
		}
	}
	for open := 1; open > 0; p.at++ {
		if p.at == len(p.text) {
			p.failed = true
			break
		}
		switch p.text[p.at] {
		case '<':
			open++
		case '>':
			open--
		}
	}
	return value
}
