package recordview

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// problems returns the paths of the record's faults or, if it has none, of its doubts.
func (s *shownRecord) problems() (paths []string) {
	for _, fault := range s.Faults {
		paths = append(paths, fault.Path)
	}
	for i := 0; len(s.Faults) == 0 && i < len(s.doubts); i++ {
		paths = append(paths, s.doubts[i][0].Path)
	}
	return paths
}

// showProblem points every view at one of problems, if there are any.
func (s *shownRecord) showProblem(index int) {
	paths := s.problems()
	s.problem = index
	if len(paths) == 0 {
		return
	}
	s.setPicks()
	if s.fields != nil {
		s.fields.GoTo(paths[index])
	}
	if len(s.Faults) > 0 && s.Edit == nil { // the faults of an edit have no place in the response
		s.texts[tabRaw].PointAt(s.Faults[index].Offset, s.Faults[index].Kind)
	}
}

// hasCursor reports whether the view is one with a cursor on a field.
func (s *shownRecord) hasCursor() bool { return s.tab == tabFields || s.tab == tabAnswers }

// current returns the field under the cursor.
func (s *shownRecord) current() valueview.Field {
	if s.tab != tabAnswers {
		return s.fields.Current()
	}
	path := s.answers.Current().Path
	return valueview.Field{Path: path, Node: s.value.At(path), Shape: s.engine.Schema().Root().At(s.value, path)}
}

// move moves that cursor by some rows.
func (s *shownRecord) move(rows int) {
	if s.tab == tabAnswers {
		s.answers.Move(rows, s.answers.Len())
	} else {
		s.fields.Move(rows, s.fields.Len())
	}
	s.followCursor()
}

// point gives the mouse to that cursor. A click on its own row folds or unfolds that.
func (s *shownRecord) point(x, y, wheel int) {
	before := s.fields.Row
	if s.tab == tabAnswers {
		s.answers.Point(x, y, wheel, s.answers.Len())
	} else if s.fields.Point(x, y, wheel, s.fields.Len()) && wheel == 0 && s.fields.Row == before {
		s.fields.Toggle()
	}
	s.followCursor()
}

// showCorrection selects the correction at an index of order.
func (s *shownRecord) showCorrection(index int) {
	s.correction = index
	s.texts[tabDiff].Select(s.order[index] + 1)
	s.texts[tabDiff].Reveal(s.places[s.order[index]])
}

// followCursor makes the fault or doubt under the cursor, if there is one, the current one.
func (s *shownRecord) followCursor() {
	if s.tab == tabAnswers {
		s.setPicks()
	} else if index := slices.Index(s.problems(), s.fields.Current().Path); index >= 0 {
		s.showProblem(index)
	}
}

// followField has the source show the value under the field cursor, and what the picks would put there.
// An item that is missing is likeliest to stand near the last of its list.
func (s *shownRecord) followField() {
	if s.fields == nil || !s.isSearched() {
		return
	}
	field := s.current()
	places := make([]source.Span, len(s.picks))
	for i, p := range s.picks {
		if p.path == field.Path {
			places[i] = p.place
		}
	}
	if list := review.ListLacking(s.value, field.Path); list != nil && len(list.Children) > 0 && len(s.picks) == 0 {
		field.Node = &list.Children[len(list.Children)-1]
	}
	s.source.Follow(field.Node, places...)
}

// lacks reports whether the source does not have a field's value. The members of an enum are
// the schema's words, which no source is expected to use.
func (s *shownRecord) lacks(field valueview.Field) bool {
	return s.isSearched() && source.Findable(field.Node) && len(field.Shape.Enum()) == 0 && !s.source.Has(field.Node)
}

// keepPlace keeps the reviewer's place when the record has changed. After their own edit at a
// path, it moves on to a fault or doubt there, or else the first; among answers, to the next row.
func (s *shownRecord) keepPlace(old *shownRecord) {
	edited := old.editedAt
	if old.tab == tabAnswers && s.answers != nil && len(s.Faults) == 0 {
		s.answers.GoTo(old.answers.Current().Path)
		s.show(tabAnswers)
		if edited != nil {
			s.move(1)
		}
		return
	}
	if edited == nil || old.tab == tabFields && s.tab == tabAnswers {
		s.show(old.tab)
	}
	if s.fields == nil || old.fields == nil {
		return
	}
	s.fields.FoldLike(old.fields)
	path := old.fields.Current().Path
	if edited != nil && *edited != "" {
		path = *edited
	}
	if problems := s.problems(); edited != nil && len(problems) > 0 {
		inside := slices.IndexFunc(problems, func(problem string) bool { return strings.HasPrefix(problem+"/", path+"/") })
		s.showProblem(max(0, inside))
		return
	}
	s.fields.GoTo(path)
	s.followCursor()
}

// startAtRule selects the first correction whose rule a filter asks for.
func (s *shownRecord) startAtRule(where filter.Filter) {
	index := slices.IndexFunc(s.order, func(i int) bool {
		return slices.ContainsFunc(where.Conditions(), func(c filter.Condition) bool {
			return c.Field() == filter.Rule && !c.Negated && c.Allows(s.Result.Corrections[i].Rule)
		})
	})
	if index >= 0 {
		s.showCorrection(index)
		s.show(tabDiff)
	}
}

// startAtValue moves the cursor past the lists and objects that hold the first value.
func (s *shownRecord) startAtValue() {
	for s.tab == tabFields && len(s.problems()) == 0 && s.fields.Row+1 < s.fields.Len() {
		if node := s.fields.Current().Node; node == nil || !node.IsContainer() {
			return
		}
		s.move(1)
	}
}
