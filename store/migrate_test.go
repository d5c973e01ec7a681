package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// formatOne returns a harness whose file is the fixture of format 1, after change, and has not been opened.
func formatOne(t *testing.T, change func(string) string) st.Harness {
	t.Helper()
	h := st.Unverified(t)
	h.Write("seam.db", change(string(fixture(1))))
	return h
}

func unchanged(content string) string { return content }

func TestMigrationFindsHowFarFaultsReach(t *testing.T) {
	h := formatOne(t, unchanged).As("alice")
	st.Equal(t, h.Decide("record:4-5", review.Set("/total", st.Raw("5"))).Approved, 1)
	h.WantMatches("record:4-5 state:open fault:cut-off", 5)
	h.WantMatches("id:a", 1)
}

func TestMigrationKeepsTheModeAndIsDoneOnce(t *testing.T) {
	h := formatOne(t, unchanged)
	st.Check(t, os.Chmod(h.Path(), 0o660))
	before := st.Must(os.Stat(h.Path())).Mode()
	ids := make([]string, 3)
	var opening sync.WaitGroup
	for i := range ids {
		opening.Go(func() {
			ids[i] = st.Must(store.Read(t.Context(), h.As("alice").Store, func(t *store.Tx) (string, error) { return t.DB.StoreID(), nil }))
		})
	}
	opening.Wait()
	st.Equal(t, len(slices.Compact(ids)), 1)
	st.Equal(t, st.Must(os.Stat(h.Path())).Mode(), before)
}

func TestADamagedRecordDoesNotStopAMigration(t *testing.T) {
	h := formatOne(t, func(content string) string { return strings.ReplaceAll(content, "asked again", "asked AGAIN") }).As("alice")
	_, err := h.Record(t.Context(), 7)
	st.Equal(t, errors.Is(err, store.ErrDamaged), true)
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:7")))
	st.Equal(t, st.Must(upkeep.Verify(t.Context(), h.Store)), upkeep.Report{Records: 12, Problems: []string{}})
}

func TestABackupNeedsNoMigration(t *testing.T) {
	h := formatOne(t, unchanged)
	path := filepath.Join(t.TempDir(), "copy.db")
	st.Must(upkeep.Backup(t.Context(), h.Path(), path))
	st.Equal(t, bytes.Equal(h.Content(), fixture(1)), true)
	st.Equal(t, describe(st.Harness{Store: st.Must(store.Open(t.Context(), path, "alice")), T: t}), describe(h.As("alice")))
}
