package source_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
)

func TestConventions_ReadWhatIsTypedAsThePageWritesIt(t *testing.T) {
	const (
		number, whole, text = `{"type": "number"}`, `{"type": "integer"}`, `{"type": "string"}`
		date                = `{"type": "string", "format": "date"}`
		german, american    = "Datum 17.10.2026\nSumme 264,78", "Date 10/17/2026\nTotal 264.78"
		silent              = "Nothing to go by"
	)
	for _, c := range []struct{ schema, page, locale, typed, want string }{
		{number, german, "", "264,78", "264.78"},
		{number, american, "", "264,78", "264.78"},
		{number, german, "", "264.78", "264.78"},
		{number, "", "", " 1.234,50 €", "1234.50"},
		{number, german, "", "EUR 12,50", "12.50"},
		{number, silent, "", "-1.234,50 eur", "-1234.50"},
		{number, silent, "", "CHF1'200.50", "1200.50"},
		{number, american, "", "(USD 12.50)", "-12.50"},
		{number, german, "", "12EUR50", ""},
		{number, german, "", "12 Mio", ""},
		{number, silent, "", "20'835.99", "20835.99"},
		{number, silent, "", "(12.50)", "-12.50"},
		{number, silent, "", "-1e3", "-1e3"},
		{number, german, "", "1.234", "1234"},
		{number, german, "", "1,234", "1.234"},
		{number, american, "", "1.234", "1.234"},
		{number, american, "de-DE", "1,234", "1234"},
		{number, german + american, "", "1.234", "1234 or 1.234"},
		{number, "Total 45.000", "", "45.000", "45000 or 45.000"},
		{number, "Total 1234", "", "1.234", "1234"},
		{number, silent, "", "1,234", "1234 or 1.234"},
		{number, silent, "de-DE", "1,234", "1.234"},
		{number, "", "", "1.234", "1.234"},
		{whole, silent, "", "1.234", "1234"},
		{number, german, "", "12x", ""},
		{number, german, "", ",5", ""},
		{number, german, "", "12 13", ""},
		{number, german, "", "null", ""},
		{number, german, "", "", ""},
		{text, german, "", "264,78", ""},
		{date, "", "", "17.10.2026", `"2026-10-17"`},
		{date, "", "", "17.10.26", `"2026-10-17"`},
		{date, "", "", "17. Oktober 2026", `"2026-10-17"`},
		{date, german, "", "03.04.2026", `"2026-04-03"`},
		{date, german, "", "2026-03-04", `"2026-03-04"`},
		{date, american, "", "03/04/2026", `"2026-03-04"`},
		{date, "Due 3 April 2026", "", "03/04/2026", `"2026-04-03"`},
		{date, silent, "", "03/04/2026", `"2026-03-04" or "2026-04-03"`},
		{date, silent, "", "03/04/26", `"2026-03-04" or "2026-04-03"`},
		{date, silent, "en-GB", "03/04/2026", `"2026-04-03"`},
		{date, german, "", "31.02.2026", ""},
		{date, german, "", "October 2026", ""},
		{date, german, "", "17.10.2026 09:30", ""},
	} {
		compiled, err := schema.Compile([]byte(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		conventions, err := source.NewConventions(c.page, c.locale)
		if err != nil {
			t.Fatal(err)
		}
		var readings []string
		for _, reading := range conventions.Read(c.typed, compiled.Root(), nil) {
			readings = append(readings, string(reading.JSON()))
		}
		if got := strings.Join(readings, " or "); got != c.want {
			t.Errorf("%q beside %q is read as %s, want %s", c.typed, c.page, got, c.want)
		}
	}
}
