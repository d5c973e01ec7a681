package input

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/seam/seam/store/input/paper"
)

// notes are what decoding and judging found that is not about any one item.
type notes struct {
	// unmatched counts the items that Options.Requests has no request for.
	unmatched int
	// guessed is a column that was taken for the response, though its name could mean something else.
	guessed string
	// passed means that some response was not a reject.
	passed bool
	// ambiguous is the first doubt about which column holds the response.
	ambiguous error
	// fileNames counts the sources that are names of files, with no folder to find them in. fileName is the first.
	fileNames int
	fileName  string
	// keptSources counts the items that have no file in Options.Sources, but a source of their own.
	keptSources int
	// garbled counts the items whose document may be garbled. garbledName is the first.
	garbled     int
	garbledName string
}

// tally gathers what is worth telling the user about an input as a whole.
type tally struct {
	notes
	items, unreadable int
	// mutex guards remarks, which the splitter adds to.
	mutex   sync.Mutex
	remarks []string
}

func (t *tally) add(items, unreadable int, more notes) {
	t.items += items
	t.unreadable += unreadable
	t.unmatched, t.keptSources = t.unmatched+more.unmatched, t.keptSources+more.keptSources
	t.garbled, t.garbledName = t.garbled+more.garbled, cmp.Or(t.garbledName, more.garbledName)
	t.guessed, t.passed = cmp.Or(t.guessed, more.guessed), t.passed || more.passed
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
	switch fresh := len(in.resumed)+len(in.later) == 0; {
	case t.items == 0 && fresh:
		remarks = append(remarks, in.Name+" holds no responses")
	case t.items == t.unreadable && fresh && in.options.Format != Raw:
		remarks = append(remarks, in.Name+": no line could be read; if the whole input is one response, use --raw")
	case t.guessed != "" && !t.passed:
		remarks = append(remarks, fmt.Sprintf("%s: the responses were taken from %q, and all are rejects; --response-field names another column", in.Name, t.guessed))
	}
	if t.unmatched > 0 {
		remarks = append(remarks, fmt.Sprintf("%s: --requests has no request for %d of %d responses", in.Name, t.unmatched, t.items))
	}
	if t.keptSources > 0 {
		remarks = append(remarks, fmt.Sprintf("%s: --sources has no file for %d of %d responses, which keep the source that they came with", in.Name, t.keptSources, t.items))
	}
	if t.garbled > 0 {
		remarks = append(remarks, fmt.Sprintf("%s: %s %s (%d of %d responses have such a source)", in.Name, t.garbledName, paper.GarbledAdvice, t.garbled, t.items))
	}
	return remarks
}
