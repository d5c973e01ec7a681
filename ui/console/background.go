package console

import (
	"os"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/ui/console/internal/paint"
)

// backgroundQuery learns the terminal's background without waiting for it. Lip Gloss's own
// query stalls for seconds where there is no answer, swallows keys typed ahead, and takes
// tmux to be dark. The answer comes as keys: alt+], its text, and a terminator.
type backgroundQuery struct {
	theme            *paint.Theme
	asked, answering bool
	answer           string
}

// ask sends the query, unless SEAM_THEME settles it. Windows would hand the answer over as
// separate keys, which could not be told from typing.
func (q *backgroundQuery) ask() {
	if chosen, ok := map[string]paint.Background{"dark": paint.Dark, "light": paint.Light}[os.Getenv("SEAM_THEME")]; ok {
		q.theme.SetBackground(chosen)
	} else if q.theme.Colour() && runtime.GOOS != "windows" {
		_, err := os.Stdout.WriteString(ansi.RequestBackgroundColor)
		q.asked = err == nil
	}
}

// takes reports whether a key is part of the answer.
func (q *backgroundQuery) takes(msg tea.KeyMsg) bool {
	switch {
	case !q.answering:
		q.answering = q.asked && msg.String() == "alt+]"
		return q.answering
	case msg.Type == tea.KeyRunes && !msg.Alt:
		q.answer += string(msg.Runes)
		return true
	}
	q.asked, q.answering = false, false
	if colour := ansi.XParseColor(strings.TrimPrefix(q.answer, "11;")); colour != nil {
		background := paint.Dark
		r, g, b, full := colour.RGBA()
		brightness := (3*r + 6*g + b) / 10 // the eye sees green best, and blue least
		if brightness > full/2 {
			background = paint.Light
		}
		q.theme.SetBackground(background)
	}
	return true
}
