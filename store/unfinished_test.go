package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLoadWithdrawsAnExportedRowThatWasStillBeingWritten(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	s := must(OpenOrCreate(ctx, filepath.Join(folder, "seam.db"), "alice"))
	loadAndExport := func(text string) *Export {
		path := filepath.Join(folder, "rows.csv")
		must(0, os.WriteFile(path, []byte(text), 0o600))
		must(s.Load(ctx, LoadOptions{Path: path}))
		export := must(s.BeginExport(ctx, ExportOptions{New: true}))
		must(export.Finish(ctx, "out"))
		return export
	}
	equal(t, numbers(loadAndExport("id,response\na,5\nb,12").Selection), []int{1, 2})
	export := loadAndExport("id,response\na,5\nb,1250\n")
	equal(t, numbers(export.Selection), []int{3})
	equal(t, numbers(export.Withdrawn), []int{2})
	equal(t, must(s.Record(ctx, 2)).State, StateDiscarded)
	equal(t, len(must(s.Verify(ctx)).Problems), 0)
}
