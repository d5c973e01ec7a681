// Package agree says when two values are the same, where two answers for one document differ, and what
// an approved value becomes under a newer schema. It does no I/O.
//
// Two values agree if they are the same amount, day or text, however each is spelled. Null, blank
// text, an empty list and a value that is left out all say nothing, and agree with each other.
package agree

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Rules say how values are compared. The zero Rules compare every field, with no locale.
type Rules struct {
	locale spelling.Locale
	// paths are those of the expectation agree.
	paths []tree.Path
}

// NewRules compares answers at some paths or, with none, at every field. The locale, which may be "",
// settles text with two readings.
func NewRules(locale string, paths []tree.Path) (Rules, error) {
	parsed, err := spelling.ParseLocale(locale)
	return Rules{parsed, paths}, err
}

// A key starts with its sort, so that the text "true" and the truth value have different keys. Stores file
// records under keys, so a change in their spelling needs a migration.
const (
	truthKey  = "?"
	amountKey = "#"
	enumKey   = "="
	dayKey    = "@"
	textKey   = "'"
	listKey   = "["
)

// TextOf returns a key without its sort, for telling how alike two keys are.
func TextOf(key string) string { return key[min(len(key), len(textKey)):] }

// Key returns a string that two values share if they are the same. shape is what the schema says of
// the value. The key is "" for a value that says nothing. "None" and "unknown" do say something, as
// they may be members of an enum.
func (r Rules) Key(value *tree.Node, shape *schema.Shape) string {
	switch {
	case value == nil || value.Kind == tree.Null:
		return ""
	case value.Kind == tree.Bool:
		return truthKey + value.Text
	case value.Kind == tree.Number:
		return amountKey + source.PlainNumber(value.Text)
	case value.Kind == tree.String:
		return r.stringKey(strings.TrimSpace(value.Text), shape)
	}
	keys := make([]string, len(value.Children))
	for i := range value.Children {
		child := &value.Children[i]
		switch {
		case value.Kind == tree.Object:
			keys[i] = named(child.Key, r.Key(child, shape.Member(child.Key)))
		case shape.IsTuple():
			keys[i] = named(value.Step(i), r.Key(child, shape.Item(i)))
		default:
			keys[i] = r.Key(child, shape.Item(i))
		}
	}
	return inAnyOrder(keys)
}

// KeyAt returns the Key of what stands at a path. With * in the path, that is a list.
func (r Rules) KeyAt(root *tree.Node, path tree.Path, rootShape *schema.Shape) string {
	shape, _ := rootShape.Lookup(path) // a place that the schema lacks is compared as one that it leaves open
	var keys []string
	for value := range path.Values(root) {
		keys = append(keys, r.Key(value, shape))
	}
	return inAnyOrder(keys)
}

// UniqueKey returns one key for the values at all of some paths. There is none if a value is missing:
// two invoices with no number, or with "N/A" for one, are not the same invoice.
func (r Rules) UniqueKey(root *tree.Node, paths []tree.Path, rootShape *schema.Shape) (key string, ok bool) {
	keys := make([]string, len(paths))
	for i, path := range paths {
		isGiven := false
		for value := range path.Values(root) {
			isGiven = isGiven || value.Kind != tree.String || source.Findable(value)
		}
		keys[i] = r.KeyAt(root, path, rootShape)
		if keys[i] == "" || !isGiven {
			return "", false
		}
	}
	return joined(keys), len(keys) > 0
}

func named(name, key string) string {
	if key == "" {
		return ""
	}
	return joined([]string{name, key})
}

func inAnyOrder(keys []string) string {
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	if len(keys) == 0 {
		return ""
	}
	slices.Sort(keys)
	return listKey + joined(keys)
}

// joined puts its size before each key, so that no two lists give one string.
func joined(keys []string) string {
	var all []byte
	for _, key := range keys {
		all = append(binary.AppendUvarint(all, uint64(len(key))), key...)
	}
	return string(all)
}

func (r Rules) stringKey(text string, shape *schema.Shape) string {
	if text == "" {
		return ""
	}
	if len(shape.Enum()) > 0 {
		return enumKey + text // the schema makes mW and MW different answers
	}
	if code := strings.TrimSpace(strings.TrimPrefix(text, "#")); code != "" {
		text = code
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return dayKey + moment.UTC().Format(time.RFC3339Nano)
	}
	if day, clock := r.dayOf(text); day != "" {
		return dayKey + day + bareClock(clock)
	}
	if amount, ok := r.amountOf(text, shape); ok {
		return amountKey + amount
	}
	if bare := bareText(text); bare != "" {
		return textKey + bare
	}
	return textKey + text
}

// dayOf returns the day that text names, or "", and any time on it. A date with two readings and
// no locale gives both, so that it agrees only with another that has the same two.
func (r Rules) dayOf(text string) (day, clock string) {
	var days []string
	for _, d := range spelling.Days(text, r.locale) {
		days = append(days, d.String())
	}
	if days == nil {
		return "", ""
	}
	_, clock = spelling.SplitDateTime(text)
	return strings.Join(days, " "), clock
}

// bareClock leaves out seconds that are zero.
func bareClock(clock string) string {
	bare := bareText(clock)
	if strings.Count(bare, ":") == 2 {
		return strings.TrimSuffix(bare, ":00")
	}
	return bare
}

// amountOf returns the key of text that is one amount. Bare digits with a point, where the schema allows
// only text, may as well be a version or a section, in which 1.10 is not 1.1, so they keep their last zeros.
func (r Rules) amountOf(text string, shape *schema.Shape) (key string, ok bool) {
	if source.Amounts(text) == nil {
		return "", false
	}
	amount := spelling.ParseAmount(text, r.locale)
	isBare := strings.Trim(text, "0123456789.") == "" && strings.Count(text, ".") <= 1
	switch {
	case len(amount.Readings) != 1:
		return "", false
	case isBare && !strings.Contains(text, ".") && text[0] == '0':
		return "", false // a postcode or a serial number
	case isBare && shape.Types()&(schema.Number|schema.Integer) == 0 && !looksLikeMoney(text):
		return amount.Readings[0].Text, true
	}
	return source.PlainNumber(amount.Readings[0].Text) + amount.Symbol + amount.Code, true
}

// looksLikeMoney is true of 12.50 and 7.00, and not of 1.10: sections and versions seldom reach ten, or end in .00.
func looksLikeMoney(digits string) bool {
	whole, fraction, _ := strings.Cut(digits, ".")
	return len(whole) > 1 || whole == "0" || strings.Trim(fraction, "0") == ""
}

// bareText takes off case, accents, spacing and the punctuation of prose. A code keeps every mark
// inside it, since INV-1-23 is not INV-12-3, and loses only a leading #.
func bareText(text string) string {
	words := strings.Fields(text)
	bare := make([]byte, 0, len(text))
	for _, word := range words {
		word = strings.TrimLeft(strings.TrimRight(word, `.,;:!?)]"'”’`), `#([“‘"'`)
		isCode := strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || r == '@' }) ||
			strings.Contains(word, "://") || len(words) == 1 && !strings.ContainsFunc(word, spelling.IsSmallLetter)
		for i, r := range word {
			isLast := i+utf8.RuneLen(r) == len(word)
			switch {
			case unicode.Is(unicode.Pd, r) && (isCode || isLast && len(word) > 1):
				bare = append(bare, '-')
			case isCode && unicode.IsPunct(r), strings.ContainsRune("<>≤≥%+#", r), spelling.IsSymbol(string(r)):
				bare = utf8.AppendRune(bare, r)
			default:
				bare = spelling.AppendBare(bare, r)
			}
		}
	}
	return string(bare)
}
