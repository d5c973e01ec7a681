package transfer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

const (
	byName    = "by name"
	bareData  = "data alone"
	withFound = "with places too"
	onlyNew   = "new or changed"
)

// Export asks where and how to write the approved records, and writes them. It starts with
// no filter: that of the list is for finding faults, and would leave good records out.
func (f *Forms) Export() {
	sh := f.Shell
	if sh.Counts.Approved == 0 {
		sh.Warn("No record is approved yet, so there is nothing to export.")
		return
	}
	formats := []string{byName}
	for _, format := range export.Formats() {
		formats = append(formats, string(format))
	}
	file := dialog.Input{Label: "File", Help: "A name that ends in .jsonl, .json, .csv, .xlsx or .sql sets the format.", Complete: completePath}.With(cmp.Or(f.lastExport, "approved.jsonl"))
	format := dialog.Input{Label: "Format", Help: "← and → choose. chat is source and answer, for fine-tuning.", Options: formats}.With("")
	content := dialog.Input{Label: "Content", Help: "Provenance is the id, the rules that fired and who approved it. Places are where the values stand in the source.", Options: []string{"with provenance", bareData, withFound}}.With("")
	which := dialog.Input{Label: "Records", Help: "New means since the last export of new records.", Options: []string{"all approved", onlyNew}}.With("")
	where := whereInput(filter.Filter{})
	form := &dialog.Form{
		Shell: sh, Title: "Export", Inputs: []*dialog.Input{file, format, content, which, where}, Verb: "export",
		About: "The store has " + phrase.Plural(sh.Counts.Approved, "approved record") + ".",
	}
	form.Submit = func() {
		filter, err := filter.Parse(where.Value())
		if err != nil {
			sh.Fail(err)
			return
		}
		options := export.Options{Scope: export.Scope{Filter: filter, New: which.Value() == onlyNew}, Bare: content.Value() == bareData}
		options.Found = content.Value() == withFound
		if format.Value() != byName {
			options.Format = export.Format(format.Value())
		}
		if form.Filled(file) {
			f.lastExport = file.Value()
			f.askToReplace(expandHome(file.Value()), options)
		}
	}
	form.Open()
}

func (f *Forms) askToReplace(path string, options export.Options) {
	f.Shell.Close()
	write := func() { f.write(path, options) }
	if _, err := os.Stat(path); err != nil {
		write()
		return
	}
	body := []paint.Line{paint.In(paint.Plain, "There is a file of that name already.")}
	options.Overwrite = true
	if options.New {
		body = append(body, paint.In(paint.Warn, "Records that it holds will not be exported as new again."))
	}
	(&dialog.Confirm{Shell: f.Shell, Title: "Replace " + filepath.Base(path) + "?", Body: body, Verb: "replace", Yes: write}).Open()
}

func (f *Forms) write(path string, options export.Options) {
	sh := f.Shell
	sh.Start("Exporting to "+filepath.Base(path), func(work *shell.Task) (func(), error) {
		options.Progress = work.Report
		summary, err := export.ToFile(work, sh.Store, path, options)
		if err != nil {
			return nil, err
		}
		done, cautions := "Exported "+phrase.Plural(summary.Records, "record")+" to "+path+".", phrase.ExportCautions(summary)
		if withdrawn := summary.Withdrawn; withdrawn.Len() > 0 {
			cautions = append(cautions, fmt.Sprintf("Exported before, but no longer approved: %s, starting with record %d.", phrase.Plural(withdrawn.Len(), "record"), withdrawn.At(0)))
		}
		return func() {
			if cautions == nil {
				sh.Say("%s", done)
			} else {
				sh.Warn("%s %s", done, strings.Join(cautions, " "))
			}
		}, nil
	})
}
