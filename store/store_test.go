package store

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
)

const orderSchema = `{
	"type": "object",
	"properties": {
		"currency": {"enum": ["USD", "EUR"]},
		"total": {"type": "number"},
		"issued": {"type": "string", "format": "date"},
		"vendor": {"type": "string"},
		"lines": {"type": "array", "items": {"type": "object", "properties": {"qty": {"type": "integer"}}}}
	},
	"required": ["currency", "total"]
}`

// Responses under orderSchema.
const (
	accepted   = `{"currency":"USD","total":1}`
	repaired   = `{"currency":"EUR","total":"2",}`
	dollars    = `{"currency":"US Dollars","total":3}`
	twoFaults  = `{"currency":"US Dollars"}`
	cutOff     = `{"currency":"USD","total":12`
	twoDates   = `{"currency":"USD","total":4,"issued":"03/04/2026"}`
	noAnswer   = `I cannot help with that.`
	dollarsCut = `{"currency":"US Dollars","total":5,"vendor":"Acme","lines":[{"qty":1},`
)

// harness is a store whose calls fail the test on an error.
type harness struct {
	*Store
	t *testing.T
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

func profileOf(name, text string) Profile {
	return Profile{SchemaName: name, Schema: new(must(schema.Compile([]byte(text))).Source())}
}

// newStore loads responses as alice. Whatever the test does, the store must verify at its end.
func newStore(t *testing.T, responses ...string) harness {
	t.Helper()
	h := unverifiedStore(t, responses...)
	t.Cleanup(func() {
		if report, err := h.Verify(context.Background()); err != nil || len(report.Problems) > 0 {
			t.Errorf("the store does not verify: %v %q", err, report.Problems)
		}
	})
	return h
}

func unverifiedStore(t *testing.T, responses ...string) harness {
	t.Helper()
	h := harness{must(OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "alice")), t}
	if len(responses) > 0 {
		h.load(h.write("in.jsonl", lines(responses...)))
	}
	return h
}

func lines(responses ...string) string {
	var text strings.Builder
	for _, response := range responses {
		text.Write(must(json.Marshal(map[string]string{"id": "r", "response": response})))
		text.WriteByte('\n')
	}
	return text.String()
}

// write makes a file beside the store.
func (h harness) write(name, text string) string {
	h.t.Helper()
	path := filepath.Join(filepath.Dir(h.Path()), name)
	check(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(h.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (h harness) load(path string) LoadSummary {
	return must(h.Load(h.t.Context(), LoadOptions{Path: path, Profile: profileOf("order", orderSchema)}))
}

func (h harness) as(user string) harness {
	return harness{must(Open(h.t.Context(), h.Path(), user)), h.t}
}

func (h harness) where(filter string) Selection {
	return must(h.Select(h.t.Context(), must(ParseFilter(filter))))
}

func (h harness) decide(filter string, decision Decision) Outcome {
	return must(h.Decide(h.t.Context(), h.where(filter), decision))
}

func (h harness) record(number int) *Record { return must(h.Record(h.t.Context(), number)) }

func (h harness) undo() Event { return must(h.Undo(h.t.Context())) }

func (h harness) redo() Event { return must(h.Redo(h.t.Context())) }

func numbers(selection Selection) (all []int) {
	for row := range selection.Len() {
		all = append(all, selection.At(row))
	}
	return all
}

func (h harness) wantMatches(filter string, want ...int) {
	h.t.Helper()
	if got := numbers(h.where(filter)); !reflect.DeepEqual(got, want) {
		h.t.Fatalf("%s matches %v, want %v", filter, got, want)
	}
}

func (h harness) wantValue(number int, state State, value string) {
	h.t.Helper()
	if r := h.record(number); r.State != state || string(r.Value()) != value {
		h.t.Fatalf("record %d is %s with %s (%+v), want %s with %s", number, r.State, r.Value(), r.Faults, state, value)
	}
}

func raw(text string) json.RawMessage { return json.RawMessage(text) }

func TestRecordKeepsTheWholeResult(t *testing.T) {
	responses := []string{accepted, repaired, dollars, twoFaults, cutOff, twoDates, noAnswer, "```json\n{'currency': 'usd', total: '$1.50'}\n```"}
	h := newStore(t, responses...)
	judge := must(profileOf("order", orderSchema).compile())
	for i, response := range responses {
		r := h.record(i + 1)
		equal(t, r.Response.Text, response)
		want := judge.Judge(engine.Response{Text: response})
		equal(t, string(r.Result.AppendMembers(nil)), string(want.AppendMembers(nil)))
	}
}

func TestRecordKeepsBytesThatAreNotText(t *testing.T) {
	h := newStore(t)
	text := "{\"vendor\": \"\xff\x00\r\n<&>"
	options := LoadOptions{Path: h.write("one.txt", text), Profile: profileOf("order", orderSchema)}
	options.Input.Format = "raw"
	must(h.Load(t.Context(), options))
	equal(t, h.record(1).Response.Text, text)
}

func TestMissingStoreAndRecord(t *testing.T) {
	h := newStore(t, accepted)
	absent := filepath.Join(t.TempDir(), "none.db")
	_, err := Open(t.Context(), absent, "alice")
	equal(t, errors.Is(err, ErrNoStore), true)
	equal(t, must(filepath.Glob(absent+"*")), nil)
	_, err = OpenOrCreate(t.Context(), filepath.Join(absent, "seam.db"), "alice")
	wantError(t, err, "there is no folder")
	for _, number := range []int{0, -1, 2} {
		_, err := h.Record(t.Context(), number)
		equal(t, errors.Is(err, ErrNoRecord), true)
		_, err = h.SelectNumbers(t.Context(), 1, number)
		equal(t, errors.Is(err, ErrNoRecord), true)
	}
}

func TestVersionShowsOthersChangesButNotDrafts(t *testing.T) {
	h := newStore(t, dollars)
	before := must(h.Version(t.Context()))
	check(t, h.as("bob").SaveDraft(t.Context(), 1, "{"))
	equal(t, must(h.Version(t.Context())), before)
	h.as("bob").decide("", Discard())
	equal(t, must(h.Version(t.Context())) > before, true)
}

func TestSelectionRows(t *testing.T) {
	h := newStore(t, accepted, dollars, accepted, dollars, dollars)
	open := h.where("state:open")
	row, found := open.Find(3)
	equal(t, []any{row, found}, []any{1, false})
	equal(t, numbers(open.Slice(1, 9)), []int{4, 5})
	equal(t, numbers(open.Without(open.Slice(1, 2)).Union(h.where("record:1"))), []int{1, 2, 5})

	h.decide("record:4", Discard())
	h.decide("record:1", Reopen())
	h.load(h.write("more.jsonl", lines(dollars)))
	open = open.Refresh(h.where("state:open"))
	equal(t, numbers(open), []int{2, 4, 5, 6})
	rows := must(h.Rows(t.Context(), open, 1, 2))
	equal(t, []any{len(rows), rows[0].Number, rows[0].State, rows[1].Fault, rows[1].Path}, []any{2, 4, StateDiscarded, "enum", "/currency"})
}

func TestProtects(t *testing.T) {
	h := newStore(t, accepted)
	folder := filepath.Dir(h.Path())
	h.write("in/deep/a.txt", accepted)
	h.load(filepath.Join(folder, "in"))
	for name, want := range map[string]bool{
		"seam.db": true, "seam.db.lock": true, "in.jsonl": true, "in/deep/a.txt": true, "in/out.jsonl": false, "out.jsonl": false,
	} {
		equal(t, must(h.Protects(t.Context(), filepath.Join(folder, name))), want)
	}
}
