// Package console is seam's console. This package is the frame: the header, the footer, and who gets each key.
// Under internal, screen has a package for each tab, widget has what they are made of, and dialog has what
// opens over them. No screen imports another. They share state through shell, and draw with paint.
package console

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/ui/console/internal/dialog/transfer"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/screen/audit"
	"github.com/seam/seam/ui/console/internal/screen/faults"
	"github.com/seam/seam/ui/console/internal/screen/fields"
	"github.com/seam/seam/ui/console/internal/screen/history"
	"github.com/seam/seam/ui/console/internal/screen/records"
	"github.com/seam/seam/ui/console/internal/screen/rules"
	"github.com/seam/seam/ui/console/internal/screen/table"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/listing"
)

// Options say what the console opens on.
type Options struct {
	Store  *store.Store
	Config *config.File
	// Files are loaded in order once the console is open, as Load says. "-" is standard input.
	Files []string
	Load  load.Options
	// Schema, if set, is the one that a load or a recheck begun in the console starts from.
	Schema string
	// Override, if not nil, changes the settings of every load, recheck and retry begun there.
	Override func(engine.Settings) engine.Settings
	// Filter is the first filter of the Records screen.
	Filter filter.Filter
	// First, if not 0, is the number of the record to open on.
	First int
	// Audit opens the console on the Audit screen.
	Audit bool
}

// Run shows the console on standard output, which must be a terminal, until the user quits or ctx ends.
// If loading Files fails before anything has been stored, the console closes and that is the error.
func Run(ctx context.Context, options Options) error {
	ctx = store.WithWaitNotice(ctx, nil) // a line on standard error would spoil the screen
	const framesPerSecond = 120          // Bubble Tea's highest: a key waits for the next frame to show
	work, stop := context.WithCancel(ctx)
	defer stop()
	var program *tea.Program
	post := func(call func()) { program.Send(callMsg(call)) }
	c := newModel(work, options, post)
	// Bubble Tea gets neither ctx nor the signals: ended by a context, it closes its reader of keys while that is in use.
	program = tea.NewProgram(c, tea.WithoutSignalHandler(), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(framesPerSecond))
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	go c.quitOn(work, interrupts, program)
	go c.watch(work, post)
	_, err := program.Run()
	stop()
	c.shell.Wait()
	if keeper, ok := c.shell.Dialog.(shell.Keeper); ok {
		if err := keeper.Keep(context.WithoutCancel(ctx)); err != nil {
			return fmt.Errorf("what you were typing could not be kept: %w", err)
		}
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the console stopped: %w", err)
	}
	return c.failure
}

// quitOn ends the program with ctx, or on an interrupt that is not ctrl+c in another program that has the terminal.
func (c *model) quitOn(ctx context.Context, interrupts <-chan os.Signal, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case <-interrupts:
			if !c.lent.Load() {
				program.Quit()
			}
		}
	}
}

func newModel(ctx context.Context, options Options, post func(func())) *model {
	theme := paint.NewTheme(lipgloss.NewRenderer(os.Stdout), paint.Unknown)
	c := &model{canvas: paint.NewCanvas(theme), background: backgroundQuery{theme: theme}}
	c.shell = shell.New(ctx, c, options.Store, options.Config, post)
	c.shell.Colour = theme.Colour()
	c.transfer = &transfer.Forms{Shell: c.shell, Schema: options.Schema, Override: options.Override, NoLearn: options.Load.NoLearn}
	if options.Override == nil {
		c.transfer.Override = func(settings engine.Settings) engine.Settings { return settings }
	}
	list := listing.New(c.shell)
	c.records = records.New(c.shell, list)
	c.table = table.New(c.shell, list, c.openFromTable)
	auditing := audit.New(c.shell)
	c.tabs = []tab{
		{name: "Records", Screen: c.records},
		{name: "Table", Screen: c.table},
		{name: "Fields", Screen: fields.New(c.shell, c.showTable)},
		{name: "Faults", Screen: faults.New(c.shell)},
		{name: "Rules", Screen: rules.New(c.shell)},
		{name: "Audit", Screen: auditing},
		{name: "History", Screen: history.New(c.shell)},
	}
	c.learner = learner{shell: c.shell, list: list, isOff: options.Load.NoLearn, isListInView: func() bool {
		return c.tabs[c.current].Screen == c.records || c.tabs[c.current].Screen == c.table
	}}
	if options.Audit {
		c.current = c.indexOf(auditing)
	}
	c.begin = func() {
		fail := func(err error) {
			c.failure = err
			c.quit()
		}
		if len(options.Files) > 0 {
			c.transfer.LoadFiles(options.Files, options.Load, fail)
		}
		if options.Filter.String() != "" || options.First > 0 {
			c.records.Show(options.Filter, options.First, nil, fail)
		}
		c.shell.WhenIdle(c.Reload)
	}
	return c
}
