package export_test

import (
	"bytes"
	"io"
	"path/filepath"
	"testing"

	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
)

func BenchmarkFormats(b *testing.B) {
	var batch bytes.Buffer
	st.Must(0, sample.Batch{Seed: 1, Count: 50_000, Defective: 7500}.Write(&batch))
	folder := b.TempDir()
	s := st.Must(store.OpenOrCreate(b.Context(), filepath.Join(folder, "seam.db"), "ada"))
	options := load.Options{Path: "-", Profile: store.Profile{Schema: new(st.Must(schemas.Load(sample.Schema)).Source())}}
	options.Input.Stdin = &batch
	st.Must(load.Run(b.Context(), s, options))
	for _, format := range []export.Format{export.JSONLines, export.CSV, export.SQL, export.XLSX} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				st.Must(export.ToWriter(b.Context(), s, io.Discard, "", export.Options{Format: format}))
			}
		})
	}
}
