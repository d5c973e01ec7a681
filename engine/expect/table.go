package expect

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Rows gives the rows of a reference list. A *Table is the plain case.
type Rows interface {
	// Table is called for each record, from any goroutine. After an error the record has a doubt that gives it.
	Table() (*Table, error)
}

// Table holds the rows of a reference list. Add them all before an engine uses it. Engines may then share it.
type Table struct {
	names   []string
	columns []texts
	// indexes holds a func() *index for each way in which a column is read.
	indexes sync.Map
}

// NewTable returns a table with no rows.
func NewTable(columns ...string) *Table {
	return &Table{names: columns, columns: make([]texts, len(columns))}
}

// Add adds a row, with a cell for each column in order. Cells that are left out are blank.
func (t *Table) Add(cells ...string) {
	for i := range t.columns {
		if i < len(cells) {
			t.columns[i].add(strings.TrimSpace(cells[i]))
		} else {
			t.columns[i].add("")
		}
	}
}

// Table returns t.
func (t *Table) Table() (*Table, error) { return t, nil }

// texts is a list of strings in one piece of memory, so that millions cost the collector nothing.
type texts struct {
	all  strings.Builder
	ends []int
}

func (t *texts) add(text string) {
	t.all.WriteString(text)
	t.ends = append(t.ends, t.all.Len())
}

func (t *texts) at(row int32) string {
	start := 0
	if row > 0 {
		start = t.ends[row-1]
	}
	return t.all.String()[start:t.ends[row]]
}

// reading is how the cells of a column become values of a field.
type reading struct {
	column  string
	shape   *schema.Shape
	rules   agree.Rules
	coercer coerce.Coercer
	// id is the same for two readings that give the same values, as under two versions of a schema.
	id string
}

func newReading(column string, shape *schema.Shape, rules agree.Rules, locale spelling.Locale) *reading {
	enum := tree.Node{Kind: tree.Array, Children: shape.Enum()}
	id := fmt.Sprintf("%q %v %d %q %s", column, locale, shape.Types(), shape.Format(), enum.JSON())
	return &reading{column, shape, rules, coerce.Coercer{Locale: locale}, id}
}

// valueOf gives a cell the field's type and spelling, as if a model had written it in quotes.
func (r *reading) valueOf(cell string) *tree.Node {
	value := &tree.Node{Kind: tree.String, Text: cell}
	if isPlainText := r.shape.Types()&schema.String != 0 && r.shape.Format() == "" && len(r.shape.Enum()) == 0; !isPlainText {
		r.coercer.Coerce(value, r.shape)
	}
	return value
}

// index finds the rows of a column by their keys.
type index struct {
	cells *texts
	keys  texts
	// byKey has the rows in the order of their keys.
	byKey []int32
	// These two are made for the first value that is missing. byEnding orders the keys from their ends.
	byEnding func() []int32
	allNames func() *spelling.Names
}

func (t *Table) index(r *reading) (*index, error) {
	build, found := t.indexes.Load(r.id)
	if !found {
		column := slices.Index(t.names, r.column)
		if column < 0 {
			return nil, fmt.Errorf("there is no column %q", r.column)
		}
		build, _ = t.indexes.LoadOrStore(r.id, sync.OnceValue(func() *index { return newIndex(&t.columns[column], r) }))
	}
	return build.(func() *index)(), nil
}

func newIndex(cells *texts, r *reading) *index {
	x := &index{cells: cells, keys: texts{ends: make([]int, 0, len(cells.ends))}}
	x.keys.all.Grow(cells.all.Len() + len(cells.ends))
	for row := range int32(len(cells.ends)) {
		x.keys.add(r.rules.Key(r.valueOf(cells.at(row)), r.shape))
	}
	x.byKey = x.sorted(strings.Compare)
	x.byEnding = sync.OnceValue(func() []int32 { return x.sorted(compareEndings) })
	x.allNames = sync.OnceValue(func() *spelling.Names { return x.namesOf(x.byKey) })
	return x
}

func (x *index) sorted(compare func(a, b string) int) []int32 {
	rows := make([]int32, len(x.keys.ends))
	for i := range rows {
		rows[i] = int32(i)
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(compare(x.keys.at(a), x.keys.at(b)), int(a-b)) })
	return rows
}

func compareEndings(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if order := cmp.Compare(a[len(a)-i], b[len(b)-i]); order != 0 {
			return order
		}
	}
	return len(a) - len(b)
}

// rowsWith returns the rows that have a key, in order. The caller must not change them.
func (x *index) rowsWith(key string) []int32 {
	rows := x.byKey[sort.Search(len(x.byKey), func(i int) bool { return x.keys.at(x.byKey[i]) >= key }):]
	if len(rows) > 1 && x.keys.at(rows[1]) != key {
		rows = rows[:1] // as it mostly is, which spares a second search
	}
	return rows[:sort.Search(len(rows), func(i int) bool { return x.keys.at(rows[i]) != key })]
}

// near returns the rows whose keys are like one, the nearest first. In a long list it compares only those that
// start or end most like it, since one slip leaves one end or the other whole.
func (x *index) near(key string) []int32 {
	const mostCompared, neighbours = 2000, 24
	if len(x.byKey) <= mostCompared {
		return nearest(key, x.byKey, x.allNames())
	}
	around := func(rows []int32, compare func(a, b string) int) []int32 {
		at := sort.Search(len(rows), func(i int) bool { return compare(x.keys.at(rows[i]), key) >= 0 })
		return rows[max(0, at-neighbours):min(len(rows), at+neighbours)]
	}
	rows := slices.Concat(around(x.byKey, strings.Compare), around(x.byEnding(), compareEndings))
	return nearest(key, rows, x.namesOf(rows))
}

func (x *index) namesOf(rows []int32) *spelling.Names {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = agree.TextOf(x.keys.at(row))
	}
	return spelling.NewNames(names)
}

func nearest(key string, rows []int32, names *spelling.Names) (near []int32) {
	for _, i := range names.Nearest(agree.TextOf(key)) {
		near = append(near, rows[i])
	}
	return near
}
