// Package spelling reads amounts, dates and names as people write them. Each function
// returns every reading, so that its caller can tell a certain one from a guess. It imports nothing of seam but package lex.
package spelling

import (
	_ "embed" // for the table of locales
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Locale chooses between the two readings of an amount or a date. The zero Locale chooses neither.
type Locale struct {
	decimalMark byte
	// order is 0 where either may be meant, and BothOrders where a response has evidence for both.
	order Order
}

// cldr has the conventions of every locale in CLDR. x/text has no date patterns, and its
// decimal marks are those of a CLDR that is many years old.
//
//go:embed locales.txt
var cldr string

// ParseLocale reads a BCP 47 tag. The empty tag gives the zero Locale.
func ParseLocale(name string) (Locale, error) {
	if name == "" {
		return Locale{}, nil
	}
	tag, err := language.Parse(name)
	base, script, region := tag.Raw()
	written := base.String()
	if script != (language.Script{}) {
		usual, _ := language.Make(written).Script()
		if _, listed := fromCLDR(written + "-" + script.String()); listed || script != usual {
			written += "-" + script.String()
		}
	}
	locale, known := fromCLDR(written)
	if err != nil || !known {
		return Locale{}, fmt.Errorf("unknown locale %q: give a tag such as en-US or de-DE", name)
	}
	if region == (language.Region{}) {
		if written == "en" { // which CLDR takes for American, as most who write it do not
			locale.order = 0
		}
		return locale, nil
	}
	if regional, known := fromCLDR(written + "-" + region.String()); known {
		return regional, nil
	}
	// A language far from home, as in en-BR, decides only what the region's own language agrees with.
	native, _ := language.Make("und-" + region.String()).Base()
	local, known := fromCLDR(native.String() + "-" + region.String())
	if !known {
		local, _ = fromCLDR(native.String())
	}
	return locale.sharedWith(local), nil
}

func fromCLDR(tag string) (Locale, bool) {
	for line := range strings.Lines(cldr) {
		if line[0] == '#' || !slices.Contains(strings.Fields(line)[2:], tag) {
			continue
		}
		locale := Locale{decimalMark: line[0]}
		switch line[len(". "):len(". dmy")] { // a locale that puts the year first says nothing of other dates
		case "dmy":
			locale.order = DayFirst
		case "mdy":
			locale.order = MonthFirst
		}
		return locale, true
	}
	return Locale{}, false
}

func (l Locale) sharedWith(other Locale) Locale {
	if l.decimalMark != other.decimalMark {
		l.decimalMark = 0
	}
	if l.order != other.order {
		l.order = 0
	}
	return l
}

// Reading is one way to read a text.
type Reading struct {
	Text string
	// Locale is a locale under which this would be the only reading, where there are two.
	Locale string
}

// Evidence is what the amounts and dates of one response show of how it writes them.
type Evidence struct {
	decimalPoint, decimalComma bool
	order                      Order
}

// contested stands for the decimal mark where there is evidence for both.
const contested = '?'

// NoteAmount takes the marks of an amount that has one reading: 234,46 or 1,234,567.
func (e *Evidence) NoteAmount(text string) {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return
	}
	if readings := ParseAmount(text, Locale{}).Readings; len(readings) == 1 {
		if isDecimal := strings.Contains(readings[0].Text, "."); isDecimal == (text[last] == ',') {
			e.decimalComma = true
		} else {
			e.decimalPoint = true
		}
	}
}

// NoteDate takes the order of a date in figures that has one reading: 25/03/2026.
func (e *Evidence) NoteDate(text string) {
	date, _ := SplitDateTime(text)
	if strings.Count(date, "/") != 2 && strings.Count(date, ".") < 2 && strings.Count(date, "-") != 2 {
		return
	}
	if dates := fullDates(date); len(dates) == 1 {
		e.order |= dates[0].Order
	}
}

// ShowsDecimalComma reports whether some amount has a decimal comma, or groups its digits with points.
func (e Evidence) ShowsDecimalComma() bool { return e.decimalComma }

// Given returns the locale in which to read a response. Its evidence decides what l leaves open.
// Where they contradict each other, or it contradicts itself, nothing is decided.
func (l Locale) Given(e Evidence) Locale {
	point, comma := e.decimalPoint || l.decimalMark == '.', e.decimalComma || l.decimalMark == ','
	switch {
	case point && comma:
		l.decimalMark = contested
	case point:
		l.decimalMark = '.'
	case comma:
		l.decimalMark = ','
	}
	l.order |= e.order
	return l
}

// MayGroupWithPoints reports whether 1.234 may be over a thousand.
func (l Locale) MayGroupWithPoints() bool { return l.decimalMark == ',' || l.decimalMark == contested }

// ContestsAmounts reports whether no locale could decide an amount.
func (l Locale) ContestsAmounts() bool { return l.decimalMark == contested }

// ContestsDates reports whether no locale could decide a date.
func (l Locale) ContestsDates() bool { return l.order == BothOrders }
