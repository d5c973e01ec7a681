package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Conventions reads the amounts and dates that a person copies from a page. It is safe for concurrent use.
type Conventions struct {
	page string
	// shown is how the page writes its own figures, and given is the record's locale.
	shown, given spelling.Locale
}

// NewConventions takes some or all of a source, and a locale. Either may be "".
func NewConventions(page, locale string) (*Conventions, error) {
	given, err := spelling.ParseLocale(locale)
	if err != nil {
		return nil, err
	}
	var evidence spelling.Evidence
	for word := range strings.FieldsSeq(page) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsDigit(r) })
		evidence.NoteAmount(word)
		evidence.NoteDate(word)
	}
	return &Conventions{page, spelling.Locale{}.Given(evidence), given}, nil
}

// Read returns the amounts or dates that a typed text may mean in a field with a shape and a present value,
// either of which may be nil. There are two only if nothing decides which, and none in a field that takes neither.
func (c *Conventions) Read(text string, shape *schema.Shape, old *tree.Node) []tree.Node {
	text = strings.TrimSpace(text)
	var readings []tree.Node
	switch wantedBy(shape, old) {
	case wantsNumber:
		readings = typedAmounts(text, spelling.Locale{})
		if spelling.IsNumber(text) && (c.page == "" || len(readings) == 0) { // with no page to copy from, 1.234 is JSON
			return nodesOf(tree.Number, []string{text})
		}
	case wantsDate:
		readings = typedDates(text, spelling.Locale{})
	}
	return c.Narrow(text, prefer(readings, shape.Valid))
}

// Narrow chooses among the readings of a text: by how the page writes its other figures, then by what it has, then by the locale.
func (c *Conventions) Narrow(text string, readings []tree.Node) []tree.Node {
	if len(readings) < 2 {
		return readings
	}
	isReadingIn := func(locale spelling.Locale) func(*tree.Node) bool {
		there := slices.Concat(typedAmounts(text, locale), typedDates(text, locale))
		return func(value *tree.Node) bool { return len(there) == 1 && tree.Equal(value, &there[0]) }
	}
	page := New(c.page)
	readings = prefer(readings, isReadingIn(c.shown))
	readings = prefer(readings, func(value *tree.Node) bool { return page.Has(value, 0) })
	return prefer(readings, isReadingIn(c.given))
}

// prefer returns the readings that pass a test, or all if none does.
func prefer(readings []tree.Node, passes func(*tree.Node) bool) []tree.Node {
	if kept := slices.DeleteFunc(slices.Clone(readings), func(value tree.Node) bool { return !passes(&value) }); len(kept) > 0 {
		return kept
	}
	return readings
}

// typedAmounts takes a currency's code in any case, and inside an accountant's brackets too.
func typedAmounts(text string, locale spelling.Locale) (amounts []tree.Node) {
	if rest, opens := strings.CutPrefix(text, "("); opens {
		if code, amount, _ := strings.Cut(rest, " "); spelling.IsCurrencyCode(strings.ToUpper(code)) {
			text = "(" + amount
		}
	}
	readings := spelling.ParseAmount(text, locale).Readings
	if readings == nil {
		readings = spelling.ParseAmount(strings.ToUpper(text), locale).Readings
	}
	for _, reading := range readings {
		amounts = append(amounts, tree.Node{Kind: tree.Number, Text: reading.Text})
	}
	return amounts
}

// typedDates takes a year of two digits, since a person sees how it was read. It drops no time of day.
func typedDates(text string, locale spelling.Locale) []tree.Node {
	if _, clock := spelling.SplitDateTime(text); clock != "" {
		return nil
	}
	return nodesOf(tree.String, datesIn(text, locale))
}
