package fields

import (
	"path/filepath"
	"slices"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) { s.fields.Point(x, y, wheel) }

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := s.fields.Moves()
	if !s.fields.IsEmpty() {
		f, proposals := s.fields.Current().Field, s.fields.Current().learnt.Proposals
		actions = append(actions,
			keys.Pick.Passes(func(pressed string) { s.showValue(f, keys.Digit(pressed)) }).As("its records").HintIf(len(f.Commonest) > 0),
			keys.Take.Does(func() { s.withProposal(func(p propose.Proposal) { s.takeProposals(p) }) }).HintIf(len(proposals) > 0),
			keys.Dismiss.Does(func() { s.withProposal(s.drop) }).HintIf(len(proposals) > 0),
			keys.Next.Passes(func(pressed string) { s.proposal = keys.Cycle(pressed, s.proposal, max(1, len(proposals))) }).HintIf(len(proposals) > 1),
			keys.Enter.Does(func() { s.pickValue(f) }).As("values"),
			keys.TakeSure.Does(s.takeSure).HintIf(len(s.sure()) > 0),
			keys.Remove.Does(func() { s.pickToRemove(f.Path) }).HintIf(len(s.fields.Current().learnt.Expected) > 0),
			keys.Pane.Passes(s.nextSchema).As("schema").HintIf(len(s.schemas.Items) > 1),
			keys.Copy.Does(func() { s.shell.Copy("the path", filter.QuotePath(f.Path)) }),
		)
	}
	return append(actions, s.FilterKey(), keys.Back.Does(s.back).HintIf(s.IsFiltered()))
}

func (s *Screen) back() {
	if s.isCounting() {
		s.Stop()
		s.shell.Warn("The count was stopped; the figures are partial or out of date.")
	} else if s.IsFiltered() {
		s.CountAll()
	}
}

func (s *Screen) nextSchema(pressed string) {
	if len(s.schemas.Items) == 1 {
		s.shell.Warn("These records have one schema.")
		return
	}
	s.schemas.Row = keys.Cycle(pressed, s.schemas.Row, len(s.schemas.Items))
	s.listFields()
	s.fields.Row = 0
}

func (s *Screen) show(term filter.Filter, path string) {
	s.showValues(s.Filter().And(term).And(s.schemas.Current().Within), path)
}

func (s *Screen) showValue(f field.Field, index int) {
	if index >= len(f.Commonest) {
		s.shell.Warn("This field has no value %d.", index+1)
		return
	}
	s.show(filter.WhereData(f.Path, store.Tree([]byte(f.Commonest[index].Name))), f.Path)
}

func (s *Screen) pickValue(f field.Field) {
	options := []dialog.Option{{Label: "any value", Take: func() { s.show(filter.WhereAny(f.Path), f.Path) }}}
	if f.Filled < s.schemas.Current().Records {
		options = append(options, dialog.Option{Label: "no value", Take: func() { s.show(filter.WhereAny(f.Path).Not(), f.Path) }})
	}
	for i, value := range f.Commonest {
		options = append(options, dialog.Option{Label: value.Name, Detail: phrase.Plural(value.Count, "record"), Take: func() { s.showValue(f, i) }})
	}
	dialog.Pick(s.shell, filter.QuotePath(f.Path), "Show the records that have a value, in the table.", options, 0)
}

func (s *Screen) dropKey(p propose.Proposal) string {
	return s.schemas.Current().Name + "\n" + p.String()
}

func (s *Screen) isDropped(p propose.Proposal) bool { return s.dropped[s.dropKey(p)] }

func (s *Screen) drop(p propose.Proposal) {
	s.dropped[s.dropKey(p)] = true
	s.listFields()
	s.shell.Say("Dropped until you quit: %s.", p.String())
}

// currentProposal returns the proposal that space would take.
func (s *Screen) currentProposal() (_ propose.Proposal, exists bool) {
	proposals := s.fields.Current().learnt.Proposals
	if len(proposals) == 0 {
		return propose.Proposal{}, false
	}
	return proposals[s.proposal%len(proposals)], true
}

func (s *Screen) withProposal(act func(propose.Proposal)) {
	if p, exists := s.currentProposal(); exists {
		act(p)
	} else {
		s.sayNone("Nothing is proposed for this field.")
	}
}

func (s *Screen) sayNone(message string) {
	if s.surveys == nil && s.reading != nil {
		message = "The proposals are still being worked out."
	}
	s.shell.Warn("%s", message)
}

func (s *Screen) sure() []propose.Proposal {
	if survey := s.survey(); survey != nil {
		return slices.DeleteFunc(survey.Sure(), s.isDropped)
	}
	return nil
}

func (s *Screen) takeSure() {
	sure := s.sure()
	if len(sure) == 0 {
		s.sayNone("No proposal is sure.")
		return
	}
	var body []paint.Line
	for _, p := range sure {
		body = append(body, paint.In(paint.Warn|paint.Bold, phrase.Padded(s.survey().Estimate(p.Held))).Add(paint.Muted, "held  ").Add(paint.Plain, p.String()))
	}
	body = append(body, nil, paint.In(paint.Muted, "They go in "+s.survey().File()+", and apply to every record of the schema."))
	(&dialog.Confirm{Shell: s.shell, Title: "Take the sure proposals?", Body: body, Verb: "take", Yes: func() { s.takeProposals(sure...) }}).Open()
}

func (s *Screen) takeProposals(proposals ...propose.Proposal) {
	s.save(learn.Choice{Survey: s.survey(), Proposals: proposals}, func(file string, outcome store.Outcome) {
		s.shell.Say("Saved to %s; %s now held. u frees them.", file, phrase.Plural(outcome.Became(store.StateOpen), "more record"))
	})
}

// pickToRemove asks even where there is only one, as the records that it alone holds will be approved.
func (s *Screen) pickToRemove(path string) {
	survey := s.survey()
	if survey == nil || len(s.fields.Current().learnt.Expected) == 0 {
		s.sayNone("Nothing is expected of this field.")
		return
	}
	var options []dialog.Option
	for _, p := range field.InForce(survey.Expected, path) {
		options = append(options, dialog.Option{Label: p.String(), Take: func() {
			s.save(learn.Choice{Survey: survey, Removed: p.Expectations()}, func(file string, outcome store.Outcome) {
				s.shell.Say("Removed from %s; %s now approved. u holds them.", file, phrase.Plural(outcome.Became(store.StateApproved), "more record"))
			})
		}})
	}
	dialog.Pick(s.shell, "Remove an expectation", "The records that it alone holds will be approved.", options, 0)
}

// save writes a choice to seam.toml, and judges the records of its schema again.
func (s *Screen) save(choice learn.Choice, tell func(file string, outcome store.Outcome)) {
	s.Stop()
	s.shell.Do("Judging again", func(work *shell.Task) (func(), error) {
		outcome, err := learn.Take(work, s.shell.Store, []learn.Choice{choice}, work.Report)
		if err != nil {
			return s.shell.Reload, err
		}
		return func() {
			// The next key must not wait for a new survey, nor undo this choice by starting from the old one.
			survey := choice.Survey
			survey.Expected = choice.Expectations()
			for _, p := range choice.Proposals {
				survey.Proposals = slices.DeleteFunc(survey.Proposals, func(other propose.Proposal) bool { return other.String() == p.String() })
			}
			s.listFields()
			tell(filepath.Base(survey.File()), outcome)
			s.shell.Reload()
		}, nil
	})
}
