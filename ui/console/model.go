package console

import (
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog/transfer"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/screen/records"
	"github.com/seam/seam/ui/console/internal/screen/table"
	"github.com/seam/seam/ui/console/internal/shell"
)

// callMsg is a function that another goroutine has posted to the drawing loop.
type callMsg func()

// tickMsg redraws the progress of long work.
type tickMsg struct{}

const (
	tickInterval = 100 * time.Millisecond
	// noticeable is how long work runs before it is shown, and can be cancelled.
	noticeable = 200 * time.Millisecond
)

type tab struct {
	name string
	shell.Screen
	// version is that of the store when the screen was last read, or stale.
	version int
}

const stale = -1

// model is the whole program, for Bubble Tea. It decides who gets each key.
type model struct {
	shell      *shell.Shell
	transfer   *transfer.Forms
	records    *records.Screen
	table      *table.Screen
	tabs       []tab
	current    int
	canvas     *paint.Canvas
	width      int
	frame      string
	heldSince  time.Time
	background backgroundQuery
	watcher    watcher
	learner    learner

	// begin runs once the terminal's size is known.
	begin func()
	// waiting holds the keys and clicks that have not been acted on.
	waiting []tea.Msg
	// commands gathers what Update will return.
	commands  []tea.Cmd
	ticking   bool
	suspended bool
	// lent is set while another program has the terminal.
	lent atomic.Bool
	// failure, if set, is why the console closed.
	failure error
}

func (c *model) Init() tea.Cmd {
	c.background.ask()
	return nil
}

func (c *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.resize(msg.Width, msg.Height)
	case callMsg:
		msg()
	case tickMsg:
		c.ticking = false
	case tea.ResumeMsg:
		c.resume()
	case tea.KeyMsg:
		c.receive(msg)
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress || msg.Action == tea.MouseActionMotion && msg.Button == tea.MouseButtonLeft {
			c.waiting = append(c.waiting, msg)
		}
	}
	for len(c.waiting) > 0 && c.begin == nil && c.shell.Blocking() == nil {
		next := c.waiting[0]
		c.waiting = c.waiting[1:]
		c.act(next)
	}
	if !c.ticking && (c.shell.Blocking() != nil || c.shell.Beside() != nil) {
		c.ticking = true
		c.commands = append(c.commands, tea.Tick(tickInterval, func(time.Time) tea.Msg { return tickMsg{} }))
	}
	commands := c.commands
	c.commands = nil
	return c, tea.Batch(commands...)
}

func (c *model) resize(width, height int) {
	const assumedWidth, assumedHeight = 80, 24
	if width <= 0 || height <= 0 { // a terminal that was never given a size
		width, height = assumedWidth, assumedHeight
	}
	grown := height > c.shell.Height
	c.width, c.shell.Height = width, height
	if begin := c.begin; begin != nil {
		c.begin = nil
		begin()
	} else if grown {
		c.shell.WhenIdle(c.Reload)
	}
}

// receive puts a key in line, unless it is to stop the work that the line is waiting for.
func (c *model) receive(msg tea.KeyMsg) {
	if c.background.takes(msg) {
		return
	}
	if task := c.shell.Blocking(); task != nil && time.Since(task.Began) > noticeable && key.Matches(msg, keys.Back.Binding, keys.Stop.Binding) {
		task.Cancel()
		c.waiting = nil
		return
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		c.waiting = append(c.waiting, msg)
		return
	}
	for _, r := range msg.Runes { // fast typing arrives as one message
		c.waiting = append(c.waiting, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
	}
}

func (c *model) act(input tea.Msg) {
	c.shell.Inputs++
	c.shell.Notice = nil
	switch input := input.(type) {
	case tea.KeyMsg:
		c.press(input)
	case tea.MouseMsg:
		c.point(input)
	}
}

func (c *model) press(msg tea.KeyMsg) {
	for _, action := range c.actions() {
		if key.Matches(msg, action.Binding) {
			action.Do(msg.String())
			return
		}
	}
	switch typist, typing := c.shell.Dialog.(shell.Typist); {
	case typing:
		typist.Type(msg)
	case msg.Paste:
		c.shell.Warn("Pasted text is never taken as keys. Open an editor or the filter first.")
	case msg.Alt: // esc with another key close behind
		msg.Alt = false
		c.waiting = slices.Insert(c.waiting, 0, tea.Msg(tea.KeyMsg{Type: tea.KeyEsc}), tea.Msg(msg))
	default:
		c.explain(msg)
	}
}

// explain says why a key did nothing.
func (c *model) explain(msg tea.KeyMsg) {
	if c.shell.Dialog != nil {
		c.shell.Warn("Answer this first, with the keys below.")
		return
	}
	for _, group := range keys.Groups() {
		for _, known := range group.Keys {
			if key.Matches(msg, known.Binding) {
				c.shell.Warn("%s has nothing to act on here (%s).", known.Help().Key, known.Meaning)
				return
			}
		}
	}
	c.shell.Warn("%s is not a key here. ? lists the keys.", msg.String())
}

func (c *model) point(msg tea.MouseMsg) {
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button]
	dragged := msg.Action == tea.MouseActionMotion
	switch pointer, pointing := c.shell.Dialog.(shell.Pointer); {
	case pointing && msg.Button == tea.MouseButtonLeft:
		pointer.Point(msg.X, msg.Y, dragged)
	case dragged:
	case c.shell.Dialog != nil && wheel < 0:
		c.press(tea.KeyMsg{Type: tea.KeyUp})
	case c.shell.Dialog != nil && wheel > 0:
		c.press(tea.KeyMsg{Type: tea.KeyDown})
	case c.shell.Dialog != nil, wheel == 0 && msg.Button != tea.MouseButtonLeft:
	case wheel == 0 && msg.Y == 0:
		c.clickTab(msg.X)
	default:
		c.tabs[c.current].Point(msg.X, msg.Y, wheel)
	}
}

// goToTab changes screen once that has been read, so that it never shows stale or empty.
func (c *model) goToTab(index int) {
	c.shell.Do("Reading", c.read(index, func() { c.setCurrent(index) }))
}

func (c *model) setCurrent(index int) {
	if index == c.current {
		return
	}
	if screen, ok := c.tabs[c.current].Screen.(shell.Leaver); ok {
		screen.Leave()
	}
	c.current, c.records.Opener = index, nil
	if screen, ok := c.tabs[index].Screen.(shell.Enterer); ok {
		c.shell.WhenIdle(screen.Enter)
	}
}

func (c *model) indexOf(screen shell.Screen) int {
	return slices.IndexFunc(c.tabs, func(t tab) bool { return t.Screen == screen })
}

// showTable goes to the Table screen with a filter, in the column of a path. From there, esc comes back.
func (c *model) showTable(filter filter.Filter, path string) {
	from := c.current
	c.table.ShowColumn(filter, path, func() { c.goToTab(from) })
	c.shell.WhenIdle(func() { c.goToTab(c.indexOf(c.table)) })
}

// openFromTable goes to the table's record in the list. From there, esc comes back.
func (c *model) openFromTable() {
	from := c.current
	c.goToTab(c.indexOf(c.records))
	c.shell.WhenIdle(func() { c.records.Opener = func() { c.goToTab(from) } })
}

// Reload reads the header and the screen in view again.
func (c *model) Reload() {
	for i := range c.tabs { // seam.toml may have changed, which the store's version does not show
		c.tabs[i].version = stale
	}
	c.goToTab(c.current)
}

// Rerank puts the whole list in order again, and goes to its first row.
func (c *model) Rerank() {
	if c.tabs[c.current].Screen == c.records {
		c.records.Rerank()
	}
}

// ShowRecords goes to the Records screen with a filter. From there, esc comes back.
func (c *model) ShowRecords(filter filter.Filter, first int) {
	from := c.current
	c.records.Show(filter, first, func() { c.goToTab(from) }, c.shell.Fail)
	c.shell.WhenIdle(func() { c.setCurrent(c.indexOf(c.records)) })
}

// Retry opens the form that asks a model to correct records.
func (c *model) Retry(subject shell.Subject) { c.transfer.Retry(subject) }

// Exec hands the terminal to a program until it ends.
func (c *model) Exec(cmd *exec.Cmd, done func(error)) {
	c.lent.Store(true)
	c.commands = append(c.commands, tea.ExecProcess(cmd, func(err error) tea.Msg {
		return callMsg(func() {
			c.lent.Store(false)
			c.commands = append(c.commands, tea.EnableMouseCellMotion) // the program will have turned it off
			done(err)
		})
	}))
}
