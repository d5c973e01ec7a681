package command

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/input/paper"
)

// engineFlags are the flags that choose a schema and settings, over those of seam.toml.
type engineFlags struct {
	cmd      *cobra.Command
	schema   string
	noSchema bool
	locale   string
	off      []string
	trust    []string
	// client is the zero value without --client.
	client clientSetup
}

// addEngineFlags gives cmd --schema, --no-schema, --config, --locale, --off and --trust.
func addEngineFlags(cmd *cobra.Command) *engineFlags {
	f := &engineFlags{cmd: cmd}
	cmd.Flags().StringVarP(&f.schema, "schema", "s", "", "JSON Schema `file`, or a bundled name: invoice, email or ticket")
	flagsUnder(cmd, judgingFlags, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.noSchema, "no-schema", false, "judge only syntax")
		flags.StringVar(&f.locale, "locale", "", "`tag`, such as en-US, that decides amounts and dates with two readings")
		flags.StringSliceVar(&f.off, "off", nil, "`rules` that must not fire, or the stages extraction and coercion; see 'seam rules --all'")
		flags.StringSliceVar(&f.trust, "trust", nil, "suggesting `rules` whose first suggestion counts as a repair")
	})
	addConfigFlag(cmd)
	return f
}

// addConfigFlag gives cmd --config, which readConfig reads.
func addConfigFlag(cmd *cobra.Command) {
	cmd.Flags().String("config", "", "settings `file` (default seam.toml in the working directory, above it, or beside the schema or the store)")
}

func readConfig(cmd *cobra.Command) (*config.File, error) {
	return config.Read(cmd.Flag("config").Value.String(), filepath.Dir(storePath(cmd)))
}

// setup returns the chosen schema and its settings; its Engine method gives the engine.
// It warns of a schema that checks nothing, and remarks on the lack of one.
func (f *engineFlags) setup() (schemas.Setup, error) {
	if f.client.Files != nil {
		setup, err := f.client.unpack()
		setup.Settings = f.over(setup.Settings)
		return setup, err
	}
	configFile, err := readConfig(f.cmd)
	if err != nil {
		return schemas.Setup{}, err
	}
	setup, err := f.setupFrom(configFile)
	if err == nil && setup.Schema == nil && !f.noSchema {
		remark(f.cmd, "seam: no schema, so only syntax is judged; name one with --schema, or draft one with seam schema")
	}
	if own, _ := configFile.For(setup.Name); err == nil && own.Unapplied(setup.Name) != "" {
		remark(f.cmd, "seam: %s", own.Unapplied(setup.Name))
	}
	return setup, err
}

func (f *engineFlags) setupFrom(configFile *config.File) (schemas.Setup, error) {
	name := f.schema
	switch given := f.cmd.Flags().Changed("schema"); {
	case given && f.noSchema:
		return schemas.Setup{}, errors.New("--schema and --no-schema contradict each other; give one")
	case given && name == "":
		return schemas.Setup{}, errors.New("--schema is empty; give a file or a bundled name, or use --no-schema")
	case !given && !f.noSchema:
		name = configFile.DefaultSchema()
	}
	setup, err := f.client.open(configFile, name)
	if err != nil {
		return schemas.Setup{}, err
	}
	if setup.Schema != nil && setup.Schema.ChecksNothing() {
		remark(f.cmd, "seam: warning: %s: this schema checks nothing", name)
	}
	setup.Settings = f.over(setup.Settings)
	setup.Settings.Expect = new(input.Lists).Supply(setup.Settings.Expect, nil)
	return setup, nil
}

// over returns settings with each one that a flag gives replaced.
func (f *engineFlags) over(settings engine.Settings) engine.Settings {
	var given config.Overrides
	if f.cmd.Flags().Changed("locale") {
		given.Locale = &f.locale
	}
	if f.cmd.Flags().Changed("off") {
		given.Off = new(slices.Clone(f.off))
	}
	if f.cmd.Flags().Changed("trust") {
		given.Trust = new(slices.Clone(f.trust))
	}
	return given.Over(settings)
}

// storelessFlags are the flags of the commands that judge without a store.
type storelessFlags struct {
	*engineFlags
	fallback, sourceFile string
	// source is the text of sourceFile, once engine has read it.
	source string
}

func addStorelessFlags(cmd *cobra.Command) *storelessFlags {
	f := &storelessFlags{engineFlags: addEngineFlags(cmd)}
	cmd.Flags().StringVar(&f.fallback, "fallback", "", "JSON `file` with a valid value, which each reject gains as \"fallback\"")
	cmd.Flags().StringVar(&f.sourceFile, "source", "", "`document` that the model was given, for each response that has no source of its own")
	return f
}

func (f *storelessFlags) engine() (*engine.Engine, error) {
	setup, err := f.setup()
	if err != nil {
		return nil, err
	}
	if f.cmd.Flags().Changed("fallback") {
		value, err := os.ReadFile(f.fallback)
		if err != nil {
			return nil, fmt.Errorf("--fallback: %w", err)
		}
		setup.Settings.Fallback = bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\uFEFF")))
		if len(setup.Settings.Fallback) == 0 {
			return nil, fmt.Errorf("--fallback: %s is empty; it must hold one JSON value", f.fallback)
		}
	}
	if f.cmd.Flags().Changed("source") {
		document, err := paper.ReadFile(f.cmd.Context(), f.sourceFile)
		if err != nil {
			return nil, fmt.Errorf("--source: %w", err)
		}
		if document.MayBeGarbled {
			remark(f.cmd, "--source: %s %s", document.Name, paper.GarbledAdvice)
		}
		f.source = document.Text
	}
	judge, err := setup.Engine()
	if err != nil {
		return nil, err
	}
	if x := setup.Settings.Expect; len(x.Unique)+len(x.Agree) > 0 && f.client.Name == "" {
		remark(f.cmd, "seam: unique and agree compare stored records, so %s does not test them; seam load does", f.cmd.Name())
	}
	return judge, judge.Expectations().ReadLists()
}
