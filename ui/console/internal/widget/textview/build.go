package textview

import (
	"strings"

	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/internal/diff"
)

// Page builds one Doc from headings and other docs.
type Page struct {
	text, code strings.Builder
	marks      []Mark
}

// Line adds a line.
func (p *Page) Line(line paint.Line) {
	for _, span := range line {
		p.marks = append(p.marks, Mark{Start: p.text.Len(), End: p.text.Len() + len(span.Text), Style: span.Style})
		p.text.WriteString(span.Text)
		p.code.WriteString(strings.Repeat(" ", len(span.Text)))
	}
	p.text.WriteByte('\n')
	p.code.WriteByte('\n')
}

// Add adds a doc that has Code, on lines of its own.
func (p *Page) Add(doc Doc) {
	for _, mark := range doc.Marks {
		mark.Start, mark.End = mark.Start+p.text.Len(), mark.End+p.text.Len()
		p.marks = append(p.marks, mark)
	}
	p.text.WriteString(doc.Text)
	p.code.WriteString(doc.Code)
	p.Line(nil)
}

// Doc returns the page.
func (p *Page) Doc() Doc { return Doc{Text: p.text.String(), Code: p.code.String(), Marks: p.marks} }

// FromDiff lays out a diff with each change as a group of marks, numbered from 1, and its
// rule in the margin. It also returns, for each change, the byte offset to reveal.
func FromDiff(d diff.Diff, colour bool) (Doc, []int) {
	if !colour {
		d = d.Marked()
	}
	var text, code strings.Builder
	var marks []Mark
	places := make([]int, len(d.Changes))
	for _, span := range d.Spans {
		start := text.Len()
		text.WriteString(span.Text)
		if span.Op == diff.Removed {
			code.WriteString(strings.Repeat(" ", len(span.Text)))
		} else {
			code.WriteString(span.Text)
		}
		if span.Op == diff.Kept {
			continue
		}
		marks = append(marks, Mark{start, text.Len(), spanStyle(span, colour), d.Changes[span.Change].Rule, span.Change + 1})
		places[span.Change] = start
		if start == 0 { // what matters in a long preamble is where it ends
			places[span.Change] = max(0, text.Len()-1)
		}
	}
	return Doc{Text: text.String(), Code: code.String(), Numbered: true, Marks: marks}, places
}

func spanStyle(span diff.Span, colour bool) paint.Style {
	const longestStruck = 60 // paragraphs of struck text shout, and cannot be read
	switch {
	case !colour:
		return paint.Plain
	case span.Op == diff.Added:
		return paint.Good | paint.Added | paint.Bold
	case len(span.Text) > longestStruck:
		return paint.Gone
	default:
		return paint.Bad | paint.Removed | paint.Strike
	}
}
