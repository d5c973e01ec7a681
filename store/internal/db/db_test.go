package db_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/db"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newFile returns a store whose records, from 1 on, have some texts.
func newFile(t *testing.T, texts ...string) db.File {
	t.Helper()
	file := db.At(filepath.Join(t.TempDir(), "seam.db"))
	check(t, file.CreateIfAbsent(t.Context()))
	check(t, file.Update(t.Context(), func(tx *db.Tx) error {
		for i, text := range texts {
			tx.Put(db.Records, db.Key(i+1), []byte(text))
		}
		return nil
	}))
	return file
}

func wantRecords(t *testing.T, tx *db.Tx, texts ...string) {
	t.Helper()
	for i, want := range texts {
		if got := tx.Get(db.Records, db.Key(i+1)); string(got) != want {
			t.Errorf("record %d is %q, want %q", i+1, got, want)
		}
	}
}

func wantStored(t *testing.T, file db.File, texts ...string) {
	t.Helper()
	check(t, file.View(t.Context(), func(tx *db.Tx) error {
		wantRecords(t, tx, texts...)
		return nil
	}))
}

func TestGet_SeesWhatTheTransactionHasChangedSinceItsLastRead(t *testing.T) {
	check(t, newFile(t, "a", "b", "c").Update(t.Context(), func(tx *db.Tx) error {
		wantRecords(t, tx, "a")
		tx.Put(db.Records, db.Key(2), []byte("B"))
		if got := tx.Get(db.Records, db.Key(2)); string(got) != "B" {
			t.Errorf("a changed row is %q", got)
		}
		tx.Delete(db.Records, db.Key(3))
		if got := tx.Get(db.Records, db.Key(3)); got != nil {
			t.Errorf("a deleted row is %q", got)
		}
		wantRecords(t, tx, "a", "B", "", "")
		return nil
	}))
}

func TestNothingIsCommittedByAFailureOrARehearsal(t *testing.T) {
	file, errFailed := newFile(t, "a"), errors.New("failed")
	overwrite := func(tx *db.Tx) error {
		tx.Put(db.Records, db.Key(1), []byte("b"))
		return nil
	}
	check(t, file.Rehearse(t.Context(), overwrite))
	err := file.Update(t.Context(), func(tx *db.Tx) error {
		tx.Fail(errFailed)
		return overwrite(tx)
	})
	if !errors.Is(err, errFailed) {
		t.Errorf("the update gave %v", err)
	}
	wantStored(t, file, "a")
}

func TestDamageIsFoundInItsRowAlone_AndABackupHidesNone(t *testing.T) {
	file := newFile(t, "sound", "to be damaged")
	content, err := os.ReadFile(file.Path)
	check(t, err)
	check(t, os.WriteFile(file.Path, bytes.ReplaceAll(content, []byte("to be"), []byte("is so")), 0o600))
	backup := db.At(file.Path + ".copy")
	_, err = file.Backup(t.Context(), backup.Path)
	check(t, err)
	for _, f := range []db.File{file, backup} {
		wantStored(t, f, "sound")
		err := f.View(t.Context(), func(tx *db.Tx) error {
			wantRecords(t, tx, "sound", "")
			return nil
		})
		if !errors.Is(err, db.ErrDamaged) {
			t.Errorf("%s gave %v", f.Name, err)
		}
	}
}

func TestRewrite_LeavesNoByteOfWhatWasDeleted(t *testing.T) {
	file := newFile(t, "first", "a secret", "third")
	check(t, file.Rewrite(t.Context(), func(tx *db.Tx) error {
		tx.DeleteNumbered(db.Records, roaring.BitmapOf(2))
		wantRecords(t, tx, "first", "", "third")
		return nil
	}))
	wantStored(t, file, "first", "", "third")
	content, err := os.ReadFile(file.Path)
	if err != nil || bytes.Contains(content, []byte("secret")) {
		t.Errorf("the file still has the row, or cannot be read: %v", err)
	}
}

func TestView_TellsWhyAFileIsNoStore(t *testing.T) {
	file := newFile(t, "a")
	view := func() error { return file.View(t.Context(), func(*db.Tx) error { return nil }) }
	check(t, os.Truncate(file.Path, 2*db.PageSize))
	if err := view(); !errors.Is(err, db.ErrDamaged) {
		t.Errorf("one that was cut short gave %v", err)
	}
	check(t, os.WriteFile(file.Path, []byte("notes"), 0o600))
	if err := view(); err == nil || errors.Is(err, db.ErrDamaged) {
		t.Errorf("another program's file gave %v", err)
	}
	check(t, os.Remove(file.Path))
	if err := view(); !errors.Is(err, db.ErrNoStore) {
		t.Errorf("no file gave %v", err)
	}
}
