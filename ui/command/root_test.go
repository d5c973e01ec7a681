package command

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func commandsUnder(cmd *cobra.Command) []*cobra.Command {
	var all []*cobra.Command
	if cmd.Runnable() {
		all = append(all, cmd)
	}
	for _, child := range cmd.Commands() {
		all = append(all, commandsUnder(child)...)
	}
	return all
}

func TestCommands_HaveExamplesWithRealFlags(t *testing.T) {
	for _, cmd := range commandsUnder(newRoot()) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for part := range strings.FieldsFuncSeq(strings.ReplaceAll(cmd.Example, "\\\n", ""), func(r rune) bool { return r == '\n' || r == '|' }) {
			words := strings.Fields(part)
			if len(words) == 0 || words[0] != "seam" {
				continue
			}
			named, args, err := newRoot().Find(words[1:])
			if err == nil {
				err = named.ParseFlags(padNegativeValue(unquotedFlags(args)))
			}
			if err != nil {
				t.Errorf("%s: %v", part, err)
			}
		}
	}
}

// unquotedFlags makes each quoted argument one word, so that none of it reads as a flag.
func unquotedFlags(args []string) []string {
	parts := strings.Split(strings.Join(args, " "), "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "quoted"
	}
	return strings.Fields(strings.Join(parts, ""))
}

func TestHelp_FitsATerminal(t *testing.T) {
	helpOf := func(path ...string) []string {
		var out strings.Builder
		root := newRoot()
		root.SetOut(&out)
		root.SetArgs(append([]string{"help"}, path...))
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		return strings.Split(out.String(), "\n")
	}
	if lines := helpOf(); len(lines) > 24 {
		t.Errorf("seam --help has %d lines", len(lines))
	}
	pages := []string{"seam commands", "seam filter"}
	for _, cmd := range commandsUnder(newRoot()) {
		pages = append(pages, cmd.CommandPath())
	}
	for _, page := range pages {
		for _, line := range helpOf(strings.Fields(page)[1:]...) {
			if len(line) > helpWidth {
				t.Errorf("the help of %s is too wide: %s", page, line)
			}
		}
	}
}
