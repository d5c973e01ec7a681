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

// daysOf returns the readings of a string that is one date, with or without a time.
func daysOf(text string) (days []day) {
	const shortest, longest = len("1/2/26"), 64
	if len(text) < shortest || len(text) > longest || !strings.ContainsAny(text, digits) {
		return nil
	}
	if strings.IndexByte(text, '-') == len("2006") {
		if t, err := time.Parse(time.DateOnly, text); err == nil {
			return []day{dayOf(t)}
		}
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

func (s *Source) findDay(d day) (best Match) {
	if s.days == nil && d.day != 0 && s.mayScan() {
		for at := range occurrences(s.text, strconv.Itoa(d.day)) {
			if isDigitAt(s.text, at-2) && isDigitAt(s.text, at-1) || isDigitAt(s.text, at+1) && isDigitAt(s.text, at+2) {
				continue
			}
			if t := digitsAround(s.text, at); numberIn(s.text, t, 2) == d.day {
				readDays(s.text, t, func(w writtenDay) {
					if (w.day == d || w.day == day{d.year % 100, d.month, d.day}) {
						best = best.or(s.place(w))
					}
				})
			}
			if s.settles(best) {
				return best
			}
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

// orderShown returns the orders of the dates in one style that can be read in only one way.
func orderShown(text string, style dateStyle) (shown order) {
	for at := range occurrences(text, string(style.mark)) {
		if t := digitsAround(text, at); t.end == at && numberIn(text, t, 2) > 12 {
			readDigitDays(text, t, func(w writtenDay) {
				if w.style == style {
					shown |= w.order
				}
			})
		}
	}
	return shown
}

// numberIn returns the value of a token of up to so many digits, or -1.
func numberIn(text string, t token, mostDigits int) int {
	if t.class != digit || t.size() == 0 || t.size() > mostDigits || !spelling.IsDigit(text[t.start]) {
		return -1
	}
	number, err := strconv.Atoi(text[t.start:t.end])
	if err != nil {
		return -1
	}
	return number
}

const (
	// dateReach is the most bytes of space and marks between two parts of a date.
	dateReach   = 8
	mostFillers = 5
)

func partAfter(text string, t token) token {
	for range mostFillers {
		if t.class == gap {
			break
		}
		if t = tokenAfter(text, t.end, dateReach); !spelling.IsDateFiller(t.word(text)) {
			return t
		}
	}
	return token{}
}

func partBefore(text string, t token) token {
	for range mostFillers {
		if t.class == gap {
			break
		}
		if t = tokenBefore(text, t.start, dateReach); !spelling.IsDateFiller(t.word(text)) {
			return t
		}
	}
	return token{}
}

// yearIn returns the year that a token gives, or noYear. An hour and the start of an amount give none.
func yearIn(text string, t token) int {
	year := numberIn(text, t, 4)
	goesOn := isDigitAt(text, t.end+1) && strings.IndexByte(":.", text[t.end]) >= 0
	if isYear(year) || year >= 0 && t.size() == 2 && !goesOn {
		return year
	}
	return noYear
}

// readDays gives each date whose day of the month is t. A token may also be a whole date, as
// 20260814 is, or a year beside a month.
func readDays(text string, t token, give func(writtenDay)) {
	number := numberIn(text, t, len("20060102"))
	switch {
	case t.class == letter:
		if t, number = dayInWords(text, t); number > 0 {
			readNamedDays(text, t, number, give)
		}
	case t.size() <= 2 && 1 <= number && number <= 31:
		readNamedDays(text, t, number, give)
		readDigitDays(text, t, give)
	case t.size() == len("20060102") && isYear(number/10000):
		if d := (day{number / 10000, number / 100 % 100, number % 100}); d.day > 0 && d.exists() {
			give(writtenDay{day: d, at: Match{Start: t.start, End: t.end}})
		}
	case isYear(number):
		before, after := partBefore(text, t), partAfter(text, t)
		if month := spelling.MonthWord(before.word(text)); month != 0 {
			give(writtenDay{day: day{number, month, 0}, at: Match{Start: before.start, End: t.end}})
		}
		for _, other := range []token{before, after} {
			if d := (day{number, numberIn(text, other, 2), 0}); d.exists() {
				give(writtenDay{day: d, at: Match{min(t.start, other.start), max(t.end, other.end), true}})
			}
		}
	}
}

// dayInWords reads "first" or "twenty-first", from its last word.
func dayInWords(text string, t token) (token, int) {
	number, _ := spelling.NumberWord(t.word(text))
	if number == 0 || number > 31 {
		return t, 0
	}
	before := tokenBefore(text, t.start, 1)
	if tens, _ := spelling.NumberWord(before.word(text)); number < 10 && (tens == 20 || tens == 30) {
		return token{before.start, t.end, letter}, tens + number
	}
	return t, number
}

// readNamedDays gives the dates in which a month's name stands beside the day t.
func readNamedDays(text string, t token, number int, give func(writtenDay)) {
	offer := func(month int, from, to, yearToken token, loose bool) {
		d := day{yearIn(text, yearToken), month, number}
		if d.year != noYear {
			from.start, to.end = min(from.start, yearToken.start), max(to.end, yearToken.end)
		}
		if d.exists() {
			give(writtenDay{day: d, at: Match{from.start, to.end, loose || d.year == noYear}})
		}
	}
	before, after := partBefore(text, t), partAfter(text, t)
	// The first day of a range, as in 14-16 August, is apart from its month or its year.
	last := t
	if numberIn(text, after, 2) > number && strings.Trim(text[t.end:after.start], " -–") == "" {
		last = after
	}
	next := partAfter(text, last)
	if month := spelling.MonthWord(next.word(text)); month != 0 {
		offer(month, t, next, partAfter(text, next), last != t)
	}
	month := spelling.MonthWord(before.word(text))
	if month == 0 {
		return
	}
	earlier := partBefore(text, before)
	switch {
	case last != t && isYear(yearIn(text, next)):
		offer(month, before, t, next, true)
	case yearIn(text, after) != noYear:
		offer(month, before, t, after, false)
	case isYear(yearIn(text, earlier)):
		offer(month, before, t, earlier, false)
	case numberIn(text, earlier, 2) < 0 || text[earlier.end:before.start] != text[before.end:t.start]:
		offer(month, before, t, token{}, true) // but the 26 of 14 Aug 26 is a year
	}
}

// readDigitDays gives the dates that are all digits, and in which t is the day.
func readDigitDays(text string, t token, give func(writtenDay)) {
	before, after := partBefore(text, t), partAfter(text, t)
	offer := func(first, middle, last, year, month token, order order) {
		w := writtenDay{day: day{yearIn(text, year), numberIn(text, month, 2), numberIn(text, t, 2)}, order: order}
		if w.year == noYear || !w.exists() {
			return
		}
		mark, other := strings.TrimSpace(text[first.end:middle.start]), strings.TrimSpace(text[middle.end:last.start])
		isMarked := mark == other && len(mark) == 1 && strings.Contains("/-.", mark)
		isWorded := classAt(mark, 0) != gap && classAt(other, 0) != gap
		if isMarked {
			w.style = dateStyle{mark[0], year.size()}
		}
		w.at = Match{first.start, last.end, !isMarked && !isWorded || order == 0 && year.size() == 2}
		if isMarked || isWorded || isYear(w.year) && !strings.Contains(mark+other, ":") {
			give(w)
		}
	}
	if after.class == digit {
		year := partAfter(text, after)
		offer(t, after, year, year, after, dayFirst)
	}
	if before.class == digit {
		offer(before, t, after, after, before, monthFirst)
		year := partBefore(text, before)
		offer(year, before, t, year, before, 0)
	}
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
