package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/index"
)

// uniqueRuleName tells apart the ways in which a schema's profiles find duplicates. It is "" for one that does not.
func (p *schemaProfile) uniqueRuleName() string {
	if len(p.Unique) == 0 {
		return ""
	}
	return fmt.Sprintf("%q %q", p.Unique, p.Locale)
}

// uniqueRule is one of those ways. It gives a record a key, which no other document may have.
type uniqueRule struct {
	// prefix sets the rule's keys apart from those of any other, in any schema.
	prefix string
	paths  []tree.Path
	rules  agree.Rules
}

// uniqueRules is what it takes to find the keys of one profile's records, away from the transaction.
type uniqueRules struct {
	// all are those of its schema, since a record that was loaded before a rule was can still be the first
	// to have a key. own is the index of the profile's, or -1.
	all []uniqueRule
	own int
	// members are the keys at the top of a value under which their paths lie, or nil if they may lie anywhere.
	members []string
	shape   *schema.Shape
}

// duplicates finds the records that have the unique values of an earlier document.
type duplicates struct {
	*Tx
	byProfile map[ProfileID]*uniqueRules
}

// newDuplicates also returns the records whose schemas have a rule.
func (t *Tx) newDuplicates() (*duplicates, *roaring.Bitmap) {
	d := &duplicates{Tx: t, byProfile: map[ProfileID]*uniqueRules{}}
	for _, known := range t.catalog.all() {
		var names []string
		var all []uniqueRule
		for _, p := range known.Profiles {
			name := p.uniqueRuleName()
			if name == "" || slices.Contains(names, name) {
				continue
			}
			rules, err := agree.NewRules(p.Locale, nil)
			t.DB.Fail(err)
			rule := uniqueRule{prefix: fmt.Sprint(known.Number, name), rules: rules}
			for _, path := range p.Unique {
				rule.paths = append(rule.paths, tree.Path(path))
			}
			names, all = append(names, name), append(all, rule)
		}
		if all == nil {
			continue
		}
		members := topMembers(all)
		for _, p := range known.Profiles {
			d.byProfile[p.ID] = &uniqueRules{all: all, own: slices.Index(names, p.uniqueRuleName()), members: members}
		}
	}
	return d, t.catalog.recordsOf(func(p *schemaProfile) bool { return d.byProfile[p.ID] != nil })
}

func topMembers(rules []uniqueRule) (members []string) {
	for _, rule := range rules {
		for _, path := range rule.paths {
			steps := path.Steps()
			if len(steps) == 0 || steps[0] == tree.Wildcard {
				return nil
			}
			members = append(members, steps[0])
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// keysOf returns a record's key under each rule, which is "" where it lacks a value. One that is not valid has none.
func (u *uniqueRules) keysOf(r *Record) []string {
	if u == nil || len(r.Faults) > 0 || r.Edit == nil && r.Result.Verdict == engine.Reject {
		return nil
	}
	text, err := r.valueText()
	if err != nil {
		return nil
	}
	value, keys := u.parse(tree.RawOf(text)), make([]string, len(u.all))
	for i, rule := range u.all {
		if key, ok := rule.rules.UniqueKey(&value, rule.paths, u.shape); ok {
			keys[i] = rule.prefix + key
		}
	}
	return keys
}

// parse leaves out the members that no rule reads, which are most of a value.
func (u *uniqueRules) parse(value tree.Raw) tree.Node {
	if u.members == nil || value.Kind() != tree.Object {
		return value.Node()
	}
	root := tree.Node{Kind: tree.Object, Children: make([]tree.Node, 0, len(u.members))}
	for key, member := range value.Children() {
		if slices.Contains(u.members, key) {
			child := member.Node()
			child.Key = key
			root.Children = append(root.Children, child)
		}
		if len(root.Children) == len(u.members) {
			break
		}
	}
	return root
}

// keyedRecord is a record with its keys. The zero keyedRecord stands for one that cannot be read.
type keyedRecord struct {
	*Record
	rules *uniqueRules
	keys  []string
}

// rulesOf returns nil for a record whose schema has none.
func (d *duplicates) rulesOf(r *Record) *uniqueRules {
	rules := d.byProfile[r.Judgement().Profile]
	if rules != nil && rules.shape == nil {
		rules.shape = d.AnswerOf(r).Shape
	}
	return rules
}

// withKeys finds the keys of records on every core.
func (d *duplicates) withKeys(records []*Record) []keyedRecord {
	keyed := make([]keyedRecord, len(records))
	for i, r := range records {
		keyed[i] = keyedRecord{Record: r, rules: d.rulesOf(r)}
	}
	d.DB.Fail(inParallel(d.ctx, len(keyed), func(i int) error {
		keyed[i].keys = keyed[i].rules.keysOf(keyed[i].Record)
		return nil
	}))
	return keyed
}

func appendEntries(entries []index.Entry, records []keyedRecord) []index.Entry {
	for _, r := range records {
		for _, key := range r.keys {
			if key != "" {
				entries = append(entries, index.HashOf(key).Entry(r.Number))
			}
		}
	}
	return entries
}

// fileAll files records under their keys, and checks none of them.
func (d *duplicates) fileAll(records *roaring.Bitmap) {
	const entriesAtOnce = 1 << 20
	var entries []index.Entry
	for chunk := range d.inChunks(records, withoutSource) {
		entries = appendEntries(entries, d.withKeys(chunk))
		if len(entries) >= entriesAtOnce {
			d.Index.File(index.Uniques, entries)
			entries = nil
		}
	}
	d.Index.File(index.Uniques, entries)
}

// checkDuplicates applies unique to the changed records, and to the later ones that have or had their keys.
func (c *crossCheck) checkDuplicates() error {
	d, withRules := c.newDuplicates()
	if len(d.byProfile) == 0 {
		return nil
	}
	unchecked := roaring.Or(c.changed, c.withDependants())
	// A duplicate that is rechecked under a schema with no rule must lose its doubt.
	related := c.Index.LookUp(index.Related)
	unchecked.And(roaring.Or(withRules, related))
	// A discarded record has no key, so all that it can do is lose its doubt.
	discarded := c.InState(StateDiscarded)
	unchecked.AndNot(roaring.AndNot(discarded, roaring.AndNot(related, c.noOriginal)))
	d.fileAll(roaring.AndNot(c.unfiled, unchecked))
	for chunk := range c.inChunks(unchecked, withoutSource) {
		d.check(chunk, unchecked, discarded)
	}
	return nil
}

// check applies unique to a chunk. Where one of its records is the first with a key, it adds the later ones to unchecked.
func (d *duplicates) check(chunk []*Record, unchecked, discarded *roaring.Bitmap) {
	records, known := d.withKeys(chunk), make(map[int]*keyedRecord, len(chunk))
	for i := range records {
		known[records[i].Number] = &records[i]
	}
	shared := d.Index.File(index.Uniques, appendEntries(nil, records))
	read := func(number int) *keyedRecord {
		if known[number] == nil {
			known[number] = d.readWithKeys(number)
		}
		return known[number]
	}
	firsts, originals := map[string]*keyedRecord{}, map[int]int{}
	var passed []*Record
	for i := range records {
		r := &records[i]
		for rule, key := range r.keys {
			sharers := shared[index.HashOf(key)]
			// A superseded answer is no duplicate, so it matters only to later records.
			if key == "" || sharers == nil || r.SupersededBy != 0 && r.Number == sharers[len(sharers)-1] {
				continue
			}
			if _, sought := firsts[key]; !sought {
				firsts[key] = firstHolder(key, sharers, discarded, read)
			}
			switch first := firsts[key]; {
			case first == r:
				passed = append(passed, d.markLater(sharers, r.Number, chunk, unchecked)...)
			case first != nil && rule == r.rules.own && r.isDuplicateOf(first):
				originals[r.Number] = first.Number
			}
		}
	}
	d.relate(chunk, func(r *Record, l *relation) {
		l.original, l.duplicateDoubt = originals[r.Number], nil
		if l.original != 0 {
			rules := known[r.Number].rules
			l.duplicateDoubt = []engine.Doubt{rules.all[rules.own].doubt(l.original)}
		}
	})
	if len(passed) > 0 {
		slices.SortFunc(passed, func(a, b *Record) int { return a.Number - b.Number })
		d.check(slices.CompactFunc(passed, func(a, b *Record) bool { return a.Number == b.Number }), unchecked, discarded)
	}
}

func (d *duplicates) readWithKeys(number int) *keyedRecord {
	r := d.readSome(number, withoutSource)
	if r == nil {
		return &keyedRecord{}
	}
	rules := d.rulesOf(r)
	return &keyedRecord{r, rules, rules.keysOf(r)}
}

// markLater adds to unchecked the sharers that come after a first holder. It returns those of them that
// the chunks have already passed.
func (d *duplicates) markLater(sharers []int, first int, chunk []*Record, unchecked *roaring.Bitmap) (passed []*Record) {
	for _, number := range sharers {
		if number <= first || !unchecked.CheckedAdd(uint32(number)) || number > chunk[len(chunk)-1].Number {
			continue
		}
		if r := d.readSome(number, withoutSource); r != nil {
			passed = append(passed, r)
		}
	}
	return passed
}

// firstHolder returns the first of sharers whose document has a key, or nil.
func firstHolder(key string, sharers []int, discarded *roaring.Bitmap, read func(number int) *keyedRecord) *keyedRecord {
	for _, number := range sharers {
		if discarded.ContainsInt(number) {
			continue
		}
		// The key of an answer that lost is not its document's, unless the winner has it too.
		r := read(number)
		if slices.Contains(r.keys, key) && (r.SupersededBy == 0 || slices.Contains(read(r.SupersededBy).keys, key)) {
			return r
		}
	}
	return nil
}

func (r *keyedRecord) isDuplicateOf(first *keyedRecord) bool {
	return r.Number > first.Number && r.State != StateDiscarded && r.SupersededBy == 0 && r.Document() != first.Document()
}

func (u *uniqueRule) doubt(original int) engine.Doubt {
	names := make([]string, len(u.paths))
	for i, path := range u.paths {
		names[i] = string(path)
	}
	message := fmt.Sprintf("record %d has the same %s", original, strings.Join(names, " and "))
	return engine.Doubt{Kind: expect.Duplicate, Path: u.paths[0].BeforeWildcard(), Message: message}
}
