package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Profile is the schema and settings under which records are judged.
type Profile struct {
	// SchemaName is the schema's path or bundled name, the key of its settings in seam.toml.
	SchemaName string `json:"schema_name,omitempty"`
	// Schema is nil if only syntax is judged.
	Schema   *schema.Source  `json:"schema,omitempty"`
	Settings engine.Settings `json:"settings"`
	// Rerun declares that its records answer the documents that have their ids.
	Rerun bool `json:"rerun,omitempty"`
	// Files are those that the user gave with it, which no export may replace. They are no part of its identity.
	Files []string `json:"-"`
}

// ProfileOf returns a setup as it is stored.
func ProfileOf(setup schemas.Setup) Profile {
	profile := Profile{SchemaName: setup.Name, Settings: setup.Settings, Files: setup.Files}
	if setup.Schema != nil {
		profile.Schema = new(setup.Schema.Source())
	}
	return profile
}

// ProfileID is a digest of a profile, so a plan can name one that is not stored yet.
type ProfileID int64

// ID returns the digest under which the profile is stored.
func (p Profile) ID() ProfileID { return ProfileID(xxhash.Sum64(db.EncodeJSON(p)) >> 1) }

func (id ProfileID) rowKey() []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

func (id ProfileID) term() index.Term {
	return index.Of(index.FieldProfile, strconv.FormatInt(int64(id), 10))
}

// SameSchema reports whether two profiles have one schema, whatever its name.
func (p Profile) SameSchema(other Profile) bool {
	return bytes.Equal(db.EncodeJSON(p.Schema), db.EncodeJSON(other.Schema))
}

// CompileSchema gives nil where there is no schema.
func (p Profile) CompileSchema() (*schema.Schema, error) {
	if p.Schema == nil {
		return nil, nil
	}
	compiled, err := p.Schema.Compile()
	if err != nil {
		return nil, fmt.Errorf("schema %s: %w", p.SchemaName, err)
	}
	return compiled, nil
}

// Compile returns the engine that judges by the profile. It reads the reference lists, so that work which is
// about to judge stops at one that cannot be read.
func (p Profile) Compile() (*engine.Engine, error) {
	compiled, err := p.engine()
	if err != nil {
		return nil, err
	}
	return compiled, compiled.Expectations().ReadLists()
}

// engine leaves each reference list until a record needs it.
func (p Profile) engine() (*engine.Engine, error) {
	compiled, err := p.CompileSchema()
	if err != nil {
		return nil, err
	}
	return engine.New(compiled, p.Settings)
}

// Profile reads a stored profile.
func (t *Tx) Profile(id ProfileID) Profile {
	row := t.DB.Get(db.Profiles, id.rowKey())
	if row == nil {
		t.DB.Fail(t.DB.Damaged("the schema of a batch is missing"))
	}
	return t.withLists(db.Decode[Profile](t.DB, row))
}

// ProfileUse is a profile with the records that it judged.
type ProfileUse struct {
	Profile
	ID ProfileID
	// SchemaNumber is the same for the versions of one schema.
	SchemaNumber int
	Records      *roaring.Bitmap
}

// Use returns a stored profile with some of its records.
func (t *Tx) Use(id ProfileID, records *roaring.Bitmap) ProfileUse {
	return ProfileUse{t.Profile(id), id, t.catalog.profile(id).schema.Number, records}
}

// ProfilesOf returns the profiles that judged any of records.
func (t *Tx) ProfilesOf(records *roaring.Bitmap) (uses []ProfileUse) {
	for _, group := range t.Index.Groups(index.FieldProfile) {
		if judged := roaring.And(group.Records, records); !judged.IsEmpty() {
			id, _ := strconv.ParseInt(group.Value, 10, 64)
			uses = append(uses, t.Use(ProfileID(id), judged))
		}
	}
	return uses
}

// SchemaUse is a profile with its schema compiled. Root is nil where there is none.
type SchemaUse struct {
	ProfileUse
	Engine *engine.Engine
	Root   *schema.Shape
}

// SchemasOf is ProfilesOf with the schemas compiled. One that does not compile fails the transaction.
func (t *Tx) SchemasOf(records *roaring.Bitmap) (uses []SchemaUse) {
	for _, use := range t.ProfilesOf(records) {
		compiled, err := t.store.compile(use.ID, use.Profile)
		if t.DB.Fail(err); err == nil {
			uses = append(uses, SchemaUse{use, compiled, compiled.Schema().Root()})
		}
	}
	return uses
}

// Roots returns what each schema says of the whole value.
func Roots(uses []SchemaUse) (roots []*schema.Shape) {
	for _, use := range uses {
		roots = append(roots, use.Root)
	}
	return roots
}

// Profile returns the schema and settings that judged a record.
func (s *Store) Profile(ctx context.Context, record *Record) (Profile, error) {
	return Read(ctx, s, func(t *Tx) (Profile, error) { return t.Profile(record.Judgement().Profile), nil })
}

// Engine returns the engine that judged a record, for live validation and for its Schema. It is cached.
func (s *Store) Engine(ctx context.Context, record *Record) (*engine.Engine, error) {
	if cached, found := s.engines.Load(record.Judgement().Profile); found {
		return cached.(*engine.Engine), nil
	}
	profile, err := s.Profile(ctx, record)
	if err != nil {
		return nil, err
	}
	return s.compile(record.Judgement().Profile, profile)
}

func (s *Store) compile(id ProfileID, profile Profile) (*engine.Engine, error) {
	if cached, found := s.engines.Load(id); found {
		return cached.(*engine.Engine), nil
	}
	compiled, err := profile.engine()
	if err == nil {
		s.engines.Store(id, compiled)
	}
	return compiled, err
}

// schemaNames returns the names by which a filter knows the profile's schema: its file's name,
// that without its extensions, and its whole path.
func (p Profile) schemaNames() []string {
	if p.SchemaName == "" {
		return []string{"none"}
	}
	file := filepath.Base(strings.TrimPrefix(p.SchemaName, schemas.ClassPrefix))
	return []string{file, strings.TrimSuffix(strings.TrimSuffix(file, filepath.Ext(file)), ".schema"), p.SchemaName}
}

// IsNamed reports whether the profile's schema has a name that matches.
func (p Profile) IsNamed(name filter.Pattern) bool {
	isPath := filepath.IsAbs(p.SchemaName) && db.RealPath(p.SchemaName) == db.RealPath(name.Text)
	return isPath || slices.ContainsFunc(p.schemaNames(), name.Matches)
}

// WithSchema returns the records whose schema has a name that matches.
func (t *Tx) WithSchema(name filter.Pattern) *roaring.Bitmap {
	records := roaring.New()
	for _, use := range t.ProfilesOf(t.All()) {
		if use.IsNamed(name) {
			records.Or(use.Records)
		}
	}
	return records
}

// Names returns the values that a field has in the store or, for "", the names of its columns.
func (t *Tx) Names(f filter.Field) (names []string) {
	if f != filter.Schema {
		return t.Index.Names(cmp.Or(f, index.FieldColumn))
	}
	for _, use := range t.ProfilesOf(t.All()) {
		names = append(names, use.schemaNames()[0])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
