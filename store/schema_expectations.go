package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store/internal/db"
)

// givenExpectations are those that one table of one seam.toml gave a schema. They stay in force until
// they are taken out of that file. File is zero for those that were learned, or came from no file that is known.
type givenExpectations struct {
	File      location            `json:"file"`
	Table     string              `json:"table,omitempty"`
	Expect    engine.Expectations `json:"expect"`
	IsLearned bool                `json:"learned,omitempty"`
}

// InForce is what a store expects of a profile's schema.
type InForce struct {
	// Profile has those of the expectations that its version of the schema can be tested for.
	Profile Profile
	// All also has those that are passed over.
	All engine.Expectations
	// Ended are those that were in force until now.
	Ended engine.Expectations
	// FirstName is the name under which the store met the schema. IsNewName means that the profile is a
	// new version under another name.
	FirstName string
	IsNewName bool
	// Unapplied says that the settings file is all about other schemas, or is "".
	Unapplied string
	// Changed means that the store has taken something up, or would in a transaction that writes.
	Changed bool
}

// Remarks tells the user what they should know of some outcomes of SyncExpectations, each thing once.
func Remarks(tell func(sentence string), outcomes ...InForce) {
	var all []string
	add := func(sentence string) {
		if sentence != "" && !slices.Contains(all, sentence) {
			all = append(all, sentence)
			tell(sentence)
		}
	}
	for _, o := range outcomes {
		name, first := filepath.Base(o.Profile.SchemaName), filepath.Base(o.FirstName)
		if o.IsNewName {
			add(fmt.Sprintf("%s is taken for a version of %s, so the two share their documents, expectations and saved fixes", name, first))
		}
		if !o.Ended.IsZero() {
			add(fmt.Sprintf("no longer expected of %s: %s", first, o.Ended))
		}
		if passed := o.All.Without(o.Profile.Settings.Expect); !passed.IsZero() {
			add(fmt.Sprintf("passed over, for a version of %s that lacks a field: %s", name, passed))
		}
		add(o.Unapplied)
	}
}

// SettingsSource says where expectations come from.
type SettingsSource struct {
	// File may be nil. The profile's own expectations then stand for it.
	File *config.File
	// SchemaPath is the name under which the file would know the schema.
	SchemaPath string
	// Replaces means that the profile is for records which the store has, or for their documents.
	Replaces bool
}

// SyncExpectations brings what the store expects of a profile's schema up to date with a settings file.
// It refuses a new expectation that fits no version of the schema. The profile gains the fixes that were saved for the other versions.
func (t *Tx) SyncExpectations(p Profile, from SettingsSource) (InForce, error) {
	c := &t.catalog
	isNew := !slices.ContainsFunc(c.all(), func(s *knownSchema) bool { return slices.Contains(s.Versions, versionOf(&p)) })
	var names []location
	for _, s := range c.all() {
		names = append(names, s.Names...)
	}
	known, given := c.schemaFor(&p, from.Replaces), c.given(&p, from)
	before, stored := known.expected(), db.EncodeJSON(known)
	c.replace(known, given, from.File)
	c.noteLists(known, given.Expect)
	force := InForce{All: known.expected(), Changed: !bytes.Equal(stored, db.EncodeJSON(known))}
	if err := c.checkFit(known, force.All.Without(before), &p, from.SchemaPath); err != nil {
		return InForce{}, err
	}
	force.Ended = before.Only(func(one engine.Expectations) bool { return hasEnded(one, force.All) })
	if force.Changed {
		known.Learning.Declined = known.Learning.Declined.With(force.Ended)
		c.save(known)
	}
	force.FirstName = known.Names[0].Path
	force.IsNewName = isNew && len(known.Names) > 1 && !slices.ContainsFunc(names, func(l location) bool { return c.isAt(l, p.SchemaName) })
	var err error
	if from.File != nil {
		p.Settings.Fixes, err = c.withSharedFixes(known, &p, from)
		if err != nil {
			return InForce{}, err
		}
		if force.All.IsZero() && len(p.Settings.Fixes) == 0 {
			force.Unapplied = from.File.Unapplied(from.SchemaPath)
		}
	}
	force.Profile, err = t.Expecting(p, force.All)
	return force, err
}

// given returns what a settings file says of a profile's schema.
func (c *catalog) given(p *Profile, from SettingsSource) givenExpectations {
	if from.File == nil {
		return givenExpectations{Expect: p.Settings.Expect}
	}
	table := from.File.TableOf(from.SchemaPath)
	return givenExpectations{File: c.locate(db.RealPath(from.File.Path())), Table: table, Expect: from.File.Expectations(table)}
}

// withSharedFixes returns a profile's saved fixes, and then those of the other versions of its schema that have no rival among them.
func (c *catalog) withSharedFixes(known *knownSchema, p *Profile, from SettingsSource) ([]engine.Fix, error) {
	fixes := slices.Clip(p.Settings.Fixes)
	for _, name := range known.Names {
		if c.isAt(name, from.SchemaPath) {
			continue
		}
		file, err := from.File.For(c.pathNow(name))
		if err != nil {
			return nil, err
		}
		saved := file.Settings(c.pathNow(name), engine.Settings{}).Fixes
		if len(saved) == 0 {
			continue
		}
		ours, _ := p.CompileSchema() // whoever judges by it reports an error
		theirs := c.latestNamed(known, name.Path)
		for _, fix := range saved {
			isRival := func(other engine.Fix) bool {
				return other.Path == fix.Path && tree.Same(Tree(other.From), Tree(fix.From))
			}
			if ours != nil && theirs != nil && meansTheSame(fix, ours, theirs) && !slices.ContainsFunc(fixes, isRival) {
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes, nil
}

// meansTheSame reports whether two versions of a schema have a fix's field, and judge its old and new values alike.
// A fix from "CHF" to "OTHER" must not reach the version whose enum has gained "CHF".
func meansTheSame(fix engine.Fix, a, b *schema.Schema) bool {
	inA, errA := a.Root().Lookup(tree.Path(fix.Path))
	inB, errB := b.Root().Lookup(tree.Path(fix.Path))
	differs := func(value *tree.Node) bool { return value != nil && inA.Valid(value) != inB.Valid(value) }
	return errA == nil && errB == nil && !differs(Tree(fix.From)) && !differs(Tree(fix.To))
}

// hasEnded is false of an expression or a list that has only been reworded.
func hasEnded(one, now engine.Expectations) bool {
	for name := range one.Holds {
		return now.Holds[name] == ""
	}
	for name := range one.InList {
		return now.InList[name].Match == nil
	}
	return !now.Has(one)
}

// Expected returns what the store expects of a profile's schema.
func (t *Tx) Expected(p Profile) engine.Expectations {
	return t.catalog.schemaFor(&p, p.Rerun).expected()
}

// StopExpecting ends some expectations of a profile's schema, whichever file gave them.
func (t *Tx) StopExpecting(p Profile, ended engine.Expectations) {
	known := t.catalog.schemaFor(&p, false)
	for i := range known.Expected {
		known.Expected[i].Expect = known.Expected[i].Expect.Without(ended)
	}
	known.Learning.Declined = known.Learning.Declined.With(ended)
	t.catalog.save(known)
}

// Expecting returns the profile with those of some expectations that fit its schema.
func (t *Tx) Expecting(p Profile, all engine.Expectations) (Profile, error) {
	if all.IsZero() {
		p.Settings.Expect = all
		return p, nil
	}
	compiled, err := p.CompileSchema()
	p.Settings.Expect = all.Fitting(compiled)
	return t.withLists(p), err
}

// withLists gives a profile's reference lists their rows, from wherever their files are today.
func (t *Tx) withLists(p Profile) Profile {
	p.Settings.Expect = t.store.lists.Supply(p.Settings.Expect, func(path string) string {
		now := t.catalog.listPath(path)
		p.Files = append(slices.Clip(p.Files), now)
		return now
	})
	return p
}

func (c *catalog) listPath(path string) string {
	for _, known := range c.all() {
		if i := slices.IndexFunc(known.Lists, func(l location) bool { return l.Path == path }); i >= 0 {
			return c.pathNow(known.Lists[i])
		}
	}
	return path
}

// noteLists notes where the lists of some expectations lie from the store.
func (c *catalog) noteLists(known *knownSchema, given engine.Expectations) {
	for _, list := range given.InList {
		known.Lists = slices.DeleteFunc(known.Lists, func(l location) bool { return l.Path == list.Path })
		known.Lists = append(known.Lists, c.locate(list.Path))
	}
	slices.SortFunc(known.Lists, func(a, b location) int { return strings.Compare(a.Path, b.Path) })
}

// expected joins all that has been given for the schema.
func (s *knownSchema) expected() (all engine.Expectations) {
	for _, given := range s.Expected {
		all = all.With(given.Expect)
	}
	return all
}

// replace puts what a file gives now in the place of what it gave before.
func (c *catalog) replace(known *knownSchema, now givenExpectations, file *config.File) {
	var kept []givenExpectations
	for _, old := range known.Expected {
		_, err := os.Stat(c.pathNow(old.File))
		switch isSameFile := file != nil && old.File.Path != "" && c.isAt(old.File, now.File.Path); {
		case old.File.Path == "" && file == nil && !old.IsLearned, isSameFile && file.Exists() && old.Table == now.Table:
			continue
		case isSameFile && file.Exists():
			old.File, old.Expect = now.File, file.StillExpects(old.Table, old.Expect)
		case err != nil:
			// The file that gave them has gone, or is not known, so the one that has them now can end them.
			old.Expect = old.Expect.Without(now.Expect)
		}
		kept = append(kept, old)
	}
	known.Expected = slices.DeleteFunc(append(kept, now), func(given givenExpectations) bool { return given.Expect.IsZero() })
}

// checkFit returns the error of the first expectation that fits neither the profile, nor another version
// of its schema, nor the schema's file as it is today.
func (c *catalog) checkFit(known *knownSchema, added engine.Expectations, p *Profile, path string) error {
	if added.IsZero() {
		return nil
	}
	own, err := p.CompileSchema()
	if err != nil {
		return err
	}
	misfits := added.Without(added.Fitting(own))
	versions := []func() (*schema.Schema, error){func() (*schema.Schema, error) { return schemas.Load(path) }}
	for _, other := range known.Profiles {
		versions = append(versions, func() (*schema.Schema, error) { return c.tx.Profile(other.ID).CompileSchema() })
	}
	for i := 0; i < len(versions) && !misfits.IsZero(); i++ {
		if version, err := versions[i](); err == nil {
			misfits = misfits.Without(misfits.Fitting(version))
		}
	}
	_, err = expect.Compile(misfits, own, "")
	return err
}

// SchemaPaths returns the names under which a settings file may know the versions of a profile's schema.
func (t *Tx) SchemaPaths(p Profile) (paths []string) {
	for _, name := range t.catalog.schemaFor(&p, p.Rerun).Names {
		paths = append(paths, t.catalog.pathNow(name))
	}
	return paths
}
