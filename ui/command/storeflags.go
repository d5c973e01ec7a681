package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/internal/phrase"
)

const defaultStore = "seam.db"

// storePath returns the path of the store: --db, else SEAM_DB, else seam.db.
func storePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("db").Value.String(), os.Getenv("SEAM_DB"), defaultStore)
}

// openStore opens the store, which must exist, as SEAM_USER or else the login name.
func openStore(cmd *cobra.Command) (*store.Store, error) {
	return store.Open(cmd.Context(), storePath(cmd), store.CurrentUser())
}

// openOrCreateStore says so if a new store is not the one that lies beside the settings, in a folder above.
func openOrCreateStore(ctx context.Context, cmd *cobra.Command, configFile *config.File) (*store.Store, error) {
	path, above := storePath(cmd), filepath.Join(filepath.Dir(configFile.Path()), defaultStore)
	_, missing := os.Stat(path)
	if _, err := os.Stat(above); err == nil && missing != nil && path == defaultStore {
		remark(cmd, "This starts a new store here. For the one beside your settings, give --db %s.", above)
	}
	return store.OpenOrCreate(ctx, path, store.CurrentUser())
}

// withStore makes a command's RunE from a function that needs the store.
func withStore(run func(*cobra.Command, *store.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := openStore(cmd)
		if err != nil {
			return err
		}
		collectGarbageForStore()
		return run(cmd, s, args)
	}
}

// withFilter gives cmd --where, and makes it run a function that needs the store and that filter.
func withFilter(cmd *cobra.Command, run func(*cobra.Command, *store.Store, filter.Filter) error) *cobra.Command {
	addWhereFlag(cmd)
	cmd.Args = cobra.NoArgs
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		where, err := whereFilter(cmd)
		if err != nil {
			return err
		}
		return run(cmd, s, where)
	})
	return cmd
}

// addWhereFlag gives cmd --where, which whereFilter and selectRecords read.
func addWhereFlag(cmd *cobra.Command) {
	cmd.Flags().String("where", "", "only records that match a `filter`; see 'seam help filter'")
}

func whereFilter(cmd *cobra.Command) (filter.Filter, error) {
	where, err := filter.Parse(cmd.Flag("where").Value.String())
	if err != nil {
		return where, fmt.Errorf("--where: %w", err)
	}
	return where, nil
}

// selectWhere returns the records that match --where, which is all of them if it is not given.
func selectWhere(cmd *cobra.Command, s *store.Store) (store.Selection, error) {
	where, err := whereFilter(cmd)
	if err != nil {
		return store.Selection{}, err
	}
	defer collectGarbageLess()() // a search reads records and keeps none of them
	return s.Select(cmd.Context(), where)
}

// selectRecords returns the records that a command is to change: those with the numbers in
// args, or those that match --where.
func selectRecords(cmd *cobra.Command, s *store.Store, args []string) (store.Selection, error) {
	switch where := cmd.Flag("where"); {
	case where.Changed == (len(args) > 0):
		return store.Selection{}, usageError(cmd, errors.New("give either record numbers or --where"))
	case where.Changed && strings.TrimSpace(where.Value.String()) == "":
		// An unset shell variable must not select the whole store.
		return store.Selection{}, errors.New("--where is empty; give a filter, such as state:open")
	case where.Changed:
		return selectWhere(cmd, s)
	}
	numbers := make([]int, len(args))
	for i, arg := range args {
		number, err := strconv.Atoi(arg)
		if err != nil {
			return store.Selection{}, fmt.Errorf("%q is not a record number; to select by id, use --where '%s'", arg, filter.Where("id", arg))
		}
		numbers[i] = number
	}
	return s.SelectNumbers(cmd.Context(), numbers...)
}

// findRecord reads the record with a number or, if arg is not a number, the one with that id.
func findRecord(cmd *cobra.Command, s *store.Store, arg string) (*store.Record, error) {
	if number, err := strconv.Atoi(arg); err == nil {
		return s.Record(cmd.Context(), number)
	}
	withID := filter.Where("id", arg)
	found, err := s.Select(cmd.Context(), withID)
	switch {
	case err != nil:
		return nil, err
	case found.Len() == 0:
		return nil, fmt.Errorf("no record has the number or id %q", arg)
	case found.Len() > 1:
		return nil, fmt.Errorf("%s have the id %q; see their numbers with seam list --where '%s'", phrase.Plural(found.Len(), "record"), arg, withID)
	}
	return s.Record(cmd.Context(), found.At(0))
}
