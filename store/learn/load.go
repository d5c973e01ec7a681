package learn

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/review"
)

// Load is what learning needs to know of a load, whose records are stored.
type Load struct {
	Profile store.Profile
	// GoesOn means that more records are about to follow, so that only many are worth a pause.
	GoesOn bool
	// Progress may be nil.
	Progress func(store.Progress)
}

// Report is what was learned without anyone asking.
type Report struct {
	// Sampled counts the records that it was learned from, and Corrections those of them that a person corrected.
	Sampled     int `json:"sampled"`
	Corrections int `json:"corrections"`
	// Expected are the new expectations.
	Expected engine.Expectations `json:"expected,omitzero"`
	// Ended are the learned ones that a correction has shown to be the model's mistake.
	Ended engine.Expectations `json:"ended,omitzero"`
	// Skills are those of the reader.
	Skills []reader.Skill `json:"fields,omitempty"`
	// Unapplied counts the records that had no sources, and were too many to judge again.
	Unapplied int `json:"unapplied,omitempty"`
	// IsApplied means that the new records were judged again, by all that is now known.
	IsApplied bool `json:"-"`
}

// manyRecords is how many take long enough to judge again that it must be worth it.
const manyRecords = 20_000

// backlog is what has happened to a schema's records since the store last learned from them.
type backlog struct {
	store.Learning
	// all are the schema's records, and unread those that have come since.
	all, unread         *roaring.Bitmap
	hasSources, hasNews bool
	learned             engine.Expectations
}

func backlogOf(t *store.Tx, p store.Profile) backlog {
	b := backlog{Learning: t.Learning(p), all: t.WithSchemaOf(p), learned: t.Learned(p)}
	b.unread = roaring.And(b.all, index.Span(b.From, t.LastRecord()+1))
	b.hasSources = !b.unread.IsEmpty() && t.HasSources(b.unread)
	// A decision, or its undo, may teach something.
	earlier := b.all
	if index.Size(b.all) >= reader.FewestExamples {
		earlier = roaring.AndNot(b.all, b.unread)
	}
	b.hasNews = b.hasSources && !t.ChangedAfter(b.Version, earlier).IsEmpty() || b.unread.Intersects(t.Decided())
	return b
}

func (b *backlog) hasDoubled() bool {
	return bits.Len(uint(index.Size(b.all))) > bits.Len(uint(b.Records))
}

func (b *backlog) isWorthLearning(goesOn bool) bool {
	const beforePause = 200
	switch unread := index.Size(b.unread); {
	case unread == 0:
		return false
	case index.Size(b.all) < reader.FewestExamples:
		return b.hasSources && b.hasNews
	case !b.hasSources:
		return b.hasDoubled()
	case goesOn:
		return b.hasNews || b.hasDoubled() || unread >= beforePause && unread*beforePause >= b.Records
	default:
		return b.hasNews || b.hasDoubled() || unread >= reader.FewestExamples
	}
}

// AtLoad learns from the records of a load's schema, if enough has happened since the last time. It puts in force
// the expectations that it is sure of, and applies them and the reader to the records that have come since then.
// It returns nil if it did not learn. A call that is cut short leaves the work to the next.
func AtLoad(ctx context.Context, s *store.Store, load Load) (*Report, error) {
	var b backlog
	var v Survey
	var sampled store.Selection
	err := s.View(ctx, func(t *store.Tx) error {
		b = backlogOf(t, load.Profile)
		if b.isWorthLearning(load.GoesOn) {
			v, sampled = surveyOf(t, load.Profile)
		}
		return nil
	})
	if err != nil || v.among == nil {
		return nil, err
	}
	if err := v.study(ctx, s, sampled, quickSample); err != nil {
		return nil, err
	}
	report := &Report{}
	examples, err := v.examples(ctx, s, b.From)
	if err != nil {
		return nil, err
	}
	report.Ended = v.contradicted(b.learned, examples)
	v.Expected, b.Declined = v.Expected.Without(report.Ended), b.Declined.With(report.Ended)
	v.Proposals = slices.DeleteFunc(v.Proposals, func(p propose.Proposal) bool { return isDeclined(p, b.Declined) })
	for _, p := range v.Sure() {
		if v.Sampled >= reader.FewestExamples {
			report.Expected = report.Expected.With(p.Expectations())
		}
	}
	known, err := v.teach(ctx, v.Expected.With(report.Expected), examples)
	if err != nil {
		return nil, err
	}
	report.Sampled, report.Corrections, report.Skills = max(known.Sampled(), v.Sampled), known.Corrections(), known.Skills()
	encoded := known.Encode()
	err = s.UpdateUnseen(ctx, func(t *store.Tx) error {
		t.StopExpecting(load.Profile, report.Ended)
		t.ExpectLearned(load.Profile, report.Expected)
		t.PutReader(load.Profile, encoded)
		return nil
	})
	switch isMany := index.Size(b.unread) > manyRecords; {
	case err != nil:
	case report.Expected.IsZero() && report.Ended.IsZero() && (len(report.Skills) == 0 && b.Generation == 0 || isMany && b.Records > 0 && !b.hasDoubled() && !b.hasNews):
		// There is nothing to apply, or the reader that judged them knew as much.
	case isMany && !b.hasSources:
		report.Unapplied = index.Size(b.unread)
	default:
		report.IsApplied, err = true, Apply(ctx, s, b.unread, load)
	}
	if err != nil {
		return nil, err
	}
	return report, s.UpdateUnseen(ctx, func(t *store.Tx) error {
		t.UpdateLearning(load.Profile, func(l *store.Learning) {
			l.Records, l.Version = index.Size(b.all), t.Version()
			if index.Size(b.all) >= reader.FewestExamples {
				l.From = int(b.unread.Maximum()) + 1
			}
		})
		return nil
	})
}

// surveyOf begins the survey of a profile's schema as the store has it, and returns the records to study.
func surveyOf(t *store.Tx, p store.Profile) (Survey, store.Selection) {
	v := Survey{profile: p, among: learnable(t, t.WithSchemaOf(p)), Expected: t.Expected(p)}
	return v, t.Select(v.inOwnVersion(t.ProfilesOf(v.among)))
}

// FromDecisions teaches the readers of some records' schemas what people have decided by now, which takes about a second.
// A schema that has no reader stays without, as someone may have turned learning off. It returns those of the records
// whose reader has learned, for PlanUnasked.
func FromDecisions(ctx context.Context, s *store.Store, records store.Selection, configFile *config.File) (store.Selection, error) {
	var profiles []store.Profile
	taught := roaring.New()
	err := s.View(ctx, func(t *store.Tx) error {
		uses := t.ProfilesOf(learnable(t, records.Bitmap()))
		slices.SortFunc(uses, func(a, b store.ProfileUse) int { return cmp.Compare(b.Records.Maximum(), a.Records.Maximum()) })
		for _, latest := range uses {
			if taught.Intersects(latest.Records) || t.Reader(latest.Profile).Sampled() == 0 {
				continue
			}
			path := t.SchemaPath(latest.ID, latest.Profile)
			file, err := configFile.For(path)
			if err != nil {
				return err
			}
			// A reader from elsewhere that knows more takes up the lessons at the next load.
			given, err := file.Reader(path)
			if err != nil {
				return err
			}
			if file.Learns(path) && (t.Learning(latest.Profile).IsSaved || given.Sampled() <= t.Reader(latest.Profile).Sampled()) {
				profiles = append(profiles, latest.Profile)
				taught.Or(learnable(t, t.WithSchemaOf(latest.Profile)))
			}
		}
		return nil
	})
	for i := 0; i < len(profiles) && err == nil; i++ {
		err = reteach(reader.SparingACore(ctx), s, profiles[i])
	}
	return records.Among(taught), err
}

func reteach(ctx context.Context, s *store.Store, p store.Profile) error {
	var v Survey
	var sampled store.Selection
	err := s.View(ctx, func(t *store.Tx) error { v, sampled = surveyOf(t, p); return nil })
	if err == nil {
		err = v.study(ctx, s, sampled, quickSample)
	}
	if err != nil {
		return err
	}
	examples, err := v.examples(ctx, s, store.Latest)
	if err != nil {
		return err
	}
	known, err := v.teach(ctx, v.Expected, examples)
	if err != nil {
		return err
	}
	encoded := known.Encode()
	return s.Update(ctx, func(t *store.Tx) error { t.PutReader(p, encoded); return nil })
}

// PlanUnasked works out what the readers now say of some records, as a load would. The plan is no step of undo.
func PlanUnasked(ctx context.Context, s *store.Store, records store.Selection) (*store.Plan, error) {
	return review.PlanRecheck(ctx, s, records.AsAt(store.Latest), review.RecheckOptions{Learning: review.Unasked, Forgets: true})
}

// isDeclined goes by an expression's text, as another may have taken its name since.
func isDeclined(p propose.Proposal, declined engine.Expectations) bool {
	return declined.Has(p.Expectations()) || slices.Contains(slices.Collect(maps.Values(declined.Holds)), p.Expression)
}

// Apply judges some of a load's records again, by what the store has learned. It takes them some at a time,
// so that a decision beside it costs only one of those another try.
func Apply(ctx context.Context, s *store.Store, records *roaring.Bitmap, load Load) error {
	const atATime, mostTries = 100_000, 5
	options := review.RecheckOptions{Learning: review.Unasked, Forgets: true, Reader: load.Profile.Settings.Reader}
	all, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) { return t.Select(records).AsAt(store.Latest), nil })
	for first := 0; first < all.Len() && err == nil; first += atATime {
		if load.Progress != nil {
			options.Progress = func(p store.Progress) {
				load.Progress(store.Progress{Records: first + p.Records, Done: int64(first + p.Records), Total: int64(all.Len())})
			}
		}
		for range mostTries {
			err = recheckStored(ctx, s, all.Slice(first, first+atATime), options)
			if _, isConflict := errors.AsType[*store.ConflictError](err); !isConflict && !errors.Is(err, store.ErrNoRecord) {
				break
			}
		}
	}
	return err
}

// recheckStored leaves out the records that have been purged.
func recheckStored(ctx context.Context, s *store.Store, records store.Selection, options review.RecheckOptions) error {
	stored, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) { return records.Among(t.All()), nil })
	if err == nil {
		_, err = recheck(ctx, s, stored, options)
	}
	return err
}
