package find

import (
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
)

// Strip appends the edits that delete all but white space from text[start:end].
// Each of the marks there, which are in order, is deleted under its own rule.
func Strip(edits []edit.Edit, text string, start, end int, marks []Mark) []edit.Edit {
	for _, m := range marks {
		if m.Start >= start && m.End <= end {
			edits = stripProse(edits, text, start, m.Start)
			edits = append(edits, edit.Edit{Rule: m.Rule, Start: m.Start, End: m.End})
			start = m.End
		}
	}
	return stripProse(edits, text, start, end)
}

func stripProse(edits []edit.Edit, text string, start, end int) []edit.Edit {
	for start < end && runs.IsSpace(text[start]) {
		start++
	}
	for start < end && runs.IsSpace(text[end-1]) {
		end--
	}
	r := rule.Prose
	switch prose := text[start:end]; {
	case prose == "":
		return edits
	case strings.TrimLeftFunc(prose, syntax.IsInvisible) == "":
		r = rule.InvisibleCharacter
	case prose == "]]>":
		r = rule.MarkupTag
	}
	return append(edits, edit.Edit{Rule: r, Start: start, End: end})
}
