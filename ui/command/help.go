package command

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seam/seam/store/filter"
)

const helpWidth = 80

// The headings under which a command's help lists its flags, in order.
const (
	ownFlags      = "Flags:"
	judgingFlags  = "Flags for judging:"
	endpointFlags = "Flags for the model's server:"
	layoutFlags   = "Flags for input whose layout is not recognised:"
)

const headingAnnotation = "heading"

// flagsUnder adds the flags that define makes to cmd, under a heading of its help.
func flagsUnder(cmd *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	var flags pflag.FlagSet
	define(&flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{headingAnnotation: {heading}}
		cmd.Flags().AddFlag(flag)
	})
}

func headingOf(flag *pflag.Flag) string {
	if heading := flag.Annotations[headingAnnotation]; heading != nil {
		return heading[0]
	}
	return ownFlags
}

// printUsage prints what follows a command's description in its help.
func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	if cmd.HasParent() {
		writeUsage(&text, cmd)
	} else {
		writeOverview(&text, cmd)
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text.String())
	return err
}

// writeOverview describes the first group of commands and only names the others, so that it fits one screen.
func writeOverview(text *strings.Builder, root *cobra.Command) {
	const exampleHeading = "From a folder of documents and a file of answers to a spreadsheet:"
	groups := root.Groups()
	fmt.Fprintf(text, "%s\n%s\n\n%s:\n", exampleHeading, root.Example, groups[0].Title)
	writeCommands(text, root, groups[0].ID)
	text.WriteString("\n")
	for _, group := range groups[1:] {
		var names []string
		for _, cmd := range commandsOf(root, group.ID) {
			names = append(names, cmd.Name())
		}
		fmt.Fprintf(text, "%-11s%s\n", group.Title+":", strings.Join(names, ", "))
	}
	text.WriteString("\n'seam COMMAND --help' explains one command, and 'seam help commands' lists all.\n")
}

func writeUsage(text *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(text, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(text, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		text.WriteString("\nCommands:\n")
		writeCommands(text, cmd, "")
	}
	for _, heading := range []string{ownFlags, judgingFlags, endpointFlags, layoutFlags} {
		var flags pflag.FlagSet
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if headingOf(flag) == heading && flag.Name != "help" {
				flags.AddFlag(flag)
			}
		})
		if flags.HasAvailableFlags() {
			fmt.Fprintf(text, "\n%s\n%s", heading, flags.FlagUsagesWrapped(helpWidth))
		}
	}
}

func commandsOf(parent *cobra.Command, group string) (commands []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
		}
	}
	return commands
}

func writeCommands(text *strings.Builder, parent *cobra.Command, group string) {
	for _, cmd := range commandsOf(parent, group) {
		writeEntry(text, cmd.Name(), cmd.Short)
	}
}

// writeEntry writes a name and, in a column beside it, what it means.
func writeEntry(text *strings.Builder, name, meaning string) {
	const nameWidth = 10
	for line := range strings.SplitSeq(ansi.Wordwrap(meaning, helpWidth-nameWidth-3, ""), "\n") {
		fmt.Fprintf(text, "  %-*s %s\n", nameWidth, name, line)
		name = ""
	}
}

// newTopic is a page of 'seam help'. Its text is made only when it is asked for.
func newTopic(name, short string, write func(*strings.Builder, *cobra.Command)) *cobra.Command {
	topic := &cobra.Command{Use: name, Short: short}
	topic.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		var text strings.Builder
		write(&text, cmd.Root())
		fmt.Fprint(cmd.OutOrStdout(), text.String())
	})
	return topic
}

func writeCommandsTopic(text *strings.Builder, root *cobra.Command) {
	for _, group := range root.Groups() {
		fmt.Fprintf(text, "%s:\n", group.Title)
		writeCommands(text, root, group.ID)
		text.WriteString("\n")
	}
	text.WriteString(`Data goes to standard output, and messages to standard error. The exit status
is 0 if a command is done and 2 if it could not run. A command's help says when
it is 1. 'seam --version' prints the version.
`)
}

func writeFilterTopic(text *strings.Builder, _ *cobra.Command) {
	text.WriteString(`A filter selects records, after --where and at the console's / key.

Every term must hold. A term is field:value, or free text to look for.
-term negates it, field:a,b is either value, a final * matches any ending, and
quotes keep spaces. A column of the input is a field too, as in team:north.

Fields:
`)
	for _, field := range filter.Fields() {
		writeEntry(text, field.Name, field.Help)
	}
	text.WriteString(`
A term that starts with a slash tests the data; 'seam fields' lists the paths:
  /vendor:"Acme Supply"   /vendor:Acme*   /po:null   /po:*
  /total>1000   /issued>=2026-08-01   /lines/*/qty>100

Examples:
  seam list --where '/total>1000 part:1/3'
  seam list --where 'state:open fault:enum path:/currency'
  seam export --where 'batch:3 -rule:inner-quotes'
`)
}
