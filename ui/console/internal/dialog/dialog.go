// Package dialog holds the dialogs that screens build on: a confirmation, a picker and a form.
package dialog

import (
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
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

// DockHeight returns the height of a docked dialog that would like some rows inside its frame.
// It leaves half of the screen to the source, unless the screen is too small for both.
func DockHeight(screen paint.Area, rows int) int {
	const frameRows, leastRoom = 2, 9
	return min(max(rows+frameRows, widget.PanelHeight(screen)), max(screen.H/2, leastRoom))
}

// Dock draws a frame at the foot of the screen, and returns the inside.
func Dock(screen paint.Area, height int, title, aside paint.Line) paint.Area {
	_, outside := screen.SplitRows(screen.H - height)
	outside.Clear()
	return outside.Box(paint.Frame{Title: title, Aside: aside, Focused: true}).Pad()
}

// dockText wraps what a docked dialog says of itself, which may be nothing.
func dockText(screen paint.Area, text string) []paint.Line {
	const edges, mostRows = 4, 3
	if text == "" {
		return nil
	}
	return paint.In(paint.Muted, text).Wrap(screen.W-edges, mostRows)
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

// Confirm shows what is about to happen, and asks first.
type Confirm struct {
	Shell *shell.Shell
	Title string
	Body  []paint.Line
	// Verb names what enter does.
	Verb string
	// Remember, if set, labels a box that r ticks, and Ticked is its state.
	Remember string
	Ticked   bool
	// More are further keys.
	More []keys.Action
	Yes  func()
}

// Open shows the dialog.
func (c *Confirm) Open() { c.Shell.Dialog = c }

// Draw draws the dialog.
func (c *Confirm) Draw(screen paint.Area) {
	const frameRows = 4
	var box []paint.Line
	if c.Remember != "" {
		box = wrap(screen, nil, checkbox(c.Ticked, c.Remember))
	}
	rows := wrap(screen, c.Body...)
	if room := max(1, screen.H-frameRows-len(box)); len(rows) > room { // the box must stay in view
		rows = append(rows[:room-1], paint.In(paint.Muted, "…"))
	}
	rows = append(rows, box...)
	drawBox(screen, c.Title, len(rows)).Lines(rows)
}

// Keys returns the dialog's keys.
func (c *Confirm) Keys() []keys.Action {
	yes := func() {
		c.Shell.Close()
		c.Yes()
	}
	actions := []keys.Action{keys.Enter.Does(yes).As(c.Verb), keys.Yes.Does(yes), keys.No.Does(c.Shell.Close)}
	if c.Remember != "" {
		actions = append(actions, keys.Remember.Does(func() { c.Ticked = !c.Ticked }).Hint())
	}
	return append(append(actions, c.More...), keys.Back.Does(c.Shell.Close).As("cancel"))
}
