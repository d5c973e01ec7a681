package store_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/metrics"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/table"
	"github.com/seam/seam/store/upkeep"
)

var benchRecords = flag.Int("records", 100_000, "how many invoices BenchmarkStore loads")

// BenchmarkStore times each operation on one store of invoices, 15% of them defective:
//
//	go test ./store -run '^$' -bench Store -records 1000000
func BenchmarkStore(b *testing.B) {
	ctx, folder := b.Context(), b.TempDir()
	options := load.Options{
		Path:    writeInvoices(filepath.Join(folder, "invoices.jsonl")),
		Profile: store.Profile{SchemaName: sample.Schema, Schema: new(st.Must(schemas.Load(sample.Schema)).Source())},
	}
	s := st.Must(store.OpenOrCreate(ctx, filepath.Join(folder, "seam.db"), "alice"))
	st.Must(load.Run(ctx, s, options))
	where := func(text string) store.Selection { return st.Must(s.Select(ctx, st.Must(filter.Parse(text)))) }
	run := func(name string, operation func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				operation()
			}
		})
	}

	run("JudgeAlone", func() { st.Must(0, judgeAlone(ctx, options)) })
	b.Run("Load", func(b *testing.B) { benchmarkLoad(b, options) })
	run("Export", func() { st.Must(export.ToWriter(ctx, s, io.Discard, "", export.Options{Format: export.JSONLines})) })
	run("FirstScreen", func() {
		s := st.Must(store.Open(ctx, s.Path(), "alice"))
		st.Must(report.StatusOf(ctx, s, filter.Filter{}))
		st.Must(s.Rows(ctx, where(""), 0, 50))
		st.Must(s.Record(ctx, 1))
	})
	repairs := where("verdict:repair")
	run("Rows", func() { st.Must(s.Rows(ctx, repairs, repairs.Len()/2, 50)) })
	run("Filter", func() { where("verdict:reject -state:discarded fault:enum path:/currency batch:1") })
	run("Faults", func() { st.Must(report.Faults(ctx, s, filter.Filter{})) })
	run("Rules", func() { st.Must(report.Rules(ctx, s, filter.Filter{})) })
	run("FreeText", func() { where("nowhere") })
	run("DataFilter", func() { where("/lines/*/qty>100") })
	columns, err := new(table.Layout).Columns(ctx, s, table.Window{}.Over(where("")))
	for _, column := range st.Must(columns, err) {
		if column.Name == "/total" || column.Name == "/vendor" {
			run("SortBy"+column.Heading, func() { st.Must(table.Sort(ctx, s, where(""), table.Order{Column: column}, nil)) })
		}
	}
	run("Fields", func() { st.Must(field.Count(ctx, s, where(""), nil)) })
	run("Verify", func() { st.Must(upkeep.Verify(ctx, s)) })
	benchmarkFix(b, s)
}

func writeInvoices(path string) string {
	file := st.Must(os.Create(path))
	out := bufio.NewWriter(file)
	st.Must(0, sample.Batch{Seed: 1, Count: *benchRecords, Defective: *benchRecords * 15 / 100}.Write(out))
	st.Must(0, errors.Join(out.Flush(), file.Close()))
	return path
}

func judgeAlone(ctx context.Context, options load.Options) error {
	return input.Judge(ctx, st.Must(input.Open(options.Path, options.Input)), st.Must(options.Profile.Compile()),
		func(*struct{}, *input.Item, *engine.Result) {}, func(*input.Chunk[struct{}]) error { return nil })
}

func benchmarkLoad(b *testing.B, options load.Options) {
	b.Helper()
	heap, peak := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
	options.Progress = func(store.Progress) {
		metrics.Read(heap)
		peak = max(peak, heap[0].Value.Uint64())
	}
	var path string
	for b.Loop() {
		path = filepath.Join(b.TempDir(), "seam.db")
		st.Must(load.Run(b.Context(), st.Must(store.OpenOrCreate(b.Context(), path, "alice")), options))
	}
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
	b.ReportMetric(float64(st.Must(os.Stat(path)).Size())/float64(st.Must(os.Stat(options.Path)).Size()), "size/input")
}

// benchmarkFix offers one fix to every open record, as the console does. About 1% of all records take it.
func benchmarkFix(b *testing.B, s *store.Store) {
	b.Helper()
	ctx := b.Context()
	fix := review.SameFix(engine.Fix{Path: "/currency", From: st.Raw(`"US Dollars"`), To: st.Raw(`"USD"`)})
	open := st.Must(s.Select(ctx, filter.Where("state", "open")))
	count := st.Must(review.Plan(ctx, s, open, fix, nil)).Outcome.Changed
	apply, undo := func() { st.Must(review.Decide(ctx, s, open, fix)) }, func() { st.Must(s.Undo(ctx)) }
	b.Run(fmt.Sprintf("Fix%d", count), func(b *testing.B) {
		for b.Loop() {
			apply()
			b.StopTimer()
			undo()
			b.StartTimer()
		}
	})
	b.Run(fmt.Sprintf("Undo%d", count), func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			apply()
			b.StartTimer()
			undo()
		}
	})
}
