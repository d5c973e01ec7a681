package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/ui/internal/safe"
)

// Marked returns the diff with [-removed-] and {+added+} marks written into its spans,
// for a terminal without colour. Neighbours of one kind share a pair of marks.
func (d Diff) Marked() Diff {
	marks := [...][2]string{Removed: {"[-", "-]"}, Added: {"{+", "+}"}}
	d.Spans = slices.Clone(d.Spans)
	open := &Span{}
	for i := range d.Spans {
		span := &d.Spans[i]
		if span.Text == "" {
			continue
		}
		if span.Op != open.Op {
			open.Text += marks[open.Op][1]
			span.Text = marks[span.Op][0] + span.Text
		}
		open = span
	}
	open.Text += marks[open.Op][1]
	return d
}

// Text returns the diff as numbered lines that are safe to print, each followed by the rules
// that changed it. With colour, spans are red and green; without, they are marked.
func (d Diff) Text(colour bool) string {
	const widestAligned = 72
	lines := d.lines(colour)
	column := 0
	for _, l := range lines {
		if width := ansi.StringWidth(l.text.String()); len(l.rules) > 0 && width <= widestAligned {
			column = max(column, width)
		}
	}
	var out strings.Builder
	digits := len(fmt.Sprint(len(lines)))
	for i, l := range lines {
		text := l.text.String()
		fmt.Fprintf(&out, "%*d  %s", digits, i+1, text)
		if len(l.rules) > 0 {
			gap := strings.Repeat(" ", max(0, column-ansi.StringWidth(text)))
			out.WriteString(gap + "  ← " + safe.Line(strings.Join(l.rules, ", ")))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

type line struct {
	text  strings.Builder
	rules []string
}

func (d Diff) lines(colour bool) []*line {
	if !colour {
		d = d.Marked()
	}
	lines := []*line{{}}
	for _, span := range d.Spans {
		for i, part := range strings.Split(span.Text, "\n") {
			if i > 0 {
				lines = append(lines, &line{})
			}
			l := lines[len(lines)-1]
			part = strings.ReplaceAll(safe.Text(part), "\t", "    ")
			if colour && span.Op != Kept && part != "" {
				part = [...]string{Removed: "\x1b[9;31m", Added: "\x1b[1;32m"}[span.Op] + part + ansi.ResetStyle
			}
			l.text.WriteString(part)
			if span.Op == Kept || i > 0 {
				continue
			}
			if rule := d.Changes[span.Change].Rule; rule != "" && !slices.Contains(l.rules, rule) {
				l.rules = append(l.rules, rule)
			}
		}
	}
	return lines
}
