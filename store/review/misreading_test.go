package review_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

// misreadable is a response with the schema that it is judged by, which may be "".
type misreadable struct{ schema, response string }

// knownResponses returns the labelled cases and, under no schema, the engine's edge cases.
func knownResponses(tb testing.TB) (all []misreadable) {
	tb.Helper()
	for line := range bytes.Lines(st.Must(os.ReadFile("../../testdata/cases.jsonl"))) {
		var c struct {
			Raw    string
			Schema json.RawMessage
		}
		st.Must(0, json.Unmarshal(line, &c))
		all = append(all, misreadable{strings.TrimPrefix(string(c.Schema), "null"), c.Raw})
	}
	edges := slices.DeleteFunc(strings.Split(string(st.Must(os.ReadFile("../../engine/testdata/edges.txt"))), "\n"),
		func(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' })
	for i := 1; i < len(edges); i += 3 {
		all = append(all, misreadable{response: strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(edges[i])})
	}
	return all
}

// wantNoMisreadingApproved changes each place that is not misread, in every way that a step over several
// records can, and looks after each step. It reports whether the response had a misreading.
func wantNoMisreadingApproved(t *testing.T, c misreadable) bool {
	t.Helper()
	options := load.Options{Path: "-"}
	if c.schema != "" {
		options.Profile = st.ProfileOf("case", c.schema)
	}
	result := st.Must(options.Profile.Compile()).Judge(engine.Response{Text: c.response})
	reading := store.Tree(result.Partial)
	if reading == nil || !review.Misread(result.Faults) {
		return false
	}
	h := st.New(t)
	options.Input.Stdin = strings.NewReader(st.Lines(c.response, c.response))
	st.Must(load.Run(t.Context(), h.Store, options))
	step := func(decision review.Decision) {
		t.Helper()
		h.Decide("", decision)
		if h.Where("state:approved").Len() > 0 {
			t.Fatalf("%q: %s approved %s", c.response, decision, h.Read(1).Value())
		}
	}
	step(review.Approve())
	for _, fault := range result.Faults[:min(len(result.Faults), 4)] {
		if old := reading.At(fault.Path); old != nil && fault.Path != "" {
			step(review.SameFix(engine.Fix{Path: fault.Path, From: old.JSON(), To: old.JSON()}))
		}
		misread := slices.ContainsFunc(result.Faults, func(f engine.Fault) bool {
			return f.IsMisreading() && tree.Path(f.Path).Overlaps(tree.Path(fault.Path)) && f.Reach.IsLocal()
		})
		if !misread && fault.Path != "" && len(fault.Choices) > 0 {
			step(review.Set(fault.Path, fault.Choices[0].Value))
		}
	}
	if reading.Kind == tree.Object && reading.Member("added") == nil {
		step(review.Set("/added", st.Raw("1")))
		step(review.Set("/added", nil))
	}
	h.Recheck("", st.WithLocale(""))
	step(review.Approve())
	// An edit in the console hides the fault, and cures nothing.
	if !slices.ContainsFunc(result.Suggestions, func(s engine.Suggestion) bool { return bytes.Equal(s.Data, result.Partial) }) {
		step(review.Edit(string(result.Partial)))
		step(review.Approve())
	}
	return true
}

func TestNoStepOverSeveralRecordsApprovesAMisreading(t *testing.T) {
	misread := 0
	for _, c := range knownResponses(t) {
		if wantNoMisreadingApproved(t, c) {
			misread++
		}
	}
	st.Equal(t, misread > 100, true)
}

func FuzzMisreading(f *testing.F) {
	f.Add(`{"currency":"Euro","total":1,050}`)
	f.Add(st.DollarsCut)
	f.Fuzz(func(t *testing.T, response string) {
		if utf8.ValidString(response) { // a line of input can hold no other
			wantNoMisreadingApproved(t, misreadable{st.OrderSchema, response})
		}
	})
}

func TestAFixElsewhereLeavesAmbiguousAmountsOpen(t *testing.T) {
	h := st.New(t)
	profile := st.ProfileOf("sums", `{"properties":{"cur":{"enum":["EUR"]},"sums":{"items":{"type":"number"}}}}`)
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("in.jsonl", st.Lines(`{"cur": "Euro", "sums": [1,050, 2,000]}`)), Profile: profile}))
	st.Equal(t, h.Decide("fault:enum", review.SameFix(engine.Fix{Path: "/cur", From: st.Raw(`"Euro"`), To: st.Raw(`"EUR"`)})).Open, 1)
	st.Equal(t, h.Decide("", review.Approve()).Refused, 1)
}

func TestAFixFromOneValueDoesNotSettleAKeyWithTwo(t *testing.T) {
	h := st.New(t, `{"currency":"USD","total":5,"total":6}`)
	old := store.Tree(h.Read(1).Value()).Member("total").JSON()
	st.Equal(t, h.Decide("", review.SameFix(engine.Fix{Path: "/total", From: old, To: st.Raw("7")})).Open, 1)
}
