package sample_test

import (
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
)

func expectingEngine(tb testing.TB) *engine.Engine {
	tb.Helper()
	invoice, err := schemas.Load(sample.Schema)
	if err != nil {
		tb.Fatal(err)
	}
	judge, err := engine.New(invoice, engine.Settings{Expect: sample.Expectations()})
	if err != nil {
		tb.Fatal(err)
	}
	return judge
}

func TestExpectations_DoubtJustWhatIsFalse(t *testing.T) {
	judge := expectingEngine(t)
	for _, batch := range []sample.Batch{sample.Demo(), {Seed: 3, Count: 3000, False: 500, Styles: true}} {
		told, missed := 0, 0
		for line := range batch.Lines() {
			result := judge.Judge(engine.Response{Text: line.Response, Source: line.Source})
			told += min(len(line.Falsehood), 1)
			switch isFalse := line.Falsehood != "" && line.Falsehood != "second-scan"; { // only a store can see a second scan
			case line.Falsehood == "swapped-date" && len(result.Doubts) == 0:
				missed++ // 04/05/2025 beside 05/05/2025 could be either day
			case isFalse != (len(result.Doubts) > 0):
				t.Errorf("%s (%s): doubts %v in\n%s\n%.400s", line.ID, line.Falsehood, result.Doubts, line.Response, line.Source)
			}
		}
		if told != batch.False || missed > told/100 {
			t.Errorf("%d are false, want %d; %d swapped dates were missed", told, batch.False, missed)
		}
	}
}

func BenchmarkExpectations(b *testing.B) {
	var responses []engine.Response
	for line := range (sample.Batch{Seed: 1, Count: 1400, False: 100, Styles: true}).Lines() {
		responses = append(responses, engine.Response{Text: line.Response, Source: line.Source})
	}
	worker := expectingEngine(b).NewWorker()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		worker.Judge(responses[i%len(responses)])
	}
}
