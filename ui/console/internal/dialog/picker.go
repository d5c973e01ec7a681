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

// Option is one thing to pick.
type Option struct {
	Label, Detail string
	Take          func()
}

type picker struct {
	shell      *shell.Shell
	title      string
	about      string
	all, shown []Option
	query      *editor.Editor
	cursor     widget.Cursor
	// typed, if set, makes an option of the text that has been typed.
	typed func(text string) (Option, bool)
	// asker is the dialog that was open, if any, to which the picker goes back.
	asker shell.Dialog
}

// Pick opens a list of options, which typing narrows, with the cursor on one of them.
func Pick(sh *shell.Shell, title, about string, options []Option, first int) {
	sh.Dialog = &picker{sh, title, about, options, options, editor.New(""), widget.Cursor{Row: max(0, first)}, nil, sh.Dialog}
}

// PickOrType is Pick for a choice that need not be in the list. typed makes an option of a text, if it can.
func PickOrType(sh *shell.Shell, title, about string, options []Option, typed func(text string) (Option, bool)) {
	sh.Dialog = &picker{sh, title, about, options, options, editor.New(""), widget.Cursor{}, typed, sh.Dialog}
}

func (p *picker) close() { p.shell.Dialog = p.asker }

// Keep keeps what has been typed into the dialog that asked.
func (p *picker) Keep(ctx context.Context) error {
	if keeper, ok := p.asker.(shell.Keeper); ok {
		return keeper.Keep(ctx)
	}
	return nil
}

func (p *picker) Height(screen paint.Area) int {
	return DockHeight(screen, len(dockText(screen, p.about))+1+max(len(p.all), len(p.shown)))
}

func (p *picker) Draw(screen paint.Area) {
	about := dockText(screen, p.about)
	inside := Dock(screen, p.Height(screen), widget.Title(p.title), nil)
	inside.Lines(about)
	_, inside = inside.SplitRows(len(about))
	x, _ := inside.Text(0, 0, "› ", paint.Accent)
	p.query.DrawLine(inside.Part(x, 0, inside.W, 1), true)
	if p.query.Text() == "" {
		inside.Text(x+2, 0, "type to narrow", paint.Faint)
	}
	_, list := inside.SplitRows(1)
	if len(p.shown) == 0 {
		list.Text(2, 0, "Nothing matches.", paint.Muted)
	}
	width := 0
	for _, option := range p.shown {
		width = max(width, paint.Width(option.Label))
	}
	width = max(1, min(width, list.W*2/3))
	table := widget.Table{{Width: width}, {}}
	table.List(list, &p.cursor, len(p.shown), true, func(row int) []paint.Line {
		return []paint.Line{paint.In(paint.Plain, paint.Middle(p.shown[row].Label, width)), paint.In(paint.Muted, p.shown[row].Detail)}
	})
}

func (p *picker) Keys() []keys.Action {
	move := func(pressed string) { p.cursor.Move(keys.Direction(pressed), len(p.shown)) }
	return []keys.Action{
		keys.Enter.Does(p.take).As("take"),
		keys.Arrows.Passes(move).Hint(),
		keys.Complete.Passes(move),
		keys.Back.Does(p.close).As("cancel"),
	}
}

func (p *picker) take() {
	if len(p.shown) == 0 {
		p.shell.Warn("Nothing matches %q.", p.query.Text())
		return
	}
	p.close()
	p.shown[p.cursor.Row].Take()
}

func (p *picker) Type(key tea.KeyMsg) {
	p.query.Press(key)
	query := strings.ToLower(p.query.Text())
	p.shown = slices.DeleteFunc(slices.Clone(p.all), func(option Option) bool {
		return !strings.Contains(strings.ToLower(option.Label), query)
	})
	if p.typed != nil && !slices.ContainsFunc(p.shown, func(option Option) bool { return option.Label == p.query.Text() }) {
		if option, ok := p.typed(p.query.Text()); ok {
			p.shown = append(p.shown, option)
		}
	}
	p.cursor.Row = max(0, slices.IndexFunc(p.shown, func(option Option) bool {
		return strings.EqualFold(option.Label, query)
	}))
}
