package records

import (
	"reflect"
	"slices"
	"strings"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/fields"
)

// concerns returns the paths of the record's faults or, if it has none, of its doubts.
func (s *sheet) concerns() (paths []string) {
	for _, fault := range s.Faults {
		paths = append(paths, fault.Path)
	}
	for i := 0; len(s.Faults) == 0 && i < len(s.doubts); i++ {
		paths = append(paths, s.doubts[i][0].Path)
	}
	return paths
}

// showConcern points every view at one of concerns, if there are any.
func (s *sheet) showConcern(index int) {
	paths := s.concerns()
	if s.concern = index; len(paths) == 0 {
		return
	}
	if s.setPicks(); s.fields != nil {
		s.fields.GoTo(paths[index])
	}
	if len(s.Faults) > 0 && s.Edit == nil { // the faults of an edit have no place in the response
		s.texts[viewRaw].PointAt(s.Faults[index].Offset, s.Faults[index].Kind)
	}
}

// hasCursor reports whether the view is one with a cursor on a field.
func (s *sheet) hasCursor() bool { return s.view == viewFields || s.view == viewAnswers }

// current returns the field under the cursor.
func (s *sheet) current() fields.Field {
	if s.view != viewAnswers {
		return s.fields.Current()
	}
	path := s.answers.Current().Path
	return fields.Field{Path: path, Node: s.value.At(path), Shape: s.engine.Schema().Root().At(s.value, path)}
}

// move moves that cursor by some rows.
func (s *sheet) move(rows int) {
	if s.view == viewAnswers {
		s.answers.Move(rows, s.answers.Len())
	} else {
		s.fields.Move(rows, s.fields.Len())
	}
	s.followCursor()
}

// point gives the mouse to that cursor. A click on its own row folds or unfolds that.
func (s *sheet) point(x, y, wheel int) {
	if before := s.fields.Row; s.view == viewAnswers {
		s.answers.Point(x, y, wheel, s.answers.Len())
	} else if s.fields.Point(x, y, wheel, s.fields.Len()) && wheel == 0 && s.fields.Row == before {
		s.fields.Toggle()
	}
	s.followCursor()
}

// showCorrection selects the correction at an index of order.
func (s *sheet) showCorrection(index int) {
	s.correction = index
	s.texts[viewDiff].Select(s.order[index] + 1)
	s.texts[viewDiff].Reveal(s.places[s.order[index]])
}

// followCursor makes the fault or doubt under the cursor, if there is one, the current one.
func (s *sheet) followCursor() {
	if s.view == viewAnswers {
		s.setPicks()
	} else if index := slices.Index(s.concerns(), s.fields.Current().Path); index >= 0 {
		s.showConcern(index)
	}
}

// followField has the source show the value under the field cursor or, failing that, what a pick would put there.
func (s *sheet) followField() {
	if s.fields == nil {
		return
	}
	field := s.current()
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
	return source.Findable(field.Node) && len(field.Shape.Enum()) == 0 && !s.source.Has(field.Node)
}

// sameRecord reports whether two reads of a record would look the same.
func sameRecord(a, b *store.Record) bool {
	return a.Number == b.Number && a.Response == b.Response && string(a.Edit) == string(b.Edit) && len(a.Attempts) == len(b.Attempts) &&
		reflect.DeepEqual(a.Doubts, b.Doubts) && a.SupersededBy == b.SupersededBy &&
		reflect.DeepEqual(a.Faults, b.Faults) && string(store.Reading(a.Result)) == string(store.Reading(b.Result)) && a.Result.Verdict == b.Result.Verdict
}

// carryOn keeps the reviewer's place when the record has changed. After their own edit at a
// path, it moves on to a fault or doubt there, or else the first; among answers, to the next row.
func (s *sheet) carryOn(old *sheet, edited *string) {
	if old.view == viewAnswers && s.answers != nil && len(s.Faults) == 0 {
		s.answers.GoTo(old.answers.Current().Path)
		if s.show(viewAnswers); edited != nil {
			s.move(1)
		}
		return
	}
	if edited == nil || old.view == viewFields && s.view == viewAnswers {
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
	if concerns := s.concerns(); edited != nil && len(concerns) > 0 {
		inside := slices.IndexFunc(concerns, func(concern string) bool { return strings.HasPrefix(concern+"/", path+"/") })
		s.showConcern(max(0, inside))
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
