package store_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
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
