package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/seam/seam/engine"
)

// archived returns a zip archive of names and contents in turn.
func archived(parts ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for part := range slices.Chunk(parts, 2) {
		must(io.WriteString(must(w.Create(part[0])), part[1]))
	}
	must(0, w.Close())
	return out.String()
}

func tarred(name, content string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
	must(io.WriteString(w, content))
	must(0, w.Close())
	return out.String()
}

func TestCompressions(t *testing.T) {
	const text = "id,response\na,[1]\nb,[2]\n"
	var byXZ bytes.Buffer
	w := must(xz.NewWriter(&byXZ))
	must(io.WriteString(w, text))
	must(0, w.Close())
	for name, content := range map[string]string{
		"gzip":  zipped(text),
		"zstd":  string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)),
		"xz":    byXZ.String(),
		"bzip2": string(must(base64.StdEncoding.DecodeString("QlpoOTFBWSZTWWHcWtYAAAjbgAAQAAQwAAAKNiHYACAAIagabKB6hTAATRZElISCkNN388Fv4u5IpwoSDDuLWsA="))), // Go cannot write it
	} {
		if items, err := readPipe(strings.NewReader(content), Options{}); err != nil || describe(items) != bothRead {
			t.Errorf("%s: got %q, %v", name, describe(items), err)
		}
		for size := 12; size < len(content); size++ {
			if _, err := readPipe(strings.NewReader(content[:size]), Options{}); err == nil || !strings.Contains(err.Error(), "the "+name+" data") {
				t.Errorf("%s, cut to %d of %d bytes: got %v", name, size, len(content), err)
			}
		}
	}
}

// workbook returns a workbook with each sheet's attributes and rows in turn.
func workbook(sheets ...string) string {
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="http://example.com/%s" Target=%q/>`, id, kind, target)
	}
	parts := []string{
		"_rels/.rels", "<Relationships>" + link("b", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/sharedStrings.xml", `<sst><si><t>response</t><rPh><t>x</t></rPh></si><si><r><t>[1,</t></r><r><rPr/><t> "_x000D__x005F_x0041_"]</t></r></si></sst>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;"/>` +
			`<numFmt numFmtId="165" formatCode="[hh]:mm"/><numFmt numFmtId="166" formatCode="00000"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="46"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
	}
	tabs, links := "", link("s", "sharedStrings", "sharedStrings.xml")+link("f", "styles", "/xl/styles.xml")
	for sheet := range slices.Chunk(sheets, 2) {
		id := fmt.Sprint("sheet", len(parts))
		tabs, links = tabs+`<sheet `+sheet[0]+` r:id="`+id+`"/>`, links+link(id, "worksheet", id+".xml")
		rows, merges, _ := strings.Cut(sheet[1], afterRows)
		parts = append(parts, "xl/"+id+".xml", "<worksheet><sheetData>"+rows+afterRows+merges+"</worksheet>")
	}
	return archived(append(parts, "xl/workbook.xml", "<workbook><sheets>"+tabs+"</sheets></workbook>",
		"xl/_rels/workbook.xml.rels", "<Relationships>"+links+"</Relationships>")...)
}

const afterRows = "</sheetData>"

func row(cells ...string) string {
	text := "<row>"
	for _, cell := range cells {
		text += `<c t="inlineStr"><is><t>` + cell + `</t></is></c>`
	}
	return text + "</row>"
}

func TestWorkbook_Cells(t *testing.T) {
	book := workbook(`name="Run"`, row("Output")+
		`<row r="3"><c r="B3" t="s"><v>0</v></c><c t="str"><f>A1</f><v>day</v></c></row>`+
		`<row r="7"><c r="B7" t="s"><v>1</v></c><c s="1"><v>46248</v></c><c s="2"><v>1.5E+3</v></c><c r="G7" t="b"><v>1</v></c></row>`)
	items := must(readFile(t, "f", book, Options{}))
	if got, want := describe(items), "f:7=[1, \"\r_x0041_\"]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := string(items[0].Columns), `{"day":"2026-08-14","column 4":"1500","column 7":"true"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWorkbook_NumberFormats(t *testing.T) {
	for cell, want := range map[string]string{
		`s="3"><v>1.25`: "30:00:00", `s="4"><v>-0.0625`: "-01:30:00", `s="4"><v>1.7361111E-5`: "00:00:01.5",
		`s="1"><v>46248.5`: "2026-08-14T12:00:00", `s="5"><v>2134`: "02134", `s="5"><v>-12`: "-12",
	} {
		items := must(readFile(t, "f", workbook(`name="A"`, row("response")+"<row><c "+cell+"</v></c></row>"), Options{}))
		if got := items[0].Response.Text; got != want {
			t.Errorf("%s: got %s, want %s", cell, got, want)
		}
	}
}

func TestWorkbook_MergedCells(t *testing.T) {
	rows := row("Title") + row("id", "source", "response") + row("a", "p", "[1]") + row("", "", "[2]") +
		row("b", "", "[3]") + row() + row("c") + row("", "", "[4]")
	merges := `<mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A3:A4"/><x:mergeCell ref="B3:B5"/><mergeCell ref="C5:C7"/></mergeCells>`
	items := must(readFile(t, "f", workbook(`name="A"`, rows+afterRows+merges), Options{}))
	if got, want := describe(items), "a=[1] | a=[2] | b=[3] | c= | f:8=[4]"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if items[2].Source != "p" || items[3].Source != "" {
		t.Errorf("the sources are %q and %q", items[2].Source, items[3].Source)
	}
}

func TestFullCellIsCutOff(t *testing.T) {
	fill := func(start string, size int) string { return start + strings.Repeat("x", 32767-size) }
	for name, c := range map[string]struct {
		text  string
		isCut bool
	}{
		"characters":          {fill("😀😀😀", 3), true},
		"UTF-16 units":        {fill("😀😀😀", 6), true},
		"half of a character": {fill("😀😀😀", 7), true},
		"bytes":               {fill("😀😀😀", 12), true},
		"line ends":           {fill("[\r\n\r\n\r\n", 7), true},
		"shorter":             {fill("", 2), false},
		"longer":              {fill("", -1), false},
	} {
		for _, content := range []string{workbook(`name="A"`, row("response")+row(c.text)), "id,response\na,\"" + c.text + `"`} {
			if stop := must(readFile(t, "f", content, Options{}))[0].Response.Stop; (stop == engine.StopCutOff) != c.isCut {
				t.Errorf("%s in %.2s: got%s", name, content, stopNames[stop])
			}
		}
	}
}

func TestWorkbook_Sheets(t *testing.T) {
	first, second, notes := row("id", "response")+row("a", "[1]"), row("id", "output")+row("b", "[2]"), row("Read me", "first")
	both := workbook(`name="May"`, first, `name="June"`, second)
	for _, c := range []struct {
		book    string
		options Options
		want    string
	}{
		{workbook(`name="Notes"`, notes, `name="May"`, first), Options{}, "a=[1]"},
		{workbook(`name="Old" state="hidden"`, second, `name="May"`, first), Options{}, "a=[1]"},
		{both, Options{Sheet: "june"}, "b=[2]"},
		{both, Options{Sheet: "1"}, "a=[1]"},
		{both, Options{Fields: Fields{Response: "output"}}, "b=[2]"},
		{both, Options{}, `both the sheets "May" and "June" could be the one to read; name one with --sheet`},
		{both, Options{Sheet: "July"}, `there is no sheet "July" among "May", "June"`},
		{both, Options{Follow: true}, "a workbook is saved whole"},
		{lineA, Options{Sheet: "May"}, "--sheet is for a workbook"},
		{workbook(`name="Notes"`, notes), Options{}, `no response column among "Read me", "first"`},
		{workbook(`name="May"`, first+"<row><c>"), Options{}, "the workbook is damaged"},
		{workbook(`name="May"`, row("id", "response")+row("a", strings.Repeat("é", 32767))), Options{}, "é cut-off"},
	} {
		items, err := readFile(t, "f.xlsx", c.book, c.options)
		if got := fmt.Sprint(describe(items), err); !strings.Contains(got, c.want) || len(items) > 1 {
			t.Errorf("got %.200s, want %s", got, c.want)
		}
	}
}

func TestWorkbook_InAFolder(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a.xlsx"), workbook(`name="May"`, row("id", "response")+row("a", "[1]")+row("b", "[2]")))
	write(t, filepath.Join(folder, "~$a.xlsx"), "Excel's lock")
	if got := describe(must(decodeAll(must(Open(folder, Options{})), maxPieceBytes))); got != bothRead {
		t.Errorf("got %q", got)
	}
}

func TestArchivesInAFolderAreNamed(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a.tar.gz"), zipped(tarred("a.json", "[1]")))
	write(t, filepath.Join(folder, "b.zip"), archived("b.json", "[2]"))
	items := must(decodeAll(must(Open(folder, Options{})), maxPieceBytes))
	for i, want := range []string{"it is a tar archive", "it is a zip archive"} {
		if got := items[i].Response; got.Stop != engine.StopUnreadable || !strings.HasPrefix(got.Detail, want) {
			t.Errorf("%s: got %q", items[i].ID, got.Detail)
		}
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(row("id", "response") + `<row r="9"><c r="B9" t="s" s="1"><v>1</v></c><c s="1"><v>1.5</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		items, _ := readPipe(strings.NewReader(workbook(`name="A"`, rows)), Options{}) // any error will do
		if !slices.IsSortedFunc(items, func(a, b Item) int { return a.Line - b.Line }) {
			t.Errorf("the rows are out of order: %q", describe(items))
		}
	})
}

func TestLargeWrapperIsReadRowByRow(t *testing.T) {
	const rows = 30_000
	list := strings.Repeat(`{"response":"[1]","note":"`+strings.Repeat("x", 60)+`"},`, rows-1) + `{"response":"[2]"}`
	content := `{"tags":[{"a":"]"}],"job":{"data":[` + list + `],"next":{"x":"}"}},"n":1}` + "\n" + lineB
	items := must(decodeAll(must(Open(save(t, "f", content), Options{})), 2*largeObjectBytes))
	if got := describe(items[len(items)-2:]); len(items) != rows+1 || got != "f:1#30000=[2] | b=[2]" {
		t.Errorf("got %d items, ending %.100q", len(items), got)
	}
	content = `{"id":"a","data":[` + strings.Repeat(`{"x":1},`, largeObjectBytes/4) + `{}],"response":"[1]"}`
	if got := describe(must(readFile(t, "f", content, Options{}))); got != "a=[1]" {
		t.Errorf("a large row gave %.100q", got)
	}
}

// endless is a text of one byte over and over, which counts what is read of it.
type endless struct {
	of   byte
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	e.read += copy(p, bytes.Repeat([]byte{e.of}, len(p)))
	return len(p), nil
}

func TestRawIsRefusedEarly(t *testing.T) {
	text := &endless{of: 'x'}
	items := must(readPipe(text, Options{Format: Raw}))
	if items[0].Response.Stop != engine.StopTooLarge || text.read > 3*engine.MaxResponseBytes {
		t.Errorf("got %.40q after %d bytes", describe(items), text.read)
	}
}

func TestBlankLinesPastTheLimitLoseNothing(t *testing.T) {
	content := strings.Repeat(" \n", 2*blockBytes) + "id,response\n,[1]\n"
	if got := describe(must(decodeAll(must(Open(save(t, "f", content), Options{})), blockBytes))); got != fmt.Sprintf("f:%d=[1]", 2*blockBytes+2) {
		t.Errorf("got %q", got)
	}
}

func TestRequests_PastWhatIsHeldInMemory(t *testing.T) {
	const count = 40
	prompt := func(i int) string { return fmt.Sprint(i, strings.Repeat("x", heldBytes/32)) }
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf(`{"custom_id":"%d","params":{"messages":[{"role":"user","content":%q},{"role":"assistant","content":"["}]}}`, i, prompt(i)))
	}
	requests := must(ReadRequests(t.Context(), []string{save(t, "f", `{"requests":[`+strings.Join(list, ",")+"]}")}, ""))
	for i := range count {
		if got, found, err := requests.find(fmt.Sprint(i)); !found || err != nil || got.Prompt != prompt(i) || got.Prefill != "[" {
			t.Errorf("%d: got %.20q, %v", i, got.Prompt, err)
		}
	}
	if len(requests.held) > heldBytes {
		t.Errorf("%d bytes are held", len(requests.held))
	}
}
