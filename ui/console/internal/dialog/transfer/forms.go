// Package transfer holds the forms for work on many records that reaches outside the store:
// loading, rechecking under a schema, exporting and asking a model.
package transfer

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/shell"
)

// Forms opens the forms, and remembers their last answers.
type Forms struct {
	Shell *shell.Shell
	// These are what the command line gave: the schema to recheck under, if any,
	// the settings that stand over those of seam.toml, and --no-learn.
	Schema   string
	Override func(engine.Settings) engine.Settings
	NoLearn  bool

	lastExport   string
	lastEndpoint provider.Endpoint
}

// setup returns a schema with today's settings.
func (f *Forms) setup(schemaName string) (schemas.Setup, error) {
	setup, err := f.Shell.Config.Setup(schemaName)
	setup.Settings = f.Override(setup.Settings)
	return setup, err
}

func whereInput(filter filter.Filter) *dialog.Input {
	return dialog.Input{Label: "Where", Help: "A filter. Leave it empty for all records."}.With(filter.String())
}

func schemaInput(help, first string) *dialog.Input {
	help = "A JSON Schema file, or one of " + strings.Join(schemas.Bundled(), ", ") + ". " + help
	return dialog.Input{Label: "Schema", Help: help, Complete: completeSchema}.With(first)
}

func completeSchema(text string) []string {
	var names []string
	for _, name := range schemas.Bundled() {
		if strings.HasPrefix(name, text) {
			names = append(names, name)
		}
	}
	return append(names, completePath(text)...)
}

func completePath(text string) []string {
	folder, start := filepath.Split(text)
	entries, _ := os.ReadDir(expandHome(folder) + ".") // a folder that cannot be read completes to nothing
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && name[0] == '.' {
			continue
		}
		if entry.IsDir() {
			name += string(filepath.Separator)
		}
		paths = append(paths, folder+name)
	}
	return paths
}

// expandHome does for ~/ what a shell would have done.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}
