package store

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/internal/db"
)

// family is the profiles that count as one schema when records are compared: those that have the
// schema's name or its content. So neither an edit of the schema nor a move of its folder parts them.
type family struct {
	Number  int      `json:"family"`
	Names   []string `json:"names"`
	Schemas []uint64 `json:"schemas"`
	Members []member `json:"profiles"`
	// Spelling is the keySpelling under which its records were filed.
	Spelling uint64 `json:"spelling,omitempty"`
}

// member is a profile, with as much of its settings as it takes to compare records.
type member struct {
	Profile ProfileID `json:"profile"`
	Agree   []string  `json:"agree,omitempty"`
	Unique  []string  `json:"unique,omitempty"`
	Locale  string    `json:"locale,omitempty"`
	// Exact is all that the comparison needs of the schema.
	Exact []string `json:"exact,omitempty"`
}

// comparer compares the records of one profile with those of its family.
type comparer struct {
	family *family
	// agree is nil if the profile does not ask its answers to agree. Its family's may.
	agree        *expect.Set
	familyAgrees bool
	// unique is the profile's own key, or nil. familyKeys are all of the family's: a record that was
	// loaded before a key was asked for can still be the first to have it.
	unique     *uniqueKey
	familyKeys []*uniqueKey
}

// uniqueKey is one choice of paths, and of the locale that their values are read in.
type uniqueKey struct {
	*expect.Set
	name string
}

func (m *member) keyName() string {
	return fmt.Sprintf("%q %q", slices.Concat(m.Unique, m.Exact), m.Locale)
}

// asksMore reports whether a profile compares records in a way that none of the family has.
func (f *family) asksMore(m *member) bool {
	newAgree := len(m.Agree) > 0 && !slices.ContainsFunc(f.Members, func(old member) bool { return len(old.Agree) > 0 })
	newKey := len(m.Unique) > 0 && !slices.ContainsFunc(f.Members, func(old member) bool { return old.keyName() == m.keyName() })
	return newAgree || newKey
}

func (t *Tx) loadFamilies() []*family {
	if t.families == nil {
		t.families = []*family{}
		for _, row := range t.Rows(db.Families, nil) {
			t.families = append(t.families, new(db.Decode[family](t.Tx, row)))
		}
	}
	return t.families
}

// joinFamily finds a profile its family, or founds one. The caller stores the family.
func (t *Tx) joinFamily(id ProfileID, p *Profile) *family {
	families, digest := t.loadFamilies(), xxhash.Sum64(db.EncodeJSON(p.Schema))
	i := slices.IndexFunc(families, func(f *family) bool { return p.SchemaName != "" && slices.Contains(f.Names, p.SchemaName) })
	if i < 0 {
		i = slices.IndexFunc(families, func(f *family) bool { return slices.Contains(f.Schemas, digest) })
	}
	if i < 0 {
		i, t.families = len(families), append(t.families, &family{Number: len(families) + 1})
	}
	f, m := t.families[i], member{Profile: id, Agree: p.Settings.Expect.Agree, Unique: p.Settings.Expect.Unique, Locale: p.Settings.Locale}
	if len(m.Agree)+len(m.Unique) > 0 {
		judge, err := p.Compile()
		if t.Fail(err); err == nil {
			m.Exact = judge.Expectations().Exact()
		}
	}
	if f.asksMore(&m) {
		t.unsettleFamily(f)
	}
	if !slices.Contains(f.Names, p.SchemaName) {
		f.Names = append(f.Names, p.SchemaName)
	}
	if !slices.Contains(f.Schemas, digest) {
		f.Schemas = append(f.Schemas, digest)
	}
	if f.Spelling == 0 && len(m.Unique) > 0 {
		f.Spelling = keySpelling()
	}
	f.Members = append(f.Members, m)
	return f
}

// comparers returns those of the profiles whose families compare records at all.
func (t *Tx) comparers() map[ProfileID]*comparer {
	comparers := map[ProfileID]*comparer{}
	for _, f := range t.loadFamilies() {
		var keys []*uniqueKey
		own, agrees := make([]comparer, len(f.Members)), false
		for i, m := range f.Members {
			if len(m.Agree)+len(m.Unique) == 0 {
				continue
			}
			set, err := expect.Compile(expect.Expectations{Agree: m.Agree, Unique: m.Unique}, nil, m.Locale)
			if t.Fail(err); err != nil {
				return nil
			}
			if set.CompareExactly(m.Exact); len(m.Agree) > 0 {
				own[i].agree, agrees = set, true
			}
			if len(m.Unique) > 0 {
				known := slices.IndexFunc(keys, func(key *uniqueKey) bool { return key.name == m.keyName() })
				if known < 0 {
					known, keys = len(keys), append(keys, &uniqueKey{set, m.keyName()})
				}
				own[i].unique = keys[known]
			}
		}
		for i := 0; i < len(own) && (agrees || len(keys) > 0); i++ {
			own[i].family, own[i].familyAgrees, own[i].familyKeys = f, agrees, keys
			comparers[f.Members[i].Profile] = &own[i]
		}
	}
	return comparers
}

// familyOf returns the number of a profile's family.
func (t *Tx) familyOf(id ProfileID) int {
	for _, f := range t.loadFamilies() {
		if slices.ContainsFunc(f.Members, func(m member) bool { return m.Profile == id }) {
			return f.Number
		}
	}
	return 0
}

// comparesAlike reports whether two profiles are of one family, and compare their records in one way.
func (t *Tx) comparesAlike(a, b ProfileID) bool {
	for _, f := range t.loadFamilies() {
		i := slices.IndexFunc(f.Members, func(m member) bool { return m.Profile == a })
		j := slices.IndexFunc(f.Members, func(m member) bool { return m.Profile == b })
		if i >= 0 && j >= 0 {
			renamed := f.Members[i]
			renamed.Profile = b
			return bytes.Equal(db.EncodeJSON(renamed), db.EncodeJSON(f.Members[j]))
		}
	}
	return false
}

func (t *Tx) putFamily(f *family) { t.Put(db.Families, db.Key(f.Number), db.EncodeJSON(f)) }

func (t *Tx) unsettleFamily(f *family) {
	for _, m := range f.Members {
		t.unsettle(t.Index.LookUp(m.Profile.term()))
	}
}

// keySpelling is a digest of how this release spells the keys of some values of each sort.
var keySpelling = sync.OnceValue(func() uint64 {
	set, _ := expect.Compile(expect.Expectations{Unique: []string{"/a", "/b"}}, nil, "") // these paths are sound
	key, _ := set.UniqueKey(Tree([]byte(`{"a":"Zoë & Söhne, Ltd.","b":["INV-007","$1,234.50",-12.50,"14 Aug 2026","2026-08-15",true,{"c":"東京"}]}`)))
	return xxhash.Sum64String(key)
})

// refileIfRespelt has the records of a family filed anew if another release filed them under other keys.
func (t *Tx) refileIfRespelt() {
	for _, f := range t.loadFamilies() {
		hasKeys := slices.ContainsFunc(f.Members, func(m member) bool { return len(m.Unique) > 0 })
		if hasKeys && f.Spelling != keySpelling() {
			t.unsettleFamily(f)
			if f.Spelling = keySpelling(); t.preview == nil {
				t.putFamily(f)
			}
		}
	}
}
