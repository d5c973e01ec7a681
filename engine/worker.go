package engine

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/seam/seam/engine/internal/arena"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/tree"
)

// Worker judges one response after another in the same memory, which is quicker than
// Engine.Judge for a caller that keeps no results. It is not safe for concurrent use.
type Worker struct{ judge judge }

// NewWorker returns a worker that judges as e does.
func (e *Engine) NewWorker() *Worker { return &Worker{judge{Engine: e}} }

// Judge is Engine.Judge, but the next call overwrites the slices in the result. Strings stay as they are.
func (w *Worker) Judge(response Response) Result {
	w.judge.reset()
	result, _ := w.judge.conclude(response)
	return result
}

// largestReused is the size of the largest response whose memory is kept for the next.
const largestReused = 1 << 16

// memory is what a judge reuses from one response to the next.
type memory struct {
	readings   arena.Of[reading]
	selections arena.Of[selection]
	answers    arena.Of[find.Answer]
	nodes      arena.Of[tree.Node]
	edits      []edit.Edit
	// A Result points into these two, and into nothing else that is reused.
	values []byte
	listed []Correction
}

func (m *memory) keepJSON(value *tree.Node) json.RawMessage {
	start := len(m.values)
	m.values = value.AppendJSON(m.values)
	return slices.Clip(m.values[start:])
}

func (m *memory) keepCompact(text string) json.RawMessage {
	start := len(m.values)
	m.values = appendCompact(m.values, text)
	return slices.Clip(m.values[start:])
}

// reset readies the judge for another response.
func (j *judge) reset() {
	if len(j.text) > largestReused {
		*j = judge{Engine: j.Engine}
	}
	j.stop, j.candidates, j.scanner.Marks = StopUnknown, j.candidates[:0], j.scanner.Marks[:0]
	j.readings.Reset()
	j.selections.Reset()
	j.answers.Reset()
	j.nodes.Reset()
	j.values, j.listed = j.values[:0], j.listed[:0]
}

var judges = sync.Pool{New: func() any { return new(judge) }}

func (e *Engine) newJudge() *judge {
	j, _ := judges.Get().(*judge)
	j.Engine = e
	return j
}

// release ends the use of a judge from newJudge. Its result keeps the memory that it points into.
func (j *judge) release() {
	j.values, j.listed = nil, nil
	j.reset()
	judges.Put(j)
}
