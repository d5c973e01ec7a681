package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/rule"
)

// reasoningTags are the XML tags in which models, or their prompts, put reasoning.
var reasoningTags = []string{"think", "thinking", "thought", "thoughts", "reasoning", "scratchpad", "reflection", "seed:think"}

// reasoningTokens are the chat templates' own ways to open and close reasoning.
var reasoningTokens = [][2]string{
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|START_THINKING|>", "<|END_THINKING|>"},
	{"<|channel|>analysis", "<|channel|>final"},
}

var chatTokens = []string{
	"<s>", "</s>", "<bos>", "<eos>", "<pad>", "<start_of_turn>", "<end_of_turn>", "[INST]", "[/INST]", "[TOOL_CALLS]",
}

// reasoning consumes a reasoning block, or the lone closing tag of one that the prompt opened.
func (s *Scanner) reasoning() (lone, found bool) {
	if c := s.At(s.pos); c != '<' && c != '[' && c != 0xE2 {
		return false, false
	}
	if end := s.reasoningCloserEnd(s.pos); end > 0 {
		s.Marks, s.pos, s.fenced, s.opening = s.Marks[:0], 0, false, true
		s.mark(rule.ReasoningBlock, end)
		return true, true
	}
	inside, closer := s.reasoningOpener()
	if closer == "" {
		return false, false
	}
	end := s.Index(inside, closer)
	if end < 0 {
		s.OpenReasoning = inside
		s.mark(rule.ReasoningBlock, len(s.Text))
		return false, true
	}
	s.mark(rule.ReasoningBlock, end+len(closer))
	return false, true
}

// reasoningOpener returns the end of the tag that opens reasoning at s.pos, and what will close it.
func (s *Scanner) reasoningOpener() (end int, closer string) {
	for _, pair := range reasoningTokens {
		if s.Starts(s.pos, pair[0]) {
			return s.pos + len(pair[0]), pair[1]
		}
	}
	if end = s.reasoningTagEnd(s.pos, "<"); end > 0 {
		return end, "</" + s.Text[s.pos+1:end]
	}
	return 0, ""
}

// reasoningCloserEnd returns the end of the tag that closes reasoning at i, or 0.
func (s *Scanner) reasoningCloserEnd(i int) int {
	for _, pair := range reasoningTokens {
		if s.Starts(i, pair[1]) {
			return i + len(pair[1])
		}
	}
	return s.reasoningTagEnd(i, "</")
}

func (s *Scanner) reasoningTagEnd(i int, opener string) int {
	if !s.Starts(i, opener) {
		return 0
	}
	end := s.nameEnd(i + len(opener))
	if s.At(end) != '>' || !slices.Contains(reasoningTags, strings.ToLower(s.Text[i+len(opener):end])) {
		return 0
	}
	return end + 1
}

// reasoningCloserIn returns the offset of a tag between start and end that closes reasoning
// and ends its line, or -1. A broken draft can run on past such a tag.
func (s *Scanner) reasoningCloserIn(start, end int) int {
	for i := start; i < end; i++ {
		if c := s.Text[i]; c != '<' && c != '[' && c != 0xE2 {
			continue
		}
		if after := s.reasoningCloserEnd(i); after > 0 && (s.At(after) == '\n' || s.At(after) == '\r') {
			return i
		}
	}
	return -1
}

// tag consumes a chat token or an XML tag.
func (s *Scanner) tag() bool {
	if c := s.At(s.pos); c != '<' && c != '[' {
		return false
	}
	for _, token := range chatTokens {
		if s.Starts(s.pos, token) {
			s.mark(rule.ChatToken, s.pos+len(token))
			return true
		}
	}
	if s.Starts(s.pos, "<![CDATA[") {
		s.mark(rule.MarkupTag, s.pos+len("<![CDATA["))
		return true
	}
	if s.At(s.pos) != '<' {
		return false
	}
	r, name := rule.MarkupTag, s.pos+1
	if s.At(name) == '/' {
		name++
	}
	if s.At(name) == '|' || s.Starts(name, "｜") {
		r = rule.ChatToken
	} else if end := s.nameEnd(name); end == name || s.At(end) != '>' && !s.attributeAt(end) {
		return false
	}
	const longestTag = 200
	for end := name; end-name < longestTag && s.Has(end) && strings.IndexByte("<\n{[", s.Text[end]) < 0; end++ {
		if s.Text[end] == '>' {
			s.opening = s.opening || r == rule.MarkupTag && name == s.pos+1
			s.mark(r, end+1)
			return true
		}
	}
	return false
}

func (s *Scanner) attributeAt(i int) bool {
	return s.At(i) == '=' || s.At(i) == ' ' && s.At(s.nameEnd(i+1)) == '='
}
