package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// judge holds the work on one response.
type judge struct {
	*Engine
	text       string
	stop       Stop
	scanner    find.Scanner
	candidates []candidate
	// passed is the value of the last accept or repair.
	passed *tree.Node
	memory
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
	return edit.Problem{
		Kind: rule.FaultLimit, Offset: min(j.scanner.Pos(), len(j.text)),
		Message: "the text's brackets and quotes take more steps to read than the limit for its size",
	}, j.scanner.Exhausted()
}
