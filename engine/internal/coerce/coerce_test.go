package coerce_test

import (
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

func read(t *testing.T, schemaText, text string) (*tree.Node, *schema.Shape) {
	t.Helper()
	compiled, err := schema.Compile([]byte(schemaText))
	if err != nil {
		t.Fatal(err)
	}
	value, err := engine.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return &value, compiled.Root()
}

const order = `{"type":"object","required":["total"],"properties":{"total":{"type":"number"},
	"tags":{"type":"array","items":{"type":"string"}},"state":{"enum":["paid","open"]},"day":{"type":"string","format":"date"}}}`

func TestCoerceChangesTheValueAndItsTextAlike(t *testing.T) {
	for _, c := range []struct {
		rule       rule.ID
		text, want string
	}{
		{rule.QuotedNumber, `{"total":"12.50"}`, `{"total":12.50}`},
		{rule.FormattedAmount, `{"total":"$1,200.50"}`, `{"total":1200.50}`},
		{rule.KeySpelling, `{"Total":1}`, `{"total":1}`},
		{rule.EnumSpelling, `{"total":1,"state":"PAID"}`, `{"total":1,"state":"paid"}`},
		{rule.DateSpelling, `{"total":1,"day":"3 May 2026"}`, `{"total":1,"day":"2026-05-03"}`},
		{rule.MissingList, `{"total":1,"tags":"a"}`, `{"total":1,"tags":["a"]}`},
		{rule.OptionalNull, `{"tags":null,"total":1}`, `{"total":1}`},
		{rule.WrapperKey, `{"order":{"total":1}}`, `{"total":1}`},
		{rule.Envelope, `{"name":"save","arguments":{"total":1}}`, `{"total":1}`},
	} {
		value, shape := read(t, order, c.text)
		edits, _ := new(coerce.Coercer).Coerce(value, shape)
		if text := edit.Apply(c.text, 0, len(c.text), edits); text != c.want || string(value.JSON()) != c.want || edits[0].Rule != c.rule {
			t.Errorf("%s: the text is %s and the value %s, by %v", c.rule, text, value.JSON(), edits)
		}
		value, shape = read(t, order, c.text)
		off := coerce.Coercer{Off: map[rule.ID]bool{c.rule: true}}
		if edits, _ := off.Coerce(value, shape); len(edits) > 0 {
			t.Errorf("%s is off, and yet there are the edits %v", c.rule, edits)
		}
	}
}

func TestWhatTakesAGuessIsOnlyOffered(t *testing.T) {
	for text, want := range map[string]string{
		`{"total":"1,200"}`:              `1200 1.200`,
		`{"total":"2 + 3"}`:              `5`,
		`{"total":1,"tags":"a, b"}`:      `["a","b"] ["a, b"]`,
		`{"total":1,"day":"03/04/2026"}`: `"2026-03-04" "2026-04-03"`,
		`{"totl":1}`:                     `1`,
	} {
		value, shape := read(t, order, text)
		var c coerce.Coercer
		if edits, _ := c.Coerce(value, shape); len(edits) > 0 {
			t.Fatalf("%s is changed to %s", text, value.JSON())
		}
		var got []string
		for _, choice := range c.Explain(value, shape, shape.Violations(value)[0]).Choices {
			got = append(got, string(choice.Value.JSON()))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s offers %s, want %s", text, got, want)
		}
	}
}

func TestDropRepeatedKeys(t *testing.T) {
	value := tree.Raw(`{"a":1,"b":{"c":2,"c":3},"a":1.0}`).Node()
	_, problems := coerce.DropRepeatedKeys(&value)
	if got := string(value.JSON()); got != `{"a":1,"b":{"c":2}}` || len(problems) != 1 || problems[0].Path != "/b/c" {
		t.Errorf("%s is left, with the problems %v", got, problems)
	}
}
