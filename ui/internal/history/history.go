// Package history is the History screen: each load, decision and export, newest first. It imports no other screen.
package history

import (
	"strconv"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/widget"
)

// pageSize is how many more events are read each time that the cursor nears the last.
const pageSize = 500

// Screen is the History screen.
type Screen struct {
	shell  *shell.Shell
	events []store.Event
	wanted int
	cursor widget.Cursor
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen { return &Screen{shell: sh, wanted: pageSize} }

// Read reads the events again. The cursor stays on its event, unless that was the newest.
func (s *Screen) Read() shell.Job {
	wanted := s.wanted
	return func(work *shell.Task) (func(), error) {
		events, err := s.shell.Store.History(work, 0, wanted)
		if err != nil {
			return nil, err
		}
		return func() {
			if s.cursor.Row > 0 {
				s.cursor.Row = widget.Follow(s.cursor.Row, s.events, events, number)
			}
			s.events = events
		}, nil
	}
}

func number(event store.Event) string { return strconv.Itoa(event.Number) }

func (s *Screen) readAhead() {
	if len(s.events) == s.wanted && s.cursor.Row+s.cursor.Height() >= s.wanted {
		s.wanted += pageSize
		s.shell.Do("Reading", s.Read())
	}
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) {
	s.cursor.Point(x, y, wheel, len(s.events))
	s.readAhead()
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := keys.Moves(s.cursor.Height(), func(rows int) {
		s.cursor.Move(rows, len(s.events))
		s.readAhead()
	})
	if len(s.events) == 0 {
		return actions
	}
	event := s.events[s.cursor.Row]
	return append(actions,
		keys.Enter.Does(func() { s.shell.ShowRecords(filter.Where("event", number(event)), 0) }).As("records"),
		keys.Copy.Does(func() { s.shell.Copy("the event", event.String()) }),
	)
}

// Draw draws the events in view.
func (s *Screen) Draw(area paint.Area) {
	inside := area.Box(paint.Frame{Title: widget.Title("Loads, decisions and exports"), Focused: true})
	if len(s.events) == 0 {
		widget.NoRecords(inside)
		return
	}
	userWidth := len("WHO")
	for _, event := range s.events {
		userWidth = min(max(userWidth, paint.Width(event.User)), area.W/6)
	}
	table := widget.Table{
		{Heading: "#", Width: len(number(s.events[0])), Right: true}, {Heading: "WHEN", Width: len(phrase.When(s.events[0].Time))},
		{Heading: "WHO", Width: userWidth}, {Heading: "RECORDS", Width: len("1,000,000"), Right: true}, {Heading: "WHAT"},
	}
	table.List(table.Head(inside), &s.cursor, len(s.events), true, func(row int) []paint.Line {
		event := s.events[row]
		return []paint.Line{
			paint.In(paint.Muted, number(event)), paint.In(paint.Muted, phrase.When(event.Time)),
			paint.In(paint.Key, event.User), paint.In(paint.Plain, phrase.Count(event.Count)), describe(event, area.W),
		}
	})
	area.Foot(s.cursor.Position(max(len(s.events), s.events[0].Number)))
}

func describe(event store.Event, width int) paint.Line {
	const otherColumns = 50
	if event.Action == store.ActionLoad || event.Action == store.ActionExport { // a path ends in what matters
		event.Detail = paint.Middle(event.Detail, width-otherColumns)
	}
	action := string(event.Action)
	if event.Undone {
		return paint.In(paint.Muted|paint.Strike, action).Add(paint.Muted, " (undone)  "+event.Detail)
	}
	return paint.In(paint.Bold, action).Add(paint.Plain, "  "+event.Detail)
}
