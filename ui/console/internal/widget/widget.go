// Package widget draws the pieces that several screens have.
package widget

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/bubbles/progress"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/internal/phrase"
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
func Filtered(title string, filter filter.Filter) paint.Line {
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

// KindInk returns the colour of a kind of fault or doubt.
func KindInk(name string) paint.Style {
	if _, isDoubt := expect.KindNamed(name); isDoubt {
		return paint.Warn
	}
	return paint.Bad
}

// Explanation returns what a kind of fault or doubt means, or nothing if there is no such kind.
func Explanation(name string) string {
	for _, kind := range engine.FaultKinds() {
		if kind.Name == name {
			return kind.Explanation
		}
	}
	doubt, _ := expect.KindNamed(name)
	return doubt.Explanation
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

// PanelHeight returns the height of the pane at the foot of a screen, with its frame.
func PanelHeight(screen paint.Area) int { return min(max(6, screen.H/6), 8, screen.H/2) }

// Shares draws, under a heading, a bar for the part of each model or batch that has
// something, the largest part first.
func Shares(area paint.Area, heading string, shares []report.Share, ink paint.Style) {
	const percentWidth, widestBar = 5, 16
	shares = slices.SortedStableFunc(slices.Values(shares), func(a, b report.Share) int {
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
			row.Line(0, 0, paint.In(paint.Muted, "and "+phrase.Count(len(shares)-i)+" more"))
			break
		}
		row.Text(0, 0, paint.Middle(share.Name, nameWidth), paint.Plain)
		x := nameWidth + 2
		row.Part(x, 0, countWidth, 1).Right(0, paint.In(paint.Muted, shareCount(share)))
		row.Part(x+countWidth, 0, percentWidth, 1).Right(0, paint.In(paint.Plain, phrase.Percent(share.Count, share.Of)))
		row.Line(x+countWidth+percentWidth+1, 0, Meter(share.Count, share.Of, barWidth, ink))
	}
}

func shareCount(share report.Share) string {
	return phrase.Count(share.Count) + " of " + phrase.Count(share.Of)
}

// Meter returns a thin bar on a track of that width. Any part at all shows.
func Meter(part, whole, width int, ink paint.Style) paint.Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '─'),
		progress.WithSolidFill(ink.Code()), progress.WithColorProfile(paint.StockProfile))
	bar.EmptyColor = paint.Faint.Code()
	share := 0.0
	if part > 0 && whole > 0 && width > 0 {
		share = float64(max(1, part*width/whole)) / float64(width)
	}
	return paint.Parse(bar.ViewAs(share))[0]
}

// Bar returns a bar of up to width cells. Any part at all shows.
func Bar(part, whole, width int, ink paint.Style) paint.Line {
	if part <= 0 {
		return nil
	}
	return paint.In(ink, strings.Repeat("■", max(1, part*width/max(whole, part))))
}

// Values draws values with their counts, the commonest first, each after the key that picks it.
func Values(area paint.Area, values []store.Count) {
	var rows [][]paint.Line
	countWidth := 0
	for i, value := range values[:min(len(values), area.H)] {
		var key paint.Line
		if i < keys.Digits {
			key = paint.In(paint.Accent|paint.Bold, strconv.Itoa(i+1))
		}
		count := paint.In(paint.Plain, phrase.Count(value.Count)+"×")
		countWidth = max(countWidth, count.Width())
		rows = append(rows, []paint.Line{key, count, Value([]byte(value.Name))})
	}
	Table{{Width: 1}, {Width: countWidth, Right: true}, {}}.Draw(area, rows)
}
