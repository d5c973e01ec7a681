package recordview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/dialog/edit"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/listing"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

func isDisagreement(doubt engine.Doubt) bool { return doubt.Kind == expect.Disagreement }

func isOwn(doubt engine.Doubt) bool { return !isDisagreement(doubt) }

func (s *shownRecord) annotateDoubts() {
	for _, doubts := range slices.Backward(s.doubts) {
		annotation := valueview.Annotation{Sign: "?", Text: doubts[0].Kind, Ink: paint.Warn}
		if s.isHinted {
			annotation = valueview.Annotation{Sign: listing.HintSign, Text: "hint", Ink: paint.Muted}
		}
		s.fields.Annotate(doubts[0].Path, annotation)
	}
}

// doubtPicks returns the choices of the doubts at one path.
func (s *shownRecord) doubtPicks(doubts []engine.Doubt) (picks []pick) {
	for _, value := range s.trial.Choices(doubts) {
		node := store.Tree(value)
		p := pick{label: valueLabel(value), aside: s.tryValue(doubts[0].Path, node), path: doubts[0].Path, value: value}
		if node != nil && node.IsContainer() {
			p.item = node
		} else if node != nil && node.Kind == tree.Null && doubts[0].Kind == expect.NotInSource {
			p.label = p.label.Add(paint.Muted, " if the source has none")
		}
		picks = append(picks, p)
	}
	for i := range s.Suggestions { // a model's new answer
		picks = append(picks, s.suggestionPick(i, nil))
	}
	return picks[:min(len(picks), keys.Digits)]
}

// tryValue says whether the source has a value, and what that would do to the record's own doubts at a path.
func (s *shownRecord) tryValue(path string, value *tree.Node) (aside paint.Line) {
	if s.isSearched() && source.Findable(value) {
		aside = paint.In(paint.Warn, "not in the source")
		if s.source.Has(value) {
			aside = paint.In(paint.Muted, "in the source")
		}
	}
	before, after := s.trial.Doubts(s.value), s.trial.Doubts(s.trial.With(path, value))
	switch settled := len(before) - len(after); {
	case settled > 0 && len(after) == 0:
		all := cmp.Or(map[int]string{1: "the doubt", 2: "both doubts"}[settled], "all "+phrase.Plural(settled, "doubt"))
		aside = aside.Join(", ", paint.In(paint.Good, "settles "+all))
	case settled > 0:
		aside = aside.Join(", ", paint.In(paint.Muted, "leaves "+phrase.Plural(len(after), "doubt")))
	case settled < 0:
		aside = aside.Join(", ", paint.In(paint.Warn, "adds a doubt"))
	}
	return aside
}

// answerPicks returns the values that the document's answers give in the current row.
func (s *shownRecord) answerPicks() []pick {
	row := s.answers.Current()
	labels := row.Labels()
	picks := make([]pick, min(len(row.Options), keys.Digits))
	for i := range picks {
		option := row.Options[i]
		picks[i] = pick{label: labels[i], path: row.Path, kept: option.Chosen}
		if option.Value != nil {
			picks[i].value = option.Value.JSON()
		}
		if option.Value == row.LoneObject() {
			picks[i].item = option.Value
		}
		picks[i].aside = s.tryValue(row.Path, option.Value)
		if s.answers.Answers() > 2 {
			picks[i].aside = paint.In(paint.Muted, phrase.Count(option.Votes)+" of "+phrase.Count(s.answers.Answers())).Join(", ", picks[i].aside)
		}
	}
	return picks
}

func (v *View) doubtPanel(room paint.Area) panel {
	shown := v.shown
	doubts := shown.doubts[shown.problem]
	var kinds []string
	for _, doubt := range doubts {
		kinds = append(kinds, doubt.Kind)
	}
	title, place := strings.Join(slices.Compact(kinds), ", "), ordinal(shown.problem, len(shown.doubts))
	p := panel{
		title:       paint.In(paint.Warn|paint.Bold, title).Add(paint.Muted, place),
		lead:        edit.FaultLine(engine.Fault{Path: doubts[0].Path, Message: doubts[0].Message}),
		rows:        pickRows(shown.picks, room.W, room.H-1),
		explanation: widget.Explanation(doubts[0].Kind),
	}
	for _, other := range doubts[1:] {
		p.extras = append(p.extras, paint.In(paint.Muted, "Also, "+other.Message))
	}
	p.extras = append(p.extras, v.fieldLine())
	if shown.isHinted {
		p.title, p.aside = paint.In(paint.Muted, "Only a hint: "+title+place), widget.Hint(keys.Approve, "confirms it as it is")
		p.explanation = "This is too unsure to hold the record, and may well be wrong."
	}
	if count := shown.trial.CountChoices(shown.doubts); count > 1 {
		p.aside = widget.Hint(keys.PickAll, "takes all "+phrase.Count(count)+" first choices")
	}
	if len(p.rows) == 0 && shown.isHinted {
		p.rows = []paint.Line{v.waysToSettle(doubts[0])}
	} else if len(p.rows) == 0 {
		p.rows = []paint.Line{v.waysToSettle(doubts[0]).Join("  ", widget.Hint(keys.Approve, "approves it as it is")).Join("  ", widget.Hint(keys.Discard, "discards it"))}
	}
	return p
}

// waysToSettle names the keys for a doubt that has no choice.
func (v *View) waysToSettle(doubt engine.Doubt) paint.Line {
	shown := v.shown
	switch node := shown.value.At(doubt.Path); {
	case doubt.Kind == expect.Remark: // which no edit settles
		return nil
	case doubt.Kind == expect.Duplicate && !v.isAlone():
		return widget.Hint(keys.Filter, "record:NUMBER shows that one")
	case node == nil || node.Kind == tree.Null:
		return widget.Hint(keys.Edit, "fills it in")
	case doubt.Kind == expect.DoesNotHold:
		return widget.Hint(keys.Edit, "edits").Join("  ", widget.Hint(keys.Add, "adds what is missing"))
	case shown.source != nil && source.Findable(node):
		return widget.Hint(keys.Edit, "edits").Join("  ", widget.Hint(keys.Source, "picks from the source"))
	}
	return widget.Hint(keys.Edit, "edits the field")
}

func (v *View) answersPanel(room paint.Area) panel {
	shown := v.shown
	now := valueview.Summary(shown.current().Node)
	if shown.current().Node == nil {
		now = paint.In(paint.Muted, "left out")
	}
	p := panel{
		title: paint.In(paint.Warn|paint.Bold, expect.Disagreement).Add(paint.Muted, ordinal(shown.answers.Row, shown.answers.Len())),
		aside: paint.In(paint.Muted, phrase.Plural(shown.answers.Answers(), "answer")),
		lead:  paint.In(paint.Key, shown.answers.Current().Path).Add(paint.Muted, " is now ").Join("", now),
		rows:  pickRows(shown.picks, room.W, room.H-1),
	}
	if own := slices.IndexFunc(shown.Doubts, isOwn); own >= 0 {
		p.extras = []paint.Line{edit.DoubtLine(shown.Doubts[own])}
	}
	if shown.State != store.StateApproved {
		p.extras = append(p.extras, widget.Hint(keys.Approve, "approves the ticked values, for the whole document"))
	}
	return p
}
