package edit

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/editor"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

// Field edits one field in the way that its schema suggests: by picking from its members,
// by a form for an object that is missing, or else by typing.
func (t Target) Field(field valueview.Field) {
	members, types := field.Shape.Enum(), field.Shape.Types()&^schema.Null
	if len(members) == 0 && types == schema.Boolean {
		members = []tree.Node{{Kind: tree.Bool, Text: "true"}, {Kind: tree.Bool, Text: "false"}}
		if field.Shape.Types()&schema.Null != 0 {
			members = append(members, tree.Node{})
		}
	}
	switch {
	case len(members) > 0:
		t.pick(field, members)
	case field.Node == nil && types == schema.Object && len(field.Shape.Properties()) > 0:
		t.withFigureReader(func(reader *figureReader) { t.fillIn(field, reader) })
	default:
		t.withFigureReader(func(reader *figureReader) { t.typeInto(field, reader) })
	}
}

func (t Target) pick(field valueview.Field, members []tree.Node) {
	options, current := make([]dialog.Option, len(members)), 0
	for i := range members {
		options[i] = dialog.Option{Label: plainText(&members[i]), Take: func() { t.Set(field.Path, members[i].JSON()) }}
		if field.Node != nil && tree.Equal(field.Node, &members[i]) {
			current = i
			options[i].Take = func() {
				t.Shell.Do("Saving", func(work *shell.Task) (func(), error) { return t.unchanged(work) })
			}
		}
	}
	dialog.Pick(t.Shell, "Set "+name(field), field.Shape.Description(), options, current)
}

func name(field valueview.Field) string { return cmp.Or(field.Path, "the whole value") }

// plainText returns a value as it is typed: a string without quotes or escapes.
func plainText(node *tree.Node) string {
	switch {
	case node == nil:
		return ""
	case node.Kind == tree.String:
		return node.Text
	}
	return diff.Indent(node)
}

// typedValue reads what was typed into a field. It is a string as it stands, unless it is
// JSON of a kind that the field wants. What was a string stays one if it may, or becomes null.
func typedValue(text string, field valueview.Field) (tree.Node, error) {
	literal := tree.Node{Kind: tree.String, Text: text}
	types := field.Shape.Types()
	staysString := field.Node != nil && field.Node.Kind == tree.String && types&schema.String != 0
	parsed, err := engine.Parse(text)
	isJSON := err == nil
	switch {
	case !isJSON && field.Node != nil && field.Node.IsContainer() && strings.IndexAny(text, "[{") == 0:
		return parsed, err
	case !isJSON, staysString && (parsed.Kind != tree.Null || text == field.Node.Text):
		return literal, nil
	case types&schema.TypeOf(&parsed) != 0, types&schema.String == 0:
		return parsed, nil
	}
	return literal, nil
}

type fieldEditor struct {
	*liveEditor
	field  valueview.Field
	reader *figureReader
}

func (t Target) typeInto(field valueview.Field, reader *figureReader) {
	text := plainText(field.Node)
	if field.Node == nil {
		text = emptyText(field.Shape)
	}
	e := &fieldEditor{&liveEditor{Target: t, editor: editor.New(text), first: text}, field, reader}
	switch {
	case field.Node == nil:
		e.editor.MoveTo(len(text) / 2) // between the brackets
	case field.Node.IsContainer():
		e.editor = editor.NewCode(text)
	default:
		e.editor.SelectAll()
	}
	e.read = e.readField
	t.Shell.Dialog = e
	e.check()
}

// readings leaves alone the text that the editor opened with, if that is a number already: it is in JSON's spelling, not the page's.
func (e *fieldEditor) readings(text string) []tree.Node {
	if text == e.first && e.field.Node != nil && e.field.Node.Kind == tree.Number {
		return nil
	}
	return e.reader.read(text, e.field)
}

func (e *fieldEditor) readField(text string) reading {
	node, err := typedValue(text, e.field)
	readings := e.readings(text)
	if len(readings) == 1 {
		node = readings[0]
	}
	var whole *tree.Node
	if err == nil {
		whole, err = e.with(e.field.Path, node.JSON())
	}
	if err != nil {
		return reading{faults: []engine.Fault{{Message: err.Error()}}, draft: e.brokenDraft(text)}
	}
	got := reading{value: whole.JSON(), draft: diff.Indent(whole), aside: valueview.Summary(&node)}
	if len(readings) > 1 {
		return reading{draft: got.draft, faults: []engine.Fault{{Message: "this is " + either(readings).String() + "; enter asks which"}}}
	}
	result := e.Engine.Doubt(e.Engine.Validate(string(got.value)), e.Record.Response)
	got.faults = result.Faults
	got.doubts = slices.DeleteFunc(result.Doubts, func(doubt engine.Doubt) bool { return !tree.Path(doubt.Path).Overlaps(tree.Path(e.field.Path)) })
	elsewhere := len(got.faults)
	got.faults = slices.DeleteFunc(got.faults, func(fault engine.Fault) bool {
		return !strings.HasPrefix(fault.Path+"/", e.field.Path+"/")
	})
	elsewhere -= len(got.faults)
	if elsewhere > 0 {
		got.aside = got.aside.Add(paint.Warn, "  "+phrase.Plural(elsewhere, "fault")+" left in other fields")
	}
	return got
}

// brokenDraft puts text that is not yet JSON in the field's place in the whole text.
func (e *fieldEditor) brokenDraft(text string) string {
	if e.field.Node == nil { // what held it has gone, so it has no place
		return e.Record.Draft
	}
	whole := e.Record.Value()
	return string(whole[:e.field.Node.Start]) + text + string(whole[e.field.Node.End:])
}

// Height grows with the text. A list or an object may take the whole screen, unless there is a source to copy from.
func (e *fieldEditor) Height(screen paint.Area) int {
	const frameRows, otherRows = 2, 3
	text := e.editor.Text()
	rows := otherRows + strings.Count(text, "\n") + len(text)/max(1, screen.W-8)
	if e.Source == nil {
		return min(max(rows+frameRows, widget.PanelHeight(screen)), screen.H)
	}
	return dialog.DockHeight(screen, rows)
}

func (e *fieldEditor) Draw(screen paint.Area) {
	var wants paint.Line
	if e.field.Wants() != "" {
		wants = paint.In(paint.Muted, e.field.Wants())
	}
	inside := dialog.Dock(screen, e.Height(screen), widget.Title("Edit ").Add(paint.Key|paint.Bold, name(e.field)), wants)
	inside, below := inside.SplitRows(inside.H - 2)
	inside.Text(0, 0, "›", paint.Accent|paint.Bold)
	e.editor.View().Draw(inside.Part(2, 0, inside.W, inside.H))
	below.Lines(append([]paint.Line{paint.In(paint.Muted, e.field.Shape.Description())}, e.verdict(1)...))
}

func (e *fieldEditor) submitField() {
	if text := e.editor.Text(); len(e.readings(text)) > 1 {
		e.reader.ask(e.Shell, text, e.field, e.submitField)
		return
	}
	if e.field.Node == nil || e.editor.Text() != e.first || e.isAtFault() {
		e.submit(e.field.Path)
		return
	}
	e.finish(func(work *shell.Task, _ string) (func(), error) { return e.unchanged(work) })
}

// isAtFault reports whether a fault names the field. The same text may then mend it, by being
// read as another type or by confirming a reading.
func (e *fieldEditor) isAtFault() bool {
	return slices.ContainsFunc(e.Record.Faults, func(fault engine.Fault) bool {
		return fault.Path == e.field.Path && fault.Kind != rule.FaultCutOff
	})
}

func (e *fieldEditor) Keys() []keys.Action {
	actions := []keys.Action{keys.Enter.Does(e.submitField).As("save"), keys.Save.Does(e.submitField), keys.Back.Does(e.drop).As("cancel")}
	return append(actions, e.sourceKeys()...)
}

func (e *fieldEditor) Type(key tea.KeyMsg) {
	e.editor.Press(key)
	e.check()
}
