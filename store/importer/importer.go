// Package importer takes back the edits and decisions in a workbook that export wrote for review.
// It imports store and review.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/handout"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/review"
)

// job is one import on its way in.
type job struct {
	store *store.Store
	book  *book
	// by and detail are for the history.
	by, detail string
	rulings    map[int]review.Ruling
	refusals   []store.Refusal
}

// Plan works out the step that takes back the workbook at path in the name of a person, for Store.Preview or Store.Apply.
// A workbook that is not this store's, or whose rows cannot be told apart, is an error. A record that cannot
// take what its rows say is refused whole. progress may be nil.
func Plan(ctx context.Context, s *store.Store, path, by string, progress func(store.Progress)) (*store.Plan, error) {
	if strings.TrimSpace(by) == "" || by == store.ByEngine || by == store.ByRetry {
		return nil, fmt.Errorf("--by takes the name of a person, and %q is none", by)
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	j := &job{store: s, by: by, rulings: map[int]review.Ruling{}}
	var all store.Selection
	var storeID string
	err = s.View(ctx, func(t *store.Tx) error {
		storeID, all = t.DB.StoreID(), t.Select(t.Index.LookUp(index.All))
		return nil
	})
	if err != nil {
		return nil, err
	}
	j.book, err = readBook(stored, storeID)
	if err == nil && j.book.Version > all.Seen() {
		err = errors.New("it is newer than the store, which must be an earlier copy; name the present one with --db")
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was imported from %s: %w", path, err)
	}
	j.detail = fmt.Sprintf("%s, of version %d of the store", filepath.Base(path), j.book.Version)
	if err := j.readRulings(ctx, all); err != nil {
		return nil, err
	}
	if err := j.dropOvertaken(ctx, all); err != nil {
		return nil, err
	}
	plan, err := review.Plan(ctx, s, all.Among(numbersIn(j.rulings)), review.Rulings(by, j.detail, j.rulings), progress)
	if err != nil {
		return nil, err
	}
	outcome := &plan.Outcome
	outcome.Matched += len(j.book.rows) - len(j.rulings)
	outcome.Refused, outcome.Refusals = outcome.Refused+len(j.refusals), append(outcome.Refusals, j.refusals...)
	slices.SortFunc(outcome.Refusals, func(a, b store.Refusal) int { return a.Number - b.Number })
	return plan, nil
}

func numbersIn[T any](byRecord map[int]T) *roaring.Bitmap {
	return index.BitmapOf(slices.Collect(maps.Keys(byRecord)))
}

func (j *job) refuse(record *store.Record, reason string) {
	delete(j.rulings, record.Number)
	j.refusals = append(j.refusals, store.Refusal{Number: record.Number, ID: record.ID, Reason: reason})
}

// readRulings compares each record's rows with the record as it was handed out, and keeps those that ask for something.
func (j *job) readRulings(ctx context.Context, all store.Selection) error {
	named := numbersIn(j.book.rows)
	for number := range index.Members(roaring.AndNot(named, all.Bitmap())) {
		j.refuse(&store.Record{Number: number, ID: "gone"}, "the store has no such record, or has purged it")
	}
	for seen, err := range j.store.RecordsAt(ctx, all.Among(named), j.book.Version) {
		if err != nil {
			return err
		}
		judge, err := j.store.Engine(ctx, seen)
		if err != nil {
			return err
		}
		ruling, err := rulingOf(seen, j.book.rows[seen.Number], newEdit(judge, seen))
		if err != nil {
			j.refuse(seen, err.Error())
		} else if ruling.State != "" || len(ruling.Replaced) > 0 || ruling.Note != seen.Note {
			j.rulings[seen.Number] = ruling
		}
	}
	return nil
}

var states = map[string]store.State{"": "", handout.Approve: store.StateApproved, handout.Discard: store.StateDiscarded}

func rulingOf(seen *store.Record, rows []*row, e *edit) (review.Ruling, error) {
	ruling := review.Ruling{Seen: seen, Faults: handout.Faults(seen), Value: seen.Value(), Note: seen.Note}
	first := rows[0]
	if first.sheet.Depth == 0 {
		state, isKnown := states[first.word(handout.DecisionColumn)]
		if !isKnown {
			return ruling, fmt.Errorf("%s: %q is neither %s nor %s", first, first.cell(handout.DecisionColumn).text, handout.Approve, handout.Discard)
		}
		if first.key.Value != handout.SumOf(seen) {
			return ruling, errors.New("the workbook was written from another copy of the store, in which it had other values")
		}
		ruling.State = state
		if note := first.cell(handout.NoteColumn).text; handout.Visible(note) != handout.Visible(handout.Shown(seen.Note)) {
			ruling.Note = strings.TrimSpace(note)
		}
	} else if !slices.ContainsFunc(rows, func(r *row) bool { return !r.isNew }) {
		return ruling, fmt.Errorf("%s adds an item to it, but it has no row of its own; check the number", first)
	}
	if ruling.State == store.StateDiscarded {
		return ruling, nil
	}
	for _, r := range rows {
		if err := e.readRow(r); err != nil {
			return ruling, err
		}
	}
	e.readSpellings()
	if err := e.take(first); err != nil || len(e.replaced) == 0 {
		return ruling, err
	}
	ruling.Value, ruling.Replaced = e.finish().JSON(), e.replaced
	if seen.Value() == nil { // all of it is the reviewer's
		ruling.Replaced = []string{""}
	}
	return ruling, nil
}

// dropOvertaken takes out the rulings on records that have changed since they were handed out. It refuses
// each, unless the record is as the ruling would leave it. An earlier import of this workbook overtakes nothing.
func (j *job) dropOvertaken(ctx context.Context, all store.Selection) error {
	var changed []*store.Record
	for now, err := range j.store.Records(ctx, all.Among(numbersIn(j.rulings))) {
		if err != nil {
			return err
		}
		switch ruling := j.rulings[now.Number]; {
		case isAsSeen(now, ruling.Seen):
		case isDone(now, ruling):
			delete(j.rulings, now.Number)
		default:
			changed = append(changed, now)
		}
	}
	return j.store.View(ctx, func(t *store.Tx) error {
		for _, now := range changed {
			number, isDirect := now.LastChange()
			event := t.Event(number)
			if !isDirect || event.Action != store.ActionImport || event.User != j.by || event.Detail != j.detail {
				j.refuse(now, fmt.Sprintf("%s has changed it since the workbook was written (%s, %s)", event.User, event.Action, event.Time.Local().Format(time.DateTime)))
			}
		}
		return nil
	})
}

// isAsSeen passes over a recheck that leaves the value alone. A doubt that it raised will hold the record in any case.
func isAsSeen(now, seen *store.Record) bool {
	a, b := now.Revision(), seen.Revision()
	return bytes.Equal(now.Value(), seen.Value()) && now.Note == seen.Note && len(now.Faults) == len(seen.Faults) &&
		a.DecidedBy == b.DecidedBy && a.Order == b.Order && now.SupersededBy == seen.SupersededBy && now.CarriedFrom() == seen.CarriedFrom()
}

func isDone(now *store.Record, ruling review.Ruling) bool {
	hasState := ruling.State == "" || ruling.State == now.Revision().State
	return hasState && now.Note == ruling.Note && (ruling.State == store.StateDiscarded || bytes.Equal(now.Value(), ruling.Value))
}
