package filter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

type scanner struct {
	text string
	at   int
	// termAt and valueAt are where the last term and value began, after any sign. Completion starts from them.
	termAt, valueAt int
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) take(prefix string) bool {
	found := strings.HasPrefix(s.rest(), prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *scanner) atTermEnd() bool {
	return s.rest() == "" || strings.TrimLeftFunc(s.rest(), unicode.IsSpace) != s.rest()
}

// conditions also returns the one with the mistake, as far as it was read.
func (s *scanner) conditions() (conditions []Condition, err error) {
	for err == nil {
		s.at = len(s.text) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
		if s.rest() == "" {
			break
		}
		c := Condition{start: s.at}
		problem := s.condition(&c)
		c.end = s.at
		if problem != "" {
			err = c.Mistake("%s", problem)
		}
		conditions = append(conditions, c)
	}
	return conditions, err
}

func (s *scanner) condition(c *Condition) (problem string) {
	c.Negated = s.take("-") || s.take("!")
	s.termAt = s.at
	if s.atTermEnd() {
		return "nothing follows the sign: write -state:open to leave records out"
	}
	switch n := nameLength(s.rest()); {
	case strings.HasPrefix(s.rest(), `"`):
		text, problem := s.quoted()
		if problem != "" || text == "" || !s.operator(c, text) {
			c.Values = []Pattern{{Text: text}}
			return s.afterQuote(problem)
		}
		c.quoted = true
	case n > 0 && s.named(c, n), strings.HasPrefix(s.rest(), "/") && s.named(c, pathLength(s.rest())):
	default:
		word := s.word(false)
		c.Values = []Pattern{{Text: word}}
		return misusedWord(word)
	}
	return s.values(c)
}

// named takes a name of some length and its operator, or else nothing.
func (s *scanner) named(c *Condition, length int) bool {
	name := s.rest()[:length]
	s.at += length
	if s.operator(c, name) {
		return true
	}
	s.at -= length
	return false
}

// operator takes the operator after a name, if there is one that the name can have.
func (s *scanner) operator(c *Condition, name string) bool {
	for _, operator := range operators {
		if (operator == Is || strings.HasPrefix(name, "/")) && s.take(string(operator)) {
			c.Name, c.Operator = name, operator
			return true
		}
	}
	return false
}

func (s *scanner) values(c *Condition) (problem string) {
	for {
		s.valueAt = s.at
		var value Pattern
		switch {
		case s.atTermEnd() || strings.HasPrefix(s.rest(), ","):
			return fmt.Sprintf("%s%s needs a value, with no space before it", c.Name, c.Operator)
		case strings.HasPrefix(s.rest(), `"`):
			value.Text, problem = s.quoted()
			value.Prefix, value.quoted = s.take("*"), true
		case startsComparison(s.rest()):
			return misusedComparison(c.Name, strings.TrimPrefix(string(c.Operator), string(Is))+s.word(false))
		default:
			value.Text = s.word(true)
			if isStep := (c.Field() == Path || c.Field() == Cause) && strings.HasSuffix(value.Text, "/*"); !isStep {
				value.Text, value.Prefix = strings.CutSuffix(value.Text, "*")
			}
		}
		c.Values = append(c.Values, value)
		if problem != "" || !s.take(",") {
			return s.afterQuote(problem)
		}
	}
}

func (s *scanner) afterQuote(problem string) string {
	if problem == "" && !s.atTermEnd() {
		s.word(false)
		return `a space must follow a closing quote; inside quotes, write a quote as \"`
	}
	return problem
}

func (s *scanner) word(endsAtComma bool) string {
	word := s.rest()
	if end := strings.IndexFunc(word, func(r rune) bool { return unicode.IsSpace(r) || endsAtComma && r == ',' }); end >= 0 {
		word = word[:end]
	}
	s.at += len(word)
	return word
}

// quoted reads text in quotes. A backslash escapes only a quote or a backslash, so "\frac" is what it looks like.
func (s *scanner) quoted() (text, problem string) {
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
	if i := strings.IndexAny(word, comparisonSigns); i >= 0 && !tag.MatchString(word) {
		name, negated := strings.CutSuffix(word[:i], "!")
		if negated {
			i--
		}
		return misusedComparison(name, word[i:])
	}
	return ""
}

const comparisonSigns = "<>=≤≥≠"

// tag matches text that starts like <think> or <|im_end|>, which people do search for.
var tag = regexp.MustCompile(`^<[/|!?]?[\pL_][^<>=]*>`)

func startsComparison(text string) bool {
	return strings.IndexAny(strings.TrimPrefix(text, "!"), comparisonSigns) == 0 && !tag.MatchString(text)
}

// misusedComparison says how to write what a name, and then some signs and a value, probably meant.
func misusedComparison(name, rest string) (problem string) {
	const orSearch = "; quote it to search for it"
	value := strings.TrimLeft(rest, comparisonSigns+"!")
	signs := rest[:len(rest)-len(value)]
	negation, operator := "", Is
	switch {
	case name == "" || value == "":
		return "a comparison is one term with no spaces, as in /total>1000" + orSearch
	case strings.ContainsAny(signs, "!≠") || signs == "<>":
		negation = "-"
	case signs != "=" && signs != "==":
		operator = Operator(strings.NewReplacer("≤", "<=", "≥", ">=", "=<", "<=", "=>", ">=").Replace(signs))
	}
	switch f := Field(strings.ToLower(name)); {
	case isField(string(f)) && operator == Is:
		return fmt.Sprintf("write %s%s:%s, with a colon%s", negation, name, value, orSearch)
	case f == Record || f == Batch || f == Event:
		return fmt.Sprintf("%s: takes a range, as in %s:2-5 or %s:2-", f, f, f)
	case !strings.HasPrefix(name, "/"):
		name = strings.TrimLeft(strings.TrimPrefix(name, "data."), "$.")
		name = "/" + strings.NewReplacer(".", "/", "[]", "/*", "[", "/", "]", "").Replace(name)
	}
	return fmt.Sprintf("to test the data, write %s%s%s%s%s", negation, name, operator, value, orSearch)
}

// Typing is the end of a filter that is being typed.
type Typing struct {
	// Before is the text that stays, and Typed is the start of a name or a value that follows it.
	Before, Typed string
	// InValue is set past an operator. Field is then that of the term, or "" for a column or a path.
	InValue bool
	Field   Field
}

// EndOf says what is being typed at the end of text. It reports false if an earlier term has a mistake.
func EndOf(text string) (Typing, bool) {
	s := scanner{text: text}
	conditions, mistake := s.conditions() // a term that is being typed is often not yet right
	if len(conditions) == 0 || conditions[len(conditions)-1].end < len(text) {
		return Typing{Before: text}, mistake == nil
	}
	if last := conditions[len(conditions)-1]; last.Name != "" {
		return Typing{Before: text[:s.valueAt], Typed: text[s.valueAt:], InValue: true, Field: last.Field()}, true
	}
	return Typing{Before: text[:s.termAt], Typed: text[s.termAt:]}, true
}
