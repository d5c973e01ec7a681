// Package phrase writes counts, shares and times in one way for the console and the commands.
// It imports nothing that draws.
package phrase

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/field"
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

// Capital starts a message with a capital letter, unless its first word is a name or a path.
func Capital(message string) string {
	for _, r := range message {
		if r == ' ' {
			first, size := utf8.DecodeRuneInString(message)
			return string(unicode.ToUpper(first)) + message[size:]
		}
		if !unicode.IsLetter(r) {
			break
		}
	}
	return message
}

// Distinct writes how many different values a field has.
func Distinct(f field.Field) string {
	if f.MoreDistinct {
		return ">" + Count(f.Distinct)
	}
	return Count(f.Distinct)
}

// ShareIfAny is Share, or nothing for nil.
func ShareIfAny(share *float64) string {
	if share == nil {
		return ""
	}
	return Share(*share)
}

// Proposed names a proposal as its expectation would be named, with a question mark.
func Proposed(p propose.Proposal) string { return cmp.Or(p.Name, p.Kind) + "?" }

// Scale remarks on a histogram whose bars are not for equal stretches.
func Scale(h *field.Histogram) string {
	if h.Logarithmic {
		return "log scale"
	}
	return ""
}

// Bars draws counts as bars of up to some rows, the top row first. Any count at all shows.
func Bars(counts []int, height int) []string {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	steps, most, rows := len(blocks)-1, max(1, slices.Max(counts)), make([]string, height)
	for y := range rows {
		row := make([]rune, len(counts))
		for x, count := range counts {
			top := (count*steps*height + most - 1) / most
			row[x] = blocks[max(0, min(steps, top-(height-1-y)*steps))]
		}
		rows[y] = string(row)
	}
	return rows
}

// AtMost writes a bound to a tenth of a percent, or a hundredth if it is small. It rounds up, so that it stays a bound.
func AtMost(share float64) string {
	const slack = 1e-9 // 0.032 is a little over that as a float
	places := 1
	if share < 0.01 {
		places = 2
	}
	scale := math.Pow10(places)
	return fmt.Sprintf("%.*f%%", places, math.Abs(math.Ceil(share*100*scale-slack))/scale)
}

// Share writes a fraction to a tenth of a percent, and never rounds some to none or most to all.
func Share(share float64) string {
	if share == 0 || share == 1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.1f%%", min(max(100*share, 0.1), 99.9))
}

// Bound says what an audit shows: "171 checked, 0 wrong: at most 2.0% are false".
func Bound(p audit.Progress) string {
	counts := Count(p.Checked) + " checked, " + Count(p.Wrong) + " wrong"
	switch p.Checked {
	case 0:
		return "none checked yet"
	case p.Population:
		return "all " + counts + ": " + Share(p.UpperBound) + " are false"
	}
	return counts + ": at most " + AtMost(p.UpperBound) + " are false"
}

// Goal says what it would take to lower an audit's bound.
func Goal(p audit.Progress) string { return goal(p, " more") }

// Outlook is Goal for an audit that has not begun.
func Outlook(p audit.Progress) string { return goal(p, "") }

func goal(p audit.Progress, more string) string {
	if p.Goal == 0 {
		return ""
	}
	percent := strconv.FormatFloat(math.Round(p.Goal*1e4)/100, 'f', -1, 64)
	return Count(p.More) + more + " without an error would show " + percent + "%"
}

// Totals says how far the review has come, as in "305 documents: 34 held, 41 checked, 230 unchecked".
func Totals(t store.Totals) string {
	return fmt.Sprintf("%s: %s held, %s checked, %s unchecked", Plural(t.Documents, "document"), Count(t.Held), Count(t.Checked), Count(t.Unchecked))
}

// ExportCautions says what an export left out, deleted, or wrote in another place than usual.
func ExportCautions(summary export.Summary) (sentences []string) {
	if summary.Sourceless > 0 {
		sentences = append(sentences, "Left out "+Plural(summary.Sourceless, "record")+" with no source.")
	}
	if summary.Misfits > 0 {
		sentences = append(sentences, "Put "+Plural(summary.Misfits, "value")+" in the column seam_extra, as PostgreSQL refuses the year 0 in a date and U+0000 in text.")
	}
	if summary.Replaced > 0 {
		sentences = append(sentences, "The script deletes "+Plural(summary.Replaced, "record")+" of earlier exports, replaced by later answers for the same documents.")
	}
	return sentences
}
