// Package reask asks a model to correct a reject or a doubt, and decides whether the new answer can
// be approved without a person. It also words a question afresh. Any function can be the model; package provider has HTTP clients.
// It imports the engine, and nothing that uses the network.
package reask

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
)

// DefaultAttempts is how many times a model is asked about one response, unless told otherwise.
const DefaultAttempts = 2

// maxPromptBytes bounds the source and the answer in one prompt. It is past most models' context.
const maxPromptBytes = 1 << 20

// Model sends one prompt. An error means that no answer arrived, and uses up no attempt.
// A refusal or a cut-off answer is no error: it is an Answer whose Stop says so.
type Model func(ctx context.Context, prompt string) (Answer, error)

// Answer is what a model returned.
type Answer struct {
	Response engine.Response
	// Reply is the provider's whole reply, where there is one.
	Reply                     string
	InputTokens, OutputTokens int
}

// Attempt is an answer with its judgement.
type Attempt struct {
	Answer
	Result engine.Result
	// Approved means that Result.Data can be used without a person looking at it.
	Approved bool
	// Remark says why an attempt that is valid was not approved. Its data is then a suggestion.
	Remark string
}

// Case is a response to correct.
type Case struct {
	// Engine judged the response, and judges each attempt.
	Engine *engine.Engine
	// Source is the document or prompt that the model was given. Without it, nothing is approved.
	Source   string
	Response engine.Response
	// Reading is the best reading of the response, as JSON, or nil. Faults point into it.
	Reading json.RawMessage
	Faults  []engine.Fault
	// Doubts are those of a valid response. An answer to them is never approved.
	Doubts []engine.Doubt
	// Earlier are the answers of earlier attempts, which count towards the limit.
	Earlier []engine.Response
}

// NewCase returns the case for a response that e gave this result.
func NewCase(e *engine.Engine, source string, response engine.Response, result engine.Result) Case {
	c := Case{Engine: e, Source: source, Response: response, Reading: result.Partial, Faults: result.Faults, Doubts: result.Doubts}
	if result.Verdict != engine.Reject {
		c.Reading = result.Data
	}
	return c
}

// asFaults returns the doubts that a new answer could remove, in the form that a prompt lists.
func asFaults(doubts []engine.Doubt) (faults []engine.Fault) {
	for _, doubt := range doubts {
		if kind, _ := expect.KindNamed(doubt.Kind); kind.Answerable {
			faults = append(faults, engine.Fault{Kind: doubt.Kind, Path: doubt.Path, Message: doubt.Message})
		}
	}
	return faults
}

// faultsOf returns the reasons to ask again after an attempt. A valid one that has doubts is left
// to a person: pressing on would only teach the model to hide them.
func faultsOf(result engine.Result) []engine.Fault {
	if result.Unrelated {
		return asFaults(result.Doubts)
	}
	return result.Faults
}

// The reasons for not asking.
var (
	ErrNoFaults  = errors.New("there is no fault to correct")
	ErrAnswered  = errors.New("an earlier attempt is valid, and waits as a suggestion")
	ErrExhausted = errors.New("the attempts are used up")
	ErrRepeated  = errors.New("the model repeated an answer")
	ErrNoText    = errors.New("there is neither a source nor an answer to send")
	ErrTooLong   = errors.New("the text to send is over 1 MiB")
)

// draft is an answer that has faults.
type draft struct {
	text    string
	reading json.RawMessage
	faults  []engine.Fault
}

func (d draft) repeats(other draft) bool {
	same := strings.TrimSpace(d.text) == strings.TrimSpace(other.text) || d.reading != nil && bytes.Equal(d.reading, other.reading)
	return same && slices.EqualFunc(d.faults, other.faults, func(a, b engine.Fault) bool { return a.Kind == b.Kind })
}

// Prompt returns what the next attempt would send, or one of the reasons for not asking.
func (c Case) Prompt(maxAttempts int) (string, error) {
	faults := slices.Concat(c.Faults, asFaults(c.Doubts))
	if len(faults) == 0 {
		return "", ErrNoFaults
	}
	drafts := []draft{{answerText(c.Response), c.Reading, faults}}
	previous, repeated := drafts[0], false
	for _, response := range c.Earlier {
		result := c.Engine.Judge(response)
		next := draft{answerText(response), result.Partial, faultsOf(result)}
		if len(next.faults) == 0 {
			return "", ErrAnswered
		}
		repeated, drafts = slices.ContainsFunc(drafts, next.repeats), append(drafts, next)
		if next.reading != nil && !isUnfinished(next.faults) || previous.text == "" {
			previous = next // a refusal or a cut-off answer is a worse start than what came before
		}
	}
	switch {
	case len(c.Earlier) >= maxAttempts:
		return "", ErrExhausted
	case repeated:
		return "", ErrRepeated
	case strings.TrimSpace(c.Source) == "" && strings.TrimSpace(previous.text) == "":
		return "", ErrNoText
	case len(c.Source)+len(previous.text) > maxPromptBytes:
		return "", ErrTooLong
	}
	return writePrompt(correction, c.Engine.Schema(), block{"source", c.Source}, block{"answer", previous.text}, block{"faults", listFaults(previous.faults)}), nil
}

// answerText leaves out text that is no model's answer.
func answerText(response engine.Response) string {
	if response.Stop == engine.StopUnreadable || response.Stop == engine.StopError {
		return ""
	}
	return response.Text
}

// Attempts asks until an answer is valid, an answer repeats, or there have been maxAttempts,
// and yields each attempt as it arrives. An error from the model is yielded and ends it.
// It yields nothing where Prompt gives a reason for not asking.
func (c Case) Attempts(ctx context.Context, model Model, maxAttempts int) iter.Seq2[Attempt, error] {
	return func(yield func(Attempt, error) bool) {
		for c := c; ; {
			prompt, reason := c.Prompt(maxAttempts)
			if reason != nil {
				return
			}
			answer, err := model(ctx, prompt)
			if err != nil {
				yield(Attempt{}, err)
				return
			}
			if !yield(c.judge(answer), nil) {
				return
			}
			c.Earlier = append(slices.Clip(c.Earlier), answer.Response)
		}
	}
}

func (c Case) judge(answer Answer) Attempt {
	response := answer.Response
	response.Source = c.Source
	attempt := Attempt{Answer: answer, Result: c.Engine.Judge(response)}
	if attempt.Result.Verdict != engine.Reject {
		attempt.Remark = c.objection(attempt.Result)
		attempt.Approved = attempt.Remark == ""
	}
	return attempt
}
