package fieldview

import (
	"path/filepath"
	"slices"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/shell"
)

func (s *Screen) dropKey(p propose.Proposal) string {
	return s.schemas[s.schema].Name + "\n" + p.String()
}

func (s *Screen) isDropped(p propose.Proposal) bool { return s.dropped[s.dropKey(p)] }

func (s *Screen) drop(p propose.Proposal) {
	s.dropped[s.dropKey(p)] = true
	s.explain()
	s.shell.Say("Dropped until you quit: %s.", p.String())
}

// current returns the proposal that space would take.
func (s *Screen) current() (_ propose.Proposal, exists bool) {
	proposals := s.known[s.cursor.Row].Proposals
	if len(proposals) == 0 {
		return propose.Proposal{}, false
	}
	return proposals[s.proposal%len(proposals)], true
}

func (s *Screen) withProposal(act func(propose.Proposal)) {
	if p, exists := s.current(); exists {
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
	body = append(body, nil, paint.In(paint.Muted, "They go in "+s.shell.Config.Path()+", and apply to every record of the schema."))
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
	if survey == nil || len(s.known[s.cursor.Row].Expected) == 0 {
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
		outcome, err := learn.Take(work, s.shell.Store, s.shell.Config, []learn.Choice{choice}, work.Report)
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
			s.explain()
			tell(filepath.Base(s.shell.Config.Path()), outcome)
			s.shell.Reload()
		}, nil
	})
}
