package store

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
)

// reportEvery spaces the reports of a search, apart from that of its first matches.
const reportEvery = 50 * time.Millisecond

// Search is Select, but calls report with the matches so far while it reads through records
// for free text, an id or a column. It does not call report for a filter that the index answers.
func (s *Store) Search(ctx context.Context, filter Filter, report func(Selection, Progress)) (Selection, error) {
	q, err := read(ctx, s, func(t *txn) (query, error) { return t.query(filter) })
	if err != nil || len(q.unindexed) == 0 {
		return q.candidates, err
	}
	matches := matcher(q.unindexed)
	found := roaring.New()
	progress := Progress{Total: int64(q.candidates.Len())}
	var reported time.Time
	for chunk, err := range s.chunks(ctx, q.candidates, q.candidates.seen) {
		hits := make([]bool, len(chunk))
		if err == nil {
			err = inParallel(ctx, len(chunk), func(i int) error { hits[i] = matches(chunk[i]); return nil })
		}
		if err != nil {
			return Selection{}, err
		}
		firstMatches := found.IsEmpty() && slices.Contains(hits, true)
		for i, hit := range hits {
			if hit {
				found.AddInt(chunk[i].Number)
			}
		}
		progress.Done, progress.Records = progress.Done+int64(len(chunk)), size(found)
		if firstMatches || time.Since(reported) >= reportEvery {
			report(Selection{found.Clone(), q.candidates.seen}, progress)
			reported = time.Now()
		}
	}
	return Selection{found, q.candidates.seen}, nil
}

// matcher returns the test that a record meets all of the conditions.
func matcher(conditions []condition) func(*Record) bool {
	tests := make([]func(*Record) bool, len(conditions))
	for i, c := range conditions {
		switch {
		case c.name == "":
			wanted := strings.ToLower(c.values[0].text)
			tests[i] = func(r *Record) bool { return r.mentions(wanted) }
		case c.field() == fieldID:
			tests[i] = func(r *Record) bool { return c.allows(r.ID) }
		default:
			tests[i] = func(r *Record) bool { return c.allowsCell(r.column(c.name)) }
		}
	}
	return func(r *Record) bool {
		for i, test := range tests {
			if test(r) == conditions[i].negated {
				return false
			}
		}
		return true
	}
}

// mentions looks in every text that a record holds, so that a purge by name misses nothing.
func (r *Record) mentions(lowerCase string) bool {
	in := func(text string) bool { return strings.Contains(strings.ToLower(text), lowerCase) }
	inJSON := func(text string) bool { return in(text) || in(unescape(text)) }
	return in(r.ID) || inJSON(r.Response.Text) || in(r.Source) || in(r.Note) || in(r.Response.Detail) ||
		inJSON(string(r.Edit)) || inJSON(string(r.Columns)) ||
		slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return inJSON(a.Response.Text) })
}

func (c *condition) allows(text string) bool {
	return slices.ContainsFunc(c.values, func(value pattern) bool { return value.matches(text) })
}

// allowsCell matches a list if any item matches.
func (c *condition) allowsCell(cell *tree.Node) bool {
	switch {
	case cell == nil:
		return false
	case cell.Kind == tree.String:
		return c.allows(cell.Text)
	case cell.Kind == tree.Array && slices.ContainsFunc(cell.Children, func(item tree.Node) bool { return c.allowsCell(&item) }):
		return true
	default:
		return c.allows(string(cell.JSON()))
	}
}

// column returns the column of that name or, failing that, what the name leads to as a dotted path.
func (r *Record) column(name string) *tree.Node {
	columns := r.columns()
	if cell := columns.Member(name); cell != nil {
		return cell
	}
	pointer := ""
	for step := range strings.SplitSeq(name, ".") {
		pointer = tree.Join(pointer, step)
	}
	return columns.At(pointer)
}

var unicodeEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)

// unescape spells out the \u escapes of text that may not be JSON, so that Müller finds M\u00fcller.
// It returns "" if there are none.
func unescape(text string) string {
	if !strings.Contains(text, `\u`) {
		return ""
	}
	return unicodeEscapes.ReplaceAllStringFunc(text, func(escapes string) string {
		var decoded string
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &decoded) // the pattern admits only valid escapes
		return decoded
	})
}
