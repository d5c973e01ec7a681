package spelling

import (
	"net/mail"
	"strings"
	"time"
)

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
