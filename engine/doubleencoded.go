package engine

import (
	"strings"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/find"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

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
	if response.Stop == StopFinished {
		// That the string is whole does not show that the text put into it was.
		response.Stop = StopUnknown
	}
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
