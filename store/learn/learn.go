// Package learn proposes expectations from the stored records, and takes those that are chosen.
// It is the one operation behind seam learn, a load's remark and the console's Fields screen.
// Package propose does the reasoning; this one draws the sample, saves and rechecks.
// Of the other operations, it imports only review.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/review"
)

// The sizes of a sample, in records. Large records make a smaller one.
const (
	FullSample = 5000
	// QuickSample is enough to tell whether there is anything to learn.
	QuickSample = 500

	// bytesForEach is the text that a sample may hold, for each record of its size.
	bytesForEach = 8 << 10
	// mostAnswers bounds the records that are read for one id.
	mostAnswers = 16
)

// IsWorthALook reports whether a quick survey may have news, now that added of total records are new.
// A survey takes longer than a small load, so a run of those gets one only each time the total doubles.
func IsWorthALook(total, added int) bool {
	return added >= QuickSample || bits.Len(uint(total)) > bits.Len(uint(max(total-added, 0)))
}

// Survey is what the records of one schema show.
type Survey struct {
	// Schema is the key of its settings, as Profile.SchemaName.
	Schema string
	// Records counts the valid ones that are not discarded, and Sampled those that were read.
	Records, Sampled int
	// Expected is what seam.toml already expects. Unapplied means that some records were judged
	// under other expectations, as after an undo or an edit of the file.
	Expected  engine.Expectations
	Unapplied bool
	propose.Findings
}

// Estimate returns a count in the sample as one among all the records.
func (v *Survey) Estimate(count int) int {
	return int(math.Round(float64(count) * float64(v.Records) / float64(max(v.Sampled, 1))))
}

// Sure returns the proposals that need no question.
func (v *Survey) Sure() []propose.Proposal {
	return slices.DeleteFunc(slices.Clone(v.Proposals), func(p propose.Proposal) bool { return !p.Sure })
}

// Run surveys each schema among a selection, from a sample of up to size records. Records that
// were loaded without a schema are left out. The same store always gives the same surveys.
func Run(ctx context.Context, s *store.Store, selection store.Selection, configFile *config.File, size int) ([]Survey, error) {
	uses, err := store.Read(ctx, s, func(t *store.Tx) ([]store.ProfileUse, error) {
		records := roaring.AndNot(selection.Bitmap(), t.Index.LookUp(index.Of(filter.Verdict, string(engine.Reject))))
		records.AndNot(t.Index.LookUp(index.Of(filter.State, string(store.StateDiscarded))))
		return t.ProfilesOf(records), nil
	})
	if err != nil {
		return nil, err
	}
	// A schema's file may have been edited. The version of the latest record is the one that counts.
	slices.SortFunc(uses, func(a, b store.ProfileUse) int {
		return cmp.Or(cmp.Compare(a.SchemaName, b.SchemaName), cmp.Compare(b.Records.Maximum(), a.Records.Maximum()))
	})
	var surveys []Survey
	for i, latest := range uses {
		if latest.Schema == nil || latest.SchemaName == "" || i > 0 && uses[i-1].SchemaName == latest.SchemaName {
			continue
		}
		survey := Survey{Schema: latest.SchemaName, Expected: configFile.Settings(latest.SchemaName, latest.Settings).Expect}
		records := roaring.New()
		for _, use := range uses[i:] {
			if use.SchemaName == latest.SchemaName && use.SameSchema(latest.Profile) {
				records.Or(use.Records)
				survey.Unapplied = survey.Unapplied || !same(use.Settings.Expect, survey.Expected)
			}
		}
		if err := survey.study(ctx, s, selection.Among(records), latest.Profile, size); err != nil {
			return nil, err
		}
		surveys = append(surveys, survey)
	}
	return surveys, nil
}

func same(a, b engine.Expectations) bool {
	return reflect.DeepEqual(engine.Expectations{}.With(a), engine.Expectations{}.With(b))
}

func (v *Survey) study(ctx context.Context, s *store.Store, records store.Selection, profile store.Profile, size int) error {
	sample := propose.Sample{Locale: profile.Settings.Locale, Expected: v.Expected, Total: records.Len()}
	var err error
	if sample.Schema, err = profile.CompileSchema(); err != nil {
		return err
	}
	drawn, err := draw(ctx, s, records, size)
	if err != nil {
		return err
	}
	for _, answer := range drawn {
		sample.Records = append(sample.Records, answer.Record)
	}
	v.Records, v.Sampled = records.Len(), len(sample.Records)
	v.Findings, err = propose.From(sample)
	for i := range v.Proposals {
		if p := &v.Proposals[i]; p.Kind == propose.Agree && mayShareIDsByChance(drawn) {
			p.Sure, p.Example = false, p.Example+"; with no source of their own, only the id says that they are about one document"
		}
	}
	return err
}

// draw reads records at random, each with the others that have its id, until the sample is full.
// It goes in rounds, so that one which is cut short by large records is still spread over all.
func draw(ctx context.Context, s *store.Store, records store.Selection, size int) ([]answer, error) {
	const firstRound, largestRound = 8, 512
	random, room, left := rand.New(rand.NewPCG(1, 1)), size*bytesForEach, records
	read := map[int]answer{}
	take := func(chosen store.Selection) (ids []string, _ error) {
		left = left.Without(chosen)
		for r, err := range s.Records(ctx, chosen) {
			if err != nil {
				return nil, err
			}
			value := r.Result.Data
			if r.Edit != nil && r.State == store.StateApproved {
				value = r.Edit
			}
			if parsed := store.Tree(value); parsed != nil {
				read[r.Number] = answer{propose.Record{ID: nameOf(r.Document()), Source: r.Source, Value: parsed}, r.Reply(), r.HasOwnSource()}
			}
			// A value takes several times its size as a tree.
			ids, room = append(ids, r.ID), room-len(r.Source)-4*len(value)
		}
		return ids, nil
	}
	for round := firstRound; left.Len() > 0 && len(read) < size && room > 0; round = min(max(len(read)/4, firstRound), largestRound) {
		chosen := roaring.New()
		for range round {
			chosen.AddInt(left.At(random.IntN(left.Len())))
		}
		ids, err := take(left.Among(chosen))
		if err != nil {
			return nil, err
		}
		others, err := store.Read(ctx, s, func(t *store.Tx) (*roaring.Bitmap, error) { return t.WithIDs(ids, mostAnswers), nil })
		if err == nil {
			_, err = take(left.Among(others))
		}
		if err != nil {
			return nil, err
		}
	}
	sample := make([]answer, 0, len(read))
	for _, number := range slices.Sorted(maps.Keys(read)) {
		sample = append(sample, read[number])
	}
	return sample, nil
}

// Choice is the proposals that are taken from a survey, and those of its expectations that are given up.
type Choice struct {
	Survey    *Survey
	Proposals []propose.Proposal
	Removed   engine.Expectations
}

// Expectations returns all that the schema expects after the choice.
func (c Choice) Expectations() engine.Expectations {
	x := c.Survey.Expected.Without(c.Removed)
	for i := range c.Proposals {
		x = x.With(c.Proposals[i].Expectations())
	}
	return x
}

func (c Choice) save(configFile *config.File) error {
	if !c.Removed.IsZero() {
		if err := configFile.StopExpecting(c.Survey.Schema, c.Removed); err != nil {
			return err
		}
	}
	return configFile.Expect(c.Survey.Schema, c.Expectations())
}

// Take saves choices to seam.toml, and rechecks all the records of their schemas as one step of
// undo. Each batch keeps its other settings, and one whose schema lacks a field that is now expected
// is left alone. Progress may be nil.
func Take(ctx context.Context, s *store.Store, configFile *config.File, choices []Choice, progress func(store.Progress)) (store.Outcome, error) {
	expected := map[string]engine.Expectations{}
	for _, c := range choices {
		expected[c.Survey.Schema] = c.Expectations()
	}
	settings := func(stored store.Profile) (engine.Settings, error) {
		stored.Settings.Expect = expected[stored.SchemaName]
		_, err := stored.Compile()
		return stored.Settings, err
	}
	selection, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		records := roaring.New()
		var misfit error
		for _, use := range t.ProfilesOf(t.Index.LookUp(index.All)) {
			if _, chosen := expected[use.SchemaName]; !chosen {
				continue
			}
			if _, err := settings(use.Profile); err != nil {
				misfit = err
			} else {
				records.Or(use.Records)
			}
		}
		if !records.IsEmpty() {
			misfit = nil
		}
		return t.Select(records), misfit
	})
	if err != nil {
		return store.Outcome{}, err
	}
	plan, err := review.PlanRecheck(ctx, s, selection, review.RecheckOptions{Files: []string{configFile.Path()}, Settings: settings, Progress: progress})
	if err != nil {
		return store.Outcome{}, err
	}
	// The file goes first. If the step then fails, seam recheck finishes the work.
	for _, c := range choices {
		if err := c.save(configFile); err != nil {
			return store.Outcome{}, err
		}
	}
	if err := s.Apply(ctx, plan); err != nil {
		return store.Outcome{}, fmt.Errorf("%s was changed, but the records were not rechecked; run seam recheck: %w", configFile.Path(), err)
	}
	return plan.Outcome, nil
}
