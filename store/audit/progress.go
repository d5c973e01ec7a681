package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/stats"
	"github.com/seam/seam/store/report"
)

// Progress is how far an audit has come, and what it shows.
type Progress struct {
	Audit int `json:"audit"`
	// Where is the filter that gave the population. A purge of any of its records erases it.
	Where      string `json:"where,omitempty"`
	Population int    `json:"population"`
	// Checked and Wrong count only the unbroken run from the start of the order.
	Checked int `json:"checked"`
	Wrong   int `json:"wrong"`
	// MostWrong is the most records that can be false, with 95% confidence, and UpperBound is their share.
	UpperBound float64 `json:"upper_bound"`
	MostWrong  int     `json:"most_wrong"`
	// Next is the record to judge, or 0 if all have been.
	Next int `json:"next,omitempty"`
	// Goal is a round share under UpperBound, which More records without an error would show. It is 0 if there is none.
	Goal float64 `json:"goal,omitempty"`
	More int     `json:"more,omitempty"`
	// Waiting counts the findings that lie past Next, and do not count yet.
	Waiting int `json:"waiting,omitempty"`
	// Assumed counts the records that the sample has passed with no finding, as they were purged or it was undone.
	// The bound takes them as wrong.
	Assumed int `json:"assumed,omitempty"`
	// Purged counts the records of the population that are no longer stored.
	Purged int `json:"purged,omitempty"`
}

// run is the unbroken run of records from the start of an audit's order that count towards its bound.
type run struct {
	checked, wrong, assumed *roaring.Bitmap
	// next is the first record that waits for a finding, or 0.
	next int
}

// ProgressOf reads an audit by its number, or the latest for 0. It is quick enough to call after each key.
func ProgressOf(ctx context.Context, s *store.Store, number int) (Progress, error) {
	return store.Read(ctx, s, func(t *store.Tx) (Progress, error) {
		e, err := readEvidence(t, number)
		if err != nil {
			return Progress{}, err
		}
		r, err := e.run()
		if err != nil {
			return Progress{}, err
		}
		return e.progress(r), nil
	})
}

func (e *evidence) run() (run, error) {
	r := run{checked: roaring.New(), wrong: roaring.New(), assumed: roaring.New()}
	// Lost records count only once the sample goes past them, so that a purge leaves the bound as it was.
	var gap []uint32
	for number := range e.order() {
		v, err := e.verdict(number)
		if err != nil {
			return r, err
		}
		if r.next == 0 && v != right && v != wrong && e.stored.ContainsInt(number) {
			r.next = number
		}
		switch v {
		case unjudged:
			return r, nil
		case lost:
			gap = append(gap, uint32(number))
			continue
		case withdrawn:
			r.assumed.AddInt(number)
		case wrong:
			r.wrong.AddInt(number)
			r.checked.AddInt(number)
		case right:
			r.checked.AddInt(number)
		}
		r.assumed.AddMany(gap)
		gap = nil
	}
	return r, nil
}

func (e *evidence) progress(r run) Progress {
	p := Progress{
		Audit: e.number, Where: e.tx.Event(e.Event).Detail, Population: index.Size(e.population),
		Checked: index.Size(r.checked), Wrong: index.Size(r.wrong), Assumed: index.Size(r.assumed), Next: r.next,
		Waiting: index.Size(roaring.AndNot(roaring.Or(e.foundRight, e.foundWrong), r.checked)),
		Purged:  index.Size(roaring.AndNot(e.population, e.stored)),
	}
	p.bound()
	if p.Next == 0 {
		p.Goal, p.More = 0, 0 // what is left has been purged
	}
	return p
}

// goals are the shares that people quote, in ten-thousandths.
var goals = []int{5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2, 1}

// Outlook returns the progress of an audit of so many records before any is checked.
func Outlook(population int) Progress {
	p := Progress{Population: population}
	p.bound()
	return p
}

func (p *Progress) bound() {
	// With few checked, the nearest goal is too high to be worth working towards.
	const whole, highestWorthShowing = 10_000, 500
	sample := stats.Sample{Wrong: p.Wrong + p.Assumed, Checked: p.Checked + p.Assumed}
	p.MostWrong = sample.MostWrong(p.Population)
	if p.Population > 0 {
		p.UpperBound = float64(p.MostWrong) / float64(p.Population)
	}
	chosen := 0
	for _, goal := range goals {
		most := goal * p.Population / whole
		if most >= p.MostWrong {
			continue
		}
		// A goal under the share found so far would take luck, not work.
		if sample.Wrong*whole > goal*sample.Checked || sample.Wrong > most {
			break
		}
		chosen = goal
		if goal <= highestWorthShowing {
			break
		}
	}
	if chosen > 0 {
		p.Goal = float64(chosen) / whole
		p.More, _ = sample.MoreToShow(chosen*p.Population/whole, p.Population)
	}
}

// Report is an audit's progress, with where the wrong records are.
type Report struct {
	Progress
	// Fields counts the wrong records by the folded paths that were named or edited.
	Fields []store.Count `json:"fields"`
	// Rules and Models count the wrong records among the checked ones that have each.
	Rules  []report.Share `json:"rules"`
	Models []report.Share `json:"models"`
	// Records are the numbers of the wrong ones.
	Records []uint32 `json:"wrong_records"`
}

// ReportOf reports on an audit by its number, or on the latest for 0.
func ReportOf(ctx context.Context, s *store.Store, number int) (Report, error) {
	return store.Read(ctx, s, func(t *store.Tx) (Report, error) {
		e, err := readEvidence(t, number)
		if err != nil {
			return Report{}, err
		}
		r, err := e.run()
		if err != nil {
			return Report{}, err
		}
		fields, err := e.wrongFields(roaring.And(r.wrong, e.stored))
		return Report{
			Progress: e.progress(r), Fields: fields, Records: append([]uint32{}, r.wrong.ToArray()...),
			Rules:  report.Shares(r.wrong, t.Index.GroupsWithin(filter.Rule, r.checked)),
			Models: report.Shares(r.wrong, t.Index.GroupsWithin(filter.Model, r.checked)),
		}, err
	})
}

func (e *evidence) wrongFields(records *roaring.Bitmap) ([]store.Count, error) {
	counts, fold := map[string]int{}, e.tx.CauseFolder()
	for number := range index.Members(records) {
		record, err := e.tx.Record(number, store.Latest)
		if err != nil {
			return nil, err
		}
		pointers, err := e.changes(number)
		if err != nil {
			return nil, err
		}
		for _, finding := range record.Revision().Findings {
			if finding.Audit == e.number {
				pointers = append(pointers, finding.Paths...)
			}
		}
		paths := map[string]bool{}
		for _, pointer := range pointers {
			paths[fold(tree.Fold(pointer))] = true
		}
		for path := range paths {
			counts[path]++
		}
	}
	fields := []store.Count{}
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		fields = append(fields, store.Count{Name: path, Count: counts[path]})
	}
	return store.CommonestFirst(fields), nil
}
