package review_test

import (
	"fmt"
	"testing"

	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

func TestRewrites_PutTheLeastLikeTheReviewersFirst(t *testing.T) {
	total := func(value string) []byte { return []byte(`{"total":` + value + `}`) }
	rewrites := review.NewRewrites(total(`"5 (in thousands)"`), total("5"))
	rewrites.Observe(4, total(`"1,200 (in thousands)"`), total("1200"))
	rewrites.Observe(2, total(`"310 (in thousands)"`), total("310"))
	rewrites.Observe(3, total(`"12 (in millions)"`), total("12"))
	kept, count := rewrites.LeastAlike()
	var got []string
	for _, r := range kept {
		got = append(got, fmt.Sprintf("%d %s %s %q %t", r.Count, r.From, r.To, r.Dropped, r.Distance > 0))
	}
	st.Equal(t, got, []string{`1 "12 (in millions)" 12 ["in millions"] true`, `2 "310 (in thousands)" 310 ["in thousands"] false`})
	st.Equal(t, count, 3)
}
