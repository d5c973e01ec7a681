package reask

import (
	"errors"
	"slices"
	"strings"

	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/schema"
)

// Message is one turn of a conversation. Its role is reply.System, reply.User or reply.Assistant.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Question is what one call sends.
type Question struct {
	// Messages end with the user's.
	Messages []Message
	// Schema is what the answer should fit, or nil.
	Schema *schema.Schema
}

// NewQuestion returns a question of one message.
func NewQuestion(s *schema.Schema, prompt string) Question {
	return Question{[]Message{{reply.User, prompt}}, s}
}

// String gives the text of a lone message, or of each under its role.
func (q Question) String() string {
	if len(q.Messages) == 1 {
		return q.Messages[0].Content
	}
	texts := make([]string, len(q.Messages))
	for i, m := range q.Messages {
		texts[i] = "[" + m.Role + "]\n" + m.Content
	}
	return strings.Join(texts, "\n\n")
}

// The reasons for not asking afresh, beside ErrTooLong.
var (
	ErrNoSource   = errors.New("there is no source to send")
	ErrNoSchema   = errors.New("there is neither a schema nor a request to say what is wanted")
	ErrAttachment = errors.New("the request had an image or a file, which is not stored")
)

// Afresh returns the question that gets an independent answer for a source. If the source is the prompt of a request,
// and turns are those of that request, it is the request again. It never holds the earlier answer.
func Afresh(s *schema.Schema, source string, turns []reply.Turn, earlier string) (Question, error) {
	switch {
	case strings.TrimSpace(source) == "":
		return Question{}, ErrNoSource
	case len(source) > maxPromptBytes:
		return Question{}, ErrTooLong
	case slices.ContainsFunc(turns, func(t reply.Turn) bool { return t.Role == reply.Attachment }):
		return Question{}, ErrAttachment
	}
	q := Question{restore(source, turns, earlier), s}
	switch {
	case len(q.Messages) == 0 && s == nil:
		return q, ErrNoSchema
	case len(q.Messages) == 0:
		return NewQuestion(s, writePrompt(extraction, s, block{"source", source})), nil
	case s != nil && !namesFields(q.String(), s):
		// The request gave its schema as a tool or a format, and only its text is stored.
		q.Messages[len(q.Messages)-1].Content += "\n\n" + writePrompt(conforming, s)
	}
	return q, nil
}

// restore returns a request's messages, but for any of the model's that holds the earlier answer.
// It returns none unless they end with the user's.
func restore(prompt string, turns []reply.Turn, earlier string) (messages []Message) {
	earlier = strings.TrimSpace(earlier)
	for _, turn := range turns {
		text, last := turn.Text, len(messages)-1
		if turn.Role != reply.Assistant {
			size := min(turn.Size, len(prompt))
			text, prompt = prompt[:size], strings.TrimPrefix(prompt[size:], reply.BetweenTurns)
		}
		switch {
		case turn.Role == reply.Assistant && earlier != "" && strings.Contains(text, earlier):
		case last >= 0 && messages[last].Role == turn.Role:
			messages[last].Content += reply.BetweenTurns + text
		default:
			messages = append(messages, Message{turn.Role, text})
		}
	}
	if len(messages) == 0 || messages[len(messages)-1].Role != reply.User {
		return nil
	}
	return messages
}

// namesFields reports whether text has the name of each of a schema's fields.
func namesFields(text string, s *schema.Schema) bool {
	return !slices.ContainsFunc(schema.Fields(s.Root()).List(), func(field *schema.Field) bool {
		return !strings.Contains(text, field.Path.LastKey())
	})
}
