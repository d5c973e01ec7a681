package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// wanted is the kind of thing that a field takes from its source.
type wanted int

const (
	wantsWord wanted = iota
	wantsPhrase
	wantsNumber
	wantsDate
	wantsMember
)

// wantedBy goes by the schema and, where that allows several kinds, by the value that is there.
func wantedBy(shape *schema.Shape, old *tree.Node) wanted {
	types := shape.Types()
	if old == nil {
		old = &tree.Node{}
	}
	_, notDate := time.Parse(time.DateOnly, old.Text)
	switch numeric := types&(schema.Number|schema.Integer) != 0; {
	case len(shape.Enum()) > 0:
		return wantsMember
	case numeric && (types&schema.String == 0 || old.Kind == tree.Number):
		return wantsNumber
	case shape.Format() == "date" || notDate == nil:
		return wantsDate
	case strings.Contains(strings.TrimSpace(old.Text), " "):
		return wantsPhrase
	}
	return wantsWord
}

// Picker cuts a source into the stretches that could be one field's value, and reads them, for a
// person who points at the value. Its spans are of whole words, and a direction is 1 or -1.
type Picker struct {
	text   string
	shape  *schema.Shape
	wants  wanted
	locale spelling.Locale
}

// NewPicker returns the picker for a field with a shape and a present value, either of which may be nil.
// The locale, which may be "", decides how to read text with two readings.
func NewPicker(text string, shape *schema.Shape, old *tree.Node, locale string) (*Picker, error) {
	conventions, err := spelling.ParseLocale(locale)
	if err != nil {
		return nil, err
	}
	return &Picker{text, shape, wantedBy(shape, old), conventions}, nil
}

// wantsFigure reports whether the field takes only what has digits.
func (p *Picker) wantsFigure() bool { return p.wants == wantsNumber || p.wants == wantsDate }

// Read returns the values that a stretch could mean, of those that the schema allows in the field.
func (p *Picker) Read(span Span) (values []tree.Node) {
	span = p.Trim(span)
	text := strings.Join(strings.Fields(p.text[span.Start:span.End]), " ")
	switch p.wants {
	case wantsNumber:
		values = nodesOf(tree.Number, amountsIn(text, p.locale))
	case wantsDate:
		values = nodesOf(tree.String, datesIn(text, p.locale))
	case wantsMember:
		stretch := New(text)
		values = slices.DeleteFunc(slices.Clone(p.shape.Enum()), func(member tree.Node) bool { return !stretch.Has(&member, 0) })
	default:
		values = nodesOf(tree.String, []string{text})
	}
	return slices.DeleteFunc(values, func(value tree.Node) bool { return !p.shape.Valid(&value) })
}

// amountsIn returns the readings of a text that is one amount, with its digits as they are written.
// In other text, it returns the first few that the matcher would find.
func amountsIn(text string, locale spelling.Locale) (numbers []string) {
	const most = 8
	for _, reading := range spelling.ParseAmount(text, locale).Readings {
		numbers = append(numbers, reading.Text)
	}
	if numbers != nil {
		return numbers
	}
	readFigures(newASCIIText(text).text, func(read amount, _ Match) {
		if len(numbers) < most && !slices.Contains(numbers, read.String()) {
			numbers = append(numbers, read.String())
		}
	})
	return numbers
}

// datesIn returns the readings of a text that is one date, and failing those, the days that it may name.
func datesIn(text string, locale spelling.Locale) (dates []string) {
	for _, reading := range spelling.Date(text, locale) {
		dates = append(dates, reading.Text)
	}
	if dates != nil {
		return dates
	}
	for _, day := range slices.Backward(spelling.Days(text, locale)) {
		if day.Day != 0 {
			dates = append(dates, day.String())
		}
	}
	return dates
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '|' }

// standsAlone reports whether a character is picked by itself. Korean has spaces to pick words by.
func standsAlone(r rune) bool {
	return lex.ClassOf(r) == lex.Unspaced && !unicode.Is(unicode.Hangul, r) || strings.ContainsRune("、。：", r)
}

// wordFrom returns the first word that ends after an offset, or none.
func (p *Picker) wordFrom(offset int) Span {
	const longest = 200
	skip := strings.IndexFunc(p.text[offset:], func(r rune) bool { return !isBlank(r) })
	if skip < 0 {
		return Span{}
	}
	first, size := lex.RuneAt(p.text, offset+skip)
	word := Span{Start: offset + skip, End: offset + skip + size}
	joins := func(r rune, size int) bool {
		return size > 0 && !standsAlone(first) && !isBlank(r) && !standsAlone(r) && word.End-word.Start < longest
	}
	for r, size := lex.RuneAt(p.text, word.End); joins(r, size); r, size = lex.RuneAt(p.text, word.End) {
		word.End += size
	}
	for r, size := lex.RuneBefore(p.text, word.Start); joins(r, size); r, size = lex.RuneBefore(p.text, word.Start) {
		word.Start -= size
	}
	return word
}

// wordBefore returns the last word that starts before an offset, or none.
func (p *Picker) wordBefore(offset int) Span {
	last := strings.LastIndexFunc(p.text[:offset], func(r rune) bool { return !isBlank(r) })
	if last < 0 {
		return Span{}
	}
	return p.wordFrom(last)
}

// WordAt returns the word at or after an offset, or else the last one, or none.
func (p *Picker) WordAt(offset int) Span { return cmp.Or(p.wordFrom(offset), p.wordBefore(offset)) }

// neighbour returns the word after a stretch or, for a negative direction, the one before it.
func (p *Picker) neighbour(span Span, direction int) Span {
	if direction < 0 {
		return p.wordBefore(span.Start)
	}
	return p.wordFrom(span.End)
}

// Around grows a word into what the field wants: a whole amount or date, or a phrase up to a gap or a colon.
func (p *Picker) Around(word Span) Span {
	const mostDateWords, mostPhraseWords = 6, 12
	switch p.wants {
	case wantsDate:
		// The shortest run that reads as a date.
		for count := 1; count <= mostDateWords; count++ {
			for before := range count {
				if run := p.grown(p.grown(word, -before), count-1-before); len(p.Read(run)) > 0 {
					return run
				}
			}
		}
	case wantsNumber:
		// With the next word, if that gives another amount, as "million" does.
		run := p.grown(word, 1)
		alone, scaled := p.Read(word), p.Read(run)
		changes := len(alone) > 0 && len(scaled) > len(alone)
		if changes && !strings.ContainsFunc(p.text[word.End:run.End], unicode.IsDigit) {
			return run
		}
	case wantsPhrase:
		return p.grown(p.grown(word, -mostPhraseWords), mostPhraseWords)
	}
	return word
}

// grown adds words to a stretch, before it if negative, but not past a gap, a line's end or a colon.
func (p *Picker) grown(span Span, words int) Span {
	for range max(words, -words) {
		left, right := span, p.neighbour(span, words)
		if !right.found() {
			break
		}
		if words < 0 {
			left, right = right, left
		}
		between := p.text[min(left.End, right.Start):right.Start]
		if between != "" && between != " " || strings.HasSuffix(p.text[:left.End], ":") || strings.HasSuffix(p.text[:left.End], "：") {
			break
		}
		span = Span{Start: left.Start, End: right.End}
	}
	return span
}

// Trim leaves out the punctuation around a stretch. An amount keeps its brackets, which may be its sign.
func (p *Picker) Trim(span Span) Span {
	text, marks := p.text[span.Start:span.End], `"“”«»*,;:、。：`
	if p.wants != wantsNumber && strings.Count(text, "(")+strings.Count(text, ")") == 1 {
		marks += "()"
	}
	rest := strings.TrimLeft(text, marks)
	if p.wants != wantsPhrase { // there, a full stop may end "Ltd."
		marks += "."
	}
	if kept := strings.TrimRight(rest, marks); kept != "" {
		return Span{Start: span.End - len(rest), End: span.End - len(rest) + len(kept)}
	}
	return span
}

// nearestFrom returns the nearest stretch in a direction, from a word on, that the field could take, or none.
func (p *Picker) nearestFrom(word Span, direction int) Span {
	const mostRead = 300 // keeps a key quick in a long text that has nothing for the field
	for read := 0; word.found() && read < mostRead; word = p.neighbour(word, direction) {
		if p.wantsFigure() && !strings.ContainsFunc(p.text[word.Start:word.End], unicode.IsDigit) {
			continue
		}
		if span := p.Around(word); len(p.Read(span)) > 0 {
			return span
		}
		read++
	}
	return Span{}
}

// Nearest returns the stretch that the field could take at or after an offset, or else before it, or else the word there.
func (p *Picker) Nearest(offset int) Span {
	word := p.WordAt(offset)
	return cmp.Or(p.nearestFrom(word, 1), p.nearestFrom(word, -1), word)
}

// Next returns the first stretch beyond a span that the field could take, or none.
func (p *Picker) Next(span Span, direction int) Span {
	return p.nearestFrom(p.neighbour(span, direction), direction)
}

// NextFrom is Next, but starts at an offset if that lies beyond the span.
func (p *Picker) NextFrom(offset int, span Span, direction int) Span {
	word := p.wordFrom(offset)
	if direction < 0 && (!word.found() || word.Start >= span.Start) || direction > 0 && word.found() && word.Start < span.End {
		return p.Next(span, direction)
	}
	return p.nearestFrom(word, direction)
}

// Resize adds a word at the end of a span, or takes one off. A single word grows to the left instead.
func (p *Picker) Resize(span Span, direction int) Span {
	switch shorter := p.wordBefore(p.wordBefore(span.End).Start); {
	case direction > 0:
		span.End = max(span.End, p.wordFrom(span.End).End)
	case shorter.End > span.Start:
		span.End = shorter.End
	case shorter.found():
		span.Start = shorter.Start
	}
	return span
}

// Search finds a query, in any case, from an offset on and going round the end. It returns the words that
// hold it, or none, and where it starts. For an amount or a date, a label leads to the value after it.
func (p *Picker) Search(query string, from int) (span Span, at int) {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(query))
	if err != nil {
		return Span{}, 0 // it is not UTF-8
	}
	found := pattern.FindStringIndex(p.text[from:])
	if found == nil {
		from, found = 0, pattern.FindStringIndex(p.text)
	}
	if found == nil {
		return Span{}, 0
	}
	at = from + found[0]
	first := p.WordAt(at)
	if p.wantsFigure() {
		return cmp.Or(p.nearestFrom(first, 1), first), at
	}
	return Span{first.Start, max(first.End, p.wordBefore(from+found[1]).End)}, at
}
