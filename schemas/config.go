package schemas

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seam/seam/engine"
)

const configName = "seam.toml"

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

// Config is a seam.toml, as it was when it was read or last changed. The file need not exist.
// It is safe for concurrent use.
type Config struct {
	path     string
	contents atomic.Pointer[contents]
}

// ReadConfig reads the settings file at path, which must exist. With an empty path it reads
// seam.toml in the working directory or the nearest folder above it, if there is one.
func ReadConfig(path string) (*Config, error) {
	config := &Config{path: path}
	if path == "" {
		config.path = findConfig()
	}
	now, _, err := readContents(config.path)
	if err != nil {
		return nil, err
	}
	if path != "" && !now.exists {
		return nil, fmt.Errorf("settings %s: there is no such file", path)
	}
	config.contents.Store(now)
	return config, nil
}

// findConfig returns the path of the nearest seam.toml, or of the one that the working directory would have.
func findConfig() string {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil || exists(configName) {
		return configName
	}
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		if path := filepath.Join(parent, configName); exists(path) && !isPublic(parent) {
			return path
		}
	}
	return configName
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
func (c *Config) Unapplied(name string) string {
	now := c.contents.Load()
	if _, found := now.keyOf(name); found || name == "" || len(now.Schemas) == 0 {
		return ""
	}
	return fmt.Sprintf("%s has settings and saved fixes only for %s, so none apply to %s; if that is the same schema, rename its table to [schemas.%s]",
		c.path, strings.Join(slices.Sorted(maps.Keys(now.Schemas)), ", "), now.keyFor(name), quoteKey(now.keyFor(name)))
}

// Path returns where the file is, or would be written.
func (c *Config) Path() string { return c.path }

// DefaultSchema returns the schema to use when none is named, or "".
func (c *Config) DefaultSchema() string {
	name := c.contents.Load().Schema
	if name == "" || isBundled(name) || filepath.IsAbs(name) {
		return name
	}
	// Join would clean ./invoice into a bundled name.
	return filepath.Dir(c.path) + string(filepath.Separator) + filepath.Clean(name)
}

// Setup loads the named schema, and gives it its settings. With no name there is no schema.
func (c *Config) Setup(name string) (Setup, error) {
	full, err := fullName(name, ".")
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Name: full, Settings: c.Settings(full, engine.Settings{}), Files: []string{c.path}}
	if name != "" {
		setup.Schema, err = Load(name)
	}
	if setup.Schema != nil && !isBundled(name) {
		setup.Files = append(setup.Files, name)
		for neighbour := range setup.Schema.Source().Files {
			setup.Files = append(setup.Files, beside(name, neighbour))
		}
	}
	return setup, err
}

// Settings returns base with each setting that the file gives for a schema replaced. The name
// is a Setup's. Saved fixes and expectations live nowhere else, so if the file exists, base's own
// are dropped.
func (c *Config) Settings(name string, base engine.Settings) engine.Settings {
	return c.contents.Load().settings(name, base)
}
