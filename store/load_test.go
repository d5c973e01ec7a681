package store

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
)

func wantRemark(t *testing.T, summary LoadSummary, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(summary.Remarks, "\n"), text) {
		t.Fatalf("the remarks %q lack %q", summary.Remarks, text)
	}
}

func TestLoadSummary(t *testing.T) {
	h := newStore(t)
	summary := h.load(h.write("in.jsonl", lines(accepted, repaired, dollars, dollars)+"oops\n"))
	equal(t, summary.Counts, Counts{Records: 5, Accept: 1, Repair: 1, Reject: 3, Open: 3, Approved: 2})
	equal(t, summary.Faults, []Count{{"enum /currency", 2}, {"unreadable", 1}})
	wantRemark(t, summary, "in.jsonl:5")
	equal(t, []any{h.record(5).Response.Text, h.record(5).Line}, []any{"oops", 5})
}

func TestLoadingTwice(t *testing.T) {
	h := newStore(t)
	path := h.write("in.jsonl", lines(accepted, accepted))
	h.load(path)
	want := func(summary LoadSummary, batch, records, skipped int, remark string) {
		t.Helper()
		equal(t, []int{summary.Batch, summary.Records, summary.Skipped}, []int{batch, records, skipped})
		wantRemark(t, summary, remark)
	}
	want(h.load(path), 0, 0, 2, "skipped 2 responses")
	want(h.load(h.write("in.jsonl", lines(accepted, accepted, accepted))), 1, 1, 2, "skipped")
	want(h.load(h.write("copy.jsonl", lines(accepted, accepted, accepted))), 2, 3, 0, "same content as batch 1")
	want(h.load(h.write("in.jsonl", lines(repaired, accepted, accepted))), 3, 3, 0, "changed")

	h.write("in.jsonl", lines(repaired, accepted, accepted, dollars))
	want(must(h.Load(t.Context(), LoadOptions{Path: path})), 4, 1, 3, "recheck")
	want(must(h.Load(t.Context(), LoadOptions{Path: path, Again: true})), 5, 4, 0, "")
	equal(t, h.where("").Len(), 14)
}

func TestALineThatWasStillBeingWritten(t *testing.T) {
	whole := lines(accepted, repaired, dollars)
	half := whole[:len(lines(accepted))+20]
	h := newStore(t)
	h.load(h.write("in.jsonl", half))
	h.wantMatches("fault:unreadable", 2)
	wantRemark(t, h.load(h.write("in.jsonl", whole)), "replaces it")
	h.wantMatches("batch:1 -fault:unreadable", 1, 3, 4)
	h.wantMatches("fault:unreadable")

	h.load(h.write("used.jsonl", half))
	h.decide("fault:unreadable", Note("mine"))
	wantRemark(t, h.load(h.write("used.jsonl", whole)), "it stays")
	h.wantMatches("batch:2", 5, 6, 7, 8)
}

func TestAFolderLoadsOnlyItsNewFiles(t *testing.T) {
	h := newStore(t)
	folder := filepath.Dir(h.write("in/b.txt", accepted))
	h.load(folder)
	h.write("in/a.txt", dollars)
	summary := h.load(folder)
	equal(t, []int{summary.Batch, summary.Reject, summary.Records, summary.Skipped}, []int{1, 1, 1, 1})
}

func TestACancelledLoadIsFinishedByTheNext(t *testing.T) {
	h := newStore(t)
	const count = 6000
	options := LoadOptions{Path: h.write("in.jsonl", lines(slices.Repeat([]string{accepted}, count)...))}
	ctx, cancel := context.WithCancel(t.Context())
	options.Progress = func(Progress) { cancel() }
	first, err := h.Load(ctx, options)
	equal(t, errors.Is(err, context.Canceled), true)
	equal(t, h.where("").Len(), first.Records)
	second := must(h.Load(t.Context(), options))
	equal(t, []int{second.Skipped, first.Records + second.Records, h.where("batch:1").Len()}, []int{first.Records, count, count})
}

func TestLoadsOfOneFileAtOnceDoubleNothing(t *testing.T) {
	h := newStore(t)
	const count = 2*commitRecords + 1
	path := h.write("in.jsonl", lines(slices.Repeat([]string{"1"}, count)...))
	var loads sync.WaitGroup
	for range 3 {
		loads.Go(func() {
			if summary, err := h.Load(t.Context(), LoadOptions{Path: path}); err != nil || summary.Records+summary.Skipped != count {
				t.Errorf("got %+v and %v", summary, err)
			}
		})
	}
	loads.Wait()
	equal(t, []int{h.where("").Len(), h.where("batch:1").Len()}, []int{count, count})
}

func (h harness) awaitRecords(count int) {
	for h.where("").Len() < count {
		time.Sleep(time.Millisecond)
	}
}

func TestAPipeIsStoredAsItArrivesAndNeverSkipped(t *testing.T) {
	h := newStore(t)
	for round := range 2 {
		reader, writer := io.Pipe()
		options := LoadOptions{Path: "-"}
		options.Input.Stdin = reader
		var load sync.WaitGroup
		load.Go(func() { must(h.Load(t.Context(), options)) })
		must(io.WriteString(writer, lines(accepted)))
		h.awaitRecords(round + 1)
		check(t, writer.Close())
		load.Wait()
	}
	h.wantMatches("batch:2", 2)
}

func TestFollow(t *testing.T) {
	h := newStore(t)
	options := LoadOptions{Path: h.write("in.jsonl", lines(accepted))}
	options.Input.Follow = true
	ctx, cancel := context.WithCancel(t.Context())
	var load sync.WaitGroup
	load.Go(func() { _, _ = h.Load(ctx, options) })
	h.awaitRecords(1)
	file := must(os.OpenFile(options.Path, os.O_APPEND|os.O_WRONLY, 0))
	must(file.WriteString(lines(repaired)))
	check(t, file.Close())
	h.awaitRecords(2)
	cancel()
	load.Wait()
	equal(t, h.load(options.Path).Skipped, 2)
}

func TestTheStoreIsNoInput(t *testing.T) {
	h := newStore(t)
	_, err := h.Load(t.Context(), LoadOptions{Path: h.Path()})
	wantError(t, err, "the store itself")
}
