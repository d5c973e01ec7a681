package reader_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
)

// styled returns invoices with sources of about 2 KB, and about 25 values each.
func styled(b *testing.B, seed uint64) (s reader.Sample) {
	b.Helper()
	s.Schema = must(schemas.Load(sample.Schema))
	for line := range (sample.Batch{Seed: seed, Count: 500, Styles: true}).Lines() {
		s.Examples = append(s.Examples, reader.Example{Source: line.Source, Value: new(must(engine.Parse(line.Response)))})
	}
	return s
}

func BenchmarkLearn(b *testing.B) {
	s := styled(b, 1)
	for b.Loop() {
		must(reader.Learn(b.Context(), s))
	}
}

// BenchmarkRead shows that the time grows with the source's size, and no faster.
func BenchmarkRead(b *testing.B) {
	s, fresh := styled(b, 1), styled(b, 2).Examples
	r := must(reader.Learn(b.Context(), s)).Reader(s.Schema, "")
	for _, copies := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(copies), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				e := fresh[i%len(fresh)]
				r.Read(e.Value, strings.Repeat(e.Source, copies), 0)
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
