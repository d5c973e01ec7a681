package spelling

import (
	"strings"

	"github.com/seam/seam/engine/internal/lex"
)

// PhoneMarks are what a telephone number may have besides digits.
const PhoneMarks = "+-./() "

// Phone is a telephone number, as digits.
type Phone struct {
	// Country is "" where the number is written as it is dialled at home.
	Country string
	// National has no 0 at its start, and at least seven digits.
	National string
}

// twoDigitCountries are the calling codes of that size. 1 and 7 stand alone, and the rest have three digits.
const twoDigitCountries = "20 27 30 31 32 33 34 36 39 40 41 43 44 45 46 47 48 49 51 52 53 54 55 56 57 58 " +
	"60 61 62 63 64 65 66 81 82 84 86 90 91 92 93 94 95 98"

// ParsePhone reads text that could be a telephone number.
func ParsePhone(text string) (phone Phone, ok bool) {
	const fewestDigits, mostDigits = 7, 15
	if len(text) < fewestDigits || strings.Trim(text, lex.Digits+PhoneMarks) != "" {
		return Phone{}, false
	}
	digits, isAbroad := strings.CutPrefix(Bare(text), "00")
	if len(digits) < fewestDigits || len(digits) > mostDigits {
		return Phone{}, false
	}
	switch {
	case !isAbroad && !strings.HasPrefix(strings.TrimPrefix(text, "("), "+"):
	case digits[0] == '1' || digits[0] == '7':
		phone.Country = digits[:1]
	case strings.Contains(twoDigitCountries, digits[:2]):
		phone.Country = digits[:2]
	default:
		phone.Country = digits[:3]
	}
	phone.National = strings.TrimPrefix(digits[len(phone.Country):], "0")
	return phone, len(phone.National) >= fewestDigits
}

// MayBe reports whether two numbers are one, where at least one names its country. Without that, they may be any codes.
func (p Phone) MayBe(other Phone) bool {
	if p.Country == "" {
		p, other = other, p
	}
	isAtHome := other.Country == "" && (other.National == p.National || p.Country == "1" && other.National == "1"+p.National)
	return p.Country != "" && (p == other || isAtHome)
}
