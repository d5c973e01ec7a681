package auditview

import (
	"strings"

	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/widget"
)

// Draw draws the bound over the record.
func (s *Screen) Draw(area paint.Area) {
	switch {
	case !s.loaded:
	case s.report.Audit == 0:
		s.drawInvitation(area.Box(paint.Frame{Title: widget.Title("Audit")}))
	default:
		head, body := area.SplitRows(2)
		s.drawBound(head.Pad())
		if s.report.Next != 0 || s.mending {
			s.record.Draw(s.record.Split(body))
		} else {
			s.drawOutcome(body.Box(paint.Frame{Title: widget.Title("Every record has been judged")}).Pad())
		}
	}
}

func (s *Screen) drawInvitation(area paint.Area) {
	switch {
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area)
	case s.candidates == 0:
		widget.Empty(area, "The engine has approved no record.", widget.Hint(keys.Filter, "chooses others to audit, such as by:retry"))
	default:
		widget.Empty(area, "How many of the approved records are false?",
			paint.In(paint.Muted, "Check them in a random order, and stop when the bound is low enough. "+
				strings.Replace(phrase.Goal(audit.Outlook(s.candidates)), " more", "", 1)+"."), nil,
			widget.Hint(keys.Enter, "starts on the "+phrase.Plural(s.candidates, "record")+" that the engine approved"), widget.Hint(keys.Filter, "chooses some of them"))
	}
}

func (s *Screen) drawBound(area paint.Area) {
	p := s.report.Progress
	ink := paint.Good
	if p.Wrong > 0 {
		ink = paint.Warn
	}
	room := area.Right(0, paint.In(paint.Bold, phrase.Bound(p))) - 2
	title := widget.Title("Audit").Add(paint.Plain, " of "+phrase.Plural(p.Population, "record"))
	scope := paint.In(paint.Accent, "  "+p.Where)
	if p.Where == audit.Population(filter.Filter{}).String() {
		if scope = paint.In(paint.Plain, " approved by the engine"); title.Width()+scope.Width() > room {
			scope = nil
		}
	}
	area.Part(0, 0, room, 1).Line(0, 0, title.Join("", scope))
	aim, goal := paint.In(paint.Muted, phrase.Goal(p)), p.Checked+p.More
	if p.Goal == 0 {
		aim, goal = paint.In(paint.Muted, phrase.Count(p.Population-p.Checked)+" left; each one narrows the bound"), p.Population
	}
	if s.mending {
		aim = paint.In(paint.Warn, "An edited record counts as wrong")
	} else if p.Next == 0 {
		aim = nil
	}
	area.Line(0, 1, widget.Meter(p.Checked, goal, max(1, min(area.Right(1, aim)-2, area.W*2/5)), ink))
}

func (s *Screen) drawOutcome(area paint.Area) {
	if s.report.Wrong == 0 {
		widget.Empty(area, "None is false.", widget.Hint(keys.Enter, "starts another audit"))
		return
	}
	left, right := area.SplitColumns(area.W * 2 / 5)
	rows := [][]paint.Line{{paint.In(paint.Muted, "WRONG"), paint.In(paint.Muted, "FIELD")}}
	for _, field := range s.report.Fields[:min(len(s.report.Fields), left.H)] {
		rows = append(rows, []paint.Line{paint.In(paint.Plain, phrase.Count(field.Count)), paint.In(paint.Key, field.Name)})
	}
	widget.Table{{Width: len("WRONG"), Right: true}, {}}.Draw(left.Part(0, 0, left.W-2, left.H), rows)
	models, rules := right.SplitRows(right.H / 2)
	widget.Shares(models, "BY MODEL", s.report.Models, paint.Bad)
	widget.Shares(rules, "BY RULE", s.report.Rules, paint.Bad)
}
