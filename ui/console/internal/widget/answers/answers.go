// Package answers sets a document's answers side by side, with a row for each place where they
// differ. It imports no screen.
package answers

import (
	"cmp"
	"slices"
	"strconv"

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
	// Doubted is false where no expectation asks the answers to agree.
	Doubted bool
	// given holds, for each column, the index of its option.
	given []int
}

// column is the answers that agree everywhere.
type column struct {
	name  string
	count int
	value *tree.Node
	key   string
}

// View is the rows, with a cursor.
type View struct {
	widget.Cursor
	set     *expect.Set
	columns []column
	rows    []Row
	// drawn is how many columns had room.
	drawn int
}

// New compares a record's answer, as its model gave it, with the valid others of its document.
// now is the record's value, with any edit. It returns nil if they do not differ.
func New(record *store.Record, now *tree.Node, document []*store.Record, set *expect.Set) *View {
	v := &View{set: set}
	v.addAnswer(record, cmp.Or(store.Tree(store.Reading(record.Result)), now))
	for _, other := range document {
		if other.Number != record.Number && other.State != store.StateDiscarded && len(other.Faults) == 0 {
			v.addAnswer(other, store.Tree(other.Value()))
		}
	}
	slices.SortStableFunc(v.columns[1:], func(a, b column) int { return b.count - a.count })
	values := make([]*tree.Node, len(v.columns))
	for i, c := range v.columns {
		values[i] = c.value
	}
	if v.compare("", values, now); len(v.rows) == 0 {
		return nil
	}
	for i := range v.rows {
		row := &v.rows[i]
		row.Doubted = slices.ContainsFunc(record.Doubts, func(doubt expect.Doubt) bool { return store.PathsOverlap(doubt.Path, row.Path) })
	}
	v.Row = max(0, slices.IndexFunc(v.rows, func(row Row) bool { return row.Doubted }))
	return v
}

func (v *View) addAnswer(record *store.Record, value *tree.Node) {
	key := v.set.Key(value)
	if at := slices.IndexFunc(v.columns, func(c column) bool { return c.key == key }); at >= 0 {
		v.columns[at].count++
		return
	}
	v.columns = append(v.columns, column{cmp.Or(record.Model, "record "+strconv.Itoa(record.Number)), 1, value, key})
}

// compare adds the smallest places below path at which the columns' values differ.
func (v *View) compare(path string, values []*tree.Node, now *tree.Node) {
	const mostRows = 1000
	row := Row{Path: path}
	for i, value := range values {
		key := v.set.Key(value)
		at := slices.IndexFunc(row.Options, func(o Option) bool { return o.key == key })
		if at < 0 {
			at, row.Options = len(row.Options), append(row.Options, Option{Value: value, key: key, Chosen: key == v.set.Key(now.At(path))})
		}
		row.Options[at].Votes += v.columns[i].count
		row.given = append(row.given, at)
	}
	if len(row.Options) == 1 || len(v.rows) == mostRows {
		return
	}
	steps := sharedSteps(values)
	if steps == nil {
		v.rows = append(v.rows, row)
	}
	for _, step := range steps {
		inner := make([]*tree.Node, len(values))
		for i, value := range values {
			inner[i] = value.At(tree.Join("", step))
		}
		v.compare(tree.Join(path, step), inner, now)
	}
}

// sharedSteps returns the keys of values that are all objects, or the indexes of lists that
// all have one length. Other values can only be taken whole.
func sharedSteps(values []*tree.Node) (steps []string) {
	seen := map[string]bool{}
	for _, value := range values {
		if value == nil || value.Kind != values[0].Kind || value.Kind == tree.Array && len(value.Children) != len(values[0].Children) {
			return nil
		}
		for i := range value.Children {
			if step := value.Step(i); !seen[step] {
				seen[step], steps = true, append(steps, step)
			}
		}
	}
	return steps
}

// Len returns the number of rows.
func (v *View) Len() int { return len(v.rows) }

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
