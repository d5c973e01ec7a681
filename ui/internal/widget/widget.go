package widget

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/textview"
)

// VerdictInk returns the colour of a verdict.
func VerdictInk(verdict engine.Verdict) paint.Style {
	switch verdict {
	case engine.Accept:
		return paint.Good
	case engine.Repair:
		return paint.Warn
	default:
		return paint.Bad
	}
}

// Title returns the title of a pane.
func Title(text string) paint.Line { return paint.In(paint.Bold, text) }

// Filtered returns the title of a pane, with its filter if it has one.
func Filtered(title string, filter store.Filter) paint.Line {
	if filter.String() == "" {
		return Title(title)
	}
	return Title(title).Add(paint.Accent, "  "+filter.String())
}

// Hint returns a key and what it does.
func Hint(key keys.Key, does string) paint.Line {
	return paint.In(paint.Accent|paint.Bold, key.Help().Key).Add(paint.Muted, " "+does)
}

// Value returns as much of a JSON value as a line could hold, in colour.
func Value(value json.RawMessage) paint.Line {
	const longest = 400
	return textview.Colour(string(value[:min(len(value), longest)]))
}

// Empty fills a pane that has nothing to show with why, and what to do next.
func Empty(area paint.Area, why string, next ...paint.Line) {
	const widest = 64
	lines := append(Title(why).Wrap(min(widest, area.W-2), 3), nil)
	width := 0
	for _, line := range next {
		lines = append(lines, line.Wrap(min(widest, area.W-2), 4)...)
	}
	for _, line := range lines {
		width = max(width, line.Width())
	}
	area.Centre(width, len(lines)).Lines(lines)
}

// Shares draws, under a heading, a bar for the part of each model or batch that has
// something, the largest part first.
func Shares(area paint.Area, heading string, shares []store.Share, ink paint.Style) {
	const percentWidth, widestBar = 5, 16
	shares = slices.SortedStableFunc(slices.Values(shares), func(a, b store.Share) int {
		return cmp.Compare(b.Count*a.Of, a.Count*b.Of)
	})
	nameWidth, countWidth := 0, 0
	for i, share := range shares {
		shares[i].Name = cmp.Or(share.Name, "(not named)")
		nameWidth = max(nameWidth, paint.Width(shares[i].Name))
		countWidth = max(countWidth, len(shareCount(share)))
	}
	nameWidth = min(nameWidth, area.W-countWidth-percentWidth-8)
	barWidth := min(widestBar, area.W-nameWidth-countWidth-percentWidth-4)
	area.Line(0, 0, paint.In(paint.Muted, heading))
	for i, share := range shares {
		row := area.Row(i + 1)
		if i+2 == area.H && len(shares) > i+1 {
			row.Line(0, 0, paint.In(paint.Muted, "and "+paint.Count(len(shares)-i)+" more"))
			break
		}
		row.Text(0, 0, paint.Middle(share.Name, nameWidth), paint.Plain)
		x := nameWidth + 2
		row.Part(x, 0, countWidth, 1).Right(0, paint.In(paint.Muted, shareCount(share)))
		row.Part(x+countWidth, 0, percentWidth, 1).Right(0, paint.In(paint.Plain, paint.Percent(share.Count, share.Of)))
		row.Line(x+countWidth+percentWidth+1, 0, Meter(share.Count, share.Of, barWidth, ink))
	}
}

func shareCount(share store.Share) string {
	return paint.Count(share.Count) + " of " + paint.Count(share.Of)
}

// Meter returns a thin bar on a track of that width. Any part at all shows.
func Meter(part, whole, width int, ink paint.Style) paint.Line {
	width, filled := max(0, width), 0
	if part > 0 && whole > 0 {
		filled = min(width, max(1, part*width/whole))
	}
	return paint.In(ink, strings.Repeat("━", filled)).Add(paint.Faint, strings.Repeat("─", width-filled))
}

// Column is one column of a table. A Width of 0 takes what is left.
type Column struct {
	Heading string
	Width   int
	Right   bool
}

// Table draws rows of cells in columns.
type Table []Column

// Head draws the headings in the first row of an area, and returns the rest.
func (t Table) Head(area paint.Area) paint.Area {
	cells := make([]paint.Line, len(t))
	for i, column := range t {
		cells[i] = paint.In(paint.Muted, column.Heading)
	}
	head, rest := area.SplitRows(1)
	t.Row(head.Pad().Pad(), cells...)
	return rest
}

// Row draws one cell in each column.
func (t Table) Row(area paint.Area, cells ...paint.Line) {
	x := 0
	for i, column := range t {
		cell := area.Part(x, 0, cmp.Or(column.Width, area.W), 1)
		if column.Right {
			cell.Right(0, cells[i])
		} else {
			cell.Line(0, 0, cells[i])
		}
		x += column.Width + 2
	}
}

// PanelHeight returns the height of the pane at the foot of a screen, with its frame.
func PanelHeight(screen paint.Area) int { return min(max(6, screen.H/6), 8, screen.H/2) }

// When writes a moment in local time.
func When(moment time.Time) string { return moment.Local().Format("2006-01-02 15:04") }

// FaultExplanation returns what a kind of fault means, or nothing if the engine has no such kind.
func FaultExplanation(name string) string {
	for _, kind := range engine.FaultKinds() {
		if kind.Name == name {
			return kind.Explanation
		}
	}
	return ""
}

// SplitDetail divides a screen between a table of some rows and the detail of one of them.
func SplitDetail(screen paint.Area, rows int) (table, detail paint.Area) {
	const frameAndHead = 3
	return screen.SplitRows(min(max(rows+frameAndHead, screen.H/3), screen.H*11/20))
}

// Bar returns a bar of up to width cells. Any part at all shows.
func Bar(part, whole, width int, ink paint.Style) paint.Line {
	if part <= 0 {
		return nil
	}
	return paint.In(ink, strings.Repeat("■", max(1, part*width/max(whole, part))))
}

// NoRecords fills a pane of an empty store with how to load it.
func NoRecords(area paint.Area) {
	Empty(area, "There are no records yet.",
		Hint(keys.Load, "loads a file of responses, and asks for its schema."), nil,
		paint.In(paint.Muted, "It reads JSON Lines, CSV, providers' batch output or a folder."),
		paint.In(paint.Muted, "The plainest line is ").Join("", Value([]byte(`{"id": "a1", "response": "…"}`))), nil,
		paint.In(paint.Muted, "From a shell:  ").Add(paint.Plain, "seam review --schema invoice batch.jsonl"),
		paint.In(paint.Muted, "To look round: ").Add(paint.Plain, "seam demo"))
}
