package recordview

import (
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/sourceview"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// Split divides a screen between the record and its panel.
func (v *View) Split(screen paint.Area) (record, panel paint.Area) {
	return screen.SplitRows(screen.H - v.panelHeight(screen))
}

// Draw draws the record with its source, and the panel.
func (v *View) Draw(record, panel paint.Area) {
	v.recordArea, v.sourceArea = paint.Area{}, paint.Area{}
	if v.sheet == nil {
		inside := record.Box(paint.Frame{})
		panel.Box(paint.Frame{})
		if v.unreadable != nil {
			widget.Empty(inside, "This record cannot be read.", paint.In(paint.Bad, v.unreadable.Error()))
		}
		return
	}
	v.recordArea = v.drawSource(record)
	if v.recordArea.W > 0 {
		v.drawRecord(v.recordArea)
	}
	v.drawPanel(panel)
}

// drawSource puts the source beside the fields, or under them, and returns the room left.
func (v *View) drawSource(area paint.Area) paint.Area {
	sheet := v.sheet
	var pane paint.Area
	if sheet.source != nil {
		sheet.followField()
	}
	switch {
	case sheet.source == nil:
	case sheet.tab == tabFields:
		area, pane = sourceview.Beside(area)
	case sheet.tab == tabAnswers:
		area, pane = sourceview.Below(area, sheet.answers.Len()+widget.FrameAndHead)
	}
	if pane.H == 0 && v.picking {
		area, pane = paint.Area{}, area
	}
	v.sourceArea = pane
	if pane.H == 0 {
		v.focus = min(v.focus, paneRecord)
		return area
	}
	sheet.source.DrawPane(pane, sheet.SourceName, v.focus == paneSource || v.picking)
	if field := sheet.current(); v.focus != paneList && !v.picking && sheet.lacks(field) {
		pane.Legend(valueview.Summary(field.Node).Cut(pane.W/3).Add(paint.Muted, " is not here"))
	}
	return area
}

func (v *View) drawRecord(area paint.Area) {
	sheet := v.sheet
	verdict := verdictLabel(sheet.Record).Add(paint.Muted, "  "+string(sheet.State))
	frame := paint.Frame{Focused: v.focus == paneRecord && !v.picking}
	frame.Title = widget.Title(paint.Middle(sheet.ID, max(8, area.W-verdict.Width()-8))).Join("  ", verdict)
	if sheet.Model != "" && frame.Title.Width()+paint.Width(sheet.Model)+10 <= area.W {
		frame.Aside = paint.In(paint.Muted, sheet.Model)
	}
	inside := area.Box(frame)
	var position paint.Line
	if text := sheet.texts[sheet.tab]; text != nil {
		text.Draw(inside.Pad())
		position = text.Position()
	} else if sheet.tab == tabAnswers {
		sheet.answers.Draw(inside, v.focus == paneRecord)
		position = sheet.answers.Hidden()
	} else if sheet.tab == tabFields {
		sheet.fields.Draw(inside, v.focus == paneRecord)
		if sheet.fields.Len() > inside.H {
			position = sheet.fields.Position(sheet.fields.Len())
		}
	}
	tabs := v.tabLine(area.W - 6)
	area.Legend(tabs)
	if tabs.Width()+position.Width()+9 <= area.W {
		area.Foot(position)
	}
}

// verdictLabel is the record's verdict, unless that no longer describes its value.
func verdictLabel(record *store.Record) paint.Line {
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

// tabLine names the views, without the first of them if the current one would not fit.
func (v *View) tabLine(width int) paint.Line {
	var tabs paint.Line
	for _, name := range v.sheet.tabs {
		tab := paint.In(paint.Muted, string(name))
		if name == v.sheet.tab {
			tab = paint.In(paint.Accent|paint.Bold, "["+string(name)+"]")
			if tabs.Width()+tab.Width() >= width {
				tabs = paint.In(paint.Muted, "…")
			}
		}
		tabs = tabs.Join(" ", tab)
	}
	return tabs
}
