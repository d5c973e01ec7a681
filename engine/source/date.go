package source

import (
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// buddhistEra is how far ahead the years of Thailand are.
const buddhistEra = 543

func (s *Source) findDay(q *search, d spelling.Day) {
	if q.goal != everyPlace && !q.isDone() && s.days == nil && d.Day != 0 && s.mayScan() {
		s.scanForDay(q, d)
	}
	if q.isDone() {
		return
	}
	days := s.allDays()
	inYear := func(year int) []Match { return days[spelling.Day{Year: year, Month: d.Month, Day: d.Day}] }
	q.addAll(inYear(d.Year), false)
	if d.Year < 100 {
		q.addAll(inYear(1900+d.Year), false)
		q.addAll(inYear(2000+d.Year), false)
	} else {
		q.addAll(inYear(d.Year%100), false)
		q.addAll(inYear(d.Year+buddhistEra), true)
	}
	// A statement gives its year once, and then only days and months.
	if days[spelling.Day{Year: d.Time().Year()}] != nil {
		q.addAll(inYear(spelling.NoYear), true)
	}
}

// dateForm is the orders in which a day was read, and the last style.
type dateForm struct {
	order spelling.Order
	style spelling.DateStyle
}

// scanForDay reads only the dates that have d's day of the month, with its year's last digits nearby.
func (s *Source) scanForDay(q *search, d spelling.Day) (seen dateForm) {
	const reach = 28
	year := strconv.Itoa(d.Year % 100)
	for at := range occurrencesFrom(s.text, strconv.Itoa(d.Day), s.verbatim.from) {
		t := shortDigitsAround(s.text, at)
		if t.Number(s.text, 2) != d.Day || !strings.Contains(s.text[max(at-reach, 0):min(at+reach, len(s.text))], year) {
			continue
		}
		spelling.ReadDates(s.text, t, func(date spelling.WrittenDate) {
			if date.Month == d.Month && date.Day.Day == d.Day && (date.Year == d.Year || date.Year == d.Year%100) {
				q.add(s.matchOf(date))
				seen = dateForm{seen.order | date.Order, date.Style}
			}
		})
		if q.isDone() {
			s.verbatim.from = q.first.End
			break
		}
	}
	return seen
}

// shortDigitsAround is lex.DigitsAround, but gives up on a long run, which would be read again for each digit.
func shortDigitsAround(text string, at int) lex.Token {
	if lex.IsDigitAt(text, at-2) && lex.IsDigitAt(text, at-1) || lex.IsDigitAt(text, at+1) && lex.IsDigitAt(text, at+2) {
		return lex.Token{}
	}
	return lex.DigitsAround(text, at)
}

// allDays has each date of the source, each month, and each year as a day with no month.
func (s *Source) allDays() map[spelling.Day][]Match {
	if s.days != nil {
		return s.days
	}
	s.days = map[spelling.Day][]Match{}
	add := func(d spelling.Day, at Match) { s.days[d] = append(s.days[d], at) }
	for t := range lex.All(s.text) {
		if year := t.Number(s.text, len("2006")); spelling.IsYear(year) {
			add(spelling.Day{Year: year}, Match{Span{t.Start, t.End}, true})
		}
		spelling.ReadDates(s.text, t, func(date spelling.WrittenDate) {
			at := s.matchOf(date)
			if at.found() {
				add(date.Day, at)
			}
			if at.found() && date.Day.Day != 0 {
				add(spelling.Day{Year: date.Year, Month: date.Month}, at.loosely())
			}
		})
	}
	return s.days
}

// matchOf returns the match for a reading. For one of the two of 03/04/2026, it is none if the
// source's other dates speak against it, and loose unless they speak for it.
func (s *Source) matchOf(date spelling.WrittenDate) Match {
	const longestMonth = 31
	match := Match{Span{date.Start, date.End}, date.Loose}
	if day, size := lex.RuneAt(s.text, date.End); day == '日' || day == '일' {
		match.End += size
	}
	if date.Order == 0 && date.Style.Mark != 0 && date.Year <= longestMonth && !s.orderShown(date.Style).yearFirst {
		return Match{}
	}
	if _, hasTwoReadings := date.Swapped(); date.Order == 0 || !hasTwoReadings {
		return match
	}
	switch s.orderShown(date.Style).order {
	case date.Order:
		return match
	case 0, spelling.BothOrders:
		return match.loosely()
	}
	return Match{}
}

// shownOrder is what a source shows about its dates in one style.
type shownOrder struct {
	// order is that of the dates that can be read in only one way, and of a legend such as DD/MM/YY.
	order spelling.Order
	// yearFirst means that 14/08/26 may be in 2014: a legend says so, or the script is East Asian.
	yearFirst bool
}

func (s *Source) orderShown(style spelling.DateStyle) shownOrder {
	shown, known := s.orders[style]
	if known || style.Mark == 0 {
		return shown
	}
	for at := range occurrences(s.text, string(style.Mark)) {
		if t := lex.DigitsAround(s.text, at); t.End == at && t.Number(s.text, 2) > 12 {
			spelling.ReadDates(s.text, t, func(date spelling.WrittenDate) {
				if date.Style == style {
					shown.order |= date.Order
				}
			})
		}
		if at < len("DD") || at+len("/MM/Y") > len(s.text) || s.text[at+1] != s.text[at+2] || lex.IsDigitAt(s.text, at+1) {
			continue
		}
		switch legend := s.text[at-len("DD") : at+len("/MM/Y")]; strings.ToUpper(legend[:2] + legend[3:5] + legend[6:]) {
		case "DDMMY":
			shown.order |= spelling.DayFirst
		case "MMDDY":
			shown.order |= spelling.MonthFirst
		case "YYMMD":
			shown.yearFirst = true
		}
	}
	if style.YearDigits == 2 && !shown.yearFirst {
		first := indexNonASCII(s.text)
		shown.yearFirst = first >= 0 && strings.ContainsFunc(s.text[first:], func(r rune) bool { return lex.ClassOf(r) == lex.Unspaced })
	}
	if s.orders == nil {
		s.orders = map[spelling.DateStyle]shownOrder{}
	}
	s.orders[style] = shown
	return shown
}

// Swapped returns a date with its day and month exchanged, if the value is a date and that is another.
func Swapped(value *tree.Node) (tree.Node, bool) {
	days := daysOf(strings.TrimSpace(value.Text))
	if value.Kind != tree.String || len(days) != 1 {
		return tree.Node{}, false
	}
	swapped, ok := days[0].Swapped()
	if !ok {
		return tree.Node{}, false
	}
	return tree.Node{Kind: tree.String, Text: swapped.String()}, true
}

// InMixedOrders returns the indexes of those of a record's dates that contradict each other: one reads
// 03/04/2026 with the day first, and another 03/05/2026 with the month first. Each takes a scan of the source.
func (s *Source) InMixedOrders(dates []*tree.Node) (mixed []int) {
	forms, needed := make([]dateForm, len(dates)), map[spelling.DateStyle]spelling.Order{}
	for i, date := range dates {
		days := daysOf(strings.TrimSpace(date.Text))
		if len(days) != 1 {
			continue
		}
		q := search{goal: everyPlace}
		if form := s.scanForDay(&q, days[0]); best(q.all).Loose && form.order != spelling.BothOrders {
			forms[i] = form
			needed[form.style] |= form.order
		}
	}
	for i, form := range forms {
		if form.order != 0 && needed[form.style] == spelling.BothOrders {
			mixed = append(mixed, i)
		}
	}
	return mixed
}
