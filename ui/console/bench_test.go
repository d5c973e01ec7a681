package console_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/ui/termtest"
)

var benchRecords = flag.Int("records", 1_000_000, "how many invoices BenchmarkConsole loads")

// stopwatch gathers the times from a key to the screen that answers it, in the real program.
// They include the wait for the next frame, which is up to 8.3 ms.
type stopwatch struct {
	term  *termtest.Terminal
	times []time.Duration
}

// press times a key until the top rows of the screen change.
func (s *stopwatch) press(key string, rows int) {
	top := func(screen string) string { return strings.Join(strings.SplitN(screen, "\n", rows+1)[:rows], "\n") }
	time.Sleep(time.Duration(20_000+len(s.times)*997%8333) * time.Microsecond) // keys fall all through the frame
	before := top(s.term.Screen())
	began := time.Now()
	s.term.Type(key)
	s.term.WaitUntil("a change after "+key, func(screen string) bool { return top(screen) != before })
	s.times = append(s.times, time.Since(began))
}

func (s *stopwatch) report(b *testing.B) {
	b.Helper()
	slices.Sort(s.times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s.times[len(s.times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(s.times[len(s.times)*99/100].Seconds()*1000, "p99-ms")
}

// The rows that answer a key: the header's counts, or all but the notice and the footer.
const header, panes = 2, 48

func benchKeys(d desk, rows int, prepare, ready string, keys ...string) func(*testing.B) {
	return func(b *testing.B) {
		d.t = b
		watch := stopwatch{term: d.reviewAt(160, 50)}
		watch.term.Type(prepare)
		watch.term.Wait(ready)
		for i := 0; b.Loop(); i++ {
			watch.press(keys[i%len(keys)], rows)
		}
		watch.report(b)
	}
}

// BenchmarkConsole needs about 3 GB of disk. Run it with -benchtime 500x.
func BenchmarkConsole(b *testing.B) {
	d := newDesk(b).with("NO_COLOR=", "COLORTERM=truecolor")
	file, err := os.Create(filepath.Join(d.dir, "invoices.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	if err := (sample.Batch{Seed: 1, Count: *benchRecords, Defective: *benchRecords * 15 / 100, Sources: true}).Write(file); err != nil {
		b.Fatal(err)
	}
	_ = file.Close() // the load would report a short file
	d.run("load", "--schema", sample.Schema, "invoices.jsonl")

	b.Run("first screen", func(b *testing.B) {
		var watch stopwatch
		d.t = b
		for b.Loop() {
			began := time.Now()
			term := d.reviewAt(160, 50)
			term.Wait("1 of ", " held")
			watch.times = append(watch.times, time.Since(began))
			term.Kill()
		}
		watch.report(b)
	})
	pageDown := "\x1b[6~"
	onFields := "/verdict:accept" + termtest.Enter + termtest.Tab
	b.Run("move", benchKeys(d, panes, "", "1 of ", "j", "j", "v", "j", pageDown, "J", "G", "k", "g"))
	b.Run("fields and source", benchKeys(d, panes, onFields, "from source", "j", "j", "j", "z", "k", "k", "k", "z"))
	b.Run("pick from the source", benchKeys(d, panes, onFields+"p", "Becomes", termtest.Down, termtest.Up))
	b.Run("change screen", benchKeys(d, panes, "", "1 of ", "]"))
	b.Run("open Table", benchKeys(d, panes, "", "1 of ", "]", "["))
	b.Run("move in Table", benchKeys(d, panes, "]", "h l column", "j", "j", "l", "j", pageDown, "l", "G", "k", "g", "h", "h"))
	b.Run("begin a sort", benchKeys(d, panes, "]", "h l column", "s", "s", "s"))
	b.Run("decide in Table", benchKeys(d, header, "]J", "h l column", "x", "u"))
	b.Run("open Fields", benchKeys(d, panes, "]", "h l column", "]", "["))
	b.Run("audit", benchKeys(d, panes, "[["+termtest.Enter, "none checked yet", " "))
	b.Run("confirm", benchKeys(d, header, "/state:approved"+termtest.Enter, "confirm", "a"))
	b.Run("order by risk", benchKeys(d, panes, "", "1 of ", "b"))
	b.Run("decide and undo", benchKeys(d, header, "J", "REJECT", "x", "u"))
}

// BenchmarkLongLine scrolls and edits a response of 5 MB on one line.
func BenchmarkLongLine(b *testing.B) {
	d := newDesk(b).with("NO_COLOR=", "COLORTERM=truecolor")
	d.write("in.jsonl", line("long", strings.ReplaceAll(longLine(), "TONER", "トナー"), ""))
	d.run("load", "--no-schema", "in.jsonl")
	b.Run("scroll", benchKeys(d, panes, termtest.Tab, "[raw]", "k", "k", "g", "j", "G"))
	b.Run("type", benchKeys(d, panes, "t", "Edit long", "a", "b", termtest.Backspace))
}

// BenchmarkLongSource moves about a source of 2 MB, whose values are at its ends.
func BenchmarkLongSource(b *testing.B) {
	d := newDesk(b).with("NO_COLOR=", "COLORTERM=truecolor")
	var text strings.Builder
	text.WriteString("From Borealis Paper Mills\nIssued 14 Aug 2026\n")
	for i := 0; text.Len() < 2<<20; i++ {
		fmt.Fprintf(&text, "%-6d Part %-40d %12d %24d.%02d\n", i, i*7, i%90, i*13%9000, i%100)
	}
	d.write("bill.json", billSchema)
	d.write("seam.toml", billExpectations)
	d.write("in.jsonl", line("long", `{"vendor": "Borealis", "day": "2026-08-14", "net": 77123.45, "total": 91016.86}`, text.String()+"Net 77,123.45\nTotal 91,106.86"))
	d.run("load", "--schema", "bill.json", "in.jsonl")
	b.Run("fields", benchKeys(d, panes, termtest.Tab, "91106.86  in the source", "k", "k", "k", "j", "j", "j"))
	b.Run("scroll", benchKeys(d, panes, termtest.Tab+termtest.Tab, "91106.86  in the source", "g", "j", "G", "k"))
	b.Run("type", benchKeys(d, panes, "e", "Edit /total", "1", ",", "2", "3", "4", termtest.CtrlU))
}
