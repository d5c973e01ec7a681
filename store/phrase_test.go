package store

import (
	"strings"
	"testing"
)

func TestPhraseReadsEscapes(t *testing.T) {
	for text, wanted := range map[string]string{
		`M\u00fcller`: "MÜLLER", `a\ud83d\ude00b`: "a😀b", `\ud83d\u0041`: "a", `12\/7`: "12/7",
		`the \"Acme\" one`: `"acme"`, `C:\\users`: `c:\users`, `\q\u00e9\u12\`: `\qé\u12\`,
	} {
		if !newPhrase(wanted).inJSON(text) {
			t.Errorf("%s is not found in %s", wanted, text)
		}
	}
	equal(t, newPhrase("ü").inJSON(`\\u00fc`), false)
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
			equal(t, newPhrase(wanted).in(text), strings.Contains(strings.ToLower(text), strings.ToLower(wanted)))
		}
	})
}
