package paper

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// A sample is the content of a file, and its text or its error.
type sample struct {
	name, content, want string
}

func checkSamples(t *testing.T, file string, samples []sample) {
	t.Helper()
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			folder, _ := folderOf(t, map[string]string{file: s.content})
			document, err := folder.Read(t.Context(), file)
			got := document.Text
			if err != nil {
				got = err.Error()
			}
			if got != s.want {
				t.Errorf("got\n%.2000s\nwant\n%s\nquoted: %.2000q", got, s.want, got)
			}
		})
	}
}

func fuzzReader(f *testing.F, k kind, samples []sample) {
	f.Helper()
	for _, s := range samples {
		f.Add([]byte(s.content))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkPromises(t, k, data) })
}

// checkPromises holds a reader to what every caller relies on.
func checkPromises(t *testing.T, k kind, data []byte) {
	t.Helper()
	r := reading{timeLimit: maxTime}
	text, err := r.convert(t.Context(), k, data, "")
	if errors.Is(err, errFault) || strings.Contains(text, errFault.Error()) {
		t.Fatal(text, err)
	}
	if err == nil && (isBlank(text) || !utf8.ValidString(text) || len(text) > maxTextSize) {
		t.Fatalf("got %q", text)
	}
}

func inUTF16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

var textSamples = []sample{
	{"itself", "<b>Café</b> &amp; =3D\r\n", "<b>Café</b> &amp; =3D\r\n"},
	{"mark", "\ufeffCafé", "Café"},
	{"UTF-16", inUTF16("合計五千円", unicode.LittleEndian, unicode.UseBOM), "合計五千円"},
	{"UTF-8 only late", strings.Repeat("x", 2000) + "é", strings.Repeat("x", 2000) + "é"},
	{"Windows-1252", "Caf\xe9 5 \x80", "Café 5 €"},
	{"one bad byte", "Café für \xff", "Café für \ufffd"},
	{"like a bitmap", "BMW 320", "BMW 320"},
	{"blank", " \n", "a.txt has no text"},
	{"binary", "\x7fELF\x02\x01\x00\x00\x00\x00\x03", "a.txt is not text, a PDF, an email, HTML or a .docx"},
}

func TestText(t *testing.T) { checkSamples(t, "a.txt", textSamples) }

func TestText_SaysWhenItsEncodingIsAGuess(t *testing.T) {
	const totalInShiftJIS = "\x8d\x87\x8c\x76"
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"a.txt", totalInShiftJIS, true},
		{"a.html", "<p>" + totalInShiftJIS, true},
		{"a.eml", "From: a@b.example\n\n" + totalInShiftJIS, true},
		{"a.txt", "Total", false},
		{"a.txt", "合計", false},
		{"a.html", "<meta charset=shift_jis>" + totalInShiftJIS, false},
		{"a.eml", "Content-Type: text/plain; charset=iso-8859-1\n\nCaf\xe9", false},
	} {
		folder, _ := folderOf(t, map[string]string{c.name: c.content})
		if document, err := folder.Read(t.Context(), c.name); err != nil || document.MayBeGarbled != c.want {
			t.Errorf("%s of %q: got %+v, %v", c.name, c.content, document, err)
		}
	}
}

func FuzzText(f *testing.F) { fuzzReader(f, textKind, textSamples) }

func TestKindByContent(t *testing.T) {
	checkSamples(t, "a", []sample{
		{"PDF", onePage(at(50, 700, "Total")), "Total\n"},
		{"HTML", "<!DOCTYPE html><p>Total", "Total\n"},
		{"Word", docxOf(paragraph("Total")), "Total\n"},
		{"email", "From: a@b.example\nMIME-Version: 1.0\n\nTotal", "From: a@b.example\n\nTotal\n"},
		{"memo", "From: Ann\nRef: 7\n\nTotal", "From: Ann\nRef: 7\n\nTotal"},
		{"image", pngHeader, "a is an image, with no text; run an OCR tool and save its text as a.txt"},
	})
}

const pngHeader = "\x89PNG\r\n\x1a\n\x00\x00"

func TestReadFile_Sizes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	write(t, path, "text")
	for size, want := range map[int64]error{maxTextSize + 1: errTextSize, 1 << 30: errFileSize} {
		if err := os.Truncate(path, size); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(t.Context(), path); !errors.Is(err, want) {
			t.Errorf("%d bytes give %v", size, err)
		}
	}
}

func TestRead_OCRText(t *testing.T) {
	folder, dir := folderOf(t, map[string]string{
		"scan.pdf": onePage(""), "scan.txt": "read by OCR",
		"stamped.pdf": onePage(at(50, 20, "Scanned with an app")), "stamped.txt": "read by OCR",
		"typed.pdf": onePage(at(50, 700, strings.Repeat("Total ", 20))), "typed.txt": "read by OCR",
	})
	for name, want := range map[string]string{"scan": "scan.txt", "scan.pdf": "scan.txt", "stamped": "stamped.txt", "typed": "typed.pdf", "typed.txt": "typed.txt"} {
		if got := outcome(folder.Read(t.Context(), name)); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
	if got := outcome(ReadFile(t.Context(), filepath.Join(dir, "scan.pdf"))); !strings.HasSuffix(got, "/scan.txt") {
		t.Errorf("ReadFile gives %s", got)
	}
}

func TestRead_Cancelled(t *testing.T) {
	folder, _ := folderOf(t, map[string]string{"a.txt": "text"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"a", "a.txt"} {
		if _, err := folder.Read(ctx, name); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if got := outcome(folder.Read(t.Context(), "a")); got != "a.txt" {
		t.Errorf("the next read gives %s", got)
	}
}
