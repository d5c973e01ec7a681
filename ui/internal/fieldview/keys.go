package fieldview

import (
	"path/filepath"
	"slices"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
	"github.com/seam/seam/ui/internal/shell"
)

// Point follows the mouse.
func (s *Screen) Point(x, y, wheel int) { s.cursor.Point(x, y, wheel, len(s.fields())) }

// Keys returns what each key does now.
func (s *Screen) Keys() []keys.Action {
	actions := keys.Moves(s.cursor.Height(), func(rows int) {
		s.cursor.Move(rows, len(s.fields()))
		s.proposal = 0
	})
	if len(s.fields()) > 0 {
		f, proposals := s.fields()[s.cursor.Row], s.known[s.cursor.Row].Proposals
		actions = append(actions,
			keys.Pick.Passes(func(pressed string) { s.showValue(f, int(pressed[0]-'1')) }).As("its records").HintIf(len(f.Commonest) > 0),
			keys.Take.Does(func() { s.withProposal(func(p propose.Proposal) { s.takeProposals(p) }) }).HintIf(len(proposals) > 0),
			keys.Dismiss.Does(func() { s.withProposal(s.drop) }).HintIf(len(proposals) > 0),
			keys.Next.Passes(func(pressed string) { s.proposal += keys.Direction(pressed) + max(1, len(proposals)) }).HintIf(len(proposals) > 1),
			keys.Enter.Does(func() { s.pickValue(f) }).As("values"),
			keys.TakeSure.Does(s.takeSure).HintIf(len(s.sure()) > 0),
			keys.Pane.Passes(s.nextSchema).As("schema").HintIf(len(s.schemas) > 1),
			keys.Copy.Does(func() { s.shell.Copy("the path", filter.QuotePath(f.Path)) }),
		)
	}
	return append(actions,
		keys.Filter.Does(func() { dialog.Narrow(s.shell, s.filter, s.read) }).Hint(),
		keys.Back.Does(s.back).HintIf(s.filter.String() != ""),
	)
}

func (s *Screen) back() {
	if s.isCounting() {
		s.Stop()
		s.shell.Warn("The count was stopped; the figures are partial or out of date.")
	} else if s.filter.String() != "" {
		s.shell.Do("Counting", s.read(filter.Filter{}))
	}
}

func (s *Screen) nextSchema(pressed string) {
	if len(s.schemas) == 1 {
		s.shell.Warn("These records have one schema.")
		return
	}
	s.schema, s.cursor.Row = (s.schema+keys.Direction(pressed)+len(s.schemas))%len(s.schemas), 0
	s.explain()
}

func (s *Screen) show(term filter.Filter, path string) {
	s.showValues(s.filter.And(term).And(s.schemas[s.schema].Within), path)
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
	if f.Filled < s.schemas[s.schema].Records {
		options = append(options, dialog.Option{Label: "no value", Take: func() { s.show(filter.WhereAny(f.Path).Not(), f.Path) }})
	}
	for i, value := range f.Commonest {
		options = append(options, dialog.Option{Label: value.Name, Detail: phrase.Plural(value.Count, "record"), Take: func() { s.showValue(f, i) }})
	}
	dialog.Pick(s.shell, filter.QuotePath(f.Path), "Show the records that have a value, in the table.", options, 0)
}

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
	s.Stop()
	survey := s.survey()
	s.shell.Do("Judging again", func(work *shell.Task) (func(), error) {
		outcome, err := learn.Take(work, s.shell.Store, s.shell.Config, []learn.Choice{{Survey: survey, Proposals: proposals}}, work.Report)
		if err != nil {
			return s.shell.Reload, err
		}
		return func() {
			// The next key must not wait for a new survey, nor drop these by taking from the old one.
			for _, p := range proposals {
				survey.Expected = survey.Expected.With(p.Expectations())
				survey.Proposals = slices.DeleteFunc(survey.Proposals, func(other propose.Proposal) bool { return other.String() == p.String() })
			}
			s.explain()
			s.shell.Say("Saved to %s; %s now held. u frees them.", filepath.Base(s.shell.Config.Path()), phrase.Plural(outcome.Doubted, "more record"))
			s.shell.Reload()
		}, nil
	})
}
