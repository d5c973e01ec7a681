package spelling

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
)

// This file is the one grammar of dates. ReadDates finds them in a document. Days and Date read a
// text that is one date: Days as generously, and Date only where it is fit to become data.

const (
	longestDate = 64
	// NoYear is the year of a date that gives none.
	NoYear = -1
)

// Day is a date as far as it is written. The year may have two digits, or be NoYear. The day of
// the month is 0 where only a month is named.
type Day struct{ Year, Month, Day int }

// DayOf returns the day of a moment.
func DayOf(t time.Time) Day { return Day{t.Year(), int(t.Month()), t.Day()} }

// Time returns the start of the day, in UTC. It takes a year of two digits as package time does.
func (d Day) Time() time.Time {
	const firstOfLastCentury = 69
	if d.Year < firstOfLastCentury {
		d.Year += 2000
	} else if d.Year < 100 {
		d.Year += 1900
	}
	return time.Date(d.Year, time.Month(d.Month), max(d.Day, 1), 0, 0, 0, 0, time.UTC)
}

// String spells a day as 2026-08-14, and a month alone as 2026-08.
func (d Day) String() string {
	if d.Day == 0 {
		return d.Time().Format("2006-01")
	}
	return d.Time().Format(time.DateOnly)
}

// Swapped returns the date with its day and month exchanged, and whether that is another date.
func (d Day) Swapped() (Day, bool) {
	return Day{d.Year, d.Day, d.Month}, 1 <= d.Day && d.Day <= 12 && d.Day != d.Month
}

func (d Day) exists() bool {
	const leapYear, inEveryMonth = 2000, 28
	if d.Year == NoYear {
		d.Year = leapYear
	}
	return 1 <= d.Month && d.Month <= 12 && (d.Day <= inEveryMonth || d.Time().Day() == d.Day)
}

// IsYear reports whether a number could be a year in full. Records use 9999 for "no end".
func IsYear(number int) bool { return 1000 <= number && number < 3000 || number == 9999 }

// Order is which of the day and the month comes first in a date that is all digits. It is 0 for any
// other date. As a set, it is what several dates show.
type Order uint8

// The orders.
const (
	DayFirst Order = 1 << iota
	MonthFirst
	BothOrders = DayFirst | MonthFirst
)

// DateStyle is how a date that is all digits is written. The dates of one style in a document
// share an order. It is zero unless one mark stands between all the parts.
type DateStyle struct {
	Mark       byte
	YearDigits int
}

// WrittenDate is one reading of a date in a text.
type WrittenDate struct {
	Day
	// Start and End are byte offsets.
	Start, End int
	// Loose marks what may be no date, or only part of one: it lacks its year or the usual marks.
	Loose bool
	Order Order
	Style DateStyle
}

// Date returns the readings of a text that is one date in full, as RFC 3339 spells them.
// Of two, that with the month first comes first.
func Date(text string, locale Locale) (readings []Reading) {
	locales := [...]string{DayFirst: "en-GB", MonthFirst: "en-US"}
	for _, date := range slices.Backward(locale.choose(fullDates(text))) {
		readings = append(readings, Reading{date.String(), locales[date.Order]})
	}
	return readings
}

// Days returns the days that a text could name, if it is one date, with or without a time.
// Its year may have two digits, and it may be only a month. Of two, that with the day first comes first.
func Days(text string, locale Locale) (days []Day) {
	if len(text) < len("1/2/26") || len(text) > longestDate || !strings.ContainsAny(text, lex.Digits) {
		return nil
	}
	if day, ok := isoDay(text); ok {
		return []Day{day}
	}
	text, _ = SplitDateTime(text)
	dates := slices.DeleteFunc(wholeDates(text), func(date WrittenDate) bool { return date.Loose })
	for _, date := range locale.choose(dates) {
		days = append(days, date.Day)
	}
	return days
}

// isoDay reads 2026-08-14 or 2026-08, which most values are, sooner than the grammar would.
func isoDay(text string) (Day, bool) {
	hasDay := len(text) == len(time.DateOnly) && text[len("2006-01")] == '-'
	if !hasDay && len(text) != len("2006-01") || text[len("2006")] != '-' {
		return Day{}, false
	}
	number := func(start, end int) int { return lex.Token{Start: start, End: end, Class: lex.Digit}.Number(text, 4) }
	d := Day{Year: number(0, 4), Month: number(5, 7)}
	if !hasDay {
		return d, IsYear(d.Year) && d.exists()
	}
	d.Day = number(8, 10)
	return d, d.Year >= 100 && d.Day > 0 && d.exists()
}

// choose leaves one of a date's two readings, if they are the same day or the locale has an order.
func (l Locale) choose(dates []WrittenDate) []WrittenDate {
	switch {
	case len(dates) != 2:
		return dates
	case dates[0].Order == l.order && l.order != 0:
		return dates[:1]
	case dates[1].Order == l.order && l.order != 0, dates[0].Day == dates[1].Day:
		return dates[1:]
	}
	return dates
}

// fullDates returns the readings of a text that has a day in digits, a sure month and a year of
// four digits, and nothing that could qualify them, as ? or < would.
func fullDates(text string) []WrittenDate {
	isQualifier := func(r rune) bool {
		return lex.ClassOf(r) == lex.Gap && !unicode.IsSpace(r) && !strings.ContainsRune("/-.,", r)
	}
	if len(text) > longestDate || strings.ContainsFunc(text, isQualifier) {
		return nil
	}
	parts, hasYear := 0, false
	for t := range lex.All(text) {
		switch word := t.Text(text); {
		case t.Class == lex.Digit && t.Size() == len("20060102"):
			parts, hasYear = parts+3, true
		case t.Class == lex.Digit || isSureMonth(word):
			parts, hasYear = parts+1, hasYear || t.Class == lex.Digit && t.Size() == len("2006")
		case !isDateFiller(word) && !isWeekday(word):
			return nil
		}
	}
	if parts != 3 || !hasYear {
		return nil
	}
	return slices.DeleteFunc(wholeDates(strings.TrimSpace(text)), func(date WrittenDate) bool { return date.Day.Day == 0 })
}

// wholeDates returns the readings that take up all of a text, but for fillers and a day of the week
// that fits them.
func wholeDates(text string) (dates []WrittenDate) {
	if lex.ClassAt(text, 0) == lex.Gap {
		return nil
	}
	var weekday string
	start, end := len(text), 0
	for t := range lex.All(text) {
		switch word := t.Text(text); {
		case t.Class == lex.Digit || monthWord(word) != 0 || numberWords().valueOf(word) != 0:
			start, end = min(start, t.Start), t.End
		case weekday == "" && isWeekday(word):
			weekday = strings.ToLower(word)
			text = text[:t.Start] + strings.Repeat(" ", t.Size()) + text[t.End:]
		case !isDateFiller(word):
			return nil
		}
	}
	for t := range lex.All(text) {
		ReadDates(text, t, func(date WrittenDate) {
			if date.Start == start && date.End == end && (weekday == "" || namesWeekday(weekday, date.Time().Weekday())) {
				dates = append(dates, date)
			}
		})
	}
	return dates
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if namesWeekday(word, day) {
			return true
		}
	}
	return false
}

func namesWeekday(word string, day time.Weekday) bool {
	name := day.String()
	return len("Mon") <= len(word) && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

// ReadDates gives each date whose day of the month is the token t. A token may also be a whole date,
// as 20260814 is, or a year beside a month.
func ReadDates(text string, t lex.Token, give func(WrittenDate)) {
	number := t.Number(text, len("20060102"))
	switch {
	case t.Class == lex.Letter:
		if words, number := dayInWords(text, t); number > 0 {
			around(text, words).readNamed(number, give)
		}
	case t.Size() <= 2 && 1 <= number && number <= 31 && !isCalledMonth(text, t):
		parts := around(text, t)
		parts.readNamed(number, give)
		parts.readDigits(number, give)
	case t.Size() == len("20060102") && IsYear(number/10000):
		if d := (Day{number / 10000, number / 100 % 100, number % 100}); d.Day > 0 && d.exists() {
			give(WrittenDate{Day: d, Start: t.Start, End: t.End})
		}
	case IsYear(number):
		around(text, t).readMonths(number, give)
	}
}

// dateParts is a token with the parts of a date that may stand on either side of it.
type dateParts struct {
	text              string
	before, at, after lex.Token
}

func around(text string, t lex.Token) dateParts {
	return dateParts{text, partBefore(text, t), t, partAfter(text, t)}
}

const (
	// dateReach is the most bytes of space and marks between two parts of a date.
	dateReach   = 8
	mostFillers = 5
)

func partAfter(text string, t lex.Token) lex.Token {
	for i := 0; i < mostFillers && t.Class != lex.Gap; i++ {
		t = lex.After(text, t.End, dateReach)
		if t.Class == lex.Digit || !isDateFiller(t.Text(text)) {
			return t
		}
	}
	return lex.Token{}
}

func partBefore(text string, t lex.Token) lex.Token {
	for i := 0; i < mostFillers && t.Class != lex.Gap; i++ {
		t = lex.Before(text, t.Start, dateReach)
		if t.Class == lex.Digit || !isDateFiller(t.Text(text)) {
			return t
		}
	}
	return lex.Token{}
}

// isCalledMonth reports whether the text says that a number is a month, and so no day.
func isCalledMonth(text string, t lex.Token) bool {
	after, before := text[t.End:], text[:t.Start]
	return strings.HasPrefix(after, "月") || strings.HasPrefix(after, "월") || strings.HasSuffix(before, "tháng ")
}

// yearIn returns the year that a token gives, or NoYear. An hour and the start of an amount give none.
func yearIn(text string, t lex.Token) int {
	year := t.Number(text, len("2006"))
	if 0 < year && year < 1000 {
		if era, _ := eraBefore(text, t); era != 0 {
			return era + year
		}
	}
	goesOn := lex.IsDigitAt(text, t.End+1) && strings.IndexByte(":.", text[t.End]) >= 0
	if IsYear(year) || year >= 0 && t.Size() == 2 && !goesOn {
		return year
	}
	return NoYear
}

// eras has the year before the first of each of Japan's last eras, and of Taiwan's.
var eras = []struct {
	name string
	year int
}{{"令和", 2018}, {"平成", 1988}, {"昭和", 1925}, {"民國", 1911}, {"民国", 1911}}

// eraBefore returns the year from which a token counts, or 0, and where its name starts.
// Japan's receipts write 令和7年3月14日 as R7.3.14.
func eraBefore(text string, t lex.Token) (year, start int) {
	before := strings.TrimSuffix(text[:t.Start], " ")
	if last, _ := lex.RuneBefore(before, len(before)); last == 'R' && t.Size() == 1 && strings.HasPrefix(text[t.End:], ".") {
		return eras[0].year, len(before) - len("R")
	}
	for _, era := range eras {
		if strings.HasSuffix(before, era.name) {
			return era.year, len(before) - len(era.name)
		}
	}
	return 0, t.Start
}

// dayInWords reads "first" or "twenty-first", from its last word.
func dayInWords(text string, t lex.Token) (lex.Token, int) {
	number, _ := NumberWord(t.Text(text))
	if number == 0 || number > 31 {
		return t, 0
	}
	before := lex.Before(text, t.Start, 1)
	if tens, _ := NumberWord(before.Text(text)); number < 10 && (tens == 20 || tens == 30) {
		return lex.Token{Start: before.Start, End: t.End, Class: lex.Letter}, tens + number
	}
	return t, number
}

// readMonths gives the months that stand beside a year.
func (p dateParts) readMonths(year int, give func(WrittenDate)) {
	if month := monthWord(p.before.Text(p.text)); month != 0 {
		give(WrittenDate{Day: Day{year, month, 0}, Start: p.before.Start, End: p.at.End})
	}
	for _, other := range []lex.Token{p.before, p.after} {
		if d := (Day{year, other.Number(p.text, 2), 0}); d.exists() {
			give(WrittenDate{Day: d, Start: min(p.at.Start, other.Start), End: max(p.at.End, other.End), Loose: true})
		}
	}
}

// readNamed gives the dates in which a month's name stands beside the day.
func (p dateParts) readNamed(day int, give func(WrittenDate)) {
	text := p.text
	offer := func(month int, from, to, year lex.Token, loose bool) {
		date := WrittenDate{Day: Day{yearIn(text, year), month, day}, Start: from.Start, End: to.End, Loose: true}
		if date.Year != NoYear {
			date.Start, date.End, date.Loose = min(from.Start, year.Start), max(to.End, year.End), loose
		}
		if date.exists() {
			give(date)
		}
		// A form prints the century, and leaves a blank for the rest: 20 26.
		rest := lex.After(text, year.End, len(" __"))
		if (date.Year == 19 || date.Year == 20) && rest.Size() == 2 && yearIn(text, rest) != NoYear {
			date.Year, date.End, date.Loose = date.Year*100+yearIn(text, rest), rest.End, true
			if date.exists() {
				give(date)
			}
		}
	}
	// The first day of a range, as in 14-16 August, is apart from its month or its year.
	isRange := p.after.Number(text, 2) > day && isDash(text[p.at.End:p.after.Start])
	next := p.after
	if isRange {
		next = partAfter(text, p.after)
	}
	if month := monthWord(next.Text(text)); month != 0 {
		offer(month, p.at, next, partAfter(text, next), isRange)
	}
	// So is the last day of June 12-15, 2026.
	if first := p.before.Number(text, 2); 0 < first && first < day && isDash(text[p.before.End:p.at.Start]) && IsYear(yearIn(text, p.after)) {
		name := partBefore(text, p.before)
		offer(monthWord(name.Text(text)), name, p.at, p.after, true)
	}
	month := monthWord(p.before.Text(text))
	if month == 0 {
		return
	}
	earlier := partBefore(text, p.before)
	switch {
	case isRange && IsYear(yearIn(text, next)):
		offer(month, p.before, p.at, next, true)
	case yearIn(text, p.after) != NoYear:
		offer(month, p.before, p.at, p.after, false)
	case IsYear(yearIn(text, earlier)):
		offer(month, p.before, p.at, earlier, false)
	case earlier.Number(text, 2) < 0 || text[earlier.End:p.before.Start] != text[p.before.End:p.at.Start]:
		offer(month, p.before, p.at, lex.Token{}, true) // but the 26 of 14 Aug 26 is a year
	}
}

func isDash(between string) bool { return strings.Trim(between, " -–") == "" }

// readDigits gives the dates that are all digits.
func (p dateParts) readDigits(day int, give func(WrittenDate)) {
	text := p.text
	offer := func(first, middle, last, year, month lex.Token, order Order) {
		date := WrittenDate{Day: Day{yearIn(text, year), month.Number(text, 2), day}, Start: first.Start, End: last.End, Order: order}
		if date.Year == NoYear || !date.exists() {
			return
		}
		if first == year {
			_, date.Start = eraBefore(text, year)
		}
		mark, other := strings.TrimSpace(text[first.End:middle.Start]), strings.TrimSpace(text[middle.End:last.Start])
		isMarked := mark == other && (mark == "/" || mark == "-" || mark == ".")
		isWorded := lex.ClassAt(mark, 0) != lex.Gap && lex.ClassAt(other, 0) != lex.Gap
		if isMarked {
			date.Style = DateStyle{mark[0], year.Size()}
		}
		date.Loose = !isMarked && !isWorded || order == 0 && year.Size() == 2
		if isMarked || isWorded || IsYear(date.Year) && !strings.Contains(mark+other, ":") {
			give(date)
		}
	}
	if p.after.Class == lex.Digit {
		year := partAfter(text, p.after)
		offer(p.at, p.after, year, year, p.after, DayFirst)
	}
	if p.before.Class == lex.Digit {
		offer(p.before, p.at, p.after, p.after, p.before, MonthFirst)
		year := partBefore(text, p.before)
		offer(year, p.before, p.at, year, p.before, 0)
	}
}
