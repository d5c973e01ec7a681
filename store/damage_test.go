package store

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
)

func (h harness) content() []byte { return must(os.ReadFile(h.Path())) }

func TestFilesThatAreNotSoundStoresAreLeftAlone(t *testing.T) {
	h := unverifiedStore(t, slices.Repeat([]string{accepted}, 2000)...)
	sound := h.content()
	zeroed := func(page int) []byte {
		return slices.Concat(sound[:page*pageSize], make([]byte, pageSize), sound[(page+1)*pageSize:])
	}
	otherBolt := func(size int) []byte {
		path := filepath.Join(t.TempDir(), "other.db")
		check(t, must(bolt.Open(path, ownerOnly, &bolt.Options{PageSize: size})).Close())
		return must(os.ReadFile(path))
	}
	check(t, h.update(t.Context(), func(t *txn) error { t.next(counterFormat, 1); return nil }))

	for _, c := range []struct {
		content []byte
		message string
	}{
		{h.content(), "newer seam"},
		{[]byte("id,response\n"), "not a seam store"},
		{bytes.Repeat([]byte("text "), 20_000), "not a seam store"},
		{otherBolt(4096), "not a seam store"},
		{otherBolt(pageSize), "not a seam store"},
		{sound[:8192], "cut short"},
		{sound[:len(sound)/2], "cut short"},
		{zeroed(0), "headers"},
		{zeroed(1), "headers"},
	} {
		path := h.write("broken.db", string(c.content))
		_, err := OpenOrCreate(t.Context(), path, "alice")
		wantError(t, err, c.message)
		wantError(t, newFile(path).update(t.Context(), func(*txn) error { return nil }), c.message)
		equal(t, bytes.Equal(must(os.ReadFile(path)), c.content), true)
	}
}

func TestAnEmptyFileBecomesAPrivateStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "seam.db")
	check(t, os.WriteFile(path, nil, 0o644))
	_, err := Open(t.Context(), path, "alice")
	wantError(t, err, "the file is empty")
	must(OpenOrCreate(t.Context(), path, "alice"))
	wantPrivate(t, path)
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		equal(t, must(os.Stat(path)).Mode().Perm(), ownerOnly)
	}
}

func TestAFlippedBitSpoilsOneRecord(t *testing.T) {
	h := unverifiedStore(t, accepted, dollars, repaired)
	h.write("seam.db", strings.ReplaceAll(string(h.content()), dollars, strings.Replace(dollars, "3", "7", 1)))
	_, err := h.Record(t.Context(), 2)
	equal(t, errors.Is(err, ErrDamaged), true)
	wantError(t, err, "record 2")
	rows := must(h.Rows(t.Context(), h.where(""), 0, 3))
	equal(t, []bool{rows[0].Err != nil, rows[1].Err != nil, rows[2].Err != nil}, []bool{false, true, false})
	equal(t, must(h.Verify(t.Context())).Problems, []string{"record 2 fails its checksum in the table of records"})

	check(t, h.Purge(t.Context(), h.where("record:2")))
	equal(t, must(h.Verify(t.Context())), Report{2, []string{}})
}

func TestVerifyFindsAWrongIndex(t *testing.T) {
	h := unverifiedStore(t, accepted, dollars)
	check(t, h.update(t.Context(), func(t *txn) error {
		t.addToIndex(termSets{stateTerm(StateApproved): span(2, 3)})
		t.delete(tableIndex, indexKey(0, term{fieldFault, "enum"}))
		return nil
	}))
	equal(t, must(h.Verify(t.Context())).Problems, []string{"the index of state disagrees with record 2", "the index of fault disagrees with record 2"})
}

// Whichever page is overwritten, nothing crashes or stays locked, and either Verify says so or it did not matter.
func TestOverwrittenPages(t *testing.T) {
	h := unverifiedStore(t, slices.Repeat([]string{accepted, dollars, repaired}, 200)...)
	h.decide("state:open", Set("/currency", raw(`"USD"`)))
	sound, want := h.content(), h.snapshot()
	random, found := rand.NewChaCha8([32]byte{}), 0
	for page := 2; page < len(sound)/pageSize; page++ {
		for _, spared := range []int{0, 16} { // with and without the page's own header
			broken := slices.Clone(sound)
			must(random.Read(broken[page*pageSize+spared : (page+1)*pageSize]))
			h.write("seam.db", string(broken))
			if report, err := h.Verify(t.Context()); err == nil && len(report.Problems) == 0 {
				equal(t, h.snapshot(), want)
			} else {
				found++
			}
			if _, err := h.Undo(t.Context()); err != nil {
				equal(t, bytes.Equal(h.content(), broken), true)
			}
		}
	}
	equal(t, found > 10, true)
}

func TestBackup(t *testing.T) {
	h := unverifiedStore(t, accepted, dollars)
	want := h.snapshot()
	h.decide("", Discard())
	sound := h.content()
	var saved []string
	for page := range 2 {
		broken := slices.Clone(sound)
		clear(broken[page*pageSize : (page+1)*pageSize])
		h.write("seam.db", string(broken))
		path := filepath.Join(t.TempDir(), "copy.db")
		must(Backup(t.Context(), h.Path(), path))
		wantPrivate(t, path)
		saved = append(saved, harness{must(Open(t.Context(), path, "alice")), t}.snapshot())
		_, err := Backup(t.Context(), h.Path(), path)
		wantError(t, err, "replaces nothing")
	}
	h.write("seam.db", string(sound))
	equal(t, slices.Contains(saved, want) && slices.Contains(saved, h.snapshot()), true)
}

func TestPurgeLeavesNoBytes(t *testing.T) {
	h := newStore(t, dollars)
	h.decide("record:1", Discard())
	h.load(h.write("QQfile.jsonl", `{"id":"QQid","model":"QQmodel","source":"QQsource","QQkey":"QQcell","response":"{\"currency\":\"QQvalue\",\"total\":1}"}`+"\n"))
	folder := filepath.Dir(h.write("in/QQname.txt", "QQprose"))
	h.write("in/kept.txt", accepted)
	h.load(folder)
	h.attempt(h.BeginRetry("m"), h.record(2), `{"currency":"USD","total":1,"vendor":"QQattempt"}`, false)
	h.decide("record:2", Note("QQnote"))
	h.decide("record:2", Set("/vendor", raw(`"QQedit"`)))
	h.undo()
	check(t, h.SaveDraft(t.Context(), 2, "QQdraft"))
	for word := range strings.FieldsSeq("file id model source key cell value name prose attempt note edit draft") {
		equal(t, bytes.Contains(h.content(), []byte("QQ"+word)), true)
	}

	check(t, h.Purge(t.Context(), h.where("qq")))
	if at := bytes.Index(h.content(), []byte("QQ")); at >= 0 {
		t.Fatalf("%q is left", h.content()[at:at+20])
	}
	wantPrivate(t, h.Path())
	h.wantMatches("", 1, 4)
	equal(t, h.undo().String(), "discard record 1")
	equal(t, h.load(filepath.Join(filepath.Dir(h.Path()), "QQfile.jsonl")).Skipped, 1)
	h.load(h.write("next.jsonl", lines(accepted)))
	h.wantMatches("", 1, 4, 5)
}

func TestACancelledPurgeChangesNothing(t *testing.T) {
	h := newStore(t, accepted, dollars)
	unlock := must(h.file.lock(t.Context(), false))
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	equal(t, errors.Is(h.Purge(ctx, h.where("")), context.DeadlineExceeded), true)
	h.wantMatches("", 1, 2)
}
