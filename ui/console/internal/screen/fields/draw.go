package fields

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/seam/seam/store/field"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// Draw draws the fields, and under them the one at the cursor.
func (s *Screen) Draw(area paint.Area) {
	if s.fields.IsEmpty() {
		s.drawEmpty(area.Box(paint.Frame{Title: widget.Filtered("Fields", s.Filter())}))
		return
	}
	schema := s.schemas.Current()
	title, scope := "Fields", phrase.Plural(schema.Records, "valid record")
	if schema.Name != "" {
		title += " of " + filepath.Base(schema.Name)
	}
	if len(s.schemas.Items) > 1 {
		title += fmt.Sprintf(", schema %d of %d", s.schemas.Row+1, len(s.schemas.Items))
	}
	aside := paint.In(paint.Muted, scope)
	if !s.counted {
		aside = paint.In(paint.Warn, "the first "+scope)
	}
	const leastDetail = 10
	list, detail := area.SplitRows(min(len(schema.Fields)+widget.FrameAndHead, max(area.H/2, area.H-2*leastDetail)))
	s.drawList(list, paint.Frame{Title: widget.Filtered(title, s.Filter()), Aside: aside, Focused: true}, schema.Records)
	if survey := s.survey(); survey != nil && survey.Unapplied && s.surveyed {
		list.Legend(widget.Hint(keys.Recheck, "applies the expectations that some records lack"))
	} else {
		list.Legend(s.unchecked(list.W * 3 / 4))
	}
	s.drawField(detail, s.fields.Current())
}

// unchecked names the fields that nothing checks, or counts them if the names do not fit.
func (s *Screen) unchecked(width int) paint.Line {
	var paths []string
	for _, e := range s.fields.Items {
		if e.learnt.Unchecked {
			paths = append(paths, cmp.Or(e.Path, "/"))
		}
	}
	if len(paths) == 0 {
		return nil
	}
	if line := paint.In(paint.Warn, "Nothing checks "+strings.Join(paths, ", ")); line.Width() <= width {
		return line
	}
	return paint.In(paint.Warn, "Nothing checks "+phrase.Plural(len(paths), "field"))
}

func (s *Screen) drawEmpty(area paint.Area) {
	switch {
	case !s.loaded:
	case s.shell.Counts.Records == 0:
		widget.NoRecords(area)
	case !s.counted:
		widget.Empty(area, "No valid record yet.", widget.Hint(keys.Back, "stops the count"))
	case s.IsFiltered():
		widget.Empty(area, "No valid record matches this filter.", widget.Hint(keys.Back, "counts all records"))
	default:
		widget.Empty(area, "No record is valid.", widget.Hint(keys.Screen, "goes on to Faults, which says why"))
	}
}

// The columns of the list.
const (
	pathColumn = iota
	filledColumn
	distinctColumn
	inSourceColumn
	agreeColumn
	expectedColumn
	commonestColumn
)

var headings = []string{"FIELD", "FILLED", "DISTINCT", "IN SOURCE", "AGREE", "CHECKED BY", "COMMONEST"}

// fit returns each column's width. That is 0 for one that is empty and, in a narrow terminal, for
// those that the pane below also has. The commonest values get what is left.
func fit(rows [][]paint.Line, total int) []int {
	const frame, margins, gap, leastCommonest = 2, 4, 2, 10
	total -= frame
	widths := make([]int, len(headings))
	for _, cells := range rows {
		for column, cell := range cells {
			if cell.Width() > 0 {
				widths[column] = max(widths[column], cell.Width(), len(headings[column]))
			}
		}
	}
	widths[pathColumn] = min(widths[pathColumn], total/3)
	widths[expectedColumn] = min(widths[expectedColumn], max(len("reader 99.9% +1"), total/3-gap))
	withGap := func(column int) int { return widths[column] + min(widths[column], gap) }
	room := total - margins - leastCommonest
	for column := range widths {
		room -= withGap(column)
	}
	for _, column := range []int{agreeColumn, distinctColumn, inSourceColumn, expectedColumn} {
		if room < 0 {
			room, widths[column] = room+withGap(column), 0
		}
	}
	widths[commonestColumn] = max(1, leastCommonest+room)
	return widths
}

func (s *Screen) drawList(area paint.Area, frame paint.Frame, records int) {
	var rows [][]paint.Line
	for _, e := range s.fields.Items {
		rows = append(rows, e.cells(records))
	}
	widths := fit(rows, area.W)
	var table widget.Table
	var shown []int
	for column, width := range widths {
		if width > 0 {
			isFigure := filledColumn <= column && column <= agreeColumn
			table, shown = append(table, widget.Column{Heading: headings[column], Width: width, Right: isFigure}), append(shown, column)
		}
	}
	table[len(table)-1].Width = 0
	s.fields.Draw(area, frame, table, func(e entry) (cells []paint.Line) {
		all := e.cells(records)
		all[pathColumn] = paint.In(paint.Key, paint.Middle(all[pathColumn].String(), widths[pathColumn]))
		all[expectedColumn] = expectedOf(&e.learnt, widths[expectedColumn])
		all[commonestColumn] = commonestOf(&e.Field, widths[commonestColumn])
		for _, column := range shown {
			cells = append(cells, all[column])
		}
		return cells
	})
}

// cells returns the entry's columns in full, but for the commonest values, which take what room is left.
func (e *entry) cells(records int) []paint.Line {
	plain := func(text string) paint.Line { return paint.In(paint.Plain, text) }
	return []paint.Line{
		plain(cmp.Or(e.Path, "/")), plain(phrase.Percent(e.Filled, records)), plain(phrase.Distinct(e.Field)),
		plain(phrase.ShareIfAny(e.learnt.InSource)), plain(phrase.ShareIfAny(e.learnt.Agree)), expectedOf(&e.learnt, math.MaxInt), nil,
	}
}

// expectedOf names what checks the field and then the proposals, and counts those that do not fit.
func expectedOf(learnt *field.Learnt, width int) (line paint.Line) {
	var names []paint.Line
	if learnt.Unchecked {
		names = append(names, paint.In(paint.Warn, "nothing"))
	}
	if learnt.Reader != nil {
		names = append(names, paint.In(paint.Good, phrase.Reader(learnt.Reader)))
	}
	for _, name := range learnt.Expected {
		names = append(names, paint.In(paint.Good, name))
	}
	for _, p := range learnt.Proposals {
		names = append(names, paint.In(paint.Warn, phrase.Proposed(p)))
	}
	for i, name := range names {
		needed := line.Width() + len(", ") + name.Width()
		if i < len(names)-1 {
			needed += len(" +1")
		}
		if i > 0 && needed > width {
			return line.Add(paint.Muted, " +"+strconv.Itoa(len(names)-i))
		}
		line = line.Join(", ", name)
	}
	return line
}

// commonestOf gives the values that are repeated, as many as fit whole.
func commonestOf(f *field.Field, width int) (line paint.Line) {
	const most = 4
	for _, value := range f.Commonest[:min(len(f.Commonest), most)] {
		longer := line.Join("  ", paint.In(paint.Muted, phrase.Count(value.Count)+"× ").Join("", widget.Value([]byte(value.Name))))
		if value.Count == 1 || line != nil && longer.Width() > width {
			break
		}
		line = longer
	}
	return line
}

func (s *Screen) drawField(area paint.Area, e entry) {
	f, learnt := &e.Field, &e.learnt
	facts := paint.In(paint.Muted, phrase.Distinct(*f)+" distinct")
	if learnt.InSource != nil {
		facts = facts.Add(paint.Muted, ", "+phrase.Share(*learnt.InSource)+" in source")
	}
	if learnt.Agree != nil {
		facts = facts.Add(paint.Muted, ", "+phrase.Share(*learnt.Agree)+" agree")
	}
	inside := area.Box(paint.Frame{Title: paint.In(paint.Key|paint.Bold, cmp.Or(f.Path, "/")), Aside: facts}).Pad()
	values, rest := inside.SplitColumns(inside.W * 2 / 5)
	values, _ = values.SplitColumns(values.W - 2)
	if len(f.Commonest) == 0 {
		values.Line(0, 0, paint.In(paint.Muted, "No record has a value here."))
	}
	widget.Values(values, f.Commonest)
	notes := s.notes(learnt, rest.W)
	if f.Histogram != nil {
		const tallest = 8
		var spread paint.Area
		spread, rest = rest.SplitRows(max(2, min(tallest, rest.H-len(notes)-1)) + 1)
		drawHistogram(spread.Part(0, 0, spread.W, spread.H-1), f.Histogram)
	}
	rest.Lines(notes)
}

// drawHistogram draws bars over a row with the least and the most.
func drawHistogram(area paint.Area, h *field.Histogram) {
	const widestBar = 4
	var counts []int
	for _, count := range h.Counts {
		counts = append(counts, slices.Repeat([]int{count}, max(1, min(widestBar, area.W/len(h.Counts))))...)
	}
	ends := paint.In(paint.Number, h.Least).Join(" ", paint.In(paint.Number, h.Most))
	middle := lipgloss.PlaceHorizontal(max(0, len(counts)-ends.Width()-1), lipgloss.Center, phrase.Scale(h))
	axis := paint.In(paint.Number, h.Least).Add(paint.Muted, " "+middle+" ").Add(paint.Number, h.Most)
	area.Place(lipgloss.JoinVertical(lipgloss.Left, paint.Accent.Stock().Render(lipgloss.JoinVertical(lipgloss.Left, phrase.Bars(counts, area.H-1)...)), axis.Stock()))
}

// notes says what checks the field, and what is proposed.
func (s *Screen) notes(learnt *field.Learnt, width int) (lines []paint.Line) {
	if learnt.Unchecked {
		lines = append(lines, paint.In(paint.Warn, "Nothing would notice a false value here."))
	}
	if learnt.Reader != nil {
		lines = append(lines, paint.In(paint.Muted, "Reader: ").Add(paint.Good, phrase.Skill(learnt.Reader)).Wrap(width, 2)...)
	}
	if len(learnt.Expected) > 0 {
		lines = append(lines, paint.In(paint.Muted, "Expected: ").Add(paint.Good, strings.Join(learnt.Expected, ", ")))
	}
	p, exists := s.currentProposal()
	if !exists {
		return lines
	}
	label := "Proposed: "
	if count := len(learnt.Proposals); count > 1 {
		label = fmt.Sprintf("Proposal %d of %d: ", s.proposal%count+1, count)
	}
	effect := phrase.Count(p.Meet) + " meet it; it would hold " + phrase.Count(p.Held)
	if !p.Sure {
		effect += ", which may be true"
	}
	return slices.Concat(lines, paint.In(paint.Muted, label).Add(paint.Warn|paint.Bold, p.String()).Wrap(width, 2),
		paint.In(paint.Plain, phrase.Capital(effect)+".").Wrap(width, 2), paint.In(paint.Muted, p.Example).Wrap(width, 2))
}
