package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/inspect"
	"github.com/seam/seam/engine/internal/python"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// judge holds the work on one response.
type judge struct {
	*Engine
	text       string
	stop       Stop
	scanner    find.Scanner
	inspector  inspect.Inspector
	candidates []candidate
	memory
}

func (e *Engine) parserOptions(stop Stop) syntax.Options {
	return syntax.Options{
		Finished: stop == StopFinished || stop == StopInvalid, Locale: e.coercer.Locale, Shape: e.shape, TrustEscapes: e.off[rule.LostBackslash],
	}
}

// lastStep makes a result of the answer that was chosen in a response.
type lastStep func(*judge, *selection, Response) (Result, *tree.Node)

// judge finds a response's answer, and hands it to the last step. Like the steps below, it also returns
// the value of an accept or a repair, or else nil. The result's only doubt is a remark.
func (j *judge) judge(response Response, last lastStep) (Result, *tree.Node) {
	j.text, j.stop = response.Text, response.Stop
	if problem, refused := refusal(response); refused {
		return j.rejectUnread(problem), nil
	}
	if replies, ok := reply.ReadPrinted(j.text, j.shape); ok {
		return j.judgePrinted(replies, response, last)
	}
	j.scanner.Reset(j.text, j.parserOptions(j.stop))
	if problem, gaveUp := j.collect(); gaveUp {
		return j.rejectUnread(problem), nil
	}
	if len(j.candidates) == 1 && j.isDoubleEncoded(j.candidates[0].best) {
		return j.judgeDecoded(j.candidates[0].best, response.Detail, last)
	}
	if chosen := j.choose(); chosen != nil {
		result, value := last(j, chosen, response)
		if result.Verdict != Reject && chosen.inText != nil {
			result.Doubts = j.remarkDoubts(j.scanner.Remark(*chosen.inText))
		}
		return result, value
	}
	if doubtful, isDoubtful := doubtfulEnd(response); isDoubtful {
		doubtful.Offset = len(j.text)
		return j.rejectUnread(doubtful), nil
	}
	return j.rejectNoAnswer()
}

// giveVerdict is the usual last step.
func (j *judge) giveVerdict(chosen *selection, response Response) (Result, *tree.Node) {
	j.applyFixes(chosen.reading)
	if j.stop == StopCutOff || j.stop == StopLimit && j.mayGoOn(chosen) {
		chosen.noteCutOff(response.Detail)
	}
	if doubtful, isDoubtful := doubtfulEnd(response); isDoubtful {
		doubtful.Offset = chosen.parsed.End
		chosen.objections = slices.Insert(chosen.objections, 0, doubtful)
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

// doubtfulEnd returns the problem of a response that ended in a way which lets its value be read, and never pass.
func doubtfulEnd(response Response) (edit.Problem, bool) {
	switch response.Stop {
	case StopUnfinished:
		return edit.Problem{
			Kind: rule.FaultProviderError, Guess: rule.CutOff,
			Message: "the stop reason " + edit.Excerpt(response.Detail) + " does not show that the model finished",
		}, true
	case StopInReasoning:
		return edit.Problem{
			Kind: rule.FaultEmpty, Guess: rule.UnclosedReasoning,
			Message: "the reply's answer is empty, and this text is its thinking; if the server puts answers there, turn thinking off",
		}, true
	case StopInvalid:
		return edit.Problem{Kind: rule.FaultValidator, Message: response.Detail}, true
	default:
		return edit.Problem{}, false
	}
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
		found, ok := j.scanner.Read()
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
	return j.scanner.PastLimit()
}

// isDoubleEncoded reports whether the response is one string that holds the answer.
func (j *judge) isDoubleEncoded(a *reading) bool {
	root := &a.parsed.Root
	if root.Kind != tree.String || j.shape.Types()&schema.String != 0 || len(a.parsed.Edits)+len(a.parsed.Problems) > 0 {
		return false
	}
	text := strings.TrimSpace(root.Text)
	return !j.off[rule.DoubleEncoded] && (coerce.LooksStringified(text) || strings.HasPrefix(text, "```") || strings.HasPrefix(text, `"`))
}

// judgeDecoded takes one level of encoding off the response, and judges what is left.
func (j *judge) judgeDecoded(a *reading, detail string, last lastStep) (Result, *tree.Node) {
	r := a.parsed
	edits := find.Strip(nil, j.text, 0, r.Start, j.scanner.Marks)
	edits = append(edits, syntax.Unquote(j.text, r.Start, r.End)...)
	edits = find.Strip(edits, j.text, r.End, len(j.text), j.scanner.Marks)
	response := Response{Text: edit.Apply(j.text, 0, len(j.text), edits), Stop: j.stop, Detail: detail}
	if response.Stop == StopFinished {
		// That the string is whole does not show that the text put into it was.
		response.Stop = StopUnknown
	}
	return j.judgeInner(edits, response, last)
}

// judgePrinted judges the answer in a reply that Python has printed.
func (j *judge) judgePrinted(replies []reply.Reply, outer Response, last lastStep) (Result, *tree.Node) {
	switch {
	case j.off[rule.PrintedReply]:
		return j.rejectUnread(ruleOff(string(rule.PrintedReply))), nil
	case len(replies) > 1:
		return j.rejectUnread(edit.Problem{
			Kind: rule.FaultRivalAnswers, Message: fmt.Sprintf("the printed reply holds %d choices or tool calls", len(replies)),
		}), nil
	}
	inner := replies[0].Response
	if outer.Stop == StopLimit && replies[0].Parsed {
		outer.Stop = StopCutOff
	}
	if outer.Stop > inner.Stop { // the later a stop is listed, the less it lets pass
		inner.Stop, inner.Detail = outer.Stop, outer.Detail
	}
	return j.judgeInner(python.Extract(j.text, inner.Text), inner, last)
}

// judgeInner judges the response that edits leave of the text, and makes them its first pass.
func (j *judge) judgeInner(edits []edit.Edit, response Response, last lastStep) (Result, *tree.Node) {
	outer := j.text
	result, value := j.judge(response, last)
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
	return result, value
}

// pass returns the accept or repair of a value that fits, unless it needs a rule that is off.
func (j *judge) pass(c *selection) (Result, *tree.Node) {
	corrections := j.corrections(c)
	if len(j.off) > 0 {
		if i := slices.IndexFunc(corrections, func(c Correction) bool { return j.off[rule.ID(c.Rule)] }); i >= 0 {
			return j.rejectRuleOff(c, corrections[i]), nil
		}
	}
	result := Result{Verdict: Repair, Corrections: corrections, Data: j.keepCompact(c.strictText(j.text)), Unrelated: j.isUnrelated(&c.value)}
	if len(corrections) == 0 {
		result.Verdict = Accept
	}
	return result, &c.value
}
