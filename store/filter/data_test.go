package filter_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/filter"
)

func condition(t *testing.T, text string) *filter.Condition {
	t.Helper()
	parsed, err := filter.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return &parsed.Conditions()[0]
}

func TestDataTest_TextIsTheDayOrAmountThatItSpells(t *testing.T) {
	for _, c := range []struct {
		term, value string
		want        bool
	}{
		{`/v:2026-08-31`, `"2026-08-31T12:00:00Z"`, true},
		{`/v:2026-08-31`, `"2026-08-31T23:30:00-05:00"`, true},
		{`/v:2026-08-31`, `["31 Aug 2026"]`, true},
		{`/v:2026-08-31`, `"2026-09-01T00:00:00Z"`, false},
		{`/v:2026-07-01,2026-08`, `"2026-08-31"`, true},
		{`/v:"2026-08-31"`, `"2026-08-31T12:00:00Z"`, false},
		{`/v:2026-08-31T12:00:00Z`, `"2026-08-31T14:00:00+02:00"`, true},
		{`/v:2026-08-31T12:00:00Z`, `"2026-08-31 13:00:00"`, false},
		{`/v>2026-08-31T12:00:00Z`, `"2026-08-31T13:00:00"`, true},
		{`/v:1234.5`, `"$1,234.50"`, true},
		{`/v:12.5`, `"12.50"`, true},
		{`/v:12`, `"12.00"`, true},
		{`/v:"12.5"`, `"12.50"`, false},
		{`/v:1.1`, `"1.10"`, false},
		{`/v:2134`, `"02134"`, false},
		{`/v:12`, `"INV-12"`, false},
		{`/v:"{\"a\":[1,2]}"`, `{ "a": [1, 2] }`, true},
	} {
		if got, _ := condition(t, c.term).DataTest().Allows(tree.Raw(`{"v":` + c.value + `}`)); got != c.want {
			t.Errorf("%s on %s: got %v", c.term, c.value, got)
		}
	}
}

func TestCheckAgainst_RefusesWhatIsNoDateForADate(t *testing.T) {
	s, err := schema.Compile([]byte(`{"properties":{"at":{"type":"string","format":"date-time"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for term, want := range map[string]bool{"/at:2026": true, "/at:31/08/2026": true, "/at:2026-08": false, "/at:2026*": false, `/at:"soon"`: false} {
		if _, err := condition(t, term).CheckAgainst(s.Root()); (err != nil && strings.Contains(err.Error(), "holds dates")) != want {
			t.Errorf("%s: got %v", term, err)
		}
	}
}
