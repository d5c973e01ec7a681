package reader

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// This file makes the values that the reader offers, in the form that their field usually has.

var isLetter, isDigit = unicode.IsLetter, unicode.IsDigit

// valuesOf returns what an option would make the value, the likeliest first.
func (e *explainer) valuesOf(k *ask, option int) []tree.Node {
	f := k.field
	number := func(text string) []tree.Node { return []tree.Node{{Kind: f.Kind, Text: text}} }
	switch {
	case k.Topic == whichMember:
		members := slices.Concat(e.shape.At(e.root, k.pointer()).Enum(), []tree.Node{{}, {Kind: tree.Bool, Text: "true"}, {Kind: tree.Bool, Text: "false"}})
		return slices.DeleteFunc(members, func(member tree.Node) bool { return memberOf(&member) != k.Classes[option] })
	case k.Topic == whichSign:
		return number(negated(numberOf(k.value)))
	case k.Topic == whichScale:
		return number(source.Shifted(numberOf(k.value), int(k.Classes[option])-k.places[0].scale))
	case option == k.blank():
		return []tree.Node{{}}
	case !k.isSpot(option):
		return nil
	case k.Topic == whichEnd:
		return []tree.Node{e.textAt(f, &k.spots[option])}
	case f.Form == source.Text:
		at := &k.spots[option]
		if f.question(whichEnd) != nil {
			ends := e.endsFrom(k, at.first)
			at = &ends.spots[ends.likeliest(e.fold)]
		}
		return []tree.Node{e.textAt(f, at)}
	case f.IsAsPrinted && f.Kind == tree.String:
		return []tree.Node{{Kind: tree.String, Text: e.text[k.spots[option].Start:k.spots[option].End]}}
	}
	return e.figuresAt(k, &k.spots[option])
}

func negated(number string) string {
	if size, isNegative := strings.CutPrefix(number, "-"); isNegative || number == "0" {
		return size
	}
	return "-" + number
}

// textAt returns a stretch with the marks that close it, as in "Acme (UK)" and "Acme Inc.".
func (e *explainer) textAt(f *field, at *spot) tree.Node {
	text, rest := e.text[at.Start:at.End], e.text[at.End:e.cellOf(at.last).End]
	const longestAbbreviation = len("Corp")
	last := &e.words[at.last]
	if rest == "." && !last.isFigure && last.End-last.Start <= longestAbbreviation && at.last > at.first {
		text += rest
	}
	if strings.HasPrefix(rest, ")") && strings.Count(text, "(") > strings.Count(text, ")") {
		text += ")"
	}
	between := " "
	if f.IsUnspaced {
		between = ""
	}
	return tree.Node{Kind: tree.String, Text: strings.ToValidUTF8(strings.Join(strings.Fields(text), between), "\ufffd")}
}

// figuresAt returns the amounts or days that a spot may be. Of two, that which is nearer to the record's value, or to the field's usual ones, comes first.
func (e *explainer) figuresAt(k *ask, at *spot) (values []tree.Node) {
	f := k.field
	readings := slices.DeleteFunc(slices.Clone(e.readings[f.Form]), func(r reading) bool { return r.first != at.first })
	scale, size := f.Scale, f.Size
	if len(k.places) > 0 && f.Form == source.Amount && !saysNothing(k.value) {
		_, size = digitsOf(numberOf(k.value))
		scale = k.places[0].scale
	}
	distance := func(r reading) int {
		apart := r.size + scale - size
		if f.Form == source.Date && k.value != nil {
			apart = daysBetween(r.text, k.value.Text)
		}
		return max(apart, -apart)
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Or(distance(a)-distance(b), count(a.Loose)-count(b.Loose)) })
	for _, r := range readings {
		value := tree.Node{Kind: f.Kind, Text: r.text}
		if f.Form == source.Amount {
			if converted := e.source.Converted(&tree.Node{Kind: tree.Number, Text: r.text}, source.UnitOf(f.Path.LastKey(), e.shape.At(e.root, k.pointer()))); converted != nil {
				value.Text = converted[0].Text
			} else {
				value.Text = source.Shifted(r.text, scale)
			}
			value.Text = strings.TrimPrefix(value.Text, "-")
			if e.isNegative(k, &r) {
				value.Text = negated(value.Text)
			}
		}
		values = append(values, value)
	}
	return values
}

// isNegative reports whether an amount would be, were it taken from a reading.
func (e *explainer) isNegative(k *ask, r *reading) bool {
	isPrintedSo, q := strings.HasPrefix(r.text, "-"), k.field.question(whichSign)
	switch {
	case q == nil:
		return k.field.IsNegative
	case len(k.places) > 0 && !saysNothing(k.value):
		// It is turned round if the record's value was.
		return isPrintedSo != (strings.HasPrefix(numberOf(k.value), "-") != k.places[0].isNegative)
	}
	sign := &ask{question: q, page: e.page, field: k.field, item: k.item, places: []place{{spot: r.spot, isNegative: isPrintedSo}}}
	e.describeClasses(sign)
	return q.Classes[sign.likeliest(e.fold)] == negative
}

// daysBetween takes a day as a reading has it, and any text. It returns 0 if that is no date.
func daysBetween(day, text string) int {
	others := source.Days(text)
	if len(others) == 0 {
		return 0
	}
	a, _ := time.Parse(time.DateOnly, day)
	b, _ := time.Parse(time.DateOnly, others[0])
	return int(a.Sub(b) / (24 * time.Hour))
}
