// Package spelling reads amounts, dates and names as people write them. Each function
// returns every reading, so that its caller can tell a certain one from a guess.
package spelling

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// Locale settles what has two readings. The zero Locale settles nothing.
type Locale struct {
	decimalMark byte
	order       dateOrder
}

type dateOrder uint8

const (
	eitherOrder dateOrder = iota
	dayFirst
	monthFirst
)

// x/text has no date patterns. These are the regions that do not put the day first.
var (
	monthFirstRegions = []string{"US", "PH", "PR", "GU", "AS", "VI", "MP", "UM", "FM", "MH"}
	mixedRegions      = []string{"CA", "ZA", "KE", "PA", "CN", "JP", "KR", "KP", "TW", "HU", "MN", "LT", "IR"}
)

// ParseLocale reads a BCP 47 tag. The empty tag gives the zero Locale.
func ParseLocale(name string) (Locale, error) {
	if name == "" {
		return Locale{}, nil
	}
	tag, err := language.Parse(name)
	if err != nil || tag.IsRoot() {
		return Locale{}, fmt.Errorf("unknown locale %q: give a tag such as en-US or de-DE", name)
	}
	locale := Locale{decimalMark: '.'}
	if strings.Contains(message.NewPrinter(tag).Sprint(number.Decimal(1.5)), ",") {
		locale.decimalMark = ','
	}
	region, confidence := tag.Region()
	base, _ := tag.Base()
	switch {
	case base.String() == "en" && confidence != language.Exact, slices.Contains(mixedRegions, region.String()):
	case slices.Contains(monthFirstRegions, region.String()):
		locale.order = monthFirst
	default:
		locale.order = dayFirst
	}
	return locale, nil
}

// Reading is one way to read a text.
type Reading struct {
	Text string
	// Locale is a locale under which this would be the only reading, where there are two.
	Locale string
}
