package source_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
)

func TestAnItemsValuesAreFoundBesideEachOther(t *testing.T) {
	const text = "Page 2 of 2\nToner 2 x 9.50\n2 Paper 9.50\nToner 2 x 3.00\nTotal 1,044.00"
	value, err := engine.Parse(`{"lines": [{"sku": "Toner", "qty": 2, "price": 9.5}, {"sku": "Paper", "qty": 2, "price": 9.5},
		{"sku": "Toner", "qty": 2, "price": 3}], "total": 1044, "po": "B-7"}`)
	if err != nil {
		t.Fatal(err)
	}
	places := source.New(text).Locate(&value, nil, 100)
	for path, wantLine := range map[string]int{
		"/lines/0/qty": 1, "/lines/0/price": 1, "/lines/1/qty": 2, "/lines/1/price": 2, "/lines/2/sku": 3, "/lines/2/qty": 3, "/lines/1": 2, "/total": 4,
	} {
		match, _ := places.First(value.At(path))
		if line := strings.Count(text[:match.Start], "\n"); line != wantLine {
			t.Errorf("%s is found on line %d, want %d", path, line, wantLine)
		}
	}
	if _, found := places.Of(value.At("/po")); found {
		t.Error("/po was found")
	}
}

func TestFindAll_GivesTheTotalOnPageTwo(t *testing.T) {
	const text = "Acme Ltd\nToner   1   9.50\n\fSubtotal   9.50\nTotal   9,50 €"
	all := source.FindAll(parse(t, `{"vendor": "ACME LTD", "po": "B-7", "paid": true, "total": -9.5}`), nil, text)
	const want = `{"/vendor":{"start":0,"end":8,"text":"Acme Ltd","page":1,"exact":true},` +
		`"/total":{"start":51,"end":55,"text":"9,50","page":2,"exact":false}}`
	if got := string(source.AppendFound(nil, all)); got != want {
		t.Errorf("got %s", got)
	}
}
