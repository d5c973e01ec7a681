package store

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
)

// Peers selects, among some records, the open ones that were judged under the same schema as
// record: those to offer the same fix to.
func (s *Store) Peers(ctx context.Context, record *Record, among Selection) (Selection, error) {
	return read(ctx, s, func(t *txn) (Selection, error) {
		own, peers := t.profile(record.judgement().profile), roaring.New()
		for _, use := range t.profilesOf(roaring.And(t.lookUp(stateTerm(StateOpen)), among.bitmap())) {
			if use.sameSchema(own) {
				peers.Or(use.records)
			}
		}
		return Selection{peers, t.version()}, nil
	})
}

// Including makes a decision also cover the record that it was taken from, which has had the fix
// already. If that is open, it counts as matched, and is approved in the same step if it is valid.
func (d Decision) Including(record *Record) Decision {
	d.origin = record
	return d
}

// Observed makes Plan call observe, on every core, with each record's value before and after its edit.
func (d Decision) Observed(observe func(record int, before, after json.RawMessage)) Decision {
	d.observe = observe
	return d
}

// openWith narrows a decision to the open records that have a term.
func openWith(other term) func(*txn) *roaring.Bitmap {
	return func(t *txn) *roaring.Bitmap { return roaring.And(t.lookUp(stateTerm(StateOpen)), t.lookUp(other)) }
}

// SameFix is Set for each open record that has fix.From at fix.Path. Other records do not match.
func SameFix(fix engine.Fix) Decision {
	_, pathErr := tree.Split(fix.Path)
	from, fromErr := parseValue(string(fix.From))
	to, toErr := parseOptional(fix.To)
	detail := fmt.Sprintf("where %s is %s, set it to %s", showPath(fix.Path), showValue(fix.From), showValue(fix.To))
	if to == nil {
		detail = fmt.Sprintf("where %s is %s, delete it", showPath(fix.Path), showValue(fix.From))
	}
	return Decision{
		action: ActionFix, detail: detail, err: cmp.Or(pathErr, fromErr, toErr), narrow: openWith(termAll),
		revise: func(r *review) error {
			value := r.value()
			if r.record.State != StateOpen || !mayHold(value, &from) {
				return errNoMatch
			}
			root, err := engine.Parse(string(value))
			if err != nil {
				return errNoMatch
			}
			var changes []change
			for _, pointer := range root.Find(fix.Path) {
				if tree.Equal(root.At(pointer), &from) {
					changes = append(changes, change{pointer, to})
				}
			}
			if len(changes) == 0 {
				return errNoMatch
			}
			return r.changeIn(root, changes, doubtsIn(r.record.Faults))
		},
	}
}

// mayHold rules most records out without parsing them: without escapes, a string has one spelling.
func mayHold(value json.RawMessage, part *tree.Node) bool {
	return part.Kind != tree.String || bytes.IndexByte(value, '\\') >= 0 || bytes.Contains(value, part.JSON())
}

// TakeRule approves each open record with its own first suggestion of that rule.
// Records that have none do not match.
func TakeRule(rule string) Decision { return takeOwn(rule, 0, termSuggestion) }

// TakeLike approves each open record of the same cause as record with its own counterpart of
// record's suggestion at index: the second reading of a date for the second reading.
func TakeLike(record *Record, index int) Decision {
	if index < 0 || index >= len(record.Suggestions) {
		return Decision{err: fmt.Errorf("record %d has no suggestion %d", record.Number, index+1)}
	}
	rule := record.Suggestions[index].Rule
	return takeOwn(rule, len(suggestionsOf(rule, record.Suggestions[:index])), term{fieldCause, record.cause()})
}

func suggestionsOf(rule string, all []engine.Suggestion) []engine.Suggestion {
	return slices.DeleteFunc(slices.Clone(all), func(s engine.Suggestion) bool { return s.Rule != rule })
}

func takeOwn(rule string, rank int, among term) Decision {
	return Decision{
		action: ActionSuggestion, detail: "each takes its own " + ranked(rank, rule+" suggestion"), narrow: openWith(among),
		revise: func(r *review) error {
			own := suggestionsOf(rule, r.record.Suggestions)
			if r.record.State != StateOpen || rank >= len(own) {
				return errNoMatch
			}
			return r.approve(r.validate(own[rank].Data))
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
// its own counterpart of fault's choice at index: that of the same locale, or else the same rank.
func ChooseLike(fault engine.Fault, index int) Decision {
	if index < 0 || index >= len(fault.Choices) {
		return Decision{err: fmt.Errorf("the fault has no choice %d", index+1)}
	}
	chosen := fault.Choices[index]
	alike := func(choices []engine.Choice) []engine.Choice {
		return slices.DeleteFunc(slices.Clone(choices), func(c engine.Choice) bool {
			return c.Rule != chosen.Rule || c.Locale != chosen.Locale
		})
	}
	rank, path := len(alike(fault.Choices[:index])), tree.Fold(fault.Path)
	what := ranked(rank, cmp.Or(chosen.Locale, chosen.Rule)+" reading")
	return Decision{
		action: ActionFix, detail: fmt.Sprintf("at %s, each takes its own %s", showPath(path), what),
		narrow: openWith(term{fieldPath, clip(path)}),
		revise: func(r *review) error {
			var changes []change
			for _, own := range r.record.Faults {
				if choices := alike(own.Choices); causeOf(own) == causeOf(fault) && rank < len(choices) {
					value, err := parseOptional(choices[rank].Value)
					if err != nil {
						return err
					}
					changes = append(changes, change{own.Path, value})
				}
			}
			root, err := engine.Parse(string(r.value()))
			if r.record.State != StateOpen || len(changes) == 0 || err != nil {
				return errNoMatch
			}
			return r.changeIn(root, changes, doubtsIn(r.record.Faults))
		},
	}
}
