package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
)

// lookUp returns the error of reading a list, or else the first doubt of a value.
func lookUp(lists *Lists, list expect.List, value string) string {
	if list.Match == nil {
		list.Match = map[string]string{"/vendor": "name", "/iban": "iban"}
	}
	judge := must(engine.New(nil, engine.Settings{Expect: lists.Supply(expect.Expectations{InList: map[string]expect.List{"ours": list}}, nil)}))
	if err := judge.Expectations().ReadLists(); err != nil {
		return err.Error()
	}
	if doubts := judge.ValidateAgainst(value, "").Doubts; doubts != nil {
		return doubts[0].Message
	}
	return "found"
}

func TestLists_ReadAnyTable(t *testing.T) {
	header, vendor := row("Name", "IBAN"), row("Müller, Inc.", "DE50")
	merged := header + row("Müller, Inc.", "DE11") + row("", "DE50") + afterRows + `<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`
	two := workbook(`name="Old"`, header+row("Acme", "GB1"), `name="New"`, header+vendor)
	for _, c := range []struct {
		name, content string
		list          expect.List
		want          string
	}{
		{"v.csv", "\uFEFFOur vendors\r\n\r\nid;IBAN; Name \r\n1;DE50;Müller, Inc.\r\n;;\r\n2\r\n", expect.List{}, "found"},
		{"v.txt", "name\tiban\nAcme\nMüller, Inc.\tDE50\n", expect.List{}, "found"},
		{"v.csv.gz", zipped("name,iban\n\"Müller, Inc.\",DE50"), expect.List{}, "found"},
		{"v.csv", "name\nAcme\nMüller, Inc.\n", expect.List{Match: map[string]string{"/vendor": "name"}}, "found"},
		{"v.jsonl", `{"name":"Acme","iban":null,"tags":[]}` + "\n" + `{"iban":"DE50","name":"M\u00fcller, Inc."}`, expect.List{}, "found"},
		{"v.json", `[{"name":"Acme"},` + "\n" + `{"iban":"DE50","name":"Müller, Inc."}]`, expect.List{}, "found"},
		{"v.xlsx", workbook(`name="Notes"`, row("name", "note"), `name="All"`, row("Vendors")+header+vendor), expect.List{}, "found"},
		{"v.xlsx", workbook(`name="All"`, merged), expect.List{}, "found"},
		{"v.xlsx", two, expect.List{Sheet: "New"}, "found"},
		{"v.csv", "name;iban\nM\xfcller, Inc.;DE50", expect.List{Encoding: "windows-1252"}, "found"},

		{"v.xlsx", two, expect.List{}, "name one with the list's key sheet"},
		{"v.csv", "name;iban\nM\xfcller, Inc.;DE50", expect.List{}, "v.csv:2: some bytes are not valid in the encoding; name the file's own with the list's key encoding"},
		{"v.csv", "name,iban\nMüller, Inc.,DE50", expect.List{}, "v.csv:2: the row has 3 cells"},
		{"v.csv", "name,iban\n\"Müller,DE50\nAcme,GB1", expect.List{}, "v.csv:2: a quoted cell is not closed"},
		{"v.csv", "name,account\nAcme,GB1", expect.List{}, `there is no column "iban" among "name", "account"`},
		{"v.csv", "name,iban,IBAN\nAcme,GB1,GB2", expect.List{}, `two columns could be "iban"`},
		{"v.csv", "name,iban\n", expect.List{}, "it has no rows"},
		{"v.jsonl", `{"name":"Acme"}`, expect.List{}, `there is no column "iban" among "name"`},
		{"v.jsonl", `{"name":"Acme","iban":["GB1"]}`, expect.List{}, `v.jsonl:1: "iban" holds several values`},
		{"v.jsonl", `{"name":"Acme","iban":"GB1"}` + "\n" + `{"name":`, expect.List{}, "v.jsonl:2: it is not a JSON object"},
		{"v.json", `[{"name":"Acme","iban":"GB1"},`, expect.List{}, "may be cut short"},
	} {
		c.list.Path = filepath.Join(t.TempDir(), c.name)
		write(t, c.list.Path, c.content)
		if got := lookUp(new(Lists), c.list, `{"vendor":"Müller, Inc.","iban":"DE50"}`); !strings.Contains(got, c.want) {
			t.Errorf("%s, %.60q: got %s, want %s", c.name, c.content, got, c.want)
		}
	}
}

func TestLists_ReadAFileAgainOnceItChanges(t *testing.T) {
	lists, list := new(Lists), expect.List{Path: filepath.Join(t.TempDir(), "v.csv")}
	for _, c := range [][2]string{{"name,iban\nBirch", "is not in the list"}, {"name,iban\nBirch\nAcme", "found"}, {"", "cannot read"}} {
		write(t, list.Path, c[0])
		if c[0] == "" {
			must(0, os.Remove(list.Path))
		}
		if got := lookUp(lists, list, `{"vendor":"Acme"}`); !strings.Contains(got, c[1]) {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
		}
	}
}
