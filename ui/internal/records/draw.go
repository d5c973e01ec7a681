package records

import (
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/sourceview"
	"github.com/seam/seam/ui/internal/widget"
)

// Draw lays the panes out for the width. In a narrow terminal the panel runs under the list,
// and the list gives way to the record while that has the focus.
func (s *Screen) Draw(area paint.Area) {
	const wide, narrowest, besideID = 110, 64, 44
	s.areas = [len(s.areas)]paint.Area{}
	if s.selection.Len() == 0 {
		s.DrawEmpty(area.Box(paint.Frame{Title: widget.Filtered("Records", s.filter)}))
		return
	}
	var list, record, panel paint.Area
	record, panel = area.SplitRows(area.H - s.panelHeight(area))
	switch {
	case s.listless:
	case area.W >= wide:
		var rest paint.Area
		list, rest = area.SplitColumns(min(area.W/3, s.layout.idWidth+besideID))
		record, panel = rest.SplitRows(record.H)
	case s.focus != paneList:
	case area.W >= narrowest:
		list, record = record.SplitColumns(area.W * 45 / 100)
	default:
		list, record = record.SplitRows(min(5, record.H/2))
	}
	if s.areas[paneList] = list; list.W > 0 {
		s.drawList(list)
	}
	if s.sheet == nil {
		inside := record.Box(paint.Frame{})
		if panel.Box(paint.Frame{}); s.unreadable != nil {
			widget.Empty(inside, "This record cannot be read.", paint.In(paint.Bad, s.unreadable.Error()))
		}
		return
	}
	if record = s.drawSource(record); record.W > 0 {
		s.drawRecord(record)
	}
	s.drawPanel(panel)
}

// DrawEmpty says why the list has no rows.
func (s *Screen) DrawEmpty(area paint.Area) {
	switch loading := s.shell.Beside(); {
	case !s.loaded:
	case s.search != nil:
		widget.Empty(area, "No match yet.", widget.Hint(keys.Back, "stops the search"))
	case s.filter.String() != "":
		widget.Empty(area, "No record matches this filter.", widget.Hint(keys.Filter, "changes it"), widget.Hint(keys.Back, "shows all records"))
	case loading != nil:
		widget.Empty(area, loading.Label+"…", paint.In(paint.Muted, "Records appear here as they arrive."))
	default:
		widget.NoRecords(area)
	}
}

// drawSource puts the source beside the fields, or under them, and returns the room left.
func (s *Screen) drawSource(area paint.Area) paint.Area {
	const frameAndHead = 3
	sheet := s.sheet
	var pane paint.Area
	if sheet.source != nil {
		sheet.followField()
	}
	switch {
	case sheet.source == nil:
	case sheet.view == viewFields:
		area, pane = sourceview.Beside(area)
	case sheet.view == viewAnswers:
		area, pane = sourceview.Below(area, sheet.answers.Len()+frameAndHead)
	}
	if pane.H == 0 && s.picking {
		area, pane = paint.Area{}, area
	}
	if s.areas[paneSource] = pane; pane.H == 0 {
		s.focus = min(s.focus, paneRecord)
		return area
	}
	sheet.source.DrawPane(pane, s.focus == paneSource || s.picking)
	if field := sheet.current(); s.focus != paneList && !s.picking && sheet.lacks(field) {
		pane.Legend(fields.Summary(field.Node).Cut(pane.W/3).Add(paint.Muted, " is not here"))
	}
	return area
}

func (s *Screen) drawRecord(area paint.Area) {
	sheet := s.sheet
	s.areas[paneRecord] = area
	verdict := standing(sheet.Record).Add(paint.Muted, "  "+string(sheet.State))
	frame := paint.Frame{Focused: s.focus == paneRecord && !s.picking}
	frame.Title = widget.Title(paint.Middle(sheet.ID, max(8, area.W-verdict.Width()-8))).Join("  ", verdict)
	if sheet.Model != "" && frame.Title.Width()+paint.Width(sheet.Model)+10 <= area.W {
		frame.Aside = paint.In(paint.Muted, sheet.Model)
	}
	inside := area.Box(frame)
	var position paint.Line
	if text := sheet.texts[sheet.view]; text != nil {
		text.Draw(inside.Pad())
		position = text.Position()
	} else if sheet.view == viewAnswers {
		sheet.answers.Draw(inside, s.focus == paneRecord)
		position = sheet.answers.Hidden()
	} else if sheet.view == viewFields {
		sheet.fields.Draw(inside, s.focus == paneRecord)
		if sheet.fields.Len() > inside.H {
			position = sheet.fields.Position(sheet.fields.Len())
		}
	}
	tabs := s.viewTabs(area.W - 6)
	if area.Legend(tabs); tabs.Width()+position.Width()+9 <= area.W {
		area.Foot(position)
	}
}

// standing is the record's verdict, unless that no longer describes its value.
func standing(record *store.Record) paint.Line {
	verdict := record.Result.Verdict
	switch {
	case record.Edit != nil && len(record.Faults) > 0:
		verdict = engine.Reject
	case len(record.Doubts) > 0:
		return paint.In(paint.Warn|paint.Bold, "DOUBTED")
	case record.Edit != nil, verdict == engine.Reject && record.State == store.StateApproved:
		return paint.In(paint.Good|paint.Bold, "FIXED")
	}
	return paint.In(widget.VerdictInk(verdict)|paint.Bold, strings.ToUpper(string(verdict)))
}

// viewTabs names the views, without the first of them if the current one would not fit.
func (s *Screen) viewTabs(width int) paint.Line {
	var tabs paint.Line
	for _, name := range s.sheet.views {
		tab := paint.In(paint.Muted, string(name))
		if name == s.sheet.view {
			tab = paint.In(paint.Accent|paint.Bold, "["+string(name)+"]")
			if tabs.Width()+tab.Width() >= width {
				tabs = paint.In(paint.Muted, "…")
			}
		}
		tabs = tabs.Join(" ", tab)
	}
	return tabs
}
