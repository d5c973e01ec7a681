package recordview

import (
	"encoding/json"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// pick is what one of the number keys does: put a value at a path, or delete what is there.
type pick struct {
	// aside says what speaks for it. Unlike label, it is never shortened.
	label, aside paint.Line
	// item, if not nil, is a list or object that is shown in place of label, by its values.
	item *tree.Node
	// kept marks the value that the record has already.
	kept  bool
	path  string
	value json.RawMessage
	// place is where value stands in the source, if it does.
	place source.Span
	// offer holds what the pick adds to "same fix for all".
	offer bulk.Offer
}

// setPicks works out the picks for where the reviewer is.
func (s *shownRecord) setPicks() {
	var picks []pick
	switch {
	case s.tab == tabAnswers:
		picks = s.answerPicks()
	case len(s.Faults) > 0:
		picks = s.picksFor(s.Faults[s.problem])
	case len(s.doubts) > 0:
		picks = s.doubtPicks(s.doubts[s.problem])
	}
	for i := range picks {
		if p := &picks[i]; p.path != "" && p.value != nil && !p.kept && s.isSearched() && s.value != nil {
			p.place = s.source.Place(s.trial.With(p.path, store.Tree(p.value)), p.path)
		}
	}
	s.picks = picks
}

// picksFor returns the choices of a fault and the record's suggestions. Those that cure
// every fault come first.
func (s *shownRecord) picksFor(fault engine.Fault) []pick {
	var choices, suggestions []pick
	for i := range fault.Choices {
		choices = append(choices, choicePick(fault, i))
	}
	for i, suggestion := range s.Suggestions {
		repeats := func(choice engine.Choice) bool { return choice.Rule == suggestion.Rule }
		if len(s.Faults) > 1 || !slices.ContainsFunc(fault.Choices, repeats) {
			suggestions = append(suggestions, s.suggestionPick(i, choices))
		}
	}
	picks := slices.Concat(choices, suggestions)
	if len(s.Faults) > 1 {
		picks = slices.Concat(suggestions, choices)
	}
	picks = append(picks, s.memberPicks(fault)...)
	return picks[:min(len(picks), keys.Digits)]
}

// valueLabel keeps more of a value than a row could show, as two values may differ only near the end.
func valueLabel(value json.RawMessage) paint.Line {
	const longest = 4 << 10
	return textview.Colour(string(value[:min(len(value), longest)]))
}

func choicePick(fault engine.Fault, index int) pick {
	choice := fault.Choices[index]
	p := pick{label: valueLabel(choice.Value), path: fault.Path, value: choice.Value}
	p.offer.Own = new(review.ChooseLike(fault, index))
	switch {
	case choice.Locale != "":
		p.label = p.label.Add(paint.Muted, " as in "+choice.Locale)
		p.offer.OwnFirst, p.offer.Setting = true, &bulk.Setting{Locale: choice.Locale}
	case index == 0:
		p.offer.Setting = &bulk.Setting{Trust: choice.Rule}
	}
	if choice.Value == nil {
		p.label, p.offer.OwnFirst = paint.In(paint.Plain, "delete it"), true
	}
	return p
}

func (s *shownRecord) suggestionPick(index int, choices []pick) pick {
	suggestion := s.Suggestions[index]
	p := pick{label: paint.In(paint.Plain, suggestion.Label), value: suggestion.Data}
	if suggestion.Incomplete {
		p.label = p.label.Add(paint.Warn, " (incomplete)")
	}
	twin := func(other engine.Suggestion) bool {
		return other.Label == suggestion.Label && string(other.Data) != string(suggestion.Data)
	}
	if slices.ContainsFunc(s.Suggestions, twin) {
		p.label = p.label.Join(": ", valueLabel(suggestion.Data))
	}
	p.offer.Own, p.offer.OwnFirst = new(review.TakeLike(s.Record, index)), true
	if index == 0 && suggestion.Rule != store.ByRetry {
		p.offer.Setting = &bulk.Setting{Trust: suggestion.Rule}
	}
	// A suggestion that reads every value under one locale carries over as that locale does.
	for _, choice := range choices {
		if setting := choice.offer.Setting; setting == nil || setting.Locale == "" {
			continue
		}
		if read := store.Tree(suggestion.Data).At(choice.path); read != nil && string(read.JSON()) == string(choice.value) {
			p.offer = choice.offer
		}
	}
	return p
}

// memberPicks returns the members of the enum at a fault that are not among its choices.
func (s *shownRecord) memberPicks(fault engine.Fault) []pick {
	if s.value == nil || !fault.Reach.IsLocal() {
		return nil
	}
	var picks []pick
	for _, member := range s.engine.Schema().Root().At(s.value, fault.Path).Enum() {
		value := member.JSON()
		if !slices.ContainsFunc(fault.Choices, func(c engine.Choice) bool { return string(c.Value) == string(value) }) {
			picks = append(picks, pick{label: valueLabel(value), path: fault.Path, value: value})
		}
	}
	return picks
}
