package bulk

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/widget"
)

// rewrite is one value that a step changes.
type rewrite struct {
	from, to string
	// dropped holds the runs of words and figures of the old value that the new one lacks.
	dropped []string
	// outline is the old value without what is kept, and with 9 for any figure. Rewrites with
	// one outline lose the same thing: "310 (in thousands)" and "1,200 (in thousands)".
	outline string
}

// term is a figure, a word, or a symbol such as a currency's.
var term = regexp.MustCompile(`\pN+(?:[.,]\pN+)*|[\pL\pM]+|[\pS%]`)

var separators = strings.NewReplacer(".", "", ",", "")

// essence leaves out what another spelling of a term may change.
func essence(term string) string {
	if !isFigure(term) {
		return strings.ToLower(term)
	}
	return strings.Trim(separators.Replace(term), "0")
}

func isFigure(term string) bool { return strings.IndexFunc(term, unicode.IsNumber) == 0 }

func rewriteOf(fix engine.Fix) rewrite {
	const longest = 300
	r := rewrite{from: tree.Shorten(string(fix.From), longest), to: tree.Shorten(string(fix.To), longest)}
	unclaimed := map[string]int{}
	for _, kept := range term.FindAllString(r.to, -1) {
		unclaimed[essence(kept)]++
	}
	var outline []string
	runStart := -1
	for _, span := range term.FindAllStringIndex(r.from, -1) {
		text := r.from[span[0]:span[1]]
		key := essence(text)
		if unclaimed[key] > 0 {
			unclaimed[key]--
			outline, runStart = append(outline, "·"), -1
			continue
		}
		if isFigure(text) {
			key = "9999" // a lost figure weighs as much as a word
		}
		if outline = append(outline, key); runStart < 0 {
			runStart, r.dropped = span[0], append(r.dropped, "")
		}
		r.dropped[len(r.dropped)-1] = r.from[runStart:span[1]]
	}
	r.outline = strings.Join(outline, " ")
	return r
}

// family is the rewrites with one outline, of which it shows that of the earliest record.
type family struct {
	rewrite
	record, count int
	// distance is how far its outline is from the nearest of the reviewer's own.
	distance int
}

// rewrites gathers what a step does to values, and keeps the families that are least like
// the reviewer's own edit: those are where the step may be wrong.
type rewrites struct {
	own []string

	mu       sync.Mutex
	families []family
	total    int
}

const mostFamilies = 6

func newRewrites(before, after json.RawMessage) *rewrites {
	r := &rewrites{}
	for _, fix := range review.Differences(before, after) {
		r.own = append(r.own, rewriteOf(fix).outline)
	}
	if len(r.own) == 0 {
		r.own = []string{""}
	}
	return r
}

// observe takes one record's change. It may be called from several goroutines.
func (r *rewrites) observe(record int, before, after json.RawMessage) {
	for _, fix := range review.Differences(before, after) {
		if fix.From != nil {
			r.add(family{rewrite: rewriteOf(fix), record: record, count: 1})
		}
	}
}

func (r *rewrites) add(next family) {
	next.distance = levenshtein.ComputeDistance(next.outline, r.own[0])
	for _, own := range r.own[1:] {
		next.distance = min(next.distance, levenshtein.ComputeDistance(next.outline, own))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total++
	// The order is total, so a family that has been pushed out never comes back with a short count.
	at, known := slices.BinarySearchFunc(r.families, next, func(a, b family) int {
		return cmp.Or(b.distance-a.distance, strings.Compare(a.outline, b.outline))
	})
	switch {
	case !known:
		r.families = slices.Insert(r.families, at, next)
		r.families = r.families[:min(len(r.families), mostFamilies)]
	case next.record < r.families[at].record:
		next.count += r.families[at].count
		r.families[at] = next
	default:
		r.families[at].count++
	}
}

// rows lists the families, one to a row.
func (r *rewrites) rows() []paint.Line {
	const widestValue = 26
	if r.total == 0 {
		return nil
	}
	rows, rest := []paint.Line{nil, paint.In(paint.Muted, "The least like yours first:")}, r.total
	for _, f := range r.families {
		ink := paint.Muted
		if f.distance > 0 {
			ink = paint.Warn
		}
		row := paint.In(ink|paint.Bold, phrase.Padded(f.count))
		if f.count > 1 {
			row = row.Add(paint.Muted, "like ")
		}
		row = row.Join("", widget.Value([]byte(paint.Middle(f.from, widestValue))))
		if f.to == "" {
			row = row.Add(ink, " is deleted")
		} else {
			row = row.Add(paint.Muted, " → ").Join("", widget.Value([]byte(paint.Middle(f.to, widestValue))))
			if len(f.dropped) > 0 {
				row = row.Add(ink, "  drops ").Add(ink|paint.Bold, paint.Middle(strings.Join(f.dropped, " … "), 2*widestValue))
			}
		}
		rows, rest = append(rows, row), rest-f.count
	}
	if rest > 0 {
		rows = append(rows, paint.In(paint.Muted, phrase.Padded(rest)+"more, which are closer to yours"))
	}
	return rows
}
