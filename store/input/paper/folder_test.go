package paper

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folderOf writes files into a new folder, and opens it.
func folderOf(t *testing.T, files map[string]string) (*Folder, string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "sources")
	for name, content := range files {
		write(t, filepath.Join(dir, name), content)
	}
	folder, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = folder.Close() })
	return folder, dir
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// outcome returns the name of the file that was read, or the error.
func outcome(document Document, err error) string {
	if err != nil {
		return err.Error()
	}
	return document.Name
}

func TestFolder_Names(t *testing.T) {
	files := map[string]string{}
	for name := range strings.FieldsSeq(`a.txt a.json old/a.txt v1.2.md bare UPPER.TXT table.csv .git/b.txt
		2025/may/b.txt 2025/c.txt 2026/c.txt 2027/c.txt d.txt d.md photo.png photo.txt fax.tif fax.tif.txt lone.jpg ` + "cafe\u0301.txt") {
		files[name] = "text"
	}
	folder, dir := folderOf(t, files)
	write(t, filepath.Join(dir, "..", "secret.txt"), "text")
	t.Chdir(filepath.Dir(dir))
	for name, want := range map[string]string{
		"a":                         "a.txt",
		"a.txt\r\n":                 "a.txt",
		"./old/a":                   "old/a.txt",
		`old\a.txt`:                 "old/a.txt",
		"sources/old/a.txt":         "old/a.txt",
		filepath.Join(dir, "a.txt"): "a.txt",
		"v1.2":                      "v1.2.md",
		"bare":                      "bare",
		"UPPER":                     "UPPER.TXT",
		"table":                     "table.csv",
		"b":                         "2025/may/b.txt",
		"may/b.txt":                 "2025/may/b.txt",
		"caf\u00e9":                 "cafe\u0301.txt",
		"photo":                     "photo.txt",
		"photo.png":                 "photo.txt",
		"fax":                       "fax.tif.txt",
		"lone":                      "lone.jpg is an image, with no text; run an OCR tool and save its text as lone.txt",
		"ay/b":                      `no file in the folder of sources is named "ay/b"`,
		"old":                       `no file in the folder of sources is named "old"`,
		"":                          `no file in the folder of sources is named ""`,
		"c":                         "c is ambiguous: it could be 2025/c.txt, 2026/c.txt or 1 more",
		"d":                         "d is ambiguous: it could be d.md or d.txt",
		"../secret.txt":             "../secret.txt is outside the folder of sources",
		"old/../../secret":          "old/../../secret is outside the folder of sources",
	} {
		if got := outcome(folder.Read(t.Context(), name)); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
	write(t, filepath.Join(dir, "late.txt"), "text")
	if got := outcome(folder.Read(t.Context(), "late")); got != "late.txt" {
		t.Errorf("a file that came after the listing gives %q", got)
	}
}

func TestLooksLikeFileName(t *testing.T) {
	for text, want := range map[string]bool{
		"inv-1.pdf":                   true,
		"scans/2026/Invoice (2).PDF":  true,
		`C:\Users\ap\March bill.docx`: true,
		"inv-1":                       false,
		"Total 12.50":                 false,
		"Attached: inv-1.pdf":         false,
		"Dear Sir,\nsee inv-1.pdf":    false,
		"https://a.example/inv.pdf":   false,
		"save it as .pdf":             false,
		"The export fails each time that I try to open my report.pdf": false,
	} {
		if got := LooksLikeFileName(text); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
