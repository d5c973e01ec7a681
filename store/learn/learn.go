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
	"slices"
	"strings"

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
	// profile is that of its latest record, and giver has its settings file.
	profile store.Profile
	giver   store.Giver
	// Records counts the valid ones that are not discarded, and Sampled those that were read.
	Records, Sampled int
	// Expected is what the store and seam.toml already expect. Unapplied means that some records were judged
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
	var surveys []Survey
	var sampled []*roaring.Bitmap
	err := s.View(ctx, func(t *store.Tx) error {
		records := roaring.AndNot(selection.Bitmap(), t.Index.LookUp(index.Of(filter.Verdict, engine.Reject)))
		records.AndNot(t.Index.LookUp(index.Of(filter.State, store.StateDiscarded)))
		// A schema's file may have been edited. The version of the latest record is the one that counts.
		uses := t.ProfilesOf(records)
		slices.SortFunc(uses, func(a, b store.ProfileUse) int {
			return cmp.Or(cmp.Compare(a.SchemaName, b.SchemaName), cmp.Compare(b.Records.Maximum(), a.Records.Maximum()))
		})
		for i, latest := range uses {
			if latest.Schema == nil || latest.SchemaName == "" || i > 0 && uses[i-1].SchemaName == latest.SchemaName {
				continue
			}
			survey, records, err := newSurvey(t, latest, uses[i:], configFile)
			if err != nil {
				return err
			}
			surveys, sampled = append(surveys, survey), append(sampled, records)
		}
		return nil
	})
	for i := 0; i < len(surveys) && err == nil; i++ {
		err = surveys[i].study(ctx, s, selection.Among(sampled[i]), size)
	}
	return surveys, err
}

// newSurvey also returns those records of uses that have the latest one's schema.
func newSurvey(t *store.Tx, latest store.ProfileUse, uses []store.ProfileUse, configFile *config.File) (_ Survey, _ *roaring.Bitmap, err error) {
	v := Survey{Schema: latest.SchemaName, profile: latest.Profile, giver: store.Giver{SchemaPath: t.SchemaPath(latest.ID, latest.Profile)}}
	v.giver.File, err = configFile.For(v.giver.SchemaPath)
	if err != nil {
		return v, nil, err
	}
	force, err := t.TakeUp(v.profile, v.giver)
	v.Expected = force.Profile.Settings.Expect
	records := roaring.New()
	for _, use := range uses {
		if use.SchemaName == latest.SchemaName && use.SameSchema(latest.Profile) {
			records.Or(use.Records)
			v.Unapplied = v.Unapplied || !use.Settings.Expect.Equal(v.Expected)
		}
	}
	return v, records, err
}

// File returns the path of the settings file in which the schema's expectations are saved.
func (v *Survey) File() string { return v.giver.File.Path() }

func (v *Survey) study(ctx context.Context, s *store.Store, records store.Selection, size int) (err error) {
	sample := propose.Sample{Locale: v.profile.Settings.Locale, Expected: v.Expected, Total: records.Len()}
	sample.Schema, err = v.profile.CompileSchema()
	if err != nil {
		return err
	}
	sample.Records, err = draw(ctx, s, records, size)
	if err != nil {
		return err
	}
	v.Records, v.Sampled = records.Len(), len(sample.Records)
	v.Findings, err = propose.From(sample)
	return err
}

// draw reads records at random, each with the others that have its id, until the sample is full.
// It goes in rounds, so that one which is cut short by large records is still spread over all.
func draw(ctx context.Context, s *store.Store, records store.Selection, size int) ([]propose.Record, error) {
	const firstRound, largestRound = 8, 512
	random, room, left := rand.New(rand.NewPCG(1, 1)), size*bytesForEach, records
	read := map[int]propose.Record{}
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
				read[r.Number] = propose.Record{Document: r.Document(), ID: r.ID, Source: r.Source, Value: parsed}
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
	sample := make([]propose.Record, 0, len(read))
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

func (c Choice) save() error {
	giver := c.Survey.giver
	if err := giver.File.StopExpecting(giver.SchemaPath, c.Removed); err != nil {
		return err
	}
	return giver.File.Expect(giver.SchemaPath, c.Expectations())
}

// Take saves choices to seam.toml, has the store take them up, and rechecks all the records of their
// schemas as one step of undo. Each batch keeps its other settings. Progress may be nil.
func Take(ctx context.Context, s *store.Store, choices []Choice, progress func(store.Progress)) (store.Outcome, error) {
	var files []string
	for _, c := range choices {
		if err := c.save(); err != nil {
			return store.Outcome{}, err
		}
		files = append(files, c.Survey.File())
	}
	outcome, err := apply(ctx, s, choices, review.RecheckOptions{Files: files, Progress: progress})
	if err != nil {
		return outcome, fmt.Errorf("%s was changed, but the records were not rechecked; run seam recheck: %w", strings.Join(slices.Compact(files), " and "), err)
	}
	return outcome, nil
}

func apply(ctx context.Context, s *store.Store, choices []Choice, options review.RecheckOptions) (store.Outcome, error) {
	var selection store.Selection
	err := s.Update(ctx, func(t *store.Tx) error {
		records := roaring.New()
		for _, c := range choices {
			t.StopExpecting(c.Survey.profile, c.Removed)
			if _, err := t.TakeUp(c.Survey.profile, c.Survey.giver); err != nil {
				return err
			}
			records.Or(t.WithSchemaOf(c.Survey.profile))
		}
		selection = t.Select(records)
		return nil
	})
	if err != nil {
		return store.Outcome{}, err
	}
	// A load beside this one may add records, but judges those by what is now in force.
	plan, err := review.PlanRecheck(ctx, s, selection.AsAt(store.Latest), options)
	if err != nil {
		return store.Outcome{}, err
	}
	err = s.Apply(ctx, plan)
	return plan.Outcome, err
}
