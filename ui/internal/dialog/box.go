// Package dialog holds the dialogs that screens build on: a confirmation, a picker and a form. It imports no screen.
package dialog

import (
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/widget"
)

// innerWidth returns how wide the inside of a dialog is.
func innerWidth(screen paint.Area) int {
	const usual, edges = 72, 12
	return max(1, min(max(usual, screen.W/2), screen.W-edges))
}

// drawBox fades the screen, and draws a frame with room for rows in the middle of it.
func drawBox(screen paint.Area, title string, rows int) paint.Area {
	screen.Dim()
	halo := screen.Centre(innerWidth(screen)+8, rows+4)
	halo.Clear()
	outside := halo.Pad()
	inside := outside.Box(paint.Frame{Title: widget.Title(title), Focused: true})
	return inside.Part(2, 1, inside.W-4, inside.H-2)
}

// wrap wraps paragraphs to the width of a dialog.
func wrap(screen paint.Area, paragraphs ...paint.Line) []paint.Line {
	const mostRows = 4
	var rows []paint.Line
	for _, paragraph := range paragraphs {
		rows = append(rows, paragraph.Wrap(innerWidth(screen), mostRows)...)
	}
	return rows
}

// checkbox returns a choice that is on or off.
func checkbox(on bool, label string) paint.Line {
	if on {
		return paint.In(paint.Good|paint.Bold, "[x] ").Add(paint.Plain, label)
	}
	return paint.In(paint.Muted, "[ ] ").Add(paint.Plain, label)
}
