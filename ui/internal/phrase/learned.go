package phrase

import (
	"fmt"
	"strings"

	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store/learn"
)

// Learned says in a line or two what a load has learned. The report may be nil.
func Learned(report *learn.Report) (lines []string) {
	if report != nil && !report.Ended.IsZero() {
		lines = append(lines, fmt.Sprintf("No longer expected, as a correction contradicts it: %s.", report.Ended))
	}
	if report == nil || report.Expected.IsZero() && len(report.Skills) == 0 {
		return lines
	}
	from := Plural(report.Sampled, "record")
	if report.Corrections > 0 {
		from += " and " + Plural(report.Corrections, "correction")
	}
	var parts []string
	if expected := report.Expected.Split(); len(expected) > 0 {
		parts = append(parts, Plural(len(expected), "new expectation"))
	}
	if len(report.Skills) > 0 {
		parts = append(parts, "a reader that "+Skills(report.Skills))
	}
	lines = append(lines, fmt.Sprintf("Learned from %s: %s.", from, strings.Join(parts, ", and ")))
	if report.Unapplied > 0 {
		lines = append(lines, fmt.Sprintf("Later loads apply that. 'seam learn' applies it to these %s.", Plural(report.Unapplied, "record")))
	}
	return lines
}

// Skills says what a reader does, as in "checks 9 fields, and cannot help with /answer".
func Skills(skills []reader.Skill) string {
	const mostNamed = 3
	var lost []string
	for _, skill := range skills {
		if !skill.CanHelp() {
			lost = append(lost, skill.Path.Label())
		}
	}
	text := "checks " + Plural(len(skills)-len(lost), "field")
	switch {
	case len(lost) == 0:
		return text
	case len(lost) == len(skills):
		return "cannot help, as it seldom finds the answers where like documents have them"
	case len(lost) > mostNamed:
		return fmt.Sprintf("%s, and cannot help with %d others", text, len(lost))
	}
	return text + ", and cannot help with " + strings.Join(lost, ", ")
}

// Reader names the reader with the share of a field's values that it would have given too, as in "reader 98.0%".
func Reader(skill *reader.Skill) string {
	if skill.Asked == 0 {
		return "reader"
	}
	return "reader " + Percent(skill.Agreed, skill.Asked)
}

// Skill says all that the reader does for one field.
func Skill(skill *reader.Skill) string {
	var parts []string
	if skill.Asked > 0 {
		parts = append(parts, fmt.Sprintf("finds %s of %s values itself", Count(skill.Agreed), Count(skill.Asked)))
	}
	if skill.Checksum != "" {
		parts = append(parts, "tests the check digits ("+skill.Checksum+")")
	}
	if skill.Lessons > 0 {
		parts = append(parts, "applies "+Plural(skill.Lessons, "correction"))
	}
	return strings.Join(parts, "; ")
}
