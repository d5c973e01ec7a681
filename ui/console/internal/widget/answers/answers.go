// Package answers sets a document's answers side by side, with a row for each place where they
// differ. It imports no screen.
package answers

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/widget"
)

// Option is one of the values that the answers give at a path.
type Option struct {
	// Value is nil where they leave it out.
	Value *tree.Node
	// Votes counts the answers that give it.
	Votes int
	// Chosen marks the one that the record has now.
	Chosen bool

	key string
}

// Row is a place where the answers differ. Its first option is that of the record's own answer.
type Row struct {
	Path    string
	Options []Option
	// Doubted is false where the answers need not agree.
	Doubted bool
	// given holds, for each column, the index of its option.
	given []int
}

// column is the answers that agree everywhere.
type column struct {
	name   string
	count  int
	answer agree.Answer
	key    string
}

// View is the rows, with a cursor.
type View struct {
	widget.Cursor
	rules   agree.Rules
	columns []column
	rows    []Row
	// drawn is how many columns had room.
	drawn int
}

// New compares a record's answer, as its model gave it, with the valid others of its document.
// now is the record's value, with any edit. It returns nil if they do not differ.
func New(record *store.Record, now *tree.Node, document []store.Answer, rules agree.Rules) *View {
	at := slices.IndexFunc(document, func(a store.Answer) bool { return a.Number == record.Number })
	if at < 0 || now == nil {
		return nil
	}
	v, present, given := &View{rules: rules}, document[at].Compared, document[at].Compared
	present.Value, given.Value = now, cmp.Or(store.Tree(store.Reading(record.Result)), now)
	v.addAnswer(record, given)
	for _, other := range document {
		if other.Number != record.Number && other.State != store.StateDiscarded && len(other.Faults) == 0 {
			v.addAnswer(other.Record, other.Compared)
		}
	}
	slices.SortStableFunc(v.columns[1:], func(a, b column) int { return b.count - a.count })
	v.compare(&present)
	if len(v.rows) == 0 {
		return nil
	}
	for i := range v.rows {
		row := &v.rows[i]
		row.Doubted = slices.ContainsFunc(record.Doubts, func(doubt expect.Doubt) bool { return tree.Path(doubt.Path).Overlaps(tree.Path(row.Path)) })
	}
	v.Row = max(0, slices.IndexFunc(v.rows, func(row Row) bool { return row.Doubted }))
	return v
}

func (v *View) addAnswer(record *store.Record, answer agree.Answer) {
	key := v.rules.Key(answer.Value, answer.Shape)
	if at := slices.IndexFunc(v.columns, func(c column) bool { return c.key == key }); at >= 0 {
		v.columns[at].count++
		return
	}
	v.columns = append(v.columns, column{cmp.Or(record.Model, "record "+strconv.Itoa(record.Number)), 1, answer, key})
}

// place is where some columns differ from the record's present value. Several items that it lacks have one pointer.
type place struct {
	pointer string
	nth     int
}

// compare adds a row for each place in the present value at which the columns differ from each other.
func (v *View) compare(present *agree.Answer) {
	const mostRows = 1000
	var places []place
	values, own := map[place][]*tree.Node{}, map[place]*tree.Node{}
	for i := range v.columns {
		seen := map[string]int{}
		for _, d := range v.rules.Differences(present, &v.columns[i].answer) {
			if d.Kind == agree.Spelling {
				continue
			}
			at := place{d.Pointer, seen[d.Pointer]}
			seen[d.Pointer]++
			if values[at] == nil {
				places, values[at], own[at] = append(places, at), slices.Repeat([]*tree.Node{d.Ours}, len(v.columns)), d.Ours
			}
			values[at][i] = d.Theirs
		}
	}
	// The rows keep the value's order, whichever of them a person has changed.
	start := func(at place) int {
		for pointer := at.pointer; pointer != ""; pointer = tree.Parent(pointer) {
			if value := present.Value.At(pointer); value != nil && pointer == at.pointer {
				return value.Start
			} else if value != nil {
				return value.End
			}
		}
		return present.Value.End
	}
	slices.SortStableFunc(places, func(a, b place) int { return start(a) - start(b) })
	for _, at := range places[:min(len(places), mostRows)] {
		if row := v.rowOf(at.pointer, values[at], own[at], present); len(row.Options) > 1 {
			v.rows = append(v.rows, row)
		}
	}
}

func (v *View) rowOf(pointer string, values []*tree.Node, own *tree.Node, present *agree.Answer) Row {
	row, shape := Row{Path: pointer}, present.Shape.At(present.Value, pointer)
	for i, value := range values {
		key := v.rules.Key(value, shape)
		at := slices.IndexFunc(row.Options, func(o Option) bool { return o.key == key })
		if at < 0 {
			at, row.Options = len(row.Options), append(row.Options, Option{Value: value, key: key, Chosen: key == v.rules.Key(own, shape)})
		}
		row.Options[at].Votes += v.columns[i].count
		row.given = append(row.given, at)
	}
	return row
}

// Len returns the number of rows.
func (v *View) Len() int { return len(v.rows) }

// Columns returns how many of the answers differ from each other.
func (v *View) Columns() int { return len(v.columns) }

// MostOptions returns how many options the row with the most has.
func (v *View) MostOptions() (most int) {
	for _, row := range v.rows {
		most = max(most, len(row.Options))
	}
	return most
}

// Current returns the row under the cursor.
func (v *View) Current() Row { return v.rows[v.Row] }

// Answers returns how many answers are compared.
func (v *View) Answers() (count int) {
	for _, c := range v.columns {
		count += c.count
	}
	return count
}

// GoTo puts the cursor on the row of a path, if there is one.
func (v *View) GoTo(path string) {
	if at := slices.IndexFunc(v.rows, func(row Row) bool { return row.Path == path }); at >= 0 {
		v.Row = at
	}
}
