package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// fieldReader reports the fields of the candidate that is most likely the answer so far.
type fieldReader struct {
	*Stream
	// value is the last candidate that was reported, once it is whole.
	value *tree.Node
	// reporting is set while a candidate's fields stand, and reading while it is still open.
	reporting, reading bool
	// foundAnswer is set once a candidate resembles the answer, so that later ones are not reported.
	foundAnswer bool
	// unreported is set where value has a field that was not reported.
	unreported bool
	// paths and memory are room for the paths and values of events, to save allocating each.
	paths  strings.Builder
	memory []byte
	final  json.RawMessage
}

func (f *fieldReader) read() {
	s := &f.scanner
	for sign := s.Next(); sign != find.End && !f.closed; sign = s.Next() {
		if sign == find.ReasoningEnded {
			f.withdraw()
			f.foundAnswer = false
			continue
		}
		s.Options.OnValue = nil
		f.reading = !f.foundAnswer && s.MayBeAnswer()
		if f.reading {
			f.withdraw()
			s.Options.OnValue = f.field
		}
		found, ok := s.Read()
		if f.reading {
			f.ended(&found.Readings[0], ok)
		}
	}
}

func (f *fieldReader) ended(r *syntax.Reading, isCandidate bool) {
	f.reading = false
	if !isCandidate {
		f.withdraw()
		return
	}
	value := r.Root
	value.Children = slices.DeleteFunc(slices.Clone(value.Children), func(member tree.Node) bool {
		return value.Kind == tree.Object && member.Kind == tree.Null && f.engine.shape.Member(member.Key).Types()&schema.Null == 0
	})
	f.value, f.unreported = &value, f.unreported || len(r.Problems) > 0
	f.foundAnswer = resembles(&value, f.engine.shape) && !r.Broken && !f.engine.isTemplate(&value)
}

func (f *fieldReader) withdraw() {
	if f.reporting {
		f.report(Event{Kind: EventReset})
	}
	f.reporting, f.unreported, f.value = false, false, nil
}

// field coerces a complete value in place, and reports it. A value that only the end of the
// text completes is left to finish, which knows why the text ended.
func (f *fieldReader) field(pointer []byte, shape *schema.Shape, value *tree.Node) {
	if f.closed {
		f.unreported = true
		return
	}
	if !coerce.IsUnneeded(value, shape) {
		f.engine.coercer.Coerce(value, shape)
	}
	if value.Kind != tree.Null || shape.Types()&schema.Null != 0 {
		f.emit(f.keepPath(pointer), value)
	}
}

// Paths and values are cut from blocks, and a new block starts when there is not enough left.
const block, enough = 1 << 14, 1 << 9

func (f *fieldReader) keepPath(pointer []byte) string {
	if f.paths.Cap()-f.paths.Len() < enough {
		f.paths = strings.Builder{}
		f.paths.Grow(block)
	}
	start := f.paths.Len()
	f.paths.Write(pointer)
	return f.paths.String()[start:]
}

func (f *fieldReader) emit(path string, value *tree.Node) {
	if cap(f.memory) < enough {
		f.memory = make([]byte, 0, block)
	}
	text := value.AppendJSON(f.memory)
	f.memory, f.reporting = text[len(text):], true
	f.report(Event{Kind: EventField, Path: path, Value: slices.Clip(text)})
}

// emitAll reports the fields of n, each after those inside it.
func (f *fieldReader) emitAll(n *tree.Node, path string) {
	for i := range n.Children {
		at := tree.Join(path, n.Step(i))
		f.emitAll(&n.Children[i], at)
		f.emit(at, &n.Children[i])
	}
}

// finish makes the fields that stand agree with the verdict on the whole text.
func (f *fieldReader) finish() {
	j := f.engine.newJudge()
	defer j.release()
	result, value := j.conclude(Response{Text: f.received.String(), Stop: f.stop, Detail: f.detail, Source: f.Source})
	if result.Verdict != Reject {
		if f.value == nil || f.unreported || !tree.Equal(f.value, value) {
			f.withdraw()
			f.emitAll(value, "")
		}
		f.final = result.Data
	}
	f.report(Event{Kind: EventResult, Result: &result})
}

func (f *fieldReader) partial() json.RawMessage {
	switch {
	case f.final != nil:
		return f.final
	case f.reading:
		return f.latest()
	case f.value != nil:
		return f.value.JSON()
	}
	return nil
}
