package store

import (
	"fmt"
	"maps"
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

// uniqueKeyName tells apart the ways in which a schema's profiles find duplicates. It is "" for one that does not.
func (p *schemaProfile) uniqueKeyName() string {
	if len(p.Unique) == 0 {
		return ""
	}
	return fmt.Sprintf("%q %q", p.Unique, p.Locale)
}

// uniqueKey is one of those ways.
type uniqueKey struct {
	// prefix sets the key's values apart from those of any other, in any schema.
	prefix string
	paths  []tree.Path
	rules  agree.Rules
}

// keyring is what it takes to find the keys of one profile's records, away from the transaction.
type keyring struct {
	// own is the profile's key, or nil. all are those of its schema, since a record that was loaded
	// before a key was asked for can still be the first to have it.
	own   *uniqueKey
	all   []*uniqueKey
	shape *schema.Shape
}

// duplicates finds the records that have the unique values of an earlier document.
type duplicates struct {
	*Tx
	keyrings map[ProfileID]*keyring
}

// newDuplicates also returns the records whose schemas have a unique key.
func (t *Tx) newDuplicates() (*duplicates, *roaring.Bitmap) {
	d := &duplicates{Tx: t, keyrings: map[ProfileID]*keyring{}}
	for _, known := range t.catalog.all() {
		byName := map[string]*uniqueKey{}
		for _, p := range known.Profiles {
			if name := p.uniqueKeyName(); name != "" && byName[name] == nil {
				rules, err := agree.NewRules(p.Locale, nil)
				t.DB.Fail(err)
				byName[name] = &uniqueKey{prefix: fmt.Sprint(known.Number, name), rules: rules}
				for _, path := range p.Unique {
					byName[name].paths = append(byName[name].paths, tree.Path(path))
				}
			}
		}
		all := slices.Collect(maps.Values(byName))
		for i := 0; i < len(known.Profiles) && len(all) > 0; i++ {
			d.keyrings[known.Profiles[i].ID] = &keyring{own: byName[known.Profiles[i].uniqueKeyName()], all: all}
		}
	}
	return d, t.catalog.recordsOf(func(p *schemaProfile) bool { return d.keyrings[p.ID] != nil })
}

// keyed is a record with the values of each key for which it has them all.
type keyed struct {
	*Record
	keyring *keyring
	keys    map[*uniqueKey]string
}

func (k *keyed) has(values string) bool {
	return slices.Contains(slices.Collect(maps.Values(k.keys)), values)
}

func (k *keyed) findKeys() {
	if k.keyring == nil {
		return
	}
	value := k.validValue()
	for i := 0; i < len(k.keyring.all) && value != nil; i++ {
		key := k.keyring.all[i]
		if values, ok := key.rules.UniqueKey(value, key.paths, k.keyring.shape); ok {
			k.keys[key] = key.prefix + values
		}
	}
}

// keysOf finds the keys of records on every core.
func (d *duplicates) keysOf(records ...*Record) []*keyed {
	all := make([]*keyed, len(records))
	for i, r := range records {
		all[i] = &keyed{Record: r, keyring: d.keyrings[r.Judgement().Profile], keys: map[*uniqueKey]string{}}
		if ring := all[i].keyring; ring != nil && ring.shape == nil {
			ring.shape = d.AnswerOf(r).Shape
		}
	}
	d.DB.Fail(inParallel(d.ctx, len(all), func(i int) error {
		all[i].findKeys()
		return nil
	}))
	return all
}

// file files records under their keys, and returns all the records that are under those.
func (d *duplicates) file(records []*keyed) map[index.Hash][]int {
	var hashes []index.Hash
	for _, k := range records {
		for _, values := range k.keys {
			hashes = append(hashes, index.HashOf(values))
		}
	}
	filed := d.Index.Find(index.Uniques, hashes, index.Unlimited)
	var missing []index.Entry
	for _, k := range records {
		for _, values := range k.keys {
			hash := index.HashOf(values)
			if at, found := slices.BinarySearch(filed[hash], k.Number); !found {
				filed[hash], missing = slices.Insert(filed[hash], at, k.Number), append(missing, hash.Entry(k.Number))
			}
		}
	}
	d.Index.AddHashes(index.Uniques, missing)
	return filed
}

// checkDuplicates applies unique to the changed records, and to the later ones that have or had their keys.
func (c *crossCheck) checkDuplicates() error {
	d, withKeys := c.newDuplicates()
	if len(d.keyrings) == 0 {
		return nil
	}
	// A duplicate that is rechecked under a schema with no key must lose its doubt.
	withKeys.Or(c.Index.LookUp(index.Related))
	unchecked := roaring.FastOr(c.changed, c.unfiled, c.withDependants())
	unchecked.And(withKeys)
	for chunk := range c.inChunks(unchecked) {
		d.check(chunk, unchecked)
	}
	return nil
}

// check applies unique to a chunk. Where one of its records is the first with a key, it adds the later ones to unchecked.
func (d *duplicates) check(chunk []*Record, unchecked *roaring.Bitmap) {
	records, known := d.keysOf(chunk...), map[int]*keyed{}
	for _, k := range records {
		known[k.Number] = k
	}
	filed, firsts, originals := d.file(records), map[string]*keyed{}, map[int]int{}
	read := func(number int) *keyed {
		if r := known[number]; r == nil {
			known[number] = &keyed{}
			if r := d.read(number); r != nil {
				known[number] = d.keysOf(r)[0]
			}
		}
		return known[number]
	}
	var between []*Record
	for _, k := range records {
		for key, values := range k.keys {
			sharers := filed[index.HashOf(values)]
			if _, sought := firsts[values]; !sought && len(sharers) > 1 {
				firsts[values] = firstHolder(values, sharers, read)
			}
			switch first := firsts[values]; {
			case first == nil:
			case first == k:
				between = append(between, d.markLater(sharers, k.Number, chunk, unchecked)...)
			case key == k.keyring.own && k.isDuplicateOf(first):
				originals[k.Number] = first.Number
			}
		}
	}
	d.relate(chunk, func(r *Record, l *relation) {
		l.original, l.duplicateDoubt = originals[r.Number], nil
		if l.original != 0 {
			l.duplicateDoubt = []engine.Doubt{known[r.Number].keyring.own.doubt(l.original)}
		}
	})
	if len(between) > 0 {
		slices.SortFunc(between, func(a, b *Record) int { return a.Number - b.Number })
		d.check(slices.CompactFunc(between, func(a, b *Record) bool { return a.Number == b.Number }), unchecked)
	}
}

// markLater adds to unchecked the sharers that come after a first holder. It returns those of them that
// the chunks have already passed.
func (d *duplicates) markLater(sharers []int, first int, chunk []*Record, unchecked *roaring.Bitmap) (passed []*Record) {
	for _, number := range sharers {
		if number <= first || !unchecked.CheckedAdd(uint32(number)) || number > chunk[len(chunk)-1].Number {
			continue
		}
		if r := d.read(number); r != nil {
			passed = append(passed, r)
		}
	}
	return passed
}

// firstHolder returns the first of sharers whose document has some values, or nil.
func firstHolder(values string, sharers []int, read func(number int) *keyed) *keyed {
	for _, number := range sharers {
		// The key of an answer that lost is not its document's, unless the winner has it too.
		if k := read(number); k.has(values) && k.State != StateDiscarded && (k.SupersededBy == 0 || read(k.SupersededBy).has(values)) {
			return k
		}
	}
	return nil
}

func (k *keyed) isDuplicateOf(first *keyed) bool {
	return k.Number > first.Number && k.State != StateDiscarded && k.SupersededBy == 0 && k.Document() != first.Document()
}

func (k *uniqueKey) doubt(original int) engine.Doubt {
	names := make([]string, len(k.paths))
	for i, path := range k.paths {
		names[i] = string(path)
	}
	message := fmt.Sprintf("record %d has the same %s", original, strings.Join(names, " and "))
	return engine.Doubt{Kind: expect.Duplicate, Path: k.paths[0].BeforeWildcard(), Message: message}
}
