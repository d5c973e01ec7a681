package fields

import (
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// Source finds a value's fields in the document that the model was given. A nil Source is
// that of a record with none.
type Source struct {
	matcher *expect.Source
	found   map[*tree.Node]expect.Match
}

// NewSource returns the source for a document, or nil if it is empty.
func NewSource(document string) *Source {
	if document == "" {
		return nil
	}
	return &Source{expect.NewSource(document), map[*tree.Node]expect.Match{}}
}

// Find returns the span of the source that holds a string or a number, or an empty span.
func (s *Source) Find(node *tree.Node) (start, end int) {
	if s == nil {
		return 0, 0
	}
	match, ok := s.found[node]
	if !ok {
		match, _ = s.matcher.Find(node)
		s.found[node] = match
	}
	return match.Start, match.End
}

// Lacks reports whether a field may have been invented. Booleans and members of an enum are
// the schema's words, which no source is expected to use.
func (s *Source) Lacks(field Field) bool {
	if s == nil || !expect.Findable(field.Node) || len(field.Shape.Enum()) > 0 {
		return false
	}
	_, end := s.Find(field.Node)
	return end == 0
}
