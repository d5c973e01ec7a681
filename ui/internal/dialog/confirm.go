package dialog

import (
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
)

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
