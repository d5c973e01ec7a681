package find

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/rule"
)

// speaker is whose turn a chat token opens.
type speaker uint8

const (
	nobody speaker = iota
	model
	// other is the user, the system or a tool.
	other
)

var speakers = map[string]speaker{
	"assistant": model, "model": model, "chatbot_token": model, "/inst": model,
	"user": other, "human": other, "system": other, "developer": other, "tool": other, "observation": other, "ipython": other,
	"user_token": other, "system_token": other, "inst": other,
}

// speakerOf returns whose turn the token from start to end opens, as <|user|> and <|im_start|>user do,
// and the end of the name that follows it.
func (s *Scanner) speakerOf(start, end int) (speaker, int) {
	if who := speakers[strings.ToLower(strings.Trim(s.Text[start:end], "<>[]|｜"))]; who != nobody {
		return who, end
	}
	nameEnd := s.nameEnd(end)
	name := strings.TrimSuffix(s.Text[end:nameEnd], ":")
	who := speakers[strings.ToLower(name)]
	standsAlone := end+len(name) < nameEnd || strings.IndexByte("\r\n<", s.At(nameEnd)) >= 0
	if who == model || who == other && standsAlone {
		return who, nameEnd
	}
	return nobody, end
}

// chatToken consumes the token that ends at end. If that opens another's turn, the turn goes with it.
func (s *Scanner) chatToken(end int) {
	who, end := s.speakerOf(s.pos, end)
	if who != other {
		s.mark(rule.ChatToken, end)
		return
	}
	for ; s.Has(end) && !s.Exhausted(); end++ {
		if r, tokenEnd := s.tagAt(end); r == rule.ChatToken {
			if who, _ := s.speakerOf(end, tokenEnd); who == model {
				break
			}
		}
	}
	s.mark(rule.EchoedPrompt, end)
	s.fenced, s.opening = false, true
}

// otherTurn returns the offset of a user's turn which shows that the answer is not the model's reply
// to the real question, or -1. The model may have made up a next question and answered that, or have
// echoed a prompt whose examples are turns.
func (a *Answer) otherTurn() int {
	var turns []int
	for _, m := range a.Marks {
		if m.Rule == rule.EchoedPrompt {
			turns = append(turns, m.Start)
		}
	}
	if len(turns) == 0 && a.hasProse() {
		return a.labelledTurn()
	}
	for i, turn := range turns {
		followsReply := i > 0 || len(a.before) > 0 && a.before[0].start < turn
		isPrompt := turns[0] < a.Start
		if followsReply && isPrompt && (turn < a.Start || a.repliesAfter(turn)) {
			return turn
		}
	}
	return -1
}

func (a *Answer) repliesAfter(turn int) bool {
	return len(a.after) > 0 && a.after[len(a.after)-1].start > turn
}

// speakerLabels start the turns of a transcript in plain text.
var speakerLabels = [...][]string{
	model: {"assistant", "ai", "response", "bot", "model", "助手", "asistente", "assistent"},
	other: {"user", "human", "system", "instruction", "用户", "usuario", "benutzer", "utilisateur"},
}

// labelOf returns whose turn a line starts: "User: hello", "### Response:" or "assistant" alone.
func labelOf(line string) speaker {
	start := 0
	for start < len(line) && (line[start] == '#' || line[start] == '*' || line[start] == ' ') {
		start++
	}
	end := start
	for end < len(line) && line[end] > '*' && line[end] != ':' && line[end] != "："[0] {
		end++
	}
	if end == start || end < len(line) && line[end] == ' ' {
		return nobody
	}
	for who, labels := range speakerLabels {
		if slices.ContainsFunc(labels, func(label string) bool { return len(label) == end-start && strings.EqualFold(label, line[start:end]) }) {
			return speaker(who)
		}
	}
	return nobody
}

// labelledTurn is otherTurn for a transcript in plain text, which takes a label of each speaker.
func (a *Answer) labelledTurn() int {
	question, replies, followsReply := -1, false, false
	for _, prose := range a.before {
		offset := prose.start
		for line := range strings.Lines(prose.text) {
			switch labelOf(line) {
			case other:
				isOpening := question < 0 && offset == a.before[0].start || question >= 0 && !replies
				question, replies, followsReply = offset, false, followsReply || !isOpening
			case model:
				replies = true
			}
			offset += len(line)
		}
	}
	if question < 0 || followsReply && replies {
		return question
	}
	for _, prose := range a.after {
		for line := range strings.Lines(prose.text) {
			if labelOf(line) == model {
				return question
			}
		}
	}
	return -1
}
