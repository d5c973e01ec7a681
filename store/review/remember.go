package review

import (
	"context"
	"errors"
	"fmt"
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
}

// LessonFrom returns the saved fix that does for later responses what fix does for the records of a
// selection. Without fix.From, the old value is the one that they have at fault.
//
// A saved fix mends only what would be rejected, and belongs to one schema. Where that rules it out,
// the error goes on from "remembering a fix".
func LessonFrom(ctx context.Context, s *store.Store, selection store.Selection, fix engine.Fix) (Lesson, error) {
	lesson, given, seen := Lesson{Fix: &fix}, fix.From != nil, map[store.ProfileID]bool{}
	for record, err := range s.Records(ctx, selection) {
		if err != nil {
			return Lesson{}, err
		}
		for _, old := range valuesAtFault(record, fix.Path) {
			if fix.From == nil {
				fix.From = old.JSON()
			}
			if same := tree.Equal(old, store.Tree(fix.From)); !same && given {
				continue
			} else if !same {
				return Lesson{}, fmt.Errorf("needs one old value, and these records have %s and %s; choose with --from", fix.From, old.JSON())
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
	if lesson.SchemaName == "" {
		return Lesson{}, fmt.Errorf("needs an old value that a schema refuses, and these records have none at %s", fix.Path)
	}
	return lesson, nil
}

// valuesAtFault returns the old values that a saved fix for path would replace in a record's response.
func valuesAtFault(record *store.Record, path string) (values []*tree.Node) {
	value := store.Tree(record.Result.Partial)
	if value == nil {
		return nil
	}
	for pointer := range tree.Path(path).Unfold(value) {
		within := func(fault engine.Fault) bool { return strings.HasPrefix(fault.Path+"/", pointer+"/") }
		if slices.ContainsFunc(record.Result.Faults, within) {
			values = append(values, value.At(pointer))
		}
	}
	return values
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
