package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
)

// Lesson is what a review teaches seam.toml for later batches of one schema: a fix, a locale, or a
// suggesting rule to trust.
type Lesson struct {
	// SchemaName is as in store.Profile.
	SchemaName string
	// One of these is set.
	Fix           *engine.Fix
	Locale, Trust string
	// Trouble is that of the fix's old value.
	Trouble Trouble
}

// Trouble is what the engine had against a value. Unless that is a fault, approved records may have the value too.
type Trouble int

// The troubles, the worst first.
const (
	AtFault Trouble = iota
	InDoubt
	NoTrouble
)

// LessonFrom returns the saved fix that does for later responses what fix does for the records of a
// selection. Without fix.From, the old value is the one that they have at fault, or else in doubt, or else at all.
//
// A saved fix has one old value, and belongs to one schema. Where that rules it out, the error goes on from "remembering a fix".
func LessonFrom(ctx context.Context, s *store.Store, selection store.Selection, fix engine.Fix) (Lesson, error) {
	anywhere := func(*store.Record) []tree.Path { return []tree.Path{tree.Path(fix.Path)} }
	for trouble, places := range []func(*store.Record) []tree.Path{AtFault: faultPaths, InDoubt: doubtPaths, NoTrouble: anywhere} {
		lesson, err := lessonAt(ctx, s, selection, fix, places)
		if err != nil || lesson.SchemaName != "" {
			lesson.Trouble = Trouble(trouble)
			return lesson, err
		}
	}
	return Lesson{}, fmt.Errorf("needs an old value under a schema, and these records have none at %s", fix.Path)
}

func faultPaths(record *store.Record) (paths []tree.Path) {
	for _, fault := range record.Result.Faults {
		paths = append(paths, tree.Path(fault.Path))
	}
	return paths
}

func doubtPaths(record *store.Record) (paths []tree.Path) {
	for _, doubt := range record.Result.Doubts {
		paths = append(paths, tree.Path(doubt.Path))
	}
	return paths
}

// oldValues yields the values of a record's response that a fix at path would replace, and that are or hold one of some places.
func oldValues(record *store.Record, path string, places []tree.Path) iter.Seq2[string, *tree.Node] {
	return func(yield func(string, *tree.Node) bool) {
		if len(places) == 0 {
			return
		}
		for pointer, value := range tree.Path(path).Unfold(store.Tree(store.Reading(record.Result))) {
			isWanted := func(place tree.Path) bool { return tree.Path(pointer).Contains(place) || place.Matches(pointer) }
			if slices.ContainsFunc(places, isWanted) && !yield(pointer, value) {
				return
			}
		}
	}
}

// lessonAt is LessonFrom for some places in each record. The lesson has no schema if none has an old value.
func lessonAt(ctx context.Context, s *store.Store, selection store.Selection, fix engine.Fix, places func(*store.Record) []tree.Path) (Lesson, error) {
	lesson, given, seen := Lesson{Fix: &fix}, fix.From != nil, map[store.ProfileID]bool{}
	from := store.Tree(fix.From)
	for record, err := range s.Records(ctx, selection) {
		if err != nil {
			return Lesson{}, err
		}
		for pointer, old := range oldValues(record, fix.Path, places(record)) {
			if given && !tree.Equal(old, from) || !given && bytes.Equal(old.JSON(), fix.To) {
				continue
			}
			if from == nil {
				fix.From, from = old.JSON(), old
			}
			if !tree.Equal(old, from) {
				return Lesson{}, fmt.Errorf("needs one old value, and these records have %s and %s; choose with --from", fix.From, old.JSON())
			}
			if name, isFixed := fixAt(record, pointer); isFixed {
				return Lesson{}, fmt.Errorf("needs a value that a model wrote, and in record %d the fix %s gave it; remove or change that fix", record.Number, name)
			}
			if seen[record.Judgement().Profile] {
				continue
			}
			profile, err := s.Profile(ctx, record)
			if err != nil {
				return Lesson{}, err
			}
			if len(seen) > 0 && lesson.SchemaName != profile.SchemaName {
				return Lesson{}, errors.New("saves a fix for one schema, and these records have several; add schema:NAME to the filter")
			}
			lesson.SchemaName, seen[record.Judgement().Profile] = profile.SchemaName, true
		}
	}
	return lesson, nil
}

// fixAt returns the saved fix that gave a record its value at a pointer. No other fix would see that value.
func fixAt(record *store.Record, pointer string) (name string, isFixed bool) {
	for _, correction := range record.Result.Corrections {
		if name, isFixed := strings.CutPrefix(correction.Rule, engine.SavedFixPrefix); isFixed && correction.Path == pointer {
			return name, true
		}
	}
	return "", false
}

// Remember saves the lesson. A fix gets its name.
func (l Lesson) Remember(configFile *config.File) error {
	configFile, err := configFile.For(l.SchemaName)
	switch {
	case err != nil:
		return err
	case l.Fix != nil:
		*l.Fix, err = configFile.AddFix(l.SchemaName, *l.Fix)
		return err
	case l.Locale != "":
		return configFile.SetLocale(l.SchemaName, l.Locale)
	default:
		return configFile.Trust(l.SchemaName, l.Trust)
	}
}
