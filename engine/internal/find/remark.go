package find

import (
	"github.com/seam/seam/engine/internal/remark"
	"github.com/seam/seam/engine/rule"
)

// remarkReach is how much is read at either end of the text that follows an answer, and of its comments.
const remarkReach = 1000

// Remark returns the sentence around an answer, or in its comments, that probably disowns it, or "".
// It is for an answer to which there is no Objection.
func (s *Scanner) Remark(answer Answer) string {
	var comments []stretch
	for _, m := range answer.Marks {
		if m.Rule == rule.Comment && m.End <= answer.Start { // the later ones count as prose
			comments = append(comments, stretch{text: s.Text[m.Start:m.End]})
		}
	}
	for _, e := range answer.Reading.Edits {
		if e.Rule == rule.Comment {
			comments = append(comments, stretch{text: s.Text[e.Start:e.End]})
		}
	}
	s.surround(&answer)
	found := remarkIn(answer.before, nearby)
	for _, prose := range [...][]stretch{comments, answer.after} {
		if later := remarkIn(prose, remarkReach); later.Score > found.Score {
			found = later
		}
	}
	return found.Text
}

// RemarkBefore is to Preface as Remark is to Objection.
func (s *Scanner) RemarkBefore() string {
	return remarkIn(appendProse(nil, s.Text, 0, s.pos, s.Marks), nearby).Text
}

// RemarkAfter is to Afterword as Remark is to Objection.
func (s *Scanner) RemarkAfter(start, end int) string {
	return remarkIn(appendProse(nil, s.Text, start, end, s.Marks), remarkReach).Text
}

func remarkIn(prose []stretch, reach int) remark.Sentence {
	if len(prose) == 0 {
		return remark.Sentence{}
	}
	texts := make([]string, 0, 4)
	for _, p := range prose {
		texts = append(texts, p.text)
	}
	return remark.Find(texts, reach)
}
