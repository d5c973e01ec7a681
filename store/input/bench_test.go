package input

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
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

// BenchmarkOddInputs reads each at one and ten times its size. The time should grow no faster, and the memory held not at all.
func BenchmarkOddInputs(b *testing.B) {
	const line = `{"id":"a","response":"{\"total\": 12}"}`
	for name, content := range map[string]func(size int) string{
		"blank lines":   func(size int) string { return zipped(strings.Repeat("\n", size) + line) },
		"wrapped list":  func(size int) string { return `{"data":[` + strings.Repeat(line+",", size/len(line)) + line + "]}" },
		"unclosed cell": func(size int) string { return "id,response\na,\"x\n" + strings.Repeat("b,[1]\n", size/6) },
		"workbook": func(size int) string {
			return workbook(`name="A"`, row("id", "response")+strings.Repeat(row("a", strings.Repeat("x", 600)), size/600))
		},
	} {
		for _, megabytes := range []int{3, 30} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				text := content(megabytes << 20)
				for b.Loop() {
					in := must(Open("-", Options{Stdin: strings.NewReader(text)}))
					decoder := newItemDecoder(&in.options, nil)
					must(0, in.split(b.Context(), maxPieceBytes, func(batch run) error {
						for i := range batch.pieces {
							decoder.decode(&batch.pieces[i])
						}
						batch.recycle()
						return nil
					}))
				}
			})
		}
	}
}

// BenchmarkRawOverTheLimit has no end to its input.
func BenchmarkRawOverTheLimit(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(readPipe(&endless{of: 'x'}, Options{Format: Raw}))
	}
}

// BenchmarkRequests reports the heap that the prompts keep alive.
func BenchmarkRequests(b *testing.B) {
	for _, megabytes := range []int{27, 270} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			path, prompt := filepath.Join(b.TempDir(), "requests.jsonl"), strings.Repeat("x", 10<<10)
			file := must(os.Create(path))
			for id := range megabytes * 100 {
				fmt.Fprintf(file, `{"custom_id":"%d","body":{"messages":[{"role":"user","content":"%s"}]}}`+"\n", id, prompt)
			}
			must(0, file.Close())
			var requests *Requests
			for b.Loop() {
				requests = must(ReadRequests(b.Context(), []string{path}, ""))
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc>>20), "heap-MB")
			runtime.KeepAlive(requests)
		})
	}
}
