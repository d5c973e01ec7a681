package engine_test

import (
	"bytes"
	"testing"

	"github.com/seam/seam/engine"
)

func TestWorkerAgreesWithJudgeWhoseResultsLast(t *testing.T) {
	for _, e := range someEngines(t) {
		worker := e.NewWorker()
		var kept []engine.Result
		var lines [][]byte
		for _, c := range readEdges(t) {
			result := worker.Judge(c.response)
			kept, lines = append(kept, e.Judge(c.response)), append(lines, result.AppendMembers(nil))
		}
		for i := range kept {
			if want := kept[i].AppendMembers(nil); !bytes.Equal(lines[i], want) {
				t.Fatalf("the worker gives %s\nand Judge %s", lines[i], want)
			}
		}
	}
}
