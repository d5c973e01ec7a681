package learn

import (
	"context"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
)

// Choice is the proposals that are taken from a survey, and those of its expectations that are given up.
type Choice struct {
	Survey    *Survey
	Proposals []propose.Proposal
	// Removed may have some that were only proposed. No load learns them again.
	Removed engine.Expectations
	// Teaches has the reader learn again too.
	Teaches bool
}

// Expectations returns all that the schema expects after the choice.
func (c Choice) Expectations() engine.Expectations {
	x := c.Survey.Expected.Without(c.Removed)
	for i := range c.Proposals {
		x = x.With(c.Proposals[i].Expectations())
	}
	return x
}

func (c Choice) save(known *reader.Knowledge) error {
	settings := c.Survey.settings
	for _, version := range c.Survey.versions {
		if err := settings.File.StopExpecting(version, c.Removed); err != nil {
			return err
		}
	}
	if err := settings.File.Expect(settings.SchemaPath, c.Expectations()); err != nil {
		return err
	}
	if !c.Teaches {
		return nil
	}
	return settings.File.SaveReader(settings.SchemaPath, known)
}

// Take saves choices and what they teach, in the settings' files and in the store, and rechecks the
// schemas' records as one step of undo. Each batch keeps its other settings. A record that a person has
// decided is left alone, unless an expectation has ended. Progress may be nil.
func Take(ctx context.Context, s *store.Store, choices []Choice, progress func(store.Progress)) (store.Outcome, error) {
	options := review.RecheckOptions{Learning: review.Asked, Progress: progress}
	readers := make([]*reader.Knowledge, len(choices))
	for i, c := range choices {
		if !c.Expectations().Has(c.Survey.Expected) {
			options.Learning = review.NotLearning // an expectation has ended, which may free decided records too
		}
		if !c.Teaches {
			continue
		}
		options.Forgets = true
		examples, err := c.Survey.examples(ctx, s, store.Latest)
		if err == nil {
			readers[i], err = c.Survey.teach(ctx, c.Expectations(), examples)
		}
		if err != nil {
			return store.Outcome{}, err
		}
		c.Survey.Skills = readers[i].Skills()
	}
	return saveAndRecheck(ctx, s, choices, readers, options)
}

// Forget ends what the store has learned by itself of some schemas, and removes their readers from it and from
// seam.reader. It rechecks their records as one step of undo.
func Forget(ctx context.Context, s *store.Store, surveys []Survey, progress func(store.Progress)) (store.Outcome, error) {
	choices := make([]Choice, len(surveys))
	err := s.View(ctx, func(t *store.Tx) error {
		for i := range surveys {
			choices[i] = Choice{Survey: &surveys[i], Removed: t.Learned(surveys[i].profile), Teaches: true}
		}
		return nil
	})
	if err != nil {
		return store.Outcome{}, err
	}
	return saveAndRecheck(ctx, s, choices, make([]*reader.Knowledge, len(choices)), review.RecheckOptions{Forgets: true, Progress: progress})
}

// saveAndRecheck has a reader, or nil, for each choice.
func saveAndRecheck(ctx context.Context, s *store.Store, choices []Choice, readers []*reader.Knowledge, options review.RecheckOptions) (outcome store.Outcome, _ error) {
	for i, c := range choices {
		if err := c.save(readers[i]); err != nil {
			return outcome, err
		}
		options.Files = append(options.Files, c.Survey.File(), c.Survey.settings.File.ReaderPath())
	}
	var selection store.Selection
	err := s.Update(ctx, func(t *store.Tx) error {
		records := roaring.New()
		for i, c := range choices {
			profile := c.Survey.profile
			t.StopExpecting(profile, c.Removed)
			if _, err := t.SyncExpectations(profile, c.Survey.settings); err != nil {
				return err
			}
			own := t.WithSchemaOf(profile)
			records.Or(own)
			if c.Teaches {
				t.PutReader(profile, readers[i].Encode())
				t.UpdateLearning(profile, func(l *store.Learning) { l.From, l.IsSaved = t.LastRecord()+1, true })
			}
		}
		selection = t.Select(records)
		return nil
	})
	if err == nil {
		// A load beside this one may add records, but judges those by what is now in force.
		outcome, err = recheck(ctx, s, selection.AsAt(store.Latest), options)
	}
	if err != nil {
		return outcome, fmt.Errorf("%s was changed, but the records were not rechecked; run seam recheck: %w", choices[0].Survey.File(), err)
	}
	return outcome, nil
}

func recheck(ctx context.Context, s *store.Store, selection store.Selection, options review.RecheckOptions) (store.Outcome, error) {
	plan, err := review.PlanRecheck(ctx, s, selection, options)
	if err != nil {
		return store.Outcome{}, err
	}
	err = s.Apply(ctx, plan)
	return plan.Outcome, err
}
