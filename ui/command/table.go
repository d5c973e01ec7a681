package command

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/ui/internal/safe"
)

// maxPadding keeps one long cell from pushing a whole column off the screen.
const maxPadding = 40

// table aligns cells by their width on a terminal, which text/tabwriter does not know.
type table struct {
	page   *page
	right  []bool
	widths []int
	rows   [][]string
}

// table starts a table. A heading that starts with > is that of a column of figures.
func (p *page) table(headings ...string) *table {
	t := &table{page: p, right: make([]bool, len(headings)), widths: make([]int, len(headings))}
	for i := range headings {
		headings[i], t.right[i] = strings.CutPrefix(headings[i], ">")
	}
	t.row(headings...)
	return t
}

func (t *table) row(cells ...string) {
	for i := range cells {
		cells[i] = safe.Line(cells[i])
		t.widths[i] = max(t.widths[i], min(ansi.StringWidth(cells[i]), maxPadding))
	}
	t.rows = append(t.rows, cells)
}

// write writes the rows that it has been given since it last wrote. On a terminal, each is
// cut to one line.
func (t *table) write() {
	for _, cells := range t.rows {
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(0, t.widths[i]-ansi.StringWidth(cell)))
			cells[i] = cell + padding
			if t.right[i] {
				cells[i] = padding + cell
			}
		}
		line := strings.TrimRight(strings.Join(cells, "  "), " ")
		if t.page.width > 0 {
			line = ansi.Truncate(line, t.page.width, "…")
		}
		fmt.Fprintln(t.page.out, line)
	}
	t.rows = t.rows[:0]
}
