package fields

import (
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/engine/words"
)

// Source finds a value's fields in the document that the model was given. A nil Source is
// that of a record with none.
type Source struct {
	// folded is the document in lower case, with the same byte offsets.
	folded string
	found  map[*tree.Node][2]int
}

// NewSource returns the source for a document, or nil if it is empty.
func NewSource(document string) *Source {
	if document == "" {
		return nil
	}
	return &Source{fold(document), map[*tree.Node][2]int{}}
}

func fold(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		switch {
		case c >= 'A' && c <= 'Z':
			folded[i] = c - 'A' + 'a'
		case c == '\n' || c == '\t':
			folded[i] = ' '
		}
	}
	return string(folded)
}

// Find returns the span of the source that holds a string or a number, or an empty span.
func (s *Source) Find(node *tree.Node) (start, end int) {
	if s == nil || node == nil {
		return 0, 0
	}
	span, ok := s.found[node]
	if !ok {
		for _, spelling := range spellings(node) {
			if at := words.Index(s.folded, fold(spelling), s.breaksAt); at >= 0 {
				span = [2]int{at, at + len(spelling)}
				break
			}
		}
		s.found[node] = span
	}
	return span[0], span[1]
}

// Lacks reports whether a field may have been invented. Booleans and members of an enum are
// the schema's words, which no source is expected to use.
func (s *Source) Lacks(field Field) bool {
	if s == nil || field.Node == nil || len(spellings(field.Node)) == 0 || len(field.Shape.Enum()) > 0 {
		return false
	}
	_, end := s.Find(field.Node)
	return end == 0
}

// breaksAt is false inside a word or a number. It is looser than retry's test, which approves:
// here a number may touch its unit, or be a piece of a date.
func (s *Source) breaksAt(offset int) bool {
	digit := func(i int) bool { return i >= 0 && i < len(s.folded) && s.folded[i] >= '0' && s.folded[i] <= '9' }
	mark := func(i int) bool { return digit(i-1) && digit(i+1) && (s.folded[i] == '.' || s.folded[i] == ',') }
	if digit(offset-1) != digit(offset) {
		return !mark(offset) && !mark(offset-1)
	}
	return !words.Joins(s.folded[:offset], s.folded[offset:])
}

// spellings returns the ways in which a document might write a value.
func spellings(node *tree.Node) []string {
	text := strings.TrimSpace(node.Text)
	switch {
	case node.Kind == tree.Number:
		return numberSpellings(strings.TrimPrefix(text, "-"))
	case node.Kind != tree.String || text == "":
		return nil
	}
	all := []string{text}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		for _, layout := range []string{
			"2 January 2006", "02 January 2006", "2 Jan 2006", "02 Jan 2006", "January 2, 2006", "Jan 2, 2006",
			"01/02/2006", "02/01/2006", "1/2/2006", "2/1/2006", "02.01.2006", "2.1.2006", "2006/01/02",
		} {
			all = append(all, date.Format(layout))
		}
	}
	return all
}

func numberSpellings(text string) []string {
	whole, written, _ := strings.Cut(text, ".")
	least := strings.TrimRight(written, "0")
	fractions := []string{written, least}
	for padded := least + "0"; len(padded) <= 3; padded += "0" {
		fractions = append(fractions, padded)
	}
	var all []string
	for _, marks := range [][2]string{{"", "."}, {",", "."}, {".", ","}, {"", ","}} {
		grouped := whole
		for at := len(whole) - 3; at > 0; at -= 3 {
			grouped = grouped[:at] + marks[0] + grouped[at:]
		}
		for _, fraction := range fractions {
			if spelling := strings.TrimSuffix(grouped+marks[1]+fraction, marks[1]); !slices.Contains(all, spelling) {
				all = append(all, spelling)
			}
		}
	}
	return all
}
