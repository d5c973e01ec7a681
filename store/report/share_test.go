package report_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/report"
)

func TestShares_AmongManyGroups(t *testing.T) {
	var groups []index.Group
	for i := range 5000 {
		groups = append(groups, index.Group{Value: strconv.Itoa(i), Records: index.Span(3*i, 3*i+3)})
	}
	got := report.Shares(roaring.BitmapOf(0, 7001, 14998, 14999, 20000), groups)
	want := []report.Share{{Name: "4999", Count: 2, Of: 3}, {Name: "0", Count: 1, Of: 3}, {Name: "2333", Count: 1, Of: 3}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
