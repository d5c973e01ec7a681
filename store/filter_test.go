package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
)

func filterStore(t *testing.T) harness {
	t.Helper()
	h := newStore(t)
	line := func(id, model, response, more string) string {
		return fmt.Sprintf(`{"id":%q,"model":%q,"response":%s%s}`+"\n", id, model, tree.Quote(response), more)
	}
	h.load(h.write("a.jsonl",
		line("a-1", "gpt-4o", accepted, `,"team":"north east","tags":["x","y"],"meta":{"try":2}`)+
			line("a-2", "gpt-4o-mini", repaired, `,"source":"Zoë's order","state":"NY"`)+
			line("a-3", "llama3:8b", dollars, `,"team":"south"`)))
	h.load(h.write("b.jsonl",
		line("b-1", "llama3:8b", `{"currency":"USD","total":1,"vendor":"M\u00fcller","lines":[{"qty":1},{"qty":"some"}]}`, "")+
			line("b,2", "gpt-4o", twoFaults, "")))
	return h
}

func TestFilter(t *testing.T) {
	h := filterStore(t)
	for filter, want := range map[string][]int{
		"  ":                              {1, 2, 3, 4, 5},
		"verdict:accept,repair":           {1, 2},
		"State:OPEN -batch:1":             {4, 5},
		"!state:open rule:trailing-comma": {2},
		"model:gpt-4o":                    {1, 5},
		"model:gpt*":                      {1, 2, 5},
		`model:"gpt*"`:                    nil,
		"model:llama3:8b":                 {3, 4},
		"fault:enum fault:required":       {5},
		"path:/lines/1/qty":               {4},
		"path:/lines/*/qty":               {4},
		"path:/lines":                     {4},
		"path:/line":                      nil,
		"cause:type/lines/*/qty":          {4},
		`value:"US Dollars"`:              {3, 5},
		"value:US*":                       {3, 5},
		"record:2-3,5 batch:1-":           {2, 3, 5},
		`id:a-1,"b,2"`:                    {1, 5},
		"-id:a*":                          {4, 5},
		`team:"north east"`:               {1},
		"-team:south batch:1":             {1, 2},
		"tags:y meta.try:2":               {1},
		`"state":NY`:                      {2},
		`"us dollars" -total`:             {5},
		"ZOË'S":                           {2},
		"müller":                          {4},
		`"\"qty\":\"some\""`:              {4},
		`{"qty":1}`:                       {4},
	} {
		h.wantMatches(filter, want...)
	}
}

func TestFilterMistakes(t *testing.T) {
	h := filterStore(t)
	for _, c := range []struct{ filter, at, message string }{
		{"x stat:open", "stat:open", "did you mean state:?"},
		{"teem:south", "teem:south", "did you mean team:?"},
		{"https://x", "https://x", "put the whole term in quotes"},
		{"state:rejected y", "state:rejected", "did you mean verdict:reject?"},
		{"-fault:enun", "-fault:enun", "did you mean fault:enum?"},
		{"rule:trailing_coma", "rule:trailing_coma", "did you mean rule:trailing-comma?"},
		{"state: open", "state:", "needs a value"},
		{"state:open,", "state:open,", "needs a value"},
		{"batch:one", "batch:one", "takes a number"},
		{"record:99999999999", "record:99999999999", "takes a number"},
		{"path:currency", "path:currency", "write path:/currency"},
		{`a "b c`, `"b c`, "not closed"},
		{`"a"b c`, `"a"b`, "a space must follow"},
		{"a OR b", "OR", "there is no OR"},
		{"state=open", "state=open", "write state:open"},
		{"a - b", "-", "nothing follows"},
		{`""`, `""`, "nothing to search for"},
	} {
		filter, err := ParseFilter(c.filter)
		if err == nil {
			_, err = h.Select(t.Context(), filter)
		}
		wantError(t, err, c.message)
		mistake, _ := errors.AsType[*FilterError](err)
		equal(t, c.filter[mistake.Start:mistake.End], c.at)
	}
}

func TestComplete(t *testing.T) {
	h := filterStore(t)
	for text, want := range map[string][]string{
		"a -ver":               {"a -verdict:"},
		"te":                   {"team:"},
		"state:":               {"state:open", "state:approved", "state:discarded"},
		"model:gpt-4o,ll":      {"model:gpt-4o,llama3:8b"},
		"batch:1 rule:-comma":  {"batch:1 rule:trailing-comma"},
		`path:"/l`:             {"path:/lines/*/qty"},
		`"not closed, state:o`: nil,
	} {
		var got []string
		for _, completion := range must(h.Complete(t.Context(), text)) {
			got = append(got, completion.Text)
		}
		equal(t, got, want)
	}
	equal(t, must(h.Complete(t.Context(), "state:open "))[0].Text, "state:open verdict:")
}

func TestSearchReportsFirstMatchesAndCanBeCancelled(t *testing.T) {
	round := chunkRecords * runtime.GOMAXPROCS(0)
	h := newStore(t, slices.Concat([]string{dollars}, slices.Repeat([]string{accepted}, round), []string{dollars})...)
	ctx, cancel := context.WithCancel(t.Context())
	var first Selection
	_, err := h.Search(ctx, must(ParseFilter("dollars")), func(found Selection, _ Progress) {
		first = found
		cancel()
	})
	equal(t, errors.Is(err, context.Canceled), true)
	equal(t, numbers(first), []int{1})
	h.wantMatches("dollars", 1, round+2)
}

func TestFigures(t *testing.T) {
	h := filterStore(t)
	h.decide("record:1", Reopen())
	status := must(h.Status(t.Context(), Filter{}))
	equal(t, status.Counts, Counts{Records: 5, Accept: 1, Repair: 1, Reject: 3, Open: 4, Approved: 1})
	equal(t, []any{status.Batches[1].Number, status.Batches[1].SchemaName, status.Batches[1].Open}, []any{2, "order", 2})
	equal(t, status.Models[0], ModelCounts{"gpt-4o", Counts{Records: 2, Accept: 1, Reject: 1, Open: 2}})

	open := 0
	for _, cause := range must(h.Faults(t.Context(), Filter{})) {
		equal(t, h.where(cause.Filter.String()).Len(), cause.Open)
		open += cause.Open
	}
	equal(t, open, status.Open)
	cause := must(h.Faults(t.Context(), Where("batch", "1")))[0]
	equal(t, []any{cause.Kind, cause.Path, cause.Example}, []any{"enum", "/currency", 3})
	equal(t, cause.Values, []Count{{`"US Dollars"`, 1}})
	equal(t, cause.Models, []Share{{"llama3:8b", 1, 1}})
	h.wantMatches(cause.Filter.And(Where("value", cause.Values[0].Name)).String(), 3)

	use := must(h.Rules(t.Context(), Where("rule", "trailing-comma")))[0]
	equal(t, []any{use.Records, use.Example, use.Batches}, []any{1, 2, []Share{{"1", 1, 1}}})
}

func TestFiguresAcrossBlocksOfTheIndex(t *testing.T) {
	h := newStore(t)
	const first = 1<<blockBits - 1100
	check(t, h.update(t.Context(), func(t *txn) error { t.next(counterRecords, first-1); return nil }))
	var responses []string
	for i := range 1200 {
		responses = append(responses, fmt.Sprintf(`{"currency":"A%d","total":1}`, i))
	}
	responses[5], responses[1150], responses[1160] = dollars, dollars, dollars
	h.load(h.write("in.jsonl", lines(responses...)))
	equal(t, must(h.Faults(t.Context(), Filter{}))[0].Values[0], Count{`"US Dollars"`, 3})
	h.decide(`value:"US Dollars"`, Discard())
	h.wantMatches("state:discarded", first+5, first+1150, first+1160)
	check(t, h.Purge(t.Context(), h.where("state:discarded")))
	equal(t, h.where("").Len(), 1197)
}

func TestTermsLongerThanAKey(t *testing.T) {
	h := newStore(t)
	long := strings.Repeat("é", 40_000)
	path := h.write("in.jsonl", lines(`{"`+long+`a":1}`, `{"`+long+`b":1}`))
	must(h.Load(t.Context(), LoadOptions{Path: path, Profile: profileOf("closed", `{"additionalProperties":false}`)}))
	causes := must(h.Faults(t.Context(), Filter{}))
	equal(t, []int{len(causes), h.where(causes[0].Filter.String()).Len()}, []int{2, 1})
}

func FuzzFilter(f *testing.F) {
	f.Add(`-state:open,x "a b":"c\"" path:/a/* free`, `a "b",\*`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if _, err := ParseFilter(text); err != nil {
			if mistake, _ := errors.AsType[*FilterError](err); mistake.Start >= mistake.End || mistake.End > len(text) {
				t.Fatalf("the mistake %q is at %d to %d", mistake.Message, mistake.Start, mistake.End)
			}
		}
		equal(t, must(ParseFilter(Where("id", value).String())).conditions[0].values, []pattern{{text: value}})
	})
}
