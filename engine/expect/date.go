package expect

import (
	"strconv"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
)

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
		if t = tokenAfter(text, t.end, dateReach); t.class == digit || !spelling.IsDateFiller(t.word(text)) {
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
		if t = tokenBefore(text, t.start, dateReach); t.class == digit || !spelling.IsDateFiller(t.word(text)) {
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
			readNamedDays(text, partBefore(text, t), t, partAfter(text, t), number, give)
		}
	case t.size() <= 2 && 1 <= number && number <= 31:
		before, after := partBefore(text, t), partAfter(text, t)
		readNamedDays(text, before, t, after, number, give)
		readDigitDays(text, before, t, after, give)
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
func readNamedDays(text string, before, t, after token, number int, give func(writtenDay)) {
	offer := func(month int, from, to, yearToken token, loose bool) {
		d := day{yearIn(text, yearToken), month, number}
		if d.year != noYear {
			from.start, to.end = min(from.start, yearToken.start), max(to.end, yearToken.end)
		}
		if d.exists() {
			give(writtenDay{day: d, at: Match{from.start, to.end, loose || d.year == noYear}})
		}
		// A form prints the century, and leaves a blank for the rest: 20 26.
		if rest := tokenAfter(text, yearToken.end, len(" __")); (d.year == 19 || d.year == 20) && rest.size() == 2 && yearIn(text, rest) != noYear {
			if d.year = d.year*100 + yearIn(text, rest); d.exists() {
				give(writtenDay{day: d, at: Match{from.start, rest.end, true}})
			}
		}
	}
	// The first day of a range, as in 14-16 August, is apart from its month or its year.
	last, next := t, after
	if numberIn(text, after, 2) > number && strings.Trim(text[t.end:after.start], " -–") == "" {
		last, next = after, partAfter(text, after)
	}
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
func readDigitDays(text string, before, t, after token, give func(writtenDay)) {
	offer := func(first, middle, last, year, month token, order order) {
		w := writtenDay{day: day{yearIn(text, year), numberIn(text, month, 2), numberIn(text, t, 2)}, order: order}
		if w.year == noYear || !w.exists() {
			return
		}
		mark, other := strings.TrimSpace(text[first.end:middle.start]), strings.TrimSpace(text[middle.end:last.start])
		isMarked := mark == other && (mark == "/" || mark == "-" || mark == ".")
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
