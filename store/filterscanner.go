package store

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type filterScanner struct {
	text string
	at   int
	// termAt and valueAt are where the last term and value began, after any sign. Completion starts from them.
	termAt, valueAt int
}

func (s *filterScanner) rest() string { return s.text[s.at:] }

func (s *filterScanner) take(prefix string) bool {
	found := strings.HasPrefix(s.rest(), prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *filterScanner) atTermEnd() bool {
	return s.rest() == "" || strings.TrimLeftFunc(s.rest(), unicode.IsSpace) != s.rest()
}

// conditions also returns the one with the mistake, as far as it was read.
func (s *filterScanner) conditions() (conditions []condition, err error) {
	for err == nil {
		s.at = len(s.text) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
		if s.rest() == "" {
			break
		}
		c := condition{start: s.at}
		problem := s.condition(&c)
		if c.end = s.at; problem != "" {
			err = c.mistake("%s", problem)
		}
		conditions = append(conditions, c)
	}
	return conditions, err
}

func (s *filterScanner) condition(c *condition) (problem string) {
	c.negated = s.take("-") || s.take("!")
	s.termAt = s.at
	if s.atTermEnd() {
		return "nothing follows the sign: write -state:open to leave records out"
	}
	switch n := nameLength(s.rest()); {
	case strings.HasPrefix(s.rest(), `"`):
		text, problem := s.quoted()
		if problem != "" || text == "" || !s.take(":") {
			c.values = []pattern{{text: text}}
			return s.afterQuote(problem)
		}
		c.name, c.quoted = text, true
	case n > 0 && strings.HasPrefix(s.rest()[n:], ":"):
		c.name = s.rest()[:n]
		s.at += n + 1
	default:
		word := s.word(false)
		c.values = []pattern{{text: word}}
		return misusedWord(word)
	}
	return s.values(c)
}

func (s *filterScanner) values(c *condition) (problem string) {
	for {
		s.valueAt = s.at
		var value pattern
		switch {
		case s.atTermEnd() || strings.HasPrefix(s.rest(), ","):
			return fmt.Sprintf("%s: needs a value, with no space before it", c.name)
		case strings.HasPrefix(s.rest(), `"`):
			value.text, problem = s.quoted()
		case c.field() == fieldPath || c.field() == fieldCause: // there, * is a list index
			value.text = s.word(true)
		default:
			value.text, value.prefix = strings.CutSuffix(s.word(true), "*")
		}
		c.values = append(c.values, value)
		if problem != "" || !s.take(",") {
			return s.afterQuote(problem)
		}
	}
}

func (s *filterScanner) afterQuote(problem string) string {
	if problem == "" && !s.atTermEnd() {
		s.word(false)
		return `a space must follow a closing quote; inside quotes, write a quote as \"`
	}
	return problem
}

func (s *filterScanner) word(endsAtComma bool) string {
	word := s.rest()
	if end := strings.IndexFunc(word, func(r rune) bool { return unicode.IsSpace(r) || endsAtComma && r == ',' }); end >= 0 {
		word = word[:end]
	}
	s.at += len(word)
	return word
}

// quoted reads text in quotes. A backslash escapes only a quote or a backslash, so "\frac" is what it looks like.
func (s *filterScanner) quoted() (text, problem string) {
	var content strings.Builder
	for s.at++; s.rest() != ""; s.at++ {
		if s.take(`"`) {
			return content.String(), ""
		}
		if strings.HasPrefix(s.rest(), `\"`) || strings.HasPrefix(s.rest(), `\\`) {
			s.at++
		}
		content.WriteByte(s.text[s.at])
	}
	return content.String(), "a quote is not closed"
}

// misusedWord catches the habits of other query languages, which as free text would quietly match the wrong records.
func misusedWord(word string) (problem string) {
	if slices.Contains([]string{"AND", "OR", "NOT", "&&", "||"}, word) {
		return fmt.Sprintf("there is no %s: all terms must hold, state:open,discarded is either, and -term leaves out; quote it to search for it", word)
	}
	if name, value, found := strings.Cut(word, "="); found && isField(name) {
		return fmt.Sprintf("write %s:%s, with a colon; quote it to search for it", name, strings.TrimLeft(value, "="))
	}
	return ""
}
