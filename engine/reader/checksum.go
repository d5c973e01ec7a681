package reader

import (
	"strings"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// checksum is one way to make check digits. Its functions take a code with only its digits and small letters.
type checksum struct {
	name string
	// applies reports whether a code looks like one that has them, so that a field may hold other codes too.
	applies func(code string) bool
	holds   func(code string) bool
}

var checksums = []checksum{
	{"IBAN", looksLikeIBAN, isIBAN},
	{"EAN", digitsOfLength(8, 14), func(code string) bool {
		return weighted(code, func(digit, place int) int { return digit * (1 + place%2*2) })%10 == 0
	}},
	{"Luhn", digitsOfLength(8, 19), func(code string) bool { return weighted(code, luhnTerm)%10 == 0 }},
	{"ISBN", looksLikeISBN, func(code string) bool {
		return weighted(code, func(digit, place int) int { return digit * (place + 1) })%11 == 0
	}},
}

func isDigits(code string) bool { return strings.Trim(code, lex.Digits) == "" }

func digitsOfLength(least, most int) func(string) bool {
	return func(code string) bool { return least <= len(code) && len(code) <= most && isDigits(code) }
}

// weighted adds up a term for each digit. Places count from the right, and x is ten.
func weighted(code string, term func(digit, place int) int) (sum int) {
	for i := range len(code) {
		sum += term(min(int(code[i]-'0'), 10), len(code)-1-i)
	}
	return sum
}

func luhnTerm(digit, place int) int {
	digit <<= place % 2
	return digit/10 + digit%10
}

func looksLikeISBN(code string) bool {
	return len(code) == 10 && isDigits(strings.TrimSuffix(code, "x"))
}

func looksLikeIBAN(code string) bool {
	const shortest, longest = 14, 36
	return shortest <= len(code) && len(code) <= longest && !strings.ContainsAny(code[:2], lex.Digits) && isDigits(code[2:4])
}

func isIBAN(code string) bool {
	rest := 0
	for _, c := range code[4:] + code[:4] {
		if c <= '9' {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c-'a'+10)) % 97
		}
	}
	return rest == 1
}

// codeOf returns a value as a checksum takes it, or "".
func codeOf(value *tree.Node) string {
	const longest = 64
	if value == nil || len(value.Text) > longest || value.Kind == tree.Number && !isDigits(value.Text) {
		return ""
	}
	return spelling.Bare(value.Text)
}

// checksumOf returns the name of the check digits that nearly all of some values have, or "".
func checksumOf(values []sampled) string {
	// One code in ten passes by chance.
	const fewestCodes, leastApplying, leastHolding = 5, 0.5, 0.85
	for _, c := range checksums {
		var applying, holding float64
		codes := map[string]bool{}
		for _, s := range values {
			if code := codeOf(s.value); c.applies(code) {
				applying++
				if c.holds(code) {
					holding, codes[code] = holding+1, true
				}
			}
		}
		if len(codes) >= fewestCodes && applying >= leastApplying*float64(len(values)) && holding >= leastHolding*applying {
			return c.name
		}
	}
	return ""
}

// failsChecksum reports whether a value should have the field's check digits, and has others.
func (f *field) failsChecksum(value *tree.Node) bool {
	for _, c := range checksums {
		if c.name == f.Checksum {
			code := codeOf(value)
			return c.applies(code) && !c.holds(code)
		}
	}
	return false
}
