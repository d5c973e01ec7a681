package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/seam/seam/engine"
)

// inFolder makes the working directory a new folder that holds files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func configOf(t *testing.T, text string) *File {
	t.Helper()
	inFolder(t, map[string]string{fileName: text})
	config, err := Read("")
	must(t, err)
	return config
}

func wantFile(t *testing.T, want string) {
	t.Helper()
	got, err := os.ReadFile(fileName)
	must(t, err)
	if string(got) != want {
		t.Errorf("the file is\n%s\nwant\n%s", got, want)
	}
}

func currencyFix(from, to string) engine.Fix {
	return engine.Fix{Path: "/currency", From: json.RawMessage(from), To: json.RawMessage(to)}
}

func TestSettings_Layers(t *testing.T) {
	config := configOf(t, `
locale = "en-GB"
off = ["cut-off", "comment"]
[schemas.invoice]
locale = "de-DE"
trust = ["cut-off"]
[schemas.email]
off = []
`)
	stored := engine.Settings{Locale: "en-US", Trust: []string{"unit"}, Fixes: []engine.Fix{{Name: "removed"}}}
	for name, want := range map[string]engine.Settings{
		"invoice": {Locale: "de-DE", Off: []string{"comment"}, Trust: []string{"cut-off"}},
		"email":   {Locale: "en-GB", Off: []string{}, Trust: []string{"unit"}},
		"":        {Locale: "en-GB", Off: []string{"cut-off", "comment"}, Trust: []string{"unit"}},
	} {
		if got := config.Settings(name, stored); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", name, got, want)
		}
	}
}

func TestSettings_NoFileKeepsTheBase(t *testing.T) {
	inFolder(t, nil)
	config, err := Read("")
	must(t, err)
	stored := engine.Settings{Locale: "en-US", Fixes: []engine.Fix{{Name: "kept"}}}
	if got := config.Settings("invoice", stored); !reflect.DeepEqual(got, stored) {
		t.Errorf("got %+v", got)
	}
}

func TestReadConfig_Errors(t *testing.T) {
	const fix = "[[schemas.invoice.fixes]]\nname = 'a'\n"
	for text, want := range map[string]string{
		"\nlocal = 'en'":                            "seam.toml:2: unknown key local",
		"base_url = 'http://localhost'":             "unknown key base_url",
		"[retry]\napi_key = 'k'":                    "unknown key retry",
		"[schemas.invoice]\nbase_url = 'x'":         "seam.toml:2: unknown key schemas.invoice.base_url",
		"off = 'comment'":                           "seam.toml:1: this value has the wrong type",
		"[schemas.invoce]":                          "names no file",
		"locale = ":                                 "seam.toml:1:",
		"[schemas.'a.json']\n[schemas.'./a.json']":  "name the same schema",
		fix + "path = 'x'":                          "must start with /",
		fix + "from = '1'":                          "either to, or delete",
		fix + "from = 'US'\nto = '1'":               "from must hold JSON",
		strings.Repeat(fix+"from='1'\nto='2'\n", 2): `two fixes are named "a"`,
	} {
		inFolder(t, map[string]string{fileName: text})
		if _, err := Read(""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Read("absent.toml"); err == nil {
		t.Error("a named file that is missing was not an error")
	}
}

func TestAddFix_ThenRemoveRestoresTheText(t *testing.T) {
	for _, text := range []string{
		"",
		"# ours\nschema = \"invoice\"  # the default\n\n[schemas.invoice]\n  locale = 'de' # Berlin\n# the end\n",
		"locale = 'en'\r\n\r\n[schemas.email]\r\noff = [\r\n 'comment', # why\r\n]\r\n",
	} {
		config := configOf(t, text)
		fix, err := config.AddFix("invoice", currencyFix(`"US 'Dollars'\n"`, `1.10`))
		must(t, err)
		again, err := Read("")
		must(t, err)
		got := again.Settings("invoice", engine.Settings{}).Fixes
		if !reflect.DeepEqual(got, []engine.Fix{fix}) || string(fix.To) != "1.10" {
			t.Errorf("read back %+v, want %+v", got, fix)
		}
		must(t, config.RemoveFix(fix.Name))
		wantFile(t, text)
	}
}

func TestAddFix_ReplacesTheFixForTheSameValue(t *testing.T) {
	config := configOf(t, "")
	for _, fix := range []engine.Fix{
		currencyFix(`"US Dollars"`, `"EUR"`),
		currencyFix(`"US Dollars"`, `"USD"`),
		{Path: "/currency", From: json.RawMessage(`"us dollars"`)},
	} {
		_, err := config.AddFix("invoice", fix)
		must(t, err)
	}
	wantFile(t, `[[schemas.invoice.fixes]]
name = 'currency-us-dollars'
path = '/currency'
from = '"US Dollars"'
to = '"USD"'

[[schemas.invoice.fixes]]
name = 'currency-us-dollars-2'
path = '/currency'
from = '"us dollars"'
delete = true
`)
}

func TestAddFix_KeysAFileByItsPathFromTheSettings(t *testing.T) {
	inFolder(t, map[string]string{"conf/seam.toml": "", "shapes/order.json": "{}"})
	config, err := Read("conf/seam.toml")
	must(t, err)
	name, err := filepath.Abs("shapes/order.json")
	must(t, err)
	_, err = config.AddFix(name, currencyFix("1", "2"))
	must(t, err)
	if got := config.Fixes()[0].Schema; got != "../shapes/order.json" {
		t.Errorf("the key is %q", got)
	}
	if len(config.Settings(name, engine.Settings{}).Fixes) != 1 || config.Settings("invoice", engine.Settings{}).Fixes != nil {
		t.Error("the fix does not belong to its schema alone")
	}
}

func TestAddFix_WritersTakeTurns(t *testing.T) {
	const writers = 4
	shared := configOf(t, "")
	var group sync.WaitGroup
	for i := range writers {
		config, err := Read("")
		must(t, err)
		if i%2 == 0 {
			config = shared
		}
		group.Go(func() {
			_ = shared.Fixes() // a race here would be the console's too
			if _, err := config.AddFix("invoice", currencyFix(fmt.Sprint(i), "0")); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	config, err := Read("")
	must(t, err)
	if got := len(config.Fixes()); got != writers {
		t.Errorf("%d fixes were kept, want %d", got, writers)
	}
}

func TestRemoveFix_KeepsComments(t *testing.T) {
	config := configOf(t, `# before
  [[ schemas . invoice . "fixes" ]] # beside
name = "a"
# inside
from = """
[1]"""  # after
to = '2'
[schemas.email]`)
	must(t, config.RemoveFix("a"))
	wantFile(t, "# before\n# beside\n# inside\n# after\n[schemas.email]")
}

func TestStopExpecting_TakesOutAWholeList(t *testing.T) {
	const other = "[schemas.invoice.expect.in_list.codes]\nfile = 'c.csv'\nmatch.'/number' = 'code'\n"
	config := configOf(t, `[schemas.invoice.expect.in_list.vendors] # ours
file = "v.csv"
[schemas.invoice.expect.in_list.vendors.match]
"/vendor" = "name"
`+other)
	must(t, config.StopExpecting("invoice", config.Expectations("invoice").Split()[1]))
	wantFile(t, "# ours\n"+other)
}

func TestEdit_RefusesWhatItCannotSplice(t *testing.T) {
	const text = "[schemas.invoice]\nfixes = [{name = 'a', from = '1', to = '2'}]\n"
	config := configOf(t, text)
	_, added := config.AddFix("invoice", currencyFix("1", "2"))
	for _, err := range []error{added, config.RemoveFix("a")} {
		if err == nil || !strings.Contains(err.Error(), "in an editor") {
			t.Errorf("got %v", err)
		}
	}
	wantFile(t, text)
	if _, err := os.Stat(fileName + ".seam-partial"); err == nil {
		t.Error("the lock was left behind")
	}
}

func TestSetLocaleAndTrust(t *testing.T) {
	config := configOf(t, "trust = ['unit']\n[schemas.invoice] # ours\nlocale = 'de' # was\noff = ['cut-off']")
	must(t, config.SetLocale("invoice", "en-US"))
	must(t, config.Trust("invoice", "cut-off"))
	must(t, config.SetLocale("email", "fr"))
	wantFile(t, `trust = ['unit']
[schemas.invoice] # ours
trust = ['unit', 'cut-off']
locale = 'en-US' # was
off = []

[schemas.email]
locale = 'fr'
`)
}

// FuzzLayout splices a fix into any valid file and out again, which must leave what it says.
func FuzzLayout(f *testing.F) {
	f.Add("# a\nlocale = 'en'\n[schemas.invoice] # b\noff = [\n'x']")
	f.Add("[[ schemas.invoice.fixes ]]\r\nname = 'a' # c\r\nfrom = '''\n\n1'''\r\ndelete = true\r\n")
	f.Add("\r\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		before, err := parseContents(fileName, []byte(text))
		if err != nil || before.hasFix("added") {
			return
		}
		added := layout(text).withTable("[[schemas.email.fixes]]", encode(fixTable{Name: "added", From: "1", To: "2"}))
		if _, err := parseContents(fileName, []byte(added)); err != nil {
			return
		}
		if got := added.withoutFix("added"); got != layout(text).ended() {
			t.Errorf("%q became %q", text, got)
		}
		for _, fix := range before.fixes {
			if _, err := parseContents(fileName, []byte(layout(text).withoutFix(fix.Name))); err != nil {
				t.Errorf("%q without %q: %v", text, fix.Name, err)
			}
		}
		_ = layout(text).withSetting("invoice", "locale", "locale = 'fr'")
	})
}

func TestRead_TakesTheNearestFileAbove(t *testing.T) {
	inFolder(t, map[string]string{fileName: `locale = "de"`, "a/" + fileName: `locale = "fr"`, "a/b/c/in.jsonl": ""})
	t.Chdir("a/b/c")
	want := func(locale string) {
		t.Helper()
		found, err := Read("")
		must(t, err)
		if got := found.Settings("", engine.Settings{}).Locale; got != locale {
			t.Errorf("got the locale %q from %s, want %q", got, found.Path(), locale)
		}
	}
	want("fr")
	if runtime.GOOS != "windows" {
		must(t, os.Chmod("../..", os.ModeSticky|0o777))
		want("de")
	}
}
