// Package config reads seam.toml, and changes it without disturbing what a person wrote there.
// Of seam's own packages it imports only schemas, safefile and engine.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seam/seam/schemas"

	"github.com/seam/seam/engine"
)

const fileName = "seam.toml"

// Overrides are the settings that one layer gives: the top of seam.toml, a schema's table
// in it, or flags. A nil field is left to the layers below.
type Overrides struct {
	Locale *string   `toml:"locale"`
	Off    *[]string `toml:"off"`
	Trust  *[]string `toml:"trust"`
}

// Over returns base with each setting that o gives replaced. A rule that o turns off is no
// longer trusted, and one that it trusts is no longer off.
func (o Overrides) Over(base engine.Settings) engine.Settings {
	if o.Locale != nil {
		base.Locale = *o.Locale
	}
	switch {
	case o.Off != nil && o.Trust != nil:
		base.Off, base.Trust = *o.Off, *o.Trust
	case o.Off != nil:
		base.Off, base.Trust = *o.Off, without(base.Trust, *o.Off)
	case o.Trust != nil:
		base.Off, base.Trust = without(base.Off, *o.Trust), *o.Trust
	}
	return base
}

func without(rules, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return slices.Contains(unwanted, rule) })
}

// File is a seam.toml, as it was when it was read or last changed. The file need not exist.
// It is safe for concurrent use.
type File struct {
	path     string
	contents atomic.Pointer[contents]
	// isNamed means that the user chose the file. Otherwise folders are where else one may be.
	isNamed bool
	folders []string
}

// Read reads the settings file at path, which must exist. With an empty path it reads seam.toml in the
// working directory or the nearest folder above it or, failing that, in one of some other folders.
func Read(path string, folders ...string) (*File, error) {
	f := &File{path: path, isNamed: path != "", folders: folders}
	if path == "" {
		f.path = fileName
		if found := slices.Concat(find(), FilesIn(folders...)); len(found) > 0 {
			f.path = found[0]
		}
	}
	now, _, err := readContents(f.path)
	if err != nil {
		return nil, err
	}
	if path != "" && !now.exists {
		return nil, fmt.Errorf("settings %s: there is no such file", path)
	}
	f.contents.Store(now)
	return f, nil
}

// For returns the file that has the settings of the schema with that Setup name. That is f unless it has
// no table for the schema, and a file beside the schema, or in one of its other folders, has.
func (f *File) For(name string) (*File, error) {
	if f.isNamed || name == "" || f.TableOf(name) != "" {
		return f, nil
	}
	folders, best := f.folders, f
	if filepath.IsAbs(name) {
		folders = append([]string{filepath.Dir(name)}, folders...)
	}
	for _, path := range FilesIn(folders...) {
		other, err := Read(path)
		switch {
		case err != nil:
			return nil, err
		case other.TableOf(name) != "":
			return other, nil
		case !best.Exists():
			best = other
		}
	}
	return best, nil
}

// FilesIn returns the settings files that some folders have.
func FilesIn(folders ...string) (paths []string) {
	for _, folder := range folders {
		if path := filepath.Join(folder, fileName); exists(path) && !isPublic(folder) {
			paths = append(paths, path)
		}
	}
	return paths
}

// find returns the paths of seam.toml in the working directory and in the folders above it, the nearest first.
func find() []string {
	if exists(fileName) {
		return []string{fileName}
	}
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	var above []string
	for parent := filepath.Dir(folder); err == nil && parent != folder; folder, parent = parent, filepath.Dir(parent) {
		above = append(above, parent)
	}
	return FilesIn(above...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isPublic reports whether a folder is one like /tmp, where anyone could leave settings that change data.
func isPublic(folder string) bool {
	const writableByAll = 0o002
	info, err := os.Stat(folder)
	return err == nil && info.Mode()&os.ModeSticky != 0 && info.Mode()&writableByAll != 0
}

// Unapplied returns a remark if the file has settings for other schemas and none for the one
// with that Setup name, as happens when a schema's file is renamed. Otherwise it returns "".
func (f *File) Unapplied(name string) string {
	now := f.contents.Load()
	if _, found := now.keyOf(name); found || name == "" || len(now.Schemas) == 0 {
		return ""
	}
	return fmt.Sprintf("%s has settings and saved fixes only for %s, so none apply to %s; if that is the same schema, rename its table to [schemas.%s]",
		f.path, strings.Join(slices.Sorted(maps.Keys(now.Schemas)), ", "), now.keyFor(name), quoteKey(now.keyFor(name)))
}

// Path returns where the file is, or would be written.
func (f *File) Path() string { return f.path }

// Exists reports whether there was a file at Path.
func (f *File) Exists() bool { return f.contents.Load().exists }

// TableOf returns the key of the table for the schema with that Setup name, or "".
func (f *File) TableOf(name string) string {
	key, _ := f.contents.Load().keyOf(name)
	return key
}

// KeyFor returns the key that the table for the schema with that Setup name has, or would have.
func (f *File) KeyFor(name string) string { return f.contents.Load().keyFor(name) }

// Expectations returns those of the table with a key.
func (f *File) Expectations(table string) engine.Expectations {
	return f.contents.Load().Schemas[table].Expect
}

// StillExpects returns those of some expectations that the table which gave them still has.
// If that table has gone, it may have been renamed, so any other will do.
func (f *File) StillExpects(table string, given engine.Expectations) engine.Expectations {
	tables := f.contents.Load().Schemas
	if own, found := tables[table]; found {
		return own.Expect
	}
	return given.Only(func(one engine.Expectations) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(tables)), func(other schemaTable) bool { return other.Expect.Has(one) })
	})
}

// DefaultSchema returns the schema to use when none is named, or "".
func (f *File) DefaultSchema() string {
	name := f.contents.Load().Schema
	if !schemas.IsPath(name) || filepath.IsAbs(name) {
		return name
	}
	// Join would clean ./invoice into a bundled name.
	return filepath.Dir(f.path) + string(filepath.Separator) + filepath.Clean(name)
}

// Setup loads the named schema, and gives it its settings. With no name there is no schema.
func (f *File) Setup(name string) (schemas.Setup, error) {
	setup, err := schemas.Open(name)
	if err != nil {
		return setup, err
	}
	return f.Configure(setup)
}

// Configure gives a schema its settings.
func (f *File) Configure(setup schemas.Setup) (schemas.Setup, error) {
	own, err := f.For(setup.Name)
	if err != nil {
		return setup, err
	}
	setup.Settings, setup.Files = own.Settings(setup.Name, engine.Settings{}), append(setup.Files, f.path, own.path, own.ReaderPath())
	if setup.Name != "" {
		setup.Settings.Reader, err = own.Reader(setup.Name)
	}
	return setup, err
}

// Learns reports whether a load may learn from the records of the schema with that Setup name.
func (f *File) Learns(name string) bool {
	now := f.contents.Load()
	learns := cmp.Or(now.Schemas[f.TableOf(name)].Learn, now.Learn)
	return learns == nil || *learns
}

// Settings returns base with each setting that the file gives for a schema replaced. The name
// is a Setup's. If the file exists, base's own saved fixes and expectations are dropped.
func (f *File) Settings(name string, base engine.Settings) engine.Settings {
	return f.contents.Load().settings(name, base)
}
