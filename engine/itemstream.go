package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
)

// itemReader finds where each item ends, and has the engine judge its text.
type itemReader struct {
	*Stream
	// items judges one item. list is the schema's shape, if that is of the whole list.
	items Engine
	list  *schema.Shape
	count int
	// sawList is set once a list opened, listIsOpen until it closes, and endedInItem where the
	// last result already says that the response is cut off.
	sawList, listIsOpen, endedInItem bool
	// preface is what the prose before the first item has against them all.
	preface []edit.Problem
	// remarks hold the items that follow prose which probably disowns them.
	remarks []Doubt
	// end is where the last list or item ended, in the text that is still kept.
	end int
}

func newItemReader(s *Stream) *itemReader {
	r := &itemReader{Stream: s, items: *s.engine}
	if s.engine.shape.WantsList() {
		r.list = s.engine.shape
		r.items.reader = nil // it reads whole records
		r.items.expect = s.engine.expect.ForItems()
		r.items.fixes = slices.Clone(s.engine.fixes)
		for i := range r.items.fixes {
			r.items.fixes[i].path = strings.TrimPrefix(r.items.fixes[i].path, "/*")
		}
	}
	return r
}

func (r *itemReader) read() {
	s := &r.scanner
	s.Options.Shape = nil // both lists and objects are wanted
	for sign := s.Next(); sign != find.End; sign = s.Next() {
		bracket, size := s.Punctuation(s.Pos())
		switch {
		case sign == find.ReasoningEnded && r.count > 0:
			r.reject(rule.FaultRivalAnswers, "a closing tag shows that the items so far were drafts inside reasoning")
		case sign == find.ReasoningEnded:
		case !s.MayBeAnswer():
			s.Seek(s.Pos() + 1)
		case bracket == '[':
			r.readPreface()
			s.Seek(s.Pos() + size)
			r.readList()
			r.end = s.Pos()
		default:
			r.readPreface()
			r.readItem()
			if next := s.AfterComma(s.Pos()); s.QuotedKeyAt(next) {
				s.Seek(next)
				r.readItem()
			}
			r.end = s.Pos()
		}
	}
}

func (r *itemReader) readPreface() {
	if r.count > 0 || r.sawList {
		r.readAfterword(r.scanner.Pos())
	} else if problem, found := r.scanner.Preface(); found {
		r.preface = []edit.Problem{problem}
	} else {
		r.remarks = r.engine.remarkDoubts(r.scanner.RemarkBefore())
	}
}

// readAfterword rejects what the prose up to an offset has against the items so far.
func (r *itemReader) readAfterword(end int) {
	if problem, found := r.scanner.Afterword(r.end, end); found {
		r.reject(problem.Kind, problem.Message)
	} else if remarks := r.engine.remarkDoubts(r.scanner.RemarkAfter(r.end, end)); remarks != nil {
		r.remarks = remarks
		// The results of the items before it are final, so it needs one of its own.
		r.reject(rule.FaultDisowned, remarks[0].Message, remarks...)
	}
}

func (r *itemReader) readList() {
	s := &r.scanner
	r.sawList, r.listIsOpen = true, true
	for first := true; !s.Exhausted(); first = false {
		next := s.Blank(s.Pos())
		if s.At(next) == ']' && s.IsCommented(s.Pos()) || s.LeavesOut(s.Pos(), next) {
			r.reject(rule.FaultLeftOutData, "a comment stands for items that were left out")
		}
		s.Seek(next)
		switch c, size := s.Punctuation(next); {
		case c == ']':
			s.Seek(next + size)
			r.listIsOpen = false
			return
		case s.AtEnd(next):
			return
		case c != ',':
			r.readItem()
		default:
			s.Seek(next + size)
			if after, _ := s.Punctuation(s.Blank(s.Pos())); first || after == ',' {
				r.reject(rule.FaultMissingValue, "the list has a gap between its commas")
			}
		}
	}
}

// readItem judges the value at the scanner's position.
func (r *itemReader) readItem() {
	s := &r.scanner
	start := s.Pos()
	isStray := s.QuotedKeyAt(start)
	end, isWhole := s.ItemEnd()
	s.Seek(end)
	response := Response{Text: s.Text[start:end]}
	if marks := s.QuoteDepth(); marks > 0 && strings.Contains(response.Text, "\n") {
		response.Text = strings.Repeat("> ", marks) + response.Text // so that those on its later lines are known for what they are
	}
	switch {
	case !isWhole && r.stop >= StopCutOff:
		response.Stop, response.Detail = r.stop, r.detail
	case !isWhole:
		response.Stop = StopCutOff
	}
	r.endedInItem = !isWhole
	if isStray && isWhole {
		r.reject(rule.FaultSyntax, "members stand outside any item, so the last one may have closed too early: "+edit.Excerpt(response.Text))
	} else {
		r.judge(response)
	}
	r.forget(end)
}

func (r *itemReader) judge(response Response) {
	if r.list != nil {
		r.items.shape = r.list.Item(r.count)
	}
	response.Source = r.Source
	result := r.items.Judge(response)
	if r.preface != nil {
		result = r.items.withFallback(withObjection(result, r.preface))
	}
	if result.Verdict != Reject {
		result.Doubts = slices.Insert(result.Doubts, 0, r.remarks...)
	}
	r.emit(response.Text, result)
}

// withObjection turns a result into a reject that suggests its data.
func withObjection(result Result, objection []edit.Problem) Result {
	objection[0].Offset = 0 // it lies before the item's text
	rejected := Result{Verdict: Reject, Corrections: result.Corrections, Partial: result.Partial}
	rejected.Faults = append(new(memory).faultsOf("", objection, nil), result.Faults...)
	if result.Verdict != Reject {
		g := guess{rules: []rule.ID{objection[0].Guess}}
		rejected.Partial, rejected.Suggestions = result.Data, []Suggestion{g.suggestion(result.Data)}
	}
	return rejected
}

func (r *itemReader) reject(kind, message string, doubts ...Doubt) {
	faults := new(memory).faultsOf("", []edit.Problem{{Kind: kind, Message: message}}, nil)
	r.emit("", r.items.withFallback(Result{Verdict: Reject, Faults: faults, Doubts: doubts}))
}

func (r *itemReader) emit(text string, result Result) {
	r.report(Event{Kind: EventResult, Result: &result, IsItem: true, Index: r.count, Text: text})
	r.count++
}

// finish ends with a reject unless every item is known to have arrived.
func (r *itemReader) finish() {
	switch limit, isPast := r.scanner.PastLimit(); {
	case r.endedInItem:
	case r.stop > StopCutOff:
		r.judge(Response{Stop: r.stop, Detail: r.detail})
	case isPast:
		r.reject(limit.Kind, limit.Message)
	case r.listIsOpen:
		r.reject(rule.FaultCutOff, "the list never closes")
	case r.stop == StopCutOff, r.stop == StopLimit && !r.sawList, r.scanner.OpenReasoning > 0:
		r.reject(rule.FaultCutOff, "the response ends before the model had finished")
	case r.count == 0 && !r.sawList:
		r.reject(rule.FaultNoJSON, "the response holds no list and no object")
	case r.count == 0 && r.preface != nil:
		r.reject(r.preface[0].Kind, r.preface[0].Message)
	default:
		r.readAfterword(len(r.scanner.Text))
	}
}

func (r *itemReader) partial() json.RawMessage { return r.latest() }
