package ui

import (
	"fmt"

	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/widget"
)

// help lists every key, in as many columns as fit.
type help struct {
	shell       *shell.Shell
	top, height int
}

func (h *help) Keys() []keys.Action {
	return append(keys.Moves(h.height, func(rows int) { h.top += rows }),
		keys.Back.Does(h.shell.Close).As("close"), keys.Help.Does(h.shell.Close), keys.Quit.Does(h.shell.Close))
}

func (h *help) Draw(screen paint.Area) {
	const leastWidth, mostWidth = 38, 48
	columns := helpColumns(max(1, min(2, (screen.W-4)/leastWidth)))
	rows := 0
	for _, column := range columns {
		rows = max(rows, len(column))
	}
	screen.Dim()
	box := screen.Centre(len(columns)*mostWidth+4, rows+2)
	box.Clear()
	inside := box.Box(paint.Frame{Title: widget.Title("Keys"), Focused: true}).Pad()
	h.height, h.top = inside.H, max(0, min(h.top, rows-inside.H))
	width := inside.W / len(columns)
	for i, column := range columns {
		inside.Part(i*width, 0, width, inside.H).Lines(column[min(h.top, len(column)):])
	}
	if h.top+inside.H < rows {
		box.Foot(widget.Hint(keys.Step, "for more"))
	}
}

// helpColumns deals the groups out, each to the shortest column so far.
func helpColumns(count int) [][]paint.Line {
	const keyWidth = 7
	columns := make([][]paint.Line, count)
	for _, group := range keys.Groups() {
		shortest := &columns[0]
		if last := &columns[count-1]; len(*last) < len(*shortest) {
			shortest = last
		}
		if len(*shortest) > 0 {
			*shortest = append(*shortest, nil)
		}
		*shortest = append(*shortest, widget.Title(group.Title))
		for _, key := range group.Keys {
			*shortest = append(*shortest, paint.In(paint.Accent|paint.Bold, fmt.Sprintf("%-*s", keyWidth, key.Help().Key)).Add(paint.Plain, key.Meaning))
		}
	}
	return columns
}
