package reask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/engine/words"
)

// source finds values in the text that a model was given. A value counts only where it stands
// whole: 12 is not in 1250.00, and Acme is not in Acmeco.
type source struct {
	text    string // with each run of white space as one space
	numbers func() []tree.Node
}

func newSource(text string) source {
	text = collapseSpace(text)
	return source{text, sync.OnceValue(func() []tree.Node { return numbersIn(text) })}
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s source) has(value *tree.Node) bool {
	switch value.Kind {
	case tree.String:
		return s.hasText(value.Text)
	case tree.Number:
		return slices.ContainsFunc(s.numbers(), func(number tree.Node) bool { return tree.Equal(&number, value) })
	default:
		return false
	}
}

func (s source) hasText(text string) bool {
	text = collapseSpace(text)
	return text != "" && words.Index(s.text, text, s.breaksAt) >= 0
}

// breaksAt is false inside a word, and on either side of a mark within one, as in INV-10 or 12.50.
func (s source) breaksAt(offset int) bool {
	before, after := s.text[:offset], s.text[offset:]
	const joiners = "-_./@"
	if after != "" && (strings.IndexByte(joiners, after[0]) >= 0 || isGrouping(s.text, offset)) {
		after = after[1:]
	} else if before != "" && (strings.IndexByte(joiners, before[offset-1]) >= 0 || isGrouping(s.text, offset-1)) {
		before = before[:offset-1]
	}
	return !words.Joins(before, after)
}

func isGrouping(text string, offset int) bool {
	return text[offset] == ',' && offset > 0 && offset+1 < len(text) && spelling.IsDigit(text[offset-1]) && spelling.IsDigit(text[offset+1])
}

// figures matches an amount with any sign, and takes in the whole of a date, a time or a code
// such as INV-10, so that no piece of one passes for a number.
var figures = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\d]*[-−]?\p{Sc}?\.?\d+(?:[-.,'’/:]\d+)*`)
})

func numbersIn(text string) (numbers []tree.Node) {
	// Where 1,250 has two readings, the point is taken for the decimal mark, as in JSON.
	decimalPoint, _ := spelling.ParseLocale("en-US")
	for _, figure := range figures().FindAllString(text, -1) {
		if amount := strings.TrimLeftFunc(figure, unicode.IsLetter); !strings.HasPrefix(amount, "-") {
			figure = amount // as in USD12 or x3
		}
		readings := spelling.ParseAmount(figure, spelling.Locale{}).Readings
		if len(readings) > 1 {
			readings = spelling.ParseAmount(figure, decimalPoint).Readings
		}
		for _, reading := range readings {
			numbers = append(numbers, tree.Node{Kind: tree.Number, Text: reading.Text})
		}
	}
	return numbers
}
