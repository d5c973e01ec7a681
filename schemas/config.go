package schemas

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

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

// document is all that seam.toml can say. It has no place for a host or a key, so a file
// that came with a cloned folder cannot steer seam retry.
type document struct {
	Schema string `toml:"schema"`
	Overrides
	Schemas map[string]schemaTable `toml:"schemas"`
}

type schemaTable struct {
	Overrides
	Fixes []fixTable `toml:"fixes"`
}

// Config is a seam.toml, as it was when it was read or last changed. The file need not exist.
type Config struct {
	path   string
	exists bool
	document
	// keys gives the key in the file for each schema's full name.
	keys  map[string]string
	fixes []SavedFix
}

// ReadConfig reads the settings file at path, which must exist. With an empty path it reads
// seam.toml in the working directory, if there is one.
func ReadConfig(path string) (*Config, error) {
	config, _, err := readConfig(cmp.Or(path, configName))
	if err == nil && path != "" && !config.exists {
		return nil, fmt.Errorf("settings %s: there is no such file", path)
	}
	return config, err
}

func readConfig(path string) (*Config, []byte, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Config{path: path}, nil, nil
	}
	if err != nil {
		return nil, nil, fmt.Errorf("settings: %w", err)
	}
	config, err := parseConfig(path, text)
	return config, text, err
}

func parseConfig(path string, text []byte) (*Config, error) {
	config := &Config{path: path, exists: true, keys: map[string]string{}}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config.document); err != nil {
		return nil, decodeError(path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(config.Schemas)) {
		if err := config.index(key); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return config, nil
}

// index takes in the table of one schema.
func (c *Config) index(key string) error {
	name, err := fullName(key, filepath.Dir(c.path))
	if err != nil {
		return err
	}
	if other, found := c.keyOf(name); found {
		return fmt.Errorf("the tables for %q and %q name the same schema; join them", other, key)
	}
	c.keys[name] = key
	return c.indexFixes(key)
}

// keyOf returns the key of a schema's table, by whatever path the file is reached.
func (c *Config) keyOf(name string) (key string, found bool) {
	if key, found := c.keys[name]; found || !filepath.IsAbs(name) {
		return key, found
	}
	file, err := os.Stat(name)
	if err != nil {
		return "", false
	}
	for _, other := range slices.Sorted(maps.Keys(c.keys)) {
		if otherFile, err := os.Stat(other); err == nil && filepath.IsAbs(other) && os.SameFile(file, otherFile) {
			return c.keys[other], true
		}
	}
	return "", false
}

func decodeError(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s:%d: unknown key %s. The file takes schema, locale, off and trust; "+
			"a [schemas.NAME] table takes locale, off, trust and fixes; a fix takes name, path, from, and to or delete",
			path, line, strings.Join(first.Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	return fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
}

// Path returns where the file is, or would be written.
func (c *Config) Path() string { return c.path }

// DefaultSchema returns the schema to use when none is named, or "".
func (c *Config) DefaultSchema() string {
	if c.Schema == "" || isBundled(c.Schema) || filepath.IsAbs(c.Schema) {
		return c.Schema
	}
	// Join would clean ./invoice into a bundled name.
	return filepath.Dir(c.path) + string(filepath.Separator) + filepath.Clean(c.Schema)
}

// Setup loads the named schema, and gives it its settings. With no name there is no schema.
func (c *Config) Setup(name string) (Setup, error) {
	full, err := fullName(name, ".")
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Name: full, Settings: c.Settings(full, engine.Settings{})}
	if name != "" {
		setup.Schema, err = Load(name)
	}
	return setup, err
}

// Settings returns base with each setting that the file gives for a schema replaced. The name
// is a Setup's. Saved fixes live nowhere else, so if the file exists, base's own are dropped.
func (c *Config) Settings(name string, base engine.Settings) engine.Settings {
	if !c.exists {
		return base
	}
	settings := c.Over(base)
	settings.Fixes = nil
	if key, found := c.keyOf(name); found {
		settings = c.Schemas[key].Over(settings)
		settings.Fixes = c.fixesOf(key)
	}
	return settings
}
