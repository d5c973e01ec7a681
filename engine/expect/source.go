package expect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/tree"
)

// Match is where a value stands in a source.
type Match struct {
	// Start and End are byte offsets.
	Start, End int
	// Loose marks a match that takes some goodwill: a piece of a date or a code, another sign,
	// a scale that a heading gives, one of two readings, a date with no year, a currency's sign, or
	// text that differs in more than case and spacing. It raises no doubt, but is too little to
	// approve a new value on.
	Loose bool
}

func (m Match) found() bool { return m.End > 0 }

// or returns the better of two matches, and m if they are as good.
func (m Match) or(other Match) Match {
	if !m.found() || m.Loose && other.found() && !other.Loose {
		return other
	}
	return m
}

func (m Match) loosely() Match {
	m.Loose = true
	return m
}

// mostScans is how often a source is searched from end to end. The first few values are found
// soonest that way. Later ones use indexes, which keep the work linear in the number of values.
const mostScans = 64

// Source finds values in the text that a model was given. It is not safe for concurrent use.
type Source struct {
	text  string
	scans int
	// anyMatch is set while the caller only asks whether a value is there.
	anyMatch bool
	// exactText is set while text other than a currency's code must be there as it is, or in capitals.
	exactText bool
	// tookOrder is set if the last call of Has found a date that could be read in another order.
	tookOrder bool
	// search is here so that each does not allocate.
	search search

	// The rest is built when a value first needs it.
	letters letters
	figures *figures
	amounts map[amount]Match
	worded  map[amount]Match
	days    map[day]Match
	scales  []int
	orders  map[dateStyle]order
	texts   map[question]Match
}

// NewSource returns the matcher for a text, which may hold any bytes.
func NewSource(text string) *Source { return &Source{text: text} }

// reset readies s for another text, and keeps its largest buffers.
func (s *Source) reset(text string) {
	*s = Source{text: text, letters: letters{bare: s.letters.bare[:0], offsets: s.letters.offsets[:0]}}
}

func (s *Source) mayScan() bool {
	s.scans++
	return s.scans <= mostScans
}

// settles reports whether a search can stop at m.
func (s *Source) settles(m Match) bool { return m.found() && (s.anyMatch || !m.Loose) }

// Findable reports whether a value is one that a source could bear out: a number, or text that
// says something. Null, a boolean, an empty string and the likes of "N/A" claim nothing.
func Findable(value *tree.Node) bool {
	const longestNothing = 40
	if value == nil || value.Kind != tree.String {
		return value != nil && value.Kind == tree.Number
	}
	return strings.TrimSpace(value.Text) != "" && (len(value.Text) > longestNothing || !spelling.MeansNothing(value.Text))
}

// Form is what a value spells.
type Form uint8

// The forms of a findable value.
const (
	Text Form = iota
	// Amount is a number, or a string that is one amount and is more than digits.
	Amount
	Date
)

// FormOf returns what a findable value spells.
func FormOf(value *tree.Node) Form {
	switch text := strings.TrimSpace(value.Text); {
	case value.Kind == tree.Number:
		return Amount
	case strings.Trim(text, digits) == "":
		return Text
	case daysOf(text) != nil:
		return Date
	case len(amountsOf(text).Readings) > 0:
		return Amount
	}
	return Text
}

// Find returns the first place where a number or a string stands, or failing that the first
// where it stands loosely.
func (s *Source) Find(value *tree.Node) (Match, bool) {
	s.anyMatch = false
	match := s.find(value, 0)
	return match, match.found()
}

// Has reports whether a number or a string is in the source. The unit is that of UnitOf.
func (s *Source) Has(value *tree.Node, unit int) bool {
	s.anyMatch, s.tookOrder = true, false
	return s.find(value, unit).found()
}

// Count returns how many of the findable values in a value are in the source, and how many are not.
// It is for ranking, and so saves the time that a search for inexact text takes.
func (s *Source) Count(value *tree.Node) (found, lacking int) {
	if value == nil {
		return 0, 0
	}
	for i := range value.Children {
		f, l := s.Count(&value.Children[i])
		found, lacking = found+f, lacking+l
	}
	if !Findable(value) {
		return found, lacking
	}
	s.exactText = true
	defer func() { s.exactText = false }()
	if s.Has(value, 0) {
		return 1, 0
	}
	return 0, 1
}

func (s *Source) find(value *tree.Node, unit int) Match {
	switch {
	case value == nil:
	case value.Kind == tree.Number && unit != 0:
		return s.findInUnit(amountOf(value.Text), unit)
	case value.Kind == tree.Number:
		return s.findAmount(amountOf(value.Text))
	case value.Kind == tree.String:
		return s.findString(strings.TrimSpace(value.Text))
	}
	return Match{}
}

// findString finds a string as what it spells: a day, an amount, a currency or plain text.
func (s *Source) findString(text string) (match Match) {
	if match = s.findVerbatim(text); s.settles(match) {
		return match
	}
	days := daysOf(text)
	for _, d := range days {
		match = match.or(s.findDay(d))
		s.tookOrder = match.Loose && d.day <= 12
	}
	// As text, 1/12/2026 would be found in 11/2/2026, and 12.50 in 1250.
	isCode := strings.Trim(text, digits) == ""
	if days != nil && (match.found() || !isCode) {
		return match
	}
	readings := amountsOf(text).Readings
	for _, reading := range readings {
		match = match.or(s.findAmount(amountOf(reading.Text)))
	}
	if s.settles(match) || len(readings) > 0 && !isCode {
		return match
	}
	// Forms and receipts are often in capitals, which is quicker to try than any other difference.
	if capitals := strings.ToUpper(text); capitals != text {
		match = match.or(s.findVerbatim(capitals))
	}
	if s.settles(match) || s.exactText && len(text) != len("USD") {
		return match
	}
	return match.or(s.findText(text))
}

// Choices returns the likeliest things that the source has in place of a value that it lacks.
// Each has the value's type.
func (s *Source) Choices(value *tree.Node) []tree.Node {
	var texts []string
	s.anyMatch = false
	switch text := strings.TrimSpace(value.Text); {
	case value.Kind == tree.Number:
		texts = s.amountsLike(amountOf(text))
	case value.Kind != tree.String:
	case daysOf(text) != nil:
		texts = s.daysLike(text)
	default:
		texts = s.textLike(text)
	}
	const mostChoices = 3
	choices := make([]tree.Node, min(len(texts), mostChoices))
	for i := range choices {
		choices[i] = tree.Node{Kind: value.Kind, Text: texts[i]}
	}
	return choices
}

// IsSlip reports whether a value that the source lacks is there with its digits, or its day and
// month, in another order. A model makes such slips, and OCR does not.
func (s *Source) IsSlip(value *tree.Node) bool {
	figures := func(text string) []rune {
		return slices.Sorted(slices.Values([]rune(strings.ReplaceAll(spelling.Bare(text), "0", ""))))
	}
	choices := s.Choices(value)
	return len(choices) > 0 && slices.Equal(figures(choices[0].Text), figures(value.Text))
}

// figures is a source with the digits and marks of every script as ASCII.
type figures struct {
	text string
	// offsets gives the offset in the source for each in text. It is nil if they are the same.
	offsets []int32
}

var asciiMarks = map[rune]byte{'，': ',', '．': '.', '／': '/', '－': '-', '％': '%', '٫': '.', '٬': ',', '٪': '%'}

func asciiFigure(r rune) (byte, bool) {
	const firstOtherDigit = 0x660
	if r < firstOtherDigit {
		return 0, false
	}
	if mark, ok := asciiMarks[r]; ok {
		return mark, true
	}
	return spelling.Digit(r)
}

func newFigures(source string) *figures {
	if !strings.ContainsFunc(source, func(r rune) bool { _, ok := asciiFigure(r); return ok }) {
		return &figures{text: source}
	}
	text, offsets := make([]byte, 0, len(source)), make([]int32, 0, len(source)+1)
	for i := 0; i < len(source); {
		r, size := utf8.DecodeRuneInString(source[i:])
		if c, ok := asciiFigure(r); ok {
			text = append(text, c)
		} else {
			text = append(text, source[i:i+size]...)
		}
		for len(offsets) < len(text) {
			offsets = append(offsets, int32(i))
		}
		i += size
	}
	return &figures{string(text), append(offsets, int32(len(source)))}
}

func (s *Source) ascii() *figures {
	if s.figures == nil {
		s.figures = newFigures(s.text)
	}
	return s.figures
}

// inSource returns a match in f.text as one in the source.
func (f *figures) inSource(m Match) Match {
	if f.offsets != nil {
		m.Start, m.End = int(f.offsets[m.Start]), int(f.offsets[m.End])
	}
	return m
}
