package textview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/ui/console/internal/paint"
)

// On paper, prose wraps, and a line that is set in columns stays whole. In a view that is too narrow,
// the blank strips that run through all its rows shrink first. If that is not enough, it scrolls sideways.

// WidestLine is the most bytes in a line that keeps its columns.
const WidestLine = 600

// wholeLine returns the size of the line that starts a text, and whether it is to stay on one row.
func wholeLine(text string, width int) (size int, isWhole bool) {
	line, _, _ := strings.Cut(text[:min(len(text), WidestLine+1)], "\n")
	line, _, _ = strings.Cut(line, "\f")
	return len(line), len(line) <= WidestLine && (len(line) <= width || hasColumns(line))
}

// hasColumns tells a row of cells from prose, which may have gaps too: after a clause's number, or a sentence.
func hasColumns(line string) bool {
	const longestCell, longestLastCell = 100, 60
	line = strings.TrimRight(line, " \r")
	if strings.ContainsAny(line, "\t|") {
		line = strings.NewReplacer("\t", "   ", "|", "   ").Replace(line)
	}
	if !strings.Contains(line, "   ") && strings.Count(line, "  ") < 2 {
		return false
	}
	last := ""
	for last = range strings.SplitSeq(line, "  ") {
		if len(last) > longestCell {
			return false
		}
	}
	return len(last) <= longestLastCell
}

// Spot is a stretch of paper to keep in view, in bytes.
type Spot struct {
	// Label is where the words that name it begin, or else Start.
	Label, Start, End int
	// Number, from 1 to 9, is drawn before it. 0 is not.
	Number int
}

// Show keeps the first of some spots in view, and as many of the others as fit, until the user scrolls.
func (v *View) Show(spots ...Spot) { v.spots, v.keepsRow, v.keepsColumn = spots, len(spots) > 0, true }

// Shift moves the window sideways by a number of columns.
func (v *View) Shift(columns int) { v.left, v.keepsColumn = v.left+columns, false }

// InView returns the bytes of the rows that were last drawn.
func (v *View) InView() (start, end int) {
	v.layout.has(v.top + v.height)
	_, end = v.layout.span(min(v.top+max(v.height, 1), len(v.layout.rows)) - 1)
	return v.layout.rows[v.top].start, end
}

// scrollToSpots leaves a row on either side, which may hold a heading.
func (v *View) scrollToSpots() {
	first := v.layout.rowOf(v.spots[0].Start)
	last := first
	for _, spot := range v.spots[1:] {
		if row := v.layout.rowOf(spot.Start); max(last, row)-min(first, row) < v.height {
			first, last = min(first, row), max(last, row)
		}
	}
	if first <= v.top || last >= v.top+v.height-1 {
		v.top = (first + last + 1 - v.height) / 2
	}
}

// strip is some blank columns that are left out.
type strip struct{ start, width int }

// inked says which columns have more than blanks in the rows in view.
func (v *View) inked() (columns []bool) {
	for index := v.top; index < v.top+v.height && v.layout.has(index); index++ {
		at, end := v.layout.span(index)
		for column := 0; at < end; {
			size, width := v.layout.measure(at, column)
			if !strings.ContainsAny(v.doc.Text[at:at+1], " \t\r\n\f") {
				columns = append(columns, make([]bool, max(0, column+width-len(columns)))...)
				for i := range width {
					columns[column+i] = true
				}
			}
			at, column = at+size, column+width
		}
	}
	return columns
}

// narrow returns the strips to leave out for some columns to fit a width. It takes from the widest gaps first.
func narrow(inked []bool, width int) (strips []strip) {
	const leastGap = 3
	var gaps []int
	for column, isInked := range inked {
		switch {
		case isInked:
		case column == 0 || inked[column-1]:
			strips, gaps = append(strips, strip{start: column}), append(gaps, 1)
		default:
			gaps[len(gaps)-1]++
		}
	}
	for over := len(inked) - width; over > 0 && len(gaps) > 0 && slices.Max(gaps) > leastGap; over-- {
		widest := slices.Index(gaps, slices.Max(gaps))
		gaps[widest]--
		strips[widest].width++
	}
	return strips
}

// cellOf returns where in the view a column is drawn, which may be outside it.
func (v *View) cellOf(column int) int {
	x := column - v.left
	for _, s := range v.strips {
		x -= min(max(column-s.start, 0), s.width)
	}
	return x
}

// columnAt is the reverse of cellOf.
func (v *View) columnAt(x int) (column int) {
	for v.cellOf(column+1) <= x {
		column++
	}
	return column
}

// cellsOf returns the row of the view that a spot starts on, and its cells there.
func (v *View) cellsOf(spot Spot) (y, label, start, end int) {
	row := v.layout.rowOf(spot.Start)
	from, to := v.layout.span(row)
	cell := func(offset int) int { return v.cellOf(v.layout.column(offset)) }
	last := max(spot.Start, min(spot.End, to)-1)
	return row - v.top, cell(max(spot.Label, from)), cell(spot.Start), cell(last) + 1
}

// fitSideways chooses the columns to show, once the rows are known.
func (v *View) fitSideways(width int) {
	inked := v.inked()
	v.strips = narrow(inked, width)
	for _, spot := range slices.Backward(v.spots) {
		if y, label, start, end := v.cellsOf(spot); v.keepsColumn && y >= 0 && y < v.height {
			v.left += min(max(min(0, label), end-width), start)
		}
	}
	v.left = max(0, min(v.left, v.left+v.cellOf(len(inked))-width))
}

// DrawPaper draws a Doc that is Paper. The area's first and last columns are for signs.
func (v *View) DrawPaper(area paint.Area) {
	v.body = area.Pad()
	v.fit(v.body.W, area.H)
	v.fitSideways(v.body.W)
	shown := v.styles()
	for y := 0; y < area.H && v.layout.has(v.top+y); y++ {
		first, last := v.drawRow(v.body.Row(y), v.top+y, shown)
		if first < 0 {
			area.Text(0, y, "‹", paint.Muted)
		}
		if last > v.body.W {
			area.Text(area.W-1, y, "›", paint.Muted)
		}
	}
	for _, spot := range slices.Backward(v.spots) {
		if y, label, start, _ := v.cellsOf(spot); y >= 0 && y < area.H && start >= 0 && start < v.body.W {
			if label < 0 {
				v.pinLabel(v.body.Part(0, y, start-numberWidth, 1), spot)
			}
			v.drawNumber(area.Row(y), spot)
		}
	}
}

// pinLabel draws, at the left edge, a label that has scrolled out of view.
func (v *View) pinLabel(area paint.Area, spot Spot) {
	text, _, _ := strings.Cut(strings.ReplaceAll(v.doc.Text[spot.Label:spot.Start], "\t", "  "), "  ")
	label := paint.In(paint.Bold, text).Add(paint.Muted, " … ")
	area.Part(0, 0, label.Width(), 1).Clear()
	area.Line(0, 0, label)
}

// numberWidth is that of a spot's number, with a blank on either side.
const numberWidth = 3

// drawNumber uses the blanks before a spot's word. Where there are few, the number is raised, or it would read as one more digit.
func (v *View) drawNumber(row paint.Area, spot Spot) {
	const style = paint.Accent | paint.Bold | paint.Reverse
	if spot.Number == 0 {
		return
	}
	from, _ := v.layout.span(v.layout.rowOf(spot.Start))
	before := v.doc.Text[from:spot.Start]
	before = before[:strings.LastIndexAny(before, " \t")+1]
	x := max(0, v.cellOf(v.layout.column(from+len(before))))
	if strings.HasSuffix(before, strings.Repeat(" ", numberWidth)) && x >= numberWidth {
		row.Text(x-1, 0, strconv.Itoa(spot.Number), style)
		return
	}
	row.Text(x, 0, string([]rune("¹²³⁴⁵⁶⁷⁸⁹")[spot.Number-1]), style)
}
