package spelling

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// longestGuess is the size of the longest text that guesses are made for.
const longestGuess = 200

// Nearest returns the indexes of the names that text is like, the nearest first.
func Nearest(text string, names []string) []int { return NewNames(names).Nearest(text) }

// likeness is 1 for equal names, and over a half for a slip, a part or a symbol.
func likeness(text, name string) float64 {
	short, long := text, name
	if len(short) > len(long) {
		short, long = long, short
	}
	share := float64(len(short)) / float64(len(long))
	score := 1 - float64(levenshtein.ComputeDistance(text, name))/float64(len(long))
	switch code, isCode := CurrencyCode(name); {
	case isOpposite(short, long):
		return 0
	case len(short) >= 1 && strings.HasPrefix(long, short), len(short) >= 3 && strings.Contains(long, short):
		return max(score, 0.6+share/4)
	case len(text) == len(name) && slices.Equal(slices.Sorted(slices.Values([]byte(text))), slices.Sorted(slices.Values([]byte(name)))):
		return max(score, 0.75) // letters that changed places
	case isCode && !strings.ContainsFunc(text, IsWordRune) && symbolFits(text, code):
		return 0.6
	}
	return score
}

// isOpposite spots the pairs such as paid and unpaid, which are close only in spelling.
func isOpposite(short, long string) bool {
	prefix, found := strings.CutSuffix(long, short)
	return found && slices.Contains([]string{"un", "in", "im", "non", "not", "no", "dis"}, prefix)
}

var numberInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([-−(]?)\p{Sc}?(\d(?:[\d,.']*\d)?)(\)?)\s*(%|percent\b|(?:thousand|[mb]illion|trillion)s?\b|(?:k|m|mn|b|bn)\b)?`)
})

var scales = map[string]string{
	"%": "1e-2", "percent": "1e-2", "k": "1e3", "thousand": "1e3",
	"m": "1e6", "mn": "1e6", "million": "1e6", "b": "1e9", "bn": "1e9", "billion": "1e9", "trillion": "1e12",
}

// IsScale reports whether a word multiplies the number before it, as million does.
func IsScale(word string) bool {
	return len(word) > len("bn") && scales[strings.TrimSuffix(strings.ToLower(word), "s")] != "" && word != "percent"
}

// HasSeveralNumbers reports whether text holds more than one figure.
func HasSeveralNumbers(text string) bool {
	return len(text) <= longestGuess && len(numberInText().FindAllStringIndex(text, 2)) > 1
}

// NumbersIn returns the numbers that stand in text among other words: each as it is written,
// then as its scale word or percent sign makes it. One in parentheses is negative first.
func NumbersIn(text string, locale Locale) []string {
	const mostNumbers = 4
	if len(text) > longestGuess {
		return nil
	}
	var numbers []string
	for _, match := range numberInText().FindAllStringSubmatch(text, mostNumbers) {
		opener, digits, closer, scale := match[1], match[2], match[3], scales[strings.TrimSuffix(strings.ToLower(match[4]), "s")]
		for _, reading := range ParseAmount(digits, locale).Readings {
			number := reading.Text
			if isNegative(text, opener, digits, closer) {
				number = "-" + number
			}
			numbers = append(numbers, number)
			if factor, ok := new(big.Rat).SetString(scale); ok {
				value, _ := new(big.Rat).SetString(number)
				scaled, _ := exactDecimal(value.Mul(value, factor))
				numbers = append(numbers, scaled)
				if last := len(numbers) - 1; len(match[4]) == 1 && match[4] != "%" && strings.Contains(text, digits+match[4]) {
					numbers[last-1], numbers[last] = scaled, number // 5k is one word
				}
			}
		}
	}
	return numbers
}

// isNegative reports whether the marks around digits are their sign, and no dash or remark in text.
func isNegative(text, opener, digits, closer string) bool {
	opensText := opener != "" && strings.HasPrefix(strings.TrimLeft(text, " $"), opener)
	return strings.HasPrefix(text, "- ") || strings.HasSuffix(text, digits+"-") || opensText && (opener != "(" || closer != "")
}

// Evaluate returns the result of a sum of plain numbers, where a decimal can hold it exactly.
// A stated result after = is ignored.
func Evaluate(text string) (string, bool) {
	sum, _, _ := strings.Cut(strings.NewReplacer("×", "*", " x ", "*", "÷", "/", "−", "-").Replace(text), "=")
	// Without spaces, 2023-2024 and 555-0100 are no sums.
	if len(sum) > longestGuess || strings.Trim(sum, "0123456789.+-*/() ") != "" || !strings.ContainsAny(sum, "+*/") && !strings.Contains(sum, " - ") {
		return "", false
	}
	expression, err := parser.ParseExpr(sum)
	if err != nil {
		return "", false
	}
	value := evaluate(expression)
	if value == nil {
		return "", false
	}
	return exactDecimal(value)
}

func evaluate(expression ast.Expr) *big.Rat {
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return evaluate(e.X)
	case *ast.UnaryExpr:
		return operate(e.Op, new(big.Rat), evaluate(e.X))
	case *ast.BinaryExpr:
		return operate(e.Op, evaluate(e.X), evaluate(e.Y))
	case *ast.BasicLit:
		number, _ := Number(e.Value)
		value, _ := new(big.Rat).SetString(number)
		return value
	}
	return nil
}

func operate(operator token.Token, x, y *big.Rat) *big.Rat {
	switch {
	case x == nil || y == nil:
	case operator == token.ADD:
		return x.Add(x, y)
	case operator == token.SUB:
		return x.Sub(x, y)
	case operator == token.MUL:
		return x.Mul(x, y)
	case operator == token.QUO && y.Sign() != 0:
		return x.Quo(x, y)
	}
	return nil
}

func exactDecimal(value *big.Rat) (string, bool) {
	places, exact := value.FloatPrec()
	return value.FloatString(places), exact
}
