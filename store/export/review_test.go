package export_test

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
)

func TestForReview_ColoursWhatIsAtFault(t *testing.T) {
	s := st.New(t, st.Accepted, `{"currency":"=1+1","lines":[{"qty":1},{"qty":"many"}]}`)
	path, before := filepath.Join(t.TempDir(), "open.xlsx"), s.Content()
	st.Equal(t, st.Must(export.ToFile(t.Context(), s.Store, path, export.Options{ForReview: true})).Records, 1)
	st.Equal(t, s.Content(), before)

	book := st.Must(zip.OpenReader(path))
	defer func() { st.Check(t, book.Close()) }()
	find := func(pattern, part string) [][]string {
		return regexp.MustCompile(pattern).FindAllStringSubmatch(string(st.Must(fs.ReadFile(book, part))), -1)
	}
	fills := find(`fillId="(\d)" borderId="0" xfId`, "xl/styles.xml")
	for part, want := range map[string][]string{"xl/worksheets/sheet2.xml": {"F2", "G2"}, "xl/worksheets/sheet3.xml": {"C3"}} {
		var coloured []string
		for _, cell := range find(`<c r="(\w+)" s="(\d+)"`, part) {
			if fills[st.Must(strconv.Atoi(cell[2]))][1] != "0" {
				coloured = append(coloured, cell[1])
			}
		}
		st.Equal(t, coloured, want)
		st.Equal(t, len(find(`<f>`, part)), 0)
	}
	st.Equal(t, len(find(`sqref="E2:E\d+"><formula1>"approve,discard"`, "xl/worksheets/sheet2.xml")), 1)
}
