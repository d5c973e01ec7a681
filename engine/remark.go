package engine

import (
	"slices"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
)

// remarkDoubts returns the doubt that a disowning sentence raises. There is none for "", or if the user lets disowned answers pass.
func (e *Engine) remarkDoubts(sentence string) []Doubt {
	const mostQuoted = 200
	if sentence == "" || e.trusted[rule.DisownedAnswer] {
		return nil
	}
	return []Doubt{{Kind: expect.Remark, Message: "the model may disown its answer: " + tree.Quote(tree.Shorten(sentence, mostQuoted))}}
}

// remarkOn returns the doubt that a response's prose raises for any value that is made from it, even from a reject.
func (e *Engine) remarkOn(response Response) []Doubt {
	if response.Text == "" {
		return nil
	}
	j := e.newJudge()
	defer j.release()
	skipVerdict := func(*judge, *selection, Response) (Result, *tree.Node) { return Result{}, nil }
	result, _ := j.judge(response, skipVerdict)
	return result.Doubts
}

// Prose returns the runs of text that were dropped from around the answer, without reasoning or markup.
// It takes the response that the result is about.
func (r *Result) Prose(response string) (runs []string) {
	text, pass := "", 0
	for _, c := range r.Corrections {
		if c.Rule != string(rule.Prose) {
			continue
		}
		if c.Pass != pass {
			pass = c.Pass
			first := slices.IndexFunc(r.Corrections, func(other Correction) bool { return other.Pass == pass })
			text, _ = Corrected(response, r.Corrections[:first])
		}
		if c.End <= len(text) {
			runs = append(runs, text[c.Start:c.End])
		}
	}
	return runs
}
