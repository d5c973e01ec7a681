package filter

import (
	"strings"
	"testing"
)

func TestPhraseReadsEscapes(t *testing.T) {
	for text, wanted := range map[string]string{
		`M\u00fcller`: "MÜLLER", `a\ud83d\ude00b`: "a😀b", `\ud83d\u0041`: "a", `12\/7`: "12/7",
		`the \"Acme\" one`: `"acme"`, `C:\\users`: `c:\users`, `\q\u00e9\u12\`: `\qé\u12\`,
	} {
		if !NewPhrase(wanted).InJSON(text) {
			t.Errorf("%s is not found in %s", wanted, text)
		}
	}
	if NewPhrase("ü").InJSON(`\\u00fc`) {
		t.Error("an escaped backslash was read as the start of an escape")
	}
}

func FuzzPhrase(f *testing.F) {
	f.Add("aAAb", "AaB")
	f.Add("İlker", "ilk")
	f.Add("300 \u212a", "k")
	f.Add("Müller", "ÜLLERS")
	f.Add("ſ", "s")
	f.Fuzz(func(t *testing.T, text, wanted string) {
		unescape(text)
		if wanted != "" && !strings.ContainsRune(wanted, '\ufffd') {
			if found := NewPhrase(wanted).In(text); found != strings.Contains(strings.ToLower(text), strings.ToLower(wanted)) {
				t.Fatalf("%q in %q: %v", wanted, text, found)
			}
		}
	})
}
