package export

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// profiles are in the order of their first records, after those that have none left.
type profiles []store.ProfileUse

func allProfiles(t *store.Tx) profiles {
	all := profiles(t.ProfilesOf(t.Index.LookUp(index.All)))
	slices.SortFunc(all, func(a, b store.ProfileUse) int { return cmp.Compare(a.Records.Minimum(), b.Records.Minimum()) })
	var idle profiles
	for key := range t.DB.Rows(db.Profiles, nil) {
		if id := store.ProfileID(binary.BigEndian.Uint64(key)); len(all.withID(id)) == 0 {
			idle = append(idle, t.Use(id, roaring.New()))
		}
	}
	return append(idle, all...)
}

// asAt returns the profiles with the records of a selection that each had at its version.
func (p profiles) asAt(t *store.Tx, selection store.Selection) (then profiles, _ error) {
	// The index knows only the present profiles, and a recheck may have replaced those of the selection.
	revised := t.ChangedAfter(selection.Seen(), selection.Bitmap())
	for _, use := range p {
		use.Records = roaring.AndNot(roaring.And(use.Records, selection.Bitmap()), revised)
		then = append(then, use)
	}
	for number := range index.Members(revised) {
		r, err := t.Record(number, selection.Seen())
		if err != nil {
			return nil, err
		}
		for _, use := range then.withID(r.Judgement().Profile) {
			use.Records.AddInt(number)
		}
	}
	return then, nil
}

func (p profiles) where(wanted func(store.ProfileUse) bool) (found profiles) {
	for _, use := range p {
		if wanted(use) {
			found = append(found, use)
		}
	}
	return found
}

func (p profiles) withID(id store.ProfileID) profiles {
	return p.where(func(use store.ProfileUse) bool { return use.ID == id })
}

func (p profiles) ofSchema(number int) profiles {
	return p.where(func(use store.ProfileUse) bool { return use.SchemaNumber == number })
}

func (p profiles) judging(records *roaring.Bitmap) profiles {
	return p.where(func(use store.ProfileUse) bool { return use.Records.Intersects(records) })
}

func (p profiles) records() *roaring.Bitmap {
	records := roaring.New()
	for _, use := range p {
		records.Or(use.Records)
	}
	return records
}

// named returns the profiles that a filter's terms for schemas allow, and the rest of the filter. Here a name
// stands for every version of its schema, and outlasts its records: a daily job must not lose sight of either.
func (p profiles) named(where filter.Filter) (allowed profiles, rest filter.Filter) {
	allowed = p
	rest = where.Without(func(c filter.Condition) bool {
		if c.Field() != filter.Schema {
			return false
		}
		var named profiles
		for _, name := range c.Values {
			found := p.where(func(use store.ProfileUse) bool { return use.IsNamed(name) })
			if len(found) == 0 {
				return false // the store says what is wrong
			}
			named = append(named, found...)
		}
		allowed = allowed.where(func(use store.ProfileUse) bool { return len(named.ofSchema(use.SchemaNumber)) > 0 != c.Negated })
		return true
	})
	return allowed, rest
}

// versions keeps the first profile that has each text of a schema.
func (p profiles) versions() (distinct profiles) {
	for _, use := range p {
		if !slices.ContainsFunc(distinct, func(earlier store.ProfileUse) bool { return earlier.SameSchema(use.Profile) }) {
			distinct = append(distinct, use)
		}
	}
	return distinct
}

func (p profiles) compile() (schemas []*schema.Schema, _ error) {
	for _, use := range p {
		compiled, err := use.CompileSchema()
		if err != nil {
			return nil, err
		}
		schemas = append(schemas, compiled)
	}
	return schemas, nil
}

// checkOneSchema refuses profiles that could not share a table, as only the versions of one schema can.
func (p profiles) checkOneSchema() error {
	var names, terms []string
	for i, use := range p {
		if len(p[:i].ofSchema(use.SchemaNumber)) == 0 {
			names = append(names, use.SchemaName)
		}
	}
	if len(names) <= 1 {
		return nil
	}
	for _, name := range names {
		isNamesake := func(other string) bool { return other != name && filepath.Base(other) == filepath.Base(name) }
		if name != "" && !slices.ContainsFunc(names, isNamesake) {
			name = filepath.Base(name)
		}
		terms = append(terms, "--where '"+filter.Where(string(filter.Schema), cmp.Or(name, "none")).String()+"'")
	}
	return fmt.Errorf("these records have %d schemas, and a table holds one: export each by itself, with %s", len(terms), strings.Join(terms, " or "))
}
