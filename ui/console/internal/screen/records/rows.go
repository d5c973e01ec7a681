package records

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// rowLayout is what the list's rows show, and how wide. Widths never shrink, so that the panes stay put.
type rowLayout struct {
	// pointers lead to the values that are shown, by batch. Those of a batch are chosen from its
	// first rows to be seen, and then stay until the user changes them.
	pointers             map[int][]string
	idWidth, numberWidth int
	// idStart is what every id so far begins with, up to a separator. A short column leaves it out.
	idStart string
	hasIDs  bool
}

// learn takes in rows that have just been read.
func (l *rowLayout) learn(rows []table.Row) {
	newBatches := map[int][]*tree.Node{}
	for i := range rows {
		row := &rows[i]
		if row.Err != nil {
			continue
		}
		l.learnID(row.ID)
		if _, chosen := l.pointers[row.Batch]; !chosen && valueOf(row) != nil {
			newBatches[row.Batch] = append(newBatches[row.Batch], valueOf(row))
		}
	}
	// A few rows say little, so a batch follows one like it that has more.
	largestFirst := func(a, b int) int { return cmp.Or(len(newBatches[b])-len(newBatches[a]), a-b) }
	for _, batch := range slices.SortedFunc(maps.Keys(newBatches), largestFirst) {
		l.pointers[batch] = l.pointersFor(newBatches[batch])
	}
}

// pointersFor returns those of the first batch whose fields the values have too, or else chooses anew.
func (l *rowLayout) pointersFor(values []*tree.Node) []string {
	isLacking := func(pointer string) bool {
		return !slices.ContainsFunc(values, func(value *tree.Node) bool { return value.At(pointer) != nil })
	}
	for _, batch := range slices.Sorted(maps.Keys(l.pointers)) {
		if pointers := l.pointers[batch]; len(pointers) > 0 && !slices.ContainsFunc(pointers, isLacking) {
			return slices.Clone(pointers)
		}
	}
	return table.NameAndAmount(values)
}

func (l *rowLayout) learnID(id string) {
	const separators = "-_/:. "
	if !l.hasIDs {
		l.idStart, l.hasIDs = id, true
	}
	for l.idStart != "" && (l.idStart == id || !strings.HasPrefix(id, l.idStart)) {
		shorter := l.idStart[:len(l.idStart)-1]
		l.idStart = shorter[:strings.LastIndexAny(shorter, separators)+1]
	}
	l.idWidth = max(l.idWidth, paint.Width(id))
}

// valueOf returns a row's value, unless a screen of such rows could not be parsed as well as the record within a key.
func valueOf(row *table.Row) *tree.Node {
	const longest = 32 << 10
	if row.Length() > longest {
		return nil
	}
	return row.Tree()
}

// toggle shows a value first in a batch's rows, or takes it out. It reports whether it is shown.
func (l *rowLayout) toggle(batch int, pointer string) bool {
	const most = 4
	shown := l.pointers[batch]
	if at := slices.Index(shown, pointer); at >= 0 {
		l.pointers[batch] = slices.Delete(shown, at, at+1)
		return false
	}
	l.pointers[batch] = slices.Insert(shown[:min(len(shown), most-1)], 0, pointer)
	return true
}

// cells returns a row's values as the list shows them: texts without quotes, and the numbers apart.
func (l *rowLayout) cells(row *table.Row) (texts, numbers []paint.Line) {
	const longest = 200
	value := valueOf(row)
	if value == nil {
		return nil, nil
	}
	for _, pointer := range l.pointers[row.Batch] {
		switch node := value.At(pointer); {
		case node == nil:
		case node.Kind == tree.Number:
			numbers = append(numbers, valueview.Summary(node))
		case node.Kind == tree.String:
			texts = append(texts, paint.In(paint.String, tree.Shorten(node.Text, longest)))
		default:
			texts = append(texts, valueview.Summary(node))
		}
	}
	return texts, numbers
}

func (s *Screen) drawList(area paint.Area) {
	const widestNumber = 14
	focused := !s.record.HasFocus()
	inside := s.Box(area, nil, focused)
	for _, row := range s.InView(inside) {
		_, numbers := s.layout.cells(row)
		for _, number := range numbers {
			s.layout.numberWidth = min(max(s.layout.numberWidth, number.Width()), widestNumber)
		}
	}
	s.DrawRows(inside, focused, s.drawRow)
}

func (s *Screen) drawRow(row *table.Row, area paint.Area) {
	const signsWidth, leastRemark, leastID = 3, 9, 10
	remark, idInk := s.DrawSigns(area, row)
	if row.Note != "" {
		area.Text(signsWidth-1, 0, "¶", paint.Accent)
	}
	_, area = area.SplitColumns(signsWidth)
	idRoom := area.W - max(leastRemark, area.W*2/5)
	if len(s.layout.pointers[row.Batch]) > 0 && s.layout.idWidth > area.W*2/5 { // the record's title has the whole id
		idRoom = min(idRoom, max(leastID, area.W/3))
	}
	id, rest := area.SplitColumns(min(s.layout.idWidth, idRoom))
	name := row.ID
	if s.layout.idWidth > id.W {
		name = strings.TrimPrefix(name, s.layout.idStart)
	}
	id.Line(0, 0, paint.In(idInk, paint.Middle(name, id.W)))
	_, rest = rest.SplitColumns(1)
	s.layout.drawCells(rest, row, remark)
}

// drawCells shares a row out. Numbers are never cut, and the remark on a record that is not approved comes before the texts.
func (l *rowLayout) drawCells(area paint.Area, row *table.Row, remark paint.Line) {
	const leastText = 8
	texts, numbers := l.cells(row)
	for _, number := range slices.Backward(numbers) {
		left := area.W - max(l.numberWidth, number.Width()) - 1
		if left >= leastText {
			area.Right(0, number)
			area, _ = area.SplitColumns(left)
		}
	}
	if remark != nil && (row.State != store.StateApproved || len(texts) == 0 && remark.Width() <= area.W) {
		if area.W-remark.Width()-1 < leastText || len(texts) == 0 {
			area.Line(0, 0, remark)
			return
		}
		area, _ = area.SplitColumns(area.Right(0, remark) - 1)
	}
	texts = texts[:min(len(texts), max(1, area.W/leastText))]
	for i, text := range texts {
		var part paint.Area
		part, area = area.SplitColumns(area.W / (len(texts) - i))
		part.Line(0, 0, text)
		_, area = area.SplitColumns(1)
	}
}
