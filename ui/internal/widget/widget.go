package widget

import (
	"encoding/json"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/filter"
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
