package spelling

import (
	"os/exec"
	"strings"
	"testing"
)

// readUnder returns how a locale reads an amount and a date that each have two readings.
func readUnder(locale Locale) string {
	only := func(readings []Reading) string {
		if len(readings) != 1 {
			return "?"
		}
		return readings[0].Text
	}
	return only(ParseAmount("1,234", locale).Readings) + " " + only(Date("04/07/2026", locale))
}

func TestParseLocale(t *testing.T) {
	for want, names := range map[string]string{
		"1234 2026-04-07":  "en-US en_us en-Latn-US en-PH es-PR",
		"1234 2026-07-04":  "en-GB en-UK en-CH de-CH en-150 es-US haw-US es-MX es-419 hi iw-IL",
		"1.234 2026-07-04": "de de-DE de-DE-1996 no no-NO nb-NO nn en-DE pt-BR es sr-Latn-RS de-FR",
		"1234 ?":           "en en-CA ja zh-TW zh-Hant-TW zh-SG ne en-MX",
		"1.234 ?":          "sv en-SE eu fr-CA hu",
		"? 2026-07-04":     "de-GB",
		"? ?":              "en-BR de-US",
	} {
		for name := range strings.FieldsSeq(names) {
			if locale, err := ParseLocale(name); err != nil || readUnder(locale) != want {
				t.Errorf("%s: got %q, %v; want %q", name, readUnder(locale), err, want)
			}
		}
	}
	for _, name := range []string{"und", "und-US", "us", "ch", "tlh", "de-Cyrl", "english", "dmy"} {
		if _, err := ParseLocale(name); err == nil {
			t.Errorf("%s is taken for a locale", name)
		}
	}
}

// The tag's way through x/text, which renames some, must end at its own line of the table.
func TestParseLocale_EveryLocaleInCLDR(t *testing.T) {
	amounts := map[string]string{".": "1234", ",": "1.234"}
	dates := map[string]string{"dmy": "2026-07-04", "mdy": "2026-04-07", "ymd": "?", "ydm": "?"}
	_, table, _ := strings.Cut(cldr, "\n")
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		want := amounts[fields[0]] + " " + dates[fields[1]]
		for _, name := range fields[2:] {
			if locale, err := ParseLocale(name); name != "en" && (err != nil || readUnder(locale) != want) {
				t.Errorf("%s: got %q, %v; want %q", name, readUnder(locale), err, want)
			}
		}
	}
}

func TestLocales_AreThoseOfNode(t *testing.T) {
	version, err := exec.CommandContext(t.Context(), "node", "--print", "process.versions.cldr").Output()
	if err != nil || !strings.HasPrefix(cldr, "# CLDR "+strings.TrimSpace(string(version))+",") {
		t.Skipf("it needs a Node with the table's version of CLDR: %s %v", version, err)
	}
	if table, err := exec.CommandContext(t.Context(), "node", "locales.js").Output(); err != nil || string(table) != cldr {
		t.Errorf("locales.txt is not what locales.js prints: %v", err)
	}
}
