package spelling

import (
	"net/mail"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const longestDate = 64

// Date returns the readings of a whole date, as RFC 3339 spells them.
func Date(text string, locale Locale) []Reading {
	fields, weekday := dateFields(text)
	if len(fields) == 1 && len(fields[0]) == len("20060102") {
		fields = []string{fields[0][:4], fields[0][4:6], fields[0][6:]}
	}
	if len(fields) != 3 {
		return nil
	}
	var readings []Reading
	add := func(year, month, day, locale string) {
		date, ok := makeDate(year, month, day)
		if ok && (weekday == "" || strings.HasPrefix(strings.ToLower(date.Weekday().String()), weekday)) {
			readings = append(readings, Reading{date.Format(time.DateOnly), locale})
		}
	}
	switch a, b, c := fields[0], fields[1], fields[2]; {
	case len(a) == 4 && allDigits(a):
		add(a, b, c, "")
	case !allDigits(a):
		add(c, a, b, "")
	case !allDigits(b):
		add(c, b, a, "")
	default:
		add(c, a, b, "en-US")
		add(c, b, a, "en-GB")
	}
	if len(readings) == 2 && locale.order == dayFirst {
		return readings[1:]
	}
	if len(readings) == 2 && (locale.order == monthFirst || readings[0].Text == readings[1].Text) {
		return readings[:1]
	}
	return readings
}

// dateFields splits a date into its numbers and month name, apart from a weekday.
func dateFields(text string) (fields []string, weekday string) {
	if len(text) > longestDate {
		return nil, ""
	}
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/-.,年月日", r) }
	for _, field := range strings.FieldsFunc(strings.ToLower(text), isSeparator) {
		digits := digitsEnd(field, 0)
		switch suffix := field[digits:]; {
		case digits > 0 && (suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th" || suffix == "er"):
			fields = append(fields, field[:digits])
		case field == "of" || field == "the" || field == "de":
		case isWeekday(field):
			weekday = field
		default:
			fields = append(fields, field)
		}
	}
	return fields, weekday
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return true
		}
	}
	return false
}

// monthNames are in English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthNames = [12]string{
	"january januar janvier enero gennaio janeiro januari",
	"february februar février febrero febbraio fevereiro februari",
	"march märz mars marzo março maart",
	"april avril abril aprile",
	"may mai mayo maggio maio mei",
	"june juni juin junio giugno junho",
	"july juli juillet julio luglio julho",
	"august août agosto augustus",
	"september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december dezember décembre diciembre dicembre dezembro",
}

// monthNumber returns 0 for what is no month, or could be short for two.
func monthNumber(word string) int {
	if allDigits(word) {
		month, _ := strconv.Atoi(word) // 0 where it overflows
		return month
	}
	found := 0
	for i, names := range monthNames {
		if len(word) >= 3 && strings.Contains(" "+names, " "+word) {
			if found != 0 {
				return 0
			}
			found = i + 1
		}
	}
	return found
}

func makeDate(year, month, day string) (time.Time, bool) {
	date, err := time.Parse("2006 1 2", year+" "+strconv.Itoa(monthNumber(month))+" "+day)
	return date, err == nil
}

// DateTime returns a moment that has a date, a time and a zone, as RFC 3339 spells it.
func DateTime(text string, locale Locale) (string, bool) {
	date, clock := SplitDateTime(text)
	readings := Date(date, locale)
	if len(readings) != 1 {
		return "", false
	}
	if spelled, ok := Clock(clock); ok {
		return readings[0].Text + "T" + spelled, true
	}
	// A mail header may follow its numeric zone with a comment. Go reads an unknown zone name as UTC.
	if moment, err := mail.ParseDate(text); err == nil && strings.HasSuffix(text, ")") && strings.ContainsAny(clock, "+-") {
		return moment.Format(time.RFC3339), true
	}
	return "", false
}

// SplitDateTime cuts text before its time of day. clock is empty where there is none.
func SplitDateTime(text string) (date, clock string) {
	start := strings.IndexByte(text, ':')
	if start < 0 || len(text) > longestDate {
		return text, ""
	}
	for start > 0 && IsDigit(text[start-1]) {
		start--
	}
	return strings.TrimSuffix(strings.TrimRight(text[:start], "Tt ,"), " at"), text[start:]
}

// Clock returns a time of day with its zone, as RFC 3339 spells it.
func Clock(text string) (string, bool) {
	if len(text) > longestDate || mayBeSpan(text) {
		return "", false
	}
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, name := range []string{"UTC", "GMT"} {
		if before, offset, found := strings.Cut(text, name); found && offset == "" {
			text = before + "Z"
		} else if hours, _, _ := strings.Cut(offset, ":"); found && len(hours) == len("+5") {
			text = before + offset[:1] + "0" + offset[1:]
		} else if found {
			text = before + offset
		}
	}
	for _, clock := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
			if moment, err := time.Parse(clock+zone, text); err == nil && isZone(moment) {
				return moment.Format("15:04:05") + fractionOf(text) + moment.Format("Z07:00"), true
			}
		}
	}
	return "", false
}

func isZone(moment time.Time) bool {
	const hour = 60 * 60
	_, offset := moment.Zone()
	return -12*hour <= offset && offset <= 14*hour
}

// fractionOf keeps every digit of a second's fraction, which time.Time would round.
func fractionOf(clock string) string {
	i := strings.IndexAny(clock, ".,")
	if i < 0 {
		return ""
	}
	return "." + clock[i+1:digitsEnd(clock, i+1)]
}

// mayBeSpan reports whether a time is as likely a span as one with a zone: 10:00-11:00.
func mayBeSpan(clock string) bool {
	from, to, found := strings.Cut(clock, "-")
	areAlike := (strings.Contains(to, ":") || len(to) <= len("11")) && len(strings.TrimSpace(from)) <= len("10:00")
	return found && (areAlike || strings.HasPrefix(to, " "))
}
