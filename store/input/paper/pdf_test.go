package paper

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klippa-app/go-pdfium/requests"
)

// A pdfFile is the makings of a PDF whose pages are set in Courier, at 6 points a letter.
type pdfFile struct {
	pages []string
	// These are added to the dictionaries that they name.
	catalog, page, stream, trailer string
	// objects are numbered from 5.
	objects []string
	// letters stand for A, B, C and so on, in UTF-16 as hex.
	letters []string
}

func (p pdfFile) String() string {
	stream := func(entries, data string) string {
		return fmt.Sprintf("<</Length %d %s>>\nstream\n%s\nendstream", len(data), entries, data)
	}
	letters := fmt.Sprintf("begincmap 1 begincodespacerange <00> <FF> endcodespacerange %d beginbfchar\n", len(p.letters))
	for i, letter := range p.letters {
		letters += fmt.Sprintf("<%X> <%s>\n", 'A'+i, letter)
	}
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + p.catalog + ">>", "",
		"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/ToUnicode 4 0 R>>",
		stream("", letters+"endbfchar endcmap"),
	}, p.objects...)
	var kids strings.Builder
	for _, content := range p.pages {
		page := fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R%s>>", len(objects)+1, p.page)
		objects = append(objects, stream(p.stream, content), page)
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(p.pages), &kids)
	var body, table strings.Builder
	body.WriteString("%PDF-1.7\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", body.Len())
		fmt.Fprintf(&body, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root 1 0 R%[4]s>>\nstartxref\n%d\n%%%%EOF\n",
		&body, len(objects)+1, &table, p.trailer, body.Len())
}

func onePage(content string) string {
	return pdfFile{pages: []string{content}}.String()
}

func at(x, y float64, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %f %f Td (%s) Tj ET\n", x, y, text)
}

// drawnTable is drawn column by column, so that its order says nothing of its rows.
var drawnTable = at(50, 700, "Item") + at(50, 688, "Packing tape,") + at(50, 676, "clear") + at(50, 640, "Total") +
	at(170, 700, "Qty") + at(182, 688, "3") + at(224, 700, "Amount") + at(212, 688, "1,105.93") + at(230, 640, "12.50")

const laidOutTable = `Item                Qty      Amount
Packing tape,         3    1,105.93
clear

Total                         12.50
`

var shalom = []string{"05E9", "05DC", "05D5", "05DD"}

var pdfSamples = []sample{
	{"table", onePage(drawnTable), laidOutTable},
	{"pages", pdfFile{pages: []string{at(50, 700, "one"), "", at(50, 700, "three")}}.String(), "one\n\f\fthree\n"},
	{"landscape", pdfFile{pages: []string{"0 1 -1 0 750 0 cm " + drawnTable}, page: "/Rotate 90"}.String(), laidOutTable},
	{"turned by the viewer", pdfFile{pages: []string{drawnTable}, page: "/Rotate 270"}.String(), laidOutTable},
	{"upside down", onePage("-1 0 0 -1 600 800 cm " + drawnTable), laidOutTable},
	{"crooked", onePage("0.9994 0.0349 -0.0349 0.9994 0 0 cm " + at(50, 700, "Net") + at(410, 700, "5") + at(50, 688, "Tax") + at(410, 688, "1")), "Net" + strings.Repeat(" ", 50) + "5\nTax" + strings.Repeat(" ", 50) + "1\n"},
	{"scaled", onePage("0.1 0 0 0.1 0 0 cm " + drawnTable), laidOutTable},
	{"watermark", onePage(drawnTable + "0.7 0.7 -0.7 0.7 100 660 cm " + at(0, 0, "COPY")), laidOutTable + "\nCOPY\n"},
	{"letter by letter", onePage(at(62, 700, "5") + at(50, 700, "1") + at(56, 700, ".") + at(74, 700, "mg")), "1.5 mg\n"},
	{"cells by letter spacing", onePage("30 Tc " + at(50, 700, "12")), "1     2\n"},
	{"text over its neighbour", onePage(at(50, 700, "Order 123456") + at(98, 700, "78")), "Order 123456 78\n"},
	{"drawn twice", onePage(at(50, 700, "Total") + at(50.3, 700, "Total")), "Total\n"},
	{"raised", onePage(at(50, 700, "4 m") + "BT /F 6 Tf 68 703.5 Td (2) Tj ET"), "4 m2\n"},
	{"raised cents", onePage("BT /F 10 Tf 50 700 Td ($12) Tj /F 8 Tf 4 Ts (99) Tj ET"), "$12⁹⁹\n"},
	{"invisible, as OCR leaves it", onePage("3 Tr " + at(50, 700, "Total")), "Total\n"},
	{"hyphen", onePage(at(50, 700, "Hewlett-") + at(50, 690, "Packard")), "Hewlett-\nPackard\n"},
	{"ligature, soft hyphen, accent and emoji", pdfFile{pages: []string{at(50, 700, "oAce 1B2 cafC D")}, letters: []string{"FB03", "00AD", "00650301", "D83DDE00"}}.String(), "office 1-2 café 😀\n"},
	{"right to left", pdfFile{pages: []string{at(50, 700, "12.50 :BA DCBA")}, letters: shalom}.String(), "שלום של: 12.50\n"},
	{"right to left within English", pdfFile{pages: []string{at(50, 700, "Paid to BA DCBA in May")}, letters: shalom}.String(), "Paid to שלום של in May\n"},
	{"Arabic forms", pdfFile{pages: []string{at(50, 700, "CBA")}, letters: []string{"FEB3", "FEFC", "FEE1"}}.String(), "سلام\n"},
	{"Arabic ligature", pdfFile{pages: []string{at(50, 700, "CBA")}, letters: []string{"0633", "06440627", "0645"}}.String(), "سلام\n"},
	{"mirrored brackets", pdfFile{pages: []string{at(50, 700, `BA \)DCBA\( BA`), at(50, 700, `BA \(DCBA\) BA`)}, letters: shalom}.String(), "של (שלום) של\n\fשל (שלום) של\n"},
	{"huge page", onePage(at(0, 700, "a") + at(1e5, 700, "b")), "a" + strings.Repeat(" ", maxColumns-1) + "b\n"},
	{"form", pdfFile{
		pages:   []string{at(50, 700, "Name") + at(50, 686, "Paid") + at(50, 672, "Late")},
		catalog: "/AcroForm<</Fields[5 0 R 7 0 R 8 0 R 9 0 R]>>",
		page:    "/Annots[6 0 R 7 0 R 8 0 R 9 0 R 10 0 R null]",
		objects: []string{
			"<</FT/Tx/T(name)/V(Ann Lee)/Kids[6 0 R]>>",
			"<</Subtype/Widget/Parent 5 0 R/Rect[110 696 300 710]>>",
			"<</Subtype/Widget/FT/Btn/T(paid)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[110 684 120 694]>>",
			"<</Subtype/Widget/FT/Btn/T(late)/V/Off/AS/Off/AP<</N<</Yes 4 0 R>>>>/Rect[110 670 120 680]>>",
			"<</Subtype/Widget/FT/Tx/T(hidden)/V(unseen)/F 2/Rect[200 670 300 680]>>",
			`<</Subtype/FreeText/Contents(PO 7\rby Friday)/Rect[50 570 200 610]>>`,
		},
	}.String(), "Name        Ann Lee\nPaid        ☒\nLate        ☐\n\nPO 7\nby Friday\n"},
	{"field with no form", pdfFile{pages: []string{""}, page: "/Annots[<</Subtype/Widget/FT/Tx/V(Ann)/Rect[0 0 90 12]>>]"}.String(), "Ann\n"},
	{"scan", onePage("0 0 600 800 re f"), "a.pdf has no text, so it is probably a scan; run an OCR tool and save its text as a.txt"},
	{"cut off", onePage(drawnTable)[:100], "a.pdf is damaged"},
	{"encrypted", encryptedPDF, "a.pdf is encrypted; save a copy that opens without a password or a key"},
}

var encryptedPDF = pdfFile{
	pages:   []string{drawnTable},
	objects: []string{fmt.Sprintf("<</Filter/Standard/V 1/R 2/P -1/O(%s)/U(%[1]s)>>", strings.Repeat("x", 32))},
	trailer: "/Encrypt 5 0 R/ID[(id)(id)]",
}.String()

func TestPDF(t *testing.T) { checkSamples(t, "a.pdf", pdfSamples) }

func FuzzPDF(f *testing.F) { fuzzReader(f, pdfKind, pdfSamples) }

// deflated returns a stream that unpacks to text so many times over, with no need to pack it all.
func deflated(text string, times int) string {
	const headerSize = 2
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Flush()
	return packed.String()[:headerSize] + strings.Repeat(packed.String()[headerSize:], times)
}

func TestPDF_Limits(t *testing.T) {
	checkSamples(t, "a.pdf", []sample{
		{"pages", pdfFile{pages: make([]string, maxPages+1)}.String(), "a.pdf is past the limit of 2000 pages"},
		{"bomb", pdfFile{pages: []string{deflated(strings.Repeat(" ", 1<<18), 4000)}, stream: "/Filter/FlateDecode"}.String(), "a.pdf is past the limit of 256 MiB of memory for a PDF"},
		{"characters", onePage(strings.Repeat(at(0, 0, strings.Repeat("ab", 10_000))+"1 0 0 1 0 12 cm ", 13)), "a.pdf is past the limit of 250000 characters on a page"},
		{"the next is read", onePage(drawnTable), laidOutTable},
	})
}

// slowPDF has one page that takes minutes, within a single call and with little memory.
var slowPDF = pdfFile{
	pages:  []string{deflated(strings.Repeat("/X Do ", 1<<10), 20)},
	stream: "/Filter/FlateDecode",
	page:   "/Resources<</XObject<</X 5 0 R>>>>",
	objects: []string{fmt.Sprintf("<</Subtype/Form/BBox[0 0 1 1]/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream",
		len(deflated(strings.Repeat("q Q ", 1<<10), 500)), deflated(strings.Repeat("q Q ", 1<<10), 500))},
}.String()

func TestPDF_Interrupted(t *testing.T) {
	r := reading{timeLimit: 50 * time.Millisecond}
	_, err := r.convert(t.Context(), pdfKind, []byte(slowPDF), "")
	if fmt.Sprint(err) != "is past the limit of 50ms for reading a file" || r.spent > 10*time.Second {
		t.Errorf("got %v after %v", err, r.spent)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	r = reading{timeLimit: maxTime}
	if _, err := r.convert(ctx, pdfKind, []byte(slowPDF), ""); err == nil || r.spent > 10*time.Second {
		t.Errorf("cancelling gives %v after %v", err, r.spent)
	}
}

func TestPDF_Concurrent(t *testing.T) {
	files := map[string]string{}
	for i := range 6 {
		files[fmt.Sprint(i, ".pdf")] = onePage(at(50, 700, fmt.Sprint("number ", i)))
	}
	folder, _ := folderOf(t, files)
	var readers sync.WaitGroup
	for i := range len(files) {
		readers.Go(func() {
			for range 5 {
				if document, err := folder.Read(t.Context(), fmt.Sprint(i)); document.Text != fmt.Sprintln("number", i) {
					t.Errorf("%d gives %q, %v", i, document.Text, err)
				}
			}
		})
	}
	readers.Wait()
}

func TestSandbox_HasNoFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.pdf")
	write(t, path, onePage(drawnTable))
	s, err := takeSandbox()
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	if _, err := s.OpenDocument(&requests.OpenDocument{FilePath: &path}); err == nil {
		t.Errorf("opening a file gives %v", err)
	}
}
