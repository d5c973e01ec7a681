// Package diff shows what changed: from a response to its repair, with each span tied to
// its rule, and from one value to another. It imports nothing that draws.
package diff

import (
	"slices"

	"github.com/seam/seam/engine"
)

// Op is what became of a span.
type Op uint8

// The kept and removed spans of a diff spell the old text; the kept and added ones, the new.
const (
	Kept Op = iota
	Removed
	Added
)

// Span is a run of text that one thing happened to.
type Span struct {
	Op   Op
	Text string
	// Change is the index in Diff.Changes of what removed or added it.
	Change int
}

// Change is the cause of one or more spans.
type Change struct {
	// Rule is empty in a diff between values.
	Rule string
	// Path is the JSON Pointer of the value that changed, where that is known.
	Path string
}

// Diff is an old text and a new one, interleaved.
type Diff struct {
	Spans   []Span
	Changes []Change
}

// Corrections folds every pass of corrections into one diff against the response. Changes
// has one entry for each correction, and each has at least one span: text that one pass
// added and a later one took away is left as an empty span.
func Corrections(response string, corrections []engine.Correction) Diff {
	d := Diff{Spans: []Span{{Text: response}}, Changes: make([]Change, len(corrections))}
	for i := 0; i < len(corrections); {
		p := pass{rest: d.Spans, done: make([]Span, 0, len(d.Spans))}
		for number := corrections[i].Pass; i < len(corrections) && corrections[i].Pass == number; i++ {
			d.Changes[i] = Change{Rule: corrections[i].Rule, Path: corrections[i].Path}
			p.apply(corrections[i], i)
		}
		d.Spans = slices.Concat(p.done, p.rest)
	}
	return d
}

// pass walks the spans that earlier passes left. Its offset counts kept and added bytes,
// which are the text that this pass began with.
type pass struct {
	done, rest []Span
	offset     int
}

func (p *pass) apply(c engine.Correction, index int) {
	for p.offset < c.Start && len(p.rest) > 0 {
		p.done = append(p.done, p.take(c.Start))
	}
	for p.offset < c.End && len(p.rest) > 0 {
		span := p.take(c.End)
		switch span.Op {
		case Kept:
			span.Op, span.Change = Removed, index
		case Added:
			span.Text = ""
		case Removed:
		}
		p.done = append(p.done, span)
	}
	if last := len(p.done) - 1; c.Text != "" || last < 0 || p.done[last].Op != Removed || p.done[last].Change != index {
		p.done = append(p.done, Span{Op: Added, Text: c.Text, Change: index})
	}
}

// take returns the next span, or as much of it as lies before limit.
func (p *pass) take(limit int) Span {
	span := p.rest[0]
	if span.Op == Removed {
		p.rest = p.rest[1:]
		return span
	}
	if size := limit - p.offset; size < len(span.Text) {
		span.Text, p.rest[0].Text = span.Text[:size], span.Text[size:]
	} else {
		p.rest = p.rest[1:]
	}
	p.offset += len(span.Text)
	return span
}
