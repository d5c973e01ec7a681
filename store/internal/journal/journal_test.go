package journal_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/journal"
)

// withSteps gives test a journal of three steps. Records 63 and 64 lie in different blocks, and the second step is out of order.
func withSteps(t *testing.T, test func(*db.Tx, *journal.Journal)) {
	t.Helper()
	file := db.At(filepath.Join(t.TempDir(), "seam.db"))
	err := errors.Join(file.CreateIfAbsent(t.Context()), file.Update(t.Context(), func(tx *db.Tx) error {
		j := journal.In(tx)
		for i, numbers := range [][]int{{1, 2, 63, 64}, {64, 2, 1}, {2}} {
			var batch journal.Batch
			for _, number := range numbers {
				batch.Add(number, fmt.Append(nil, "of ", number))
			}
			j.Write(&batch, i+1, 10*(i+1))
		}
		test(tx, j)
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, j *journal.Journal, number, version int, want ...string) {
	t.Helper()
	entries, err := j.Entries(nil, number, version)
	var got []string
	for _, entry := range entries {
		got = append(got, fmt.Sprintf("%d %d %s", entry.Version, entry.Event, entry.Data))
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("record %d at version %d has %q (%v), want %q", number, version, got, err, want)
	}
}

func TestEntries_AreARecordsOwnUpToAVersion(t *testing.T) {
	withSteps(t, func(_ *db.Tx, j *journal.Journal) {
		wantEntries(t, j, 2, 3, "1 10 of 2", "2 20 of 2", "3 30 of 2")
		wantEntries(t, j, 2, 1, "1 10 of 2")
		wantEntries(t, j, 63, 3, "1 10 of 63")
		wantEntries(t, j, 64, 3, "1 10 of 64", "2 20 of 64")
		wantEntries(t, j, 3, 3)
		if changed := j.ChangedAfter(1, roaring.BitmapOf(2, 3, 63, 64)); !changed.Equals(roaring.BitmapOf(2, 64)) {
			t.Errorf("%v changed after the first step", changed)
		}
	})
}

func TestForget_KeepsTheOtherRecordsOfARow(t *testing.T) {
	withSteps(t, func(_ *db.Tx, j *journal.Journal) {
		wantEntries(t, j, 2, 1, "1 10 of 2")
		j.Forget(roaring.BitmapOf(2), roaring.BitmapOf(1, 63, 64))
		wantEntries(t, j, 2, 3)
		wantEntries(t, j, 1, 3, "1 10 of 1", "2 20 of 1")
		wantEntries(t, j, 63, 3, "1 10 of 63")
	})
}

func TestADamagedRowSpoilsOnlyItsRecords_AndStaysWhileOneIsStored(t *testing.T) {
	withSteps(t, func(tx *db.Tx, j *journal.Journal) {
		var first []byte
		for key := range tx.SealedRows(db.Changes, db.Key(0, 1)) {
			first = slices.Clone(key)
		}
		tx.PutDamaged(db.Changes, first, []byte("noise"))
		j.Forget(roaring.BitmapOf(2), roaring.BitmapOf(1, 63, 64))
		if _, err := j.Entries(nil, 63, 3); !errors.Is(err, db.ErrDamaged) {
			t.Errorf("a record of the damaged row gave %v", err)
		}
		wantEntries(t, j, 64, 3, "1 10 of 64", "2 20 of 64")
	})
}
