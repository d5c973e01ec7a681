package editor_test

import (
	"math/rand/v2"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/ui/console/internal/widget/editor"
)

const awkward = " a\tb\r\n\x00\x1b\xff\ufffd 株👩\u200d💻e\u0301\nend"

var (
	motions = []tea.KeyMsg{
		{Type: tea.KeyLeft}, {Type: tea.KeyRight}, {Type: tea.KeyUp}, {Type: tea.KeyDown}, {Type: tea.KeyHome}, {Type: tea.KeyEnd},
		{Type: tea.KeyPgUp}, {Type: tea.KeyPgDown}, {Type: tea.KeyLeft, Alt: true}, {Type: tea.KeyRight, Alt: true},
	}
	changes = []tea.KeyMsg{
		typed("x"), typed("語"), {Type: tea.KeyEnter}, {Type: tea.KeyBackspace}, {Type: tea.KeyDelete},
		{Type: tea.KeyCtrlW}, {Type: tea.KeyCtrlU}, {Type: tea.KeyCtrlK},
	}
)

func typed(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)} }

func TestPress(t *testing.T) {
	left, backspace, del := tea.KeyMsg{Type: tea.KeyLeft}, tea.KeyMsg{Type: tea.KeyBackspace}, tea.KeyMsg{Type: tea.KeyDelete}
	for _, c := range []struct {
		name, text string
		keys       []tea.KeyMsg
		want       string
	}{
		{"untouched bytes stay", awkward, []tea.KeyMsg{left, typed("!")}, awkward[:len(awkward)-1] + "!d"},
		{"a glyph goes whole", "a👩\u200d💻e\u0301", []tea.KeyMsg{backspace, backspace}, "a"},
		{"a bad byte goes alone", "a\xff\xfe", []tea.KeyMsg{backspace}, "a\xff"},
		{"delete keeps the line break", "ab\ncd", []tea.KeyMsg{left, left, left, left, del}, "a\ncd"},
		{"word left at the start", " ", []tea.KeyMsg{{Type: tea.KeyLeft, Alt: true}, {Type: tea.KeyLeft, Alt: true}, typed("x")}, "x "},
		{"up keeps the column", "株式\nab", []tea.KeyMsg{{Type: tea.KeyUp}, typed("|")}, "株|式\nab"},
		{"a paste has line feeds", "", []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune("a\rb\r\nc"), Paste: true}}, "a\nb\nc"},
		{"undo and redo", "", []tea.KeyMsg{typed("a"), typed("b"), {Type: tea.KeyCtrlZ}, {Type: tea.KeyCtrlY}}, "ab"},
	} {
		e := editor.New(c.text)
		for _, key := range c.keys {
			e.Press(key)
		}
		if e.Text() != c.want {
			t.Errorf("%s: got %q, want %q", c.name, e.Text(), c.want)
		}
	}
}

func TestSelectAll_TypingReplacesAndMovingKeeps(t *testing.T) {
	for want, keys := range map[string][]tea.KeyMsg{"x": {typed("x")}, "oldx": {{Type: tea.KeyEnd}, typed("x")}} {
		e := editor.New("old")
		e.SelectAll()
		for _, key := range keys {
			e.Press(key)
		}
		if e.Text() != want {
			t.Errorf("got %q, want %q", e.Text(), want)
		}
	}
}

func TestUndo_GivesBackEveryByte(t *testing.T) {
	const presses = 30
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		e := editor.NewCode(awkward)
		for range presses {
			before := e.Text()
			e.Press(motions[random.IntN(len(motions))])
			if e.Text() != before {
				t.Fatalf("moving changed %q to %q", before, e.Text())
			}
			e.Press(changes[random.IntN(len(changes))])
		}
		for range presses {
			e.Press(tea.KeyMsg{Type: tea.KeyCtrlZ})
		}
		if e.Text() != awkward {
			t.Fatalf("undone to %q", e.Text())
		}
	}
}
