// Package audit bounds the share of approved records that are false, from a person's check of a
// random sample. It imports store, filter and report, and no operation that writes.
package audit

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// ErrNone comes from asking about an audit before any was started.
var ErrNone = errors.New("no audit has been started; seam audit start begins one")

// stored is an audit as the store keeps it. It has no text, as a purge would have to remove that: the filter is
// in its event. The findings are in the records' revisions, where undo reaches them.
type stored struct {
	Event int `json:"event"`
	// Version is that of the store at the start. The audit is of the values that were approved then.
	Version int    `json:"version"`
	Seed    uint64 `json:"seed"`
	// Kept has the verdicts for which a purge has removed the evidence, by record.
	Kept map[int]verdict `json:"kept,omitempty"`
	// EverWrong is what earlier releases kept in place of that: the records that were ever found wrong.
	EverWrong []int `json:"ever_wrong,omitempty"`
}

type audit struct {
	stored
	number     int
	population *roaring.Bitmap
}

// read returns an audit by its number, or the latest for 0.
func read(t *store.Tx, number int) (*audit, error) {
	switch last := t.DB.Counter(db.LastAudit); {
	case last == 0:
		return nil, ErrNone
	case number == 0:
		number = last
	case number < 0 || number > last:
		return nil, fmt.Errorf("there is no audit %d; the latest is %d", number, last)
	}
	a := &audit{stored: db.Decode[stored](t.DB, t.DB.Get(db.Audits, db.Key(number))), number: number, population: roaring.New()}
	if err := a.population.UnmarshalBinary(t.DB.Get(db.Audits, populationKey(number))); err != nil {
		return nil, t.DB.Damaged("audit %d cannot be read (%v)", number, err)
	}
	return a, nil
}

// populationKey is that of a row of its own, as a bitmap in JSON would be slow to read after each key.
func populationKey(audit int) []byte { return db.Key(audit, 0) }

func (a *audit) put(t *store.Tx) { t.DB.Put(db.Audits, db.Key(a.number), db.EncodeJSON(a.stored)) }

// order yields the population in the audit's random order. It is a Fisher-Yates shuffle that keeps
// only the places which it has moved, so its cost is that of the records drawn. The draws come from a hash, as
// a stored seed must give the same order in every release.
func (a *audit) order() iter.Seq[int] {
	return func(yield func(int) bool) {
		size, moved := index.Size(a.population), map[int]int{}
		at := func(place int) int {
			if other, ok := moved[place]; ok {
				return other
			}
			return place
		}
		var hash xxhash.Digest
		for drawn := range size {
			hash.ResetWithSeed(a.Seed)
			_, _ = hash.Write(db.Key(drawn)) // it cannot fail
			place := drawn + int(hash.Sum64()%uint64(size-drawn))
			number, _ := a.population.Select(uint32(at(place)))
			moved[place] = at(drawn)
			if !yield(int(number)) {
				return
			}
		}
	}
}

// Population returns the filter for the records that an audit of where would cover: those that are
// approved and, unless where has a say in that, by the engine.
func Population(where filter.Filter) filter.Filter {
	saysWho := func(c filter.Condition) bool { return c.Field() == filter.By || c.Field() == filter.State }
	if !slices.ContainsFunc(where.Conditions(), saysWho) {
		where = where.And(filter.Where(string(filter.By), store.ByEngine))
	}
	return where.And(filter.Where(string(filter.State), string(store.StateApproved)))
}

// Start fixes the Population of where and a random order of it, as a new audit. That ends the last one.
func Start(ctx context.Context, s *store.Store, where filter.Filter) (Progress, error) {
	selection, err := s.Select(ctx, Population(where))
	if err != nil {
		return Progress{}, err
	}
	if selection.Len() == 0 {
		return Progress{}, fmt.Errorf("there is nothing to audit, as no record matches %s", Population(where))
	}
	a := &audit{stored: stored{Version: selection.Seen(), Seed: rand.Uint64()}, population: selection.Bitmap().Clone()}
	a.population.RunOptimize()
	encoded, _ := a.population.ToBytes() // writing to memory cannot fail
	err = s.Update(ctx, func(t *store.Tx) error {
		event := t.NewEvent(store.ActionAudit, s.User(), Population(where).String())
		t.Log(event, roaring.And(a.population, t.All()))
		a.number, a.Event = t.DB.Next(db.LastAudit, 1), event.Number
		a.put(t)
		t.DB.Put(db.Audits, populationKey(a.number), encoded)
		return nil
	})
	if err != nil {
		return Progress{}, err
	}
	return ProgressOf(ctx, s, a.number)
}
