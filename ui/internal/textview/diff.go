package textview

import (
	"strings"

	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/paint"
)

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
