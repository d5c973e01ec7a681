package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

func TestComplete(t *testing.T) {
	h := st.Varied(t)
	for text, want := range map[string][]string{
		"a -ver":               {"a -verdict:"},
		"-/li":                 {"-/lines/*/qty:"},
		"te":                   {"team:"},
		"state:":               {"state:open", "state:approved", "state:discarded", "state:superseded"},
		"model:gpt-4o,ll":      {"model:gpt-4o,llama3:8b"},
		"batch:1 rule:-comma":  {"batch:1 rule:trailing-comma"},
		`path:"/l`:             {"path:/lines/*/qty"},
		`"not closed, state:o`: nil,
	} {
		var got []string
		for _, completion := range st.Must(report.Complete(t.Context(), h.Store, text)) {
			got = append(got, completion.Text)
		}
		st.Equal(t, got, want)
	}
	st.Equal(t, st.Must(report.Complete(t.Context(), h.Store, "state:open "))[0].Text, "state:open verdict:")
}

func TestFigures(t *testing.T) {
	h := st.Varied(t)
	h.Decide("record:1", review.Reopen())
	status := st.Must(report.StatusOf(t.Context(), h.Store, filter.Filter{}))
	st.Equal(t, status.Counts, store.Counts{Records: 5, Accept: 1, Repair: 1, Reject: 3, Open: 4, Approved: 1})
	st.Equal(t, []any{status.Batches[1].Number, status.Batches[1].SchemaName, status.Batches[1].Open}, []any{2, "order", 2})
	st.Equal(t, status.Models[0], report.ModelCounts{Model: "gpt-4o", Counts: store.Counts{Records: 2, Accept: 1, Reject: 1, Open: 2}})

	open := 0
	for _, cause := range st.Must(report.Faults(t.Context(), h.Store, filter.Filter{})) {
		st.Equal(t, h.Where(cause.Filter.String()).Len(), cause.Open)
		open += cause.Open
	}
	st.Equal(t, open, status.Open)
	cause := st.Must(report.Faults(t.Context(), h.Store, filter.Where("batch", "1")))[0]
	st.Equal(t, []any{cause.Kind, cause.Path, cause.Example}, []any{"enum", "/currency", 3})
	st.Equal(t, cause.Values, []store.Count{{Name: `"US Dollars"`, Count: 1}})
	st.Equal(t, cause.Models, []report.Share{{Name: "llama3:8b", Count: 1, Of: 1}})
	h.WantMatches(cause.Filter.And(filter.Where("value", cause.Values[0].Name)).String(), 3)

	use := st.Must(report.Rules(t.Context(), h.Store, filter.Where("rule", "trailing-comma")))[0]
	st.Equal(t, []any{use.Records, use.Example, use.Batches}, []any{1, 2, []report.Share{{Name: "1", Count: 1, Of: 1}}})
}

func TestFiguresAcrossBlocksOfTheIndex(t *testing.T) {
	h := st.New(t)
	const first = 1<<index.BlockBits - 1100
	st.Check(t, h.Update(t.Context(), func(t *store.Tx) error { t.DB.Next(db.LastRecord, first-1); return nil }))
	var responses []string
	for i := range 1200 {
		responses = append(responses, fmt.Sprintf(`{"currency":"A%d","total":1}`, i))
	}
	responses[5], responses[1150], responses[1160] = st.Dollars, st.Dollars, st.Dollars
	h.Load(h.Write("in.jsonl", st.Lines(responses...)))
	st.Equal(t, st.Must(report.Faults(t.Context(), h.Store, filter.Filter{}))[0].Values[0], store.Count{Name: `"US Dollars"`, Count: 3})
	h.Decide(`value:"US Dollars"`, review.Discard())
	h.WantMatches("state:discarded", first+5, first+1150, first+1160)
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("state:discarded")))
	st.Equal(t, h.Where("").Len(), 1197)
}

func TestTermsLongerThanAKey(t *testing.T) {
	h := st.New(t)
	long := strings.Repeat("é", 40_000)
	path := h.Write("in.jsonl", st.Lines(`{"`+long+`a":1}`, `{"`+long+`b":1}`))
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Profile: st.ProfileOf("closed", `{"additionalProperties":false}`)}))
	for where, want := range map[string]int{"": 2, "record:1": 1} {
		causes := st.Must(report.Faults(t.Context(), h.Store, st.Must(filter.Parse(where))))
		_, cause, _ := strings.Cut(causes[0].Filter.String(), "cause:")
		st.Equal(t, []int{len(causes), h.Where("cause:" + cause).Len()}, []int{1, want})
	}
}
