package schemas

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/seam/seam/engine"
)

func verdictUnder(t *testing.T, name, response string) engine.Verdict {
	t.Helper()
	setup, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	judge, err := setup.Engine()
	if err != nil {
		t.Fatal(err)
	}
	return judge.Judge(engine.Response{Text: response}).Verdict
}

func TestBundled_TakeTheirOwnKindOnly(t *testing.T) {
	examples := map[string]string{
		"invoice": `{"number":"A-1","vendor":"Borealis","issued":"2026-02-26","currency":"EUR",
			"lines":[{"sku":"INK","qty":1,"price":19.90}],"total":19.90}`,
		"email": `{"from":"sales@example.com","to":["orders@example.org"],"subject":"Your order","category":"order",
			"summary":"It has shipped.","needs_reply":false,"actions":[{"task":"Sign for it","due":null}]}`,
		"ticket": `{"title":"Blank export","category":"bug","priority":4,"tags":["csv"]}`,
	}
	for _, name := range Bundled() {
		for kind, example := range examples {
			if got := verdictUnder(t, name, example); (got == engine.Accept) != (kind == name) {
				t.Errorf("%s under %s: %s", kind, name, got)
			}
		}
	}
}

func TestLoad_FilesAsPeopleSaveThem(t *testing.T) {
	const text = `{"type":"boolean"}`
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{
		"marked.json": {Data: []byte("\ufeff" + text)},
		"utf16.json":  {Data: []byte("\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00")},
		"invoice":     {Data: []byte(text)},
		"a/root.json": {Data: []byte(`{"$ref":"../marked.json"}`)},
	}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"marked.json", "utf16.json", "./invoice", "a/root.json"} {
		if verdictUnder(t, name, "true") != engine.Accept || verdictUnder(t, name, "{}") != engine.Reject {
			t.Errorf("%s was not read", name)
		}
	}
	if verdictUnder(t, "invoice", "true") != engine.Reject {
		t.Error("a file hid the bundled schema")
	}
}
