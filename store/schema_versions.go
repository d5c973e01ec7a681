package store

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/origin"
)

// knownSchema is one schema in all of its versions. Only records of one schema are compared, and
// neither an edit of its file nor a move of its folder makes it another.
type knownSchema struct {
	Number int `json:"schema"`
	// Names are its files, or its bundled name.
	Names []location `json:"names"`
	// Versions are digests of its texts, the oldest first.
	Versions []uint64        `json:"versions"`
	Profiles []schemaProfile `json:"profiles"`
	// Expected is what is in force, by the file that gave it.
	Expected []givenExpectations `json:"expected,omitempty"`
	// Lists are the files of all the reference lists that it has had.
	Lists    []location `json:"lists,omitempty"`
	Learning Learning   `json:"learning,omitzero"`
}

// schemaProfile is a profile of a schema, with as much of it as is needed without compiling it.
type schemaProfile struct {
	ID ProfileID `json:"profile"`
	// Version is one of knownSchema.Versions.
	Version uint64 `json:"version"`
	Rerun   bool   `json:"rerun,omitempty"`
	// Unique and Locale say how it finds duplicates.
	Unique []string `json:"unique,omitempty"`
	Locale string   `json:"locale,omitempty"`

	schema *knownSchema
}

// rank returns a number that is greater for a newer version.
func (p *schemaProfile) rank() int { return slices.Index(p.schema.Versions, p.Version) }

// location is where a file was, both outright and from the store, since a project's folder may move.
type location struct {
	Path      string `json:"path"`
	FromStore string `json:"from_store,omitempty"`
}

// catalog is the schemas and profiles as one transaction sees them. One that only reads may add to
// it, to see what would follow, and nothing is then stored.
type catalog struct {
	tx *Tx
	// schemas is nil until it is needed.
	schemas  []*knownSchema
	profiles map[ProfileID]*schemaProfile
}

func (c *catalog) all() []*knownSchema {
	if c.schemas == nil {
		c.schemas, c.profiles = []*knownSchema{}, map[ProfileID]*schemaProfile{}
		for _, row := range c.tx.DB.Rows(db.Schemas, nil) {
			known := new(db.Decode[knownSchema](c.tx.DB, row))
			c.schemas = append(c.schemas, known)
			for _, p := range known.Profiles {
				c.note(p, known)
			}
		}
	}
	return c.schemas
}

func (c *catalog) note(p schemaProfile, known *knownSchema) {
	p.schema = known
	c.profiles[p.ID] = &p
}

// profile fails the transaction for one that is not stored.
func (c *catalog) profile(id ProfileID) *schemaProfile {
	c.all()
	if c.profiles[id] == nil {
		c.tx.DB.Fail(c.tx.DB.Damaged("the schema of a batch is missing"))
		return &schemaProfile{schema: &knownSchema{}}
	}
	return c.profiles[id]
}

func (c *catalog) schemaOf(r *Record) *knownSchema { return c.profile(r.Judgement().Profile).schema }

func (c *catalog) save(known *knownSchema) {
	if c.tx.DB.Writable() {
		c.tx.DB.Put(db.Schemas, db.Key(known.Number), db.EncodeJSON(known))
	}
}

func (c *catalog) locate(path string) location {
	if !filepath.IsAbs(path) {
		return location{Path: path} // a bundled name, or none
	}
	fromStore, _ := filepath.Rel(filepath.Dir(c.tx.DB.File().Path), db.RealPath(path)) // there is none across volumes
	return location{path, fromStore}
}

// pathNow returns where a file is today: beside the store as it was, or else where it was.
func (c *catalog) pathNow(l location) string {
	if l.FromStore == "" {
		return l.Path
	}
	beside := filepath.Join(filepath.Dir(c.tx.DB.File().Path), l.FromStore)
	if _, err := os.Stat(beside); err != nil || db.RealPath(beside) == db.RealPath(l.Path) {
		return l.Path
	}
	return beside
}

func (c *catalog) isAt(l location, path string) bool {
	now := c.pathNow(l)
	return now == path || filepath.IsAbs(now) && filepath.IsAbs(path) && db.RealPath(now) == db.RealPath(path)
}

func versionOf(p *Profile) uint64 { return xxhash.Sum64(db.EncodeJSON(p.Schema)) }

// schemaFor returns the schema that a profile has, and adds it, or its version, if that is new.
// replaces means that the profile is for records which the store has, or for their documents.
func (c *catalog) schemaFor(p *Profile, replaces bool) *knownSchema {
	version := versionOf(p)
	i := slices.IndexFunc(c.all(), func(s *knownSchema) bool { return slices.Contains(s.Versions, version) })
	isNewVersion := i < 0
	var known *knownSchema
	if isNewVersion {
		known = c.addVersion(p, replaces)
	} else {
		known = c.schemas[i]
	}
	isNewName := !slices.ContainsFunc(known.Names, func(l location) bool { return l.Path == p.SchemaName })
	if isNewName {
		known.Names = append(known.Names, c.locate(p.SchemaName))
	}
	if isNewVersion || isNewName {
		c.save(known)
	}
	return known
}

// addVersion adds a new text to the schema that has its name, or else to the one whose fields show it to be
// a version, or else as a new schema. For a text that replaces another, one shared field is enough.
func (c *catalog) addVersion(p *Profile, replaces bool) *knownSchema {
	for _, known := range c.all() {
		if p.SchemaName != "" && slices.ContainsFunc(known.Names, func(l location) bool { return c.isAt(l, p.SchemaName) }) {
			known.Versions = append(known.Versions, versionOf(p))
			return known
		}
	}
	best, likeness := c.mostLike(p, replaces)
	switch {
	case best == nil:
		best = &knownSchema{Number: len(c.schemas) + 1, Versions: []uint64{versionOf(p)}}
		c.schemas = append(c.schemas, best)
	case likeness.OnlyAdds() && likeness.IsFirstSmaller: // the wider file was loaded first
		best.Versions = slices.Insert(best.Versions, len(best.Versions)-1, versionOf(p))
	default:
		best.Versions = append(best.Versions, versionOf(p))
	}
	return best
}

func (c *catalog) mostLike(p *Profile, replaces bool) (best *knownSchema, closest document.Likeness) {
	if len(c.all()) == 0 {
		return nil, closest
	}
	compiled, _ := p.CompileSchema() // whoever judges by it reports an error
	for _, known := range c.all() {
		latest := c.latestVersion(known)
		if compiled == nil || latest == nil {
			continue
		}
		likeness := document.LikenessOf(compiled.Root(), latest.Root())
		isVersion := slices.ContainsFunc(known.Names, func(l location) bool { return likeness.IsVersion(l.Path, p.SchemaName) })
		if (replaces || isVersion) && likeness.Shared > closest.Shared {
			best, closest = known, likeness
		}
	}
	return best, closest
}

// latestVersion returns nil for a schema that has judged nothing yet, or that this release cannot compile.
func (c *catalog) latestVersion(known *knownSchema) *schema.Schema {
	if len(known.Profiles) == 0 {
		return nil
	}
	latest := slices.MaxFunc(known.Profiles, func(a, b schemaProfile) int { return c.profiles[a.ID].rank() - c.profiles[b.ID].rank() })
	compiled, _ := c.tx.Profile(latest.ID).CompileSchema()
	return compiled
}

// latestNamed returns the version of a schema that last judged records under one of its names. It is nil if there is none that compiles.
func (c *catalog) latestNamed(known *knownSchema, name string) *schema.Schema {
	for _, stored := range slices.Backward(known.Profiles) {
		if p := c.tx.Profile(stored.ID); p.SchemaName == name {
			compiled, _ := p.CompileSchema()
			return compiled
		}
	}
	return nil
}

// add takes in a profile that the store does not have.
func (c *catalog) add(id ProfileID, p *Profile) {
	known := c.schemaFor(p, p.Rerun)
	added := schemaProfile{ID: id, Version: versionOf(p), Rerun: p.Rerun}
	if len(p.Settings.Expect.Unique) > 0 {
		added.Unique, added.Locale = p.Settings.Expect.Unique, p.Settings.Locale
		// A record that was loaded before a key was asked for can still be the first to have it.
		if !slices.ContainsFunc(known.Profiles, func(old schemaProfile) bool { return old.uniqueRuleName() == added.uniqueRuleName() }) {
			c.tx.pending.unfiled.Or(c.recordsOf(func(p *schemaProfile) bool { return p.schema == known }))
		}
	}
	known.Profiles = append(known.Profiles, added)
	c.note(added, known)
	c.save(known)
}

// recordsOf returns the records that the wanted profiles judged.
func (c *catalog) recordsOf(wanted func(*schemaProfile) bool) *roaring.Bitmap {
	records := roaring.New()
	c.all()
	for id, p := range c.profiles {
		if wanted(p) {
			records.Or(c.tx.Index.LookUp(id.term()))
		}
	}
	return records
}

// engine returns that of a stored profile. One that does not compile fails the transaction, and gives nil.
func (c *catalog) engine(id ProfileID) *engine.Engine {
	if cached, found := c.tx.store.engines.Load(id); found {
		return cached.(*engine.Engine)
	}
	compiled, err := c.tx.store.compile(id, c.tx.Profile(id))
	c.tx.DB.Fail(err)
	return compiled
}

// PutProfile stores a profile, unless it is there with all its fixes: a purge may have taken some.
func (t *Tx) PutProfile(p Profile) {
	origin.Protect(t.DB, p.Files)
	id, row := p.ID(), db.EncodeJSON(p)
	stored := t.DB.Get(db.Profiles, id.rowKey())
	if !slices.Equal(stored, row) {
		t.DB.Put(db.Profiles, id.rowKey(), row)
	}
	if stored == nil {
		t.catalog.add(id, &p)
	}
}

// WithSchemaOf returns the records that have a profile's schema, in any version.
func (t *Tx) WithSchemaOf(p Profile) *roaring.Bitmap {
	known := t.catalog.schemaFor(&p, p.Rerun)
	return t.catalog.recordsOf(func(other *schemaProfile) bool { return other.schema == known })
}

// SchemaPath returns the name that the schema of a stored profile has today, after any move of the project.
func (t *Tx) SchemaPath(id ProfileID, p Profile) string {
	for _, l := range t.catalog.profile(id).schema.Names {
		if l.Path == p.SchemaName {
			return t.catalog.pathNow(l)
		}
	}
	return p.SchemaName
}
