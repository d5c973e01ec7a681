package edit

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/fields"
	"github.com/seam/seam/ui/internal/sourceview"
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
func wantedBy(field fields.Field) wanted {
	old, types := field.Node, field.Shape.Types()
	if old == nil {
		old = &tree.Node{}
	}
	_, notDate := time.Parse(time.DateOnly, old.Text)
	switch numeric := types&(schema.Number|schema.Integer) != 0; {
	case len(field.Shape.Enum()) > 0:
		return wantsMember
	case numeric && (types&schema.String == 0 || old.Kind == tree.Number):
		return wantsNumber
	case field.Shape.Format() == "date" || notDate == nil:
		return wantsDate
	case strings.Contains(strings.TrimSpace(old.Text), " "):
		return wantsPhrase
	}
	return wantsWord
}

// stretcher cuts a source into the stretches that could be a field's value, and reads them.
type stretcher struct {
	text  string
	field fields.Field
	wants wanted
	// speller reads an amount or a date by the rules that read a response.
	speller *engine.Engine
}

func newStretcher(text string, field fields.Field, locale string) (*stretcher, error) {
	s := &stretcher{text: text, field: field, wants: wantedBy(field)}
	member, spelled := map[wanted]string{wantsNumber: `{"type": "number"}`, wantsDate: `{"type": "string", "format": "date"}`}[s.wants]
	if !spelled {
		return s, nil
	}
	compiled, err := schema.Compile([]byte(`{"type": "object", "properties": {"v": ` + member + `}}`))
	if err == nil {
		s.speller, err = engine.New(compiled, engine.Settings{Locale: locale})
	}
	return s, err
}

// read returns the values that a stretch could mean, of those that the schema allows in the field.
func (s *stretcher) read(span sourceview.Span) (values []tree.Node) {
	text := strings.Join(strings.Fields(s.text[span.Start:span.End]), " ")
	switch {
	case s.speller != nil:
		values = s.spell(text)
	case s.wants == wantsMember:
		stretch := source.New(text)
		values = slices.DeleteFunc(slices.Clone(s.field.Shape.Enum()), func(member tree.Node) bool { return !stretch.Has(&member, 0) })
	default:
		values = []tree.Node{{Kind: tree.String, Text: text}}
	}
	return slices.DeleteFunc(values, func(value tree.Node) bool { return !s.field.Shape.Valid(&value) })
}

func (s *stretcher) spell(text string) (values []tree.Node) {
	result := s.speller.Judge(engine.Response{Text: `{"v": ` + tree.Quote(text) + `}`})
	if read := store.Tree(result.Data); read != nil && read.Member("v") != nil {
		return []tree.Node{*read.Member("v")}
	}
	for _, fault := range result.Faults {
		for _, choice := range fault.Choices {
			if value := store.Tree(choice.Value); value != nil {
				values = append(values, *value)
			}
		}
	}
	return values
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '|' }

// standsAlone reports whether a character is a word by itself, in a script that has no spaces.
func standsAlone(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || strings.ContainsRune("、。：", r)
}

// wordFrom returns the first word that ends after an offset, or none.
func (s *stretcher) wordFrom(offset int) sourceview.Span {
	const longest = 200
	skip := strings.IndexFunc(s.text[offset:], func(r rune) bool { return !isBlank(r) })
	if skip < 0 {
		return sourceview.Span{}
	}
	first, size := utf8.DecodeRuneInString(s.text[offset+skip:])
	word := sourceview.Span{Start: offset + skip, End: offset + skip + size}
	joins := func(r rune, size int) bool {
		return size > 0 && !standsAlone(first) && !isBlank(r) && !standsAlone(r) && word.End-word.Start < longest
	}
	for r, size := utf8.DecodeRuneInString(s.text[word.End:]); joins(r, size); r, size = utf8.DecodeRuneInString(s.text[word.End:]) {
		word.End += size
	}
	for r, size := utf8.DecodeLastRuneInString(s.text[:word.Start]); joins(r, size); r, size = utf8.DecodeLastRuneInString(s.text[:word.Start]) {
		word.Start -= size
	}
	return word
}

// wordBefore returns the last word that starts before an offset, or none.
func (s *stretcher) wordBefore(offset int) sourceview.Span {
	last := strings.LastIndexFunc(s.text[:offset], func(r rune) bool { return !isBlank(r) })
	if last < 0 {
		return sourceview.Span{}
	}
	return s.wordFrom(last)
}

// neighbour returns the word after a stretch or, for a negative direction, the one before it.
func (s *stretcher) neighbour(span sourceview.Span, direction int) sourceview.Span {
	if direction < 0 {
		return s.wordBefore(span.Start)
	}
	return s.wordFrom(span.End)
}

// around grows a word into what the field wants: a whole amount or date, or a phrase up to a gap or a colon.
func (s *stretcher) around(word sourceview.Span) sourceview.Span {
	const mostDateWords, mostPhraseWords = 6, 12
	switch s.wants {
	case wantsDate:
		// The shortest run that reads as a date, as the rules would also read one inside more text.
		for count := 1; count <= mostDateWords; count++ {
			for before := range count {
				if run := s.grown(s.grown(word, -before), count-1-before); len(s.read(s.trimmed(run))) > 0 {
					return run
				}
			}
		}
	case wantsNumber:
		// With the next word, if that gives another amount, as "million" does.
		run := s.grown(word, 1)
		alone, scaled := s.read(s.trimmed(word)), s.read(s.trimmed(run))
		changes := len(alone) > 0 && len(scaled) > len(alone)
		if changes && !strings.ContainsFunc(s.text[word.End:run.End], unicode.IsDigit) {
			return run
		}
	case wantsPhrase:
		return s.grown(s.grown(word, -mostPhraseWords), mostPhraseWords)
	}
	return word
}

// grown adds words to a stretch, before it if negative, but not past a gap, a line's end or a colon.
func (s *stretcher) grown(span sourceview.Span, words int) sourceview.Span {
	for range max(words, -words) {
		left, right := span, s.neighbour(span, words)
		if right.End == 0 {
			break
		}
		if words < 0 {
			left, right = right, left
		}
		between := s.text[min(left.End, right.Start):right.Start]
		if between != "" && between != " " || strings.HasSuffix(s.text[:left.End], ":") || strings.HasSuffix(s.text[:left.End], "：") {
			break
		}
		span = sourceview.Span{Start: left.Start, End: right.End}
	}
	return span
}

// trimmed leaves out the punctuation around a stretch. An amount keeps its brackets, which may be its sign.
func (s *stretcher) trimmed(span sourceview.Span) sourceview.Span {
	text, marks := s.text[span.Start:span.End], `"“”«»*,;:、。：`
	if s.wants != wantsNumber && strings.Count(text, "(")+strings.Count(text, ")") == 1 {
		marks += "()"
	}
	rest := strings.TrimLeft(text, marks)
	if s.wants != wantsPhrase { // there, a full stop may end "Ltd."
		marks += "."
	}
	if kept := strings.TrimRight(rest, marks); kept != "" {
		return sourceview.Span{Start: span.End - len(rest), End: span.End - len(rest) + len(kept)}
	}
	return span
}

// next returns the nearest stretch in a direction, from a word on, that the field could take, or none.
func (s *stretcher) next(word sourceview.Span, direction int) sourceview.Span {
	const mostRead = 300 // keeps a key quick in a long text that has nothing for the field
	for read := 0; word.End > 0 && read < mostRead; word = s.neighbour(word, direction) {
		if s.speller != nil && !strings.ContainsFunc(s.text[word.Start:word.End], unicode.IsDigit) {
			continue
		}
		if read++; len(s.read(s.trimmed(s.around(word)))) > 0 {
			return s.around(word)
		}
	}
	return sourceview.Span{}
}
