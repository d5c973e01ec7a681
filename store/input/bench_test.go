package input

import (
	"bytes"
	"testing"

	"github.com/seam/seam/schemas/sample"
)

// BenchmarkRead is the cost of splitting and decoding, without judging.
func BenchmarkRead(b *testing.B) {
	var lines bytes.Buffer
	must(0, sample.Batch{Seed: 1, Count: 2000}.Write(&lines))
	b.SetBytes(int64(lines.Len()))
	b.ReportAllocs()
	for b.Loop() {
		must(readPipe(bytes.NewReader(lines.Bytes()), Options{}))
	}
}
