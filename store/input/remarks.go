package input

import (
	"fmt"
	"slices"
	"sync"
)

// tally gathers what is worth telling the user about an input as a whole.
type tally struct {
	items, unreadable, unmatched int
	// mutex guards remarks, which the splitter adds to.
	mutex   sync.Mutex
	remarks []string
}

func (t *tally) add(items, unreadable, unmatched int) {
	t.items += items
	t.unreadable += unreadable
	t.unmatched += unmatched
}

func (t *tally) remark(format string, args ...any) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.remarks = append(t.remarks, fmt.Sprintf(format, args...))
}

// Remarks returns whole messages for the user about the input. Call it after Judge.
func (in *Input) Remarks() []string {
	t := &in.tally
	t.mutex.Lock()
	defer t.mutex.Unlock()
	remarks := slices.Clone(t.remarks)
	switch fresh := len(in.resumed) == 0; {
	case t.items == 0 && fresh:
		remarks = append(remarks, in.Name+" holds no responses")
	case t.items == t.unreadable && fresh && in.options.Format != Raw:
		remarks = append(remarks, in.Name+": no line could be read; if the whole input is one response, use --raw")
	}
	if t.unmatched > 0 {
		remarks = append(remarks, fmt.Sprintf("%s: --requests has no request for %d of %d responses", in.Name, t.unmatched, t.items))
	}
	return remarks
}
