package store

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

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
	for first, round := 0, chunkRecords*runtime.GOMAXPROCS(0); first < q.candidates.Len(); first += round {
		part := q.candidates.Slice(first, first+round)
		hits, err := s.searchInParallel(ctx, part, matches)
		if err != nil {
			return Selection{}, err
		}
		firstMatches := found.IsEmpty() && !hits.IsEmpty()
		found.Or(hits)
		progress.Done, progress.Records = progress.Done+int64(part.Len()), size(found)
		if firstMatches || time.Since(reported) >= reportEvery {
			report(Selection{found.Clone(), q.candidates.seen}, progress)
			reported = time.Now()
		}
	}
	return Selection{found, q.candidates.seen}, nil
}

// searchInParallel gives each chunk of a selection a goroutine, and transactions of its own.
func (s *Store) searchInParallel(ctx context.Context, selection Selection, matches func(*Record) bool) (*roaring.Bitmap, error) {
	group, ctx := errgroup.WithContext(ctx)
	var hits []*roaring.Bitmap
	for first := 0; first < selection.Len(); first += chunkRecords {
		numbers, found := selection.Slice(first, first+chunkRecords).bitmap().Iterator(), roaring.New()
		hits = append(hits, found)
		group.Go(func() (err error) {
			for err == nil && numbers.HasNext() {
				err = s.file.view(ctx, func(t *txn) error { return t.search(numbers, selection.seen, matches, found) })
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	err := group.Wait()
	return roaring.FastOr(hits...), err
}

// search adds the matches among the next records of numbers to found. It leaves their results
// undecoded, as no condition looks there.
func (t *txn) search(numbers roaring.IntIterable, version int, matches func(*Record) bool, found *roaring.Bitmap) error {
	for size := 0; numbers.HasNext() && size < chunkBytes; {
		r, err := t.decodeRecord(int(numbers.Next()), version, (*decoder).recordText)
		if errors.Is(err, ErrNoRecord) {
			continue
		} else if err != nil {
			return err
		}
		if size += r.textSize(); matches(r) {
			found.AddInt(r.Number)
		}
	}
	return nil
}

// matcher returns the test that a record meets all of the conditions.
func matcher(conditions []condition) func(*Record) bool {
	tests := make([]func(*Record) bool, len(conditions))
	for i, c := range conditions {
		switch {
		case c.name == "":
			wanted := newPhrase(c.values[0].text)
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
func (r *Record) mentions(p phrase) bool {
	return p.in(r.ID) || p.inJSON(r.Response.Text) || p.in(r.Source) || p.in(r.Note) || p.in(r.Response.Detail) ||
		p.inJSON(string(r.Edit)) || p.inJSON(string(r.Columns)) ||
		slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return p.inJSON(a.Response.Text) })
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
