// Package shell is what the screens share: the store, work done off the drawing loop,
// the notice line and the open dialog. Its methods are for the drawing loop alone.
package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
)

// Screen is one tab of the console.
type Screen interface {
	Draw(area paint.Area)
	Keys() []keys.Action
	// Point acts on a click at a cell, or on the wheel turning by a number of rows there.
	Point(x, y, wheel int)
	// Read returns the job of reading again what the screen shows. Its outcome may be dropped.
	Read() Job
}

// Filtered is a screen that shows only the records that match a filter.
type Filtered interface {
	Filter() filter.Filter
}

// Enterer is a screen that is told when it comes into view, once it has been read.
type Enterer interface {
	Enter()
}

// Leaver is a screen that is told when it goes out of view.
type Leaver interface {
	Leave()
}

// Stopper is a screen with work beside the keys that is not worth a question before quitting.
type Stopper interface {
	Stop()
}

// Dialog lies over the screen and takes every key.
type Dialog interface {
	Draw(area paint.Area)
	Keys() []keys.Action
}

// Docked is a dialog that takes the place of the panel at the foot of the screen. A record makes
// room for it, so that it covers nothing that has to be copied.
type Docked interface {
	Height(screen paint.Area) int
}

// Typist is a dialog that takes text: the keys that none of its actions claim.
type Typist interface {
	Type(key tea.KeyMsg)
}

// Pointer is a dialog that takes the left button: a click at a cell, or a drag over it.
type Pointer interface {
	Point(x, y int, dragged bool)
}

// Keeper is a dialog with typed text to keep if the console ends while it is open, whether by
// a key, a signal or the loss of its terminal. Keep is called once every job has ended.
type Keeper interface {
	Keep(ctx context.Context) error
}

// Host is the console around the screens.
type Host interface {
	// Reload reads the header and the screen in view again, after a change to the store.
	Reload()
	// Rerank puts the whole list in order again, and goes to its first row.
	Rerank()
	// ShowRecords goes to the records that match a filter, and starts on the record
	// numbered first if there is one.
	ShowRecords(filter filter.Filter, first int)
	// Retry asks a model to correct records, once the user has said which model.
	Retry(subject Subject)
	// Copy puts text on the clipboard.
	Copy(what, text string)
	// Exec hands the terminal to a program, and calls done when it has ended.
	Exec(cmd *exec.Cmd, done func(error))
}

// Subject is the records that a key acts on, and what to call them.
type Subject struct {
	Records store.Selection
	Name    string
}

// OneRecord returns the subject that is a single record.
func OneRecord(record store.Selection, id string) Subject {
	const longestID = 36
	return Subject{Records: record, Name: paint.Middle(id, longestID)}
}

// Figures are those in the header.
type Figures struct {
	store.Totals
	Recent store.Recent
}

// Shell is the console's shared state.
type Shell struct {
	Host
	Store *store.Store
	// Config may be used on the loop, and in jobs given to Do: these never overlap a key.
	Config *config.File
	Counts Figures
	// Inputs counts the keys and clicks that have been acted on.
	Inputs int
	// Notice is the outcome of the last key.
	Notice paint.Line
	Dialog Dialog
	// Height is the terminal's, in rows, and Colour is whether it shows colours.
	Height int
	Colour bool

	ctx     context.Context
	post    func(func())
	queue   []*Task
	begun   int
	idle    []func()
	beside  []*Task
	running sync.WaitGroup
	paused  sync.RWMutex
}

// New returns a shell whose work ends with ctx. post must run a function on the drawing loop.
func New(ctx context.Context, host Host, s *store.Store, configFile *config.File, post func(func())) *Shell {
	return &Shell{Host: host, Store: s, Config: configFile, ctx: ctx, post: post}
}

// Context ends when the console does.
func (s *Shell) Context() context.Context { return s.ctx }

// Refresh is Reload for work that ends by itself: under a dialog, the screen stays as it is.
func (s *Shell) Refresh() {
	if s.Dialog == nil {
		s.Reload()
	}
}

// Close closes the dialog.
func (s *Shell) Close() { s.Dialog = nil }

// Say tells the user that something was done.
func (s *Shell) Say(format string, args ...any) {
	s.notify(paint.Good, "✓ ", fmt.Sprintf(format, args...))
}

// Warn tells the user why something was not done, or what to look out for.
func (s *Shell) Warn(format string, args ...any) {
	s.notify(paint.Warn, "! ", fmt.Sprintf(format, args...))
}

// Fail tells the user of an error.
func (s *Shell) Fail(err error) {
	if errors.Is(err, context.Canceled) {
		s.Warn("Cancelled.")
		return
	}
	message := err.Error()
	if !errors.As(err, new(*store.ConflictError)) { // that starts with a user's name
		message = phrase.Capital(message)
	}
	s.notify(paint.Bad, "✗ ", message)
}

func (s *Shell) notify(ink paint.Style, sign, message string) {
	s.Notice = paint.In(ink|paint.Bold, sign).Add(ink, message)
}
