package upkeep_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

func TestFilesThatAreNotSoundStoresAreLeftAlone(t *testing.T) {
	h := st.Unverified(t, slices.Repeat([]string{st.Accepted}, 2000)...)
	sound := h.Content()
	zeroed := func(page int) []byte {
		return slices.Concat(sound[:page*db.PageSize], make([]byte, db.PageSize), sound[(page+1)*db.PageSize:])
	}
	otherBolt := func(size int) []byte {
		path := filepath.Join(t.TempDir(), "other.db")
		st.Check(t, st.Must(bolt.Open(path, 0o600, &bolt.Options{PageSize: size})).Close())
		return st.Must(os.ReadFile(path))
	}
	st.Check(t, h.Update(t.Context(), func(t *store.Tx) error { t.DB.Next(db.LastFormat, 1); return nil }))

	for _, c := range []struct {
		content []byte
		message string
	}{
		{h.Content(), "newer seam"},
		{[]byte("id,response\n"), "not a seam store"},
		{bytes.Repeat([]byte("text "), 20_000), "not a seam store"},
		{otherBolt(4096), "not a seam store"},
		{otherBolt(db.PageSize), "not a seam store"},
		{sound[:8192], "cut short"},
		{sound[:len(sound)/2], "cut short"},
		{zeroed(0), "headers"},
		{zeroed(1), "headers"},
	} {
		path := h.Write("broken.db", string(c.content))
		_, err := store.OpenOrCreate(t.Context(), path, "alice")
		st.WantError(t, err, c.message)
		st.WantError(t, db.At(path).Update(t.Context(), func(*db.Tx) error { return nil }), c.message)
		st.Equal(t, bytes.Equal(st.Must(os.ReadFile(path)), c.content), true)
	}
}

func TestAnEmptyFileBecomesAPrivateStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "seam.db")
	st.Check(t, os.WriteFile(path, nil, 0o644))
	_, err := store.Open(t.Context(), path, "alice")
	st.WantError(t, err, "the file is empty")
	st.Must(store.OpenOrCreate(t.Context(), path, "alice"))
	wantPrivate(t, path)
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		st.Equal(t, st.Must(os.Stat(path)).Mode().Perm(), 0o600)
	}
}

func TestAFlippedBitSpoilsOneRecord(t *testing.T) {
	h := st.Unverified(t, st.Accepted, st.Dollars, st.Repaired)
	h.Write("seam.db", strings.ReplaceAll(string(h.Content()), st.Dollars, strings.Replace(st.Dollars, "3", "7", 1)))
	_, err := h.Record(t.Context(), 2)
	st.Equal(t, errors.Is(err, store.ErrDamaged), true)
	st.WantError(t, err, "record 2")
	rows := st.Must(h.Rows(t.Context(), h.Where(""), 0, 3))
	st.Equal(t, []bool{rows[0].Err != nil, rows[1].Err != nil, rows[2].Err != nil}, []bool{false, true, false})
	st.Equal(t, st.Must(upkeep.Verify(t.Context(), h.Store)).Problems, []string{"record 2 fails its checksum in the table of records"})

	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:2")))
	st.Equal(t, st.Must(upkeep.Verify(t.Context(), h.Store)), upkeep.Report{Records: 2, Problems: []string{}})
}

func TestVerifyFindsAWrongIndex(t *testing.T) {
	h := st.Unverified(t, st.Accepted, st.Dollars)
	st.Check(t, h.Update(t.Context(), func(t *store.Tx) error {
		t.Index.Add(index.Sets{index.Of(filter.State, store.StateApproved): index.Span(2, 3)})
		t.Index.ForgetHashes(index.Span(1, 2))
		t.Index.Remove(index.Sets{index.Of(filter.Fault, "enum"): index.Span(2, 3)})
		return nil
	}))
	st.Equal(t, st.Must(upkeep.Verify(t.Context(), h.Store)).Problems, []string{"the index of id disagrees with record 1", "the index of state disagrees with record 2", "the index of fault disagrees with record 2"})
}

// Whichever page is overwritten, nothing crashes or stays locked, and either Verify says so or it did not matter.
func TestOverwrittenPages(t *testing.T) {
	h := st.Unverified(t, slices.Repeat([]string{st.Accepted, st.Dollars, st.Repaired}, 200)...)
	h.Decide("state:open", review.Set("/currency", st.Raw(`"USD"`)))
	sound, want := h.Content(), h.Snapshot()
	random, found := rand.NewChaCha8([32]byte{}), 0
	for page := 2; page < len(sound)/db.PageSize; page++ {
		for _, spared := range []int{0, 16} { // with and without the page's own header
			broken := slices.Clone(sound)
			st.Must(random.Read(broken[page*db.PageSize+spared : (page+1)*db.PageSize]))
			h.Write("seam.db", string(broken))
			if report, err := upkeep.Verify(t.Context(), h.Store); err == nil && len(report.Problems) == 0 {
				st.Equal(t, h.Snapshot(), want)
			} else {
				found++
			}
			if _, err := h.Undo(t.Context()); err != nil {
				st.Equal(t, bytes.Equal(h.Content(), broken), true)
			}
		}
	}
	st.Equal(t, found > 10, true)
}

func TestBackup(t *testing.T) {
	h := st.Unverified(t, st.Accepted, st.Dollars)
	want := h.Snapshot()
	h.Decide("", review.Discard())
	sound := h.Content()
	var saved []string
	for page := range 2 {
		broken := slices.Clone(sound)
		clear(broken[page*db.PageSize : (page+1)*db.PageSize])
		h.Write("seam.db", string(broken))
		path := filepath.Join(t.TempDir(), "copy.db")
		st.Must(upkeep.Backup(t.Context(), h.Path(), path))
		wantPrivate(t, path)
		saved = append(saved, st.Harness{Store: st.Must(store.Open(t.Context(), path, "alice")), T: t}.Snapshot())
		_, err := upkeep.Backup(t.Context(), h.Path(), path)
		st.WantError(t, err, "replaces nothing")
	}
	h.Write("seam.db", string(sound))
	st.Equal(t, slices.Contains(saved, want) && slices.Contains(saved, h.Snapshot()), true)
}

func TestPurgeLeavesNoBytes(t *testing.T) {
	h := st.New(t, st.Dollars)
	h.Decide("record:1", review.Discard())
	h.Load(h.Write("QQfile.jsonl", `{"id":"QQid","model":"QQmodel","source":"QQsource","QQkey":"QQcell","response":"{\"currency\":\"QQvalue\",\"total\":1}"}`+"\n"))
	folder := filepath.Dir(h.Write("in/QQname.txt", "QQprose"))
	h.Write("in/kept.txt", st.Accepted)
	h.Load(folder)
	h.Attempt(retry.NewLog(h.Store, "m"), h.Read(2), `{"currency":"USD","total":1,"vendor":"QQattempt"}`, false)
	h.Decide("record:2", review.Note("QQnote"))
	h.Decide("record:2", review.Set("/vendor", st.Raw(`"QQedit"`)))
	h.MustUndo()
	st.Check(t, h.SaveDraft(t.Context(), 2, "QQdraft"))
	for word := range strings.FieldsSeq("file id model source key cell value name prose attempt note edit draft") {
		st.Equal(t, bytes.Contains(h.Content(), []byte("QQ"+word)), true)
	}

	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("qq")))
	if at := bytes.Index(h.Content(), []byte("QQ")); at >= 0 {
		t.Fatalf("%q is left", h.Content()[at:at+20])
	}
	wantPrivate(t, h.Path())
	h.WantMatches("", 1, 4)
	st.Equal(t, h.MustUndo().String(), "discard record 1")
	st.Equal(t, h.Load(filepath.Join(filepath.Dir(h.Path()), "QQfile.jsonl")).Skipped, 1)
	h.Load(h.Write("next.jsonl", st.Lines(st.Accepted)))
	h.WantMatches("", 1, 4, 5)
}

func TestACancelledPurgeChangesNothing(t *testing.T) {
	h := st.New(t, st.Accepted, st.Dollars)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	all := h.Where("")
	st.Check(t, h.View(t.Context(), func(*store.Tx) error { // a reader keeps the purge waiting
		st.Equal(t, errors.Is(upkeep.Purge(ctx, h.Store, all), context.DeadlineExceeded), true)
		return nil
	}))
	h.WantMatches("", 1, 2)
}

func TestABugIsNotReportedAsDamage(t *testing.T) {
	h := st.New(t, st.Accepted)
	for name, bug := range map[string]func(*store.Tx) error{
		"an index":  func(tx *store.Tx) error { return make([]error, 0)[tx.Version()] },
		"a nil map": func(*store.Tx) error { index.Sets(nil).Add(index.All, 1); return nil },
		"a library": func(tx *store.Tx) error { return errors.New(strings.Repeat("x", -tx.Version())) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("the panic from %s was swallowed", name)
				}
			}()
			t.Error(h.Update(t.Context(), bug))
		}()
	}
	st.Equal(t, h.Decide("", review.Discard()).Changed, 1) // and the store is not left locked
}

func TestADamagedStepSpoilsOnlyItsOwnRecords(t *testing.T) {
	h := st.Unverified(t, st.Accepted, st.Accepted, st.Accepted)
	h.Decide("record:1-2", review.Note("first note"))
	h.Write("seam.db", strings.ReplaceAll(string(h.Content()), "first note", "first NOTE"))
	h.Decide("record:3", review.Discard())
	// Without the row, record 2 would seem never to have had the step.
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:1")))
	_, err := h.Record(t.Context(), 2)
	st.WantError(t, err, "record 2 fails its checksum")
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:2")))
	st.Equal(t, st.Must(upkeep.Verify(t.Context(), h.Store)), upkeep.Report{Records: 1, Problems: []string{}})
}

func TestALongWaitForTheStoreIsAnnounced(t *testing.T) {
	h := st.New(t, st.Accepted)
	ctx, cancel := context.WithCancelCause(t.Context())
	ctx = store.WithWaitNotice(ctx, func(name string) { cancel(errors.New(name)) })
	st.Check(t, h.View(t.Context(), func(*store.Tx) error {
		st.Equal(t, errors.Is(h.SaveDraft(ctx, 1, "{"), context.Canceled), true)
		return nil
	}))
	st.Equal(t, context.Cause(ctx).Error(), h.Path())
}

func TestPurge_KeepsOnlyTheFixesThatMendARemainingRecord(t *testing.T) {
	h := st.New(t)
	options := load.Options{Path: h.Write("in.jsonl", st.Lines(st.Dollars, `{"currency":"Spacebucks","total":1}`)), Profile: st.ProfileOf("order", st.OrderSchema)}
	options.Profile.Settings.Fixes = []engine.Fix{
		{Name: "dollars", Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)},
		{Name: "other", Path: "/currency", From: st.Raw(`"Spacebucks"`), To: st.Raw(`"EUR"`)},
	}
	st.Must(load.Run(t.Context(), h.Store, options))
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:2")))
	st.Equal(t, bytes.Contains(h.Content(), []byte("Spacebucks")), false)
	h.Recheck("", review.RecheckOptions{})
	h.WantValue(1, store.StateApproved, `{"currency":"USD","total":3}`)
}
