package spelling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// Each case is a text, its readings as data, and the days that it could name where those are others.
var dateCases = [][3]string{
	{"14 aout 2026", "2026-08-14"},
	{"14 août 2026", "2026-08-14"},
	{"1er MAI 2026", "2026-05-01"},
	{"14 de agosto del 2026", "2026-08-14"},
	{"14 августа 2026", "2026-08-14"},
	{"the 14th of August, 2026.", "2026-08-14"},
	{"14AUG2026", "2026-08-14"},
	{"2026-Aug-14", "2026-08-14"},
	{"20260814", "2026-08-14"},
	{"2026年8月14日", "2026-08-14"},
	{"3월 4일 2026년", "2026-03-04"},
	{"4 tháng 3 năm 2026", "2026-03-04"},
	{"Friday, August 14, 2026", "2026-08-14"},
	{"14 Aug 2026, Fri", "2026-08-14"},
	{"12/31/9999", "9999-12-31"},
	{"04/04/2026", "2026-04-04"},
	{"03/04/2026", "2026-03-04 2026-04-03", "2026-04-03 2026-03-04"},
	{"Fri 03/04/2026", "2026-04-03"},
	{"2026 08 14", "2026-08-14", "none"},

	// These name a day, but not surely enough to become data.
	{"14 Aug 26", "", "2026-08-14"},
	{"14 Aug 2026?", "", "2026-08-14"},
	{"14 Aug 2026 10:31", "", "2026-08-14"},
	{"August 2026", "", "2026-08"},
	{"2026-08", "", "2026-08"},
	{"due August 2026", "", "2026-08-02"},
	{"14 lip 2026", "", "2026-07-14"},
	{"14 listopada 2026", "", "2026-11-14"},

	{"Monday, August 14, 2026", ""},
	{"14 jui 2026", ""},
	{"14-16 August 2026", ""},
	{"August 14-16, 2026", ""},
	{"<14 Aug 2026", ""},
	{"before 14 Aug 2026", ""},
	{"14 August", ""},
	{"30 February 2026", ""},
	{"2026-14-08", ""},
	{"1:2:2026", ""},
}

func TestDateAndDays(t *testing.T) {
	for _, c := range dateCases {
		var readings []string
		for _, reading := range Date(c[0], Locale{}) {
			readings = append(readings, reading.Text)
		}
		if got := strings.Join(readings, " "); got != c[1] {
			t.Errorf("Date(%q) = %q, want %q", c[0], got, c[1])
		}
		want := strings.TrimPrefix(cmp.Or(c[2], c[1]), "none")
		if got := strings.Trim(fmt.Sprint(Days(c[0], Locale{})), "[]"); got != want {
			t.Errorf("Days(%q) = %q, want %q", c[0], got, want)
		}
	}
}

// FuzzDate holds that each reading is a day that exists, with a year and a day that stand in the text,
// and that a locale only chooses among them.
func FuzzDate(f *testing.F) {
	for _, c := range dateCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		readings := Date(text, Locale{})
		for _, reading := range readings {
			day, err := time.Parse(time.DateOnly, reading.Text)
			if err != nil || !strings.Contains(text, day.Format("2006")) || !strings.Contains(text, day.Format("2")) {
				t.Errorf("%q is read as %s", text, reading.Text)
			}
		}
		chosen := Date(text, Locale{order: MonthFirst})
		isChosen := func(r Reading) bool { return r.Text == chosen[0].Text }
		if len(chosen) != min(len(readings), 1) || len(chosen) == 1 && !slices.ContainsFunc(readings, isChosen) {
			t.Errorf("%q is read as %v, and with the month first as %v", text, readings, chosen)
		}
	})
}
