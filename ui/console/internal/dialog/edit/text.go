package edit

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/editor"
	"github.com/seam/seam/ui/console/internal/widget/sourceview"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

type textEditor struct{ *liveEditor }

// Text edits the whole text, with the cursor at a path.
func (t Target) Text(path string) {
	t.Shell.Do("Opening", func(*shell.Task) (func(), error) {
		text, cursor := t.startingText(path)
		return func() {
			e := t.newTextEditor(text)
			e.editor.MoveTo(cursor)
			e.editor.View().Reveal(cursor)
			e.check()
		}, nil
	})
}

// startingText returns the unfinished edit, else the value, else the response if it did not parse.
func (t Target) startingText(path string) (text string, cursor int) {
	switch record := t.Record; {
	case record.Draft != "":
		text = record.Draft
	case t.Value == nil || review.Misread(record.Faults):
		return record.Response.Text, record.Faults[0].Offset
	default:
		text = diff.Indent(t.Value)
	}
	if root, err := engine.Parse(text); err == nil && root.At(path) != nil {
		cursor = root.At(path).Start
	}
	return text, cursor
}

func (t Target) newTextEditor(text string) textEditor {
	e := textEditor{&liveEditor{Target: t, editor: editor.NewCode(text), read: t.readText, first: text}}
	t.Shell.Dialog = e
	return e
}

// readText takes strict JSON as it stands. Other text goes through the rules, so that the
// reviewer need mend only what they could not: a fence or a preamble may stay.
func (t Target) readText(text string) reading {
	if root, err := engine.Parse(text); err == nil {
		result := t.Engine.Doubt(t.Engine.Validate(text), t.Record.Response)
		return reading{value: root.JSON(), draft: text, faults: result.Faults, doubts: result.Doubts}
	}
	result := t.Engine.Judge(engine.Response{Text: text, Source: t.Record.Source})
	got := reading{value: result.Data, draft: text, faults: result.Faults, doubts: result.Doubts}
	if got.value == nil && !review.Misread(result.Faults) {
		got.value = result.Partial
	}
	got.aside = paint.In(paint.Muted, "once corrected for "+strings.Join(result.Rules(), ", "))
	return got
}

func (e textEditor) Draw(screen paint.Area) {
	screen.Clear()
	top, panel := screen.SplitRows(screen.H - widget.PanelHeight(screen) + 1)
	if e.Source != nil {
		var source paint.Area
		top, source = sourceview.Beside(top)
		if source.H == 0 {
			top, source = sourceview.Below(top, top.H)
		}
		if source.H > 0 {
			e.Source.DrawPane(source, false)
		}
	}
	view := e.editor.View()
	view.SetMarks()
	if e.fresh && len(e.last.faults) > 0 {
		at := e.last.faults[0].Offset
		view.SetMarks(textview.Mark{Start: at, End: at + 1, Style: paint.Bad | paint.Removed | paint.Underline | paint.Bold, Group: 1})
		view.Select(1)
	}
	frame := paint.Frame{Title: widget.Title("Edit " + e.Record.ID), Focused: true}
	view.Draw(top.Box(frame).Pad())
	top.Foot(view.Position())

	frame = paint.Frame{Title: widget.Title("Check")}
	if len(e.last.faults) > 0 {
		first := e.last.faults[0]
		frame.Aside = paint.In(paint.Muted, phrase.Plural(len(e.last.faults), "fault")+", the first on line "+phrase.Count(first.Line))
	}
	inside := panel.Box(frame).Pad()
	var lines []paint.Line
	for _, line := range e.verdict(inside.H) {
		lines = append(lines, line.Wrap(inside.W, 2)...)
	}
	inside.Lines(lines)
}

func (e textEditor) Keys() []keys.Action {
	return append([]keys.Action{
		keys.Save.Does(func() { e.submit("") }).Hint(),
		keys.Back.Does(e.leave).As("finish later"),
		keys.ToFault.Does(e.toFault).Hint(),
		keys.Drop.Does(e.drop).Hint(),
	}, e.sourceKeys()...)
}

func (e textEditor) toFault() {
	if len(e.last.faults) == 0 {
		e.Shell.Warn("There is no fault to go to.")
		return
	}
	e.editor.MoveTo(e.last.faults[0].Offset)
}

func (e textEditor) Type(key tea.KeyMsg) {
	e.editor.Press(key)
	e.check()
}
