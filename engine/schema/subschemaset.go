package schema

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// subschemaSet is every subschema that may be applied to one value, whichever branches are taken.
// All are answered in one visit, so a recursive union takes linear time.
type subschemaSet struct {
	id     int
	schema *Schema
	subs   conjunction
	once   sync.Once
	distinctions
}

// answers has one byte for each subschema of a set: 1 if the library accepts the value, else 0.
type answers string

func (p *subschemaSet) accepts(found answers, sub *subschema) bool {
	return found[slices.Index(p.subs, sub)] == 1
}

// distinctions is what the keywords of a set can tell apart.
type distinctions struct {
	weight int
	// whole means that a keyword compares whole lists or objects.
	whole bool

	// Strings.
	texts    nameList // those in enum or const
	lengths  []int    // sorted, as are the other bounds
	patterns []*pattern
	formats  []func(any) bool
	content  bool // the text is decoded
	// anyString, if not empty, is the answer for every string, as no keyword looks into one.
	anyString answers

	// Numbers.
	bounds   []float64 // with those in enum or const
	decimals int       // the most decimal places that a multipleOf such as 0.01 allows
	digits   bool      // another multipleOf reads every digit

	// Objects.
	memberCounts []int
	names        nameList
	named        []slot // by the index of the name
	unnamed      slot
	keyPatterns  []*pattern
	keys         *subschemaSet // from propertyNames; nil if there is none

	// Lists.
	itemCounts []int
	items      []slot // the last is for every item from there on
	counted    bool   // contains counts the items that fit
}

// slot is a key or an index that the keywords of a set tell from the others.
type slot struct {
	id  int           // 0 for any other
	set *subschemaSet // nil if nothing is applied to the child
}

// setOf returns the one set for these subschemas, or nil if there are none.
func (s *Schema) setOf(subs conjunction) *subschemaSet {
	if len(subs) == 0 {
		return nil
	}
	subs = slices.SortedFunc(slices.Values(subs), func(a, b *subschema) int { return a.id - b.id })
	key := subs.key()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sets[key] == nil {
		s.sets[key] = &subschemaSet{id: len(s.sets), schema: s, subs: subs}
	}
	return s.sets[key]
}

// survey fills in the distinctions, when the first value reaches the set.
func (p *subschemaSet) survey() {
	var applied []*subschema
	seen := map[*subschema]bool{}
	for queue := slices.Clone(p.subs); len(queue) > 0; queue = queue[1:] {
		if sub := queue[0]; !seen[sub] {
			seen[sub], applied, queue = true, append(applied, sub), append(queue, sub.inPlace...)
		}
	}
	for _, sub := range p.subs {
		p.weight += sub.weight
	}
	for _, sub := range applied {
		p.surveyValue(sub)
	}
	p.surveyMembers(applied)
	p.surveyItems(applied)
	slices.Sort(p.bounds)
	if len(p.texts.names)+len(p.lengths)+len(p.patterns)+len(p.formats) == 0 && !p.content {
		p.anyString = ask(p, "")
	}
}

func (p *subschemaSet) surveyValue(sub *subschema) {
	c := sub.compiled
	members := slices.Concat(c.Enum, c.Constant)
	if sub.whole != nil {
		p.whole, members = true, slices.Concat(sub.whole.Enum, sub.whole.Constant)
	}
	for _, member := range members {
		switch member := member.(type) {
		case string:
			p.texts.add(member)
		case json.Number:
			bound, _ := member.Float64() // out of range gives an infinity, which keeps the order
			p.bounds = append(p.bounds, bound)
		}
	}
	p.lengths = withCounts(p.lengths, c.MinLength, c.MaxLength)
	if sub.pattern != nil {
		p.patterns = append(p.patterns, sub.pattern)
	}
	if check := formatCheck(c.Format); check != nil {
		p.formats = append(p.formats, check)
	}
	p.content = p.content || readsContent(c)
	p.bounds = append(p.bounds, numberBounds(c)...)
	if step := c.MultipleOf; step != nil {
		denominator := step.Denom().String()
		if step.Num().String() == "1" && strings.TrimRight(denominator, "0") == "1" {
			p.decimals = max(p.decimals, len(denominator)-1)
		} else {
			p.digits = true
		}
	}
}

func numberBounds(c *jsonschema.Schema) (bounds []float64) {
	for _, bound := range []*big.Rat{c.Minimum, c.ExclusiveMinimum, c.Maximum, c.ExclusiveMaximum} {
		if bound != nil {
			nearest, _ := bound.Float64()
			bounds = append(bounds, nearest)
		}
	}
	return bounds
}

// withCounts adds the bounds that are set, and keeps the list sorted.
func withCounts(counts []int, bounds ...int) []int {
	for _, bound := range bounds {
		if i, found := slices.BinarySearch(counts, bound); bound >= 0 && !found {
			counts = slices.Insert(counts, i, bound)
		}
	}
	return counts
}

func (p *subschemaSet) surveyMembers(applied []*subschema) {
	var keys, anyMember, unnamed conjunction
	for _, sub := range applied {
		p.memberCounts = withCounts(p.memberCounts, sub.compiled.MinProperties, sub.compiled.MaxProperties)
		keys, anyMember, unnamed = keys.with(sub.names), anyMember.with(sub.unevaluatedMembers), unnamed.with(sub.additional)
		for _, property := range sub.patterns {
			p.keyPatterns, anyMember = append(p.keyPatterns, property.pattern), anyMember.with(property.schema)
		}
	}
	p.keys, p.unnamed.set = p.schema.setOf(keys), p.schema.setOf(anyMember.with(unnamed...))
	for _, sub := range applied {
		for _, key := range sub.namedKeys() {
			if !p.names.add(key) {
				continue
			}
			subs := anyMember
			for _, sub := range applied {
				subs = subs.with(sub.forMember(key, func(*pattern) bool { return false })...)
			}
			p.named = append(p.named, slot{id: len(p.named) + 1, set: p.schema.setOf(subs)})
		}
	}
}

// namedKeys returns each key that a keyword of s names.
func (s *subschema) namedKeys() []string {
	c := s.compiled
	keys := slices.Concat(s.propertyNames(), c.Required, slices.Collect(maps.Keys(c.DependentSchemas)))
	for key, needed := range c.DependentRequired {
		keys = append(append(keys, key), needed...)
	}
	for key, dependency := range c.Dependencies {
		needed, _ := dependency.([]string)
		keys = append(append(keys, key), needed...)
	}
	return keys
}

func (p *subschemaSet) surveyItems(applied []*subschema) {
	longest := 0
	for _, sub := range applied {
		longest = max(longest, len(sub.prefix))
		p.itemCounts = withCounts(p.itemCounts, sub.compiled.MinItems, sub.compiled.MaxItems)
		p.counted = p.counted || sub.contains != nil
	}
	p.items = make([]slot, longest+1)
	for i := range p.items {
		var subs conjunction
		for _, sub := range applied {
			subs = subs.with(sub.forItem(i), sub.contains, sub.unevaluatedItems)
		}
		p.items[i] = slot{id: (i + 1) % len(p.items), set: p.schema.setOf(subs)}
	}
}
