package store

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// reportEvery spaces the reports of a search, apart from that of its first matches.
const reportEvery = 50 * time.Millisecond

// Search is Select, but calls report with the matches so far while it reads through records
// for free text, an id, a column or data. It does not call report for a filter that the index answers.
func (s *Store) Search(ctx context.Context, where filter.Filter, report func(Selection, Progress)) (Selection, error) {
	q, err := Read(ctx, s, func(t *Tx) (query, error) { return t.query(where) })
	if err != nil {
		return q.candidates, err
	}
	return s.search(ctx, q, report)
}

// SelectAgain is Select for a filter that has been run before. It reads only the records in among, and
// takes it for no mistake that none of so few has a path.
func (s *Store) SelectAgain(ctx context.Context, where filter.Filter, among *roaring.Bitmap) (Selection, error) {
	q, err := Read(ctx, s, func(t *Tx) (query, error) { return t.query(where) })
	if err != nil {
		return q.candidates, err
	}
	q.candidates = q.candidates.Among(among)
	for _, data := range q.data {
		data.known.Store(true)
	}
	return s.search(ctx, q, func(Selection, Progress) {})
}

func (s *Store) search(ctx context.Context, q query, report func(Selection, Progress)) (Selection, error) {
	if len(q.unindexed)+len(q.data) == 0 {
		return q.candidates, nil
	}
	test := q.recordTest()
	found := roaring.New()
	progress := Progress{Total: int64(q.candidates.Len())}
	var reported time.Time
	for first, round := 0, chunkRecords*runtime.GOMAXPROCS(0); first < q.candidates.Len(); first += round {
		part := q.candidates.Slice(first, first+round)
		hits, err := s.searchInParallel(ctx, part, test)
		if err != nil {
			return Selection{}, err
		}
		firstMatches := found.IsEmpty() && !hits.IsEmpty()
		found.Or(hits)
		progress.Done, progress.Records = progress.Done+int64(part.Len()), index.Size(found)
		if firstMatches || time.Since(reported) >= reportEvery {
			report(Selection{records: found.Clone(), seen: q.candidates.seen}, progress)
			reported = time.Now()
		}
	}
	for _, data := range q.data {
		if err := data.checkFound(); err != nil && q.candidates.Len() > 0 {
			return Selection{}, err
		}
	}
	return Selection{records: found, seen: q.candidates.seen}, nil
}

// FirstMatches returns the matches that can be had at once, and whether those are all.
func (s *Store) FirstMatches(ctx context.Context, where filter.Filter) (matches Selection, complete bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	complete = true
	all, err := s.Search(ctx, where, func(found Selection, progress Progress) {
		if progress.Done < progress.Total {
			matches, complete = found, false
			cancel()
		}
	})
	if !complete {
		return matches, false, nil
	}
	return all, true, err
}

// recordTest is the part of a query that the index cannot answer.
type recordTest struct {
	needs   extent
	matches func(*Record) (bool, error)
}

func (q *query) recordTest() recordTest {
	matchesText := matcher(q.unindexed)
	if len(q.data) == 0 {
		return recordTest{wholeRecord, func(r *Record) (bool, error) { return matchesText(r), nil }}
	}
	needs := withoutSource
	if len(q.unindexed) > 0 {
		needs = wholeRecord
	}
	return recordTest{needs, func(r *Record) (bool, error) {
		text, err := r.valueText()
		if err != nil {
			return false, err
		}
		matches := true
		for _, data := range q.data {
			matches = data.matches(r, tree.RawOf(text)) && matches // each must see every record, to know whether its path is in any
		}
		return matches && matchesText(r), nil
	}}
}

// dataCondition is a condition on data, with what the stored schemas say of its path.
type dataCondition struct {
	filter.Condition
	test *filter.DataTest
	// profiles are those whose schemas may have the path. Other records have nothing there, not even null.
	profiles []ProfileID
	// known means that a schema names the path, or that a record was seen to have it.
	known atomic.Bool
}

// dataCondition refuses a condition that no stored schema could meet.
func (t *Tx) dataCondition(c filter.Condition) (*dataCondition, error) {
	data := &dataCondition{Condition: c, test: c.DataTest()}
	var mistake error
	for _, use := range t.SchemasOf(t.All()) {
		named, err := c.CheckAgainst(use.Root)
		if err == nil {
			data.profiles = append(data.profiles, use.ID)
			data.known.CompareAndSwap(false, named)
		} else if mistake == nil || named {
			mistake = err
		}
	}
	if data.profiles == nil {
		return data, mistake
	}
	return data, nil
}

func (d *dataCondition) matches(r *Record, value tree.Raw) bool {
	var allowed, present bool
	if value != "" && slices.Contains(d.profiles, r.Judgement().Profile) {
		allowed, present = d.test.Allows(value)
	}
	if present && !d.known.Load() {
		d.known.Store(true)
	}
	return allowed != d.Negated
}

// checkFound is for after a search: where the schemas leave a path open, only the records can show a misspelling.
func (d *dataCondition) checkFound() error {
	if d.known.Load() {
		return nil
	}
	return d.Mistake("no schema names %s, and none of these records has it; seam fields lists the paths", d.Name)
}

// searchInParallel gives each chunk of a selection a goroutine, and transactions of its own.
func (s *Store) searchInParallel(ctx context.Context, selection Selection, test recordTest) (*roaring.Bitmap, error) {
	group, ctx := errgroup.WithContext(ctx)
	var hits []*roaring.Bitmap
	for first := 0; first < selection.Len(); first += chunkRecords {
		numbers, found := selection.Slice(first, first+chunkRecords).Bitmap().Iterator(), roaring.New()
		hits = append(hits, found)
		group.Go(func() (err error) {
			for err == nil && numbers.HasNext() {
				err = s.View(ctx, func(t *Tx) error { return t.search(numbers, selection.seen, test, found) })
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	err := group.Wait()
	return roaring.FastOr(hits...), err
}

// search adds the matches among the next records of numbers to found.
func (t *Tx) search(numbers roaring.IntIterable, version int, test recordTest, found *roaring.Bitmap) error {
	r := new(Record)
	for size := 0; numbers.HasNext() && size < chunkBytes; {
		_, err := t.readRecord(r, int(numbers.Next()), version, test.needs)
		if errors.Is(err, ErrNoRecord) {
			continue
		} else if err != nil {
			return err
		}
		size += r.textSize()
		if matches, err := test.matches(r); err != nil {
			return err
		} else if matches {
			found.AddInt(r.Number)
		}
	}
	return nil
}

// matcher returns the test that a record meets all of the conditions.
func matcher(conditions []filter.Condition) func(*Record) bool {
	tests := make([]func(*Record) bool, len(conditions))
	for i, c := range conditions {
		switch {
		case c.Name == "":
			wanted := filter.NewPhrase(c.Values[0].Text)
			tests[i] = func(r *Record) bool { return r.mentions(wanted) }
		case c.Field() == filter.ID:
			tests[i] = func(r *Record) bool { return c.Allows(r.ID) }
		default:
			tests[i] = func(r *Record) bool { return c.AllowsCell(r.column(c.Name)) }
		}
	}
	return func(r *Record) bool {
		for i, test := range tests {
			if test(r) == conditions[i].Negated {
				return false
			}
		}
		return true
	}
}

// mentions looks in every text that a record holds, so that a purge by name misses nothing.
func (r *Record) mentions(p filter.Phrase) bool {
	return p.In(r.ID) || p.InJSON(r.Response.Text) || p.In(r.Source) || p.In(r.SourceName) || p.In(r.Note) || p.In(r.Response.Detail) ||
		p.InJSON(string(r.Edit)) || p.InJSON(string(r.Columns)) ||
		slices.ContainsFunc(r.Turns, func(turn reply.Turn) bool { return p.In(turn.Text) }) ||
		slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return p.InJSON(a.Response.Text) })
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
