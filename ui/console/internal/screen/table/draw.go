package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/listing"
	"github.com/seam/seam/ui/internal/phrase"
)

// The widths of what stands around the columns: the cursor's mark and a space on either side, the
// mark and the sign of a row, and the gap after a column.
const margins, signWidth, gap = 4, 2, 2

// Draw draws the table, and under it the cell at the cursor in full.
func (s *Screen) Draw(area paint.Area) {
	const detailRows = 4
	window := s.Window()
	// A frame is drawn once the keys so far have had their turn, so long values are read one at a time between keys.
	if s.shell.Blocking() == nil && s.shell.Dialog == nil && window.LacksValues() {
		s.readLong()
	}
	s.grid.placed = nil
	if window.Len() == 0 {
		s.DrawEmpty(s.Box(area, nil, true))
		return
	}
	top, detail := area.SplitRows(area.H - detailRows)
	indexes, layout := s.fit(top.W - 2 - margins - signWidth - gap)
	s.drawRows(s.Box(top, s.outOfSight(indexes), true), indexes, layout)
	if row := window.Current(); row != nil {
		drawDetail(detail, row, s.grid.current())
	}
}

// fit chooses the columns in view, so that the cursor's is among them, and gives each its width.
func (s *Screen) fit(room int) (indexes []int, layout widget.Table) {
	const leastWidest, mostWidest = 14, 26
	g, widest := &s.grid, min(max(leastWidest, room/4), mostWidest)
	widthOf := func(i, most int) int {
		size := g.sizeOf(&g.shown[i])
		if !size.hasText { // a number that is cut reads as another
			most = max(most, room/3)
		}
		return max(min(size.width, most), min(paint.Width(s.heading(&g.shown[i])), widest+leastWidest))
	}
	idWidth := widthOf(0, min(widest, max(leastWidest, room/6)))
	g.left = max(1, min(g.left, g.at))
	for used, i := idWidth, g.at; i >= g.left; i-- {
		used += gap + widthOf(i, widest)
		if used > room {
			g.left = min(i+1, g.at)
			break
		}
	}
	indexes, layout = []int{0}, widget.Table{{Width: signWidth}, {Heading: s.heading(&g.shown[0]), Width: idWidth}}
	room -= idWidth
	for i := g.left; i < len(g.shown); i++ {
		width, hasText := widthOf(i, widest), g.sizeOf(&g.shown[i]).hasText
		if width+gap > room && i != g.at && (!hasText || room-gap < leastWidest) {
			break
		}
		width = max(1, min(width, room-gap))
		indexes, layout = append(indexes, i), append(layout, widget.Column{Heading: s.heading(&g.shown[i]), Width: width, Right: !hasText})
		room -= width + gap
	}
	// What is left over goes to the columns that are cut, the id last.
	for place := range indexes {
		place = (place + 1) % len(indexes)
		more := max(0, min(room, g.sizeOf(&g.shown[indexes[place]]).width-layout[place+1].Width))
		layout[place+1].Width, room = layout[place+1].Width+more, room-more
	}
	return indexes, layout
}

func (s *Screen) heading(column *table.Column) string {
	heading := column.Heading
	// The columns of an open list all start with its name, which the pane below gives.
	if strings.Contains(column.Name, "/*/") {
		heading = "·" + heading[strings.LastIndexByte(heading, '/')+1:]
	}
	if column.Inside != nil {
		heading += " ▸"
	}
	switch {
	case s.order == nil || s.order.Column.Name != column.Name:
		return heading
	case s.order.Descending:
		return heading + " ▼"
	}
	return heading + " ▲"
}

// outOfSight says what is out of sight.
func (s *Screen) outOfSight(indexes []int) (line paint.Line) {
	add := func(count int, text string) {
		if count > 0 {
			line = line.Join("  ", paint.In(paint.Muted, text))
		}
	}
	if window := s.Window(); window.IsSorted() && s.sorting == nil {
		add(window.Unsorted(), phrase.Count(window.Unsorted())+" unsorted")
	}
	before, after := s.grid.left-1, len(s.grid.shown)-1-indexes[len(indexes)-1]
	add(len(s.grid.hidden), phrase.Count(len(s.grid.hidden))+" hidden")
	add(before, "← "+phrase.Count(before))
	add(after, phrase.Count(after)+" →")
	return line
}

// drawRows puts the cells in place itself, as Lip Gloss's table would take a key's whole budget for them.
func (s *Screen) drawRows(area paint.Area, indexes []int, layout widget.Table) {
	starts := make([]int, len(layout))
	for place := range layout[1:] {
		starts[place+1] = starts[place] + layout[place].Width + gap
	}
	current := s.Window().Current()
	s.DrawRows(layout.Head(area), true, func(row *table.Row, area paint.Area) {
		area = area.Pad()
		_, idInk := s.DrawSigns(area, row)
		for place, i := range indexes {
			column := layout[place+1]
			line := paint.In(idInk, paint.Middle(row.ID, column.Width))
			if i > 0 {
				line = markedCell(row, &s.grid.shown[i])
			}
			drawCell(area.Part(starts[place+1], 0, column.Width, 1), line, column.Right, row == current && i == s.grid.at)
		}
	})
	for place, i := range indexes {
		column := area.Part(margins/2+starts[place+1], 0, layout[place+1].Width, area.H)
		s.grid.placed = append(s.grid.placed, placed{i, column})
		if i == s.grid.at {
			column.Row(0).Tint(paint.Bold | paint.Underline)
		}
	}
}

// drawCell fills the whole of the current cell, so that an empty one shows too.
func drawCell(area paint.Area, line paint.Line, right, current bool) {
	if current {
		line = paint.In(paint.Plain, line.String())
	}
	if right {
		area.Right(0, line)
	} else {
		area.Line(0, 0, line)
	}
	if current && area.Colour() {
		area.Tint(paint.Chip)
	} else if current {
		area.Tint(paint.Reverse)
	}
}

// problemIn returns the message of a row's fault or doubt in a column, if it has one there.
func problemIn(row *table.Row, column *table.Column) (message string, ink paint.Style) {
	isHere := func(path string) bool {
		return path != "" && column.IsData() && column.Path().Overlaps(tree.Path(path))
	}
	if row.Fault != "" && isHere(row.Path) {
		return row.Message, paint.Bad
	}
	if i := slices.IndexFunc(row.Doubts, func(d engine.Doubt) bool { return isHere(d.Path) }); i >= 0 {
		return row.Doubts[i].Message, paint.Warn
	}
	return "", paint.Plain
}

// markedCell is in the ink of a fault or doubt there, and faint where the value will not be exported.
func markedCell(row *table.Row, column *table.Column) paint.Line {
	line := cell(shownValues(column, row))
	message, ink := problemIn(row, column)
	switch {
	case row.IsUnread() && column.IsData():
		return paint.In(paint.Muted, "…")
	case message != "":
		return paint.In(ink|paint.Bold, cmp.Or(line.String(), "–"))
	case row.Fault != "", row.State == store.StateDiscarded, row.State == store.StateSuperseded, !column.IsData():
		return paint.In(paint.Muted, line.String())
	}
	return line
}

func drawDetail(area paint.Area, row *table.Row, column table.Column) {
	sign, remark, _ := listing.Describe(&row.Row)
	title := sign.Join(" ", widget.Title(paint.Middle(row.ID, area.W/2))).Join("  ", remark)
	inside := area.Box(paint.Frame{Title: title, Aside: paint.In(paint.Muted, "record "+strconv.Itoa(row.Number))}).Pad()
	line := paint.In(paint.Key, cmp.Or(column.Name, "/"))
	line = line.Join("  ", inFull(row, &column))
	message, ink := problemIn(row, &column)
	if message == "" && row.Fault != "" {
		message, ink = strings.TrimPrefix(row.Path+": "+row.Message, ": "), paint.Bad
	}
	if message == "" {
		inside.Lines(line.Wrap(inside.W, inside.H))
	} else {
		inside.Lines([]paint.Line{line, paint.In(ink, message)})
	}
}

// inFull returns a cell's values as JSON, but for those of a long row, which could take longer than a frame.
func inFull(row *table.Row, column *table.Column) (line paint.Line) {
	values := shownValues(column, row)
	switch {
	case row.IsUnread() && column.IsData():
		return paint.In(paint.Muted, "…")
	case len(values) == 0:
		return paint.In(paint.Muted, "no value")
	case row.IsLong():
		return cell(values)
	}
	for _, value := range values {
		line = line.Join("  ", widget.Value(value.JSON()))
	}
	return line
}
