package store_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

var makeFixture = flag.Bool("make-fixture", false, "write the fixture of the present format; those of earlier formats never change")

// TestFixturesOpenWhole holds each release to the stores that earlier ones wrote.
func TestFixturesOpenWhole(t *testing.T) {
	if *makeFixture {
		writeFixture(t)
	}
	for format := 1; format <= db.Format; format++ {
		packed := st.Must(gzip.NewReader(bytes.NewReader(st.Must(os.ReadFile(fixturePath(format, "db.gz"))))))
		h := st.New(t)
		h.Write("seam.db", string(st.Must(io.ReadAll(packed))))
		st.Equal(t, describe(h), string(st.Must(os.ReadFile(fixturePath(format, "jsonl")))))

		st.Equal(t, h.MustRedo().Action, store.ActionReopen)
		st.Equal(t, h.As("bob").MustUndo().Action, store.ActionDiscard)
		st.Equal(t, h.Export(export.Scope{New: true}).Withdrawn, []int{1, 2})
		st.Equal(t, h.Decide("state:open", review.Set("", st.Raw(st.Accepted))).Refused, 0)
		marks := 0
		st.Check(t, h.View(t.Context(), func(t *store.Tx) error {
			for range t.Rows(db.Marks, nil) {
				marks++
			}
			return nil
		}))
		st.Equal(t, marks, 1)
	}
}

func fixturePath(format int, extension string) string {
	return filepath.Join("testdata", fmt.Sprintf("format-%d.%s", format, extension))
}

// describe lists all that the store can tell, a line of JSON for each thing.
func describe(h st.Harness) string {
	ctx := h.T.Context()
	var text strings.Builder
	out := json.NewEncoder(&text)
	for _, number := range st.Numbers(h.Where("")) {
		r := h.Read(number)
		st.Check(h.T, out.Encode(r))
		st.Check(h.T, out.Encode(st.Must(h.Profile(ctx, r)).Settings))
		st.Check(h.T, out.Encode(st.Must(h.RecordHistory(ctx, number))))
	}
	st.Check(h.T, out.Encode(st.Must(report.StatusOf(ctx, h.Store, filter.Filter{}))))
	st.Check(h.T, out.Encode(st.Must(report.Faults(ctx, h.Store, filter.Filter{}))))
	st.Check(h.T, out.Encode(st.Must(report.Rules(ctx, h.Store, filter.Filter{}))))
	for _, event := range st.Must(h.History(ctx, 0, 100)) {
		st.Check(h.T, out.Encode(event))
		if event.Action == store.ActionExport {
			for r, err := range st.Must(export.Begin(ctx, h.Store, export.Scope{Repeat: event.Number})).Records(ctx) {
				st.Check(h.T, out.Encode(st.Must(r, err).Value()))
			}
		}
	}
	return text.String()
}

// writeFixture makes a store with something in every table, and every kind of event.
func writeFixture(t *testing.T) {
	t.Helper()
	h := st.New(t)
	profile := st.ProfileOf("order", st.OrderSchema)
	profile.Settings.Fixes = []engine.Fix{{Name: "euro", Path: "/currency", From: st.Raw(`"Euro"`), To: st.Raw(`"EUR"`)}}
	first := `{"id":"a","model":"m","source":"Total: 1","finish_reason":"stop","team":"north","response":{"currency":"USD","total":1}}` + "\n"
	rest := st.Lines(st.Repaired, st.Dollars, st.TwoFaults, st.DollarsCut, st.TwoDates, st.NoAnswer, st.TwoFaults, st.Dollars, st.Accepted, `{"currency":"Euro","total":1}`, st.TwoDates)
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("in.jsonl", first+rest+"oops\n"), Name: "in.jsonl", Profile: profile}))
	piped := load.Options{Path: "-"}
	piped.Input.Stdin = strings.NewReader(st.Lines(st.Accepted))
	st.Must(load.Run(t.Context(), h.Store, piped))

	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:10")))
	h.Decide("record:3-4", review.SameFix(engine.Fix{Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)}))
	h.Decide("record:5", review.Set("/currency", st.Raw(`"USD"`)))
	h.Decide("record:9", review.Edit(st.Accepted))
	h.Decide("record:9", review.Approve())
	h.Decide("record:12", review.Take(1))
	h.Decide("record:7", review.Note("asked again"))
	h.Recheck("record:6", st.WithLocale("en-GB"))
	run := retry.NewLog(h.Store, "m")
	h.Attempt(run, h.Read(8), st.Repaired, true)
	h.Attempt(run, h.Read(7), st.Accepted, false)
	st.Check(t, h.SaveDraft(t.Context(), 4, `{"currency":`))
	h.Export(export.Scope{New: true})
	h.As("bob").Decide("record:13", review.Discard())
	h.Decide("record:2", review.Discard())
	h.Decide("record:1", review.Reopen())
	h.MustUndo()
	h.MustRedo()
	h.MustUndo()

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	st.Must(packer.Write(h.Content()))
	st.Check(t, packer.Close())
	st.Check(t, os.WriteFile(fixturePath(db.Format, "db.gz"), packed.Bytes(), 0o600))
	st.Check(t, os.WriteFile(fixturePath(db.Format, "jsonl"), []byte(describe(h)), 0o600))
}
