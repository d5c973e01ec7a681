// Package find locates the candidates for the answer in a response, and names the text around them.
// Of the other stages, it imports only syntax.
package find

import (
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
)

// Scanner walks a response from start to end. It never looks inside a candidate, so a fence
// or a tag in a string is only text.
type Scanner struct {
	syntax.Parser
	// Options are those with which candidates are read.
	Options syntax.Options
	// Marks are the fences, tags, tokens and reasoning passed so far, in order.
	Marks []Mark
	// OpenReasoning is the offset of the text of a reasoning block that never closes, or 0.
	OpenReasoning int

	// answer and prose are room for an answer and the stretches around it.
	answer Answer
	prose  []stretch
	pos    int
	fenced bool
	// opening is set where only space parts pos from the start, an opening fence or a tag.
	opening bool
}

// Mark is a stretch of text around the answer that a rule knows.
type Mark struct {
	Rule       rule.ID
	Start, End int
}

// Sign is what the scanner stops at.
type Sign uint8

// The signs.
const (
	// End is the end of the response.
	End Sign = iota
	// Start is where a candidate may start.
	Start
	// ReasoningEnded is a lone closing tag, which shows that all before it was reasoning.
	ReasoningEnded
)

// Reset starts on another response.
func (s *Scanner) Reset(text string, options syntax.Options) {
	s.Parser.Reset(text)
	s.Options, s.Marks, s.OpenReasoning = options, s.Marks[:0], 0
	s.pos, s.fenced, s.opening = 0, false, true
}

// PastLimit returns the problem of a text that has taken more work than its size allows.
func (s *Scanner) PastLimit() (edit.Problem, bool) {
	if !s.Exhausted() {
		return edit.Problem{}, false
	}
	return edit.Problem{
		Kind: rule.FaultLimit, Offset: min(s.pos, len(s.Text)),
		Message: "the text's brackets and quotes take more steps to read than the limit for its size",
	}, true
}

// Pos returns the offset that the scanner has reached.
func (s *Scanner) Pos() int { return s.pos }

// Seek moves the scanner to an offset.
func (s *Scanner) Seek(pos int) { s.pos, s.opening = pos, false }

// signStarts are the bytes that can start a value, a fence, a tag or a token.
var signStarts = runs.SetOf("{[<`~" + string([]byte{syntax.LeadOfFullWidth, syntax.LeadOfSymbols}))

// Next moves to the next sign.
func (s *Scanner) Next() Sign {
	for !s.Exhausted() {
		if s.opening {
			s.skipInvisible()
		} else {
			s.skipProse()
		}
		if !s.Has(s.pos) {
			break
		}
		s.Approach(s.pos)
		isBrace := s.At(s.pos) == '{'
		switch lone, found := s.reasoning(); {
		case lone:
			return ReasoningEnded
		case found, isBrace && s.falseStart():
			continue
		case isBrace:
		case s.ArgumentAt(s.pos):
			return Start
		case s.labelledReasoning(), s.fence(), s.tag():
			continue
		}
		if s.bracketMayOpen() || s.opening && (s.callOpens() || s.scalarMayOpen()) {
			return Start
		}
		s.Seek(s.pos + 1)
	}
	return End
}

func (s *Scanner) skipProse() {
	for s.Has(s.pos) {
		s.pos = signStarts.Next(s.Text, s.pos)
		if s.pos < len(s.Text) {
			return
		}
	}
}

func (s *Scanner) skipInvisible() {
	for {
		s.pos = s.SkipSpace(s.pos)
		r, size := s.Rune(s.pos)
		if r < utf8.RuneSelf || !syntax.IsInvisible(r) {
			return
		}
		s.pos += size
	}
}

func (s *Scanner) mark(r rule.ID, end int) {
	s.Marks = append(s.Marks, Mark{r, s.pos, end})
	s.pos = end
}

// fence consumes a code fence with its language.
func (s *Scanner) fence() bool {
	if !s.Starts(s.pos, "```") && !s.Starts(s.pos, "~~~") {
		return false
	}
	end := s.pos
	for s.At(end) == s.Text[s.pos] {
		end++
	}
	word := end
	for s.At(word) == ' ' {
		word++
	}
	wordEnd := s.nameEnd(word)
	next := wordEnd
	for s.At(next) == ' ' {
		next++
	}
	hasLanguage := wordEnd > word && strings.IndexByte("\r\n{[", s.At(next)) >= 0
	if hasLanguage {
		end = wordEnd
	}
	s.fenced = hasLanguage || !s.fenced
	s.opening = s.fenced
	s.mark(rule.CodeFence, end)
	return true
}

// nameEnd returns the end of the name of a language or a tag that starts at i.
func (s *Scanner) nameEnd(i int) int {
	const longestName = 40
	start := i
	for ; i-start < longestName; i++ {
		c := s.At(i)
		goesOnName := spelling.IsDigit(c) || c == '_' || c == '-' || c == ':'
		if !runs.IsLetter(c) && (i == start || !goesOnName) {
			break
		}
	}
	return i
}

// wants reports whether the schema allows the answer to be of one of the types.
func (s *Scanner) wants(types schema.Types) bool { return s.Options.Shape.Types()&types != 0 }
