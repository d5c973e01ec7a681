package engine

import (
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

// remarkOn returns the doubt that a response's prose raises for any value that is made from it.
func (e *Engine) remarkOn(response Response) []Doubt {
	if response.Text == "" {
		return nil
	}
	j := e.newJudge()
	defer j.release()
	result, _ := j.judge(response)
	return result.Doubts
}
