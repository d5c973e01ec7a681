package spelling

import "strings"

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

// Given returns the locale in which to read a response. Its evidence settles what l leaves open.
// Where they contradict each other, or it contradicts itself, nothing is settled.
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

// ContestsAmounts reports whether no locale could settle an amount.
func (l Locale) ContestsAmounts() bool { return l.decimalMark == contested }

// ContestsDates reports whether no locale could settle a date.
func (l Locale) ContestsDates() bool { return l.order == BothOrders }
