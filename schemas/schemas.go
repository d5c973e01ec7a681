// Package schemas finds the schema that judges a response: a bundled one, or a user's file.
// Its settings come from package config. Of seam's own packages it imports only engine and those below that.
package schemas

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

//go:embed bundled/*.json
var bundled embed.FS

// Bundled returns the names of the bundled schemas.
func Bundled() []string { return []string{"invoice", "email", "ticket"} }

// IsBundled reports whether a name is one of Bundled.
func IsBundled(name string) bool { return slices.Contains(Bundled(), name) }

// ClassPrefix starts the name of a schema that has no file, because a Python class gives it.
const ClassPrefix = "python:"

// IsPath reports whether a name is that of a file.
func IsPath(name string) bool {
	return name != "" && !IsBundled(name) && !strings.HasPrefix(name, ClassPrefix)
}

// Setup is a schema and the settings that go with it.
type Setup struct {
	// Name is a bundled name, a class's or an absolute path, so that it means the same in any folder.
	// It is empty, and Schema is nil, where only syntax is judged.
	Name     string
	Schema   *schema.Schema
	Settings engine.Settings
	// Files are the paths of the settings file, the schema's own, and those that it refers to.
	Files []string
}

// Engine returns the engine that judges by this setup.
func (s Setup) Engine() (*engine.Engine, error) { return engine.New(s.Schema, s.Settings) }

// Open returns the Setup of the named schema, with no settings. With no name there is no schema.
func Open(name string) (setup Setup, err error) {
	setup.Name, err = FullName(name, ".")
	if err != nil || name == "" {
		return setup, err
	}
	setup.Schema, err = Load(name)
	if err != nil || IsBundled(name) {
		return setup, err
	}
	setup.Files = []string{name}
	for neighbour := range setup.Schema.Source().Files {
		setup.Files = append(setup.Files, beside(name, neighbour))
	}
	return setup, nil
}

// Load compiles a bundled schema or a schema file, with the neighbouring files that it
// refers to. A bundled name wins over a file of that name, which can be given as ./invoice.
func Load(name string) (*schema.Schema, error) {
	if strings.HasPrefix(name, ClassPrefix) {
		return nil, fmt.Errorf("schema %s: a class has no file; recheck uses the stored schema if you leave --schema out", name)
	}
	text, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("schema %s: there is no such file, and the bundled schemas are %s",
			name, strings.Join(Bundled(), ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	compiled, err := schema.CompileWith(text, func(neighbour string) ([]byte, error) {
		return ReadText(beside(name, neighbour))
	})
	if err != nil {
		return nil, fmt.Errorf("schema %s: %w", name, err)
	}
	return compiled, nil
}

func beside(name, neighbour string) string {
	return filepath.Join(filepath.Dir(name), filepath.FromSlash(neighbour))
}

func read(name string) ([]byte, error) {
	if IsBundled(name) {
		return bundled.ReadFile("bundled/" + name + ".json")
	}
	return ReadText(name)
}

// ReadText reads a file that may start with a byte order mark, or be UTF-16 from PowerShell.
func ReadText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// FullName returns the form of name that Setup.Name has. A path is relative to folder.
func FullName(name, folder string) (string, error) {
	if !IsPath(name) {
		return name, nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	return filepath.Abs(name)
}
