// Package history is the History screen: each load, decision and export, newest first.
package history

import (
	"strconv"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/overview"
	"github.com/seam/seam/ui/internal/phrase"
)

// pageSize is how many more events are read each time that the cursor nears the last.
const pageSize = 500

// Screen is the History screen.
type Screen struct {
	shell  *shell.Shell
	events overview.List[store.Event]
	wanted int
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen {
	s := &Screen{shell: sh, wanted: pageSize}
	s.events = overview.List[store.Event]{Name: number, Moved: s.readAhead}
	return s
}

// Read reads the events again. The cursor stays on its event, unless that was the newest.
func (s *Screen) Read() shell.Job {
	wanted := s.wanted
	return func(work *shell.Task) (func(), error) {
		events, err := s.shell.Store.History(work, 0, wanted)
		if err != nil {
			return nil, err
		}
		return func() {
			if s.events.Row == 0 {
				s.events.Items = events
			} else {
				s.events.Set(events)
			}
		}, nil
	}
}

func number(event store.Event) string { return strconv.Itoa(event.Number) }

func (s *Screen) readAhead() {
	if len(s.events.Items) == s.wanted && s.events.Row+s.events.Height() >= s.wanted {
		s.wanted += pageSize
		s.shell.Do("Reading", s.Read())
	}
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) { s.events.Point(x, y, wheel) }

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	if s.events.IsEmpty() {
		return s.events.Moves()
	}
	event := s.events.Current()
	return append(s.events.Moves(),
		keys.Enter.Does(func() { s.shell.ShowRecords(filter.Where("event", number(event)), 0) }).As("records"),
		keys.Copy.Does(func() { s.shell.Copy("the event", event.String()) }),
	)
}

// Draw draws the events in view.
func (s *Screen) Draw(area paint.Area) {
	frame := paint.Frame{Title: widget.Title("Loads, decisions and exports"), Focused: true}
	if s.events.IsEmpty() {
		widget.NoRecords(area.Box(frame))
		return
	}
	newest := s.events.Items[0]
	s.events.Total = newest.Number
	table := widget.Table{
		{Heading: "#", Width: len(number(newest)), Right: true}, {Heading: "WHEN", Width: len(phrase.When(newest.Time))},
		{Heading: "WHO", Width: min(s.events.Widest("WHO", func(e store.Event) string { return e.User }), area.W/6)},
		{Heading: "RECORDS", Width: len("1,000,000"), Right: true}, {Heading: "WHAT"},
	}
	s.events.Draw(area, frame, table, func(event store.Event) []paint.Line {
		return []paint.Line{
			paint.In(paint.Muted, number(event)), paint.In(paint.Muted, phrase.When(event.Time)),
			paint.In(paint.Key, event.User), paint.In(paint.Plain, phrase.Count(event.Count)), describe(event, area.W),
		}
	})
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
