package load_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

func wantRemark(t *testing.T, summary load.Summary, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(summary.Remarks, "\n"), text) {
		t.Fatalf("the remarks %q lack %q", summary.Remarks, text)
	}
}

func TestLoadSummary(t *testing.T) {
	h := st.New(t)
	summary := h.Load(h.Write("in.jsonl", st.Lines(st.Accepted, st.Repaired, st.Dollars, st.Dollars)+"oops\n"))
	st.Equal(t, summary.Counts, store.Counts{Records: 5, Accept: 1, Repair: 1, Reject: 3, Open: 3, Approved: 2})
	st.Equal(t, summary.Faults, []store.Count{{Name: "enum /currency", Count: 2}, {Name: "unreadable", Count: 1}})
	wantRemark(t, summary, "in.jsonl:5")
	st.Equal(t, []any{h.Read(5).Response.Text, h.Read(5).Line}, []any{"oops", 5})
}

func TestLoadingTwice(t *testing.T) {
	h := st.New(t)
	path := h.Write("in.jsonl", st.Lines(st.Accepted, st.Accepted))
	h.Load(path)
	want := func(summary load.Summary, batch, records, skipped int, remark string) {
		t.Helper()
		st.Equal(t, []int{summary.Batch, summary.Records, summary.Skipped}, []int{batch, records, skipped})
		wantRemark(t, summary, remark)
	}
	want(h.Load(path), 0, 0, 2, "skipped 2 responses")
	want(h.Load(h.Write("in.jsonl", st.Lines(st.Accepted, st.Accepted, st.Accepted))), 1, 1, 2, "skipped")
	want(h.Load(h.Write("copy.jsonl", st.Lines(st.Accepted, st.Accepted, st.Accepted))), 0, 0, 3, "skipped 3")
	want(h.Load(h.Write("in.jsonl", st.Lines(st.Repaired, st.Accepted, st.Accepted))), 2, 3, 0, "changed")

	h.Write("in.jsonl", st.Lines(st.Repaired, st.Accepted, st.Accepted, st.Dollars))
	want(st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path})), 3, 1, 3, "recheck")
	want(st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Again: true})), 4, 4, 0, "")
	st.Equal(t, h.Where("").Len(), 11)
}

func TestALineThatWasStillBeingWritten(t *testing.T) {
	whole := st.Lines(st.Accepted, st.Repaired, st.Dollars)
	half := whole[:len(st.Lines(st.Accepted))+20]
	h := st.New(t)
	h.Load(h.Write("in.jsonl", half))
	h.WantMatches("fault:unreadable", 2)
	wantRemark(t, h.Load(h.Write("in.jsonl", whole)), "replaces it")
	h.WantMatches("batch:1 -fault:unreadable", 1, 3, 4)
	h.WantMatches("fault:unreadable")

	half, whole = " "+half, " "+whole // or it would be a copy
	h.Load(h.Write("used.jsonl", half))
	h.Decide("fault:unreadable", review.Note("mine"))
	wantRemark(t, h.Load(h.Write("used.jsonl", whole)), "it stays")
	h.WantMatches("batch:2", 5, 6, 7, 8)
}

func TestAFolderLoadsOnlyItsNewFiles(t *testing.T) {
	h := st.New(t)
	folder := filepath.Dir(h.Write("in/b.txt", st.Accepted))
	h.Load(folder)
	h.Write("in/a.txt", st.Dollars)
	summary := h.Load(folder)
	st.Equal(t, []int{summary.Batch, summary.Reject, summary.Records, summary.Skipped}, []int{1, 1, 1, 1})
}

func TestACancelledLoadIsFinishedByTheNext(t *testing.T) {
	h := st.New(t)
	const count = 6000
	options := load.Options{Path: h.Write("in.jsonl", st.Lines(slices.Repeat([]string{st.Accepted}, count)...))}
	ctx, cancel := context.WithCancel(t.Context())
	options.Progress = func(store.Progress) { cancel() }
	first, err := load.Run(ctx, h.Store, options)
	st.Equal(t, errors.Is(err, context.Canceled), true)
	st.Equal(t, h.Where("").Len(), first.Records)
	second := st.Must(load.Run(t.Context(), h.Store, options))
	st.Equal(t, []int{second.Skipped, first.Records + second.Records, h.Where("batch:1").Len()}, []int{first.Records, count, count})
}

func TestLoadsOfOneFileAtOnceDoubleNothing(t *testing.T) {
	h := st.New(t)
	const count = 20_000 // several transactions
	path := h.Write("in.jsonl", st.Lines(slices.Repeat([]string{"1"}, count)...))
	var loads sync.WaitGroup
	for range 3 {
		loads.Go(func() {
			if summary, err := load.Run(t.Context(), h.Store, load.Options{Path: path}); err != nil || summary.Records+summary.Skipped != count {
				t.Errorf("got %+v and %v", summary, err)
			}
		})
	}
	loads.Wait()
	st.Equal(t, []int{h.Where("").Len(), h.Where("batch:1").Len()}, []int{count, count})
}

func awaitRecords(h st.Harness, count int) {
	for h.Where("").Len() < count {
		time.Sleep(time.Millisecond)
	}
}

func TestAPipeIsStoredAsItArrivesAndNeverSkipped(t *testing.T) {
	h := st.New(t)
	for round := range 2 {
		reader, writer := io.Pipe()
		options := load.Options{Path: "-"}
		options.Input.Stdin = reader
		var loading sync.WaitGroup
		loading.Go(func() { st.Must(load.Run(t.Context(), h.Store, options)) })
		st.Must(io.WriteString(writer, st.Lines(st.Accepted)))
		awaitRecords(h, round+1)
		st.Check(t, writer.Close())
		loading.Wait()
	}
	h.WantMatches("batch:2", 2)
}

func TestFollow(t *testing.T) {
	h := st.New(t)
	options := load.Options{Path: h.Write("in.jsonl", st.Lines(st.Accepted))}
	options.Input.Follow = true
	ctx, cancel := context.WithCancel(t.Context())
	var loading sync.WaitGroup
	loading.Go(func() { _, _ = load.Run(ctx, h.Store, options) })
	awaitRecords(h, 1)
	file := st.Must(os.OpenFile(options.Path, os.O_APPEND|os.O_WRONLY, 0))
	st.Must(file.WriteString(st.Lines(st.Repaired)))
	st.Check(t, file.Close())
	awaitRecords(h, 2)
	cancel()
	loading.Wait()
	st.Equal(t, h.Load(options.Path).Skipped, 2)
}

func TestFollow_SeesAListChange(t *testing.T) {
	h := st.New(t)
	list := expect.List{File: h.Write("vendors.csv", "name\nAcme\n"), Match: map[string]string{"/vendor": "name"}}
	input, feed := io.Pipe()
	options := load.Options{Path: "-", Profile: st.Expecting(engine.Expectations{InList: map[string]expect.List{"vendors": list}})}
	options.Input.Stdin = input
	var loading sync.WaitGroup
	loading.Go(func() { _, _ = load.Run(t.Context(), h.Store, options) })
	for i, rows := range []string{"name\nAcme\n", "name\nBirch\n", "no header", "name\nBirch\nAcme\n"} {
		if i > 0 {
			st.Check(t, os.WriteFile(list.File, []byte(rows), 0o600))
			time.Sleep(50 * time.Millisecond)
		}
		st.Must(io.WriteString(feed, st.Answer(string(rune('a'+i)), "Acme", i)))
		awaitRecords(h, i+1)
	}
	st.Check(t, feed.Close())
	loading.Wait()
	h.WantMatches("doubt:not-in-list", 2, 3)
}

func TestTheStoreIsNoInput(t *testing.T) {
	h := st.New(t)
	_, err := load.Run(t.Context(), h.Store, load.Options{Path: h.Path()})
	st.WantError(t, err, "the store itself")
}

func TestLoadWithdrawsAnExportedRowThatWasStillBeingWritten(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	s := st.Must(store.OpenOrCreate(ctx, filepath.Join(folder, "seam.db"), "alice"))
	loadAndExport := func(text string) *export.Snapshot {
		path := filepath.Join(folder, "rows.csv")
		st.Must(0, os.WriteFile(path, []byte(text), 0o600))
		st.Must(load.Run(ctx, s, load.Options{Path: path}))
		snapshot := st.Must(export.Begin(ctx, s, export.Options{Scope: export.Scope{New: true}}))
		st.Must(snapshot.Finish(ctx, "out"))
		return snapshot
	}
	st.Equal(t, st.Numbers(loadAndExport("id,response\na,5\nb,12").Selection), []int{1, 2})
	snapshot := loadAndExport("id,response\na,5\nb,1250\n")
	st.Equal(t, st.Numbers(snapshot.Selection), []int{3})
	st.Equal(t, st.Numbers(snapshot.Withdrawn), []int{2})
	st.Equal(t, st.Must(s.Record(ctx, 2)).State, store.StateDiscarded)
	st.Equal(t, len(st.Must(upkeep.Verify(ctx, s)).Problems), 0)
}

func TestALoadTakesUpWhatIsExpectedMeanwhile(t *testing.T) {
	h := st.New(t)
	input, feed := io.Pipe()
	options := load.Options{Path: "-", Profile: st.ProfileOf("order", st.OrderSchema)}
	options.Input.Stdin = input
	done := make(chan error)
	go func() {
		_, err := load.Run(t.Context(), h.Store, options)
		done <- err
	}()
	st.Must(io.WriteString(feed, st.Answer("a", "Acme", 77)))
	for h.Where("").Len() == 0 {
		time.Sleep(time.Millisecond)
	}
	h.Recheck("", st.WithExpectations(engine.Expectations{InSource: []string{"/total"}}))
	st.Must(io.WriteString(feed, st.Answer("b", "Acme", 78)))
	st.Check(t, errors.Join(feed.Close(), <-done))
	h.WantMatches("doubt:not-in-source", 1, 2)
}
