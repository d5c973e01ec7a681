package paper

import (
	"archive/zip"
	"errors"
	"strings"
	"testing"
)

// zipOf packs files that are given as a name and then a content.
func zipOf(files ...string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = file.Write([]byte(files[i+1]))
	}
	_ = archive.Close()
	return packed.String()
}

func docxOf(body string) string {
	return zipOf("word/document.xml", `<?xml version="1.0" encoding="UTF-8"?><w:document><w:body>`+body+"</w:body></w:document>")
}

func paragraph(text string) string {
	return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>"
}

func wordRow(cells ...string) string {
	return "<w:tr><w:tc>" + strings.Join(cells, "</w:tc><w:tc>") + "</w:tc></w:tr>"
}

// wordBodies have the XML of a body for their content.
var wordBodies = []sample{
	{"runs", `<w:p><w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr><w:t>IN</w:t><w:t>V</w:t><w:noBreakHyphen/><w:t>1</w:t><w:tab/><w:t>A &amp; B</w:t><w:br/><w:t>end</w:t></w:p>`, "INV-1   A & B\nend\n"},
	{"table", "<w:tbl>" + wordRow(paragraph("Item"), paragraph("Qty"), paragraph("Sum")) +
		wordRow(paragraph("Tape,")+paragraph("clear"), "<w:p/>", paragraph("5.00")) +
		wordRow(`<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>`+paragraph("Total"), paragraph("6.00")) +
		`<w:tr><w:trPr><w:gridBefore w:val="2"/></w:trPr><w:tc>` + paragraph("paid") + "</w:tc></w:tr></w:tbl>",
		"Item   Qty  Sum\nTape,       5.00\nclear\nTotal       6.00\n            paid\n"},
	{"pages", paragraph("one") + `<w:p><w:br w:type="page"/></w:p><w:lastRenderedPageBreak/><w:tbl>` + wordRow(paragraph("two")) +
		wordRow("<w:lastRenderedPageBreak/>"+paragraph("three"), "<w:lastRenderedPageBreak/>"+paragraph("3")) + "</w:tbl>", "one\n\ftwo\n\fthree  3\n"},
	{"tracked changes", "<w:p><w:del><w:delText>5</w:delText></w:del><w:moveFrom><w:t>6</w:t></w:moveFrom><w:ins><w:t>7</w:t></w:ins><w:instrText>PAGE</w:instrText></w:p>", "7\n"},
	{"text box", "<w:p><w:t>a</w:t><mc:Choice>" + paragraph("box") + "</mc:Choice><mc:Fallback>" + paragraph("box") + "</mc:Fallback></w:p>", "a\nbox\n"},
	{"entity", `<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]>` + paragraph("&x;"), "a.docx is damaged"},
}

func TestDocx(t *testing.T) {
	samples := []sample{
		{"header and footer", zipOf("word/footer1.xml", paragraph("IBAN"), "word/document.xml", paragraph("body"), "word/header1.xml", paragraph("Acme")), "Acme\n\nbody\n\nIBAN\n"},
		{"cut off", docxOf(paragraph("a"))[:60], "a.docx is damaged"},
		{"workbook", zipOf("xl/workbook.xml", ""), "a.docx is not text, a PDF, an email, HTML or a .docx"},
		{"encrypted", compoundFileMagic + encryptedStream, "a.docx is encrypted; save a copy that opens without a password or a key"},
		{"old", compoundFileMagic, "a.docx is in an older format of Office; save it as .docx, PDF or .eml"},
		{"deep", docxOf(strings.Repeat("<a>", 20_000) + paragraph("Total")), "Total\n"},
		{"bomb", docxOf(paragraph(strings.Repeat(" ", maxTokenSize+1<<16))), "a.docx is past the limit of 64 MiB unpacked, or 4 MiB for one element"},
		{"entries", docxOf("") + strings.Repeat(zipEntryMagic, maxZipEntries), "a.docx is past the limit of 10000 files in a .docx"},
	}
	for _, s := range wordBodies {
		samples = append(samples, sample{s.name, docxOf(s.content), s.want})
	}
	checkSamples(t, "a.docx", samples)
}

func TestDocx_UnpackedSize(t *testing.T) {
	parts, err := docxParts([]byte(docxOf(strings.Repeat("<w:p/>", 10_000))))
	if err != nil {
		t.Fatal(err)
	}
	d := wordDocument{unread: 50_000}
	if err := d.read(t.Context(), parts[0]); !errors.Is(err, errXMLSize) {
		t.Errorf("got %v", err)
	}
}

// FuzzDocx varies the XML, since a change to the archive would only fail its checksum.
func FuzzDocx(f *testing.F) {
	for _, s := range wordBodies {
		f.Add(s.content)
	}
	f.Fuzz(func(t *testing.T, body string) { checkPromises(t, docxKind, []byte(docxOf(body))) })
}
