package phrase

import (
	"fmt"
	"math"
	"strconv"

	"github.com/seam/seam/store/audit"
)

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
	switch {
	case p.Checked == 0:
		return "none checked yet"
	case p.Next == 0:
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
