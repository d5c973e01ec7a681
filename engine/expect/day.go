package expect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/engine/internal/spelling"
)

// day is a date as far as it is written. The year may have two digits, or be noYear. The day of
// the month is 0 where only a month is named.
type day struct{ year, month, day int }

const noYear = -1

func dayOf(t time.Time) day { return day{t.Year(), int(t.Month()), t.Day()} }

// time takes a year of two digits as package time does.
func (d day) time() time.Time {
	const firstOfLastCentury = 69
	if d.year < firstOfLastCentury {
		d.year += 2000
	} else if d.year < 100 {
		d.year += 1900
	}
	return time.Date(d.year, time.Month(d.month), max(d.day, 1), 0, 0, 0, 0, time.UTC)
}

func (d day) String() string {
	if d.day == 0 {
		return d.time().Format("2006-01")
	}
	return d.time().Format(time.DateOnly)
}

func (d day) exists() bool {
	const leapYear = 2000
	if d.year == noYear {
		d.year = leapYear
	}
	return 1 <= d.month && d.month <= 12 && (d.day <= 28 || d.time().Day() == d.day)
}

// order is which of the day and the month comes first in a date that is all digits. As a set,
// it is what the dates of a source show.
type order uint8

const (
	dayFirst order = 1 << iota
	monthFirst
)

// dateStyle tells dates that one hand wrote from phone numbers and the like.
type dateStyle struct {
	mark       byte
	yearDigits int
}

// writtenDay is one reading of a date in a text.
type writtenDay struct {
	day
	at    Match
	order order
	style dateStyle
}

// isoDay reads the one spelling that most values have, sooner than time.Parse would.
func isoDay(text string) (day, bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return day{}, false
	}
	d := day{numberIn(text, token{0, 4, digit}, 4), numberIn(text, token{5, 7, digit}, 2), numberIn(text, token{8, 10, digit}, 2)}
	return d, d.year >= 100 && d.day > 0 && d.exists()
}

// daysOf returns the readings of a string that is one date, with or without a time.
func daysOf(text string) (days []day) {
	const shortest, longest = len("1/2/26"), 64
	if len(text) < shortest || len(text) > longest || !strings.ContainsAny(text, digits) {
		return nil
	}
	if d, ok := isoDay(text); ok {
		return []day{d}
	}
	if len(text) == len("2006-01") && text[len("2006")] == '-' {
		if t, err := time.Parse("2006-01", text); err == nil && isYear(t.Year()) {
			return []day{{t.Year(), int(t.Month()), 0}}
		}
	}
	text, _ = spelling.SplitDateTime(text)
	last := tokenBefore(text, len(text), len(text))
	if last.class == sign {
		last = tokenBefore(text, last.start, 0) // 日
	}
	first := tokenAfter(text, 0, 0)
	isWhole := func(at Match) bool {
		return at.End >= last.end && (at.Start == 0 || first.class == letter && isWeekday(text, first, at))
	}
	for t := range tokens(text) {
		readDays(text, t, func(w writtenDay) {
			if isWhole(w.at) && !w.at.Loose && !slices.Contains(days, w.day) {
				days = append(days, w.day)
			}
		})
	}
	return days
}

// isWeekday reports whether the one word before a date is its day of the week.
func isWeekday(text string, word token, date Match) bool {
	return tokenAfter(text, word.end, len(text)).start == date.Start && spelling.Date(text, spelling.Locale{}) != nil
}

func isYear(number int) bool { return 1000 <= number && number < 3000 }

// scanForDay reads only the dates that have d's day of the month. It also returns the orders in
// which it read d, and the last style.
func (s *Source) scanForDay(d day) (best Match, seen writtenDay) {
	for at := range occurrences(s.text, strconv.Itoa(d.day)) {
		if isDigitAt(s.text, at-2) && isDigitAt(s.text, at-1) || isDigitAt(s.text, at+1) && isDigitAt(s.text, at+2) {
			continue
		}
		if t := digitsAround(s.text, at); numberIn(s.text, t, 2) == d.day {
			readDays(s.text, t, func(w writtenDay) {
				if w.day == d || w.day == (day{d.year % 100, d.month, d.day}) {
					best, seen.order, seen.style = best.or(s.place(w)), seen.order|w.order, w.style
				}
			})
		}
		if s.settles(best) {
			break
		}
	}
	return best, seen
}

func (s *Source) findDay(d day) (best Match) {
	if s.days == nil && d.day != 0 && s.mayScan() {
		if best, _ = s.scanForDay(d); best.found() {
			return best
		}
	}
	days := s.allDays()
	best = days[d].or(days[day{d.year % 100, d.month, d.day}])
	if d.year < 100 {
		best = best.or(days[day{1900 + d.year, d.month, d.day}]).or(days[day{2000 + d.year, d.month, d.day}])
	}
	// A statement gives its year once, and then only days and months.
	if days[day{year: d.time().Year()}].found() {
		best = best.or(days[day{noYear, d.month, d.day}])
	}
	return best
}

// allDays has each date of the source, each month, and each year as a day with no month.
func (s *Source) allDays() map[day]Match {
	if s.days != nil {
		return s.days
	}
	s.days = map[day]Match{}
	f := s.ascii()
	add := func(d day, at Match) { s.days[d] = s.days[d].or(f.inSource(at)) }
	for t := range tokens(f.text) {
		if year := numberIn(f.text, t, 4); isYear(year) {
			add(day{year: year}, Match{t.start, t.end, true})
		}
		readDays(f.text, t, func(w writtenDay) {
			if at := s.place(w); at.found() {
				add(w.day, at)
				add(day{w.year, w.month, 0}, at.loosely())
			}
		})
	}
	return s.days
}

// place returns the match for a reading. For one of the two of 03/04/2026, it is none if the
// source's other dates speak against it, and loose unless they speak for it.
func (s *Source) place(w writtenDay) Match {
	if w.order == 0 || w.day.day > 12 || w.day.day == w.month {
		return w.at
	}
	if w.style.mark == 0 {
		return w.at.loosely()
	}
	shown, known := s.orders[w.style]
	if !known {
		shown = orderShown(s.text, w.style)
		if s.orders == nil {
			s.orders = map[dateStyle]order{}
		}
		s.orders[w.style] = shown
	}
	switch {
	case shown == w.order:
		return w.at
	case shown == 0 || shown&w.order != 0:
		return w.at.loosely()
	}
	return Match{}
}

// orderNeeded returns the order in which a source's dates must be read for d to be among them, or
// 0 if it is there either way.
func (s *Source) orderNeeded(d day) (needed order, style dateStyle) {
	if d.day > 12 || d.day == d.month {
		return 0, style
	}
	s.anyMatch = false
	match, seen := s.scanForDay(d)
	if !match.Loose || seen.order == dayFirst|monthFirst {
		return 0, style
	}
	return seen.order, seen.style
}

// orderShown returns the orders of the dates in one style that can be read in only one way.
func orderShown(text string, style dateStyle) (shown order) {
	for at := range occurrences(text, string(style.mark)) {
		if t := digitsAround(text, at); t.end == at && numberIn(text, t, 2) > 12 {
			readDigitDays(text, partBefore(text, t), t, partAfter(text, t), func(w writtenDay) {
				if w.style == style {
					shown |= w.order
				}
			})
		}
	}
	return shown
}

// daysLike returns the source's dates, with that in which the day and the month change places
// first, and then those that differ least. A time of day is kept.
func (s *Source) daysLike(text string) []string {
	d := dayOf(daysOf(text)[0].time())
	unlikeness := func(other day) int {
		if other == (day{d.year, d.day, d.month}) {
			return 0
		}
		return min(cmp.Compare(other.year, d.year)&1+cmp.Compare(other.month, d.month)&1+cmp.Compare(other.day, d.day)&1, 2)
	}
	var found []writtenDay
	for other, at := range s.allDays() {
		if other.day != 0 && other.year != noYear && (other.year >= 100 || !at.Loose || unlikeness(dayOf(other.time())) < 2) {
			found = append(found, writtenDay{day: dayOf(other.time()), at: at})
		}
	}
	slices.SortFunc(found, func(a, b writtenDay) int {
		return cmp.Or(unlikeness(a.day)-unlikeness(b.day), a.at.Start-b.at.Start, a.time().Compare(b.time()))
	})
	clock, _ := strings.CutPrefix(text, d.String())
	if clock == text {
		clock = ""
	}
	texts := make([]string, len(found))
	for i := range found {
		texts[i] = found[i].String() + clock
	}
	return slices.Compact(texts)
}

// settledDay returns the one day that a string names, by the locale if it could name two.
func settledDay(text string, locale spelling.Locale) (day, bool) {
	if d, ok := isoDay(text); ok {
		return d, true
	}
	days := daysOf(text)
	if len(days) == 2 {
		// The first reading has the day first.
		readings := spelling.Date(fmt.Sprintf("%d/%d/%d", days[0].day, days[0].month, days[0].time().Year()), locale)
		days = slices.DeleteFunc(days, func(d day) bool { return len(readings) != 1 || readings[0].Text != d.String() })
	}
	if len(days) != 1 {
		return day{}, false
	}
	return days[0], true
}
