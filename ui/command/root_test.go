package command

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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

func TestManual_NamesEveryCommandAndFlag(t *testing.T) {
	text, err := os.ReadFile("../../docs/reference/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(text)
	for _, cmd := range commandsUnder(newRoot()) {
		if !strings.Contains(manual, "`"+cmd.CommandPath()) {
			t.Errorf("the manual lacks %s", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(manual, "`--"+flag.Name) {
				t.Errorf("the manual lacks %s --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
}
