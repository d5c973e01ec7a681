package export_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

// loaded returns a store that holds the lines, judged under a schema unless that is "".
func loaded(t *testing.T, schemaText string, lines ...string) *store.Store {
	t.Helper()
	s := st.Must(store.OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "ada"))
	options := load.Options{Path: "-"}
	options.Input.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	if schemaText != "" {
		options.Profile.Schema = new(st.Must(schema.Compile([]byte(schemaText))).Source())
	}
	st.Must(load.Run(t.Context(), s, options))
	return s
}

// holding returns a store in which each value is approved, if need be by a person.
func holding(t *testing.T, schemaText string, values ...string) *store.Store {
	t.Helper()
	h := st.Harness{T: t, Store: loaded(t, schemaText, rows(slices.Clone(values)...)...)}
	for _, number := range st.Numbers(h.Where("state:open")) {
		h.Decide(fmt.Sprint("record:", number), review.Set("", st.Raw(values[number-1])))
	}
	return h.Store
}

func rows(values ...string) []string {
	for i, value := range values {
		values[i] = `{"response":` + string(st.Must(json.Marshal(value))) + "}"
	}
	return values
}

func exported(t *testing.T, s *store.Store, options export.Options) (string, export.Summary) {
	t.Helper()
	var out bytes.Buffer
	summary := st.Must(export.ToWriter(t.Context(), s, &out, "a test", options))
	return out.String(), summary
}

var onlyNew = export.Options{Bare: true, Scope: export.Scope{New: true}}

func TestCSV(t *testing.T) {
	const nested = `{"properties":{"z":{},"v":{"type":["object","null"],"properties":{"b":{},"a":{}}},"absent":{}}}`
	for _, c := range []struct {
		name, schema string
		values       []string
		want         string
	}{
		{"schema order, then the data's", nested, []string{`{"extra":true,"v":{"a":1.50,"b":[1,"x"]},"z":"é"}`, `{"v":null}`},
			"z,v.b,v.a,absent,extra\né,\"[1,\"\"x\"\"]\",1.50,,true\n,,,,\n"},
		{"recursive schema", `{"properties":{"n":{},"next":{"$ref":"#"}}}`, []string{`{"n":1,"next":{"n":2}}`}, "n,next.n\n1,2\n"},
		{"object or not", "", []string{`{"a":{"b":1}}`, `{"a":2}`, `[3]`}, "value,a,a.b\n,,1\n,2,\n[3],,\n"},
		{"names that would collide", "", []string{`{"a.b":1,"a":{"b":2},"seam_id":3}`}, `a\.b,a.b,\seam_id` + "\n1,2,3\n"},
		{"a key named value", "", []string{`{"value":1}`, `[2]`}, `value,\value` + "\n,1\n[2],\n"},
		{"formulas", "", []string{`{"=a":"=1+1","b":" @x","c":-1,"d":"-1","e":"a=b"}`}, "'=a,b,c,d,e\n'=1+1,' @x,-1,'-1,a=b\n"},
		{"one empty cell", "", []string{`{"a":""}`}, "a\n\"\"\n"},
	} {
		got, _ := exported(t, loaded(t, c.schema, rows(c.values...)...), export.Options{Format: export.CSV, Bare: true})
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCSV_KeepsAMapWithEndlessKeysInOneCell(t *testing.T) {
	var values []string
	for i := range 1500 {
		values = append(values, fmt.Sprintf(`{"counts":{"k%d":1},"n%d":2}`, i, i/999))
	}
	text, _ := exported(t, loaded(t, "", rows(values...)...), export.Options{Format: export.CSV, Bare: true})
	table := st.Must(csv.NewReader(strings.NewReader(text)).ReadAll())
	if got := fmt.Sprint(table[0], table[1], table[1500]); got != `[counts n0 n1] [{"k0":1} 2 ] [{"k1499":1}  2]` {
		t.Errorf("got %.200s", got)
	}
}

func TestFound_StaysWithItsRecord(t *testing.T) {
	const count = 4500 // more than are read, or searched, at once
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"source":"Pay%s 7%d","response":"{\"total\":7%[2]d}"}`, strings.Repeat(" ", i%7), i)
	}
	var out bytes.Buffer
	st.Must(export.ToWriter(t.Context(), loaded(t, "", lines...), &out, "out", export.Options{Format: export.CSV, Found: true}))
	rows := st.Must(csv.NewReader(&out).ReadAll())[1:]
	st.Equal(t, len(rows), count)
	for i, row := range rows {
		start, total := i%7+len("Pay "), fmt.Sprintf("7%d", i)
		want := fmt.Sprintf(`{"/total":{"start":%d,"end":%d,"text":%q,"exact":true}}`, start, start+len(total), total)
		if row[0] != total || row[len(row)-1] != want {
			t.Fatalf("got %q, want %s", row, want)
		}
	}
}

// The writer quotes by itself, so the standard one is its reference.
func TestCSV_QuotesAsTheStandardWriterDoes(t *testing.T) {
	texts := []string{"text", "", "a,b", `say "hi"`, "a\nb", "a\rb", " lead", "\u00a0lead", "trail ", `\.`, "é+#"}
	var values []string
	var want bytes.Buffer
	standard := csv.NewWriter(&want)
	st.Check(t, standard.Write([]string{"text", "n"}))
	for _, text := range texts {
		values = append(values, `{"text":`+string(st.Must(json.Marshal(text)))+`,"n":1}`)
		st.Check(t, standard.Write([]string{text, "1"}))
	}
	standard.Flush()
	var got bytes.Buffer
	st.Must(export.ToWriter(t.Context(), holding(t, "", values...), &got, "out", export.Options{Format: export.CSV, Bare: true}))
	st.Equal(t, got.String(), want.String())
}

func TestJSON_IsOneListEvenWhenEmpty(t *testing.T) {
	for want, values := range map[string][]string{"[]\n": {"no"}, "[\n[1],\n[2]\n]\n": {"[1]", "no", "[2,]"}} {
		if got, _ := exported(t, loaded(t, "", rows(values...)...), export.Options{Format: export.JSON, Bare: true}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestNew_MarksNothingWhenTheOutputFails(t *testing.T) {
	s := loaded(t, "", rows("[1]")...)
	if _, err := export.ToWriter(t.Context(), s, fullDisk{}, "a test", onlyNew); err == nil {
		t.Fatal("the failure was not reported")
	}
	for _, want := range []string{"[1]\n", ""} {
		if got, _ := exported(t, s, onlyNew); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNew_DoesNotMarkWhatChatLeavesOut(t *testing.T) {
	s := loaded(t, "", `{"response":"[1]","source":"one"}`, `{"response":"[2]"}`)
	chat := onlyNew
	chat.Format = export.Chat
	got, summary := exported(t, s, chat)
	if want := `{"messages":[{"role":"user","content":"one"},{"role":"assistant","content":"[1]"}]}` + "\n"; got != want || summary.Sourceless != 1 {
		t.Errorf("got %q and %+v", got, summary)
	}
	if got, _ := exported(t, s, onlyNew); got != "[2]\n" {
		t.Errorf("then got %q", got)
	}
}

func TestToFile_KeepsTheOldFileWhenInterrupted(t *testing.T) {
	s := loaded(t, "", rows(strings.Fields(strings.Repeat(`["`+strings.Repeat("x", 1000)+`"] `, 5000))...)...)
	folder := t.TempDir()
	path := filepath.Join(folder, "out.jsonl")
	st.Must(0, os.WriteFile(path, []byte("old"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := onlyNew
	options.Overwrite = true
	options.Progress = func(store.Progress) { cancel() }
	if _, err := export.ToFile(ctx, s, path, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if got, files := st.Must(os.ReadFile(path)), st.Must(os.ReadDir(folder)); string(got) != "old" || len(files) != 1 {
		t.Errorf("the file holds %.20q, among %d files", got, len(files))
	}
	if summary := st.Must(export.ToFile(t.Context(), s, path, options)); summary.Records != 5000 {
		t.Errorf("then got %+v", summary)
	}
}
