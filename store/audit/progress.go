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
	// Purged counts the records that have left the population.
	Purged int `json:"purged,omitempty"`
}

// run is the unbroken run of judged records from the start of an audit's order.
type run struct {
	checked, wrong *roaring.Bitmap
	// found has every record with a finding, in the run or past it.
	found *roaring.Bitmap
	// next is the record that ends the run, or 0.
	next, purged int
}

// ProgressOf reads an audit by its number, or the latest for 0. It is quick enough to call after each key.
func ProgressOf(ctx context.Context, s *store.Store, number int) (Progress, error) {
	return store.Read(ctx, s, func(t *store.Tx) (Progress, error) {
		a, err := read(t, number)
		if err != nil {
			return Progress{}, err
		}
		r, err := a.run(t)
		if err != nil {
			return Progress{}, err
		}
		return a.progress(t, r), nil
	})
}

func (a *audit) run(t *store.Tx) (run, error) {
	edited := t.Index.LookUp(index.HasEdit)
	right, wrong := t.Index.LookUp(index.Finding(a.number, false)), t.Index.LookUp(index.Finding(a.number, true))
	purged := roaring.AndNot(a.population, t.Index.LookUp(index.All))
	for _, number := range a.EverWrong {
		if purged.CheckedRemove(uint32(number)) {
			wrong.AddInt(number)
		}
	}
	r := run{checked: roaring.New(), wrong: roaring.New(), found: roaring.Or(right, wrong), purged: index.Size(purged)}
	for number := range a.order() {
		if purged.ContainsInt(number) {
			continue
		}
		isWrong := wrong.ContainsInt(number)
		mayBeChanged := !right.ContainsInt(number) || edited.ContainsInt(number)
		if !isWrong && mayBeChanged {
			changes, err := a.changes(t, number)
			if err != nil {
				return r, err
			}
			isWrong = len(changes) > 0
		}
		if !isWrong && !right.ContainsInt(number) {
			r.next = number
			break
		}
		r.checked.AddInt(number)
		if isWrong {
			r.wrong.AddInt(number)
		}
	}
	return r, nil
}

func (a *audit) progress(t *store.Tx, r run) Progress {
	p := Progress{
		Audit: a.number, Where: t.Event(a.Event).Detail, Population: index.Size(a.population) - r.purged, Purged: r.purged,
		Checked: index.Size(r.checked), Wrong: index.Size(r.wrong), Next: r.next,
		Waiting: index.Overlap(roaring.AndNot(r.found, r.checked), a.population),
	}
	p.bound()
	return p
}

// changes returns the pointers at which a record's value is no longer the one that was approved at the
// start. Whoever changed it has said that it was false, and what stands there now is not what is being audited.
func (a *audit) changes(t *store.Tx, number int) (pointers []string, _ error) {
	var values [2]*tree.Node
	for i, version := range []int{a.Version, store.Latest} {
		r, err := t.Record(number, version)
		if err == nil {
			err = r.Replay()
		}
		if err != nil {
			return nil, err
		}
		values[i] = store.Tree(r.Value())
		if values[i] == nil {
			return []string{""}, nil
		}
	}
	for _, difference := range tree.Compare(values[0], values[1]) {
		pointers = append(pointers, difference.Path)
	}
	return pointers, nil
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
	sample := stats.Sample{Wrong: p.Wrong, Checked: p.Checked}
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
		if p.Wrong*whole > goal*p.Checked || p.Wrong > most {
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
		a, err := read(t, number)
		if err != nil {
			return Report{}, err
		}
		r, err := a.run(t)
		if err != nil {
			return Report{}, err
		}
		fields, err := a.wrongFields(s, t, roaring.And(r.wrong, t.Index.LookUp(index.All)))
		return Report{
			Progress: a.progress(t, r), Fields: fields, Records: append([]uint32{}, r.wrong.ToArray()...),
			Rules:  report.Shares(r.wrong, t.Index.GroupsWithin(filter.Rule, r.checked)),
			Models: report.Shares(r.wrong, t.Index.GroupsWithin(filter.Model, r.checked)),
		}, err
	})
}

func (a *audit) wrongFields(s *store.Store, t *store.Tx, wrong *roaring.Bitmap) ([]store.Count, error) {
	counts, fold := map[string]int{}, s.CauseFolder(t)
	for number := range index.Members(wrong) {
		record, err := t.Record(number, store.Latest)
		if err != nil {
			return nil, err
		}
		pointers, err := a.changes(t, number)
		if err != nil {
			return nil, err
		}
		for _, finding := range record.Revision().Findings {
			if finding.Audit == a.number {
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
