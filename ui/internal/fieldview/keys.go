package fieldview

import (
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/phrase"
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
			keys.Remove.Does(func() { s.pickToRemove(f.Path) }).HintIf(len(s.known[s.cursor.Row].Expected) > 0),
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
