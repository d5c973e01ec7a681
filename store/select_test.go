package store_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
)

func TestFilter(t *testing.T) {
	h := st.Varied(t)
	for text, want := range map[string][]int{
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
		"cause:enum*":                     {3},
		"cause:type/li*":                  {4},
		"path:/cur*":                      {3, 5},
		"has:data":                        {1, 2},
		"<think>":                         nil,
		"/usr/bin":                        nil,
		`{"qty":1}`:                       {4},
	} {
		h.WantMatches(text, want...)
	}
}

func TestFilterMistakes(t *testing.T) {
	h := st.Varied(t)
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
		{"cause:enun/x", "cause:enun/x", "did you mean enum?"},
		{"part:0/3", "part:0/3", "such as 1/3"},
		{"part:4/3", "part:4/3", "such as 1/3"},
		{"x -/totl>5", "-/totl>5", `did you mean "total"?`},
		{"/lines/qty:1", "/lines/qty:1", "has a list there"},
		{"/total/x:1", "/total/x:1", "nothing inside"},
		{"data.total>1000", "data.total>1000", "write /total>1000"},
		{"lines[].qty>=2", "lines[].qty>=2", "write /lines/*/qty>=2"},
		{"total=5", "total=5", "write /total:5"},
		{"/total==5", "/total==5", "write /total:5"},
		{"/total!=5", "/total!=5", "write -/total:5"},
		{"/total<>5", "/total<>5", "write -/total:5"},
		{"/total≥5", "/total≥5", "write /total>=5"},
		{"/total:>5", "/total:>5", "write /total>5"},
		{"/total > 5", ">", "no spaces"},
		{"/total >5", ">5", "no spaces"},
		{"/total>", "/total>", "needs a value"},
		{"batch>1", "batch>1", "takes a range"},
		{"/total>1,000", "/total>1,000", "no commas"},
		{"/total:1,500", "/total:1,500", "write 1500 for one number"},
		{"/total:1-5", "/total:1-5", "holds numbers"},
		{"/total>abc", "/total>abc", "is neither"},
		{"/total>2026-01-01", "/total>2026-01-01", "not dates"},
		{"/issued>2026", "/issued>2026", "holds dates"},
		{"/issued>2026-13-01", "/issued>2026-13-01", "is neither"},
		{"/lines>1", "/lines>1", "name a field inside it"},
		{"/currency:usd", "/currency:usd", "did you mean USD?"},
		{"a - b", "-", "nothing follows"},
		{`""`, `""`, "nothing to search for"},
	} {
		where, err := filter.Parse(c.filter)
		if err == nil {
			_, err = h.Select(t.Context(), where)
		}
		st.WantError(t, err, c.message)
		mistake, _ := errors.AsType[*filter.Error](err)
		st.Equal(t, c.filter[mistake.Start:mistake.End], c.at)
	}
}

const looseSchema = `{"type": "object", "properties": {
	"n": {"type": ["number", "null"]}, "at": {"type": "string"}, "unit price": {"type": "number"}, "ok": {"type": "boolean"},
	"tags": {"type": "array", "items": {"type": "string"}},
	"lines": {"type": "array", "items": {"type": "object", "properties": {"qty": {"type": "integer"}}}},
	"votes": {"type": "object", "additionalProperties": {"type": "integer"}},
	"extra": {"type": "object"}
}}`

func loadLoose(h st.Harness, responses ...string) load.Summary {
	options := load.Options{Path: h.Write("loose.jsonl", st.Lines(responses...)), Profile: st.ProfileOf("loose", looseSchema)}
	return st.Must(load.Run(h.T.Context(), h.Store, options))
}

func TestFilterOnData(t *testing.T) {
	h := st.New(t)
	loadLoose(h,
		`{"n":1000.0,"at":"2026-08-01","tags":["a b","c"],"lines":[{"qty":1},{"qty":200}],"ok":true}`,
		"{n: 9007199254740993, at: '2026-08-01T23:00:00-02:00', 'unit price': 2.5, lines: [{}], votes: {up: 3}}",
		`{"n":null,"at":"14 July 2026","tags":[],"extra":{"k":"null"}}`,
		`{"n":"many","at":"1,234.50"}`,
		st.NoAnswer)
	h.Load(h.Write("orders.jsonl", st.Lines(st.Accepted)))
	for text, want := range map[string][]int{
		"/n:1e3":                      {1},
		"/n>1000":                     {2},
		"/n>=1000 /n<=1000":           {1},
		"/n>9007199254740992":         {2},
		"/n:9007199254740992":         nil,
		"/n>-1 -/n:1000":              {2},
		"/n:null":                     {3},
		"/n:*":                        {1, 2, 4},
		`/n:"many"`:                   {4},
		"/ok:null":                    {2, 3, 4},
		"/ok:true":                    {1},
		"/at>=2026-08-01":             {1, 2},
		"/at<=2026-08-01":             {1, 2, 3},
		"/at<2026-08":                 {3},
		"/at>2026-08-02T00:30:00Z":    {2},
		"/at>1000":                    {4},
		`/at:"14 J"*,2026-08-01`:      {1, 2, 3},
		`"/unit price"<3`:             {2},
		`/tags:"a b"`:                 {1},
		"/tags:[]":                    {3},
		"/tags/1:c":                   {1},
		"/lines/*/qty>100":            {1},
		"/lines/0/qty>100":            nil,
		"/lines/*/qty:null":           {2},
		"/votes/*>2 /votes/up:3":      {2},
		`/extra/k:"null"`:             {3},
		"/extra/k:null":               {1, 2, 4},
		"/total:1":                    {6},
		"verdict:repair /n>1 votes":   {2},
		"record:9 /extra/nowhere:1,2": nil,
	} {
		h.WantMatches(text, want...)
	}
	_, err := h.Select(t.Context(), st.Must(filter.Parse("/extra/nowhere:1")))
	st.WantError(t, err, "none of these records has it")

	h.Decide("record:1", review.Set("/n", st.Raw("7")))
	h.WantMatches("/n<10", 1)
}

func TestPartsShareOutAnyPatternAndStayPut(t *testing.T) {
	h := st.New(t)
	lines := strings.SplitAfter(st.Lines(slices.Repeat([]string{st.Dollars, st.Accepted, st.Accepted}, 900)...), "\n")
	for i := range lines {
		lines[i] = strings.Replace(lines[i], `"id":"r"`, fmt.Sprintf(`"id":"request-%d"`, i), 1)
	}
	h.Load(h.Write("in.jsonl", strings.Join(lines, "")))
	var all store.Selection
	for _, part := range []string{"1/3", "2/3", "3/3"} {
		share := h.Where("state:open part:" + part)
		if share.Len() < 250 || share.Len() > 350 || all.Union(share).Len() != all.Len()+share.Len() {
			t.Fatalf("part %s has %v", part, st.Numbers(share))
		}
		all = all.Union(share)
	}
	st.Equal(t, all.Len(), 900)
	second := st.Numbers(h.Where("part:2/3 state:open"))
	h.Decide("state:open part:1/3", review.Discard())
	h.WantMatches("state:open part:2/3", second...)
}

func TestAPartHasAllTheAnswersForItsDocuments(t *testing.T) {
	const documents = 60
	h := st.New(t)
	for total := range 2 {
		var lines []string
		for i := range documents {
			lines = append(lines, st.Answer(fmt.Sprint("bill-", i), "Acme", total+1))
		}
		h.LoadAnswers(agreeing, lines...)
	}
	dealt := 0
	for _, part := range []string{"1/3", "2/3", "3/3"} {
		share := h.Where("doubt:disagreement part:" + part)
		for _, number := range st.Numbers(share) {
			if _, found := share.Find((number-1+documents)%(2*documents) + 1); !found {
				t.Errorf("part %s has record %d, but not the other answer for its document", part, number)
			}
		}
		dealt += share.Len()
	}
	st.Equal(t, dealt, 2*documents)
}

func TestKeysOfAMapAreOneCause(t *testing.T) {
	h := st.New(t)
	var responses []string
	for i := range 600 {
		responses = append(responses, fmt.Sprintf(`{"votes":{"key%d":%q}}`, i, []string{"lots", "lots", "few"}[i%3]))
	}
	st.Equal(t, loadLoose(h, append(responses, `{"n":"lots"}`)...).Faults[0], store.Count{Name: "type /votes/*", Count: 600})
	summary := func(causes []report.Cause) (lines []string) {
		for _, c := range causes {
			lines = append(lines, fmt.Sprintln(c.Kind, c.Path, c.Records, c.Open, c.Values, c.Filter))
		}
		return lines
	}
	st.Equal(t, summary(st.Must(report.Faults(t.Context(), h.Store, filter.Filter{}))), []string{
		"type /votes/* 0 600 [{\"lots\" 400} {\"few\" 200}] cause:type/votes/*\n", "type /n 0 1 [{\"lots\" 1}] cause:type/n\n",
	})
	st.Equal(t, st.Must(report.Faults(t.Context(), h.Store, filter.Where("record", "3")))[0].Path, "/votes/key2")
	st.Equal(t, []int{h.Where("cause:type/votes/*").Len(), h.Where("path:/votes/* value:few").Len(), h.Where("cause:type/*").Len()}, []int{600, 200, 0})

	st.Equal(t, h.Decide("value:few", review.Set("/votes/*", st.Raw("2"))).Approved, 200)
	h.Decide("cause:type/n", review.Discard())
	st.Equal(t, summary(st.Must(report.AllFaults(t.Context(), h.Store, filter.Filter{}))), []string{
		"type /votes/* 600 400 [{\"lots\" 400} {\"few\" 200}] \n", "type /n 1 0 [{\"lots\" 1}] \n",
	})
}

func TestSearchReportsFirstMatchesAndCanBeCancelled(t *testing.T) {
	round := 2048 * runtime.GOMAXPROCS(0)
	h := st.New(t, slices.Concat([]string{st.Dollars}, slices.Repeat([]string{st.Accepted}, round), []string{st.Dollars})...)
	ctx, cancel := context.WithCancel(t.Context())
	var first store.Selection
	_, err := h.Search(ctx, st.Must(filter.Parse("dollars")), func(found store.Selection, _ store.Progress) {
		first = found
		cancel()
	})
	st.Equal(t, errors.Is(err, context.Canceled), true)
	st.Equal(t, st.Numbers(first), []int{1})
	h.WantMatches("dollars", 1, round+2)
}
