package source_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

func parse(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	value, err := engine.Parse(text)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return &value
}

// indexed returns a source that has been asked so much that it no longer scans.
func indexed(text string) *source.Source {
	s := source.New(text)
	for i := range 70 {
		s.Find(&tree.Node{Kind: tree.String, Text: fmt.Sprint("q", i)})
		s.Find(&tree.Node{Kind: tree.Number, Text: fmt.Sprint(i)})
	}
	return s
}

// Each case is a value, a source, and the span: "" for none, and with ~ before a loose one.
var findCases = [][3]string{
	{`1234.5`, "Total 1,234.50 due", "1,234.50"},
	{`1234.5`, "Summe 1.234,50 €", "1.234,50"},
	{`1234.5`, "Total 1 234,50", "1 234,50"},
	{`1234567.5`, "1\u202f234\u202f567,50", "1\u202f234\u202f567,50"},
	{`1234567`, "12,34,567", "12,34,567"},
	{`1234.5`, "CHF 1'234.50", "1'234.50"},
	{`-1234.5`, "Loss (1,234.50)", "1,234.50"},
	{`1234.5`, "Loss (1,234.50)", "~1,234.50"},
	{`-5`, "Discount 5.00", "~5.00"},
	{`1234.50`, "RM1234.50", "1234.50"},
	{`1.2345e3`, "1234.5", "1234.5"},
	{`61.0`, "take 61mg", "61"},
	{`165000`, "165.000", "~165.000"},
	{`1.25`, "USD1,250", "~1,250"},
	{`1.25`, "1,250 at 3.50", ""},
	{`1.25`, "1,250 kg zu 3,50", "~1,250"},
	{`0`, "Total 12", ""},
	{`0.25`, "x3 at .25;", ".25"},
	{`0`, "Tax 0.00", "0.00"},
	{`1000`, "1 000 units", "1 000"},
	{`150`, "Toner 2 150,00 300,00", "~150,00"},
	{`12.5`, "TOTAL 12. 50", "~12. 50"},
	{`1234.5`, "1.234.50", "~1.234.50"},
	{`12.5`, "toner,3,12.50,37.50", "~12.50"},
	{`1234.5`, "المبلغ ١٬٢٣٤٫٥٠", "١٬٢٣٤٫٥٠"},
	{`1200`, "合計１，２００円", "１，２００"},
	{`12`, "for twelve months", "~twelve"},
	{`2350`, "two thousand three hundred and fifty", "~two thousand three hundred and fifty"},
	{`21`, "twenty-one", "~twenty-one"},
	{`20`, "twenty-one", ""},
	{`3`, "one, two or three", "~three"},
	{`35`, "treinta y cinco", "~treinta y cinco"},
	{`12345`, "一万二千三百四十五元", "~一万二千三百四十五"},
	{`350000000`, "売上は3億5000万円", "~3億5000万"},
	{`1200000`, "$1.2 million", "1.2 million"},
	{`1.2`, "$1.2 million", "1.2"},
	{`3400000`, "3,4 Mio. Euro", "3,4 Mio"},
	{`5000`, "a $5k grant", "~5k"},
	{`0.15`, "VAT 15%", "15%"},
	{`9677000000`, "(In millions)\nRevenue 9,677", "~9,677"},
	{`9677000`, "£'000\nRevenue 9,677", "~9,677"},
	{`9677000`, "5 million users, 9,677 shops", ""},
	{`333.26`, "Total 1,333.26", ""},
	{`234.5`, "Total 1 234,50", ""},
	{`12`, "1250.00 and 12.50 and 312", ""},
	{`1001`, "INV-1001", "~1001"},
	{`14`, "2026-08-14, 14 boxes", "14"},

	{`"2026-08-14"`, "on 14 Aug 2026.", "14 Aug 2026"},
	{`"2026-08-14"`, "this 14th day of August, 2026", "14th day of August, 2026"},
	{`"2026-08-21"`, "the twenty-first of August 2026", "twenty-first of August 2026"},
	{`"2026-08-14"`, "14 day of August, 20 26", "~14 day of August, 20 26"},
	{`"2026-08-14"`, "14/08/26 10:31", "14/08/26"},
	{`"2026-08-14"`, "8.14.26", "8.14.26"},
	{`"2026-08-04"`, "Aug. 4th,2026", "Aug. 4th,2026"},
	{`"2026-08-14"`, "14AUG26", "14AUG26"},
	{`"2026-08-14"`, "ref 20260814", "20260814"},
	{`"2026-08-14"`, "2026年8月14日", "2026年8月14日"},
	{`"2026-08-14"`, "le 14 aout 2026", "14 aout 2026"},
	{`"2026-08-14"`, "14 de agosto de 2026", "14 de agosto de 2026"},
	{`"2026-08-14"`, "14 августа 2026 г.", "14 августа 2026"},
	{`"2026-08-14"`, "ngày 14 tháng 8 năm 2026", "14 tháng 8 năm 2026"},
	{`"2026-08-14"`, "Statement for 2026\n14 Aug  Rent", "~14 Aug"},
	{`"2026-08-14"`, "August 14-16, 2026", "~August 14-16, 2026"},
	{`"2026-08-14T10:00:00Z"`, "2026-08-14T10:00", "2026-08-14"},
	{`"Friday, August 14, 2026"`, "14.08.2026", "14.08.2026"},
	{`"8/14/26"`, "14 August 2026", "14 August 2026"},
	{`"2026-08"`, "since August 2026", "August 2026"},
	{`"2026-04-03"`, "03/04/2026", "~03/04/2026"},
	{`"2026-03-04"`, "03/04/2026", "~03/04/2026"},
	{`"2026-04-03"`, "03/04/2026, due 17/04/2026", "03/04/2026"},
	{`"2026-03-04"`, "03/04/2026, due 17/04/2026", ""},
	{`"2026-04-03"`, "03/04/2026, due 03/18/2026", ""},
	{`"2026-03-04"`, "2026-04-03", ""},
	{`"2026-08-15"`, "14 Aug 2026", ""},
	{`"2026-08-14"`, "14 Aug 25, paid in 2026", ""},
	{`"2026-08-26"`, "14 Aug 26, in 2026", ""},
	{`"2026-08-04"`, "14 Aug 2026", ""},
	{`"1/12/2026"`, "11/2/2026", ""},

	{`"Acme Supply"`, "From ACME\nSupply, Ltd", "ACME\nSupply"},
	{`"Muller GmbH"`, "Müller G.m.b.H.", "~Müller G.m.b.H"},
	{`"Café"`, "CAFE\u0301 noir", "~CAFE\u0301"},
	{`"Strasse"`, "Straße 1", "~Straße"},
	{`"東京商事"`, "請求先は東京 商事です", "~東京 商事"},
	{`"INV20417"`, "No. INV-20417", "~INV-20417"},
	{`"5550100"`, "call 555-0100", "~555-0100"},
	{`"1001"`, "INV-1001", "~1001"},
	{`"John Smith"`, "SMITH, John", "~SMITH, John"},
	{`"Smith and Sons"`, "Smith & Sons", "~Smith & Sons"},
	{`"Northgate Trading Company"`, "to N0rthgate Tradlng Company.", "~N0rthgate Tradlng Company"},
	{`"International Business Machines"`, "Intemational Business Machines Corp", "~Intemational Business Machines"},
	{`"Mushroom Spaghetti"`, "Mushroom  1  59.00\nSpaghetti", "~Mushroom  1  59.00\nSpaghetti"},
	{`"John Doe"`, "John Smith\nDoe", ""},
	{`"2 years"`, "for two years", "~two years"},
	{`"two years"`, "for 2 years", "~2 years"},
	{`"2 years"`, "for twenty-two years, or 12 years", ""},
	{`"Unit 12"`, "Unit 13\n12", ""},
	{
		`"This agreement is governed by the laws of the State of New York alone"`,
		"This agreement is governed by the laws\nPage 3 of 10\nof the State of New York alone",
		"~This agreement is governed by the laws\nPage 3 of 10\nof the State of New York alone",
	},
	{`"$1,234.50"`, "1234.5", "1234.5"},
	{`"INV-20418"`, "INV-20417", ""},
	{`"Northgate Trading, 12 High Street"`, "Northgate Trading, 13 High Street", ""},
	{`"Northgate Trading Company unit 12"`, "Northgate Trading Company unit 123", ""},
	{`"John Doe"`, "John Smith and Jane Doe", ""},
	{`"Jon Smith"`, "John Smith", ""},
	{`"Acme"`, "Acmeco", ""},
	{`"ller"`, "Müller", ""},
	{`"250"`, "1,250", ""},
	{`"1250"`, "12.50", ""},
	{`"12.50"`, "1250", ""},
	{`"2041"`, "20417", ""},

	{`"USD"`, "Total $5", "~$"},
	{`"EUR"`, "5 €", "~€"},
	{`"MYR"`, "RM12.50", "~RM"},
	{`"GBP"`, "five pounds", "~pounds"},
	{`"JPY"`, "1200円", "~円"},
	{`"USD"`, "C$5", ""},
	{`"EUR"`, "$5", ""},

	{`1840.5`, "<td>1&nbsp;840,50&nbsp;&euro;</td>", "1&nbsp;840,50"},
	{`"EUR"`, "<td>1&nbsp;840,50&nbsp;&euro;</td>", "~&euro;"},
	{`"Jürgen"`, "<b>J=C3=\n=BCrgen</b>", "J=C3=\n=BCrgen"},
	{`20`, "qty=20\nsize=40", "20"},
	{`12.5`, "Menu 12€50.", "12€50"},
	{`125`, "1٢5", "1٢5"},
	{`5`, "1٢5", ""},
	{`"a@b.org"`, "<a href=\"mailto:a@b.org\">Mail</a>", "a@b.org"},
	{`"GJ Roast"`, "1xGJ Roast", "~GJ Roast"},
	{`"Hex bolt M8"`, "Hex bolt   Dorn   4\nM8         AG", "~Hex bolt   Dorn   4\nM8"},
	{`"Hex bolt M8"`, "Hex bolt\n           Dorn   4\nM8", "~Hex bolt\n           Dorn   4\nM8"},
	{`"Hex bolt"`, "4   Hex\n\nPage 2\nQty Item\n    bolt", "~Hex\n\nPage 2\nQty Item\n    bolt"},
	{`"Hex bolt"`, "Hex\nPaper 2\nbolt", ""},
	{`"is liable"`, "It is\n\fTerms\nnot liable", ""},
	{`"shall sublet"`, "The tenant shall  not\nsublet", ""},
	{`"12 Mill Lane"`, "7,17,12 Mill Lane,Leeds", "~12 Mill Lane"},
	{`"INV-1001"`, "INV-1001,2026-08-14", "~INV-1001"},
	{`"+493012345678"`, "Fon 030 / 1234 5678", "~030 / 1234 5678"},

	// No word or figure of a sentence is skipped where a line or a page ends.
	{`"Guests may bring dogs"`, "Guests may\n\fnever\nbring dogs", ""},
	{`"Guests may bring dogs"`, "Guests may\n\fHouse rules\nbring dogs", "~Guests may\n\fHouse rules\nbring dogs"},
	{`"Return it in weeks"`, "Return it in 6\nweeks", ""},
	{`"Return it in weeks"`, "Return it in\n   6 weeks", ""},
	{`"RETURN IN WEEKS"`, "RETURN IN 6\nWEEKS", ""},
	{`"Garlic Bread"`, "Garlic\n12.000\nBread", "~Garlic\n12.000\nBread"},
	{`"Garlic bread"`, "Garlic    4.50\nbread", "~Garlic    4.50\nbread"},
	{`"We don"`, "We don’t ship", ""},
	{`"Acme"`, "Acme's terms", "Acme"},
	{`"taxable"`, "It is non-\n  taxable", ""},
	{`"under"`, "under-\nwritten", ""},
	{`"taxable"`, "Status -\ntaxable", "taxable"},

	// Signs and units count.
	{`"£75.00"`, "Fee $75.00", ""},
	{`"£75.00"`, "Fee $75.00, or £ 75", "75"},
	{`"75.00 CHF"`, "Fee 75.00 EUR", ""},
	{`"75.00 EUR"`, "Fee €75", "75"},
	{`"$75"`, "Fee CAD 75.00", "75.00"},
	{`"Add $8 a day"`, "Add 8% a day", ""},
	{`"Add $8 a day"`, "Add 8 a day", "~Add 8 a day"},
	{`"pH < 7"`, "pH > 7", ""},
	{`"pH <= 7"`, "pH ≤7", "~pH ≤7"},
	{`"due in 7 days"`, "> due in\n> 7 days", "~due in\n> 7 days"},
	{`"Keep at 18 C"`, "Keep at -18 C", ""},
	{`"CD4- cells"`, "CD4+ cells", ""},
	{`"AA"`, "rated AA- today", ""},
	{`"EUR"`, "in EUR- net", "EUR"},
	{`"Ship: 5 boxes"`, "Ship -> 5 boxes", "~Ship -> 5 boxes"},
	{`"AA-"`, "rated AA- today", "AA-"},
	{`"B+"`, "grade B++", ""},
	{`"USD"`, "20 Australian dollars, or AUD $20", ""},
	{`"AUD"`, "20 Australian dollars", "~dollars"},
	{`"ALL"`, "for all items", ""},
	{`"TRY"`, "Fiyat 20 try", "try"},

	// A part is not the whole.
	{`"77-310"`, "Ref 77-310-4", ""},
	{`"PO-310"`, "PO-310–4 PO-310_4 RE-PO-310", ""},
	{`"PO-310"`, "Order-PO-310", "~PO-310"},
	{`"09:00"`, "09:00-17:00", "~09:00"},
	{`"4 cup"`, "3/4 cup", ""},
	{`"8 ml"`, "4–8 ml, or 8 ml/h", ""},
	{`"li@dorn.co"`, "li@dorn.co.uk", ""},
	{`"li@dorn.co"`, "Ask li@dorn.co.Thanks", "~li@dorn.co"},
	{`"a-li@dorn.co"`, "a.li@dorn.co", ""},
	{`"Roberta King"`, "Robert A. King", ""},
	{`"Robert A. King"`, "Roberta King", ""},
	{`310.2`, "Total 4 310.20", ""},
	{`310.2`, "Toner 4 310.20", "~310.20"},
	{`310.2`, "Net (remise 5 %) 4 310,20", ""},
	{`2179`, "2.179 a gallon, 31.60 in all", ""},
	{`2179`, "Tax 10.00%  2.179", "~2.179"},
	{`"2.125 g"`, "2,125 g", ""},

	{`"2025-03-09"`, "日付 令和７年３月９日", "令和７年３月９日"},
	{`"212-555-0147"`, "Call (212) 555-0147", "~(212) 555-0147"},
	{`"Jürgen"`, "Herr J=FCrgen", "J=FCrgen"},
	{`8.9`, "Menu 8 € 90", "~8 € 90"},
}

func TestSource_Find(t *testing.T) {
	for _, c := range findCases {
		value, text, want := parse(t, c[0]), c[1], c[2]
		for way, s := range map[string]*source.Source{"scanning": source.New(text), "indexed": indexed(text)} {
			match, found := s.Find(value)
			got := text[match.Start:match.End]
			if match.Loose && found {
				got = "~" + got
			}
			if got != want || found != (want != "") || s.Has(value, 0) != found {
				t.Errorf("%s in %q, %s: got %q, want %q", c[0], text, way, got, want)
			}
		}
	}
}

// The spellings are model-labelled. Those marked unmet are the matcher's known limits.
func TestSource_FindsWhatStandsAndNothingElse(t *testing.T) {
	cases, err := os.ReadFile("testdata/spellings.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		c := parse(t, line)
		value, text := c.Member("value"), c.Member("source").Text
		want := (string(c.Member("stands").JSON()) == "true") == (c.Member("unmet") == nil)
		if _, found := source.New(text).Find(value); found != want || source.New(text).Has(value, 0) != want || indexed(text).Has(value, 0) != want {
			t.Errorf("found is not %v in each way: %s", want, line)
		}
	}
}

func TestSource_CountsInCents(t *testing.T) {
	unit := source.UnitOf("totalCents", nil)
	for _, c := range []struct {
		value, source string
		want          bool
	}{{`2340`, "Total 23.40", true}, {`2340`, "amount: 2340", true}, {`23`, "Total 23.00", false}, {`234`, "Total 23.40", false}} {
		if source.New(c.source).Has(parse(t, c.value), unit) != c.want {
			t.Errorf("%s cents in %q: want %v", c.value, c.source, c.want)
		}
	}
	if choices := source.New("Total 23.00").Converted(parse(t, `23`), unit); len(choices) != 1 || choices[0].Text != "2300" {
		t.Errorf("the choices are %v", choices)
	}
	if source.UnitOf("per_cent", nil) != 0 {
		t.Error("per_cent is in cents")
	}
}

func TestSource_CountTakesTextOnlyAsItWasCopied(t *testing.T) {
	const text = "ACME SUPPLY, 14 Aug 2026: He said \"hi\", for $1,250.50"
	value := parse(t, `["Acme Supply", "2026-08-14", "He said \"hi\"", 1250.5, "USD", "He said hi", 7, null, "N/A"]`)
	for way, s := range map[string]*source.Source{"scanning": source.New(text), "indexed": indexed(text)} {
		if found, lacking := s.Count(value); found != 5 || lacking != 2 {
			t.Errorf("%s: %d are found and %d lacking", way, found, lacking)
		}
	}
}

func TestSource_Choices(t *testing.T) {
	for _, c := range []struct {
		value, source string
		want          []string
	}{
		{`160.86`, "2 x 42.50, 160.96, total 106.86", []string{`106.86`, `160.96`}},
		{`1333.6`, "1,333.06", []string{`1333.06`}},
		{`125`, "12.50", []string{`12.5`}},
		{`77`, "12.50", nil},
		{`"2026-03-04"`, "due 1 May 2026, issued 3 April 2026", []string{`"2026-04-03"`, `"2026-05-01"`}},
		{`"2026-03-04T10:00:00Z"`, "3 April 2026", []string{`"2026-04-03T10:00:00Z"`}},
		{`"INV-20418"`, "Invoice INV-20417 of today", []string{`"INV-20417"`}},
		{`"Jon Smith"`, "Dear John\nSmith,", []string{`"John Smith"`}},
		{`"Borealis"`, "Acme Supply", nil},
		{`"GB94NWBK18609139099630"`, "IBAN GB94 NWBK 1860 9139 0996 03", []string{`"GB94NWBK18609139099603"`}},
		{`"GB94 NWBK 1860 9139 0996 30"`, "IBAN GB94NWBK18609139099603", []string{`"GB94 NWBK 1860 9139 0996 03"`}},
		{`"1234.50"`, "Total 1,243.50", []string{`"1243.50"`}},
		{`"Hart & Suns"`, "<b>Hart</b> &amp; Sons", []string{`"Hart & Sons"`}},
		{`"15 mg"`, "Take 1.5 mg", []string{`"1.5 mg"`}},
	} {
		var got []string
		for _, choice := range source.New(c.source).Choices(parse(t, c.value)) {
			got = append(got, string(choice.JSON()))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %q: got %v, want %v", c.value, c.source, got, c.want)
		}
	}
}

// FuzzSource holds that any bytes give a span within the source, the same answer with and without
// the indexes, and choices that are JSON.
func FuzzSource(f *testing.F) {
	for _, c := range findCases {
		f.Add(c[1], strings.Trim(c[0], `"`))
	}
	f.Fuzz(func(t *testing.T, text, wanted string) {
		values := []*tree.Node{{Kind: tree.String, Text: strings.ToValidUTF8(wanted, "")}}
		if value, err := engine.Parse(wanted); err == nil {
			values = append(values, &value)
		}
		for _, value := range values {
			match, found := source.New(text).Find(value)
			if found && (match.Start < 0 || match.Start >= match.End || match.End > len(text)) {
				t.Fatalf("%+v is no span of the source", match)
			}
			if scanned, looked := source.New(text).Has(value, 0), indexed(text).Has(value, 0); scanned != found || looked != found {
				t.Errorf("among all its places it is found: %v, by a scan: %v, and in the indexes: %v", found, scanned, looked)
			}
			for _, choice := range source.New(text).Choices(value) {
				parse(t, string(choice.JSON()))
			}
		}
	})
}

// BenchmarkSource shows that the time for each byte stays level as the source and the values grow.
func BenchmarkSource(b *testing.B) {
	for _, lines := range []int{40, 400, 4000, 40000} {
		var text strings.Builder
		var values []tree.Node
		for i := range lines {
			fmt.Fprintf(&text, "%02d/%02d/%d  PART NO. K-%d of the range  %d,%03d.50\n", i%28+1, i%12+1, 2000+i%30, i*7, i/1000+1, i%1000)
			values = append(values,
				tree.Node{Kind: tree.String, Text: fmt.Sprintf("Part no K%d", i*7+i%10/9)},
				tree.Node{Kind: tree.String, Text: fmt.Sprintf("%d-%02d-%02d", 2000+i%30, i%12+1, i%28+1)},
				tree.Node{Kind: tree.Number, Text: fmt.Sprint(i+1000, ".5")})
		}
		b.Run(fmt.Sprint(text.Len()>>10, "KB"), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				s := source.New(text.String())
				for i := range values {
					s.Has(&values[i], 0)
				}
			}
		})
	}
}
