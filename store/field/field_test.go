package field_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
)

func count(h st.Harness) []field.Schema {
	return st.Must(field.Count(h.T.Context(), h.Store, h.Where(""), nil))
}

func summary(schema field.Schema) (lines []string) {
	for _, f := range schema.Fields {
		lines = append(lines, fmt.Sprint(f.Path, " ", f.Filled, " ", f.Distinct, " ", f.Commonest))
	}
	return lines
}

func TestCount_IgnoresWhiteSpace(t *testing.T) {
	h := st.New(t)
	lines := st.Lines(`{"n":1,"next":{"n":2,"next":{"n":3}}}`, "\n { \"n\" : 1 , \"next\": { \"n\": 2,\n \"next\": {\"n\" : 3} } } \n")
	recursive := st.ProfileOf("chain.json", `{"type":"object","properties":{"n":{"type":"integer"},"next":{"$ref":"#"}}}`)
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("chain.jsonl", lines), Profile: recursive}))
	fields := count(h)[0].Fields
	for _, f := range fields {
		st.Equal(t, []int{f.Filled, f.Distinct}, []int{2, 1})
	}
	st.Equal(t, fields[len(fields)-1].Commonest[0].Name[0], '{')
}

func TestCount(t *testing.T) {
	h := st.New(t,
		`{"currency":"USD","total":1.0,"vendor":"","lines":[{"qty":2},{"qty":2},{"qty":3}],"aside":1}`,
		`{"currency":"USD","total":1,"issued":"2026-01-01","lines":[{"qty":2}]}`,
		`{"currency":"EUR","total":9007199254740993,"issued":"2026-01-03"}`, `{"currency":"EUR","total":9007199254740992}`, st.Dollars)
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("bare.jsonl", st.Lines(`{"a":{"b":[1]},"total":1}`, `{"a":"x"}`))}))
	schemas := count(h)
	st.Equal(t, summary(schemas[0]), []string{
		`/currency 4 2 [{"EUR" 2} {"USD" 2}]`, `/total 4 3 [{1.0 2} {9007199254740992 1} {9007199254740993 1}]`,
		`/issued 2 2 [{"2026-01-01" 1} {"2026-01-03" 1}]`, `/vendor 0 1 [{"" 1}]`, `/lines/*/qty 2 2 [{2 2} {3 1}]`,
	})
	st.Equal(t, *schemas[0].Fields[2].Histogram, field.Histogram{Least: "2026-01-01", Most: "2026-01-03", Counts: []int{1, 0, 1}})
	st.Equal(t, summary(schemas[1]), []string{`/a 1 1 [{"x" 1}]`, `/a/b/* 1 1 [{1 1}]`, `/total 1 1 [{1 1}]`})

	for _, schema := range schemas {
		for _, f := range schema.Fields {
			for _, value := range f.Commonest {
				where := filter.WhereData(f.Path, store.Tree([]byte(value.Name))).And(schema.Within)
				if got := h.Where(where.String()).Len(); got != value.Count {
					t.Errorf("%s matches %d records, and %d were counted", where, got, value.Count)
				}
			}
		}
	}
}

func TestTheCommonestAreExactAmongManyRareValues(t *testing.T) {
	dice, counts := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	var responses []string
	for range 3000 {
		total := dice.IntN(1 + dice.IntN(2000))
		counts[total]++
		responses = append(responses, fmt.Sprintf(`{"currency":"USD","total":%d}`, total*total*total))
	}
	h := st.New(t, responses...)
	total := count(h)[0].Fields[1]
	var got, want []int
	for _, value := range total.Commonest {
		got = append(got, value.Count)
	}
	for _, count := range counts {
		want = append(want, count)
	}
	slices.Sort(want)
	slices.Reverse(want)
	st.Equal(t, []any{got, total.Distinct, total.Histogram.Logarithmic}, []any{want[:20], len(counts), true})

	ctx, cancel := context.WithCancel(t.Context())
	_, err := field.Count(ctx, h.Store, h.Where(""), func(soFar func() []field.Schema, progress store.Progress) {
		st.Equal(t, soFar()[0].Records, progress.Records)
		cancel()
	})
	st.Equal(t, errors.Is(err, context.Canceled), true)
}

func TestMapsAndRecursionHaveFewFields(t *testing.T) {
	const thread = `{"type":"object","properties":{"votes":{"type":"object","additionalProperties":{"type":"integer"}},"replies":{"type":"array","items":{"$ref":"#"}}}}`
	h := st.New(t)
	path := h.Write("in.jsonl", st.Lines(`{"votes":{"up":1,"down":1},"replies":[{"replies":[{}]}]}`))
	st.Must(load.Run(t.Context(), h.Store, load.Options{Path: path, Profile: st.ProfileOf("thread", thread)}))
	st.Equal(t, summary(count(h)[0]), []string{`/votes/* 1 1 [{1 1}]`, `/replies/*/votes 0 0 []`, `/replies/*/replies 1 1 [{[{}] 1}]`})
}
