package filter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/tree"
)

// Phrase is free text, found in any letter case without copying the text that is searched.
type Phrase struct {
	lowerCase string
	// starts are the forms of its first character.
	starts []rune
}

// NewPhrase prepares text to be searched for.
func NewPhrase(text string) Phrase {
	p := Phrase{lowerCase: strings.ToLower(text)}
	first, _ := utf8.DecodeRuneInString(p.lowerCase)
	for r := first; !slices.Contains(p.starts, r); r = unicode.SimpleFold(r) {
		p.starts = append(p.starts, r)
	}
	if first == 'i' {
		p.starts = append(p.starts, 'İ') // it lowers to i, but does not fold to it
	}
	return p
}

// In reports whether text holds the phrase.
func (p Phrase) In(text string) bool {
	for _, start := range p.starts {
		for rest := text; ; {
			i := strings.IndexRune(rest, start)
			if i < 0 {
				break
			}
			if p.begins(rest[i:]) {
				return true
			}
			rest = rest[i+1:]
		}
	}
	return false
}

func (p Phrase) begins(text string) bool {
	for _, wanted := range p.lowerCase {
		r, size := utf8.DecodeRuneInString(text)
		if size == 0 || unicode.ToLower(r) != wanted {
			return false
		}
		text = text[size:]
	}
	return true
}

// InJSON also reads the escapes of text that may not be JSON, so that Müller finds M\u00fcller.
func (p Phrase) InJSON(text string) bool {
	return p.In(text) || strings.Contains(text, `\`) && p.In(unescape(text))
}

// unescape spells out the escapes of characters that can be typed in a filter.
func unescape(text string) string {
	plain := make([]byte, 0, len(text))
	for {
		before, after, found := strings.Cut(text, `\`)
		plain = append(plain, before...)
		if !found {
			return string(plain)
		}
		if r, size := tree.Unescape(text[len(before):]); size > 0 && r >= ' ' {
			plain, text = utf8.AppendRune(plain, r), text[len(before)+size:]
		} else {
			plain, text = append(plain, '\\'), after
		}
	}
}
