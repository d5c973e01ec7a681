package console

import (
	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	"github.com/charmbracelet/lipgloss"

	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
)

const hintGap = "  "

// keyHelp renders both the footer and the list of keys.
func keyHelp() help.Model {
	label := (paint.Accent | paint.Bold).Stock()
	return help.Model{ShortSeparator: hintGap, Styles: help.Styles{
		ShortKey: label, ShortDesc: paint.Muted.Stock(), ShortSeparator: paint.Plain.Stock(),
		FullKey: label.Width(len("enter ")), FullDesc: paint.Plain.Stock(), FullSeparator: paint.Plain.Stock(),
	}}
}

// drawFooter shows the keys that are of use now. One that does not fit gives way to shorter ones after it.
func (c *model) drawFooter(area paint.Area) {
	hints := keyHelp()
	if c.shell.Dialog == nil {
		always := paint.Parse(hints.ShortHelpView([]key.Binding{keys.Screen.Binding, keys.Help.Binding}))[0]
		area, _ = area.SplitColumns(area.Right(0, always) - len(hintGap))
	}
	var shown []key.Binding
	room := area.W + len(hintGap)
	for _, action := range c.actions() {
		if width := widget.Hint(action.Key, action.Help().Desc).Width() + len(hintGap); action.Hinted && width <= room {
			shown, room = append(shown, action.Binding), room-width
		}
	}
	area.Place(hints.ShortHelpView(shown))
}

// keyList lists every key, in as many columns as fit.
type keyList struct {
	shell   *shell.Shell
	window  viewport.Model
	columns int
}

func (l *keyList) Keys() []keys.Action {
	scroll := func(rows int) { l.window.SetYOffset(l.window.YOffset + rows) }
	return append(keys.Moves(l.window.Height, scroll),
		keys.Back.Does(l.shell.Close).As("close"), keys.Help.Does(l.shell.Close), keys.Quit.Does(l.shell.Close))
}

func (l *keyList) Draw(screen paint.Area) {
	const columnWidth, mostColumns, edges = 38, 3, 4
	if columns := max(1, min(mostColumns, (screen.W-edges)/columnWidth)); columns != l.columns {
		l.columns = columns
		l.window.SetContent(keyColumns(columns, columnWidth))
	}
	screen.Dim()
	box := screen.Centre(l.columns*columnWidth+edges, l.window.TotalLineCount()+2)
	box.Clear()
	inside := box.Box(paint.Frame{Title: widget.Title("Keys"), Focused: true}).Pad()
	l.window.Width, l.window.Height = inside.W, inside.H
	l.window.SetYOffset(l.window.YOffset)
	inside.Place(l.window.View())
	if !l.window.AtBottom() {
		box.Foot(widget.Hint(keys.Step, "for more"))
	}
}

// keyColumns deals the groups out, each to the shortest column so far.
func keyColumns(count, width int) string {
	columns := make([]string, count)
	for _, group := range keys.Groups() {
		shortest := &columns[0]
		for i := range columns {
			if lipgloss.Height(columns[i]) < lipgloss.Height(*shortest) {
				shortest = &columns[i]
			}
		}
		bindings := make([]key.Binding, len(group.Keys))
		for i, k := range group.Keys {
			bindings[i] = k.Binding
			bindings[i].SetHelp(k.Help().Key, k.Meaning)
		}
		if *shortest != "" {
			*shortest += "\n\n"
		}
		*shortest += widget.Title(group.Title).Stock() + "\n" + keyHelp().FullHelpView([][]key.Binding{bindings})
	}
	for i := range columns {
		columns[i] = lipgloss.PlaceHorizontal(width, lipgloss.Left, columns[i])
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, columns...)
}
