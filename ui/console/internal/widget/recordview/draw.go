package recordview

import (
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/sourceview"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// Panes are the parts of a screen that a record is drawn in. Any may be empty.
type Panes struct{ Record, Source, Panel paint.Area }

// Split divides a screen. The source comes first: it stands beside the record where there is room for a page,
// and otherwise under the views that have a field to look for.
func (v *View) Split(screen paint.Area) (p Panes) {
	p.Record, p.Panel = screen.SplitRows(screen.H - v.panelHeight(screen))
	shown, whole := v.shown, p.Record
	if shown == nil || shown.source == nil || shown.tab == tabSource {
		return p
	}
	const mostAnswersBeside = 3
	if shown.tab != tabAnswers || shown.answers.Columns() <= mostAnswersBeside {
		p.Record, p.Source = sourceview.Beside(whole)
	}
	switch {
	case p.Source.H > 0:
	case shown.tab == tabAnswers:
		p.Record, p.Source = sourceview.Below(whole, max(shown.answers.Len()+widget.FrameAndHead, whole.H*recordPercent[paneList]/100))
	case shown.tab == tabFields:
		p.Record, p.Source = sourceview.Below(whole, whole.H*recordPercent[v.focus]/100)
	}
	// In a small terminal, a reviewer who is typing or picking needs the source more than the record.
	const roomToCopy = 12
	_, isDocked := v.shell.Dialog.(shell.Docked)
	if isDocked && shown.hasCursor() && p.Source.H < roomToCopy || v.picking && p.Source.H == 0 {
		p.Record, p.Source = paint.Area{}, whole
	}
	return p
}

// recordPercent is the record's share of the rows, over its source, for each pane that may have the focus.
var recordPercent = [...]int{paneList: 45, paneRecord: 50, paneSource: 25}

// Draw draws the record with its source, and the panel.
func (v *View) Draw(panes Panes) {
	v.panes = panes
	if v.shown == nil {
		inside := panes.Record.Box(paint.Frame{})
		panes.Panel.Box(paint.Frame{})
		if v.unreadable != nil {
			widget.Empty(inside, "This record cannot be read.", paint.In(paint.Bad, v.unreadable.Error()))
		}
		return
	}
	v.shown.followField()
	if panes.Source.H > 0 {
		v.drawSource(panes.Source)
	} else {
		v.focus = min(v.focus, paneRecord)
	}
	if v.shown.tab == tabSource {
		v.shown.source.DrawPane(panes.Record, v.focus == paneRecord)
		panes.Record.Legend(v.tabLine(panes.Record.W / 2))
	} else if panes.Record.H > 0 {
		v.drawRecord(panes.Record)
	}
	if !v.picking {
		v.drawPanel(panes.Panel)
	}
}

func (v *View) drawSource(pane paint.Area) {
	shown := v.shown
	shown.source.DrawPane(pane, v.focus == paneSource || v.picking)
	if shown.hasCursor() && v.focus != paneList && !v.picking && shown.lacks(shown.current()) {
		pane.Legend(valueview.Summary(shown.current().Node).Cut(pane.W/3).Add(paint.Muted, " is not here"))
	}
}

func (v *View) drawRecord(area paint.Area) {
	shown := v.shown
	state := string(shown.State)
	if shown.IsUnchecked() {
		state = "unchecked"
	}
	verdict := verdictLabel(shown.Record).Add(paint.Muted, "  "+state)
	frame := paint.Frame{Focused: v.focus == paneRecord && !v.picking}
	frame.Title = widget.Title(paint.Middle(shown.ID, max(8, area.W-verdict.Width()-8))).Join("  ", verdict)
	if shown.Model != "" && frame.Title.Width()+paint.Width(shown.Model)+10 <= area.W {
		frame.Aside = paint.In(paint.Muted, shown.Model)
	}
	inside := area.Box(frame)
	var position paint.Line
	if text := shown.texts[shown.tab]; text != nil {
		text.Draw(inside.Pad())
		position = text.Position()
	} else if shown.tab == tabAnswers {
		shown.answers.Draw(inside, v.focus == paneRecord)
		position = shown.answers.Hidden()
	} else if shown.tab == tabFields {
		inside = shown.drawProse(inside)
		shown.fields.Draw(inside, v.focus == paneRecord)
		if shown.fields.Len() > inside.H {
			position = shown.fields.Position(shown.fields.Len())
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
	for _, name := range v.shown.tabs {
		tab := paint.In(paint.Muted, string(name))
		if name == v.shown.tab {
			tab = paint.In(paint.Accent|paint.Bold, "["+string(name)+"]")
			if tabs.Width()+tab.Width() >= width {
				tabs = paint.In(paint.Muted, "…")
			}
		}
		tabs = tabs.Join(" ", tab)
	}
	return tabs
}

// drawProse puts what the model wrote around its answer under the fields, and returns the room left.
// It takes the rows that they do not need, or an eighth. The model's last words have the first claim.
func (s *shownRecord) drawProse(area paint.Area) paint.Area {
	const mostRows = 4
	room := min(mostRows, max(area.H-s.fields.Len(), area.H/8))
	var rows []paint.Line
	for i := len(s.prose) - 1; i >= 0 && len(rows) < room; i-- {
		words := strings.Fields(tree.Shorten(s.prose[i], room*area.W))
		rows = append(paint.In(paint.Muted, "» "+strings.Join(words, " ")).Wrap(area.Pad().W, room-len(rows)), rows...)
	}
	fields, foot := area.SplitRows(area.H - len(rows))
	foot.Pad().Lines(rows)
	return fields
}
