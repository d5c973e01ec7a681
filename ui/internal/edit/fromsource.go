package edit

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/sourceview"
	"github.com/seam/seam/ui/internal/widget"
)

// sourcePicker chooses a stretch of the source as a field's value. The screen goes on drawing
// the source, and this draws only what the stretch comes to.
type sourcePicker struct {
	Target
	*stretcher
	view *sourceview.View
	// span is in whole words, and anchor is the word at which a drag began.
	span, anchor sourceview.Span
	// query is what has been typed, and matched is where it was last found.
	query   string
	matched int
	closed  func()
}

// FromSource lets the user pick a field's value from the source, starting at a byte offset or,
// if that is negative, where the view last looked. It calls closed when they have finished.
func (t Target) FromSource(field fields.Field, view *sourceview.View, offset int, closed func()) {
	const scalars = schema.String | schema.Number | schema.Integer
	if field.Shape.Types()&scalars == 0 || field.Node != nil && field.Node.IsContainer() && field.Shape.Types() == schema.AnyType {
		t.Shell.Warn("Only a text or a number can be picked from the source. Move to one first.")
		closed()
		return
	}
	t.Shell.Do("Opening", func(work *shell.Task) (func(), error) {
		p := &sourcePicker{Target: t, view: view, closed: closed}
		profile, err := t.Shell.Store.Profile(work, t.Record)
		if err == nil {
			p.stretcher, err = newStretcher(view.Text(), field, profile.Settings.Locale)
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
	word := p.wordNear(p.view.Focus().Start)
	p.choose(cmp.Or(p.next(word, 1), p.next(word, -1), word))
}

func (p *sourcePicker) wordNear(offset int) sourceview.Span {
	return cmp.Or(p.wordFrom(offset), p.wordBefore(offset))
}

func (p *sourcePicker) choose(span sourceview.Span) {
	if span.End > 0 {
		p.span = span
	}
	p.view.Select(p.trimmed(p.span))
}

func (p *sourcePicker) click(offset int) {
	p.anchor, p.query = p.wordNear(offset), ""
	p.choose(p.around(p.anchor))
}

// Point picks by a click or a drag. A click on what is picked takes it.
func (p *sourcePicker) Point(x, y int, dragged bool) {
	offset, inside := p.view.OffsetAt(x, y)
	switch word := p.wordNear(offset); {
	case !inside:
	case dragged:
		p.choose(sourceview.Span{Start: min(p.anchor.Start, word.Start), End: max(p.anchor.End, word.End)})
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

func (p *sourcePicker) step(pressed string) {
	direction := keys.Direction(pressed)
	p.moveTo(p.next(p.neighbour(p.span, direction), direction))
}

func (p *sourcePicker) stepRow(pressed string) {
	direction := keys.Direction(pressed)
	word := p.wordFrom(p.view.Step(p.span.Start, direction))
	switch {
	case direction < 0 && (word.End == 0 || word.Start >= p.span.Start):
		word = p.wordBefore(p.span.Start)
	case direction > 0 && word.End > 0 && word.Start < p.span.End:
		word = p.wordFrom(p.span.End)
	}
	p.moveTo(p.next(word, direction))
}

func (p *sourcePicker) moveTo(span sourceview.Span) {
	if p.query = ""; span.End == 0 {
		p.Shell.Warn("There is nothing more for this field that way. Type to search, or click.")
	}
	p.choose(span)
}

// resize adds a word at the end or takes one off. A single word grows to the left instead.
func (p *sourcePicker) resize(pressed string) {
	span := p.span
	switch shorter := p.wordBefore(p.wordBefore(span.End).Start); {
	case keys.Direction(pressed) > 0:
		span.End = max(span.End, p.wordFrom(span.End).End)
	case shorter.End > span.Start:
		span.End = shorter.End
	case shorter.End > 0:
		span.Start = shorter.Start
	}
	p.choose(span)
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

// search picks the words that hold the query next, going round the end. For an amount or a
// date, a label leads to the value after it.
func (p *sourcePicker) search(from int) {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(p.query))
	if strings.TrimSpace(p.query) == "" || err != nil {
		return
	}
	found := pattern.FindStringIndex(p.text[from:])
	if found == nil {
		from, found = 0, pattern.FindStringIndex(p.text)
	}
	if found == nil {
		p.Shell.Warn("The source does not have %q.", p.query)
		return
	}
	p.matched = from + found[0]
	first := p.wordNear(p.matched)
	if p.speller != nil {
		p.choose(cmp.Or(p.next(first, 1), first))
		return
	}
	p.choose(sourceview.Span{Start: first.Start, End: max(first.End, p.wordBefore(from+found[1]).End)})
}

func (p *sourcePicker) close() {
	p.view.Deselect()
	p.Shell.Close()
	p.closed()
}

func (p *sourcePicker) take() {
	values := p.read(p.trimmed(p.span))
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
	_, outside := screen.SplitRows(screen.H - widget.PanelHeight(screen))
	outside.Clear()
	title := widget.Title("Pick ").Add(paint.Key|paint.Bold, name(p.field)).Add(paint.Bold, " from the source")
	inside := outside.Box(paint.Frame{Title: title, Aside: paint.In(paint.Muted, p.field.Wants()), Focused: true}).Pad()
	var becomes paint.Line
	for _, value := range p.read(p.trimmed(p.span)) {
		becomes = becomes.Join(" or ", fields.Summary(&value))
	}
	if becomes == nil {
		becomes = paint.In(paint.Bad, "nothing that the schema allows")
	}
	search := paint.In(paint.Muted, "Type to search, or click or drag in the source.")
	if p.query != "" {
		search = paint.In(paint.Accent, "Search: ").Add(paint.Plain, p.query)
	}
	inside.Lines([]paint.Line{
		paint.In(paint.Muted, "Now     ").Join("", fields.Summary(p.field.Node)), paint.In(paint.Bold, "Becomes ").Join("", becomes), nil, search,
	})
}
