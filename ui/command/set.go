package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
)

type setCommand struct {
	step
	from, config     string
	remove, remember bool
}

func newSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set [RECORD...] POINTER VALUE",
		Short: "Write one value into records, and approve those that become valid",
		Long: `Write one JSON value into records, and approve those that become valid. The
others keep the edit and stay open. In POINTER, * is each list index at fault.

With --remember, the edit also becomes a saved fix in seam.toml, which repairs
later responses that have the same old value there.`,
		Example: `  seam set 42 /number '"A-10442"'
  seam set --where fault:enum --from '"US Dollars"' /currency '"USD"' --remember
  seam set --where path:/confidence --delete /confidence
  seam set 42 /total -12.50`,
	}
	c := &setCommand{step: newStep(cmd)}
	cmd.Flags().StringVar(&c.from, "from", "", "only open records that have this old JSON `value` there")
	cmd.Flags().BoolVar(&c.remove, "delete", false, "delete what is at POINTER, and take no VALUE")
	cmd.Flags().BoolVar(&c.remember, "remember", false, "save the fix for later batches")
	addConfigFlag(cmd, &c.config)
	cmd.RunE = withStore(c.run)
	return cmd
}

// padNegativeValue puts a space, which JSON ignores, before a negative number that follows a
// pointer. The flag parser would take it for a flag.
func padNegativeValue(args []string) []string {
	args = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		if _, err := tree.Split(args[i-1]); err == nil && strings.HasPrefix(args[i], "-") && json.Valid([]byte(args[i])) {
			args[i] = " " + args[i]
		}
	}
	return args
}

func (c *setCommand) run(cmd *cobra.Command, s *store.Store, args []string) error {
	records, fix, err := c.parse(args)
	if err != nil {
		return usageError(cmd, err)
	}
	selection, err := selectRecords(cmd, s, records)
	if err != nil {
		return err
	}
	decision := review.Set(fix.Path, fix.To)
	if fix.From != nil {
		decision = review.SameFix(fix)
	}
	if !c.remember {
		_, err := c.decide(s, selection, decision)
		return err
	}
	configFile, err := config.Read(c.config)
	if err != nil {
		return err
	}
	lesson, err := review.LessonFrom(cmd.Context(), s, selection, fix)
	if err != nil {
		return fmt.Errorf("nothing changed, as --remember %w", err)
	}
	if _, err := c.decide(s, selection, decision); err != nil || *c.dryRun {
		return err
	}
	if err := lesson.Remember(configFile); err != nil {
		return fmt.Errorf("the records were changed, but the fix was not saved: %w", err)
	}
	remark(cmd, "Saved the fix %s in %s.", lesson.Fix.Name, configFile.Path())
	return nil
}

// parse splits the arguments into record numbers and the edit. From is nil without --from.
func (c *setCommand) parse(args []string) (records []string, fix engine.Fix, err error) {
	if !c.remove && len(args) >= 2 {
		last := len(args) - 1
		if fix.To, err = jsonArgument("VALUE", args[last]); err != nil {
			return nil, fix, err
		}
		args = args[:last]
	} else if !c.remove || len(args) == 0 {
		return nil, fix, errors.New("give POINTER and VALUE, or --delete and POINTER")
	}
	records, fix.Path = args[:len(args)-1], args[len(args)-1]
	if _, err = tree.Split(fix.Path); err == nil && c.cmd.Flag("from").Changed {
		fix.From, err = jsonArgument("--from", c.from)
	}
	return records, fix, err
}

func jsonArgument(name, text string) (json.RawMessage, error) {
	value, err := engine.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not JSON (%w); a string needs its quotes, as in '%s'", name, err, tree.Quote(text))
	}
	return value.JSON(), nil
}
