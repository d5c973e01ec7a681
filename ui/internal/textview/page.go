package textview

import (
	"strings"

	"github.com/seam/seam/ui/internal/paint"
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
