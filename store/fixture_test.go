package store_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/audit"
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
		h := st.New(t)
		h.Write("seam.db", string(fixture(format)))
		h = h.As("alice")
		got, want := strings.Split(describe(h), "\n"), strings.Split(string(st.Must(os.ReadFile(fixturePath(format, "jsonl")))), "\n")
		st.Equal(t, len(got), len(want))
		for i := range len(want) - 1 {
			if !says(store.Tree([]byte(got[i])), store.Tree([]byte(want[i]))) {
				t.Fatalf("format %d, line %d:\ngot  %s\nwant %s", format, i+1, got[i], want[i])
			}
		}

		if format >= 3 {
			st.Equal(t, deliverNotes(h), 0)
		}
		st.Equal(t, h.MustRedo().Action, store.ActionReopen)
		st.Equal(t, h.As("bob").MustUndo().Action, store.ActionDiscard)
		st.Equal(t, h.Export(export.Scope{New: true}).Withdrawn, []int{1, 2})
		st.Equal(t, h.Decide("state:open", review.Set("", st.Raw(st.Accepted))).Refused, 0)
		st.Equal(t, h.Load(h.Write("moved.jsonl", fixtureInput+st.Lines(st.Accepted))).Skipped, 13)
	}
}

func TestOnlyARecheckRegroupsAnOldStore_AndCanBeUndone(t *testing.T) {
	h := st.New(t)
	h.Write("seam.db", string(fixture(2)))
	h = h.As("carol")
	st.Equal(t, h.Export(export.Scope{New: true}).Values, nil)
	before := h.Snapshot()
	h.Decide("record:17", review.Note("looked at"))
	h.WantMatches("record:15-20 state:superseded", 16, 19)
	h.Recheck("", review.RecheckOptions{}) // their source is a prompt
	h.WantMatches("record:15-20 state:superseded")
	st.Equal(t, h.MustUndo().Action, store.ActionRecheck)
	h.MustUndo()
	st.Equal(t, h.Snapshot(), before)
}

// says reports whether got says all that want does. A later release may have more to say.
func says(got, want *tree.Node) bool {
	return !slices.ContainsFunc(tree.Compare(want, got), func(p tree.Pair) bool { return p.Before != nil || p.Parent.Kind != tree.Object })
}

func fixture(format int) []byte {
	return st.Must(io.ReadAll(st.Must(gzip.NewReader(bytes.NewReader(st.Must(os.ReadFile(fixturePath(format, "db.gz"))))))))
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
		if findings := r.Revision().Findings; findings != nil {
			st.Check(h.T, out.Encode(findings))
		}
		st.Check(h.T, out.Encode(st.Must(h.Profile(ctx, r)).Settings))
		st.Check(h.T, out.Encode(st.Must(h.RecordHistory(ctx, number))))
	}
	st.Check(h.T, out.Encode(st.Must(report.StatusOf(ctx, h.Store, filter.Filter{}))))
	st.Check(h.T, out.Encode(st.Must(report.Faults(ctx, h.Store, filter.Filter{}))))
	st.Check(h.T, out.Encode(st.Must(report.Rules(ctx, h.Store, filter.Filter{}))))
	if audited, err := audit.ReportOf(ctx, h.Store, 0); !errors.Is(err, audit.ErrNone) {
		st.Check(h.T, out.Encode(st.Must(audited, err)))
	}
	for _, event := range st.Must(h.History(ctx, 0, 100)) {
		st.Check(h.T, out.Encode(event))
		if event.Action == store.ActionExport {
			for r, err := range st.Must(export.Begin(ctx, h.Store, export.Options{Scope: export.Scope{Repeat: event.Number}})).Records(ctx) {
				st.Check(h.T, out.Encode(st.Must(r, err).Value()))
			}
		}
	}
	return text.String()
}

// addDoubts loads documents that end in each of the ways that doubts, agree and unique allow.
func addDoubts(h st.Harness) {
	h.LoadAnswers(expect.Expectations{
		InSource: []string{"/total"}, Agree: []string{"/total"}, Unique: []string{"/vendor"}, Holds: map[string]string{"dated": `issued > "2020-01-01"`},
	},
		st.Answer("twins", "Acme", 1), st.Answer("twins", "Acme", 1), // 15 and 16
		st.Answer("open", "Bolt", 1), st.Answer("open", "Bolt", 2),
		st.Answer("chosen", "Cole", 1), st.Answer("chosen", "Cole", 2),
		st.Answer("again", "Acme", 2), st.Answer("unfound", "Dunn", 77), st.Answer("overruled", "Eyre", 77))
	h.Decide("record:20,23", review.Approve())
	finding := store.Step{Action: store.ActionNote, Revise: func(r *store.Record) (store.Revision, error) {
		next := r.Revision()
		next.Findings = []store.Finding{{Audit: 1, Wrong: true, Paths: []string{"/total"}}}
		return next, nil
	}}
	st.Check(h.T, h.Apply(h.T.Context(), st.Must(h.Plan(h.T.Context(), h.Where("record:15"), finding))))

	// A correction is carried to a wider schema, a discard holds a new answer, and a rerun is held until it is declared.
	first := []string{bill("carried", "own", 10), bill("dropped", "own", 20), bill("repeat", "", 1234.56), bill("declared", "", 6543.21)}
	loadBills(h, narrowBill, false, first...) // 24 to 27
	h.Decide("record:24", review.Set("/total", st.Raw("-10")))
	h.Decide("record:25", review.Discard())
	loadBills(h, wideBill, false, withVAT(first[0]), withVAT(first[1]), withVAT(first[2]))
	loadBills(h, wideBill, true, withVAT(first[3]))
}

var fixtureInput = `{"id":"a","model":"m","source":"Total: 1","finish_reason":"stop","team":"north","response":{"currency":"USD","total":1}}` + "\n" +
	st.Lines(st.Repaired, st.Dollars, st.TwoFaults, st.DollarsCut, st.TwoDates, st.NoAnswer, st.TwoFaults, st.Dollars, st.Accepted, `{"currency":"Euro","total":1}`, st.TwoDates) + "oops\n"

// deliverNotes returns how many records an SQL script has to write.
func deliverNotes(h st.Harness) int {
	options := export.Options{Format: export.SQL, Scope: export.Scope{New: true, Filter: filter.Where("schema", "note")}}
	return st.Must(export.ToWriter(h.T.Context(), h.Store, io.Discard, "notes", options)).Records
}

// writeFixture makes a store with something in every table, and every kind of event.
func writeFixture(t *testing.T) {
	t.Helper()
	h := st.New(t)
	profile := st.ProfileOf("order", st.OrderSchema)
	profile.Settings.Fixes = []engine.Fix{{Name: "euro", Path: "/currency", From: st.Raw(`"Euro"`), To: st.Raw(`"EUR"`)}}
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("in.jsonl", fixtureInput), Name: "in.jsonl", Profile: profile}))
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
	addDoubts(h)
	filed := load.Options{Path: "-", Profile: st.ProfileOf("note", `{"type":"array"}`)}
	filed.Input.Sources = filepath.Dir(h.Write("scan.txt", "Total 7"))
	filed.Input.Stdin = strings.NewReader(`{"id":"scan","response":[7]}` + "\n" + `{"id":"lost","response":[8]}`)
	st.Must(load.Run(t.Context(), h.Store, filed))
	st.Must(audit.Start(t.Context(), h.Store, filter.Where("batch", "1")))
	st.Equal(t, deliverNotes(h), 1)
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
