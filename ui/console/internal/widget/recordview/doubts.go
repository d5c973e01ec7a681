package recordview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reader"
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

// byPath groups doubts by their paths. One value often raises several, and one pick settles them.
// Those that have a choice come first, as it may settle the others too.
func byPath(doubts []engine.Doubt) (groups [][]engine.Doubt) {
	at := map[string]int{}
	for _, doubt := range doubts {
		if _, known := at[doubt.Path]; !known {
			at[doubt.Path], groups = len(groups), append(groups, nil)
		}
		groups[at[doubt.Path]] = append(groups[at[doubt.Path]], doubt)
	}
	lacksChoice := func(group []engine.Doubt) bool {
		return !slices.ContainsFunc(group, func(doubt engine.Doubt) bool { return len(doubt.Choices) > 0 })
	}
	others := slices.DeleteFunc(slices.Clone(groups), func(group []engine.Doubt) bool { return !lacksChoice(group) })
	return append(slices.DeleteFunc(groups, lacksChoice), others...)
}

func isDisagreement(doubt engine.Doubt) bool { return doubt.Kind == expect.Disagreement }

func (s *sheet) remarkOnDoubts() {
	for _, doubts := range slices.Backward(s.doubts) {
		remark := valueview.Remark{Sign: "?", Text: doubts[0].Kind, Ink: paint.Warn}
		if s.isHinted {
			remark = valueview.Remark{Sign: listing.HintSign, Text: "hint", Ink: paint.Muted}
		}
		s.fields.Remark(doubts[0].Path, remark)
	}
}

// hintsOf returns the hints of an unchecked record. While a reviewer is mending that, it keeps those that their edit leaves alone.
func hintsOf(r *store.Record) []engine.Doubt {
	switch {
	case r.IsUnchecked():
		return r.Hints()
	case r.State != store.StateOpen || r.Edit == nil || len(r.Result.Hints) == 0 || len(r.Faults)+len(r.Doubts)+len(r.Result.Doubts) > 0:
		return nil
	}
	return reader.Raised{Value: store.Tree(r.Result.Data), Doubts: r.Result.Hints}.Follow(store.Tree(r.Edit))
}

// choices returns those of the doubts at one path, with the ones that settle the most first.
// It reads only what never changes, so a job may call it.
func (s *sheet) choices(doubts []engine.Doubt) (values []json.RawMessage) {
	for _, doubt := range doubts {
		for _, choice := range doubt.Choices {
			if len(values) < keys.Digits && !slices.ContainsFunc(values, func(v json.RawMessage) bool { return bytes.Equal(v, choice.Value) }) {
				values = append(values, choice.Value)
			}
		}
	}
	left := map[string]int{}
	for i := 0; len(values) > 1 && i < len(values); i++ {
		left[string(values[i])] = len(s.test(s.with(doubts[0].Path, store.Tree(values[i]))))
	}
	slices.SortStableFunc(values, func(a, b json.RawMessage) int { return left[string(a)] - left[string(b)] })
	return values
}

// with returns the record's value with another at a path, or as it is if that cannot be.
func (s *sheet) with(path string, value *tree.Node) *tree.Node {
	if s.value == nil || value == nil {
		return s.value
	}
	tried := s.value.Clone()
	if tried.Set(path, *value) != nil {
		return s.value
	}
	return &tried
}

// test returns the doubts of its own that the record would have with a value, or none if finding out would outlast a key.
func (s *sheet) test(value *tree.Node) []engine.Doubt {
	if value == nil || len(s.Source)+len(s.Value()) > longSource {
		return nil
	}
	return s.engine.Doubt(engine.Result{Verdict: engine.Accept, Data: value.JSON()}, s.Response).Doubts
}

// withChoices counts the values and the missing items that have a choice.
func (s *sheet) withChoices() (count int) {
	for _, doubts := range s.doubts {
		here := 0
		for _, doubt := range doubts {
			here += min(1, len(doubt.Choices))
		}
		if listLacking(s.value, doubts[0].Path) == nil {
			here = min(1, here)
		}
		count += here
	}
	return count
}

// firstChoices returns the record's value with the first choice of each doubt, and how many it took. It leaves one out
// where the others settle its doubt and it would spoil that: a sum is off no more once the missing line is there.
func (s *sheet) firstChoices() (*tree.Node, int) {
	var firsts []pick
	for _, doubts := range s.doubts {
		path := doubts[0].Path
		if listLacking(s.value, path) == nil {
			if values := s.choices(doubts); len(values) > 0 {
				firsts = append(firsts, pick{path: path, value: values[0]})
			}
			continue
		}
		for _, doubt := range doubts { // every missing item has the same path
			if len(doubt.Choices) > 0 {
				firsts = append(firsts, pick{path: path[:strings.LastIndexByte(path, '/')] + "/-", value: doubt.Choices[0].Value})
			}
		}
	}
	before, value := s.test(s.value), s.withAll(firsts)
	left := len(s.test(value))
	for i := len(firsts) - 1; i >= 0 && left > 0; i-- {
		isHere := func(doubt engine.Doubt) bool { return doubt.Path == firsts[i].path }
		others := slices.Delete(slices.Clone(firsts), i, i+1)
		without := s.withAll(others)
		if after := s.test(without); slices.ContainsFunc(before, isHere) && !slices.ContainsFunc(after, isHere) && len(after) < left {
			firsts, value, left = others, without, len(after)
		}
	}
	return value, len(firsts)
}

func (s *sheet) withAll(picks []pick) *tree.Node {
	value := s.value.Clone()
	for _, p := range picks {
		if node := store.Tree(p.value); node != nil {
			_ = value.Set(p.path, *node) // where an earlier choice has taken the place away, that one stands
		}
	}
	return &value
}

// doubtPicks returns the choices of the doubts at one path.
func (s *sheet) doubtPicks(doubts []engine.Doubt) (picks []pick) {
	for _, value := range s.choices(doubts) {
		node := store.Tree(value)
		p := pick{label: valueLabel(value), aside: s.tryValue(doubts[0].Path, node), path: doubts[0].Path, value: value}
		if node != nil && node.IsContainer() {
			p.label = valueview.Digest(node)
		}
		picks = append(picks, p)
	}
	path, null := doubts[0].Path, &tree.Node{Kind: tree.Null}
	if len(picks) == 0 && doubts[0].Kind == expect.NotInSource && s.engine.Schema().Root().At(s.value, path).Valid(null) {
		label := valueLabel(null.JSON()).Add(paint.Muted, " if the source has none")
		picks = append(picks, pick{label: label, aside: s.tryValue(path, null), path: path, value: null.JSON()})
	}
	for i := range s.Suggestions { // a model's new answer
		picks = append(picks, s.suggestionPick(i, nil))
	}
	return picks[:min(len(picks), keys.Digits)]
}

// tryValue says whether the source has a value, and what that would do to the record's own doubts at a path.
func (s *sheet) tryValue(path string, value *tree.Node) (aside paint.Line) {
	if s.isSearched() && source.Findable(value) {
		aside = paint.In(paint.Warn, "not in the source")
		if s.source.Has(value) {
			aside = paint.In(paint.Muted, "in the source")
		}
	}
	before, after := s.test(s.value), s.test(s.with(path, value))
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
		picks[i].aside = s.tryValue(row.Path, option.Value)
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
	if sheet.isHinted {
		p.title = paint.In(paint.Muted, "Only a hint: "+strings.Join(slices.Compact(kinds), ", ")+ordinal(sheet.problem, len(sheet.doubts)))
		p.aside, p.extras[1] = widget.Hint(keys.Approve, "confirms it as it is"), paint.In(paint.Muted, "This is too unsure to hold the record, and may well be wrong.")
	}
	if count := sheet.withChoices(); count > 1 {
		p.aside = widget.Hint(keys.PickAll, "takes all "+phrase.Count(count)+" first choices")
	}
	if len(p.rows) == 0 && sheet.isHinted {
		p.rows = []paint.Line{v.waysToSettle(doubts[0])}
	} else if len(p.rows) == 0 {
		p.rows = []paint.Line{v.waysToSettle(doubts[0]).Join("  ", widget.Hint(keys.Approve, "approves it as it is")).Join("  ", widget.Hint(keys.Discard, "discards it"))}
	}
	return p
}

// waysToSettle names the keys for a doubt that has no choice.
func (v *View) waysToSettle(doubt engine.Doubt) paint.Line {
	sheet := v.sheet
	switch node := sheet.value.At(doubt.Path); {
	case doubt.Kind == expect.Remark: // which no edit settles
		return nil
	case doubt.Kind == expect.Duplicate && !v.isAlone():
		return widget.Hint(keys.Filter, "record:NUMBER shows that one")
	case node == nil || node.Kind == tree.Null:
		return widget.Hint(keys.Edit, "fills it in")
	case doubt.Kind == expect.DoesNotHold:
		return widget.Hint(keys.Edit, "edits").Join("  ", widget.Hint(keys.Add, "adds what is missing"))
	case sheet.source != nil && source.Findable(node):
		return widget.Hint(keys.Edit, "edits").Join("  ", widget.Hint(keys.Source, "picks from the source"))
	}
	return widget.Hint(keys.Edit, "edits the field")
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
