// Package learn finds what is true of the stored records, and applies it: expectations, and the reader.
// It is the one operation behind a load's learning, seam learn and the console's Fields screen.
// Packages propose and reader do the reasoning; this one draws the samples, saves and rechecks.
// Of the other operations, it imports only review.
package learn

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
)

// The sizes of a sample, in records. Large records make a smaller one.
const (
	FullSample = 5000
	// quickSample is for a load.
	quickSample = 500

	// bytesForEach is the text that a sample may hold, for each record of its size.
	bytesForEach = 8 << 10
	// mostAnswers bounds the records that are read for one id.
	mostAnswers = 16
)

// Survey is what the records of one schema show.
type Survey struct {
	// Schema is the key of its settings, as Profile.SchemaName.
	Schema string
	// profile is that of its latest record, and settings has its settings file.
	profile  store.Profile
	settings store.SettingsSource
	// versions are the names of all its versions, each of which may have a table in that file.
	versions []string
	// among are the records that may be learned from.
	among *roaring.Bitmap
	// Skills are those of the reader that the store has.
	Skills []reader.Skill
	// Records counts the valid ones that are not discarded, and Sampled those that were read.
	Records, Sampled int
	// Expected is what the store and seam.toml already expect. Unapplied means that some records which nobody has
	// decided were judged under other expectations, as after an undo or an edit of the file.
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
		records := learnable(t, selection.Bitmap())
		// A schema's file may have been edited. The version of the latest record is the one that counts.
		uses := t.ProfilesOf(records)
		slices.SortFunc(uses, func(a, b store.ProfileUse) int {
			return cmp.Or(cmp.Compare(a.SchemaName, b.SchemaName), cmp.Compare(b.Records.Maximum(), a.Records.Maximum()))
		})
		for i, latest := range uses {
			if latest.Schema == nil || latest.SchemaName == "" || i > 0 && uses[i-1].SchemaName == latest.SchemaName {
				continue
			}
			survey, err := newSurvey(t, latest, records, configFile)
			if err != nil {
				return err
			}
			named := slices.DeleteFunc(slices.Clone(uses), func(use store.ProfileUse) bool { return use.SchemaName != latest.SchemaName })
			decided := t.Decided()
			survey.Unapplied = slices.ContainsFunc(named, func(use store.ProfileUse) bool {
				return use.SameSchema(latest.Profile) && !use.Settings.Expect.Equal(survey.Expected) && !roaring.AndNot(use.Records, decided).IsEmpty()
			})
			surveys, sampled = append(surveys, survey), append(sampled, survey.inOwnVersion(named))
		}
		return nil
	})
	for i := 0; i < len(surveys) && err == nil; i++ {
		err = surveys[i].study(ctx, s, selection.Among(sampled[i]), size)
	}
	return surveys, err
}

// learnable returns those of some records that are valid and not discarded.
func learnable(t *store.Tx, records *roaring.Bitmap) *roaring.Bitmap {
	valid := roaring.AndNot(records, t.WithVerdict(engine.Reject))
	valid.AndNot(t.InState(store.StateDiscarded))
	return valid
}

func newSurvey(t *store.Tx, latest store.ProfileUse, among *roaring.Bitmap, configFile *config.File) (_ Survey, err error) {
	v := Survey{Schema: latest.SchemaName, profile: latest.Profile, among: among, settings: store.SettingsSource{SchemaPath: t.SchemaPath(latest.ID, latest.Profile)}}
	v.versions = append(t.SchemaPaths(v.profile), v.settings.SchemaPath)
	v.settings.File, err = configFile.For(v.settings.SchemaPath)
	if err != nil {
		return v, err
	}
	force, err := t.SyncExpectations(v.profile, v.settings)
	v.Expected = force.Profile.Settings.Expect
	if known := t.Reader(v.profile); known != nil {
		v.Skills = known.Skills()
	}
	return v, err
}

// inOwnVersion returns the records of those uses that have the survey's version of the schema.
func (v *Survey) inOwnVersion(uses []store.ProfileUse) *roaring.Bitmap {
	records := roaring.New()
	for _, use := range uses {
		if use.SameSchema(v.profile) {
			records.Or(use.Records)
		}
	}
	return records
}

// File returns the path of the settings file in which the schema's expectations are saved.
func (v *Survey) File() string { return v.settings.File.Path() }

// ReaderFile returns that of the file in which its reader is.
func (v *Survey) ReaderFile() string { return v.settings.File.ReaderPath() }

func (v *Survey) study(ctx context.Context, s *store.Store, records store.Selection, size int) (err error) {
	sample := propose.Sample{Locale: v.profile.Settings.Locale, Expected: v.Expected, Total: records.Len(), IsUnasked: size == quickSample}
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
		for r, err := range s.RecordsWithSources(ctx, chosen, store.Latest) {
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
