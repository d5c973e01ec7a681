package reader

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/source"
)

type hash = linear.Hash

// page is a source cut into words, with the spots at which a value of each form could start.
type page struct {
	source source.Source
	text   string
	words  []word
	cells  []cell
	// counts says how often each word occurs.
	counts map[hash]int
	// spots are in order, by form. Each word is a spot for text.
	spots [source.Date + 1][]spot
	// readings are the amounts and the days that the spots may be, in order of identity.
	readings [source.Date + 1][]reading
	// vocabulary has each different word and mark once.
	vocabulary []hash
	// layoutWords is layout, once a lesson has needed it.
	layoutWords []linear.Feature
	// features holds those of all the spots.
	features []linear.Feature
	// chances is room for those of one ask.
	chances []float64
}

type word struct {
	source.Span
	cell int
	// text is the word without case or accents. shape is the same for Acme and Total, or 12.50 and 73.99.
	text, shape hash
	// lead is the marks before it, and whether it starts a cell or a line.
	lead     hash
	isFigure bool
}

// kind is a word itself, or the shape of a figure, which would seldom be met again.
func (w *word) kind() hash {
	if w.isFigure {
		return w.shape
	}
	return w.text
}

// cell is one that has words, from first up to end.
type cell struct {
	source.Cell
	first, end int
	// text and kinds stand for all its words.
	text, kinds hash
}

// spot is a place at which a value could start.
type spot struct {
	source.Span
	// first and last are the indexes of its words.
	first, last int
	// value is the same for the spots that say the same.
	value    hash
	features []linear.Feature
}

// reading is an amount or a day that a spot may be.
type reading struct {
	// identity stands for a day, or for an amount's digits whatever its scale and sign.
	identity hash
	// size is the power of ten of an amount's first digit.
	size int
	text string
	source.Match
	// first is the index of its first word, and spot that of its spot.
	first, spot int
}

// read makes p the page of a source, with spots for some forms. It keeps its buffers.
func (p *page) read(text string, forms [source.Date + 1]bool) {
	p.source.Reset(text)
	p.text, p.features, p.layoutWords = p.source.Cleaned(), p.features[:0], nil
	p.readWords()
	for form := range p.spots {
		p.spots[form], p.readings[form] = p.spots[form][:0], p.readings[form][:0]
	}
	if forms[source.Text] {
		p.spots[source.Text] = slices.Grow(p.spots[source.Text], len(p.words))
		for i := range p.words {
			p.spots[source.Text] = append(p.spots[source.Text], spot{Span: p.words[i].Span, first: i, last: i, value: p.words[i].text})
		}
	}
	if forms[source.Date] {
		p.readDays()
	}
	if forms[source.Amount] {
		p.readAmounts()
	}
	p.describe()
}

func (p *page) readWords() {
	const usualWord = 6
	p.words, p.cells, p.vocabulary = slices.Grow(p.words[:0], len(p.text)/usualWord), slices.Grow(p.cells[:0], len(p.source.Cells())), p.vocabulary[:0]
	if p.counts == nil {
		p.counts = map[hash]int{}
	}
	clear(p.counts)
	for _, c := range p.source.Cells() {
		p.cells = append(p.cells, cell{Cell: c})
	}
	previous := word{cell: source.NoCell}
	for span := range p.source.Words() {
		w := word{Span: span, cell: max(previous.cell, 0), isFigure: lex.ClassAt(p.text, span.Start) == lex.Digit}
		for p.cells[w.cell].End <= span.Start {
			w.cell++
		}
		w.text, w.shape = hashWord(p.text[span.Start:span.End])
		marks := hashMarks(p.text[previous.End:span.Start])
		w.lead = marks.With(p.breakBetween(&previous, &w))
		c := &p.cells[w.cell]
		if c.end == 0 {
			c.first = len(p.words)
		}
		c.end, c.text, c.kinds = len(p.words)+1, c.text.With(w.text), c.kinds.With(w.kind())
		p.count(w.kind())
		if marks != 0 {
			p.count(marks)
		}
		p.words, previous = append(p.words, w), w
	}
}

func (p *page) count(h hash) {
	p.counts[h]++
	if len(p.counts) > len(p.vocabulary) {
		p.vocabulary = append(p.vocabulary, h)
	}
}

// What may lie between two words.
const (
	noBreak hash = iota
	spaceBreak
	cellBreak
	lineBreak
	paragraphBreak
)

func (p *page) breakBetween(a, b *word) hash {
	switch {
	case a.cell == source.NoCell || p.lineOf(b)-p.lineOf(a) > 1:
		return paragraphBreak
	case p.lineOf(a) != p.lineOf(b):
		return lineBreak
	case a.cell != b.cell:
		return cellBreak
	case strings.Contains(p.text[a.End:b.Start], " "):
		return spaceBreak
	}
	return noBreak
}

func (p *page) cellOf(word int) *cell { return &p.cells[p.words[word].cell] }

func (p *page) lineOf(w *word) int { return p.cells[w.cell].Line }

// hashWord returns the hashes of a word without its case and accents, and of its shape.
func hashWord(text string) (bare, shape hash) {
	const longestRun = 6
	var room [2 * utf8.UTFMax]byte
	last, run := rune(0), 0
	for _, r := range text {
		class := r
		switch {
		case 'a' <= r && r <= 'z':
			bare, class = bare.With(hash(r)), 'a'
		case 'A' <= r && r <= 'Z':
			bare, class = bare.With(hash(r-'A'+'a')), 'A'
		case '0' <= r && r <= '9':
			bare, class = bare.With(hash(r)), '0'
		case unicode.IsLetter(r):
			for _, b := range spelling.AppendBare(room[:0], r) {
				bare = bare.With(hash(b))
			}
			class = 'a'
			if unicode.IsUpper(r) {
				class = 'A'
			}
		}
		if class != last {
			last, run = class, 0
		}
		// Only digits are counted: a year is not a quantity, but a long name is like a short one.
		if run++; run == 1 || class == '0' && run <= longestRun {
			shape = shape.With(hash(class))
		}
	}
	return bare, shape
}

// hashMarks returns the hash of the last few marks between two words, or 0 if there are none.
func hashMarks(between string) (marks hash) {
	const mostMarks = 3
	for count := 0; between != "" && count < mostMarks; {
		r, size := lex.RuneBefore(between, len(between))
		between = between[:len(between)-size]
		if r > ' ' && r != '|' {
			marks, count = marks.With(hash(r)), count+1
		}
	}
	return marks
}

// wordAt returns the index of the word that holds an offset, or else of the next.
func (p *page) wordAt(offset int) int {
	return sort.Search(len(p.words), func(i int) bool { return p.words[i].End > offset })
}

func (p *page) lastWordOf(span source.Span, first int) int {
	last := first
	for last+1 < len(p.words) && p.words[last+1].Start < span.End {
		last++
	}
	return last
}

func (p *page) readDays() {
	for i := range p.words {
		if p.words[i].isFigure {
			p.source.EachDay(p.words[i].Span, func(day string, at source.Match) {
				p.readings[source.Date] = append(p.readings[source.Date], reading{identity: linear.HashOf(day), text: day, Match: at})
			})
		}
	}
	p.makeSpots(source.Date)
}

func (p *page) readAmounts() {
	p.source.EachAmount(func(number string, at source.Match) {
		identity, size := digitsOf(number)
		p.readings[source.Amount] = append(p.readings[source.Amount], reading{identity: identity, size: size, text: number, Match: at})
	})
	p.makeSpots(source.Amount)
}

// digitsOf takes a plain number. It returns the hash of its digits without the zeros at either end, which is 0
// for zero, and the power of ten of the first.
func digitsOf(number string) (digits hash, size int) {
	number = strings.TrimPrefix(number, "-")
	whole, _, _ := strings.Cut(number, ".")
	significant := strings.Trim(number, "0.")
	for i := range len(significant) {
		if significant[i] != '.' {
			digits = digits.With(hash(significant[i]))
		}
	}
	if whole == "0" && significant != "" {
		return digits, len("0.") - 1 - strings.Index(number, significant)
	}
	return digits, len(whole) - 1
}

// makeSpots gives a spot to each word at which some readings start. The first that is sure stands for them.
func (p *page) makeSpots(form source.Form) {
	readings, spots := p.readings[form], p.spots[form]
	for i := range readings {
		readings[i].first = p.wordAt(readings[i].Start)
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Or(a.first-b.first, count(a.Loose)-count(b.Loose)) })
	for i := range readings {
		r := &readings[i]
		if i == 0 || r.first != readings[i-1].first {
			spots = append(spots, spot{Span: r.Span, first: r.first, last: p.lastWordOf(r.Span, r.first), value: r.identity.With(hash(r.size))})
		}
		r.spot = len(spots) - 1
	}
	slices.SortFunc(readings, func(a, b reading) int {
		return cmp.Or(cmp.Compare(a.identity, b.identity), a.spot-b.spot, a.size-b.size, strings.Compare(a.text, b.text))
	})
	p.spots[form] = spots
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
