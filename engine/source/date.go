package source

import (
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

func (s *Source) findDay(d spelling.Day, g goal) Match {
	if s.days == nil && d.Day != 0 && s.mayScan() {
		if match, _ := s.scanForDay(d, g); match.found() {
			return match
		}
	}
	days := s.allDays()
	inYear := func(year int) Match { return days[spelling.Day{Year: year, Month: d.Month, Day: d.Day}] }
	best := inYear(d.Year).or(inYear(d.Year % 100))
	if d.Year < 100 {
		best = best.or(inYear(1900 + d.Year)).or(inYear(2000 + d.Year))
	}
	// A statement gives its year once, and then only days and months.
	if days[spelling.Day{Year: d.Time().Year()}].found() {
		best = best.or(inYear(spelling.NoYear))
	}
	return best
}

// dateForm is the orders in which a day was read, and the last style.
type dateForm struct {
	order spelling.Order
	style spelling.DateStyle
}

// scanForDay reads only the dates that have d's day of the month.
func (s *Source) scanForDay(d spelling.Day, g goal) (best Match, seen dateForm) {
	for at := range occurrences(s.text, strconv.Itoa(d.Day)) {
		t := shortDigitsAround(s.text, at)
		if t.Number(s.text, 2) != d.Day {
			continue
		}
		spelling.ReadDates(s.text, t, func(date spelling.WrittenDate) {
			if date.Month == d.Month && date.Day.Day == d.Day && (date.Year == d.Year || date.Year == d.Year%100) {
				best = best.or(s.matchOf(date))
				seen = dateForm{seen.order | date.Order, date.Style}
			}
		})
		if g.isMetBy(best) {
			break
		}
	}
	return best, seen
}

// shortDigitsAround is lex.DigitsAround, but gives up on a long run, which would be read again for each digit.
func shortDigitsAround(text string, at int) lex.Token {
	if lex.IsDigitAt(text, at-2) && lex.IsDigitAt(text, at-1) || lex.IsDigitAt(text, at+1) && lex.IsDigitAt(text, at+2) {
		return lex.Token{}
	}
	return lex.DigitsAround(text, at)
}

// allDays has each date of the source, each month, and each year as a day with no month.
func (s *Source) allDays() map[spelling.Day]Match {
	if s.days != nil {
		return s.days
	}
	s.days = map[spelling.Day]Match{}
	ascii := s.ascii()
	add := func(d spelling.Day, at Match) { s.days[d] = s.days[d].or(ascii.inSource(at)) }
	for t := range lex.All(ascii.text) {
		if year := t.Number(ascii.text, len("2006")); spelling.IsYear(year) {
			add(spelling.Day{Year: year}, Match{Span{t.Start, t.End}, true})
		}
		spelling.ReadDates(ascii.text, t, func(date spelling.WrittenDate) {
			if at := s.matchOf(date); at.found() {
				add(date.Day, at)
				add(spelling.Day{Year: date.Year, Month: date.Month}, at.loosely())
			}
		})
	}
	return s.days
}

// matchOf returns the match for a reading. For one of the two of 03/04/2026, it is none if the
// source's other dates speak against it, and loose unless they speak for it.
func (s *Source) matchOf(date spelling.WrittenDate) Match {
	match := Match{Span{date.Start, date.End}, date.Loose}
	if _, hasTwoReadings := date.Swapped(); date.Order == 0 || !hasTwoReadings {
		return match
	}
	switch s.orderShown(date.Style) {
	case date.Order:
		return match
	case 0, spelling.BothOrders:
		return match.loosely()
	}
	return Match{}
}

// orderShown returns the orders of the source's dates in one style that can be read in only one way.
func (s *Source) orderShown(style spelling.DateStyle) spelling.Order {
	shown, known := s.orders[style]
	if known || style.Mark == 0 {
		return shown
	}
	for at := range occurrences(s.text, string(style.Mark)) {
		if t := lex.DigitsAround(s.text, at); t.End == at && t.Number(s.text, 2) > 12 {
			spelling.ReadDates(s.text, t, func(date spelling.WrittenDate) {
				if date.Style == style {
					shown |= date.Order
				}
			})
		}
	}
	if s.orders == nil {
		s.orders = map[spelling.DateStyle]spelling.Order{}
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
		if match, form := s.scanForDay(days[0], bestMatch); match.Loose && form.order != spelling.BothOrders {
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
