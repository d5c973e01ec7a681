package expect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// List is a reference list. The values at its paths must stand together in one of its rows.
type List struct {
	// Match gives the column for each path.
	Match map[string]string `json:"match" toml:"match"`
	// Rows is what the engine reads. The other fields tell the program where to get them.
	Rows Rows `json:"-" toml:"-"`

	// File is as seam.toml spells it, and Path is where that led.
	File     string `json:"file" toml:"file"`
	Path     string `json:"path,omitempty" toml:"-"`
	Sheet    string `json:"sheet,omitempty" toml:"sheet,omitempty"`
	Encoding string `json:"encoding,omitempty" toml:"encoding,omitempty"`
}

// isWrittenAs ignores Path, so that a move changes no expectation.
func (l List) isWrittenAs(other List) bool {
	return l.File == other.File && l.Sheet == other.Sheet && l.Encoding == other.Encoding && maps.Equal(l.Match, other.Match)
}

// listed is one of InList.
type listed struct {
	name string
	rows Rows
	// paths are in the schema's order, and readings has one for each.
	paths    []tree.Path
	readings []*reading
	// item leads to each item that has a row of its own, or is the whole value.
	item tree.Path
}

func (s *Set) compileList(name string, list List, locale string) (listed, error) {
	l, key := listed{name: name, rows: list.Rows}, "in_list."+name
	if len(list.Match) == 0 {
		return l, fmt.Errorf(`expect.%s needs a column for each path, as in match = { "/vendor" = "name" }`, key)
	}
	conventions, err := spelling.ParseLocale(locale)
	if err != nil {
		return l, err
	}
	fields := schema.Fields(s.shape).List()
	place := func(pointer string) int {
		return slices.IndexFunc(fields, func(f *schema.Field) bool { return f.Path.Overlaps(tree.Path(pointer)) })
	}
	inOrder := func(a, b string) int { return cmp.Or(place(a)-place(b), strings.Compare(a, b)) }
	for _, pointer := range slices.SortedFunc(maps.Keys(list.Match), inOrder) {
		path, shape, err := s.lookUp(key, pointer)
		switch item := path.Item(); {
		case err != nil:
			return l, err
		case shape.Types()&^(schema.Array|schema.Object|schema.Null) == 0:
			return l, fmt.Errorf("expect.%s: %s holds several values, and a cell holds one; name those within it, as in %s/*", key, pointer, pointer)
		case l.item.Contains(item):
			l.item = item
		case !item.Contains(l.item):
			return l, fmt.Errorf("expect.%s: the items of %s and %s do not pair up; give each a list of its own", key, l.item, item)
		}
		l.paths, l.readings = append(l.paths, path), append(l.readings, newReading(list.Match[pointer], shape, s.rules, conventions))
	}
	return l, nil
}

// ReadLists makes each list ready, which otherwise waits for the first record that needs it.
// Its error is that of a list which cannot be read.
func (s *Set) ReadLists() error {
	for _, l := range s.lists {
		if err := l.read(); err != nil {
			return err
		}
	}
	return nil
}

func (l *listed) read() error {
	table, err := l.rows.Table()
	if err == nil {
		var columns errgroup.Group
		for _, r := range l.readings {
			columns.Go(func() error {
				_, err := table.index(r)
				return err
			})
		}
		err = columns.Wait()
	}
	if err != nil {
		return fmt.Errorf("the list %s: %w", l.name, err)
	}
	return nil
}

// checkRows refuses what can be known to be wrong without reading a file.
func (l *listed) checkRows() error {
	if l.rows == nil {
		return errors.New("the list " + l.name + " has no rows")
	}
	if _, isAtHand := l.rows.(*Table); isAtHand {
		return l.read()
	}
	return nil
}

// forItems returns the list for one item of a value that is a list, if all its paths lie in that.
func (l listed) forItems() (_ listed, ok bool) {
	l.paths = slices.Clone(l.paths)
	for i, path := range l.paths {
		first, rest := path.Cut()
		if first != tree.Wildcard {
			return l, false
		}
		l.paths[i] = rest
	}
	_, l.item = l.item.Cut()
	return l, true
}

// sought is a value that a row must have.
type sought struct {
	*reading
	value *tree.Node
	// holder leads to the item or the record that has the value, and within from there to the value.
	holder tree.Route
	within tree.Path
	key    string
	index  *index
	// rows are those that have it.
	rows []int32
}

func (s *sought) isIn(row int32) bool { return s.index.keys.at(row) == s.key }

// testList reports whether the record had any value to look up.
func (c *check) testList(l *listed) (isTested bool) {
	isKnown := c.earlier.value != nil && Unchanged(c.earlier.value, c.root, l.paths...)
	hasItems := false
	test := func(_ *tree.Node, item tree.Route) bool {
		values := c.valuesOf(l, item)
		if len(values) > 0 && !isKnown {
			c.lookUp(l, values)
		}
		hasItems, isTested = true, isTested || len(values) > 0
		return true
	}
	l.item.Visit(c.root, c.route[:0], test)
	if !hasItems {
		test(nil, nil) // the values outside the items
	}
	if isKnown {
		for _, doubt := range c.earlier.doubts {
			if doubt.Kind == NotInList && doubt.Name == l.name {
				c.doubts = append(c.doubts, doubt)
			}
		}
	}
	return isTested
}

// valuesOf returns the values of one item, with those around it. It leaves out those that say nothing.
func (c *check) valuesOf(l *listed, item tree.Route) []sought {
	values := make([]sought, 0, len(l.paths))
	for i, path := range l.paths {
		depth := strings.Count(string(path.Item()), "/")
		if depth > len(item) {
			continue
		}
		s := sought{reading: l.readings[i], holder: item[:depth], within: path[len(path.Item()):]}
		holder := c.root
		for _, child := range s.holder {
			holder = &holder.Children[child]
		}
		s.value = holder.At(string(s.within))
		s.key = s.rules.Key(s.value, s.shape)
		if s.key != "" {
			values = append(values, s)
		}
	}
	return values
}

// fewRows is how many rows a value may have and still say which ones are meant, as a vendor does and a currency does not.
const fewRows = 16

func (c *check) lookUp(l *listed, values []sought) {
	table, err := l.rows.Table()
	for i := 0; i < len(values) && err == nil; i++ {
		values[i].index, err = table.index(values[i].reading)
	}
	if err != nil {
		c.addOnce(Doubt{Kind: NotInList, Name: l.name, Message: fmt.Sprintf("the list %s: %v", l.name, err)})
		return
	}
	var known []*sought
	for i := range values {
		s := &values[i]
		s.rows = s.index.rowsWith(s.key)
		if len(s.rows) > 0 {
			known = append(known, s)
		}
	}
	if len(known) == 0 {
		c.addUnknown(l, values)
		return
	}
	slices.SortStableFunc(known, func(a, b *sought) int { return max(len(a.rows), fewRows) - max(len(b.rows), fewRows) })
	if len(known) == len(values) && slices.ContainsFunc(known[0].rows, hasAll(known[1:])) {
		return
	}
	// The rows that are meant are those of the most telling value, narrowed by each other that leaves some.
	rows, together := known[0].rows, known[:1:1]
	for _, s := range known[1:] {
		if fewer := only(rows, s.isIn); len(fewer) > 0 {
			rows, together = fewer, append(together, s)
		}
	}
	for i := range values {
		if s := &values[i]; !slices.Contains(together, s) {
			c.addMismatch(l, s, together, rows)
		}
	}
}

func hasAll(values []*sought) func(row int32) bool {
	return func(row int32) bool {
		return !slices.ContainsFunc(values, func(s *sought) bool { return !s.isIn(row) })
	}
}

func only(rows []int32, wanted func(int32) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !wanted(row) })
}

// addUnknown doubts the first of some values, none of which is in any row.
func (c *check) addUnknown(l *listed, values []sought) {
	first := &values[0]
	doubt := Doubt{Kind: NotInList, Name: l.name, Path: c.pointerOf(first), Message: Shown(first.value) + " is not in the list " + l.name}
	for i := range values[1:] {
		doubt.Message += ", nor is " + c.named(&values[1+i])
	}
	if len(c.doubts) < mostWithChoices {
		c.offerRows(&doubt, first, first.index.near(first.key))
	}
	c.addOnce(doubt)
}

// addMismatch doubts a value that is in none of the rows which have some others together.
func (c *check) addMismatch(l *listed, s *sought, together []*sought, rows []int32) {
	where := "is not in the list"
	if len(s.rows) > 0 {
		where = "is in another row of the list"
	}
	var known []string
	for _, other := range together {
		known = append(known, c.named(other))
	}
	doubt := Doubt{Kind: NotInList, Name: l.name, Path: c.pointerOf(s)}
	doubt.Message = fmt.Sprintf("%s %s %s; %s is known, but with %s", Shown(s.value), where, l.name, strings.Join(known, " with "), s.cellsOf(rows))
	switch {
	case len(c.doubts) >= mostWithChoices:
	case len(rows) <= fewRows:
		c.offerRows(&doubt, s, slices.Concat(nearest(s.key, rows, s.index.namesOf(rows)), rows))
	default:
		c.offerRows(&doubt, s, only(s.index.near(s.key), hasAll(together)))
	}
	c.addOnce(doubt)
}

// cellsOf says what some rows have in the value's column.
func (s *sought) cellsOf(rows []int32) string {
	const mostNamed = 2
	var cells []string
	for _, row := range rows {
		cell := "no " + s.column
		if text := s.index.cells.at(row); text != "" {
			cell = Shown(s.valueOf(text))
		}
		if slices.Contains(cells, cell) {
			continue
		}
		if len(cells) == mostNamed {
			return strings.Join(cells, ", ") + " or others"
		}
		cells = append(cells, cell)
	}
	return strings.Join(cells, " or ")
}

func (c *check) offerRows(doubt *Doubt, s *sought, rows []int32) {
	const mostChoices = 3
	for i := 0; i < len(rows) && len(doubt.Choices) < mostChoices; i++ {
		if cell := s.index.cells.at(rows[i]); cell != "" {
			c.offer(doubt, s.valueOf(cell))
		}
	}
}

func (c *check) pointerOf(s *sought) string { return s.holder.Pointer(c.root) + string(s.within) }

func (c *check) named(s *sought) string { return c.pointerOf(s) + " " + Shown(s.value) }

// addOnce is for a doubt that each item of a list may raise about one value outside them.
func (c *check) addOnce(doubt Doubt) {
	if id := [2]string{doubt.Name, doubt.Path}; !c.unlisted[id] {
		if c.unlisted == nil {
			c.unlisted = map[[2]string]bool{}
		}
		c.doubts, c.unlisted[id] = append(c.doubts, doubt), true
	}
}
