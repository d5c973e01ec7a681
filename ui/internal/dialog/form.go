package dialog

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/ui/internal/editor"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
)

// Field is one row of a form: a text, or else one of Options.
type Field struct {
	Label, Help string
	Options     []string
	// Complete, if set, returns the texts that the one so far could become.
	Complete func(text string) []string

	text   *editor.Editor
	chosen int
}

// With gives a field its first value. Typing replaces it.
func (f Field) With(value string) *Field {
	f.text, f.chosen = editor.New(value), max(0, slices.Index(f.Options, value))
	f.text.SelectAll()
	return &f
}

// Value returns the text, or the chosen option.
func (f *Field) Value() string {
	if len(f.Options) > 0 {
		return f.Options[f.chosen]
	}
	return strings.TrimSpace(f.text.Text())
}

// Form asks for a few values.
type Form struct {
	Shell  *shell.Shell
	Title  string
	About  string
	Fields []*Field
	// Verb names what enter does, and Submit does it. Submit closes the form once it is satisfied.
	Verb   string
	Submit func()
	// Stepwise has enter go through the fields, and submit from the last.
	Stepwise bool
	// Unfinished, if set, keeps what has been typed when the console ends with the form open.
	Unfinished func(ctx context.Context) error

	focus      int
	candidates []string
}

// Open shows the form.
func (f *Form) Open() { f.Shell.Dialog = f }

// Keep keeps what has been typed, if the form has a way to.
func (f *Form) Keep(ctx context.Context) error {
	if f.Unfinished == nil {
		return nil
	}
	return f.Unfinished(ctx)
}

// Filled reports whether fields all have a value. If not, it moves to the first that has none.
func (f *Form) Filled(fields ...*Field) bool {
	for _, field := range fields {
		if field.Value() == "" {
			f.Refuse(field, field.Label+" is needed.")
			return false
		}
	}
	return true
}

// Refuse moves to a field, and says what is wrong with it.
func (f *Form) Refuse(field *Field, why string) {
	f.focus = slices.Index(f.Fields, field)
	field.text.SelectAll()
	f.Shell.Warn("%s", why)
}

// Draw draws the form.
func (f *Form) Draw(screen paint.Area) {
	const helpRows = 2
	about := wrap(screen, paint.In(paint.Plain, f.About), nil)
	const frameRows = 4
	about = about[:max(0, min(len(about), screen.H-frameRows-1-helpRows-min(len(f.Fields), 2)))] // the fields come first
	shown := max(1, min(len(f.Fields), screen.H-frameRows-len(about)-1-helpRows))
	first := max(0, f.focus-shown+1)
	inside := drawBox(screen, f.Title, len(about)+shown+1+helpRows)
	inside.Lines(about)
	labelWidth := 0
	for _, field := range f.Fields {
		labelWidth = min(max(labelWidth, paint.Width(field.Label)), inside.W/3)
	}
	for i := first; i < first+shown; i++ {
		field := f.Fields[i]
		label, value := inside.Row(len(about) + i - first).SplitColumns(labelWidth + 4)
		if i == f.focus {
			label.Text(0, 0, "› "+field.Label, paint.Accent|paint.Bold)
		} else {
			label.Text(2, 0, field.Label, paint.Muted)
		}
		field.draw(value, i == f.focus)
	}
	help := paint.In(paint.Muted, f.Fields[f.focus].Help)
	if len(f.candidates) > 1 {
		help = paint.In(paint.Accent, strings.Join(f.candidates, "  "))
	}
	_, below := inside.SplitRows(len(about) + shown + 1)
	below.Lines(help.Wrap(below.W, helpRows))
}

func (f *Field) draw(area paint.Area, focused bool) {
	if len(f.Options) == 0 {
		f.text.DrawLine(area, focused)
		return
	}
	var line paint.Line
	for i, option := range f.Options {
		if i == f.chosen {
			line = line.Join("  ", paint.In(paint.Accent, "● ").Add(paint.Bold, option))
		} else {
			line = line.Join("  ", paint.In(paint.Muted, "○ "+option))
		}
	}
	area.Line(0, 0, line)
}

// Keys returns the form's keys.
func (f *Form) Keys() []keys.Action {
	enter := keys.Enter.Does(f.Submit).As(f.Verb)
	if f.Stepwise && f.focus < len(f.Fields)-1 {
		enter = keys.Enter.Passes(f.move).As("next")
	}
	return []keys.Action{
		enter,
		keys.Save.Does(f.Submit).As(f.Verb).HintIf(f.Stepwise),
		keys.Complete.Passes(f.complete).HintIf(f.Fields[f.focus].Complete != nil),
		keys.Arrows.Passes(f.move).As("field").HintIf(len(f.Fields) > 1),
		keys.Back.Does(f.Shell.Close).As("cancel"),
	}
}

func (f *Form) move(pressed string) {
	f.focus, f.candidates = (f.focus+keys.Direction(pressed)+len(f.Fields))%len(f.Fields), nil
}

// complete extends the text as far as its candidates agree. With nothing to add, it moves on.
func (f *Form) complete(pressed string) {
	field := f.Fields[f.focus]
	if field.Complete == nil || keys.Direction(pressed) < 0 {
		f.move(pressed)
		return
	}
	f.candidates = field.Complete(field.Value())
	if len(f.candidates) == 0 || slices.Contains(f.candidates, field.Value()) {
		f.move(pressed)
		return
	}
	shared := []rune(f.candidates[0])
	for _, candidate := range f.candidates {
		for !strings.HasPrefix(candidate, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	field.text.SetText(string(shared))
}

// Type edits the field that has the focus.
func (f *Form) Type(key tea.KeyMsg) {
	field := f.Fields[f.focus]
	f.candidates = nil
	switch count := len(field.Options); {
	case count == 0:
		field.text.Press(key)
	case key.Type == tea.KeyLeft:
		field.chosen = (field.chosen + count - 1) % count
	case key.Type == tea.KeyRight || key.Type == tea.KeySpace:
		field.chosen = (field.chosen + 1) % count
	}
}
