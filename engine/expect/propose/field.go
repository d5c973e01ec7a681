package propose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// mostFields bounds the places that are studied. An object whose keys are data has no end of them.
const mostFields = 300

// fieldSample is the numbers, strings or booleans that the sample has at one field.
type fieldSample struct {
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
	// remoteDates has those of the misses that are far from every date in their source.
	remoteDates []string
}

func (f *fieldSample) isInList() bool { return tree.Path(f.Path).HasWildcard() }

// isMostly reports whether nine in ten of the field's values are among those counted.
func (f *fieldSample) isMostly(count int) bool { return f.findable > 0 && count*10 >= f.findable*9 }

func (f *fieldSample) meanWords() float64 { return float64(f.words) / float64(max(f.findable, 1)) }

// isCode is true of the likes of an invoice's number. Some of those look like amounts or dates, as 2026.00158 does.
func (f *fieldSample) isCode() bool {
	const mostWords = 3
	return 2*f.forms[source.Text] > f.findable && f.isMostly(f.withDigits) && f.meanWords() <= mostWords
}

// isFreeText is true of what two careful answers would word differently.
func (f *fieldSample) isFreeText() bool {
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

// collectFields finds the fields at which the records have values, in the schema's order.
func (s *study) collectFields() {
	root, met := schema.Fields(s.Schema.Root()), map[*schema.Field]*fieldSample{}
	for i, r := range s.Records {
		root.Walk(r.Value, func(place *schema.Field, value *tree.Node) {
			if value.IsContainer() || met[place] == nil && len(met) == mostFields {
				return
			}
			if met[place] == nil {
				met[place] = s.newField(place)
			}
			met[place].add(i, value)
		})
	}
	for _, place := range root.List() {
		if f := met[place]; f != nil {
			s.fields = append(s.fields, f)
		}
	}
}

func (s *study) newField(place *schema.Field) *fieldSample {
	key, shape := place.Path.LastKey(), place.Shapes[0]
	return &fieldSample{
		Field: Field{Path: string(place.Path)}, key: key, shape: shape, unit: source.UnitOf(key, shape),
		values: make([][]*tree.Node, len(s.Records)), misses: map[int]*miss{},
	}
}

func (f *fieldSample) add(record int, n *tree.Node) {
	f.values[record] = append(f.values[record], n)
	if !source.Findable(n) {
		return
	}
	f.findable++
	f.forms[source.FormOf(n)]++
	words, _ := spelling.CountWords(n.Text)
	f.words += words
	if n.Kind == tree.Number {
		f.numbers++
	}
	if strings.ContainsFunc(n.Text, unicode.IsDigit) {
		f.withDigits++
	}
}

// keyOf returns what two records share if they agree on a field, and "" if a record says nothing there.
func (s *study) keyOf(f *fieldSample, record int) string {
	var keys []string
	for _, value := range f.values[record] {
		if key := s.rules.Key(value, f.shape); key != "" {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return strings.Join(keys, "\x00")
}

// show returns a record's values at a field, for an example.
func (f *fieldSample) show(record int) string {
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

// countAgreement counts, for each field, the documents with several answers in which those agree.
func (s *study) countAgreement() {
	for _, records := range s.documents {
		for i := 0; i < len(s.fields) && len(records) > 1; i++ {
			f, first := s.fields[i], s.keyOf(s.fields[i], records[0])
			f.Agree.count(!slices.ContainsFunc(records[1:], func(other int) bool { return s.keyOf(f, other) != first }))
		}
	}
}
