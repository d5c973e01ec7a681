package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// judge holds the work on one response. Nothing in a Result points into it, so it is reused.
type judge struct {
	*Engine
	text       string
	stop       Stop
	scanner    find.Scanner
	candidates []candidate
	edits      []edit.Edit
	// passed is the value of the last accept or repair.
	passed *tree.Node
}

var judges = sync.Pool{New: func() any { return new(judge) }}

func (e *Engine) newJudge() *judge {
	j, _ := judges.Get().(*judge)
	j.Engine = e
	return j
}

func (j *judge) release() {
	const largestKept = 1 << 16
	if len(j.text) <= largestKept {
		j.stop, j.passed, j.candidates = StopUnknown, nil, j.candidates[:0]
		j.scanner.Marks = j.scanner.Marks[:0]
		judges.Put(j)
	}
}

func (e *Engine) parserOptions(stop Stop) syntax.Options {
	return syntax.Options{
		Finished: stop == StopFinished, Locale: e.coercer.Locale, Shape: e.shape, TrustEscapes: e.off[rule.LostBackslash],
	}
}

func (j *judge) judge(response Response) Result {
	j.text, j.stop = response.Text, response.Stop
	if problem, refused := refusal(response); refused {
		return j.rejectUnread(problem)
	}
	j.scanner.Reset(j.text, j.parserOptions(j.stop))
	if problem, gaveUp := j.collect(); gaveUp {
		return j.rejectUnread(problem)
	}
	if len(j.candidates) == 1 && j.isDoubleEncoded(j.candidates[0].best) {
		return j.judgeDecoded(j.candidates[0].best)
	}
	chosen := j.choose()
	if chosen == nil {
		return j.rejectNoAnswer()
	}
	if j.stop == StopCutOff || j.stop == StopLimit && j.mayGoOn(chosen) {
		chosen.noteCutOff(response.Detail)
	}
	if !chosen.fits() || len(chosen.objections) > 0 {
		return j.reject(chosen)
	}
	return j.pass(chosen)
}

// refusal returns the problem of a response that is not worth reading.
func refusal(response Response) (edit.Problem, bool) {
	var kind, message string
	switch {
	case response.Stop == StopTooLarge || len(response.Text) > MaxResponseBytes:
		return edit.Problem{Kind: rule.FaultLimit, Message: fmt.Sprintf("the response is over the limit of %d MiB", MaxResponseBytes>>20)}, true
	case response.Stop == StopUnreadable:
		return edit.Problem{Kind: rule.FaultUnreadable, Message: cmp.Or(response.Detail, "no response could be read")}, true
	case response.Stop == StopRefused:
		kind, message = rule.FaultRefusal, "the reply was refused or filtered"
	case response.Stop == StopError:
		kind, message = rule.FaultProviderError, "the provider reported an error"
	default:
		return edit.Problem{}, false
	}
	if response.Detail != "" {
		message += ": " + response.Detail
	}
	return edit.Problem{Kind: kind, Message: message}, true
}

// maxCandidates bounds the values in one response that are each carried through the schema.
const maxCandidates = 1000

// collect reads every candidate outside reasoning. It gives up on a text that is past a limit.
func (j *judge) collect() (_ edit.Problem, gaveUp bool) {
	j.candidates = j.candidates[:0]
	for sign := j.scanner.Next(); sign != find.End; sign = j.scanner.Next() {
		if sign == find.ReasoningEnded {
			j.candidates = j.candidates[:0]
			continue
		}
		found, ok := j.scanner.Read(nil)
		if limit := slices.IndexFunc(found.Readings[0].Problems, find.IsLimit); limit >= 0 {
			return found.Readings[0].Problems[limit], true
		}
		if !ok {
			continue
		}
		if len(j.candidates) == maxCandidates {
			return edit.Problem{
				Kind: rule.FaultLimit, Offset: found.Start,
				Message: fmt.Sprintf("the text holds more separate values than the limit of %d", maxCandidates),
			}, true
		}
		j.candidates = append(j.candidates, j.evaluate(found))
	}
	return edit.Problem{
		Kind: rule.FaultLimit, Offset: min(j.scanner.Pos(), len(j.text)),
		Message: "the text's brackets and quotes take more steps to read than the limit for its size",
	}, j.scanner.Exhausted()
}

// rejectNoAnswer explains why a response has no candidate.
func (j *judge) rejectNoAnswer() Result {
	switch {
	case j.scanner.OpenReasoning > 0:
		return j.rejectOpenReasoning()
	case j.stop == StopLimit || j.stop == StopCutOff:
		return j.rejectUnread(edit.Problem{Kind: rule.FaultCutOff, Offset: len(j.text), Message: "the response ends before any answer"})
	case !j.hasProse(0, len(j.text)):
		return j.rejectUnread(edit.Problem{Kind: rule.FaultEmpty, Message: "the response holds no answer"})
	}
	return j.rejectUnread(edit.Problem{
		Kind: rule.FaultNoJSON, Message: "the response holds no JSON: " + edit.Excerpt(strings.TrimSpace(j.text)),
	})
}

func (j *judge) hasProse(start, end int) bool {
	return slices.ContainsFunc(find.Strip(nil, j.text, start, end, j.scanner.Marks), func(e edit.Edit) bool { return e.Rule == rule.Prose })
}

// rejectOpenReasoning suggests the last draft in reasoning that never ends.
func (j *judge) rejectOpenReasoning() Result {
	problem := edit.Problem{
		Kind: rule.FaultCutOff, Guess: rule.UnclosedReasoning, Offset: len(j.text), Message: "the response ends inside its reasoning",
	}
	s := &j.scanner
	opener := &s.Marks[len(s.Marks)-1]
	opener.Rule, opener.End = rule.UnclosedReasoning, s.OpenReasoning
	s.Seek(s.OpenReasoning)
	if _, gaveUp := j.collect(); !gaveUp {
		for i, c := range slices.Backward(j.candidates) {
			if c.best.fits() && c.role == answer {
				return j.reject(&choice{attempt: c.best, index: i, objections: []edit.Problem{problem}})
			}
		}
	}
	return j.rejectUnread(problem)
}

// isDoubleEncoded reports whether the response is one string that holds the answer.
func (j *judge) isDoubleEncoded(a *attempt) bool {
	root := &a.reading.Root
	if root.Kind != tree.String || j.shape.Types()&schema.String != 0 || len(a.reading.Edits)+len(a.reading.Problems) > 0 {
		return false
	}
	text := strings.TrimSpace(root.Text)
	return !j.off[rule.DoubleEncoded] && (coerce.LooksStringified(text) || strings.HasPrefix(text, "```") || strings.HasPrefix(text, `"`))
}

// judgeDecoded takes one level of encoding off the response, and judges what is left.
func (j *judge) judgeDecoded(a *attempt) Result {
	r := a.reading
	edits := find.Strip(nil, j.text, 0, r.Start, j.scanner.Marks)
	edits = append(edits, syntax.Unquote(j.text, r.Start, r.End)...)
	edits = find.Strip(edits, j.text, r.End, len(j.text), j.scanner.Marks)
	response := Response{Text: edit.Apply(j.text, 0, len(j.text), edits), Stop: j.stop}
	outer := j.text
	result := j.judge(response)
	j.text = outer
	for i := range result.Corrections {
		result.Corrections[i].Pass++
	}
	result.Corrections = append(appendCorrections(nil, edits, 1, 0), result.Corrections...)
	if result.Verdict == Accept {
		result.Verdict = Repair
	}
	for i := range result.Faults {
		result.Faults[i].Offset = edit.Origin(edits, result.Faults[i].Offset)
	}
	locate(outer, result.Faults)
	return result
}

// pass returns the accept or repair of a value that fits, unless it needs a rule that is off.
func (j *judge) pass(c *choice) Result {
	corrections := j.corrections(c)
	if len(j.off) > 0 {
		if i := slices.IndexFunc(corrections, func(c Correction) bool { return j.off[rule.Named(c.Rule)] }); i >= 0 {
			return j.rejectRuleOff(c, corrections[i])
		}
	}
	j.passed = &c.value
	result := Result{Verdict: Repair, Corrections: corrections, Data: compact(c.strictText(j.text)), Unrelated: j.isUnrelated(&c.value)}
	if len(corrections) == 0 {
		result.Verdict = Accept
	}
	return result
}

// corrections lists all that leads from the response to the chosen value.
func (j *judge) corrections(c *choice) []Correction {
	r, marks := c.reading, j.marksAround(c)
	edits := find.Strip(j.edits[:0], j.text, 0, r.Start, marks)
	base := r.Start // where the value starts once the text before it is gone
	for i := range edits {
		base += edits[i].Growth()
	}
	edits = find.Strip(append(edits, r.Edits...), j.text, r.End, len(j.text), marks)
	j.edits = edits
	count := len(edits)
	for _, pass := range c.passes {
		count += len(pass)
	}
	if count == 0 {
		return nil
	}
	corrections := appendCorrections(make([]Correction, 0, count), edits, 1, 0)
	for i, pass := range c.passes {
		corrections = appendCorrections(corrections, pass, min(len(edits), 1)+i+1, base)
	}
	return corrections
}

// marksAround adds the other candidates that a rule explains to the scanner's marks.
func (j *judge) marksAround(c *choice) []find.Mark {
	marks := j.scanner.Marks
	if len(j.candidates) < 2 {
		return marks
	}
	marks = slices.Clone(marks)
	for i := range j.candidates {
		other := &j.candidates[i]
		if i != c.index && j.isCopy(other, c.attempt) {
			marks = append(marks, find.Mark{Rule: rule.RepeatedAnswer, Start: other.Start, End: other.End})
		} else if i != c.index && slices.Contains(c.rivals, i) {
			marks = append(marks, find.Mark{Rule: rule.RivalAnswers, Start: other.Start, End: other.End})
		}
	}
	slices.SortFunc(marks, func(a, b find.Mark) int { return cmp.Compare(a.Start, b.Start) })
	return marks
}

func appendCorrections(corrections []Correction, edits []edit.Edit, pass, base int) []Correction {
	for i := range edits {
		e := &edits[i]
		corrections = append(corrections, Correction{Rule: e.Rule.Name, Pass: pass, Start: base + e.Start, End: base + e.End, Text: e.Text, Path: e.Path})
	}
	return corrections
}
