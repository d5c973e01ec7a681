package dialog

import (
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/editor"
	"github.com/seam/seam/ui/internal/phrase"
)

type filterPrompt struct {
	shell       *shell.Shell
	text        *editor.Editor
	run         func(filter.Filter, func(error))
	completions []report.Completion
	cursor      widget.Cursor
	// cycling means that the text is the completion under the cursor.
	cycling bool
	mistake *filter.Error
}

// Filter opens the filter prompt. run is given the new filter, and a function to call if the
// store refuses it, which brings the prompt back to point at the mistake.
func Filter(sh *shell.Shell, current filter.Filter, run func(filter filter.Filter, refuse func(error))) {
	text := current.String()
	if text != "" {
		text += " "
	}
	p := &filterPrompt{shell: sh, text: editor.New(text), run: run}
	sh.Dialog = p
	p.suggest()
}

func (p *filterPrompt) suggest() {
	text := p.text.Text()
	p.cycling, p.mistake = false, nil
	p.shell.Do("Completing", func(work *shell.Task) (func(), error) {
		completions, err := report.Complete(work, p.shell.Store, text)
		if errors.As(err, new(*filter.Error)) {
			err = nil // half-typed text is no mistake yet
		}
		return func() { p.completions, p.cursor.Row = completions, 0 }, err
	})
}

func (p *filterPrompt) Draw(screen paint.Area) {
	below := wrap(screen, paint.In(paint.Muted, "All terms must hold. -term negates; field:a,b is either; other words are searched for."))
	if p.mistake != nil {
		below = paint.In(paint.Bad, phrase.Capital(p.mistake.Message)).Wrap(screen.W-4, 3)
	} else if len(p.completions) > 0 {
		below = make([]paint.Line, min(len(p.completions), screen.H/2))
	}
	_, outside := screen.SplitRows(screen.H - len(below) - 4)
	outside.Clear()
	inside := outside.Box(paint.Frame{Title: widget.Title("Filter"), Focused: true})
	list, prompt := inside.SplitRows(inside.H - 1)
	prompt.Text(1, 0, "/", paint.Accent|paint.Bold)
	_, prompt = prompt.SplitColumns(3)
	p.text.DrawLine(prompt, true)
	list.Pad().Lines(below)
	if p.mistake != nil {
		text := p.text.Text()
		start, end := min(p.mistake.Start, len(text)), min(p.mistake.End, len(text))
		list.Text(3+paint.Width(text[:start]), list.H-1, strings.Repeat("▾", max(1, paint.Width(text[start:end]))), paint.Bad)
		return
	}
	p.drawCompletions(list.Part(0, 0, list.W, list.H-1))
}

func (p *filterPrompt) drawCompletions(area paint.Area) {
	width := 1
	for _, completion := range p.completions {
		width = max(width, paint.Width(completion.Label))
	}
	table := widget.Table{{Width: min(width, area.W*2/3)}, {}}
	table.List(area, &p.cursor, len(p.completions), p.cycling, func(row int) []paint.Line {
		completion := p.completions[row]
		if completion.Help == "" {
			completion.Help = phrase.Plural(completion.Count, "record")
		}
		return []paint.Line{paint.In(paint.Key, completion.Label), paint.In(paint.Muted, completion.Help)}
	})
}

func (p *filterPrompt) Keys() []keys.Action {
	return []keys.Action{
		keys.Enter.Does(p.submit).As("filter"),
		keys.Complete.Passes(p.complete).Hint(),
		keys.Arrows.Passes(p.complete),
		keys.Back.Does(p.shell.Close).As("cancel"),
	}
}

func (p *filterPrompt) complete(pressed string) {
	count := len(p.completions)
	if count == 0 {
		p.shell.Warn("There is nothing to complete here.")
		return
	}
	if p.cycling {
		p.cursor.Row = keys.Cycle(pressed, p.cursor.Row, count)
	}
	p.cycling, p.mistake = true, nil
	p.text.SetText(p.completions[p.cursor.Row].Text)
	if count == 1 {
		p.suggest()
	}
}

func (p *filterPrompt) submit() {
	if p.cycling && strings.HasSuffix(p.text.Text(), ":") {
		p.suggest() // a field was chosen, and its value is next
		return
	}
	filter, err := filter.Parse(p.text.Text())
	if err != nil {
		p.refuse(err)
		return
	}
	p.shell.Close()
	p.run(filter, p.refuse)
}

func (p *filterPrompt) refuse(err error) {
	if !errors.As(err, &p.mistake) {
		p.shell.Fail(err)
		return
	}
	p.shell.Dialog = p
}

func (p *filterPrompt) Type(key tea.KeyMsg) {
	p.text.Press(key)
	p.suggest()
}
