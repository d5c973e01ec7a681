package store

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/store/input"
)

var benchRecords = flag.Int("records", 100_000, "how many invoices BenchmarkStore loads")

// BenchmarkStore times each operation on one store of invoices, 15% of them defective:
//
//	go test ./store -run '^$' -bench Store -records 1000000
func BenchmarkStore(b *testing.B) {
	ctx, folder := b.Context(), b.TempDir()
	options := LoadOptions{
		Path:    writeInvoices(filepath.Join(folder, "invoices.jsonl")),
		Profile: Profile{SchemaName: sample.Schema, Schema: new(must(schemas.Load(sample.Schema)).Source())},
	}
	s := must(OpenOrCreate(ctx, filepath.Join(folder, "seam.db"), "alice"))
	must(s.Load(ctx, options))
	where := func(filter string) Selection { return must(s.Select(ctx, must(ParseFilter(filter)))) }
	run := func(name string, operation func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				operation()
			}
		})
	}

	run("JudgeAlone", func() { must(0, judgeAlone(ctx, options)) })
	b.Run("Load", func(b *testing.B) { benchmarkLoad(b, options) })
	run("Export", func() {
		for r, err := range must(s.BeginExport(ctx, ExportOptions{})).Records(ctx) {
			must(r, err)
		}
	})
	run("FirstScreen", func() {
		s := must(Open(ctx, s.Path(), "alice"))
		must(s.Status(ctx, Filter{}))
		must(s.Rows(ctx, where(""), 0, 50))
		must(s.Record(ctx, 1))
	})
	repairs := where("verdict:repair")
	run("Rows", func() { must(s.Rows(ctx, repairs, repairs.Len()/2, 50)) })
	run("Filter", func() { where("verdict:reject -state:discarded fault:enum path:/currency batch:1") })
	run("Faults", func() { must(s.Faults(ctx, Filter{})) })
	run("Rules", func() { must(s.Rules(ctx, Filter{})) })
	run("FreeText", func() { where("nowhere") })
	run("Verify", func() { must(s.Verify(ctx)) })
	benchmarkFix(b, s)
}

func writeInvoices(path string) string {
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	must(0, sample.Batch{Seed: 1, Count: *benchRecords, Defective: *benchRecords * 15 / 100}.Write(out))
	must(0, errors.Join(out.Flush(), file.Close()))
	return path
}

func judgeAlone(ctx context.Context, options LoadOptions) error {
	return input.Judge(ctx, must(input.Open(options.Path, options.Input)), must(options.Profile.compile()),
		func(*struct{}, *input.Item, *engine.Result) {}, func(*input.Chunk[struct{}]) error { return nil })
}

func benchmarkLoad(b *testing.B, options LoadOptions) {
	b.Helper()
	heap, peak := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
	options.Progress = func(Progress) {
		metrics.Read(heap)
		peak = max(peak, heap[0].Value.Uint64())
	}
	var path string
	for b.Loop() {
		path = filepath.Join(b.TempDir(), "seam.db")
		must(must(OpenOrCreate(b.Context(), path, "alice")).Load(b.Context(), options))
	}
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
	b.ReportMetric(float64(must(os.Stat(path)).Size())/float64(must(os.Stat(options.Path)).Size()), "size/input")
}

// benchmarkFix offers one fix to every open record, as the console does. About 1% of all records take it.
func benchmarkFix(b *testing.B, s *Store) {
	b.Helper()
	ctx := b.Context()
	fix := SameFix(engine.Fix{Path: "/currency", From: raw(`"US Dollars"`), To: raw(`"USD"`)})
	open := must(s.Select(ctx, Where("state", "open")))
	count := must(s.Plan(ctx, open, fix, nil)).Outcome.Changed
	apply, undo := func() { must(s.Decide(ctx, open, fix)) }, func() { must(s.Undo(ctx)) }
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
