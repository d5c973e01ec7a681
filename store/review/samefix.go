package review

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/index"
)

// Peers selects, among some records, the ones that were judged under the same schema as
// record: those to offer the same fix to.
func Peers(ctx context.Context, s *store.Store, record *store.Record, among store.Selection) (store.Selection, error) {
	return store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		own, peers := t.Profile(record.Judgement().Profile), roaring.New()
		for _, use := range t.ProfilesOf(among.Bitmap()) {
			if use.SameSchema(own) {
				peers.Or(use.Records)
			}
		}
		return t.Select(peers), nil
	})
}

// Including makes a decision also cover the record that it was taken from, which has had the fix
// already. If that is open, it counts as matched, and is approved in the same step if it is valid.
func (d Decision) Including(record *store.Record) Decision {
	d.origin = record
	return d
}

// Observed makes Plan call observe, on every core, with each record's value before and after its edit.
func (d Decision) Observed(observe func(record int, before, after json.RawMessage)) Decision {
	d.observe = observe
	return d
}

// openWith narrows a decision to the open records that have a term.
func openWith(other index.Term) func(*store.Tx) *roaring.Bitmap {
	return func(t *store.Tx) *roaring.Bitmap {
		return roaring.And(t.InState(store.StateOpen), t.Index.LookUp(other))
	}
}

// SameFix is Set for each open record that has fix.From at fix.Path. Other records do not match.
func SameFix(fix engine.Fix) Decision {
	return sameFix(fix, func(r *store.Record) bool { return r.State == store.StateOpen })
}

// SameFixThroughout is SameFix that also reaches the records which the engine has passed, and nobody has decided.
func SameFixThroughout(fix engine.Fix) Decision {
	d := sameFix(fix, func(r *store.Record) bool {
		return r.State == store.StateOpen || r.State != store.StateDiscarded && r.DecidedBy == store.ByEngine && !r.IsDecided()
	})
	d.detail += ", also in approved records"
	d.narrow = func(t *store.Tx) *roaring.Bitmap {
		return roaring.Or(openWith(index.All)(t), t.DecidedBy(store.ByEngine))
	}
	return d
}

func sameFix(fix engine.Fix, reaches func(*store.Record) bool) Decision {
	_, pathErr := tree.Split(fix.Path)
	from, fromErr := parseValue(string(fix.From))
	to, toErr := parseOptional(fix.To)
	detail := fmt.Sprintf("where %s is %s, set it to %s", showPath(fix.Path), showValue(fix.From), showValue(fix.To))
	if to == nil {
		detail = fmt.Sprintf("where %s is %s, delete it", showPath(fix.Path), showValue(fix.From))
	}
	return Decision{
		action: store.ActionFix, detail: detail, err: cmp.Or(pathErr, fromErr, toErr), narrow: openWith(index.All),
		revise: func(r *review) error {
			value := r.value()
			if !reaches(r.record) || !mayHold(value, &from) {
				return store.ErrNoMatch
			}
			root, err := engine.Parse(string(value))
			if err != nil {
				return store.ErrNoMatch
			}
			var changes []change
			for pointer := range tree.Path(fix.Path).Unfold(&root) {
				if tree.Equal(root.At(pointer), &from) {
					changes = append(changes, change{pointer, to})
				}
			}
			if len(changes) == 0 {
				return store.ErrNoMatch
			}
			// The old value was only matched, so it still matters whether it was read right.
			return r.changeIn(root, changes, nil)
		},
	}
}

// mayHold rules most records out without parsing them: without escapes, a string has one spelling.
func mayHold(value json.RawMessage, part *tree.Node) bool {
	return part.Kind != tree.String || bytes.IndexByte(value, '\\') >= 0 || bytes.Contains(value, part.JSON())
}

// TakeRule approves each open record with its own first suggestion of that rule.
// Records that have none do not match.
func TakeRule(rule string) Decision { return takeOwn(rule, 0, index.HasSuggestion) }

// TakeLike approves each open record of the same cause as record with its own counterpart of
// record's suggestion at place: the second reading of a date for the second reading.
func TakeLike(record *store.Record, place int) Decision {
	if place < 0 || place >= len(record.Suggestions) {
		return Decision{err: fmt.Errorf("record %d has no suggestion %d", record.Number, place+1)}
	}
	rule := record.Suggestions[place].Rule
	return takeOwn(rule, len(suggestionsOf(rule, record.Suggestions[:place])), index.Of(filter.Cause, record.Cause()))
}

func suggestionsOf(rule string, all []engine.Suggestion) []engine.Suggestion {
	return slices.DeleteFunc(slices.Clone(all), func(s engine.Suggestion) bool { return s.Rule != rule })
}

func takeOwn(rule string, rank int, among index.Term) Decision {
	return Decision{
		action: store.ActionSuggestion, detail: "each takes its own " + ranked(rank, rule+" suggestion"), narrow: openWith(among),
		revise: func(r *review) error {
			own := suggestionsOf(rule, r.record.Suggestions)
			if r.record.State != store.StateOpen || rank >= len(own) {
				return store.ErrNoMatch
			}
			return r.approve(r.check(own[rank].Data, nil), false)
		},
	}
}

func ranked(rank int, noun string) string {
	if rank == 0 {
		return noun
	}
	return fmt.Sprintf("%s %d", noun, rank+1)
}

// ChooseLike gives each open record that has a fault of the same kind at the same folded path
// its own counterpart of fault's choice at place: that of the same locale, or else the same rank.
func ChooseLike(fault engine.Fault, place int) Decision {
	if place < 0 || place >= len(fault.Choices) {
		return Decision{err: fmt.Errorf("the fault has no choice %d", place+1)}
	}
	chosen := fault.Choices[place]
	alike := func(choices []engine.Choice) []engine.Choice {
		return slices.DeleteFunc(slices.Clone(choices), func(c engine.Choice) bool {
			return c.Rule != chosen.Rule || c.Locale != chosen.Locale
		})
	}
	rank, path := len(alike(fault.Choices[:place])), tree.Fold(fault.Path)
	what := ranked(rank, cmp.Or(chosen.Locale, chosen.Rule)+" reading")
	return Decision{
		action: store.ActionFix, detail: fmt.Sprintf("at %s, each takes its own %s", showPath(path), what),
		narrow: openWith(index.Of(filter.Path, index.Clip(path))),
		revise: func(r *review) error {
			var changes []change
			for _, own := range r.record.Faults {
				if choices := alike(own.Choices); store.CauseOf(own) == store.CauseOf(fault) && rank < len(choices) {
					value, err := parseOptional(choices[rank].Value)
					if err != nil {
						return err
					}
					changes = append(changes, change{own.Path, value})
				}
			}
			root, err := engine.Parse(string(r.value()))
			if r.record.State != store.StateOpen || len(changes) == 0 || err != nil {
				return store.ErrNoMatch
			}
			return r.changeIn(root, changes, pointersOf(changes))
		},
	}
}
