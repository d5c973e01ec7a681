package store_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

func TestRecordKeepsTheWholeResult(t *testing.T) {
	responses := []string{st.Accepted, st.Repaired, st.Dollars, st.TwoFaults, st.CutOff, st.TwoDates, st.NoAnswer, "```json\n{'currency': 'usd', total: '$1.50'}\n```"}
	h := st.New(t, responses...)
	judge := st.Must(st.ProfileOf("order", st.OrderSchema).Compile())
	for i, response := range responses {
		r := h.Read(i + 1)
		st.Equal(t, r.Response.Text, response)
		want := judge.Judge(engine.Response{Text: response})
		st.Equal(t, string(r.Result.AppendMembers(nil)), string(want.AppendMembers(nil)))
	}
}

func TestRecordKeepsBytesThatAreNotText(t *testing.T) {
	h := st.New(t)
	text := "{\"vendor\": \"\xff\x00\r\n<&>"
	options := load.Options{Path: h.Write("one.txt", text), Profile: st.ProfileOf("order", st.OrderSchema)}
	options.Input.Format = "raw"
	st.Must(load.Run(t.Context(), h.Store, options))
	st.Equal(t, h.Read(1).Response.Text, text)
}

func TestMissingStoreAndRecord(t *testing.T) {
	h := st.New(t, st.Accepted)
	absent := filepath.Join(t.TempDir(), "none.db")
	_, err := store.Open(t.Context(), absent, "alice")
	st.Equal(t, errors.Is(err, store.ErrNoStore), true)
	st.Equal(t, st.Must(filepath.Glob(absent+"*")), nil)
	_, err = store.OpenOrCreate(t.Context(), filepath.Join(absent, "seam.db"), "alice")
	st.WantError(t, err, "there is no folder")
	for _, number := range []int{0, -1, 2} {
		_, err := h.Record(t.Context(), number)
		st.Equal(t, errors.Is(err, store.ErrNoRecord), true)
		_, err = h.SelectNumbers(t.Context(), 1, number)
		st.Equal(t, errors.Is(err, store.ErrNoRecord), true)
	}
}

func TestVersionShowsOthersChangesButNotDrafts(t *testing.T) {
	h := st.New(t, st.Dollars)
	before := st.Must(h.Version(t.Context()))
	st.Check(t, h.As("bob").SaveDraft(t.Context(), 1, "{"))
	st.Equal(t, st.Must(h.Version(t.Context())), before)
	h.As("bob").Decide("", review.Discard())
	st.Equal(t, st.Must(h.Version(t.Context())) > before, true)
}

func TestSelectionRows(t *testing.T) {
	h := st.New(t, st.Accepted, st.Dollars, st.Accepted, st.Dollars, st.Dollars)
	open := h.Where("state:open")
	row, found := open.Find(3)
	st.Equal(t, []any{row, found}, []any{1, false})
	st.Equal(t, st.Numbers(open.Slice(1, 9)), []int{4, 5})
	st.Equal(t, st.Numbers(open.Without(open.Slice(1, 2)).Union(h.Where("record:1"))), []int{1, 2, 5})

	h.Decide("record:4", review.Discard())
	h.Decide("record:1", review.Reopen())
	h.Load(h.Write("more.jsonl", st.Lines(st.Dollars)))
	open = open.Refresh(h.Where("state:open"))
	st.Equal(t, st.Numbers(open), []int{2, 4, 5, 6})
	rows := st.Must(h.Rows(t.Context(), open, 1, 2))
	st.Equal(t, []any{len(rows), rows[0].Number, rows[0].State, rows[1].Fault, rows[1].Path}, []any{2, 4, store.StateDiscarded, "enum", "/currency"})
}
