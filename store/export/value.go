package export

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The formats of JSON Schema that a table has types for.
const (
	dateFormat     = "date"
	dateTimeFormat = "date-time"
)

// parseTime reads a string that has one of those formats.
func parseTime(format, text string) (_ time.Time, ok bool) {
	layout := time.DateOnly
	if format == dateTimeFormat {
		layout, text = time.RFC3339, strings.ToUpper(text)
	}
	parsed, err := time.Parse(layout, text)
	return parsed, err == nil
}

// fitsDouble reports whether a JSON number comes back from a 64-bit float with every digit.
func fitsDouble(number string) bool {
	const mostDigits, mostExponent = 15, 290
	if len(number) <= mostDigits && !strings.Contains(number, "e") && !strings.Contains(number, "E") {
		return true
	}
	digits, exponent, hasExponent := strings.Cut(strings.ToLower(number), "e")
	power, err := strconv.Atoi(exponent)
	if hasExponent && err != nil || max(power, -power) > mostExponent-len(digits) {
		return false
	}
	return len(strings.Trim(strings.Replace(digits, ".", "", 1), "-0")) <= mostDigits
}

// looksLikeFormula reports whether a spreadsheet would run the text if it were typed into a cell.
func looksLikeFormula(text string) bool {
	if text == "" || text[0] > '@' && text[0] < utf8.RuneSelf {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠", first) || text[0] == '\t' || text[0] == '\r'
}
