package edit

import (
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// sourcePicker chooses a stretch of the source as a field's value. The screen goes on drawing
// the source, and this draws only what the stretch comes to. It is not Docked, since the panes must stay put under the mouse.
type sourcePicker struct {
	Target
	field       valueview.Field
	picker      *source.Picker
	conventions *source.Conventions
	// span is in whole words, and anchor is the word at which a drag began.
	span, anchor source.Span
	// query is what has been typed, and matched is where it was last found.
	query   string
	matched int
	closed  func()
}

// FromSource lets the user pick a field's value from the source, starting at a byte offset or,
// if that is negative, where the view last looked. It calls closed when they have finished.
func (t Target) FromSource(field valueview.Field, offset int, closed func()) {
	const scalars = schema.String | schema.Number | schema.Integer
	if field.Shape.Types()&scalars == 0 || field.Node != nil && field.Node.IsContainer() && field.Shape.Types() == schema.AnyType {
		t.Shell.Warn("Only a text or a number can be picked from the source. Move to one first.")
		closed()
		return
	}
	near := t.page()
	t.Shell.Do("Opening", func(work *shell.Task) (func(), error) {
		p := &sourcePicker{Target: t, field: field, closed: closed}
		var err error
		p.conventions, err = t.conventions(work, near)
		if err == nil {
			p.picker, err = source.NewPicker(t.Source.Text(), field.Shape, field.Node, "")
		}
		if err != nil {
			return closed, err
		}
		return func() { p.open(offset) }, nil
	})
}

func (p *sourcePicker) open(offset int) {
	p.Shell.Dialog = p
	if offset >= 0 {
		p.click(offset)
		return
	}
	p.choose(p.picker.Nearest(p.Source.Focus().Start))
}

func (p *sourcePicker) choose(span source.Span) {
	if span.End > 0 {
		p.span = span
	}
	p.Source.Select(p.picker.Trim(p.span))
}

func (p *sourcePicker) click(offset int) {
	p.anchor, p.query = p.picker.WordAt(offset), ""
	p.choose(p.picker.Around(p.anchor))
}

// Point picks by a click or a drag. A click on what is picked takes it.
func (p *sourcePicker) Point(x, y int, dragged bool) {
	offset, inside := p.Source.OffsetAt(x, y)
	switch word := p.picker.WordAt(offset); {
	case !inside:
	case dragged:
		p.choose(source.Span{Start: min(p.anchor.Start, word.Start), End: max(p.anchor.End, word.End)})
	case p.anchor.End > 0 && p.span.Start <= offset && offset < p.span.End:
		p.take()
	default:
		p.click(offset)
	}
}

func (p *sourcePicker) Keys() []keys.Action {
	return []keys.Action{
		keys.Enter.Does(p.take).As("take"),
		keys.Sideways.Passes(p.step).Hint(),
		keys.Arrows.Passes(p.stepRow).As("line"),
		keys.Stretch.Passes(p.resize).Hint(),
		keys.Complete.Does(func() { p.search(p.span.End) }).As("next match").HintIf(p.query != ""),
		keys.Back.Does(p.close).As("cancel"),
	}
}

func (p *sourcePicker) step(pressed string) { p.moveTo(p.picker.Next(p.span, keys.Direction(pressed))) }

func (p *sourcePicker) stepRow(pressed string) {
	direction := keys.Direction(pressed)
	p.moveTo(p.picker.NextFrom(p.Source.Step(p.span.Start, direction), p.span, direction))
}

func (p *sourcePicker) moveTo(span source.Span) {
	p.query = ""
	if span.End == 0 {
		p.Shell.Warn("There is nothing more for this field that way. Type to search, or click.")
	}
	p.choose(span)
}

func (p *sourcePicker) resize(pressed string) {
	p.choose(p.picker.Resize(p.span, keys.Direction(pressed)))
}

// Type searches the source as the user types.
func (p *sourcePicker) Type(key tea.KeyMsg) {
	if p.query == "" {
		p.matched = p.span.Start
	}
	if _, size := utf8.DecodeLastRuneInString(p.query); key.Type == tea.KeyBackspace {
		p.query = p.query[:len(p.query)-size]
	} else {
		p.query += string(key.Runes)
	}
	p.search(p.matched)
}

func (p *sourcePicker) search(from int) {
	if strings.TrimSpace(p.query) == "" {
		return
	}
	span, at := p.picker.Search(p.query, from)
	if span.End == 0 {
		p.Shell.Warn("The source does not have %q.", p.query)
		return
	}
	p.matched = at
	p.choose(span)
}

func (p *sourcePicker) close() {
	p.Source.Deselect()
	p.Shell.Close()
	p.closed()
}

func (p *sourcePicker) read() []tree.Node {
	span := p.picker.Trim(p.span)
	return p.conventions.Narrow(p.Source.Text()[span.Start:span.End], p.picker.Read(p.span))
}

func (p *sourcePicker) take() {
	values := p.read()
	if len(values) == 0 {
		p.Shell.Warn("The schema does not allow this in %s.", name(p.field))
		return
	}
	p.close()
	options := make([]dialog.Option, len(values))
	for i := range values {
		options[i] = dialog.Option{Label: plainText(&values[i]), Take: func() { p.Set(p.field.Path, values[i].JSON()) }}
	}
	if len(options) == 1 {
		options[0].Take()
		return
	}
	dialog.Pick(p.Shell, "Set "+name(p.field), "What you picked can be read in more than one way.", options, 0)
}

func (p *sourcePicker) Draw(screen paint.Area) {
	title := widget.Title("Pick ").Add(paint.Key|paint.Bold, name(p.field)).Add(paint.Bold, " from the source")
	inside := dialog.Dock(screen, widget.PanelHeight(screen), title, paint.In(paint.Muted, p.field.Wants()))
	becomes := either(p.read())
	if becomes == nil {
		becomes = paint.In(paint.Bad, "nothing that the schema allows")
	}
	search := paint.In(paint.Muted, "Type to search, or click or drag in the source.")
	if p.query != "" {
		search = paint.In(paint.Accent, "Search: ").Add(paint.Plain, p.query)
	}
	inside.Lines([]paint.Line{
		paint.In(paint.Muted, "Now     ").Join("", valueview.Summary(p.field.Node)), paint.In(paint.Bold, "Becomes ").Join("", becomes), search,
	})
}
