package expect_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
)

// inList returns a list of rows with | between their cells. The first is the header.
func inList(match map[string]string, rows ...string) expect.Expectations {
	table := expect.NewTable(strings.Split(rows[0], "|")...)
	for _, row := range rows[1:] {
		table.Add(strings.Split(row, "|")...)
	}
	return expect.Expectations{InList: map[string]expect.List{"ours": {Match: match, Rows: table}}}
}

const orderSchema = `{"properties":{"vendor":{"type":"string"},"iban":{"type":["string","null"]},"currency":{"enum":["EUR","GBP"]},
	"account":{"type":"string"},"active":{"type":"boolean"},"tags":{"type":"array"},
	"lines":{"type":"array","items":{"properties":{"sku":{"type":"string"},"price":{"type":"number"}}}}}}`

func compileOrder(t *testing.T, x expect.Expectations, locale string) (*expect.Set, error) {
	t.Helper()
	s, err := schema.Compile([]byte(orderSchema))
	if err != nil {
		t.Fatal(err)
	}
	return expect.Compile(x, s, locale)
}

func wantReports(t *testing.T, x expect.Expectations, locale string, cases [][2]string) {
	t.Helper()
	set, err := compileOrder(t, x, locale)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if got := describe(set.Test(parse(t, c[0]), "")); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

var vendorColumns = map[string]string{"/vendor": "name", "/iban": "iban"}

func TestInList_VendorsAndTheirAccounts(t *testing.T) {
	vendors := inList(vendorColumns, "name|iban",
		"Müller Bürobedarf GmbH|DE50 5260 1815", "Harlow Packaging Ltd|GB94NWBK01", "Harlow Packaging Ltd|GB94NWBK77", "Cascade, Inc.")
	wantReports(t, vendors, "", [][2]string{
		{`{"vendor":"MULLER  Bürobedarf GmbH.","iban":"de5052601815"}`, ""},
		{`{"vendor":"Harlow Packaging Ltd","iban":"GB94NWBK77"}`, ""},
		{`{"vendor":"Cascade Inc","iban":null}`, ""},
		{`{"vendor":"Harlow Packaging Ltd","iban":" "}`, ""},
		{`{"iban":null}`, "skipped ours"},
		{`{"vendor":"Apex","iban":"GB19"}`, `/vendor: "Apex" is not in the list ours, nor is /iban "GB19"`},
		{`{"vendor":"N/A"}`, `/vendor: "N/A" is not in the list ours`},
		{`{"vendor":"MÜLLER BÜROBEDARF"}`, `/vendor: "MÜLLER BÜROBEDARF" is not in the list ours -> "Müller Bürobedarf GmbH"`},
		{`{"vendor":"Apex","iban":"GB94NWBK01"}`,
			`/vendor: "Apex" is not in the list ours; /iban "GB94NWBK01" is known, but with "Harlow Packaging Ltd" -> "Harlow Packaging Ltd"`},
		{`{"vendor":"Harlow Packaging Ltd","iban":"GB94NWBK78"}`, `/iban: "GB94NWBK78" is not in the list ours; ` +
			`/vendor "Harlow Packaging Ltd" is known, but with "GB94NWBK01" or "GB94NWBK77" -> "GB94NWBK77" -> "GB94NWBK01"`},
		{`{"vendor":"Cascade, Inc.","iban":"GB94NWBK01"}`,
			`/iban: "GB94NWBK01" is in another row of the list ours; /vendor "Cascade, Inc." is known, but with no iban`},
	})
}

func TestInList_ReadsACellAsItsFieldsType(t *testing.T) {
	match := map[string]string{"/currency": "currency", "/account": "account", "/active": "active", "/lines/0/price": "price"}
	const rest = `/currency "EUR" with /account "1.10" with /active true is known, but with `
	wantReports(t, inList(match, "currency|account|active|price", "eur|1.10|TRUE|1.250"), "de", [][2]string{
		{`{"currency":"EUR","account":"1.10","active":true,"lines":[{"price":1250.0}]}`, ""},
		{`{"currency":"EUR","account":"1.10","active":true,"lines":[{"price":1.25}]}`, `/lines/0/price: 1.25 is not in the list ours; ` + rest + `1250 -> 1250`},
		{`{"account":"1.1"}`, `/account: "1.1" is not in the list ours -> "1.10"`},
		{`{"currency":"GBP"}`, `/currency: "GBP" is not in the list ours`},
	})
}

func TestInList_GivesEachItemARow(t *testing.T) {
	match := map[string]string{"/vendor": "vendor", "/lines/*/sku": "sku", "/lines/*/price": "price"}
	wantReports(t, inList(match, "vendor|sku|price", "Acme|A-1|2.50", "Acme|B-2|4", "Birch|A-1|3"), "", [][2]string{
		{`{"vendor":"Acme","lines":[{"sku":"B-2","price":4},{"sku":"A-1","price":2.5},{"price":4}]}`, ""},
		{`{"vendor":"Acme","lines":[{"sku":"B-2","price":4},{"sku":"A-1","price":4}]}`,
			`/lines/1/price: 4 is in another row of the list ours; /vendor "Acme" with /lines/1/sku "A-1" is known, but with 2.50 -> 2.50`},
		{`{"vendor":"Cedar","lines":[{"sku":"B-2"},{"sku":"A-1"}]}`, `/vendor: "Cedar" is not in the list ours; /lines/0/sku "B-2" is known, but with "Acme" -> "Acme"`},
		{`{"vendor":"Cedar","lines":[]}`, `/vendor: "Cedar" is not in the list ours`},
	})
}

func TestInList_FindsTheNearestInALongList(t *testing.T) {
	rows := []string{"name|currency", "Harlow Packaging Ltd|EUR", "Harlow Packaging Plc|GBP"}
	for i := range 5000 {
		rows = append(rows, fmt.Sprintf("%c%x|EUR", 'a'+i%26, i*7919))
	}
	const known = ` is not in the list ours; /currency "EUR" is known, but with "Harlow Packaging Ltd", "a0" or others -> "Harlow Packaging Ltd"`
	wantReports(t, inList(map[string]string{"/vendor": "name", "/currency": "currency"}, rows...), "", [][2]string{
		{`{"vendor":"Marlow Packaging Ltd","currency":"EUR"}`, `/vendor: "Marlow Packaging Ltd"` + known},
		{`{"vendor":"Harlow Packaging","currency":"EUR"}`, `/vendor: "Harlow Packaging"` + known},
		{`{"vendor":"Harlow Packaging Plc","currency":"EUR"}`, `/currency: "EUR" is in another row of the list ours; /vendor "Harlow Packaging Plc" is known, but with "GBP" -> "GBP"`},
	})
}

func TestInList_RefusesWhatCannotBeLookedUp(t *testing.T) {
	for want, x := range map[string]expect.Expectations{
		"needs a column for each path":        inList(nil, "name"),
		`did you mean "vendor"?`:              inList(map[string]string{"/vendr": "name"}, "name"),
		"as in /tags/*":                       inList(map[string]string{"/tags": "name"}, "name"),
		"do not pair up":                      inList(map[string]string{"/tags/*": "name", "/lines/*/sku": "name"}, "name"),
		`the list ours: there is no column "`: inList(vendorColumns, "name"),
		"the list ours has no rows":           {InList: map[string]expect.List{"ours": {Match: vendorColumns}}},
	} {
		if _, err := compileOrder(t, x, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

type lostRows struct{}

func (lostRows) Table() (*expect.Table, error) { return nil, errors.New("it is lost") }

func TestInList_IsReadOnlyForTheValuesThatAnEditChanges(t *testing.T) {
	set, err := compileOrder(t, expect.Expectations{InList: map[string]expect.List{"ours": {Match: vendorColumns, Rows: lostRows{}}}}, "")
	if err != nil {
		t.Fatal(err)
	}
	earlier := []expect.Doubt{{Kind: expect.NotInList, Name: "ours", Path: "/vendor", Message: "unknown"}, {Kind: expect.NotInSource, Path: "/account"}}
	edit := set.ForEditOf(parse(t, `{"vendor":"Apex","account":"1"}`), earlier)
	for value, want := range map[string]string{`{"vendor":"Apex"}`: "/vendor: unknown", `{"vendor":"Apex","iban":"X"}`: "the list ours: it is lost"} {
		if got := describe(edit.Test(parse(t, value), "")); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}

func TestInList_TestsEachItemOfAStream(t *testing.T) {
	s, _ := schema.Compile([]byte(`{"type":"array","items":` + orderSchema + `}`))
	e, err := engine.New(s, engine.Settings{Expect: inList(map[string]string{"/*/vendor": "name"}, "name", "Acme")})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	stream := e.NewItemStream(func(event engine.Event) {
		if event.Kind == engine.EventResult {
			got = append(got, describe(event.Result.Doubts, event.Result.Skipped))
		}
	})
	_, _ = stream.Write([]byte(`[{"vendor":"Acme"},{"vendor":"Birch"}]`))
	stream.Close(engine.StopFinished, "")
	if want := `|/vendor: "Birch" is not in the list ours`; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
