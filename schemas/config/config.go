// Package config reads seam.toml, and changes it without disturbing what a person wrote there.
// Of seam's own packages it imports only schemas, safefile and engine.
package config

import (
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
}

// Read reads the settings file at path, which must exist. With an empty path it reads
// seam.toml in the working directory or the nearest folder above it, if there is one.
func Read(path string) (*File, error) {
	f := &File{path: path}
	if path == "" {
		f.path = find()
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

// find returns the path of the nearest seam.toml, or of the one that the working directory would have.
func find() string {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil || exists(fileName) {
		return fileName
	}
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		if path := filepath.Join(parent, fileName); exists(path) && !isPublic(parent) {
			return path
		}
	}
	return fileName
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

// DefaultSchema returns the schema to use when none is named, or "".
func (f *File) DefaultSchema() string {
	name := f.contents.Load().Schema
	if name == "" || schemas.IsBundled(name) || filepath.IsAbs(name) {
		return name
	}
	// Join would clean ./invoice into a bundled name.
	return filepath.Dir(f.path) + string(filepath.Separator) + filepath.Clean(name)
}

// Setup loads the named schema, and gives it its settings. With no name there is no schema.
func (f *File) Setup(name string) (schemas.Setup, error) {
	setup, err := schemas.Open(name)
	setup.Settings, setup.Files = f.Settings(setup.Name, engine.Settings{}), append(setup.Files, f.path)
	return setup, err
}

// Settings returns base with each setting that the file gives for a schema replaced. The name
// is a Setup's. Saved fixes and expectations live nowhere else, so if the file exists, base's own
// are dropped.
func (f *File) Settings(name string, base engine.Settings) engine.Settings {
	return f.contents.Load().settings(name, base)
}
