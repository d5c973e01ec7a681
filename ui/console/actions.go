package console

import (
	"context"
	"errors"
	"os"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// actions returns what each key does now. An open dialog has all but those that stop the program.
func (c *model) actions() []keys.Action {
	stop, suspend := keys.Stop.Does(c.stop), keys.Suspend.Does(c.suspend)
	if _, typing := c.shell.Dialog.(shell.Typist); typing { // ctrl+z undoes the typing
		return append(c.shell.Dialog.Keys(), stop)
	}
	if c.shell.Dialog != nil {
		return append(c.shell.Dialog.Keys(), stop, suspend)
	}
	screen, totals := c.tabs[c.current], c.shell.Counts
	return slices.Concat(screen.Keys(), []keys.Action{
		keys.Load.Does(c.transfer.Load).HintIf(totals.Records == 0),
		keys.Undo.Does(func() { c.step("Undid", c.shell.Store.Undo) }).HintIf(totals.Records > 0),
		keys.Redo.Does(func() { c.step("Redid", c.shell.Store.Redo) }),
		keys.Export.Does(c.transfer.Export).HintIf(totals.Approved > 0),
		keys.Recheck.Does(func() { c.transfer.Recheck(c.filter()) }),
		keys.Screen.Passes(func(pressed string) { c.goToTab(keys.Cycle(pressed, c.current, len(c.tabs))) }),
		keys.Filter.Does(func() {
			dialog.Filter(c.shell, filter.Filter{}, func(filter filter.Filter, _ func(error)) { c.ShowRecords(filter, 0) })
		}),
		keys.Help.Does(func() { c.shell.Dialog = &keyList{shell: c.shell} }),
		keys.Quit.Does(c.askQuit).Hint(),
		stop, suspend,
	})
}

// filter returns that of the screen in view, which a step begun there stays inside.
func (c *model) filter() filter.Filter {
	if screen, ok := c.tabs[c.current].Screen.(shell.Filtered); ok {
		return screen.Filter()
	}
	return filter.Filter{}
}

func (c *model) step(verb string, take func(context.Context) (store.Event, error)) {
	c.shell.Do("Saving", func(work *shell.Task) (func(), error) {
		event, err := take(work)
		if errors.Is(err, store.ErrNothingToUndo) || errors.Is(err, store.ErrNothingToRedo) {
			return func() { c.shell.Warn("%s.", phrase.Capital(err.Error())) }, nil
		}
		if err != nil {
			return nil, err
		}
		return func() {
			c.shell.Say("%s: %s", verb, event)
			c.records.Visit(event.First)
			c.table.Visit(event.First)
			c.Reload()
		}, nil
	})
}

func (c *model) stop() {
	if task := c.shell.Beside(); task != nil {
		task.Cancel()
		c.shell.Warn("Stopped.")
		return
	}
	c.quit()
}

func (c *model) askQuit() {
	c.records.StopSearch()
	for _, tab := range c.tabs {
		if screen, ok := tab.Screen.(shell.Stopper); ok {
			screen.Stop()
		}
	}
	task := c.shell.Beside()
	if task == nil {
		c.quit()
		return
	}
	(&dialog.Confirm{Shell: c.shell, Title: "Stop and quit?", Verb: "quit", Yes: c.quit, More: []keys.Action{keys.Quit.Does(c.quit)}, Body: []paint.Line{
		paint.In(paint.Bold, task.Label+" has not finished."), nil, paint.In(paint.Plain, "What has been stored so far is kept."),
	}}).Open()
}

func (c *model) quit() {
	c.waiting = nil
	c.shell.WhenIdle(func() { c.commands = append(c.commands, tea.Quit) })
}

// Copy asks the terminal to put text on the clipboard, which also works over SSH.
func (c *model) Copy(what, text string) {
	if _, err := os.Stdout.WriteString(ansi.SetSystemClipboard(text)); err != nil {
		c.shell.Fail(err)
		return
	}
	c.shell.Say("Sent %s to the terminal's clipboard.", what)
}

// suspend hands the terminal back to the shell. No job may be under way by then, as one that
// held the store would keep everyone else out for as long as the console is stopped.
func (c *model) suspend() {
	switch task := c.shell.Beside(); {
	case !hasJobControl():
		c.shell.Warn("There is no shell here to go back to. q quits, and nothing is lost.")
	case task != nil:
		c.shell.Warn("%s has not finished. Wait for it, or stop it with ctrl+c.", task.Label)
	case !c.suspended:
		c.suspended = true
		c.commands = append(c.commands, func() tea.Msg {
			c.shell.Pause()
			return tea.Suspend()
		})
	}
}

func (c *model) resume() {
	c.suspended = false
	c.shell.Resume()
	c.commands = append(c.commands, tea.EnableMouseCellMotion)
}
