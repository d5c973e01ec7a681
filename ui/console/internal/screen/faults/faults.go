// Package faults is the Faults screen: the open records, grouped by their first fault or doubt.
package faults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/overview"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/internal/phrase"
)

// Screen is the Faults screen.
type Screen struct {
	overview.Scope
	shell   *shell.Shell
	causes  overview.List[report.Cause]
	example overview.Example
}

// New returns the screen, which is empty until it is read.
func New(sh *shell.Shell) *Screen {
	s := &Screen{shell: sh}
	s.Scope = overview.NewScope(sh, s.count)
	s.causes = overview.List[report.Cause]{Name: name, Moved: s.readExample}
	return s
}

func (s *Screen) count(where filter.Filter) shell.Job {
	return func(work *shell.Task) (func(), error) {
		causes, err := report.Faults(work, s.shell.Store, where)
		return func() {
			s.causes.Set(causes)
			s.readExample()
		}, err
	}
}

func name(cause report.Cause) string { return strings.TrimSpace(cause.Kind + " " + cause.Path) }

func (s *Screen) readExample() {
	if s.causes.IsEmpty() {
		return
	}
	cause := s.causes.Current()
	s.example.Read(s.shell, name(cause), cause.Example, func(record *store.Record) *textview.View {
		text := textview.New(textview.Code(record.Response.Text))
		if len(record.Faults) > 0 && record.Edit == nil {
			text.PointAt(record.Faults[0].Offset, record.Faults[0].Kind)
		}
		return text
	})
}

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) {
	if !s.causes.Point(x, y, wheel) {
		s.example.Scroll(wheel)
	}
}

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	if s.causes.IsEmpty() {
		return append(s.causes.Moves(), s.FilterKeys()...)
	}
	actions, cause := s.causes.Moves(), s.causes.Current()
	if s.example.Record != nil {
		actions = append(actions, keys.Setting.Does(s.offerSettings).HintIf(bulk.LocaleCures(s.example.Record)))
	}
	discard := func(subject shell.Subject) { dialog.Decide(s.shell, subject, dialog.Discard, func() {}) }
	return slices.Concat(actions, []keys.Action{
		keys.Enter.Does(func() { s.review(cause) }).As("review"),
		keys.Pick.Passes(func(pressed string) { s.reviewValue(cause, keys.Digit(pressed)) }).As("one value").HintIf(len(cause.Values) > 1),
		keys.Discard.Does(func() { s.withRecords(cause, discard) }).As("discard all"),
		keys.Retry.Does(func() { s.withRecords(cause, s.shell.Retry) }).As("retry all"),
		keys.Copy.Does(func() { s.shell.Copy("the filter", cause.Filter.String()) }),
	}, s.FilterKeys())
}

func (s *Screen) offerSettings() {
	s.shell.Select(s.Filter(), func(counted store.Selection) {
		bulk.OfferSettings(s.shell, s.example.Record, bulk.Within{Records: counted, Filter: s.Filter()})
	})
}

func (s *Screen) withRecords(cause report.Cause, act func(shell.Subject)) {
	s.shell.Select(cause.Filter, func(records store.Selection) {
		act(shell.Subject{Records: records, Name: phrase.Plural(records.Len(), "record") + " with " + name(cause)})
	})
}

// review starts on a record with the commonest value, since its fix will reach the most.
func (s *Screen) review(cause report.Cause) {
	if len(cause.Values) == 0 {
		s.shell.ShowRecords(cause.Filter, 0)
		return
	}
	s.shell.Select(withValue(cause, 0), func(commonest store.Selection) { s.shell.ShowRecords(cause.Filter, commonest.At(0)) })
}

func withValue(cause report.Cause, index int) filter.Filter {
	return cause.Filter.And(filter.Where("value", cause.Values[index].Name))
}

func (s *Screen) reviewValue(cause report.Cause, index int) {
	if index >= len(cause.Values) {
		s.shell.Warn("There is no value %d for this fault. enter reviews all its records.", index+1)
		return
	}
	s.shell.ShowRecords(withValue(cause, index), 0)
}

// Draw draws the causes, and under them the one at the cursor, with a real response where there is room.
func (s *Screen) Draw(area paint.Area) {
	const causeRows, leastExampleRows = 15, 7
	frame := paint.Frame{Title: widget.Filtered("Open records by first fault or doubt", s.Filter()), Focused: true}
	if s.causes.IsEmpty() {
		s.drawEmpty(area.Box(frame))
		return
	}
	list, detail := area.SplitRows(min(max(len(s.causes.Items)+widget.FrameAndHead, area.H/3), area.H*11/20))
	s.drawList(list, frame)
	if s.example.Record != nil && detail.H >= causeRows+leastExampleRows {
		var example paint.Area
		detail, example = detail.SplitRows(causeRows)
		s.example.Draw(example)
	}
	drawCause(detail, s.causes.Current())
}

func (s *Screen) drawList(area paint.Area, frame paint.Frame) {
	most, barWidth := s.causes.Items[0].Open, max(4, (area.W-50)/5)
	pathWidth := min(s.causes.Widest("WHERE", func(c report.Cause) string { return c.Path }), area.W*3/10)
	table := widget.Table{
		{Heading: "OPEN", Width: max(len("OPEN"), len(phrase.Count(most))), Right: true}, {Width: barWidth},
		{Heading: "FAULT", Width: s.causes.Widest("FAULT", func(c report.Cause) string { return c.Kind })},
		{Heading: "WHERE", Width: pathWidth}, {Heading: "COMMONEST"},
	}
	s.causes.Draw(area, frame, table, func(cause report.Cause) []paint.Line {
		commonest := paint.In(paint.Muted, cause.Message)
		if len(cause.Values) > 0 {
			commonest = widget.Value([]byte(cause.Values[0].Name))
		}
		return []paint.Line{
			paint.In(paint.Plain, phrase.Count(cause.Open)), widget.Bar(cause.Open, most, barWidth, widget.KindInk(cause.Kind)),
			paint.In(paint.Plain, cause.Kind), paint.In(paint.Key, paint.Middle(cause.Path, pathWidth)), commonest,
		}
	})
}

func (s *Screen) drawEmpty(area paint.Area) {
	switch {
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area)
	case s.IsFiltered():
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
	lead := paint.In(paint.Plain, cmp.Or(explanation, phrase.Capital(cause.Message))).Wrap(inside.W, 2)
	if explanation != "" {
		lead = append(lead, paint.In(paint.Muted, "For example: "+cause.Message))
	}
	inside.Lines(lead)
	_, below := inside.SplitRows(len(lead) + 1)
	if len(cause.Values) > 0 {
		var values paint.Area
		values, below = below.SplitColumns(below.W * 2 / 5)
		values.Line(0, 0, paint.In(paint.Muted, "VALUES"))
		widget.Values(values.Part(0, 1, values.W-2, keys.Digits), cause.Values)
	}
	widget.Shares(below, "BY MODEL", cause.Models, widget.KindInk(cause.Kind))
}
