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
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
)

type setCommand struct {
	from             string
	remove, remember bool
}

func newSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set [RECORD...] POINTER VALUE",
		Short: "Write one value into records, and approve those that become valid",
		Long: `Write one JSON value into records, and approve those that become valid. The
others keep the edit and stay open. In POINTER, * is each list index that has a
fault or a doubt, and '' is the whole value.

With --remember, the edit also becomes a saved fix in seam.toml, which repairs
later responses that have the same old value there. That value may be valid,
and --from then also reaches the approved records that nobody has decided.`,
		Example: `  seam set 42 /number '"A-10442"'
  seam set --where fault:enum --from '"Euro"' /currency '"EUR"' --remember
  seam set --where batch:3 --from '"ACME"' /vendor '"Acme Ltd"' --remember
  seam set --where path:/confidence --delete /confidence
  seam set 42 /total -12.50`,
	}
	var c setCommand
	addStepFlags(cmd)
	cmd.Flags().StringVar(&c.from, "from", "", "only open records that have this old JSON `value` there")
	cmd.Flags().BoolVar(&c.remove, "delete", false, "delete what is at POINTER, and take no VALUE")
	cmd.Flags().BoolVar(&c.remember, "remember", false, "save the fix for later batches")
	addConfigFlag(cmd)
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
	records, fix, err := c.parse(cmd, args)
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
		_, err := decide(cmd, s, selection, decision)
		return err
	}
	configFile, err := readConfig(cmd)
	if err != nil {
		return err
	}
	lesson, err := review.LessonFrom(cmd.Context(), s, selection, fix)
	if err != nil {
		return fmt.Errorf("nothing changed, as --remember %w", err)
	}
	if fix.From != nil && lesson.Trouble != review.AtFault {
		decision = review.SameFixThroughout(fix)
	}
	if _, err := decide(cmd, s, selection, decision); err != nil || isDryRun(cmd) {
		return err
	}
	if err := lesson.Remember(configFile); err != nil {
		return fmt.Errorf("the records were changed, but the fix was not saved: %w", err)
	}
	remark(cmd, "Saved the fix %s in %s.", lesson.Fix.Name, configFile.Path())
	if lesson.Trouble != review.AtFault {
		remark(cmd, "It changes every later %s there, valid or not. 'seam recheck' applies it to the other stored records.", tree.Shorten(string(lesson.Fix.From), longestQuoted))
	}
	return nil
}

// longestQuoted is how much of a value a remark repeats.
const longestQuoted = 60

// parse splits the arguments into record numbers and the edit. From is nil without --from.
func (c *setCommand) parse(cmd *cobra.Command, args []string) (records []string, fix engine.Fix, err error) {
	if !c.remove && len(args) >= 2 {
		last := len(args) - 1
		fix.To, err = jsonArgument("VALUE", args[last])
		if err != nil {
			return nil, fix, err
		}
		args = args[:last]
	} else if !c.remove || len(args) == 0 {
		return nil, fix, errors.New("give POINTER and VALUE, or --delete and POINTER")
	}
	records, fix.Path = args[:len(args)-1], args[len(args)-1]
	_, err = tree.Split(fix.Path)
	if err == nil && cmd.Flag("from").Changed {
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
