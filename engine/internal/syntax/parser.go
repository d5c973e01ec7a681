// Package syntax is seam's one JSON parser. It reads strict JSON and everything that rules
// can repair, and records the edits that make the text strict.
//
// Where the text allows several readings, the parser takes one and notes the others. Read
// runs it again for each, within a bound, and leaves the choice among them to the schema. It imports no other stage.
package syntax

import (
	"slices"
	"strconv"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 128

// maxProblems is the most that one reading lists.
const maxProblems = 100

// Options say what is known beyond the text.
type Options struct {
	// Strict stops at the first thing that is not JSON.
	Strict bool
	// TrustEscapes takes every valid escape to mean what JSON says.
	TrustEscapes bool
	// Finished is set where the model is known to have ended by choice.
	Finished bool
	// Fenced is set where a code fence is open.
	Fenced bool
	// Sequence reads objects in a row as one list.
	Sequence bool
	// NoLookahead ends a string or an answer at the first chance, without waiting for what follows.
	NoLookahead bool
	// Depth is the number of containers that will hold the value.
	Depth  int
	Locale spelling.Locale
	// Shape tells whether a value such as 007 is a number or a string.
	Shape *schema.Shape
	// OnValue is called for each complete member and item, and may change it.
	OnValue func(pointer []byte, shape *schema.Shape, value *tree.Node)
}

// Reading is one way to read a value.
type Reading struct {
	// Root's offsets count from Start in the text as Edits leave it.
	Root tree.Node
	// Start, End and the offsets of Edits and Problems are in the input.
	Start, End int
	Edits      []edit.Edit
	Problems   []edit.Problem
	// CutOff is set where the text ended inside the value, and Edits close it.
	CutOff bool
	// Broken is set where no rule could read on at End. Root holds what came before.
	Broken bool
	// RepeatsKey is set where an object in Root has a key twice.
	RepeatsKey bool
	// IsCall is set where Root is the arguments of a tool call, or a list of such.
	IsCall bool
	// IsRows is set where Root is made of values in a row.
	IsRows bool
	// Rival marks a reading that cannot pass, but is likely enough to stop another from passing.
	Rival bool

	bracketEdits int
	// laterEnds sums the offsets of the strings' ends that were not their first possible ones.
	// It tells apart the readings that differ in more than their brackets.
	laterEnds int
}

// MendsBrackets reports whether the reading adds, drops or changes a bracket.
func (r *Reading) MendsBrackets() bool { return r.bracketEdits > 0 }

// Parser reads values from one input. The trees that it returns last until Reset or Recycle.
type Parser struct {
	Input
	options    Options
	blockQuote quoteContext
	reading    Reading
	pos        int
	// shift turns an input offset at pos into an offset of Reading.Root.
	shift  int
	frames []frame
	// open holds the children of the containers that are still open.
	open []tree.Node
	// arena holds those of the closed ones, to save an allocation for each.
	arena arena.Of[tree.Node]
	// readings are those that Read has returned, and tried all those of the last value that had several.
	readings arena.Of[Reading]
	tried    []Reading
	// spareEdits is the unused end of editBlock, which the next reading's edits go into.
	editBlock, spareEdits []edit.Edit
	// noShortCuts leaves plainSteps out, so that a test can hold it to the general path.
	noShortCuts bool
	// These only save allocations.
	endingRoom []ending
	formulas   []int
	path       []string
	pointer    []byte
	search
	state
}

// state is what the parser has learned of the value that it is reading.
type state struct {
	stopped     bool
	forked      bool
	escapedJSON bool
	sawBareKey  bool
	sawLatex    bool
	// openCalls counts the Python calls around the value at hand, and calledTool names the last in the outermost list.
	openCalls  int
	calledTool string
	// looseItem is where the last item starts that neither a comma nor the list's layout parts from the one before.
	looseItem    int
	hiddenCloser int // the end of the last comment that ends with a closing bracket
}

// frame is a container that is still open.
type frame struct {
	closer byte
	// inParentheses is set for a tuple or a call, which ) closes.
	inParentheses bool
	key           string
	// first is the index in Parser.open of its first child.
	first int
	// chain is where the outermost of the containers of its kind that directly hold it begins.
	chain int
	// remarks counts the children of a list that a comment follows on their line.
	remarks int
	// lacksQuotes is set once it has had a key, or a list has had an item, without quotes.
	lacksQuotes bool
	// shape is its own, and pointerSize the length of its JSON Pointer. Only OnValue needs them.
	shape       *schema.Shape
	pointerSize int
}

// Reset starts on another text, and reuses the memory of the trees read so far.
func (p *Parser) Reset(text string) {
	const keptNodes = 1 << 12
	if cap(p.open) > keptNodes || cap(p.editBlock) > keptNodes {
		*p = Parser{}
	}
	p.Input, p.blockQuote = Input{Text: text}, quoteContext{}
	p.Recycle()
}

// Recycle reuses the memory of the readings so far, which must no longer be needed.
func (p *Parser) Recycle() {
	p.arena.Reset()
	p.readings.Reset()
	p.spareEdits = p.editBlock[:0]
}

// run reads one reading of the value at start.
func (p *Parser) run(start int) Reading {
	p.reading, p.state = Reading{Start: start, Edits: p.spareEdits}, state{}
	p.pos, p.shift = start, -start
	p.frames, p.open = p.frames[:0], p.open[:0]
	var root tree.Node
	switch {
	case p.options.Sequence:
		p.sequence(&root)
	case !p.options.Strict && p.ArgumentAt(start):
		p.arguments(&root)
	case !p.options.Strict && p.QuotedKeyAt(start):
		p.insert(rule.MissingBracket, "{")
		p.container(&root, '}')
	case !p.value(&root) && !p.reading.CutOff:
		p.fail("a value")
	}
	root.End = p.pos + p.shift
	if root.IsContainer() && !p.stopped {
		p.extraClosers()
	}
	p.reading.Root, p.reading.End = root, p.pos
	p.Spend(p.pos - start)
	p.noteSuspects()
	if edits := p.reading.Edits; cap(edits) != cap(p.spareEdits) { // they outgrew the block, and moved to a larger one
		p.editBlock = edits
	}
	p.spareEdits, p.reading.Edits = p.reading.Edits[len(p.reading.Edits):], slices.Clip(p.reading.Edits)
	return p.reading
}

// value reads the value at p.pos, and reports whether there was one.
func (p *Parser) value(n *tree.Node) bool {
	n.Start = p.pos + p.shift
	found := true
	switch c, size := p.Punctuation(p.pos); c {
	case '{':
		p.object(n, size)
	case '[':
		p.list(n, size)
	case '(':
		found = p.tuple(n) || p.bare(n)
	default:
		if q := p.quoteAt(p.pos); q != nil {
			p.stringValue(n, q)
		} else {
			found = runs.IsLetter(c) && p.call(n) || p.bare(n)
		}
	}
	n.End = p.pos + p.shift
	return found
}

// steps returns the path of the value being read, through the outermost depth containers.
func (p *Parser) steps(depth int) []string {
	p.path = p.path[:0]
	for i, f := range p.frames[:depth] {
		if f.closer == '}' {
			p.path = append(p.path, f.key)
			continue
		}
		end := len(p.open)
		if i+1 < len(p.frames) {
			end = p.frames[i+1].first
		}
		p.path = append(p.path, strconv.Itoa(end-f.first))
	}
	return p.path
}

// AtEnd reports whether the answer's text ends at i: with the response, a fence or a chat token.
func (p *Parser) AtEnd(i int) bool {
	switch p.At(i) {
	case '`':
		return p.Starts(i, "```")
	case '<':
		return p.Starts(i, "<|") && !p.Starts(i, tokenQuote.opener) || p.Starts(i, "</") && !p.Starts(i, "</p>")
	}
	return !p.Has(i)
}

// finishedAt reports whether the model is known to have ended its answer at i.
func (p *Parser) finishedAt(i int) bool {
	if !p.Starts(i, "```") {
		return p.options.Finished
	}
	for p.At(i) == '`' {
		i++
	}
	// A fence with a language opens another block.
	next := p.SkipSpace(i)
	return !p.Has(next) || p.options.Fenced && (p.LineEnd(i) < next || p.At(next) == '<')
}
