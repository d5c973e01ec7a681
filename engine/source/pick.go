package source

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"sort"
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
	// old is the text of the field's present value, which shows the field's usual form.
	old string
	// stretches are the source's amounts, dates or phrases, whichever the field wants, by their ends.
	stretches []Span
}

// NewPicker returns the picker for a field with a shape and a present value, either of which may be nil.
// The locale, which may be "", decides how to read text with two readings.
func NewPicker(text string, shape *schema.Shape, old *tree.Node, locale string) (*Picker, error) {
	conventions, err := spelling.ParseLocale(locale)
	if err != nil {
		return nil, err
	}
	p := &Picker{text: text, shape: shape, wants: wantedBy(shape, old), locale: conventions}
	p.stretches = New(text).stretchesFor(p.wants)
	if old != nil {
		p.old = old.Text
	}
	return p, nil
}

func (s *Source) stretchesFor(wants wanted) (stretches []Span) {
	var places []Match
	switch wants {
	case wantsNumber:
		// 11 230 may be two cells, so a person stretches over it.
		places = slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(s.allAmounts()))...), func(m Match) bool {
			_, rest, _ := strings.Cut(s.textOf(m.Span), " ")
			return strings.ContainsAny(rest, lex.Digits)
		})
	case wantsDate:
		places = slices.Concat(slices.Collect(maps.Values(s.allDays()))...)
	case wantsPhrase:
		for phrase := range s.phrases() {
			places = append(places, Match{Span: phrase})
		}
	}
	for _, place := range places {
		stretches = append(stretches, s.asGiven(place).Span)
	}
	slices.SortFunc(stretches, func(a, b Span) int { return cmp.Or(a.End-b.End, a.Start-b.Start) })
	return slices.Compact(stretches)
}

// wantsFigure reports whether the field takes only what has digits.
func (p *Picker) wantsFigure() bool { return p.wants == wantsNumber || p.wants == wantsDate }

// Read returns the values that a stretch could mean, of those that the schema allows in the field.
func (p *Picker) Read(span Span) (values []tree.Node) {
	span = p.Trim(span)
	text := strings.Join(strings.Fields(clean(p.text[span.Start:span.End]).text), " ")
	switch p.wants {
	case wantsNumber:
		values = nodesOf(tree.Number, amountsIn(text, p.locale))
	case wantsDate:
		values = nodesOf(tree.String, datesIn(text, p.locale))
	case wantsMember:
		stretch := New(text)
		values = slices.DeleteFunc(slices.Clone(p.shape.Enum()), func(member tree.Node) bool { return !stretch.Has(&member, 0) })
	default:
		values = nodesOf(tree.String, []string{InFormOf(p.old, text)})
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
	readFigures(text, func(read amount, _ Match) {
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

// Around grows a word into what the field wants: the longest amount, date or phrase that it is part of.
func (p *Picker) Around(word Span) Span {
	const mostTried = 16
	longest := word
	first := sort.Search(len(p.stretches), func(i int) bool { return p.stretches[i].End > word.Start })
	for _, stretch := range p.stretches[first:min(first+mostTried, len(p.stretches))] {
		if stretch.Start >= word.End {
			continue
		}
		run := Span{min(word.Start, p.WordAt(stretch.Start).Start), max(word.End, p.wordBefore(stretch.End).End)}
		if run.End-run.Start > longest.End-longest.Start && (p.wants == wantsPhrase || len(p.Read(run)) > 0) {
			longest = run
		}
	}
	return longest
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
