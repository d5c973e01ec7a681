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
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

// byPath groups doubts by their paths, in order. One value often raises several, and one pick settles them.
func byPath(doubts []engine.Doubt) (groups [][]engine.Doubt) {
	at := map[string]int{}
	for _, doubt := range doubts {
		if _, known := at[doubt.Path]; !known {
			at[doubt.Path], groups = len(groups), append(groups, nil)
		}
		groups[at[doubt.Path]] = append(groups[at[doubt.Path]], doubt)
	}
	return groups
}

func isDisagreement(doubt engine.Doubt) bool { return doubt.Kind == expect.Disagreement }

func (s *sheet) remarkOnDoubts() {
	for _, doubt := range slices.Backward(s.Doubts) {
		s.fields.Remark(doubt.Path, valueview.Remark{Sign: "?", Text: doubt.Kind, Ink: paint.Warn})
	}
}

// doubtPicks returns the choices of the doubts at one path, those that settle the most first.
func (s *sheet) doubtPicks(doubts []engine.Doubt) []pick {
	var picks []pick
	left := map[string]int{}
	for _, doubt := range doubts {
		for _, choice := range doubt.Choices {
			if _, known := left[string(choice.Value)]; !known && len(picks) < keys.Digits {
				p := pick{label: valueLabel(choice.Value), path: doubt.Path, value: choice.Value}
				left[string(choice.Value)], p.aside = s.tryValue(doubt.Path, store.Tree(choice.Value))
				picks = append(picks, p)
			}
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return left[string(a.value)] - left[string(b.value)] })
	for i := range s.Suggestions { // a model's new answer
		picks = append(picks, s.suggestionPick(i, nil))
	}
	return picks[:min(len(picks), keys.Digits)]
}

// tryValue tries a value at a path. It returns how many doubts of the record's own that would
// leave, and says so, with whether the source has the value.
func (s *sheet) tryValue(path string, value *tree.Node) (left int, aside paint.Line) {
	const longestTried = 256 << 10 // this runs within a key
	if s.source != nil && source.Findable(value) {
		aside = paint.In(paint.Warn, "not in the source")
		if s.source.Has(value) {
			aside = paint.In(paint.Muted, "in the source")
		}
	}
	if value == nil || len(s.Source)+len(s.Value()) > longestTried {
		return 0, aside
	}
	tried := s.value.Clone()
	if tried.Set(path, *value) != nil {
		return 0, aside
	}
	before, _ := s.engine.Expectations().Test(s.value, s.Source)
	after, _ := s.engine.Expectations().Test(&tried, s.Source)
	switch settled := len(before) - len(after); {
	case settled > 0 && len(after) == 0:
		all := cmp.Or(map[int]string{1: "the doubt", 2: "both doubts"}[settled], "all "+phrase.Plural(settled, "doubt"))
		aside = aside.Join(", ", paint.In(paint.Good, "settles "+all))
	case settled > 0:
		aside = aside.Join(", ", paint.In(paint.Muted, "leaves "+phrase.Plural(len(after), "doubt")))
	case settled < 0:
		aside = aside.Join(", ", paint.In(paint.Warn, "adds a doubt"))
	}
	return len(after), aside
}

// answerPicks returns the values that the document's answers give in the current row.
func (s *sheet) answerPicks() []pick {
	row := s.answers.Current()
	labels := row.Labels()
	picks := make([]pick, min(len(row.Options), keys.Digits))
	for i := range picks {
		option := row.Options[i]
		picks[i] = pick{label: labels[i], path: row.Path, kept: option.Chosen}
		if option.Value != nil {
			picks[i].value = option.Value.JSON()
		}
		_, picks[i].aside = s.tryValue(row.Path, option.Value)
		if s.answers.Answers() > 2 {
			picks[i].aside = paint.In(paint.Muted, phrase.Count(option.Votes)+" of "+phrase.Count(s.answers.Answers())).Join(", ", picks[i].aside)
		}
	}
	return picks
}

func (v *View) doubtPanel(room paint.Area) panel {
	sheet := v.sheet
	doubts := sheet.doubts[sheet.problem]
	var kinds, messages []string
	for _, doubt := range doubts {
		kinds, messages = append(kinds, doubt.Kind), append(messages, doubt.Message)
	}
	p := panel{
		title:  paint.In(paint.Warn|paint.Bold, strings.Join(slices.Compact(kinds), ", ")).Add(paint.Muted, ordinal(sheet.problem, len(sheet.doubts))),
		lead:   edit.FaultLine(engine.Fault{Path: doubts[0].Path, Message: strings.Join(messages, "; ")}),
		rows:   pickRows(sheet.picks, room.W, room.H-1),
		extras: []paint.Line{v.fieldLine(), paint.In(paint.Muted, widget.Explanation(doubts[0].Kind))},
	}
	if len(p.rows) == 0 {
		ways := widget.Hint(keys.Edit, "edits the field")
		switch kind := doubts[0].Kind; {
		case kind == expect.NotInSource && sheet.source != nil:
			ways = widget.Hint(keys.Source, "picks from the source")
		case kind == expect.DoesNotHold:
			ways = widget.Hint(keys.Edit, "edits").Join("   ", widget.Hint(keys.Add, "adds what is missing"))
		case kind == expect.Duplicate && !v.isAlone():
			ways = widget.Hint(keys.Filter, "record:NUMBER shows that one")
		}
		p.rows = []paint.Line{ways.Join("   ", widget.Hint(keys.Approve, "approves it as it is")).Join("   ", widget.Hint(keys.Discard, "discards it"))}
	}
	return p
}

func (v *View) answersPanel(room paint.Area) panel {
	sheet := v.sheet
	now := valueview.Summary(sheet.current().Node)
	if sheet.current().Node == nil {
		now = paint.In(paint.Muted, "left out")
	}
	p := panel{
		title: paint.In(paint.Warn|paint.Bold, expect.Disagreement).Add(paint.Muted, ordinal(sheet.answers.Row, sheet.answers.Len())),
		aside: paint.In(paint.Muted, phrase.Plural(sheet.answers.Answers(), "answer")),
		lead:  paint.In(paint.Key, sheet.answers.Current().Path).Add(paint.Muted, " is now ").Join("", now),
		rows:  pickRows(sheet.picks, room.W, room.H-1),
	}
	if own := slices.IndexFunc(sheet.Doubts, func(doubt engine.Doubt) bool { return !isDisagreement(doubt) }); own >= 0 {
		p.extras = []paint.Line{edit.DoubtLine(sheet.Doubts[own])}
	}
	if sheet.State != store.StateApproved {
		p.extras = append(p.extras, widget.Hint(keys.Approve, "approves the ticked values, for the whole document"))
	}
	return p
}
