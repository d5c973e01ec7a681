// Package faults is the Faults screen: the open records, grouped by their first fault or doubt.
// It imports no other screen.
package faults

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/bulk"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/textview"
	"github.com/seam/seam/ui/internal/widget"
)

// Screen is the Faults screen.
type Screen struct {
	shell  *shell.Shell
	filter filter.Filter
	causes []report.Cause
	cursor widget.Cursor
	// example is a record with the cause under the cursor, and text is its response.
	example *store.Record
	text    *textview.View
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen {
	return &Screen{shell: sh}
}

// Filter returns the filter that chooses the records to count.
func (s *Screen) Filter() filter.Filter { return s.filter }

// Read counts the causes again.
func (s *Screen) Read() shell.Job { return s.read(s.filter) }

func (s *Screen) read(filter filter.Filter) shell.Job {
	return func(work *shell.Task) (func(), error) {
		causes, err := report.Faults(work, s.shell.Store, filter)
		if err != nil {
			return nil, err
		}
		return func() {
			s.cursor.Row = widget.Follow(s.cursor.Row, s.causes, causes, name)
			s.filter, s.causes = filter, causes
			s.readExample()
		}, nil
	}
}

func name(cause report.Cause) string { return strings.TrimSpace(cause.Kind + " " + cause.Path) }

func (s *Screen) readExample() {
	if len(s.causes) == 0 || s.example != nil && s.example.Number == s.causes[s.cursor.Row].Example {
		return
	}
	number := s.causes[s.cursor.Row].Example
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		record, err := s.shell.Store.Record(work, number)
		if err != nil {
			return func() { s.example = nil }, err
		}
		text := textview.New(textview.Code(record.Response.Text))
		if len(record.Faults) > 0 && record.Edit == nil {
			text.PointAt(record.Faults[0].Offset, record.Faults[0].Kind)
		}
		return func() { s.example, s.text = record, text }, nil
	})
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) {
	if !s.cursor.Point(x, y, wheel, len(s.causes)) && s.example != nil {
		s.text.Scroll(wheel)
	}
	s.readExample()
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := keys.Moves(s.cursor.Height(), func(rows int) {
		s.cursor.Move(rows, len(s.causes))
		s.readExample()
	})
	if len(s.causes) > 0 && s.example != nil {
		actions = append(actions, keys.Setting.Does(s.offerSettings).HintIf(bulk.LocaleCures(s.example)))
	}
	if len(s.causes) > 0 {
		cause := s.causes[s.cursor.Row]
		discard := func(subject shell.Subject) {
			dialog.Decide(s.shell, subject, dialog.Discard, func() {})
		}
		actions = append(actions,
			keys.Enter.Does(func() { s.review(cause) }).As("review"),
			keys.Pick.Passes(func(pressed string) { s.reviewValue(cause, int(pressed[0]-'1')) }).As("one value").HintIf(len(cause.Values) > 1),
			keys.Discard.Does(func() { s.withRecords(cause, discard) }).As("discard all"),
			keys.Retry.Does(func() { s.withRecords(cause, s.shell.Retry) }).As("retry all"),
			keys.Copy.Does(func() { s.shell.Copy("the filter", cause.Filter.String()) }),
		)
	}
	return append(actions,
		keys.Filter.Does(func() { dialog.Narrow(s.shell, s.filter, s.read) }).Hint(),
		keys.Back.Does(func() { s.shell.Do("Counting", s.read(filter.Filter{})) }).As("all records").HintIf(s.filter.String() != ""),
	)
}

func (s *Screen) offerSettings() {
	filter := s.filter
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		counted, err := s.shell.Store.Select(work, filter)
		if err != nil {
			return nil, err
		}
		return func() { bulk.OfferSettings(s.shell, s.example, bulk.Within{Records: counted, Filter: filter}) }, nil
	})
}

// review starts on a record with the commonest value, since its fix will reach the most.
func (s *Screen) review(cause report.Cause) {
	if len(cause.Values) == 0 {
		s.shell.ShowRecords(cause.Filter, 0)
		return
	}
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		commonest, err := s.shell.Store.Select(work, cause.Filter.And(filter.Where("value", cause.Values[0].Name)))
		return func() { s.shell.ShowRecords(cause.Filter, commonest.At(0)) }, err
	})
}

func (s *Screen) reviewValue(cause report.Cause, index int) {
	if index >= len(cause.Values) {
		s.shell.Warn("There is no value %d for this fault. enter reviews all its records.", index+1)
		return
	}
	s.shell.ShowRecords(cause.Filter.And(filter.Where("value", cause.Values[index].Name)), 0)
}

func (s *Screen) withRecords(cause report.Cause, act func(subject shell.Subject)) {
	s.shell.Do("Reading", func(work *shell.Task) (func(), error) {
		selection, err := s.shell.Store.Select(work, cause.Filter)
		if err != nil {
			return nil, err
		}
		return func() {
			act(shell.Subject{Records: selection, Name: phrase.Plural(selection.Len(), "record") + " with " + name(cause)})
		}, nil
	})
}

// Draw draws the causes, and under them the one at the cursor.
func (s *Screen) Draw(area paint.Area) {
	frame := paint.Frame{Title: widget.Filtered("Open records by first fault or doubt", s.filter), Focused: true}
	if len(s.causes) == 0 {
		s.drawEmpty(area.Box(frame))
		return
	}
	list, detail := widget.SplitDetail(area, len(s.causes))
	kindWidth, pathWidth := len("FAULT"), len("WHERE")
	for _, cause := range s.causes {
		kindWidth, pathWidth = max(kindWidth, len(cause.Kind)), max(pathWidth, paint.Width(cause.Path))
	}
	pathWidth, barWidth := min(pathWidth, area.W*3/10), max(4, (area.W-50)/5)
	table := widget.Table{
		{Heading: "OPEN", Width: max(4, len(phrase.Count(s.causes[0].Open))), Right: true}, {Width: barWidth},
		{Heading: "FAULT", Width: kindWidth}, {Heading: "WHERE", Width: pathWidth}, {Heading: "COMMONEST"},
	}
	table.List(table.Head(list.Box(frame)), &s.cursor, len(s.causes), true, func(row int) []paint.Line {
		cause := s.causes[row]
		commonest := paint.In(paint.Muted, cause.Message)
		if len(cause.Values) > 0 {
			commonest = widget.Value([]byte(cause.Values[0].Name))
		}
		return []paint.Line{
			paint.In(paint.Plain, phrase.Count(cause.Open)), widget.Bar(cause.Open, s.causes[0].Open, barWidth, widget.KindInk(cause.Kind)),
			paint.In(paint.Plain, cause.Kind), paint.In(paint.Key, paint.Middle(cause.Path, pathWidth)), commonest,
		}
	})
	list.Foot(s.cursor.Position(len(s.causes)))
	drawCause(s.drawExample(detail), s.causes[s.cursor.Row])
}

// drawExample draws a real response where there is room, and returns the room left.
func (s *Screen) drawExample(area paint.Area) paint.Area {
	const causeRows, leastRows = 15, 7
	if s.example == nil || area.H < causeRows+leastRows {
		return area
	}
	rest, example := area.SplitRows(causeRows)
	s.text.Draw(example.Box(paint.Frame{Title: widget.Title("Example").Add(paint.Muted, "  "+s.example.ID)}).Pad())
	return rest
}

func (s *Screen) drawEmpty(area paint.Area) {
	switch {
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area)
	case s.filter.String() != "":
		widget.Empty(area, "No open record matches this filter.", widget.Hint(keys.Back, "counts all records"))
	default:
		widget.Empty(area, "Nothing is open.", widget.Hint(keys.Export, "exports the "+phrase.Plural(s.shell.Counts.Approved, "approved record")))
	}
}

func drawCause(area paint.Area, cause report.Cause) {
	title := paint.In(widget.KindInk(cause.Kind)|paint.Bold, cause.Kind)
	if cause.Path != "" {
		title = title.Add(paint.Key, " "+cause.Path)
	}
	inside := area.Box(paint.Frame{Title: title}).Pad()
	explanation := widget.Explanation(cause.Kind)
	lead := paint.In(paint.Plain, cmp.Or(explanation, shell.Capital(cause.Message))).Wrap(inside.W, 2)
	if explanation != "" {
		lead = append(lead, paint.In(paint.Muted, "For example: "+cause.Message))
	}
	inside.Lines(lead)
	_, below := inside.SplitRows(len(lead) + 1)
	if len(cause.Values) > 0 {
		var values paint.Area
		values, below = below.SplitColumns(below.W * 2 / 5)
		drawValues(values.Part(0, 0, values.W-2, values.H), cause.Values)
	}
	widget.Shares(below, "BY MODEL", cause.Models, widget.KindInk(cause.Kind))
}

func drawValues(area paint.Area, values []store.Count) {
	const numberKeys = 9
	area.Line(0, 0, paint.In(paint.Muted, "VALUES"))
	widest := slices.MaxFunc(values, func(a, b store.Count) int { return a.Count - b.Count })
	table := widget.Table{{Width: 1}, {Width: len(phrase.Count(widest.Count)) + 1, Right: true}, {}}
	var rows [][]paint.Line
	for i, value := range values[:min(len(values), numberKeys)] {
		rows = append(rows, []paint.Line{
			paint.In(paint.Accent|paint.Bold, strconv.Itoa(i+1)), paint.In(paint.Plain, phrase.Count(value.Count)+"×"), widget.Value([]byte(value.Name)),
		})
	}
	_, below := area.SplitRows(1)
	table.Draw(below, rows)
}
