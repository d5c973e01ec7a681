package command

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store/input"
)

// addClientFlag gives check or load --client, by which the Python package drives it. The two ship together,
// so the flag is hidden, and may change. Under it:
//
//   - The first line of standard input is a clientSetup.
//   - Each line of the input has the usual members under their first names, and may have input.Fields.Client.
//   - check answers each line with one, in which tabs part the results of a reply's choices and tool calls.
//     A result has the "source" that was read from a file.
func addClientFlag(judging *engineFlags, reading *inputFlags) {
	cmd := judging.cmd
	isOn := cmd.Flags().Bool("client", false, "be driven by the Python package")
	cmd.Flag("client").Hidden = true
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*isOn {
			return nil
		}
		in := bufio.NewReader(cmd.InOrStdin())
		cmd.SetIn(in)
		first, _ := in.ReadBytes('\n') // a line that is cut short is no JSON
		if err := json.Unmarshal(first, &judging.client); err != nil {
			return fmt.Errorf("--client: %w", err)
		}
		reading.format = string(input.JSON)
		reading.fields = input.Fields{
			Response: "response", ID: "id", Model: "model", Source: "source", FinishReason: "finish_reason", Client: "client",
		}
		return cmd.Flags().Set("schema", judging.client.Name)
	}
}

// startClientResult writes what a client needs at once, so that it need not parse the result's JSON, which follows:
// the verdict, with ? if there is a doubt, and the data. Each ends with a carriage return, which compact JSON never has.
// The results for one line of input share a line, with tabs between them.
func startClientResult(lines []byte, result *engine.Result, sharesLine bool) []byte {
	if sharesLine {
		lines[len(lines)-1] = '\t'
	}
	lines = append(lines, result.Verdict...)
	if result.Verdict != engine.Reject && result.NeedsPerson() {
		lines = append(lines, '?')
	}
	return append(append(append(lines, '\r'), result.Data...), '\r')
}

// clientSetup says what a client's responses are judged by.
type clientSetup struct {
	// Name is as for --schema, or starts with schemas.ClassPrefix.
	Name string `json:"name"`
	// Schema, if there is one, is used in place of the file.
	Schema *schema.Source `json:"schema"`
	// Files, unless nil, take the place of all settings on this machine. Name is then the key of a table in them.
	Files map[string][]byte `json:"files"`
	// LearnLater is as in load.Options.
	LearnLater bool `json:"learn_later,omitempty"`
}

// The names of the settings among clientSetup.Files.
const packedConfig, packedReader = "seam.toml", "seam.reader"

// open is configFile.Setup, with the client's schema if there is one.
func (c *clientSetup) open(configFile *config.File, name string) (schemas.Setup, error) {
	if c.Schema == nil {
		return configFile.Setup(name)
	}
	compiled, err := c.Schema.Compile()
	if err != nil {
		return schemas.Setup{}, fmt.Errorf("schema %s: %w", name, err)
	}
	name, err = schemas.FullName(name, ".")
	if err != nil {
		return schemas.Setup{}, err
	}
	return configFile.Configure(schemas.Setup{Name: name, Schema: compiled})
}

// printPacked prints a clientSetup that judges as these flags do on any machine, and then the paths that it was read from.
func printPacked(flags *engineFlags) error {
	configFile, err := readConfig(flags.cmd)
	if err != nil {
		return err
	}
	setup, err := flags.setupFrom(configFile)
	if err != nil {
		return err
	}
	own, err := configFile.For(setup.Name)
	if err != nil {
		return err
	}
	packed := clientSetup{Name: own.KeyFor(setup.Name), Schema: new(setup.Schema.Source()), Files: map[string][]byte{packedConfig: nil}}
	paths := map[string]string{packedConfig: own.Path(), packedReader: own.ReaderPath()}
	for name, file := range packedLists(setup.Settings.Expect) {
		paths[file] = setup.Settings.Expect.InList[name].Path
	}
	for file, path := range paths {
		content, err := os.ReadFile(path)
		switch {
		case err == nil:
			packed.Files[file] = content
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	out := json.NewEncoder(flags.cmd.OutOrStdout())
	return errors.Join(out.Encode(packed), out.Encode(slices.Collect(maps.Values(paths))))
}

// packedLists gives each reference list a file's name of its own, with the ending that shows its format.
func packedLists(x engine.Expectations) map[string]string {
	files := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(x.InList)) {
		files[name] = fmt.Sprintf("%d-%s", i, filepath.Base(x.InList[name].File))
	}
	return files
}

// unpack reads Files as they would be read from a folder, and leaves none of them on disk.
func (c *clientSetup) unpack() (setup schemas.Setup, err error) {
	folder, err := os.MkdirTemp("", "seam-settings-")
	if err != nil {
		return setup, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // the system clears what is left there
	for file, content := range c.Files {
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(file)), content, 0o600); err != nil {
			return setup, err
		}
	}
	configFile, err := config.Read(filepath.Join(folder, packedConfig))
	if err != nil {
		return setup, err
	}
	name, err := schemas.FullName(c.Name, folder)
	if err != nil {
		return setup, err
	}
	setup, err = c.open(configFile, name)
	if err != nil {
		return setup, err
	}
	setup.Settings.Expect, err = withPackedLists(setup.Settings.Expect, folder)
	return setup, err
}

// withPackedLists gives each reference list the rows that its file in a folder has now.
func withPackedLists(x engine.Expectations, folder string) (engine.Expectations, error) {
	x.InList = maps.Clone(x.InList)
	for name, file := range packedLists(x) {
		list := new(input.Lists).Supply(x, func(string) string { return filepath.Join(folder, file) }).InList[name]
		table, err := list.Rows.Table()
		if err != nil {
			return x, err
		}
		list.Rows = table
		x.InList[name] = list
	}
	return x, nil
}
