package syntax

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Models that were trained to call tools write a call's arguments in their template's syntax, and a
// server that does not know it hands them on as text. The arguments are read as one object.

// CallAt returns the offset after the parenthesis of a call with keyword arguments at i, as in
// save(total=12), and its first keyword. The offset is 0 where there is no such call.
func (p *Parser) CallAt(i int) (end int, keyword string) {
	name := p.identifierEnd(i)
	if name == i || p.At(name) != '(' {
		return 0, ""
	}
	start := p.SkipSpace(name + 1)
	wordEnd := p.identifierEnd(start)
	equals := p.SkipSpace(wordEnd)
	if wordEnd == start || p.At(equals) != '=' || p.At(equals+1) == '=' {
		return 0, ""
	}
	return name + 1, p.Text[start:wordEnd]
}

func (p *Parser) identifierEnd(start int) int {
	const longestName = 100
	i := start
	for ; i-start < longestName; i++ {
		c := p.At(i)
		startsName, goesOnName := runs.IsLetter(c) || c == '_', spelling.IsDigit(c) || c == '.'
		if !startsName && (i == start || !goesOnName) {
			break
		}
	}
	return i
}

// TakesKeyword reports whether the schema shows a keyword argument to be a key of the answer, or of its items.
func TakesKeyword(shape *schema.Shape, keyword string) bool {
	_, ofAnswer := shape.PropertyLike(keyword)
	_, ofItem := shape.Item(0).PropertyLike(keyword)
	return ofAnswer || ofItem
}

// call reads the keyword arguments of a call. Only the schema can tell them from those of
// datetime(year=2026), which stands for another value.
func (p *Parser) call(n *tree.Node) bool {
	end, keyword := p.CallAt(p.pos)
	if end == 0 || p.options.Strict {
		return false
	}
	name := p.Text[p.pos : end-1]
	inOuterList := len(p.frames) == 1 && !p.inObject()
	if name != "dict" && !TakesKeyword(p.shape(), keyword) {
		return false
	}
	if inOuterList {
		if p.calledTool != "" && p.calledTool != name {
			p.containerProblem(edit.Problem{Kind: rule.FaultRivalAnswers, Offset: p.pos, Message: "the list holds calls of different tools"})
		}
		p.calledTool = name
	}
	p.reading.IsCall = p.reading.IsCall || len(p.frames) == 0 || inOuterList
	p.replace(rule.CallSyntax, end-p.pos, "{")
	p.openCalls++
	p.parenthesised(n, '}')
	p.openCalls--
	return true
}

// argument is the markup that opens one argument: <parameter=total>, <parameter name="total">
// or <arg_key>total</arg_key><arg_value>.
type argument struct {
	key string
	// end is where its value starts, and tag the name of the tag that holds that.
	end int
	tag string
	// isText is set where the markup says that the value is a string.
	isText bool
}

var argumentMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<((?:\w+:|｜DSML｜)?parameter)(?:=([^<>\n]+)| name=["']([^<>"'\n]+)["']([^<>\n]*))>|` +
		`^<arg_key>([^<>\n]+)</arg_key>\s*<(arg_value)>`)
})

// ArgumentAt reports whether the markup of an argument starts at i.
func (p *Parser) ArgumentAt(i int) bool {
	_, found := p.argumentAt(i)
	return found
}

func (p *Parser) argumentAt(i int) (argument, bool) {
	const longestMarkup = 200
	if p.At(i) != '<' || !runs.IsLetter(p.At(i+1)) && !p.Starts(i+1, "｜") {
		return argument{}, false
	}
	end, tags := i, 1
	if p.Starts(i, "<arg_key>") {
		tags = 3
	}
	for ; tags > 0 && end-i < longestMarkup && p.Has(end); end++ {
		if p.Text[end] == '>' {
			tags--
		}
	}
	markup := p.Text[i:end]
	p.Spend(len(markup))
	if !strings.Contains(markup, "parameter") && !strings.HasSuffix(markup, "<arg_value>") {
		return argument{}, false
	}
	m := argumentMarkup().FindStringSubmatch(markup)
	if m == nil {
		return argument{}, false
	}
	whole, tag, bareKey, quotedKey, attributes, pairKey, pairTag := m[0], m[1], m[2], m[3], m[4], m[5], m[6]
	return argument{
		key: strings.Trim(cmp.Or(bareKey, quotedKey, pairKey), ` "'`), tag: cmp.Or(tag, pairTag),
		end: i + len(whole), isText: strings.Contains(attributes, `string="true"`),
	}, true
}

// arguments reads a run of arguments in tags, up to the tag that closes the call.
func (p *Parser) arguments(n *tree.Node) {
	n.Kind, p.reading.IsCall = tree.Object, true
	p.insert(rule.CallSyntax, "{")
	p.push('}')
	for !p.stopped {
		next := p.SkipSpace(p.pos)
		a, found := p.argumentAt(next)
		if !found {
			p.endArguments(next)
			break
		}
		p.argument(a)
	}
	if p.reading.CutOff {
		p.insert(rule.CutOff, "}")
	} else if !p.stopped {
		p.insert(rule.CallSyntax, "}")
	}
	p.pop(n)
}

func (p *Parser) endArguments(next int) {
	const shortestCloser = "</invoke>"
	closesCall := p.Starts(next, "</") && p.Has(next+len(shortestCloser)-1) || p.Starts(next, "<|")
	switch {
	case closesCall, p.AtEnd(next) && p.finishedAt(next):
	case p.Index(next, ">") < 0 || p.Starts(next, "<arg_key>") && p.Index(next, "<arg_value>") < 0:
		p.cutOff("before the end of the call")
	default:
		p.pos = next
		p.fail("another argument, or the end of the call")
	}
}

func (p *Parser) argument(a argument) {
	closer := "</" + a.tag + ">"
	end := p.After(a.end, closer)
	if end < 0 {
		p.cutOff("inside the argument " + edit.Excerpt(a.key))
		// Its markup is part of the reading, which would else be empty and pass for a copy of any answer.
		p.replace(rule.CutOff, a.end-p.pos, "")
		return
	}
	raw := p.Text[a.end : end-len(closer)]
	if strings.Contains(raw, "<"+a.tag) {
		p.stop(rule.FaultSyntax, a.end, "the argument "+edit.Excerpt(a.key)+" does not close before another opens")
		return
	}
	if p.count() > 0 {
		p.insert(rule.CallSyntax, ",")
	}
	// The templates put a value on a line of its own, or none.
	start := a.end + len(raw) - len(strings.TrimPrefix(strings.TrimPrefix(raw, "\r"), "\n"))
	text := strings.TrimSuffix(strings.TrimSuffix(p.Text[start:end-len(closer)], "\n"), "\r")
	n := tree.Node{Key: a.key, KeyStart: p.pos + p.shift}
	p.top().key = a.key
	p.replace(rule.CallSyntax, start-p.pos, tree.Quote(a.key)+":")
	n.KeyEnd = p.pos + p.shift - len(":")
	p.argumentValue(&n, text, a.isText)
	if !p.stopped {
		p.replace(rule.CallSyntax, end-p.pos, "")
		p.add(&n)
	}
}

// argumentValue reads a value that has no quotes to show its type. It is JSON where the schema
// allows what it spells, and else a string, which coercion may yet read.
func (p *Parser) argumentValue(n *tree.Node, text string, isText bool) {
	types, end := p.shape().Types(), p.pos+len(text)
	if word := strings.TrimSpace(text); !isText && types&spelledType(word) != 0 && json.Valid([]byte(word)) {
		p.pos = p.SkipSpace(p.pos)
		p.value(n)
		if p.pos > end || strings.TrimSpace(p.Text[p.pos:end]) != "" {
			p.fail("the end of the argument")
		}
		return
	}
	if word, isLiteral := literals[text]; isLiteral && !isText && types&schema.String != 0 && types&spelledType(word.json) != 0 {
		p.problem(edit.Problem{
			Kind: rule.FaultAmbiguousQuote, Reach: rule.ReachValue, Guess: rule.AmbiguousQuote, Offset: p.pos,
			Message: text + " could be a string, or stand for " + word.json,
		})
	}
	n.Kind, n.Text, n.Start = tree.String, text, p.pos+p.shift
	p.replace(rule.CallSyntax, len(text), QuoteText(text))
	n.End = p.pos + p.shift
}

// spelledType returns the type of the JSON that starts as text does, unless that is a string.
func spelledType(text string) schema.Types {
	switch {
	case spelling.IsNumber(text):
		return schema.Integer
	case text == "true" || text == "false":
		return schema.Boolean
	case text == "null":
		return schema.Null
	case strings.HasPrefix(text, "["):
		return schema.Array
	case strings.HasPrefix(text, "{"):
		return schema.Object
	}
	return 0
}

// closesArgument reports whether the next keyword or the end of the call stands at i.
func (p *Parser) closesArgument(i int) bool {
	next := p.AfterComma(i)
	keyword := p.identifierEnd(next)
	return p.top().inParentheses && (p.At(next) == ')' || keyword > next && p.At(p.SkipSpace(keyword)) == '=')
}
