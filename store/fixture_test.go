package store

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
)

var makeFixture = flag.Bool("make-fixture", false, "write the fixture of the present format; those of earlier formats never change")

// TestFixturesOpenWhole holds each release to the stores that earlier ones wrote.
func TestFixturesOpenWhole(t *testing.T) {
	if *makeFixture {
		writeFixture(t)
	}
	for format := 1; format <= formatVersion; format++ {
		packed := must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(fixturePath(format, "db.gz"))))))
		h := newStore(t)
		h.write("seam.db", string(must(io.ReadAll(packed))))
		equal(t, h.describe(), string(must(os.ReadFile(fixturePath(format, "jsonl")))))

		equal(t, h.redo().Action, ActionReopen)
		equal(t, h.as("bob").undo().Action, ActionDiscard)
		equal(t, h.export(ExportOptions{New: true}).withdrawn, []int{1, 2})
		equal(t, h.decide("state:open", Set("", raw(accepted))).Refused, 0)
		marks := must(read(t.Context(), h.Store, func(t *txn) (int, error) { return t.bucket(tableMarks).Stats().KeyN, nil }))
		equal(t, marks, 1)
	}
}

func fixturePath(format int, extension string) string {
	return filepath.Join("testdata", fmt.Sprintf("format-%d.%s", format, extension))
}

// describe lists all that the store can tell, a line of JSON for each thing.
func (h harness) describe() string {
	ctx := h.t.Context()
	var text strings.Builder
	out := json.NewEncoder(&text)
	for _, number := range numbers(h.where("")) {
		r := h.record(number)
		check(h.t, out.Encode(r))
		check(h.t, out.Encode(must(h.Profile(ctx, r)).Settings))
		check(h.t, out.Encode(must(h.RecordHistory(ctx, number))))
	}
	check(h.t, out.Encode(must(h.Status(ctx, Filter{}))))
	check(h.t, out.Encode(must(h.Faults(ctx, Filter{}))))
	check(h.t, out.Encode(must(h.Rules(ctx, Filter{}))))
	for _, event := range must(h.History(ctx, 0, 100)) {
		check(h.t, out.Encode(event))
		if event.Action == ActionExport {
			for r, err := range must(h.BeginExport(ctx, ExportOptions{Repeat: event.Number})).Records(ctx) {
				check(h.t, out.Encode(must(r, err).Value()))
			}
		}
	}
	return text.String()
}

// writeFixture makes a store with something in every table, and every kind of event.
func writeFixture(t *testing.T) {
	t.Helper()
	h := newStore(t)
	profile := profileOf("order", orderSchema)
	profile.Settings.Fixes = []engine.Fix{{Name: "euro", Path: "/currency", From: raw(`"Euro"`), To: raw(`"EUR"`)}}
	first := `{"id":"a","model":"m","source":"Total: 1","finish_reason":"stop","team":"north","response":{"currency":"USD","total":1}}` + "\n"
	rest := lines(repaired, dollars, twoFaults, dollarsCut, twoDates, noAnswer, twoFaults, dollars, accepted, `{"currency":"Euro","total":1}`, twoDates)
	must(h.Load(t.Context(), LoadOptions{Path: h.write("in.jsonl", first+rest+"oops\n"), Name: "in.jsonl", Profile: profile}))
	piped := LoadOptions{Path: "-"}
	piped.Input.Stdin = strings.NewReader(lines(accepted))
	must(h.Load(t.Context(), piped))

	check(t, h.Purge(t.Context(), h.where("record:10")))
	h.decide("record:3-4", SameFix(engine.Fix{Path: "/currency", From: raw(`"US Dollars"`), To: raw(`"USD"`)}))
	h.decide("record:5", Set("/currency", raw(`"USD"`)))
	h.decide("record:9", Edit(accepted))
	h.decide("record:9", Approve())
	h.decide("record:12", Take(1))
	h.decide("record:7", Note("asked again"))
	h.recheck("record:6", withLocale("en-GB"))
	run := h.BeginRetry("m")
	h.attempt(run, h.record(8), repaired, true)
	h.attempt(run, h.record(7), accepted, false)
	check(t, h.SaveDraft(t.Context(), 4, `{"currency":`))
	h.export(ExportOptions{New: true})
	h.as("bob").decide("record:13", Discard())
	h.decide("record:2", Discard())
	h.decide("record:1", Reopen())
	h.undo()
	h.redo()
	h.undo()

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(packer.Write(h.content()))
	check(t, packer.Close())
	check(t, os.WriteFile(fixturePath(formatVersion, "db.gz"), packed.Bytes(), 0o600))
	check(t, os.WriteFile(fixturePath(formatVersion, "jsonl"), []byte(h.describe()), 0o600))
}
