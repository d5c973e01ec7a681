package records

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/shell"
	"github.com/seam/seam/ui/internal/source"
	"github.com/seam/seam/ui/internal/textview"
)

// view is one way to look at a record.
type view string

const (
	viewDiff     view = "diff"
	viewFields   view = "fields"
	viewRaw      view = "raw"
	viewSource   view = "source"
	viewEdit     view = "edit"
	viewAttempts view = "attempts"
	viewHistory  view = "history"
)

// sheet is one record, laid out in each of its views. It is built off the drawing loop.
type sheet struct {
	*store.Record
	engine *engine.Engine
	// value is nil, as is fields, if nothing was read.
	value  *tree.Node
	fields *fields.View
	// source is nil if the record has none.
	source *source.View
	texts  map[view]*textview.View
	views  []view
	// places holds where each correction is in the diff, and order lists the corrections by
	// that, since the reviewer reads down the text and not pass by pass.
	places, order []int

	view              view
	fault, correction int
	// picks are what the number keys do for the current fault.
	picks []pick
}

func newSheet(ctx context.Context, sh *shell.Shell, record *store.Record, room int) (*sheet, error) {
	judge, err := sh.Store.Engine(ctx, record)
	if err != nil {
		return nil, err
	}
	s := &sheet{Record: record, engine: judge, value: store.Tree(record.Value()), texts: map[view]*textview.View{}}
	corrected := diff.Corrections(record.Response.Text, record.Result.Corrections)
	if len(corrected.Changes) > 0 {
		s.addDiff(textview.FromDiff(corrected, sh.Colour))
	}
	original := s.value
	if record.Edit != nil {
		original = store.Tree(store.Reading(record.Result))
	}
	if s.value != nil {
		s.fields = fields.New(s.value, judge.Schema().Root(), room)
		s.views = append(s.views, viewFields)
		s.remarkOnCorrections(corrected)
	}
	s.addText(viewRaw, textview.Code(record.Response.Text))
	if strings.TrimSpace(record.Source) != "" {
		s.source = source.New(record.Source, s.value, sh.Colour)
		s.texts[viewSource], s.views = s.source.View, append(s.views, viewSource)
	}
	if record.Edit != nil {
		edited := diff.Values(original, s.value)
		s.remarkOnEdit(edited, original)
		doc, places := textview.FromDiff(edited, sh.Colour)
		s.addText(viewEdit, doc)
		if len(places) > 0 {
			s.texts[viewEdit].Reveal(places[0])
		}
	}
	if len(record.Attempts) > 0 {
		s.addText(viewAttempts, attemptsDoc(record, sh.Colour))
	}
	s.views = append(s.views, viewHistory)
	s.remarkOnFaults()
	s.showFault(0)
	s.view = s.firstView()
	return s, nil
}

func (s *sheet) addText(name view, doc textview.Doc) {
	s.texts[name], s.views = textview.New(doc), append(s.views, name)
}

func (s *sheet) addDiff(doc textview.Doc, places []int) {
	s.addText(viewDiff, doc)
	s.places, s.order = places, make([]int, len(places))
	for i := range s.order {
		s.order[i] = i
	}
	slices.SortFunc(s.order, func(a, b int) int { return cmp.Or(places[a]-places[b], a-b) })
	s.showCorrection(0)
}

func (s *sheet) firstView() view {
	switch {
	case s.value == nil || review.Misread(s.Faults):
		return viewRaw
	case s.Result.Verdict == engine.Repair && s.Edit == nil && slices.ContainsFunc(s.Result.Corrections, changesTheAnswer):
		return viewDiff
	}
	return viewFields
}

// changesTheAnswer is false of a correction that only drops what stood around the answer, such as a fence.
func changesTheAnswer(correction engine.Correction) bool {
	fired, _ := engine.LookupRule(correction.Rule)
	return fired.Stage != rule.Extraction
}

// show changes to a view, if the record has it.
func (s *sheet) show(name view) {
	if slices.Contains(s.views, name) {
		s.view = name
	}
}

func (s *sheet) remarkOnCorrections(corrected diff.Diff) {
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
		remark := fields.Remark{Sign: "~", Text: correction.Rule, Ink: paint.Warn}
		node := s.value.At(correction.Path)
		if node != nil && !node.IsContainer() && string(node.JSON()) == correction.Text && removed[i] != "" {
			remark.Text = "was " + removed[i]
		}
		s.fields.Remark(correction.Path, remark)
	}
}

func (s *sheet) remarkOnEdit(edited diff.Diff, original *tree.Node) {
	for _, change := range edited.Changes {
		remark := fields.Remark{Sign: "✎", Text: "added", Ink: paint.Accent}
		if original != nil && original.At(change.Path) != nil {
			remark.Text = "was " + fields.Summary(original.At(change.Path)).String()
		}
		s.fields.Remark(change.Path, remark)
	}
}

func (s *sheet) remarkOnFaults() {
	if s.fields == nil {
		return
	}
	for _, fault := range slices.Backward(s.Faults) {
		s.fields.Remark(fault.Path, fields.Remark{Sign: "✗", Text: fault.Kind, Ink: paint.Bad})
	}
}

// showFault points every view at one fault.
func (s *sheet) showFault(index int) {
	s.fault = index
	if len(s.Faults) == 0 {
		return
	}
	fault := s.Faults[index]
	s.setPicks(s.picksFor(fault))
	if s.fields != nil {
		s.fields.GoTo(fault.Path)
	}
	if s.Edit == nil { // the faults of an edit have no place in the response
		s.texts[viewRaw].PointAt(fault.Offset, fault.Kind)
	}
}

// showCorrection selects the correction at an index of order.
func (s *sheet) showCorrection(index int) {
	s.correction = index
	s.texts[viewDiff].Select(s.order[index] + 1)
	s.texts[viewDiff].Reveal(s.places[s.order[index]])
}

// followCursor makes the fault under the field cursor, if there is one, the current fault.
func (s *sheet) followCursor() {
	path := s.fields.Current().Path
	if index := slices.IndexFunc(s.Faults, func(f engine.Fault) bool { return f.Path == path }); index >= 0 {
		s.showFault(index)
	}
}

// followField has the source show the value under the field cursor or, failing that, what a pick would put there.
func (s *sheet) followField() {
	if s.fields == nil {
		return
	}
	field := s.fields.Current()
	var alternatives []*tree.Node
	for _, p := range s.picks {
		if p.path == field.Path {
			alternatives = append(alternatives, p.node)
		}
	}
	s.source.Follow(field.Node, alternatives...)
}

// lacks reports whether the source does not have a field's value. The members of an enum are
// the schema's words, which no source is expected to use.
func (s *sheet) lacks(field fields.Field) bool {
	return expect.Findable(field.Node) && len(field.Shape.Enum()) == 0 && !s.source.Has(field.Node)
}

// sameRecord reports whether two reads of a record would look the same.
func sameRecord(a, b *store.Record) bool {
	return a.Number == b.Number && a.Response == b.Response && string(a.Edit) == string(b.Edit) && len(a.Attempts) == len(b.Attempts) &&
		reflect.DeepEqual(a.Faults, b.Faults) && string(store.Reading(a.Result)) == string(store.Reading(b.Result)) && a.Result.Verdict == b.Result.Verdict
}

// carryOn keeps the reviewer's place when the record has changed. After their own edit at a
// path, it moves on to a fault there, or else the first.
func (s *sheet) carryOn(old *sheet, edited *string) {
	if edited == nil {
		s.show(old.view)
	}
	if s.fields == nil || old.fields == nil {
		return
	}
	s.fields.FoldLike(old.fields)
	path := old.fields.Current().Path
	if edited != nil && *edited != "" {
		path = *edited
	}
	inside := slices.IndexFunc(s.Faults, func(f engine.Fault) bool { return strings.HasPrefix(f.Path+"/", path+"/") })
	if edited != nil && len(s.Faults) > 0 {
		s.showFault(max(0, inside))
		return
	}
	s.fields.GoTo(path)
	s.followCursor()
}

// startAtRule selects the first correction whose rule a filter names.
func (s *sheet) startAtRule(filter string) {
	terms := strings.Fields(filter)
	index := slices.IndexFunc(s.order, func(i int) bool {
		return slices.Contains(terms, "rule:"+s.Result.Corrections[i].Rule)
	})
	if index >= 0 {
		s.showCorrection(index)
		s.show(viewDiff)
	}
}
