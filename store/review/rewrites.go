package review

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// Rewrite is a change to one value, which stands for all those of a step that lose the same thing.
type Rewrite struct {
	// From and To are JSON, cut short if it is long. To is empty where the value is deleted.
	From, To string
	// Dropped holds the runs of words and figures of the old value that the new one lacks.
	Dropped []string
	// Count is how many it stands for. It is itself that of the earliest record.
	Count int
	// Distance is how far it is from the nearest of the reviewer's own changes. It is 0 if it loses the same thing.
	Distance int

	record int
	// outline is the old value without what is kept, and with anyFigure for each figure. Rewrites with
	// one outline lose the same thing: "310 (in thousands)" and "1,200 (in thousands)".
	outline string
}

// term is a figure, a word, or a symbol such as a currency's.
var term = regexp.MustCompile(`\pN+(?:[.,]\pN+)*|[\pL\pM]+|[\pS%]`)

var separators = strings.NewReplacer(".", "", ",", "")

// normalised returns a term without what another spelling of it may change.
func normalised(term string) string {
	if !isFigure(term) {
		return strings.ToLower(term)
	}
	return strings.Trim(separators.Replace(term), "0")
}

func isFigure(term string) bool { return strings.IndexFunc(term, unicode.IsNumber) == 0 }

// anyFigure is as long as a short word, so that a lost figure adds as much to a distance.
const anyFigure = "9999"

func rewriteOf(fix engine.Fix) Rewrite {
	const longest = 300
	r := Rewrite{Count: 1, From: tree.Shorten(string(fix.From), longest), To: tree.Shorten(string(fix.To), longest)}
	unclaimed := map[string]int{}
	for _, kept := range term.FindAllString(r.To, -1) {
		unclaimed[normalised(kept)]++
	}
	var outline []string
	runStart := -1
	for _, span := range term.FindAllStringIndex(r.From, -1) {
		text := r.From[span[0]:span[1]]
		key := normalised(text)
		if unclaimed[key] > 0 {
			unclaimed[key]--
			outline, runStart = append(outline, "·"), -1
			continue
		}
		if isFigure(text) {
			key = anyFigure
		}
		outline = append(outline, key)
		if runStart < 0 {
			runStart, r.Dropped = span[0], append(r.Dropped, "")
		}
		r.Dropped[len(r.Dropped)-1] = r.From[runStart:span[1]]
	}
	r.outline = strings.Join(outline, " ")
	return r
}

// Rewrites gathers what a step does to values, and keeps those that are least like the reviewer's
// own edit: they are where the step may be wrong.
type Rewrites struct {
	// own has the outlines of the reviewer's edit.
	own []string

	mu    sync.Mutex
	kept  []Rewrite
	total int
}

// NewRewrites starts from the reviewer's own edit of a value.
func NewRewrites(before, after json.RawMessage) *Rewrites {
	r := &Rewrites{}
	for _, fix := range Differences(before, after) {
		r.own = append(r.own, rewriteOf(fix).outline)
	}
	if len(r.own) == 0 {
		r.own = []string{""}
	}
	return r
}

// Observe takes one record's change. It may be called from several goroutines, as Decision.Observed does.
func (r *Rewrites) Observe(record int, before, after json.RawMessage) {
	for _, fix := range Differences(before, after) {
		if fix.From == nil {
			continue
		}
		next := rewriteOf(fix)
		next.record, next.Distance = record, math.MaxInt
		for _, own := range r.own {
			next.Distance = min(next.Distance, levenshtein.ComputeDistance(next.outline, own))
		}
		r.add(next)
	}
}

func (r *Rewrites) add(next Rewrite) {
	const mostKept = 6
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total++
	// The order is total, so an outline that has been pushed out never comes back with a short count.
	at, known := slices.BinarySearchFunc(r.kept, next, func(a, b Rewrite) int {
		return cmp.Or(b.Distance-a.Distance, strings.Compare(a.outline, b.outline))
	})
	switch {
	case !known:
		r.kept = slices.Insert(r.kept, at, next)
		r.kept = r.kept[:min(len(r.kept), mostKept)]
	case next.record < r.kept[at].record:
		next.Count += r.kept[at].Count
		r.kept[at] = next
	default:
		r.kept[at].Count++
	}
}

// LeastAlike returns a few rewrites, the least like the reviewer's first, and how many values changed in all.
func (r *Rewrites) LeastAlike() (rewrites []Rewrite, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.kept), r.total
}
