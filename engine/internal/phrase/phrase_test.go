package phrase

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/samples.txt")

func TestSentences(t *testing.T) {
	all := ^harmless
	for text, want := range map[string]Meaning{
		"Here is an example of the output:":           Example,
		"I’m sorry, but I CAN’T open that.":           Inability | Refusal,
		"Done. Wait, no.":                             Retraction,
		"Please wait for the invoice.":                0,
		"No correction was needed.":                   0,
		"It is 210, not 120.50.":                      Revision,
		"(Only the first 2 of 48 rows are shown.)":    Partial,
		"Les valeurs sont fictives.":                  Invented,
		"我无法打开附件。":                                    Inability | Refusal,
		"残りの30件は省略します。":                               Partial | Omission,
		"파일을 열 수 없습니다.":                               Refusal | Inability | Denial,
		"عذرًا، لا أستطيع فتح الملف":                  Retraction | Inability | Refusal,
		"Остальные. Строки опущены.":                  Omission,
		"The user cannot open the app since Tuesday.": 0,
	} {
		var got Meaning
		for match := range All(text, all&^(Exclusion|Statement|Deliberation|Negation)) {
			got |= match.Meaning
		}
		if got != want {
			t.Errorf("%s: got %b, want %b", text, got, want)
		}
	}
}

// samplesOf returns sentences in which each spelling of a phrase stands at least once.
func samplesOf(p *pattern) (samples []string) {
	widest := 0
	for _, s := range p.slots {
		widest = max(widest, len(s.spellings))
	}
	for i := range widest {
		var words []string
		for _, s := range p.slots {
			words = append(words, s.spellings[i%len(s.spellings)])
		}
		sample := strings.NewReplacer("^", "", "$", "", "#", "7").Replace(strings.Join(words, " "))
		samples = append(samples, strings.Join(strings.Fields(sample), " "))
	}
	return samples
}

func tableSamples() string {
	byLine := map[string][]string{}
	for p := range patterns(table) {
		for name, meaning := range meaningNames {
			if meaning == p.meaning {
				byLine[p.language+" "+name] = append(byLine[p.language+" "+name], samplesOf(p)...)
			}
		}
	}
	var text strings.Builder
	for _, head := range slices.Sorted(maps.Keys(byLine)) {
		text.WriteString(head + "\t" + strings.Join(byLine[head], ";") + "\n")
	}
	return text.String()
}

// The samples are kept apart from the table, so that no phrase or spelling can leave it unnoticed.
func TestEveryPhraseIsStillFound(t *testing.T) {
	const path = "testdata/samples.txt"
	if *update {
		if err := os.WriteFile(path, []byte(tableSamples()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	kept := strings.ReplaceAll(string(text), "\r\n", "\n")
	for line := range strings.Lines(kept) {
		head, samples, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		meaning := meaningNames[head[len("en "):]]
		for sample := range strings.SplitSeq(samples, ";") {
			if meaning != harmless && sample != "" && !Has(sample, meaning) {
				t.Errorf("%s: %q is not found", head, sample)
			}
		}
	}
	if kept != tableSamples() {
		t.Errorf("the table has changed: if that is meant, run go test ./engine/internal/phrase -update")
	}
}

func TestEachLanguageHasEachKindOfPhrase(t *testing.T) {
	const wanted = Example | Invented | Refusal | Inability | Retraction | Revision | Partial | Omission | OtherList | Denial | Exclusion
	found := map[string]Meaning{}
	for p := range patterns(table) {
		found[p.language] |= p.meaning
		for _, s := range p.slots {
			for _, spelling := range s.spellings {
				if stem := spelling[strings.LastIndexByte(spelling, ' ')+1:]; p.meaning == 0 || stem != "" && len(stem) < keySize {
					t.Errorf("%s: %q has no meaning, or is too short a stem", p.language, spelling)
				}
			}
		}
	}
	for language := range strings.FieldsSeq("en zh es de fr pt ru ja ko it nl pl tr ar hi vi id") {
		if found[language]&wanted != wanted {
			t.Errorf("%s lacks the meanings %b", language, wanted&^found[language])
		}
	}
}

func FuzzAll(f *testing.F) {
	for line := range strings.Lines(table) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for match := range All(text, ^harmless) {
			if !strings.HasPrefix(text[match.Offset:], match.Sentence) {
				t.Fatalf("%q is not at %d of %q", match.Sentence, match.Offset, text)
			}
		}
	})
}
