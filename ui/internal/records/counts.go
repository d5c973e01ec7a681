package records

import (
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/shell"
)

// counts remembers how many records match the filters that the panel asks about. They are
// counted beside the keys, one at a time, and show when they are known.
type counts struct {
	shell   *shell.Shell
	known   map[string]count
	version int
	busy    bool
}

type count struct{ records, version int }

// expire has each count taken again when it is next asked for. Until then the old one shows.
func (c *counts) expire() { c.version++ }

// of returns how many records match a filter, or 0 while that is not known.
func (c *counts) of(filter filter.Filter) int {
	last, ok := c.known[filter.String()]
	if version := c.version; !c.busy && (!ok || last.version != version) {
		c.busy = true
		c.shell.Start("", func(work *shell.Task) (func(), error) {
			matches, _ := c.shell.Store.Select(work, filter) // an aside: without it the panel says less
			return func() { c.known[filter.String()], c.busy = count{matches.Len(), version}, false }, nil
		})
	}
	return last.records
}
