package importer_test

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/importer"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/internal/xlsx"
)

// cell has the type that a sheet gives it: str for text, n for a number, d for a date, e for an error. f is a formula with no result.
type cell struct{ kind, text string }

func text(s string) cell   { return cell{"str", s} }
func number(s string) cell { return cell{"n", s} }
func date(s string) cell   { return cell{"d", s} }

// spreadsheet is a workbook for review in the hands of a colleague. The first row of each sheet has its headings.
type spreadsheet struct {
	h      st.Harness
	path   string
	names  []string
	sheets map[string][][]cell
}

func handOut(h st.Harness, where string) *spreadsheet {
	h.T.Helper()
	s := &spreadsheet{h: h, path: h.T.TempDir() + "/open.xlsx", sheets: map[string][][]cell{}}
	st.Must(export.ToFile(h.T.Context(), h.Store, s.path, export.Options{ForReview: true, Scope: export.Scope{Filter: st.Must(filter.Parse(where))}}))
	file := st.Must(xlsx.Open(st.Must(os.ReadFile(s.path))))
	for _, sheet := range file.Sheets {
		s.names = append(s.names, sheet.Name)
		rows := st.Must(file.Rows(sheet))
		for row, err := rows.Next(); err == nil; row, err = rows.Next() {
			const width = 30
			cells := make([]cell, width)
			for i, content := range row.Cells {
				cells[i] = text(content)
				if slices.Contains(row.Typed, i) {
					cells[i] = number(content)
				}
			}
			s.sheets[sheet.Name] = append(s.sheets[sheet.Name], cells)
		}
	}
	return s
}

// at returns a cell by its row, which counts from 1 under the headings. The row after the last is added.
func (s *spreadsheet) at(sheet string, row int, title string) *cell {
	header := s.sheets[sheet][0]
	if row == len(s.sheets[sheet]) {
		s.sheets[sheet] = append(s.sheets[sheet], make([]cell, len(header)))
	}
	return &s.sheets[sheet][row][slices.Index(header, text(title))]
}

// put fills cells by their titles.
func (s *spreadsheet) put(sheet string, row int, cells map[string]cell) {
	for title, c := range cells {
		*s.at(sheet, row, title) = c
	}
}

func (s *spreadsheet) decide(row int, choice, decision string) {
	s.put("Records", row, map[string]cell{"Choice": text(choice), "Decision": text(decision)})
}

// save writes the workbook again, with the sheets as they now are.
func (s *spreadsheet) save() string {
	old := st.Must(zip.OpenReader(s.path))
	defer func() { st.Check(s.h.T, old.Close()) }()
	file := st.Must(os.Create(s.h.T.TempDir() + "/open.xlsx"))
	saved := zip.NewWriter(file)
	for _, part := range old.File {
		content := st.Must(fs.ReadFile(old, part.Name))
		var index int
		if _, err := fmt.Sscanf(part.Name, "xl/worksheets/sheet%d.xml", &index); err == nil {
			content = sheetXML(s.sheets[s.names[index-1]])
		}
		st.Must(st.Must(saved.Create(part.Name)).Write(content))
	}
	st.Check(s.h.T, saved.Close())
	st.Check(s.h.T, file.Close())
	return file.Name()
}

func sheetXML(rows [][]cell) []byte {
	var out strings.Builder
	for _, row := range rows {
		out.WriteString("<row>")
		for _, c := range row {
			if c.kind == "f" {
				fmt.Fprintf(&out, "<c><f>%s</f></c>", c.text)
				continue
			}
			fmt.Fprintf(&out, `<c t="%s"><v>`, c.kind)
			_ = xml.EscapeText(&out, []byte(c.text))
			out.WriteString("</v></c>")
		}
		out.WriteString("</row>")
	}
	return []byte("<worksheet><sheetData>" + out.String() + "</sheetData></worksheet>")
}

func (s *spreadsheet) plan(h st.Harness) (*store.Plan, error) {
	return importer.Plan(h.T.Context(), h.Store, s.save(), "dana", nil)
}

// handBack imports the workbook, and demands a count of changed records and a refusal that says each of some texts.
func (s *spreadsheet) handBack(changed int, refusals ...string) {
	t := s.h.T
	t.Helper()
	plan, err := s.plan(s.h)
	st.Check(t, err)
	st.Check(t, s.h.Apply(t.Context(), plan))
	outcome := plan.Outcome
	says := func(r store.Refusal, want string) bool {
		return strings.Contains(fmt.Sprint(r.Number, ": ", r.Reason), want)
	}
	if outcome.Changed != changed || outcome.Refused != len(refusals) || !slices.EqualFunc(outcome.Refusals, refusals, says) {
		t.Fatalf("changed %d and refused %v, want %d and %q", outcome.Changed, outcome.Refusals, changed, refusals)
	}
}
