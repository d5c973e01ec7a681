package reader

import (
	"slices"
	"sort"
	"strings"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// place is where a value stands.
type place struct {
	// spot is the index of its spot, and first and last are those of its words.
	spot, first, last int
	// scale is the power of ten by which an amount exceeds what is printed there.
	scale int
	// isNegative is true of what is printed.
	isNegative bool
}

// placesOf returns the places of a value among the spots of a form, in order.
func (p *page) placesOf(value *tree.Node, form source.Form) (places []place) {
	add := func(r *reading, scale int) {
		if len(places) == 0 || places[len(places)-1].spot != r.spot {
			places = append(places, place{r.spot, r.first, p.spots[form][r.spot].last, scale, r.text[0] == '-'})
		}
	}
	switch form {
	case source.Text:
		for _, match := range p.source.Places(value) {
			if first := p.wordAt(match.Start); first < len(p.words) {
				places = append(places, place{spot: first, first: first, last: p.lastWordOf(match.Span, first)})
			}
		}
	case source.Date:
		for _, day := range source.Days(value.Text) {
			readings := p.readingsOf(form, linear.HashOf(day))
			for i := range readings {
				add(&readings[i], 0)
			}
		}
		slices.SortFunc(places, func(a, b place) int { return a.spot - b.spot })
	case source.Amount:
		number := numberOf(value)
		if number == "" {
			return nil
		}
		digits, size := digitsOf(number)
		readings := p.readingsOf(form, digits)
		asPrinted := slices.ContainsFunc(readings, func(r reading) bool { return r.size == size })
		for i := range readings {
			if scale := size - readings[i].size; scale == 0 || !asPrinted && isScale(scale, number) {
				add(&readings[i], scale)
			}
		}
	}
	return places
}

// numberOf returns the plain number that a value is or spells, or "".
func numberOf(value *tree.Node) string {
	if value == nil {
		return ""
	}
	if value.Kind == tree.Number {
		return source.PlainNumber(value.Text)
	}
	if amounts := source.Amounts(value.Text); len(amounts) > 0 {
		return source.PlainNumber(amounts[0])
	}
	return ""
}

// isScale reports whether a number may be one that is printed in other units: thousands, cents or percent.
// With one digit, that would be chance.
func isScale(power int, number string) bool {
	return (power%3 == 0 || power == 2 || power == -2) && len(strings.Trim(number, "-0.")) > 1
}

func (p *page) readingsOf(form source.Form, identity hash) []reading {
	all := p.readings[form]
	start := sort.Search(len(all), func(i int) bool { return all[i].identity >= identity })
	return all[start : start+sort.Search(len(all)-start, func(i int) bool { return all[start+i].identity > identity })]
}
