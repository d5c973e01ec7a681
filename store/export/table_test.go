package export_test

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
)

func TestCSV_Rows(t *testing.T) {
	s := loaded(t, "", rows(`{"n":1,"lines":[{"sku":"a","taxes":[7,19]},{"qty":2}],"tags":[1]}`, `{"n":2,"lines":[]}`, `{"n":3,"lines":[{"sku":"+44"}]}`)...)
	for pointer, want := range map[string]string{
		"/lines":         "n,lines.sku,lines.taxes,lines.qty,tags\n1,a,\"[7,19]\",,[1]\n1,,,2,[1]\n2,,,,\n3,+44,,,\n",
		"/lines/*/taxes": "n,lines.sku,lines.taxes,lines.qty,tags\n1,a,7,,[1]\n1,a,19,,[1]\n1,,,2,[1]\n2,,,,\n3,+44,,,\n",
	} {
		got, _ := exported(t, s, export.Options{Format: export.CSV, Bare: true, Exact: true, Rows: pointer})
		st.Equal(t, got, want)
	}
	got, _ := exported(t, s, export.Options{Format: export.CSV, Rows: "lines"})
	for _, want := range []string{"tags,seam_item,seam_record,", "\n1,,,2,[1],2,1,", "\n2,,,,,,2,", "\n3,'+44,,,,1,3,"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
	_, err := export.ToWriter(t.Context(), s, io.Discard, "", export.Options{Format: export.CSV, Rows: "/n"})
	st.WantError(t, err, "none at /n")
	got, _ = exported(t, loaded(t, "", rows(`[{"a":1},{"a":2}]`)...), export.Options{Format: export.CSV, Bare: true, Rows: "/"})
	st.Equal(t, got, "a\n1\n2\n")
}

func TestCSV_FillsInAColumnThatComesLate(t *testing.T) {
	const count = 20_000
	lines := rows(strings.Fields(strings.Repeat(`{"a":"é"} `, count))...)
	lines[count/2] = `{"response":{"b":1},"team":"red"}`
	got, _ := exported(t, loaded(t, "", lines...), export.Options{Format: export.CSV})
	table := strings.Split(strings.TrimSuffix(got, "\n"), "\n")
	st.Equal(t, len(table), count+1)
	for i, line := range table[1:] {
		if !strings.HasPrefix(line, fmt.Sprintf("é,,%d,", i+1)) && i != count/2 || strings.Count(line, ",") != strings.Count(table[0], ",") {
			t.Fatalf("row %d is %q under %q", i+1, line, table[0])
		}
	}
	st.Equal(t, strings.HasSuffix(table[count/2+1], ",red"), true)
}

// tangle returns a schema of types that each refer to all the others or, if not cyclic, to all the later ones.
func tangle(types int, cyclic bool) string {
	var definitions []string
	for i := range types {
		properties := []string{`"name":{"type":"string"}`}
		for j := range types {
			if j > i || cyclic && j != i {
				properties = append(properties, fmt.Sprintf(`"t%d":{"$ref":"#/$defs/t%[1]d"},"l%[1]d":{"type":"array","items":{"$ref":"#/$defs/t%[1]d"}}`, j))
			}
		}
		definitions = append(definitions, fmt.Sprintf(`"t%d":{"type":"object","properties":{%s}}`, i, strings.Join(properties, ",")))
	}
	return `{"$ref":"#/$defs/t0","$defs":{` + strings.Join(definitions, ",") + "}}"
}

func TestTables_EndOnTypesThatReferToEachOther(t *testing.T) {
	record := `{"name":"a","t1":{"name":"b"}}`
	got, _ := exported(t, loaded(t, tangle(3, true), rows(record)...), export.Options{Format: export.CSV, Bare: true})
	st.Equal(t, got, "name,t1.name,l1,t2,l2\na,b,,,\n")
	for _, cyclic := range []bool{true, false} {
		s := loaded(t, tangle(30, cyclic), rows(record)...)
		for _, format := range []export.Format{export.CSV, export.SQL, export.XLSX} {
			if got, summary := exported(t, s, export.Options{Format: format}); summary.Records != 1 || len(got) > 200_000 {
				t.Errorf("%s has %d bytes", format, len(got))
			}
		}
	}
}

func TestTables_HoldOneSchema(t *testing.T) {
	h := st.New(t, st.Accepted)
	add := func(name, schema, response string) {
		st.Must(load.Run(t.Context(), h.Store, load.Options{Path: h.Write("more.jsonl", st.Lines(response)), Profile: st.ProfileOf(name, schema)}))
	}
	add("order", `{"properties":{"tax":{}}}`, `{"tax":1}`)
	exported(t, h.Store, export.Options{Format: export.CSV}) // a new version of a schema is no other schema
	add("ticket", `{"properties":{"title":{}}}`, `{"title":"a"}`)
	for _, format := range []export.Format{export.CSV, export.SQL, export.XLSX} {
		var out strings.Builder
		_, err := export.ToWriter(t.Context(), h.Store, &out, "", export.Options{Format: format})
		st.WantError(t, err, "--where 'schema:order' or --where 'schema:ticket'")
		st.Equal(t, out.String(), "")
	}
}

// sheetCells returns each row as its cells' places, types and values.
func sheetCells(t *testing.T, book fs.FS, number int) (lines []string) {
	t.Helper()
	var sheet struct {
		Rows []struct {
			Cells []struct {
				Place string `xml:"r,attr"`
				Type  string `xml:"t,attr"`
				Value string `xml:"v"`
				Text  string `xml:"is>t"`
			} `xml:"c"`
		} `xml:"sheetData>row"`
	}
	st.Check(t, xml.Unmarshal(st.Must(fs.ReadFile(book, fmt.Sprintf("xl/worksheets/sheet%d.xml", number))), &sheet))
	for _, row := range sheet.Rows[1:] {
		line := ""
		for _, cell := range row.Cells {
			line += " " + cell.Place + "=" + map[string]string{"": cell.Value, "b": "b" + cell.Value, "inlineStr": fmt.Sprintf("%q", cell.Text)}[cell.Type]
		}
		lines = append(lines, line[1:])
	}
	return lines
}

func TestXLSX(t *testing.T) {
	path := filepath.Join(t.TempDir(), "books.xlsx")
	s := holding(t, orderSchema,
		`{"n":1,"total":19.90,"paid":true,"text":"=1+1 <&>\r\n","day":"2026-03-04","at":"2026-03-04T14:00:00+02:00","tags":["007"],"lines":[{"price":2},{"price":3}]}`,
		`{"n":1234567890123456,"text":"\u0001_x0041_ _x1200.png _x0041\u0002","day":"1899-12-31"}`)
	for range 2 { // seam's own workbook may be replaced
		st.Must(export.ToFile(t.Context(), s, path, export.Options{Bare: true}))
	}
	book := st.Must(zip.OpenReader(path))
	defer func() { st.Check(t, book.Close()) }()
	st.Equal(t, sheetCells(t, book, 1), []string{
		`A2=1 B2=19.90 C2=b1 D2="=1+1 <&>\r\n" E2=46085 F2=46085.5 H2=1`, `A3="1234567890123456" D3="_x0001__x005F_x0041_ _x1200.png _x005F_x0041_x0002_" E3="1899-12-31" H3=2`,
	})
	st.Equal(t, sheetCells(t, book, 2), []string{`A2=1 B2=1 C2="007"`})
	st.Equal(t, sheetCells(t, book, 3), []string{"A2=1 B2=1 C2=2", "A3=1 B3=2 C3=3"})

	saved := st.Must(os.Create(path + ".xlsx"))
	again := zip.NewWriter(saved)
	st.Check(t, again.AddFS(book))
	st.Check(t, again.Close())
	st.Check(t, saved.Close())
	_, err := export.ToFile(t.Context(), s, saved.Name(), export.Options{})
	st.WantError(t, err, "another program saved")
}

func TestXLSX_CutsNothing(t *testing.T) {
	for value, want := range map[string]string{
		`{"text":"` + strings.Repeat("🙂", 16_384) + `"}`: "record 1 has too long a text at /text",
		`{"a":[` + strings.Repeat("0,", 21_000) + `0]}`:  "too many items at /a/*",
	} {
		s := loaded(t, "", rows(strings.Fields(strings.Repeat(value+" ", 50))...)...)
		_, err := export.ToWriter(t.Context(), s, io.Discard, "", export.Options{Format: export.XLSX, Bare: true})
		st.WantError(t, err, want)
	}
}
