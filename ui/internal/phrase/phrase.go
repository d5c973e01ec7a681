// Package phrase writes counts, shares and times in one way for the console and the commands.
// It imports nothing that draws.
package phrase

import (
	"fmt"
	"strconv"
	"time"
)

// Count writes a number with its thousands set apart.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Padded writes a count for the start of a row, so that counts and what follows them line up.
func Padded(n int) string { return fmt.Sprintf("%7s  ", Count(n)) }

// Plural writes a count and its noun: "1 record" or "2,000 records".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a share, and never rounds some to none or most to all.
func Percent(part, whole int) string {
	switch {
	case part == 0 || whole == 0:
		return "0%"
	case part*100 < whole:
		return "<1%"
	case part < whole && part*100 > whole*99:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

// When writes a moment in local time.
func When(moment time.Time) string { return moment.Local().Format("2006-01-02 15:04") }
