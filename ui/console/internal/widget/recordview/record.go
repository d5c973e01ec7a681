package recordview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/answers"
	"github.com/seam/seam/ui/console/internal/widget/sourceview"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/diff"
)

// tab is one of the views of a record.
type tab string

const (
	tabDiff     tab = "diff"
	tabFields   tab = "fields"
	tabAnswers  tab = "answers"
	tabRaw      tab = "raw"
	tabSource   tab = "source"
	tabEdit     tab = "edit"
	tabAttempts tab = "attempts"
	tabHistory  tab = "history"
)

// shownRecord is one record, laid out in each of its views. It is built off the drawing loop.
type shownRecord struct {
	*store.Record
	engine *engine.Engine
	// value is nil, as is fields, if nothing was read.
	value  *tree.Node
	fields *valueview.View
	trial  review.Trial
	// source is nil if the record has none.
	source *sourceview.View
	// answers is nil unless the record's document has others that differ.
	answers *answers.View
	// doubts are the record's, by path. With isHinted they are its hints, which hold nothing.
	doubts   [][]engine.Doubt
	isHinted bool
	// prose is what the model wrote around its answer.
	prose []string
	texts map[tab]*textview.View
	tabs  []tab
	// places holds where each correction is in the diff, and order lists the corrections by
	// that, since the reviewer reads down the text and not pass by pass.
	places, order []int

	tab tab
	// problem is the current fault or, in a record that has none, the current one of doubts.
	problem, correction int
	// picks are what the number keys do for the current problem, or row of answers.
	picks []pick
	// editedAt is the path of an edit that has been saved, and that the next read will show.
	editedAt *string
}

// longSource is the size past which a source takes longer than a key to search, or to test a value against.
const longSource = 256 << 10

// isSearched reports whether there is a source, and its values have been found.
func (s *shownRecord) isSearched() bool { return s.source != nil && s.source.IsSearched() }

// layOut folds a value that has more rows than unfolded. An audit has no hints, as they would sway it.
func layOut(ctx context.Context, sh *shell.Shell, record *store.Record, unfolded int, withHints bool) (*shownRecord, error) {
	judge, err := sh.Store.Engine(ctx, record)
	if err != nil {
		return nil, err
	}
	_ = judge.Expectations().ReadLists() // so that no key waits for one; an edit's doubt says if one cannot be read
	s := &shownRecord{Record: record, engine: review.ForEdit(judge, record), value: store.Tree(record.Value()), texts: map[tab]*textview.View{}}
	s.trial = review.Trial{Response: record.Response, Value: s.value}
	if len(record.Source)+len(record.Value()) <= longSource {
		s.trial.Engine = s.engine
	}
	corrected := diff.Corrections(record.Response.Text, record.Result.Corrections)
	if len(corrected.Changes) > 0 {
		s.addDiff(textview.FromDiff(corrected, sh.Colour))
	}
	if record.Source != "" { // which takes some of the room
		unfolded -= unfolded / 3
	}
	original := s.value
	if record.Edit != nil {
		original = store.Tree(store.Reading(record.Result))
	}
	if s.value != nil {
		s.doubts = review.ByPath(record.Doubts)
		if hints := review.HintsOf(record); withHints && len(hints) > 0 {
			s.doubts, s.isHinted = review.ByPath(hints), true
		}
		s.fields = valueview.New(s.value, judge.Schema().Root(), s.problems(), unfolded)
		s.tabs = append(s.tabs, tabFields)
		s.annotateCorrections(corrected)
		if err := s.addAnswers(ctx, sh.Store); err != nil {
			return nil, err
		}
	}
	s.prose = record.Result.Prose(record.Response.Text)
	s.addText(tabRaw, textview.Code(record.Response.Text))
	if strings.TrimSpace(record.Source) != "" {
		s.source = sourceview.New(record.Source, record.SourceName, sh.Colour)
		if len(record.Source) <= longSource {
			s.source.Search(ctx, s.value)()
		}
		s.texts[tabSource], s.tabs = s.source.View, append(s.tabs, tabSource)
	}
	if record.Edit != nil {
		edited := diff.Values(original, s.value)
		s.annotateEdit(edited, original)
		doc, places := textview.FromDiff(edited, sh.Colour)
		s.addText(tabEdit, doc)
		if len(places) > 0 {
			s.texts[tabEdit].Reveal(places[0])
		}
	}
	if len(record.Attempts) > 0 {
		s.addText(tabAttempts, attemptsDoc(record, sh.Colour))
	}
	s.tabs = append(s.tabs, tabHistory)
	if s.fields != nil {
		s.annotateDoubts()
		s.annotateFaults()
	}
	s.showProblem(0)
	s.show(s.firstTab())
	return s, nil
}

func (s *shownRecord) addAnswers(ctx context.Context, from *store.Store) error {
	if !s.HasOtherAnswers() {
		return nil
	}
	document, err := from.Answers(ctx, s.Record)
	s.answers = answers.New(s.Record, s.value, document, s.engine.Expectations().Rules())
	if s.answers != nil {
		s.tabs = append(s.tabs, tabAnswers)
	}
	return err
}

func (s *shownRecord) addText(name tab, doc textview.Doc) {
	s.texts[name], s.tabs = textview.New(doc), append(s.tabs, name)
}

func (s *shownRecord) addDiff(doc textview.Doc, places []int) {
	s.addText(tabDiff, doc)
	s.places, s.order = places, make([]int, len(places))
	for i := range s.order {
		s.order[i] = i
	}
	slices.SortFunc(s.order, func(a, b int) int { return cmp.Or(places[a]-places[b], a-b) })
	s.showCorrection(0)
}

func (s *shownRecord) firstTab() tab {
	switch {
	case s.value == nil || review.Misread(s.Faults):
		return tabRaw
	case s.answers != nil && slices.ContainsFunc(s.Doubts, isDisagreement):
		return tabAnswers
	case len(s.doubts) > 0:
		return tabFields
	case s.Result.Verdict == engine.Repair && s.Edit == nil && slices.ContainsFunc(s.Result.Corrections, changesTheAnswer):
		return tabDiff
	}
	return tabFields
}

// changesTheAnswer is false of a correction that only drops what stood around the answer, such as a fence.
func changesTheAnswer(correction engine.Correction) bool {
	fired, _ := engine.LookupRule(correction.Rule)
	return fired.Stage != rule.Extraction
}

// show changes to a view, if the record has it.
func (s *shownRecord) show(name tab) {
	if slices.Contains(s.tabs, name) {
		s.tab = name
		s.setPicks()
	}
}

func (s *shownRecord) annotateCorrections(corrected diff.Diff) {
	removed := map[int]string{}
	for _, span := range corrected.Spans {
		if span.Op == diff.Removed && corrected.Changes[span.Change].Path != "" {
			removed[span.Change] += span.Text
		}
	}
	for i, correction := range s.Result.Corrections {
		if correction.Path == "" {
			continue
		}
		annotation := valueview.Annotation{Sign: "~", Text: correction.Rule, Ink: paint.Warn}
		node := s.value.At(correction.Path)
		if node != nil && !node.IsContainer() && string(node.JSON()) == correction.Text && removed[i] != "" {
			annotation.Text = "was " + removed[i]
		}
		s.fields.Annotate(correction.Path, annotation)
	}
}

func (s *shownRecord) annotateEdit(edited diff.Diff, original *tree.Node) {
	for _, change := range edited.Changes {
		annotation := valueview.Annotation{Sign: "✎", Text: "added", Ink: paint.Accent}
		if original != nil && original.At(change.Path) != nil {
			annotation.Text = "was " + valueview.Summary(original.At(change.Path)).String()
		}
		s.fields.Annotate(change.Path, annotation)
	}
}

func (s *shownRecord) annotateFaults() {
	for _, fault := range slices.Backward(s.Faults) {
		s.fields.Annotate(fault.Path, valueview.Annotation{Sign: "✗", Text: fault.Kind, Ink: paint.Bad})
	}
}
