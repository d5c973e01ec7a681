package spelling

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// Names is a list of names that is ready to be searched many times, however long it is.
type Names struct {
	// plain has each as Name gives it, and letters what is in that.
	plain   []string
	letters []letterSet
	byPlain map[string][]int
}

// NewNames prepares names.
func NewNames(names []string) *Names {
	n := &Names{plain: make([]string, len(names)), letters: make([]letterSet, len(names)), byPlain: make(map[string][]int, len(names))}
	for i, name := range names {
		plain := Name(name)
		n.plain[i], n.letters[i], n.byPlain[plain] = plain, lettersOf(plain), append(n.byPlain[plain], i)
	}
	return n
}

// SpelledBy returns the indexes of the names that are text, but for case, padding and word separators.
func (n *Names) SpelledBy(text string) []int { return n.byPlain[Name(text)] }

// Nearest returns the indexes of the names that text is like, the nearest first.
func (n *Names) Nearest(text string) []int {
	const leastLikeness = 0.5
	text = Name(text)
	if text == "" || len(text) > longestGuess {
		return nil
	}
	var near []int
	scores := map[int]float64{}
	sought, isSymbol := newSought(text), !strings.ContainsFunc(text, IsWordRune)
	for i, name := range n.plain {
		if len(name) > longestGuess || !isSymbol && sought.isFarFrom(name, n.letters[i]) {
			continue
		}
		if score := likeness(text, name); score > leastLikeness {
			near, scores[i] = append(near, i), score
		}
	}
	slices.SortStableFunc(near, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return near
}

// letterSet says which of 32 classes of character a name has once, and which twice.
type letterSet struct {
	classes uint64
	count   int
}

func lettersOf(name string) (set letterSet) {
	for _, r := range name {
		once := uint64(1) << (r % 32)
		set.classes |= once | (set.classes&once)<<32
		set.count++
	}
	return set
}

// sought is a text that is compared with many names.
type sought struct {
	size    int
	letters letterSet
	// places has, for each class of character, a bit for each of the text's first 64 that is of it.
	places [128]uint64
}

func newSought(text string) *sought {
	s := &sought{size: len(text), letters: lettersOf(text)}
	for i, r := range []rune(text) {
		s.places[r%128] |= 1 << i
	}
	return s
}

// isFarFrom reports whether a name cannot be like the text, in a fraction of the time that likeness takes.
// Neither is then made of the other's letters, and it takes edits to half of the longer to get from one to the other.
func (s *sought) isFarFrom(name string, letters letterSet) bool {
	short, long := s.letters, letters
	if short.count > long.count {
		short, long = long, short
	}
	lacking, size := bits.OnesCount64(short.classes&^long.classes), max(s.size, len(name))
	isFar := func(shared int) bool { return 2*(long.count-shared) >= size }
	return lacking > 0 && (isFar(short.count-lacking) || s.letters.count <= 64 && isFar(s.sharedInOrder(name)))
}

// sharedInOrder returns the length of the longest common subsequence, with a bit for each character of the text.
func (s *sought) sharedInOrder(name string) int {
	unmatched := ^uint64(0)
	for _, r := range name {
		matches := unmatched & s.places[r%128]
		unmatched = (unmatched + matches) | (unmatched - matches)
	}
	return bits.OnesCount64(^unmatched)
}

// Name returns a key or an enum member without its case, padding and word separators.
// A separator counts only between words: A- is not A, and 1-2 is not 12.
func Name(text string) string {
	text = strings.TrimSpace(text)
	var name strings.Builder
	name.Grow(len(text))
	var previous rune
	separators := -1 // where a run of them began
	for i, r := range text {
		if r == '\u200b' || r == '\ufeff' {
			continue
		}
		// Models that write Markdown escape an underscore.
		if r == '_' || r == '-' || unicode.IsSpace(r) || strings.HasPrefix(text[i:], `\_`) {
			if separators < 0 {
				separators = i
			}
			continue
		}
		switch {
		case separators < 0:
		case unicode.IsDigit(previous) && unicode.IsDigit(r):
			name.WriteByte('-')
		case !IsWordRune(previous) || !IsWordRune(r):
			name.WriteString(strings.TrimSpace(text[separators:i]))
		}
		name.WriteRune(unicode.ToLower(r))
		previous, separators = r, -1
	}
	if separators >= 0 {
		name.WriteString(text[separators:])
	}
	return name.String()
}

// IsWordRune reports whether r is a letter or a digit.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Boolean reads true, false, yes, no, 1 and 0 in any letter case, and returns the JSON word.
func Boolean(text string) (string, bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1":
		return "true", true
	case "false", "no", "0":
		return "false", true
	}
	return "", false
}

// MeansNothing reports whether text is one of the usual ways to say that there is no value.
func MeansNothing(text string) bool {
	text = strings.ToLower(strings.Trim(text, " \t\r\n."))
	switch text {
	case "", "-", "–", "—", "?", "n/a", "na", "none", "null", "nil", "unknown", "undefined", "nan",
		"not available", "not applicable", "not specified", "not provided", "not found", "not given", "unspecified":
		return true
	}
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return (strings.HasPrefix(text, "no ") || strings.HasPrefix(text, "none ")) &&
		slices.Contains([]string{"found", "available", "mentioned", "identified", "provided", "specified", "given", "listed"}, last)
}

// IsPlaceholder reports whether text only marks where a value would go: ___, <name> or a type.
func IsPlaceholder(text string) bool {
	switch text {
	case "string", "number", "integer", "boolean", "str", "int", "float", "bool":
		return true
	}
	if strings.HasPrefix(text, "<") {
		return strings.IndexByte(text, '>') == len(text)-1
	}
	return len(text) > 2 && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && r != '.' && r != '…' })
}
