package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/internal/syntax"
	"github.com/seam/seam/engine/rule"
)

// isReasoningTag reports whether models, or their prompts, put reasoning in an XML tag of that name.
func isReasoningTag(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"think", "thought", "reasoning", "scratch", "reflection", "monologue"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// mixedTags hold reasoning where more text follows them, and else the answer.
var mixedTags = []string{"analysis", "reason", "plan", "draft"}

// reasoningTokens are the chat templates' own ways to open and close reasoning.
var reasoningTokens = [][2]string{
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|START_THINKING|>", "<|END_THINKING|>"},
	{"<|channel|>analysis", harmonyAnswer},
	{"<|channel>thought", "<channel|>"},
	{"<|think|>", "<|/think|>"},
	{"<思考>", "</思考>"},
	{"<<SYS>>", "<</SYS>>"},
	{"<unused94>", "<unused95>"},
}

const harmonyAnswer = "<|channel|>final"

var chatTokens = []string{
	"<s>", "</s>", "<bos>", "<eos>", "<pad>", "<start_of_turn>", "<end_of_turn>", "[INST]", "[/INST]", "[TOOL_CALLS]", "[ARGS]",
}

// mayStartTag is a quick test for a tag or a token at i.
func (s *Scanner) mayStartTag(i int) bool {
	if c := s.At(i); c != '[' {
		return c == '<' || c == syntax.LeadOfSymbols
	}
	next := s.At(i + 1)
	return next == '/' || runs.IsUpper(next)
}

// reasoning consumes a reasoning block, or the lone closing tag of one that the prompt opened.
func (s *Scanner) reasoning() (lone, found bool) {
	if !s.mayStartTag(s.pos) {
		return false, false
	}
	if end := s.reasoningCloserEnd(s.pos); end > 0 && (!s.mayBeInString(s.pos) || s.endsReasoning(end)) {
		s.Marks, s.pos, s.fenced, s.opening = s.Marks[:0], 0, false, true
		s.mark(rule.ReasoningBlock, end)
		return true, true
	}
	inside, end := s.reasoningBlock()
	switch {
	case inside == 0, end < 0 && s.At(inside) == ' ' && !s.startsLine(s.pos): // a tag that prose mentions
		return false, false
	case end < 0:
		s.OpenReasoning, end = inside, len(s.Text)
	}
	s.mark(rule.ReasoningBlock, end)
	return false, true
}

// reasoningBlock returns the end of the tag that opens reasoning at s.pos, or 0, and the end
// of the one that closes it, or -1.
func (s *Scanner) reasoningBlock() (inside, end int) {
	for _, pair := range reasoningTokens {
		if opener, closer := pair[0], pair[1]; s.Starts(s.pos, opener) {
			if closer == harmonyAnswer {
				closer = "<|channel|>" // a tool call comes in another channel
			}
			inside = s.pos + len(opener)
			return inside, s.After(inside, closer)
		}
	}
	nameEnd := s.nameEnd(s.pos + 1)
	name := s.Text[s.pos+1 : nameEnd]
	isMixed := slices.Contains(mixedTags, strings.ToLower(name))
	if s.At(s.pos) != '<' || name == "" {
		return 0, 0
	}
	// Chat programs fold reasoning away in <details type="reasoning">, or under a summary that says so.
	inside = s.tagEnd(s.pos + 1)
	label := name
	if name == "details" {
		label = s.Text[s.pos:max(inside, s.pos)]
		if summary := s.SkipSpace(inside); s.Starts(summary, "<summary>") {
			label += s.Text[summary:min(s.LineEnd(summary), summary+longestLabel*2)]
		}
	}
	isTag := inside == nameEnd+1 || inside > 0 && s.attributeAt(nameEnd)
	if !isTag || !isMixed && !isReasoningTag(label) {
		return 0, 0
	}
	for end = s.After(nameEnd, "</"); end >= 0; end = s.After(end, "</") {
		if closerEnd := s.nameEnd(end); s.At(closerEnd) == '>' && strings.EqualFold(s.Text[end:closerEnd], name) {
			end = closerEnd + 1
			break
		}
	}
	if isMixed && (end < 0 || s.AtEnd(s.SkipSpace(end)) && !s.Starts(s.SkipSpace(end), "```")) {
		return 0, 0
	}
	return inside, end
}

// reasoningLabels open and close reasoning in Ollama's command line, some chat programs, and
// models such as Granite, or gpt-oss once its special tokens are stripped.
var reasoningLabels = [][2]string{
	{"Thinking...", "...done thinking."}, {"```thinking", "\n```"}, {"Here is my thought process:", "Here is my response:"},
	{"## Thinking", "## Final Response"}, {"Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"},
	{"analysis", "assistantfinal"}, {"analysis", "assistantcommentary"},
}

// labelledReasoning consumes reasoning that opens the text under a label.
func (s *Scanner) labelledReasoning() bool {
	if !s.opening {
		return false
	}
	for _, pair := range reasoningLabels {
		if s.Starts(s.pos, pair[0]) {
			if end := s.After(s.pos+len(pair[0]), pair[1]); end >= 0 {
				s.mark(rule.ReasoningBlock, end)
				return true
			}
		}
	}
	return false
}

// reasoningCloserEnd returns the end of the tag that closes reasoning at i, or 0.
func (s *Scanner) reasoningCloserEnd(i int) int {
	for _, pair := range reasoningTokens {
		if s.Starts(i, pair[1]) {
			return i + len(pair[1])
		}
	}
	if !s.Starts(i, "</") {
		return 0
	}
	end := s.nameEnd(i + len("</"))
	if s.At(end) != '>' || !isReasoningTag(s.Text[i+len("</"):end]) {
		return 0
	}
	return end + 1
}

// reasoningCloserIn returns the offset of a tag between start and end that closes reasoning
// and ends its line or has an object after it, or -1. A broken draft can run on past such a tag.
func (s *Scanner) reasoningCloserIn(start, end int) int {
	for i := signStarts.Next(s.Text[:end], start); i < end; i = signStarts.Next(s.Text[:end], i+1) {
		if !s.mayStartTag(i) {
			continue
		}
		if after := s.reasoningCloserEnd(i); after > 0 && s.endsReasoning(after) {
			return i
		}
	}
	return -1
}

// mayBeInString reports whether a quote or a bracket is still open on the line at i, so that
// a tag there can be part of a string that was misread.
func (s *Scanner) mayBeInString(i int) bool {
	line := s.LineBefore(i)
	return strings.HasSuffix(line, `"`) || strings.Count(line, "{")+strings.Count(line, "[") > strings.Count(line, "}")+strings.Count(line, "]") ||
		strings.Count(line, `"`)%2 == 1
}

func (s *Scanner) endsReasoning(tagEnd int) bool {
	return s.At(tagEnd) == '\n' || s.At(tagEnd) == '\r' || s.Starts(tagEnd, `{"`)
}

// tag consumes a chat token or an XML tag.
func (s *Scanner) tag() bool {
	r, end := s.tagAt(s.pos)
	switch r {
	case "":
		return false
	case rule.ChatToken:
		s.chatToken(end)
	default:
		s.opening = s.opening || r == rule.MarkupTag && s.At(s.pos+1) != '/'
		s.mark(r, end)
	}
	return true
}

// tagAt returns the rule and the end of the token, tag or comment at i. The rule is empty where there is none.
func (s *Scanner) tagAt(i int) (rule.ID, int) {
	if !s.mayStartTag(i) {
		return "", 0
	}
	for _, token := range chatTokens {
		if s.Starts(i, token) {
			return rule.ChatToken, i + len(token)
		}
	}
	switch {
	case s.Starts(i, "<![CDATA["):
		return rule.MarkupTag, i + len("<![CDATA[")
	case s.At(i) != '<':
		return "", 0
	case s.Starts(i, "<!--"):
		if end := s.After(i, "-->"); end >= 0 {
			return rule.Comment, end
		}
		return "", 0
	}
	r, name := rule.MarkupTag, i+1
	if s.At(name) == '/' {
		name++
	}
	if end := s.nameEnd(name); s.At(name) == '|' || s.Starts(name, "｜") || end > name && s.Starts(end, "|>") {
		r = rule.ChatToken
	} else if end == name || s.At(end) != '>' && !s.attributeAt(end) {
		return "", 0
	}
	if end := s.tagEnd(name); end > 0 {
		return r, end
	}
	return "", 0
}

// tagEnd returns the offset after the > that closes a tag whose name starts at i, or 0.
func (s *Scanner) tagEnd(i int) int {
	const longestTag = 200
	for end := i; end-i < longestTag && s.Has(end) && strings.IndexByte("<\n{[", s.Text[end]) < 0; end++ {
		if s.Text[end] == '>' {
			return end + 1
		}
	}
	return 0
}

// falseStart consumes the {" with which a model begins, or a prompt makes it begin, before it starts
// again.
func (s *Scanner) falseStart() bool {
	if !s.opening || s.At(s.pos) != '{' || s.At(s.SkipSpace(s.pos+1)) != '"' {
		return false
	}
	again := s.SkipSpace(s.nameEnd(s.SkipSpace(s.pos+1) + 1))
	if !s.Starts(again, `{"`) || s.nameEnd(again+len(`{"`)) == again+len(`{"`) || !s.QuotedKeyAt(again+1) {
		return false
	}
	s.mark(rule.FalseStart, again)
	return true
}

// closeFalseStart consumes the "} after an answer that followed a false start.
func (s *Scanner) closeFalseStart(c *Candidate) {
	last := len(s.Marks) - 1
	if last >= 0 && s.Marks[last].Rule == rule.FalseStart && s.Marks[last].End == c.Start && s.Starts(s.pos, `"}`) {
		s.mark(rule.FalseStart, s.pos+len(`"}`))
	}
}

func (s *Scanner) attributeAt(i int) bool {
	return s.At(i) == '=' || s.At(i) == ' ' && s.At(s.nameEnd(i+1)) == '='
}
