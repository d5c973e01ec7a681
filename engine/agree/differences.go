package agree

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Answer is one value for a document.
type Answer struct {
	Value *tree.Node
	// Shape is what the schema that judged it says. Asked is the same of the version that its model
	// was given, which may be an older one.
	Shape, Asked *schema.Shape
	// Source is the document's text, or "".
	Source string
}

// WasAsked reports whether the answer's model was asked for the value at a pointer.
func (a *Answer) WasAsked(pointer string) bool {
	_, err := a.Asked.Lookup(tree.Path(pointer))
	return err == nil
}

// Kind says how much a difference matters.
type Kind int

// The kinds of difference.
const (
	// Conflict is between values that cannot both be right.
	Conflict Kind = iota
	// Uncompared is in free text, or outside the paths of the Rules.
	Uncompared
	// Spelling is between two forms of one value.
	Spelling
	// Filler is text that one answer repeats down a list, where the other has nothing, and nor has the source.
	Filler
)

// Difference is a smallest place at which two answers are not written alike.
type Difference struct {
	Kind Kind
	// Pointer leads to the place in the first answer. An item that only the second has is just past the end of the list.
	Pointer string
	// Ours and Theirs are the first answer's value and the second's. Nil is left out.
	Ours, Theirs *tree.Node
}

// Differences compares two answers at the fields that both of their schemas have, in the order of the first.
// A list's items are paired first, so that their order does not count, and only those that differ are named.
func (r Rules) Differences(ours, theirs *Answer) []Difference {
	c := comparison{Rules: r, sources: [2]string{ours.Source, theirs.Source}}
	c.compare("", ours.root(), theirs.root())
	c.markFillers([2]*Answer{ours, theirs})
	return c.found
}

// markFillers finds the conflicts that are only a default, such as "General", which a prompt has asked for.
func (c *comparison) markFillers(answers [2]*Answer) {
	const fewestRepeats = 3
	type filling struct {
		side       int
		path, text string
	}
	repeats := map[filling][]*Difference{}
	for i := range c.found {
		d := &c.found[i]
		values := [2]*tree.Node{d.Ours, d.Theirs}
		for side, value := range values {
			if d.Kind == Conflict && value != nil && value.Kind == tree.String && c.Key(values[1-side], nil) == "" {
				f := filling{side, tree.Fold(d.Pointer), value.Text}
				repeats[f] = append(repeats[f], d)
			}
		}
	}
	for f, differences := range repeats {
		value := place{value: &tree.Node{Kind: tree.String, Text: f.text}}
		value.shape, _ = answers[f.side].Shape.Lookup(tree.Path(f.path)) // it was compared, so the schema has it
		isWords := len(value.shape.Enum()) == 0 && !strings.ContainsFunc(f.text, unicode.IsDigit)
		if len(differences) >= fewestRepeats && isWords && c.sources[f.side] != "" && !c.isCopied(f.side, value) {
			for _, d := range differences {
				d.Kind = Filler
			}
		}
	}
}

// place is a value, which may be nil, with what the two versions of its schema say of it.
type place struct {
	value        *tree.Node
	shape, asked *schema.Shape
}

func (a *Answer) root() place { return place{a.Value, a.Shape, a.Asked} }

func (p place) is(kind tree.Kind) bool { return p.value != nil && p.value.Kind == kind }

func (p place) children() []tree.Node {
	if p.value == nil {
		return nil
	}
	return p.value.Children
}

func (p place) member(key string, value *tree.Node) place {
	return place{value, p.shape.Member(key), p.asked.Member(key)}
}

// item takes -1 for one that the list lacks.
func (p place) item(i int) place {
	item := place{nil, p.shape.Item(i), p.asked.Item(i)}
	if i >= 0 && i < len(p.children()) {
		item.value = &p.value.Children[i]
	}
	return item
}

func (p place) members() map[string]*tree.Node {
	members := make(map[string]*tree.Node, len(p.children()))
	for i := range p.children() {
		members[p.value.Children[i].Key] = &p.value.Children[i]
	}
	return members
}

// hasField reports whether a schema has a key: it names it, or takes keys that it does not name.
func hasField(shape *schema.Shape, key string) bool {
	_, named := shape.Property(key)
	return named || len(shape.Properties()) == 0 || shape.Member(key).Types() != schema.AnyType
}

// speaksOf reports whether an object's value for a key, which may be nil, is an answer about a field.
// One that is left out says nothing of a field that the schema gained later.
func (p place) speaksOf(key string, value *tree.Node) bool {
	return hasField(p.shape, key) && (value != nil || hasField(p.asked, key))
}

type comparison struct {
	Rules
	sources [2]string
	// matchers are made from sources when they are first needed.
	matchers [2]*source.Source
	found    []Difference
}

func (c *comparison) compare(pointer string, a, b place) {
	switch {
	case a.is(tree.Object) && b.is(tree.Object):
		c.compareMembers(pointer, a, b)
	case a.is(tree.Array) && b.is(tree.Array):
		c.compareItems(pointer, a, b)
	case a.value != nil && b.value != nil && a.value.Kind == b.value.Kind && a.value.Text == b.value.Text:
	case c.agree(a, b):
		c.found = append(c.found, Difference{Spelling, pointer, a.value, b.value})
	case c.conflicts(pointer, a, b):
		c.found = append(c.found, Difference{Conflict, pointer, a.value, b.value})
	default:
		c.found = append(c.found, Difference{Uncompared, pointer, a.value, b.value})
	}
}

func (c *comparison) compareMembers(pointer string, a, b place) {
	compare := func(key string, ours, theirs *tree.Node) {
		if a.speaksOf(key, ours) && b.speaksOf(key, theirs) {
			c.compare(tree.Join(pointer, key), a.member(key, ours), b.member(key, theirs))
		}
	}
	unmatched := b.members()
	for i := range a.children() {
		ours := &a.value.Children[i]
		compare(ours.Key, ours, unmatched[ours.Key])
		delete(unmatched, ours.Key)
	}
	for i := range b.children() {
		if theirs := unmatched[b.value.Children[i].Key]; theirs != nil {
			compare(theirs.Key, nil, theirs)
		}
	}
}

func (c *comparison) compareItems(pointer string, a, b place) {
	partners, taken := c.pair(a, b)
	for i, partner := range partners {
		c.compare(tree.Join(pointer, strconv.Itoa(i)), a.item(i), b.item(partner))
	}
	for j := range b.children() {
		if !taken[j] {
			c.compare(tree.Join(pointer, strconv.Itoa(len(partners))), a.item(-1), b.item(j))
		}
	}
}

// agree is wider than having one key: a day also agrees with a time on that day.
func (r Rules) agree(a, b place) bool {
	if key := r.Key(a.value, a.shape); key == r.Key(b.value, b.shape) {
		return !strings.HasPrefix(key, textKey) || spacedAlike(a.value.Text, b.value.Text)
	}
	if !a.is(tree.String) || !b.is(tree.String) {
		return false
	}
	// Each is read under the other's schema too, as a field may have become an enum.
	if r.Key(a.value, a.shape) == r.Key(b.value, a.shape) {
		return true
	}
	ourDay, ourClock := r.dayOf(strings.TrimSpace(a.value.Text))
	theirDay, theirClock := r.dayOf(strings.TrimSpace(b.value.Text))
	return ourDay != "" && ourDay == theirDay && (ourClock == "" || theirClock == "")
}

// spacedAlike is false of "Apt 1 23" and "Apt 12 3". Digits with no spaces at all, as in an IBAN, agree with any grouping.
func spacedAlike(a, b string) bool {
	breaks := func(text string) (at []int) {
		digits, last := 0, ""
		for word := range strings.FieldsSeq(text) {
			if last != "" && spelling.IsDigit(last[len(last)-1]) && spelling.IsDigit(word[0]) {
				at = append(at, digits)
			}
			for i := range len(word) {
				if spelling.IsDigit(word[i]) {
					digits++
				}
			}
			last = word
		}
		return at
	}
	ours, theirs := breaks(a), breaks(b)
	return ours == nil || theirs == nil || slices.Equal(ours, theirs)
}

// conflicts takes values that do not agree, and of which at most one is a list or an object.
func (c *comparison) conflicts(pointer string, a, b place) bool {
	at := tree.Path(pointer)
	if len(c.paths) > 0 && !slices.ContainsFunc(c.paths, at.Overlaps) {
		return false
	}
	if container := a.is(tree.Object) || b.is(tree.Object) || a.is(tree.Array) || b.is(tree.Array); container {
		return c.conflictsInside(pointer, a, b)
	}
	isNamed := slices.ContainsFunc(c.paths, func(p tree.Path) bool { return p.Matches(pointer) })
	return isNamed || !c.isFreeText(a, b)
}

// conflictsInside reports whether a list or an object that only one side has holds anything that is compared.
func (c *comparison) conflictsInside(pointer string, a, b place) bool {
	if c.Key(a.value, a.shape) != "" && c.Key(b.value, b.shape) != "" {
		return true
	}
	before := len(c.found)
	if a.is(tree.Object) || b.is(tree.Object) {
		c.compareMembers(pointer, a, b)
	} else {
		c.compareItems(pointer, a, b)
	}
	conflicts := slices.ContainsFunc(c.found[before:], func(d Difference) bool { return d.Kind == Conflict })
	c.found = c.found[:before]
	return conflicts
}

// Free text is at least a phrase. A passage is free text even if it is quoted, since two careful answers
// would not begin and end it at the same words.
const phraseWords, passageWords = 4, 20

// isFreeText reports whether two values are wording of the model's own, which two careful answers would
// not share. Names and addresses are not, as they are mostly capitals and figures, and nor is what the source has,
// or one wording with two figures in it.
func (c *comparison) isFreeText(a, b place) bool {
	var texts, words, small int
	for _, p := range []place{a, b} {
		if c.Key(p.value, p.shape) == "" {
			continue
		}
		if !p.is(tree.String) || len(p.shape.Enum()) > 0 || p.shape.Format() != "" {
			return false
		}
		all, lower := spelling.CountWords(p.value.Text)
		texts, words, small = texts+1, words+all, small+lower
	}
	if words < phraseWords*texts || 2*small < words || texts == 2 && withoutDigits(a.value.Text) == withoutDigits(b.value.Text) {
		return false
	}
	return words >= passageWords*texts || !c.isCopied(0, a) && !c.isCopied(1, b)
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

func (c *comparison) isCopied(side int, p place) bool {
	if c.sources[side] == "" || !p.is(tree.String) || !source.Findable(p.value) {
		return false
	}
	if c.matchers[side] == nil {
		c.matchers[side] = source.New(c.sources[side])
	}
	_, found := c.matchers[side].Find(p.value)
	return found
}
