package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/schemas"
)

// Profile is the schema and settings under which records are judged.
type Profile struct {
	// SchemaName is the schema's path or bundled name, the key of its settings in seam.toml.
	SchemaName string `json:"schema_name,omitempty"`
	// Schema is nil if only syntax is judged.
	Schema   *schema.Source  `json:"schema,omitempty"`
	Settings engine.Settings `json:"settings"`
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

// profileID is a digest of a profile, so a plan can name one that is not stored yet.
type profileID int64

func (p Profile) id() profileID { return profileID(xxhash.Sum64(encodeJSON(p)) >> 1) }

func (id profileID) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

func (id profileID) term() term { return term{fieldProfile, strconv.FormatInt(int64(id), 10)} }

func (p Profile) sameSchema(other Profile) bool {
	return bytes.Equal(encodeJSON(p.Schema), encodeJSON(other.Schema))
}

// compileSchema gives nil where there is no schema.
func (p Profile) compileSchema() (*schema.Schema, error) {
	if p.Schema == nil {
		return nil, nil
	}
	compiled, err := p.Schema.Compile()
	if err != nil {
		return nil, fmt.Errorf("schema %s: %w", p.SchemaName, err)
	}
	return compiled, nil
}

func (p Profile) compile() (*engine.Engine, error) {
	compiled, err := p.compileSchema()
	if err != nil {
		return nil, err
	}
	return engine.New(compiled, p.Settings)
}

func (t *txn) profile(id profileID) Profile {
	row := t.get(tableProfiles, id.key())
	if row == nil {
		t.fail(t.file.damaged("the schema of a batch is missing"))
	}
	return decodeRow[Profile](t, row)
}

func (t *txn) putProfile(p Profile) {
	t.protect(p.Files)
	if key := p.id().key(); t.get(tableProfiles, key) == nil {
		t.put(tableProfiles, key, encodeJSON(p))
	}
}

// profileUse is a profile with the records that it judged.
type profileUse struct {
	Profile
	id      profileID
	records *roaring.Bitmap
}

// profilesOf returns the profiles that judged any of records.
func (t *txn) profilesOf(records *roaring.Bitmap) (uses []profileUse) {
	for _, group := range t.groups(fieldProfile) {
		if judged := roaring.And(group.records, records); !judged.IsEmpty() {
			id, _ := strconv.ParseInt(group.value, 10, 64)
			uses = append(uses, profileUse{t.profile(profileID(id)), profileID(id), judged})
		}
	}
	return uses
}

// Profile returns the schema and settings that judged a record.
func (s *Store) Profile(ctx context.Context, record *Record) (Profile, error) {
	return read(ctx, s, func(t *txn) (Profile, error) { return t.profile(record.judgement().profile), nil })
}

// Engine returns the engine that judged a record, for live validation and for its Schema. It is cached.
func (s *Store) Engine(ctx context.Context, record *Record) (*engine.Engine, error) {
	if cached, found := s.engines.Load(record.judgement().profile); found {
		return cached.(*engine.Engine), nil
	}
	profile, err := s.Profile(ctx, record)
	if err != nil {
		return nil, err
	}
	compiled, err := profile.compile()
	if err == nil {
		s.engines.Store(record.judgement().profile, compiled)
	}
	return compiled, err
}
