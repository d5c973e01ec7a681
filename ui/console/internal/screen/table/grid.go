package table

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

// grid is the columns: which are shown, how wide, and which has the cursor. The first, the id, never scrolls away.
type grid struct {
	all, shown []table.Column
	rows       []table.Row
	// opened holds the user's choice for each list of objects.
	opened, hidden map[string]bool
	sizes          map[string]*size
	// at is the index in shown of the cursor's column, and left that of the first after the id that is in view.
	at, left int
	// placed is where the columns were last drawn.
	placed []placed
}

// size is what a column's cells need. It never shrinks, so that the columns stay put.
type size struct {
	width   int
	hasText bool
	// measured means that it has seen the present rows.
	measured bool
}

type placed struct {
	index int
	// area has the heading in its first row.
	area paint.Area
}

func newGrid() grid {
	return grid{opened: map[string]bool{}, hidden: map[string]bool{}, sizes: map[string]*size{}, at: 1}
}

func (g *grid) current() table.Column { return g.shown[g.at] }

// take takes rows that have just been read, and keeps the cursor in its column.
func (g *grid) take(columns []table.Column, rows []table.Row) {
	g.all, g.rows = columns, rows
	for _, size := range g.sizes {
		size.measured = false
	}
	name := ""
	if g.at < len(g.shown) {
		name = g.current().Name
	}
	g.arrange(name)
}

// reveal puts the cursor in the column of a path, even if that is hidden or in a closed list.
func (g *grid) reveal(path string) {
	delete(g.hidden, path)
	for list, inList := listOf(path); inList; list, inList = listOf(list) {
		g.opened[list] = true
	}
	g.arrange(path)
}

// listOf returns the innermost list whose items hold a column: /lines for /lines/*/qty.
func listOf(name string) (list string, inList bool) {
	return strings.CutSuffix(string(tree.Path(name).Item()), "/"+tree.Wildcard)
}

// arrange works out the columns to show, and puts the cursor on the first at or inside a name.
func (g *grid) arrange(name string) {
	g.shown = nil
	var add func(columns []table.Column)
	add = func(columns []table.Column) {
		data := slices.DeleteFunc(slices.Clone(columns), func(c table.Column) bool { return !c.IsData() })
		for _, column := range columns {
			opened, chosen := g.opened[column.Name]
			// A list that is all there is to see starts open.
			if column.Inside != nil && (opened || !chosen && len(data) == 1) {
				add(column.Inside)
			} else if !g.hidden[column.Name] {
				g.shown = append(g.shown, column)
			}
		}
	}
	add(g.all)
	isAtName := func(c table.Column) bool { return strings.HasPrefix(c.Name+"/", name+"/") }
	if i := slices.IndexFunc(g.shown, isAtName); i >= 0 {
		g.at = i
	}
	g.move(0)
}

func (g *grid) move(columns int) { g.at = max(0, min(g.at+columns, len(g.shown)-1)) }

// toggle opens the list under the cursor, or closes the one that it is in, and reports whether there was one.
func (g *grid) toggle() bool {
	column := g.current()
	list := column.Name
	if column.Inside == nil {
		end := strings.LastIndex(list, "/*/")
		if end < 0 {
			return false
		}
		list = list[:end]
	}
	g.opened[list] = column.Inside != nil
	g.arrange(list)
	return true
}

func (g *grid) hide() bool {
	if g.at == 0 {
		return false
	}
	g.hidden[g.current().Name] = true
	g.arrange(g.current().Name)
	return true
}

func (g *grid) unhide() {
	clear(g.hidden)
	g.arrange(g.current().Name)
}

// point moves the cursor to the column at a cell of the screen, and reports whether that is its heading.
func (g *grid) point(x, y int) (onHeading bool) {
	for _, p := range g.placed {
		if _, row, inside := p.area.Locate(x, y); inside && p.index < len(g.shown) {
			g.at = p.index
			return row == 0
		}
	}
	return false
}

func (g *grid) sizeOf(column *table.Column) *size {
	if g.sizes[column.Name] == nil {
		g.sizes[column.Name] = &size{}
	}
	size := g.sizes[column.Name]
	for i := 0; !size.measured && i < len(g.rows); i++ {
		values := shownValues(column, &g.rows[i])
		size.width = max(size.width, cell(values).Width())
		// What a reject has in place of a number does not make a column of text.
		size.hasText = size.hasText || len(values) > 0 && g.rows[i].Fault == "" && (len(values) > 1 || values[0].Kind != tree.Number)
	}
	size.measured = true
	return size
}

// mostShown is the most values that a cell, or the pane below, has room for.
const mostShown = 50

func shownValues(column *table.Column, row *table.Row) []*tree.Node {
	return column.FirstValues(row, mostShown)
}

// cell returns values as they stand in a column, where text needs no quotes.
func cell(values []*tree.Node) (line paint.Line) {
	const mostValues, longest = 24, 240
	for _, value := range values[:min(len(values), mostValues)] {
		shown := valueview.Summary(value)
		if value.Kind == tree.String && strings.TrimSpace(value.Text) != "" {
			shown = paint.In(paint.Plain, tree.Shorten(value.Text, longest))
		} else if value.Kind == tree.Array {
			shown = paint.In(paint.Muted, phrase.Plural(len(value.Children), "item"))
		}
		line = line.Join(" · ", shown)
	}
	if len(values) > mostValues {
		line = line.Add(paint.Muted, " …")
	}
	return line
}
