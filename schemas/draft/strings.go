package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// stringKeywords returns the format or the enum of the strings among a path's values, if they have one.
func (d *drafter) stringKeywords(path string, byKind map[tree.Kind][]*tree.Node) []tree.Node {
	values, nullable := byKind[tree.String], len(byKind[tree.Null]) > 0
	if format := d.formatOf(path, values); format != "" {
		return []tree.Node{member("format", text(format))}
	}
	if nullable && len(byKind) > 2 || !nullable && len(byKind) > 1 { // an enum would shut the other types out
		return nil
	}
	members := texts(d.enumOf(path, values))
	if len(members.Children) == 0 {
		return nil
	}
	if nullable {
		members.Children = append(members.Children, tree.Node{})
	}
	return []tree.Node{member("enum", members)}
}

// formatOf returns the format that two in three of the strings have. A model that leaves a field empty means no slip by it.
func (d *drafter) formatOf(path string, values []*tree.Node) string {
	if !isRare(countOf(values, func(value *tree.Node) bool { return value.Text == "" }), len(values)) {
		return ""
	}
	for _, format := range []string{"date", "date-time", "time", "email", "uuid", "uri", "ipv4"} {
		fits := func(value *tree.Node) bool {
			const longest = 2000
			return len(value.Text) <= longest && jsonschema.Formats[format](value.Text) && (format != "uri" || strings.Contains(value.Text, "://"))
		}
		if 3*countOf(values, fits) < 2*len(values) {
			continue
		}
		for _, value := range values {
			if !fits(value) {
				d.leaveOut(path, "not in the format "+format, 1, value)
			}
		}
		return format
	}
	return ""
}

const (
	maxEnumMembers = 20
	// usesPerMember is how often, on average, each member must come before the list is taken to be whole.
	usesPerMember = 5
)

// enumOf returns the few labels that nearly all of the strings are, or nothing.
func (d *drafter) enumOf(path string, values []*tree.Node) (members []string) {
	words := commonestFirst(wordsIn(values, textOf, false))
	style := styleOf(words[0].usual)
	covered, lone := 0, 0
	for _, w := range words {
		count := len(w.values)
		// "JPY" beside "USD" is likelier a member than "US Dollars" is, however few there are.
		fitsIn := w.usual == "" || styleOf(w.usual) == style
		if isLabel(w.usual) && (fitsIn && !isVeryRare(count, len(values)) && count > 1 || !isMinor(count, len(values))) {
			members, covered = append(members, w.usual), covered+w.counts[w.usual]
			continue
		}
		if count == 1 {
			lone++
		}
	}
	// Values that came only once are a sign of more to come. One label alone needs as much proof as several.
	if len(members) > maxEnumMembers || max(len(members), 4)*usesPerMember > len(values) ||
		!isMinor(len(values)-covered, len(values)) || !isRare(lone, len(values)) || slices.Equal(members, []string{""}) {
		return nil
	}
	for _, value := range values {
		if !slices.Contains(members, value.Text) {
			d.leaveOut(path, "not in the enum", 1, value)
		}
	}
	return members
}

// isLabel tells a category from a name, a sentence or a serial number, of which a small batch may also have few.
func isLabel(content string) bool {
	const longest, mostWords, mostDigits = 32, 3, 2
	words := strings.Fields(content)
	isName := len(words) > 1 && styleOf(words[0]) == capitalised && styleOf(words[len(words)-1]) != lower
	digits := len(strings.Map(keepIf(unicode.IsDigit), content))
	isFigure := digits > 0 && !strings.ContainsFunc(content, unicode.IsLetter)
	return utf8.RuneCountInString(content) <= longest && len(words) <= mostWords && digits <= mostDigits && !isName && !isFigure
}

type letterStyle uint8

const (
	lower letterStyle = iota
	upper
	capitalised
)

func styleOf(content string) letterStyle {
	first, _ := utf8.DecodeRuneInString(content)
	switch {
	case !unicode.IsUpper(first):
		return lower
	case content == strings.ToUpper(content):
		return upper
	}
	return capitalised
}

// word is a key or a string, with every value that has it in any spelling.
type word struct {
	// usual is the commonest spelling.
	usual  string
	values []*tree.Node
	counts map[string]int
}

// wordsIn groups values by a text of theirs, in which letter case and what parts its words do not count.
// The words are in the order in which they first come.
func wordsIn(values []*tree.Node, spelling func(*tree.Node) string, exactly bool) []*word {
	var words []*word
	byPlain := map[string]*word{}
	for _, value := range values {
		spelled := spelling(value)
		plain := spelled
		if !exactly {
			plain = plainOf(spelled)
		}
		w := byPlain[plain]
		if w == nil {
			w = &word{usual: spelled, counts: map[string]int{}}
			byPlain[plain], words = w, append(words, w)
		}
		w.values = append(w.values, value)
		w.counts[spelled]++
		if w.counts[spelled] > w.counts[w.usual] {
			w.usual = spelled
		}
	}
	return words
}

// plainOf keeps a hyphen at either end, which tells "A-" from "A" and "-1" from "1".
func plainOf(spelled string) string {
	spelled = strings.TrimSpace(spelled)
	inner := strings.Trim(spelled, "-")
	plain := strings.Map(keepIf(func(r rune) bool { return r != '_' && r != '-' && !unicode.IsSpace(r) }), strings.ToLower(inner))
	return strings.Replace(spelled, inner, plain, 1)
}

func keyOf(value *tree.Node) string { return value.Key }

func textOf(value *tree.Node) string { return value.Text }

func commonestFirst(words []*word) []*word {
	return slices.SortedStableFunc(slices.Values(words), func(a, b *word) int { return len(b.values) - len(a.values) })
}
