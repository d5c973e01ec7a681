package propose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// mostFields bounds the places that are studied. An object whose keys are data has no end of them.
const mostFields = 300

// field is a place in the schema at which records have numbers, strings or booleans.
type field struct {
	Field
	key   string
	shape *schema.Shape
	unit  int
	// values has those of each record. Null is left out.
	values [][]*tree.Node
	// Of the values that say something: how many there are, and of what sort.
	findable, numbers, withDigits, words int
	forms                                [source.Date + 1]int
	// misses has, for each record that has one, the first value that is not in its source.
	misses map[int]*miss
}

func (f *field) isInList() bool { return strings.Contains(f.Path+"/", "/*/") }

// isMostly reports whether nine in ten of the field's values are among those counted.
func (f *field) isMostly(count int) bool { return f.findable > 0 && count*10 >= f.findable*9 }

func (f *field) meanWords() float64 { return float64(f.words) / float64(max(f.findable, 1)) }

// isCode is true of the likes of an invoice's number.
func (f *field) isCode() bool {
	const mostWords = 3
	return f.isMostly(f.forms[source.Text]) && f.isMostly(f.withDigits) && f.meanWords() <= mostWords
}

// isFreeText is true of what two careful answers would word differently.
func (f *field) isFreeText() bool {
	const phrase, sentence, passage = 3.5, 7, 20
	switch words := f.meanWords(); {
	case len(f.shape.Enum()) > 0 || words < phrase:
		return false
	case f.InSource.Whole == 0:
		return words >= sentence
	default:
		return words >= passage || f.InSource.Fraction() < 0.5
	}
}

// countWords takes two characters of a script without spaces for a word.
func countWords(text string) int {
	signs := 0
	for _, r := range text {
		if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			signs++
		}
	}
	return len(strings.Fields(text)) + signs/2
}

func (s *study) collectFields() {
	for i, r := range s.Records {
		s.collect(i, r.Value, "", "", s.Schema.Root())
	}
	// An optional field may first be met late.
	rank := func(f *field) []int {
		var places []int
		steps, _ := tree.Split(f.Path)
		shape := s.Schema.Root()
		for _, step := range steps {
			places = append(places, slices.IndexFunc(shape.Properties(), func(p schema.Property) bool { return p.Name == step }))
			if step == "*" {
				shape = shape.Item(0)
			} else {
				shape = shape.Member(step)
			}
		}
		return places
	}
	slices.SortStableFunc(s.fields, func(a, b *field) int { return slices.Compare(rank(a), rank(b)) })
}

func (s *study) collect(record int, n *tree.Node, path, key string, shape *schema.Shape) {
	for i := range n.Children {
		child := &n.Children[i]
		if n.Kind == tree.Array {
			s.collect(record, child, path+"/*", key, shape.Item(0))
		} else if _, named := shape.Property(child.Key); (named || len(shape.Properties()) == 0) && child.Key != "*" {
			s.collect(record, child, tree.Join(path, child.Key), child.Key, shape.Member(child.Key))
		}
	}
	if n.IsContainer() || n.Kind == tree.Null {
		return
	}
	f := s.byPath[path]
	if f == nil {
		if len(s.fields) == mostFields {
			return
		}
		f = &field{
			Field: Field{Path: path}, key: key, shape: shape, unit: source.UnitOf(key, shape),
			values: make([][]*tree.Node, len(s.Records)), misses: map[int]*miss{},
		}
		s.fields, s.byPath[path] = append(s.fields, f), f
	}
	f.add(record, n)
}

func (f *field) add(record int, n *tree.Node) {
	f.values[record] = append(f.values[record], n)
	if !source.Findable(n) {
		return
	}
	f.findable++
	f.forms[source.FormOf(n)]++
	f.words += countWords(n.Text)
	if n.Kind == tree.Number {
		f.numbers++
	}
	if strings.ContainsFunc(n.Text, unicode.IsDigit) {
		f.withDigits++
	}
}

// keyOf returns what two records share if they agree on a field, and "" if a record says nothing there.
func (s *study) keyOf(f *field, record int) string {
	list := tree.Node{Kind: tree.Array}
	for _, value := range f.values[record] {
		list.Children = append(list.Children, *value)
	}
	return s.keys.Key(&list)
}

// show returns a record's values at a field, for an example.
func (f *field) show(record int) string {
	var shown []string
	for _, value := range f.values[record] {
		shown = append(shown, string(value.JSON()))
	}
	if shown == nil {
		return "nothing"
	}
	return shorten(strings.Join(shown, ", "))
}

func shorten(text string) string {
	const longest = 50
	return tree.Shorten(text, longest)
}

func (s *study) example(record int, text string) string {
	return shorten(s.Records[record].ID) + ": " + text
}
