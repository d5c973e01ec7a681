package phrase

import (
	"fmt"
	"strings"

	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/store/learn"
)

// Learned says in a line or two what a load has learned. The report may be nil.
func Learned(report *learn.Report) (lines []string) {
	if report == nil || report.Expected.IsZero() && len(report.Skills) == 0 {
		return nil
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
