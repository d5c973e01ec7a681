// Package dialog holds the dialogs that screens build on: a confirmation, a picker and a form.
package dialog

import (
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/widget"
)

// Width returns how wide the inside of a dialog is.
func Width(screen paint.Area) int {
	const usual, edges = 72, 12
	return max(1, min(max(usual, screen.W/2), screen.W-edges))
}

// Box fades the screen, and draws a frame with room for rows in the middle of it.
func Box(screen paint.Area, title string, rows int) paint.Area {
	screen.Dim()
	halo := screen.Centre(Width(screen)+8, rows+4)
	halo.Clear()
	outside := halo.Pad()
	inside := outside.Box(paint.Frame{Title: widget.Title(title), Focused: true})
	return inside.Part(2, 1, inside.W-4, inside.H-2)
}

// Wrap wraps paragraphs to the width of a dialog.
func Wrap(screen paint.Area, paragraphs ...paint.Line) []paint.Line {
	const mostRows = 4
	var rows []paint.Line
	for _, paragraph := range paragraphs {
		rows = append(rows, paragraph.Wrap(Width(screen), mostRows)...)
	}
	return rows
}

// Checkbox returns a choice that is on or off.
func Checkbox(on bool, label string) paint.Line {
	if on {
		return paint.In(paint.Good|paint.Bold, "[x] ").Add(paint.Plain, label)
	}
	return paint.In(paint.Muted, "[ ] ").Add(paint.Plain, label)
}
