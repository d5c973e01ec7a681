package command

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/seam/seam/schemas/config"
)

func newFixesCommand() *cobra.Command {
	cmd := listingFixes(&cobra.Command{
		Use:   "fixes",
		Short: "List or remove the saved fixes in seam.toml",
		Long:  "List or remove the saved fixes in seam.toml.\n'seam set --remember' saves one, as does the console.",
		Example: `  seam fixes
  seam fixes remove currency-us-dollars`,
	})
	cmd.AddCommand(
		listingFixes(&cobra.Command{Use: "list", Short: "List the saved fixes", Example: "  seam fixes list --json"}),
		newRemoveFixCommand(),
	)
	return cmd
}

func listingFixes(cmd *cobra.Command) *cobra.Command {
	addConfigFlag(cmd)
	addJSONFlag(cmd, "a line of JSON for each fix")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		configFile, err := readConfig(cmd)
		if err != nil {
			return err
		}
		if len(configFile.Fixes()) == 0 && !wantsJSON(cmd) {
			remark(cmd, "There are no saved fixes in %s. 'seam set --remember' saves one.", configFile.Path())
			return nil
		}
		return printList(cmd, configFile.Fixes(), writeFixes)
	}
	return cmd
}

func writeFixes(p *page, fixes []config.SavedFix) {
	rows := p.table("NAME", "SCHEMA", "PATH", "FROM", "TO")
	for _, fix := range fixes {
		rows.row(fix.Name, fix.Schema, fix.Path, string(fix.From), cmp.Or(string(fix.To), "(deleted)"))
	}
}

func newRemoveFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a saved fix",
		Long:              "Remove a saved fix. Records that it has repaired stay so until 'seam recheck'.",
		Example:           "  seam fixes remove currency-us-dollars",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(completeFixes),
		RunE: func(cmd *cobra.Command, args []string) error {
			configFile, err := readConfig(cmd)
			if err != nil {
				return err
			}
			if err := configFile.RemoveFix(args[0]); err != nil {
				return err
			}
			remark(cmd, "Removed the fix %s from %s. 'seam recheck' judges stored records without it.", args[0], configFile.Path())
			return nil
		},
	}
	addConfigFlag(cmd)
	return cmd
}
