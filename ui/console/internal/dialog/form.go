package dialog

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/editor"
)

// Input is one row of a form: a text, or else one of Options.
type Input struct {
	Label, Help string
	Options     []string
	// Complete, if set, returns the texts that the one so far could become.
	Complete func(text string) []string
	// Reading, if set, returns how the text is read, which is shown beside it.
	Reading func(text string) paint.Line

	text   *editor.Editor
	chosen int
}

// With gives an input its first value. Typing replaces it.
func (f Input) With(value string) *Input {
	f.text, f.chosen = editor.New(value), max(0, slices.Index(f.Options, value))
	f.text.SelectAll()
	return &f
}

// Value returns the text, or the chosen option.
func (f *Input) Value() string {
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
	Inputs []*Input
	// Verb names what enter does, and Submit does it. Submit closes the form once it is satisfied.
	Verb   string
	Submit func()
	// Stepwise has enter go through the inputs, and submit from the last.
	Stepwise bool
	// Unfinished, if set, keeps what has been typed when the console ends with the form open.
	Unfinished func(ctx context.Context) error
	// More are further keys.
	More []keys.Action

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

// Filled reports whether inputs all have a value. If not, it moves to the first that has none.
func (f *Form) Filled(inputs ...*Input) bool {
	for _, input := range inputs {
		if input.Value() == "" {
			f.Refuse(input, input.Label+" is needed.")
			return false
		}
	}
	return true
}

// Refuse moves to an input, and says what is wrong with it.
func (f *Form) Refuse(input *Input, why string) {
	f.focus = slices.Index(f.Inputs, input)
	input.text.SelectAll()
	f.Shell.Warn("%s", why)
}

// helpRows returns the rows that the longest help takes, so that the form keeps its height.
func (f *Form) helpRows(screen paint.Area) int {
	rows := 1
	for _, input := range f.Inputs {
		rows = max(rows, len(dockText(screen, input.Help)))
	}
	return rows
}

// Rows returns how many the form takes, at the foot of a screen.
func (f *Form) Rows(screen paint.Area) int {
	return DockHeight(screen, len(dockText(screen, f.About))+len(f.Inputs)+f.helpRows(screen))
}

// Draw draws the form.
func (f *Form) Draw(screen paint.Area) {
	inside := Dock(screen, f.Rows(screen), widget.Title(f.Title), nil)
	inside, below := inside.SplitRows(inside.H - f.helpRows(screen))
	about := dockText(screen, f.About)
	about = about[:max(0, min(len(about), inside.H-min(len(f.Inputs), 2)))] // the inputs come first
	shown := max(1, min(len(f.Inputs), inside.H-len(about)))
	first := max(0, f.focus-shown+1)
	inside.Lines(about)
	labelWidth := 0
	for _, input := range f.Inputs {
		labelWidth = min(max(labelWidth, paint.Width(input.Label)), inside.W/3)
	}
	for i := first; i < first+shown; i++ {
		input := f.Inputs[i]
		label, value := inside.Row(len(about) + i - first).SplitColumns(labelWidth + 4)
		if i == f.focus {
			label.Text(0, 0, "› "+input.Label, paint.Accent|paint.Bold)
		} else {
			label.Text(2, 0, input.Label, paint.Muted)
		}
		input.draw(value, i == f.focus)
	}
	help := paint.In(paint.Muted, f.Inputs[f.focus].Help)
	if len(f.candidates) > 1 {
		help = paint.In(paint.Accent, strings.Join(f.candidates, "  "))
	}
	below.Lines(help.Wrap(below.W, below.H))
}

func (f *Input) draw(area paint.Area, focused bool) {
	if len(f.Options) == 0 {
		const leastText = 16
		f.text.DrawLine(area, focused)
		if f.Reading != nil {
			area.Line(max(leastText, paint.Width(f.text.Text())+2), 0, f.Reading(f.Value()))
		}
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
	if f.Stepwise && f.focus < len(f.Inputs)-1 {
		enter = keys.Enter.Passes(f.move).As("next")
	}
	return append([]keys.Action{
		enter,
		keys.Save.Does(f.Submit).As(f.Verb).HintIf(f.Stepwise),
		keys.Complete.Passes(f.complete).HintIf(f.Inputs[f.focus].Complete != nil),
		keys.Arrows.Passes(f.move).As("field").HintIf(len(f.Inputs) > 1),
		keys.Back.Does(f.Shell.Close).As("cancel"),
	}, f.More...)
}

func (f *Form) move(pressed string) {
	f.focus, f.candidates = keys.Cycle(pressed, f.focus, len(f.Inputs)), nil
}

// complete extends the text as far as its candidates agree. With nothing to add, it moves on.
func (f *Form) complete(pressed string) {
	input := f.Inputs[f.focus]
	if input.Complete == nil || keys.Direction(pressed) < 0 {
		f.move(pressed)
		return
	}
	f.candidates = input.Complete(input.Value())
	if len(f.candidates) == 0 || slices.Contains(f.candidates, input.Value()) {
		f.move(pressed)
		return
	}
	shared := []rune(f.candidates[0])
	for _, candidate := range f.candidates {
		for !strings.HasPrefix(candidate, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	input.text.SetText(string(shared))
}

// Type edits the input that has the focus.
func (f *Form) Type(key tea.KeyMsg) {
	input := f.Inputs[f.focus]
	f.candidates = nil
	switch count := len(input.Options); {
	case count == 0:
		input.text.Press(key)
	case key.Type == tea.KeyLeft:
		input.chosen = (input.chosen + count - 1) % count
	case key.Type == tea.KeyRight || key.Type == tea.KeySpace:
		input.chosen = (input.chosen + 1) % count
	}
}
