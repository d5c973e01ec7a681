package retry

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/input/paper"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

// The reasons for skipping a document, beside those of package reask.
var (
	errDecided  = errors.New("a person has decided the document")
	errEnough   = errors.New("the document has as many answers as --max-answers allows")
	errAnswered = errors.New("the document has an answer")
	errShared   = errors.New("the source is a prompt that other documents share")
	errToolCall = errors.New("the record is one of several tool calls in a reply")
)

// Riskiest is how many documents are to have been asked about, in this run and earlier ones together.
// It is a count or else a percentage. The zero value means all.
type Riskiest struct {
	Count   int
	Percent float64
}

func (r Riskiest) of(documents int) int {
	switch {
	case r.Count > 0:
		return r.Count
	case r.Percent > 0:
		return int(math.Ceil(float64(documents) * r.Percent / 100))
	}
	return math.MaxInt
}

// AboutRecords chooses among the documents of a selection, from the riskiest. Open ones come last, as a person will see those anyway.
func AboutRecords(ctx context.Context, s *store.Store, selection store.Selection, riskiest Riskiest, options Options) (Documents, error) {
	options = options.withDefaults()
	var documents Documents
	var uses []store.ProfileUse
	err := s.View(ctx, func(t *store.Tx) error {
		chosen, err := choose(t, selection, riskiest, options, &documents.passed)
		uses = t.ProfilesOf(chosen)
		return err
	})
	if err != nil {
		return documents, err
	}
	// Profiles that differ only in what had been learned by then are one today.
	var today []store.ProfileUse
	for _, use := range uses {
		use.Profile, err = review.Renewed(ctx, s, use.ID, options.Recheck)
		if err != nil {
			return documents, err
		}
		use.Rerun = false
		use.ID = use.Profile.ID()
		if i := slices.IndexFunc(today, func(other store.ProfileUse) bool { return other.ID == use.ID }); i >= 0 {
			today[i].Records.Or(use.Records)
		} else {
			today = append(today, use)
		}
	}
	for _, use := range today {
		numbers := use.Records.ToArray()
		documents.groups = append(documents.groups, group{
			load: load.Options{Profile: use.Profile, Config: options.Recheck.Config}, count: len(numbers),
			question: func(ctx context.Context, i int) (question, error) {
				return aboutRecord(ctx, s, int(numbers[i]), options.MaxAnswers)
			},
		})
	}
	return documents, nil
}

// choose returns one record of each document to ask about, within the cap on calls.
func choose(t *store.Tx, selection store.Selection, riskiest Riskiest, options Options, passed *Tally) (*roaring.Bitmap, error) {
	single := roaring.AndNot(selection.Bitmap(), t.Index.LookUp(index.Joined))
	leads, askedBefore := roaring.AndNot(single, t.Decided()), 0
	passed.skip(errDecided, index.Size(single)-index.Size(leads))
	for answers := range t.DocumentsOf(selection.Bitmap()) {
		reason := objection(answers, options.MaxAnswers)
		if reason == nil {
			standing := slices.IndexFunc(answers, func(r *store.Record) bool { return r.State != store.StateSuperseded })
			leads.AddInt(answers[max(standing, 0)].Number)
			continue
		}
		passed.skip(reason, 1)
		if slices.ContainsFunc(answers, func(r *store.Record) bool { return r.Asked }) {
			askedBefore++
		}
	}
	wanted := min(riskiest.of(index.Size(leads)+askedBefore)-askedBefore, index.Size(leads))
	chosen, open := roaring.New(), t.Index.LookUp(index.Of(filter.State, store.StateOpen))
	for _, records := range []*roaring.Bitmap{roaring.AndNot(leads, open), roaring.And(leads, open)} {
		for number := range t.ByRisk(t.Select(records)).Numbers() {
			if index.Size(chosen) >= min(wanted, options.MaxCalls) {
				passed.skip(errCallsUsed, max(0, min(wanted, index.Size(leads))-index.Size(chosen)))
				return chosen, nil
			}
			r, err := t.Record(number, store.Latest)
			if err != nil {
				return chosen, err
			}
			if reason := unaskable(t, r); reason != nil {
				passed.skip(reason, 1)
				leads.Remove(uint32(number))
			} else {
				chosen.AddInt(number)
			}
		}
	}
	return chosen, nil
}

// objection returns the reason that a document needs no more answers, or nil.
func objection(answers []*store.Record, most int) error {
	replies := 0
	for _, r := range answers {
		if r.IsDecided() {
			return errDecided
		}
		if isReply(r) {
			replies++
		}
	}
	if replies >= most {
		return errEnough
	}
	return nil
}

// isReply is false for a record of a request that failed or expired.
func isReply(r *store.Record) bool { return r.Response.Stop != engine.StopError }

// unaskable returns the reason that no new answer could be compared with a record, or nil.
func unaskable(t *store.Tx, r *store.Record) error {
	next, err := t.Record(r.Number+1, store.Latest)
	switch {
	case r.Source == "":
		return reask.ErrNoSource
	case r.Call > 0 || err == nil && next.Call > 0:
		return errToolCall
	case !t.HasOwnSource(r):
		return errShared
	}
	return nil
}

func aboutRecord(ctx context.Context, s *store.Store, number, mostAnswers int) (next question, _ error) {
	r, err := store.Read(ctx, s, func(t *store.Tx) (*store.Record, error) {
		r, err := t.Record(number, store.Latest)
		if err != nil {
			return nil, err
		}
		answers := []*store.Record{r}
		for all := range t.DocumentsOf(store.Only(r).Bitmap()) {
			answers = all
		}
		next.skip = objection(answers, mostAnswers)
		return r, nil
	})
	if err != nil || next.skip != nil {
		return next, err
	}
	judge, err := s.Engine(ctx, r)
	if err != nil {
		return next, err
	}
	next.subject, next.ticket = fmt.Sprintf("record %d (%s)", number, r.ID), input.RecordTicket(number, r.ID, r.Source)
	next.Question, next.skip = reask.Afresh(judge.Schema(), r.Source, r.Turns, r.Response.Text)
	return next, nil
}

// AboutFiles chooses the documents in a folder that have no answer yet. loading says how to load their answers, and has
// the folder's path as its sources. s may be nil where there is no store.
func AboutFiles(ctx context.Context, s *store.Store, folder *paper.Folder, loading load.Options) (Documents, error) {
	compiled, err := loading.Profile.CompileSchema()
	if err != nil {
		return Documents{}, err
	}
	names, err := folder.Documents(ctx)
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s has no documents: no file is named as text, a PDF, an email, HTML or a .docx", loading.Input.Sources)
	}
	about := func(ctx context.Context, i int) (question, error) {
		next := question{subject: names[i], ticket: input.FileTicket(names[i])}
		var document paper.Document
		document, next.skip = folder.Read(ctx, names[i])
		if next.skip != nil {
			return next, context.Cause(ctx)
		}
		next.Question, next.skip = reask.Afresh(compiled, document.Text, nil, "")
		if s == nil {
			return next, nil
		}
		err := s.View(ctx, func(t *store.Tx) error {
			if hasAnswer(t, loading.Profile, names[i], document) {
				next.skip = errAnswered
			}
			return nil
		})
		return next, err
	}
	return Documents{groups: []group{{loading, len(names), about}}}, err
}

// hasAnswer reports whether a record under the profile's schema answers a file. A name alone shows that only for
// one that came from no file, since each month's folder may have its own scan-1.pdf.
func hasAnswer(t *store.Tx, profile store.Profile, name string, document paper.Document) bool {
	const mostNamesakes = 1000
	ids := []string{name, document.Name}
	records := t.WithIDs(ids, mostNamesakes)
	records.Or(index.BitmapOf(t.WithSource(document.Text)))
	records.And(t.WithSchemaOf(profile))
	for number := range index.Members(records) {
		r, err := t.Record(number, store.Latest)
		if err != nil || !isReply(r) {
			continue // a damaged record answers nothing
		}
		isSameFile := path.Base(r.SourceName) == path.Base(document.Name) && r.Source == document.Text
		if isSameFile || r.SourceName == "" && (slices.Contains(ids, r.ID) || r.Source == document.Text) {
			return true
		}
	}
	return false
}
