package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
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
	all := source.FindAll(parse(t, `{"vendor": "ACME LTD", "po": "B-7", "paid": true, "total": -9.5}`), nil, text, nil)
	const want = `{"/vendor":{"start":0,"end":8,"text":"Acme Ltd","page":1,"exact":true},` +
		`"/total":{"start":51,"end":55,"text":"9,50","page":2,"exact":false}}`
	if got := string(source.AppendFound(nil, all)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFindAll_ChoosesAmongPlaces(t *testing.T) {
	// A ^ stands before the place that the last value should have.
	for _, c := range [][2]string{
		{`{"total": 9.5}`, "Toner   9.50\nSub total   9.50\nTotal   ^9.50\nPaid   9.50"},
		{`{"total": 9.5}`, "Sub total 9.50\fGrand total ^9.50"},
		{`{"total": 9.5}`, "Subtotal 9.50\fAmount due ^9.50\nCash 9.50"},
		{`{"total": 9.5}`, "Netto 9.50\fBrutto ^9.50"},
		{`{"subtotal": 9.5}`, "Toner 9.50\nSub-total ^9.50\nTotal 9.50"},
		{`{"dueDate": "2026-08-14"}`, "Date: 14 Aug 2026\nDue date: ^14/08/2026"},
		{`{"tax": 5}`, "Freight   Tax     Total\n5.00      ^5.00    10.00"},
		{`{"lines": [{"sku": "Toner", "amount": 9.5}], "total": 9.5}`, "Toner   9,50\fGesamt   ^9,50"},
		{`{"lines": [{"sku": "Toner", "price": 9.5, "amount": 9.5}]}`, "Item    Price   Amount\nToner   9.50    ^9.50"},
		{`{"buyer": {"name": "Acme", "city": "Leeds"}}`, "Dorn AG\nLeeds\n\n\nAcme\n^Leeds"},
		{`{"tags": ["red", "blue", "red"]}`, "red, blue, ^red"},
		{`{"total": 9.5}`, "<p>&euro;&nbsp;9.50</p><tr><td>Total</td><td>^9.50</td></tr>"},
	} {
		all := source.FindAll(parse(t, c[0]), nil, strings.Replace(c[1], "^", "", 1), nil)
		if len(all) == 0 || all[len(all)-1].Start != strings.Index(c[1], "^") {
			t.Errorf("%s in %q: got %+v", c[0], c[1], all)
		}
	}
}

// FuzzFindAll gives a text's own words as a record, so that places are chosen, and mapped back through the cleaning.
func FuzzFindAll(f *testing.F) {
	f.Add("<td>1&nbsp;840,50</td><td>J=C3=BC=\nrgen</td>\\u00e9 12€50 $19⁹⁹ 二〇二六年三月十五日\f a   b | c\n d   a\u200b 1億2万")
	f.Fuzz(func(t *testing.T, text string) {
		item := tree.Node{Kind: tree.Object}
		for i, word := range strings.Fields(strings.ToValidUTF8(text, "")) {
			item.Children = append(item.Children, tree.Node{Kind: tree.String, Key: fmt.Sprint(word, i), Text: word})
		}
		all := source.FindAll(&tree.Node{Kind: tree.Array, Children: []tree.Node{item}}, nil, text, nil)
		for _, found := range all {
			if found.Start >= found.End {
				t.Errorf("%+v is empty", found)
			}
		}
		parse(t, string(source.AppendFound(nil, all)))
	})
}
