package command

import (
	"cmp"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/internal/phrase"
)

func newHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [RECORD]",
		Short: "List loads, decisions and exports, of the store or of one record",
		Long: `List the store's loads, decisions and exports, newest first, or those of one
record, oldest first. The filter event:NUMBER selects the records of an event.`,
		Example: `  seam history
  seam history 42 --json`,
		Args: cobra.MaximumNArgs(1),
	}
	limit := cmd.Flags().Uint16("limit", 50, "list at most this `many` of the store's events; 0 is all")
	addJSONFlag(cmd, "a line of JSON for each event")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, args []string) error {
		if len(args) == 1 {
			return printRecordHistory(cmd, s, args[0])
		}
		events, err := s.History(cmd.Context(), 0, cmp.Or(int(*limit), math.MaxInt32))
		if err != nil {
			return err
		}
		return printList(cmd, events, writeEvents)
	})
	return cmd
}

func printRecordHistory(cmd *cobra.Command, s *store.Store, arg string) error {
	record, err := findRecord(cmd, s, arg)
	if err != nil {
		return err
	}
	changes, err := s.RecordHistory(cmd.Context(), record.Number)
	if err != nil {
		return err
	}
	return printList(cmd, changes, writeRecordHistory)
}

func writeEvents(p *page, events []store.Event) {
	rows := p.table(">EVENT", "WHEN", "WHO", "WHAT")
	for _, event := range events {
		rows.row(strconv.Itoa(event.Number), phrase.When(event.Time), event.User, describeEvent(event))
	}
}

func writeRecordHistory(p *page, changes []store.Change) {
	rows := p.table(">EVENT", "WHEN", "WHO", "VERDICT", "STATE", "WHAT")
	for _, change := range changes {
		rows.row(strconv.Itoa(change.Number), phrase.When(change.Time), change.User,
			string(change.Verdict), string(change.State), describeEvent(change.Event))
	}
}

func describeEvent(event store.Event) string {
	if event.Undone {
		return "(undone) " + event.String()
	}
	return event.String()
}
