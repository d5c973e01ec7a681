package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seam/seam/schemas"

	"github.com/pelletier/go-toml/v2"

	"github.com/seam/seam/engine"
)

// document is all that seam.toml can say. It has no place for a host or a key, so a file
// that came with a cloned folder cannot steer seam retry.
type document struct {
	Schema string `toml:"schema"`
	Learn  *bool  `toml:"learn"`
	Overrides
	Schemas map[string]schemaTable `toml:"schemas"`
}

type schemaTable struct {
	Overrides
	Learn  *bool               `toml:"learn"`
	Fixes  []fixTable          `toml:"fixes"`
	Expect engine.Expectations `toml:"expect"`
}

// contents is what a seam.toml said at one moment. It does not change once it is parsed.
type contents struct {
	path   string
	exists bool
	document
	// keys gives the key in the file for each schema's full name.
	keys  map[string]string
	fixes []SavedFix
}

func readContents(path string) (*contents, []byte, error) {
	text, err := schemas.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &contents{path: path}, nil, nil
	}
	if err != nil {
		return nil, nil, fmt.Errorf("settings: %w", err)
	}
	c, err := parseContents(path, text)
	return c, text, err
}

func parseContents(path string, text []byte) (*contents, error) {
	c := &contents{path: path, exists: true, keys: map[string]string{}}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c.document); err != nil {
		return nil, decodeError(path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Schemas)) {
		if err := c.index(key); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return c, nil
}

// index takes in the table of one schema.
func (c *contents) index(key string) error {
	name, err := schemas.FullName(key, filepath.Dir(c.path))
	if err != nil {
		return err
	}
	// A bare word that names no file is a mistyped bundled name. A path may be that of a file
	// which has gone, as stored batches still have their schemas.
	if _, err := os.Stat(name); err != nil && schemas.IsPath(key) && !strings.ContainsAny(key, `./\`) {
		return fmt.Errorf("[schemas.%s] names no file, and the bundled schemas are %s", key, strings.Join(schemas.Bundled(), ", "))
	}
	if other, found := c.keyOf(name); found {
		return fmt.Errorf("the tables for %q and %q name the same schema; join them", other, key)
	}
	c.keys[name] = key
	if err := c.locateLists(key); err != nil {
		return err
	}
	return c.indexFixes(key)
}

// locateLists gives each of a schema's lists its Path.
func (c *contents) locateLists(key string) (err error) {
	lists := c.Schemas[key].Expect.InList
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		list := lists[name]
		if list.File == "" {
			return fmt.Errorf(`the list %s needs a file, as in file = "vendors.csv"`, name)
		}
		list.Path = list.File
		if !filepath.IsAbs(list.File) {
			list.Path, err = filepath.Abs(filepath.Join(filepath.Dir(c.path), list.File))
		}
		if err != nil {
			return err
		}
		lists[name] = list
	}
	return nil
}

// keyOf returns the key of a schema's table, by whatever path the file is reached.
func (c *contents) keyOf(name string) (key string, found bool) {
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
		return fmt.Errorf("%s:%d: unknown key %s. The file takes schema, locale, off, trust and learn; "+
			"a [schemas.NAME] table takes locale, off, trust, learn, fixes and expect; a fix takes name, path, from, and to or delete; "+
			"expect takes in_source, agree, unique, holds and in_list; a list takes file, match, sheet and encoding",
			path, line, strings.Join(first.Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if strings.Contains(err.Error(), "cannot decode") {
		return fmt.Errorf("%s: this value has the wrong type. off, trust, in_source, agree and unique are lists of strings, "+
			"holds and match are tables of strings, in_list has a table for each list, delete is true or false, and other values are strings", path)
	}
	return fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
}

func (c *contents) settings(name string, base engine.Settings) engine.Settings {
	if !c.exists {
		return base
	}
	settings := c.Over(base)
	settings.Fixes, settings.Expect = nil, engine.Expectations{}
	if key, found := c.keyOf(name); found {
		settings = c.Schemas[key].Over(settings)
		settings.Fixes, settings.Expect = c.fixesOf(key), c.Schemas[key].Expect
	}
	return settings
}
