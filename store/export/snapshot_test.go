package export_test

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

func TestExportNew(t *testing.T) {
	h := st.New(t, st.Accepted, st.Repaired, st.Dollars)
	fresh := export.Scope{New: true}
	h.Export(export.Scope{})
	st.Must(export.Begin(t.Context(), h.Store, export.Options{Scope: fresh})) // never finished
	st.Equal(t, h.Export(fresh), st.Exported{Values: []string{st.Accepted, `{"currency":"EUR","total":2}`}})

	h.Decide("", review.Note("changes no data"))
	h.Recheck("", st.WithLocale("en-US"))
	st.Equal(t, h.Export(fresh), st.Exported{})

	h.Decide("record:1", review.Discard())
	h.Decide("record:2-3", review.Set("/currency", st.Raw(`"USD"`)))
	st.Equal(t, h.Export(fresh), st.Exported{Values: []string{`{"currency":"USD","total":2}`, `{"currency":"USD","total":3}`}, Withdrawn: []int{1}})
	st.Equal(t, h.Export(fresh), st.Exported{})

	h.MustUndo()
	st.Equal(t, h.Export(fresh), st.Exported{Values: []string{`{"currency":"EUR","total":2}`}, Withdrawn: []int{3}})
}

func TestExportNew_LeavesAWithdrawalToTheExportOfItsSchema(t *testing.T) {
	h := st.New(t, st.Accepted)
	st.Must(load.Run(t.Context(), h.Store, load.Options{
		Path: h.Write("tickets.jsonl", st.Lines(`{"title":"a"}`)), Profile: st.ProfileOf("ticket", `{"properties":{"title":{}}}`),
	}))
	orders := export.Scope{New: true, Filter: st.Must(filter.Parse("schema:order"))}
	tickets := export.Scope{New: true, Filter: st.Must(filter.Parse("schema:ticket state:approved"))}
	h.Export(orders)
	h.Export(tickets)

	h.Decide("record:2", review.Discard())
	st.Equal(t, h.Export(orders), st.Exported{})
	st.Equal(t, h.Export(tickets), st.Exported{Withdrawn: []int{2}})
}

func TestExportNew_NamesAWithdrawalToEachFeedThatHoldsIt(t *testing.T) {
	h := st.New(t, st.Accepted, st.Repaired)
	feed := func(where string) []int {
		return h.Export(export.Scope{New: true, Filter: st.Must(filter.Parse(where))}).Withdrawn
	}
	const dollars, euros = "/currency:USD", "/currency:EUR state:approved"
	feed(dollars)
	feed(euros)
	h.Decide("record:2", review.Discard())
	st.Equal(t, [][]int{feed(dollars), feed(""), feed(euros), feed(euros), feed("")}, [][]int{nil, {2}, {2}, nil, nil})
	h.MustUndo()
	feed(euros)
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:2")))
	st.Equal(t, [][]int{feed(dollars), feed(euros), feed(euros)}, [][]int{nil, {2}, nil})
}

func TestExportNew_OnlyCountsWhatAnSQLScriptReplaces(t *testing.T) {
	h := st.New(t)
	exported := func(format export.Format) export.Summary {
		return st.Must(export.ToWriter(t.Context(), h.Store, io.Discard, "out", export.Options{Format: format, Scope: export.Scope{New: true}}))
	}
	h.LoadAnswers(expect.Expectations{}, st.Answer("a", "Acme", 1), st.Answer("b", "Acme", 2))
	exported(export.SQL)
	exported(export.CSV)
	h.Decide("record:2", review.Reopen())
	h.LoadAnswers(expect.Expectations{}, st.Answer("a", "Acme", 3))
	h.Decide("record:3", review.Approve())
	h.WantMatches("state:superseded", 1)

	script := exported(export.SQL)
	st.Equal(t, script.Replaced, 1)
	st.Equal(t, st.Numbers(script.Withdrawn), []int{2})
	// Whoever has a file must take the record out, and needs its number.
	st.Equal(t, st.Numbers(exported(export.CSV).Withdrawn), []int{1, 2})
}

func TestExportIsOfOneMomentAndCanBeRepeated(t *testing.T) {
	h := st.New(t, st.Accepted, st.Accepted)
	snapshot := st.Must(export.Begin(t.Context(), h.Store, export.Options{Scope: export.Scope{New: true}}))
	h.Decide("record:1", review.Set("/total", st.Raw("9")))
	h.Decide("record:2", review.Discard())
	st.Equal(t, h.Finish(snapshot), st.Exported{Values: []string{st.Accepted, st.Accepted}})
	first := st.Must(h.History(t.Context(), 0, 1))[0].Number
	st.Equal(t, h.Export(export.Scope{New: true}), st.Exported{Values: []string{`{"currency":"USD","total":9}`}, Withdrawn: []int{2}})

	h.Recheck("", st.WithSchema(`{"type":"object"}`))
	again := st.Must(export.Begin(t.Context(), h.Store, export.Options{Scope: export.Scope{Repeat: first}}))
	st.Equal(t, len(again.Schemas[0].Root().Properties()), 5)
	st.Equal(t, h.Finish(again), st.Exported{Values: []string{st.Accepted, st.Accepted}, Withdrawn: []int{2}})
	_, err := export.Begin(t.Context(), h.Store, export.Options{Scope: export.Scope{Repeat: 1}})
	st.WantError(t, err, "not an export")
}

func TestProtects(t *testing.T) {
	h := st.New(t, st.Accepted)
	folder := filepath.Dir(h.Path())
	h.Write("in/deep/a.txt", st.Accepted)
	h.Load(filepath.Join(folder, "in"))
	for name, want := range map[string]bool{
		"seam.db": true, "seam.db.lock": true, "in.jsonl": true, "in/deep/a.txt": true, "in/out.jsonl": false, "out.jsonl": false,
	} {
		st.Equal(t, st.Must(export.Protects(t.Context(), h.Store, filepath.Join(folder, name))), want)
	}
}
