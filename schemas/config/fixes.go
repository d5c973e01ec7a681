package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/schemas"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// SavedFix is a fix in seam.toml.
type SavedFix struct {
	// Schema is the key of its table: a bundled name, or a path from the file's folder.
	Schema string `json:"schema"`
	engine.Fix
}

// fixTable is a fix as it is written. Values are JSON text, since TOML has no null and does
// not keep the digits of a number.
type fixTable struct {
	Name   string `toml:"name"`
	Path   string `toml:"path"`
	From   string `toml:"from"`
	To     string `toml:"to,omitempty"`
	Delete bool   `toml:"delete,omitempty"`
}

func (t fixTable) fix() (fix engine.Fix, err error) {
	if t.Name == "" {
		return fix, errors.New("it needs a name")
	}
	if _, err := tree.Split(t.Path); err != nil {
		return fix, err
	}
	if t.Delete == (t.To != "") {
		return fix, errors.New("it needs either to, or delete = true")
	}
	fix.Name, fix.Path = t.Name, t.Path
	if fix.From, err = compact("from", t.From); err != nil || t.Delete {
		return fix, err
	}
	fix.To, err = compact("to", t.To)
	return fix, err
}

func compact(key, text string) (json.RawMessage, error) {
	var value bytes.Buffer
	if json.Compact(&value, []byte(text)) != nil {
		return nil, fmt.Errorf(`%s must hold JSON; a string is written %[1]s = '"text"'`, key)
	}
	return value.Bytes(), nil
}

func (c *contents) indexFixes(key string) error {
	for _, table := range c.Schemas[key].Fixes {
		fix, err := table.fix()
		if err != nil {
			return fmt.Errorf("the fix %q for %s: %w", table.Name, key, err)
		}
		if c.hasFix(fix.Name) {
			return fmt.Errorf("two fixes are named %q; rename one", fix.Name)
		}
		c.fixes = append(c.fixes, SavedFix{Schema: key, Fix: fix})
	}
	return nil
}

func (c *contents) hasFix(name string) bool {
	return slices.ContainsFunc(c.fixes, func(saved SavedFix) bool { return saved.Name == name })
}

func (c *contents) fixesOf(key string) (fixes []engine.Fix) {
	for _, saved := range c.fixes {
		if saved.Schema == key {
			fixes = append(fixes, saved.Fix)
		}
	}
	return fixes
}

// Fixes returns the saved fixes of every schema.
func (f *File) Fixes() []SavedFix { return slices.Clone(f.contents.Load().fixes) }

// keyFor returns the key that a schema's table has, or should be given.
func (c *contents) keyFor(name string) string {
	if key, found := c.keyOf(name); found {
		return key
	}
	if !filepath.IsAbs(name) {
		return name
	}
	folder, err := filepath.Abs(filepath.Dir(c.path))
	if err != nil {
		return name
	}
	key, err := filepath.Rel(folder, name)
	if err != nil {
		return name
	}
	if schemas.IsBundled(key) {
		return "./" + key
	}
	return filepath.ToSlash(key)
}

// nameFor makes an unused name from the last key of a fix's path and its old value.
func (c *contents) nameFor(fix engine.Fix) string {
	const maxWords, maxRunes = 4, 40
	key := strings.TrimRight(fix.Path, "/*")
	words := strings.FieldsFunc(strings.ToLower(key[strings.LastIndex(key, "/")+1:]+" "+string(fix.From)),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := cmp.Or(fmt.Sprintf("%.*s", maxRunes, strings.Join(words[:min(len(words), maxWords)], "-")), "fix")
	name := stem
	for n := 2; c.hasFix(name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}
