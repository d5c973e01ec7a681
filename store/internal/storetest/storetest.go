// Package storetest is the harness that the tests of the store and its operations share. Only tests import it.
package storetest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// OrderSchema is the schema of most tests.
const OrderSchema = `{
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
	Accepted   = `{"currency":"USD","total":1}`
	Repaired   = `{"currency":"EUR","total":"2",}`
	Dollars    = `{"currency":"US Dollars","total":3}`
	TwoFaults  = `{"currency":"US Dollars"}`
	CutOff     = `{"currency":"USD","total":12`
	TwoDates   = `{"currency":"USD","total":4,"issued":"03/04/2026"}`
	NoAnswer   = `I cannot help with that.`
	DollarsCut = `{"currency":"US Dollars","total":5,"vendor":"Acme","lines":[{"qty":1},`
)

// Harness is a store whose calls fail the test on an error.
type Harness struct {
	*store.Store
	T *testing.T
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check fails the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got is deeply equal to want.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

// WantError demands an error that says text.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

// ProfileOf returns the profile of a schema, with no settings.
func ProfileOf(name, text string) store.Profile {
	return store.Profile{SchemaName: name, Schema: new(Must(schema.Compile([]byte(text))).Source())}
}

// New loads responses as alice. Whatever the test does, the store must verify at its end.
func New(t *testing.T, responses ...string) Harness {
	t.Helper()
	h := Unverified(t, responses...)
	t.Cleanup(func() {
		if report, err := upkeep.Verify(context.Background(), h.Store); err != nil || len(report.Problems) > 0 {
			t.Errorf("the store does not verify: %v %q", err, report.Problems)
		}
	})
	return h
}

// Unverified is New for a test that damages its store.
func Unverified(t *testing.T, responses ...string) Harness {
	t.Helper()
	h := Harness{Store: Must(store.OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "alice")), T: t}
	if len(responses) > 0 {
		h.Load(h.Write("in.jsonl", Lines(responses...)))
	}
	return h
}

// Lines returns an input that has each response under one id.
func Lines(responses ...string) string {
	var text strings.Builder
	for _, response := range responses {
		text.Write(Must(json.Marshal(map[string]string{"id": "r", "response": response})))
		text.WriteByte('\n')
	}
	return text.String()
}

// Write makes a file beside the store.
func (h Harness) Write(name, text string) string {
	h.T.Helper()
	path := filepath.Join(filepath.Dir(h.Path()), name)
	Check(h.T, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(h.T, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Load loads a path under OrderSchema.
func (h Harness) Load(path string) load.Summary {
	return Must(load.Run(h.T.Context(), h.Store, load.Options{Path: path, Profile: ProfileOf("order", OrderSchema)}))
}

// As opens the store again, as another user.
func (h Harness) As(user string) Harness {
	return Harness{Store: Must(store.Open(h.T.Context(), h.Path(), user)), T: h.T}
}

// Where selects by a filter.
func (h Harness) Where(text string) store.Selection {
	return Must(h.Select(h.T.Context(), Must(filter.Parse(text))))
}

// Decide takes a decision on what a filter matches.
func (h Harness) Decide(text string, decision review.Decision) store.Outcome {
	return Must(review.Decide(h.T.Context(), h.Store, h.Where(text), decision))
}

// Read reads one record.
func (h Harness) Read(number int) *store.Record { return Must(h.Record(h.T.Context(), number)) }

// MustUndo undoes a step.
func (h Harness) MustUndo() store.Event { return Must(h.Undo(h.T.Context())) }

// MustRedo redoes a step.
func (h Harness) MustRedo() store.Event { return Must(h.Redo(h.T.Context())) }

// Numbers lists a selection.
func Numbers(selection store.Selection) (all []int) {
	for row := range selection.Len() {
		all = append(all, selection.At(row))
	}
	return all
}

// WantMatches demands that a filter match just these records.
func (h Harness) WantMatches(text string, want ...int) {
	h.T.Helper()
	if got := Numbers(h.Where(text)); !reflect.DeepEqual(got, want) {
		h.T.Fatalf("%s matches %v, want %v", text, got, want)
	}
}

// WantValue demands a record's state and value.
func (h Harness) WantValue(number int, state store.State, value string) {
	h.T.Helper()
	if r := h.Read(number); r.State != state || string(r.Value()) != value {
		h.T.Fatalf("record %d is %s with %s (%+v), want %s with %s", number, r.State, r.Value(), r.Faults, state, value)
	}
}

// Raw takes text for JSON.
func Raw(text string) json.RawMessage { return json.RawMessage(text) }

// Snapshot describes all that a step can change.
func (h Harness) Snapshot() (text string) {
	for r, err := range h.Records(h.T.Context(), h.Where("")) {
		Check(h.T, err)
		text += fmt.Sprintln(r.Number, r.Result.Verdict, r.State, r.DecidedBy, r.DecidedAt, string(r.Value()), r.Note, len(r.Faults))
	}
	return text
}

// WithLocale rechecks under a locale and no other setting.
func WithLocale(locale string) review.RecheckOptions {
	return review.RecheckOptions{Settings: func(engine.Settings) engine.Settings { return engine.Settings{Locale: locale} }}
}

// WithSchema rechecks under another schema.
func WithSchema(text string) review.RecheckOptions {
	return review.RecheckOptions{Schema: Must(schema.Compile([]byte(text))), SchemaName: "new"}
}

// Recheck judges what a filter matches again.
func (h Harness) Recheck(text string, options review.RecheckOptions) store.Outcome {
	h.T.Helper()
	plan := Must(review.PlanRecheck(h.T.Context(), h.Store, h.Where(text), options))
	Check(h.T, h.Apply(h.T.Context(), plan))
	return plan.Outcome
}

// Exported is what an export gave.
type Exported struct {
	Values    []string
	Withdrawn []int
}

// Finish reads an export and enters it in the history.
func (h Harness) Finish(snapshot *export.Snapshot) (out Exported) {
	h.T.Helper()
	for r, err := range snapshot.Records(h.T.Context()) {
		Check(h.T, err)
		out.Values = append(out.Values, string(r.Value()))
	}
	Must(snapshot.Finish(h.T.Context(), "out"))
	out.Withdrawn = Numbers(snapshot.Withdrawn)
	return out
}

// Export begins and finishes an export.
func (h Harness) Export(options export.Scope) Exported {
	h.T.Helper()
	return h.Finish(Must(export.Begin(h.T.Context(), h.Store, export.Options{Scope: options})))
}

// Attempt logs an answer for a record, and reports whether that approved it.
func (h Harness) Attempt(run *retry.Log, record *store.Record, answer string, approve bool) bool {
	response := engine.Response{Text: answer}
	result := Must(h.Engine(h.T.Context(), record)).Judge(response)
	return Must(run.Add(h.T.Context(), record, store.Attempt{Response: response, Model: "m", OutputTokens: 7, Result: result}, approve))
}

// Content returns the bytes of the store's file.
func (h Harness) Content() []byte { return Must(os.ReadFile(h.Path())) }

// Varied returns a store of two batches whose five records differ in all that a filter can see.
func Varied(t *testing.T) Harness {
	t.Helper()
	h := New(t)
	line := func(id, model, response, more string) string {
		return fmt.Sprintf(`{"id":%q,"model":%q,"response":%s%s}`+"\n", id, model, tree.Quote(response), more)
	}
	h.Load(h.Write("a.jsonl",
		line("a-1", "gpt-4o", Accepted, `,"team":"north east","tags":["x","y"],"meta":{"try":2}`)+
			line("a-2", "gpt-4o-mini", Repaired, `,"source":"Zoë's order","state":"NY"`)+
			line("a-3", "llama3:8b", Dollars, `,"team":"south"`)))
	h.Load(h.Write("b.jsonl",
		line("b-1", "llama3:8b", `{"currency":"USD","total":1,"vendor":"M\u00fcller","lines":[{"qty":1},{"qty":"some"}]}`, "")+
			line("b,2", "gpt-4o", TwoFaults, "")))
	return h
}

// Answer is a line of input for a document whose own source has the totals 1, 2 and 3.
func Answer(id, vendor string, total int) string {
	response := fmt.Sprintf(`{"currency":"USD","total":%d,"vendor":%q}`, total, vendor)
	return fmt.Sprintf(`{"id":%q,"source":"Totals: $1.00, $2.00 and $3.00, for %s","response":%q}`+"\n", id, withoutDigits(id), response)
}

// withoutDigits spells an id so that no total can be found in it.
func withoutDigits(id string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return 'A' + r - '0'
		}
		return r
	}, id)
}

// Expecting returns the profile of OrderSchema with expectations.
func Expecting(expectations expect.Expectations) store.Profile {
	profile := ProfileOf("order", OrderSchema)
	profile.Settings.Expect = expectations
	return profile
}

// LoadAnswers loads lines of input as a new batch, under expectations.
func (h Harness) LoadAnswers(expectations expect.Expectations, lines ...string) load.Summary {
	options := load.Options{Path: "-", Profile: Expecting(expectations)}
	options.Input.Stdin = strings.NewReader(strings.Join(lines, ""))
	return Must(load.Run(h.T.Context(), h.Store, options))
}

// WithExpectations rechecks under other expectations.
func WithExpectations(expectations expect.Expectations) review.RecheckOptions {
	return review.RecheckOptions{Settings: func(engine.Settings) engine.Settings { return engine.Settings{Expect: expectations} }}
}
