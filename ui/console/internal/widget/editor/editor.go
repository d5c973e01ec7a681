// Package editor edits text in place. Bytes that the user does not touch come back exactly,
// whether they are tabs, control characters or not UTF-8 at all.
package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/textview"
)

// Editor is a text with a cursor and its own undo.
type Editor struct {
	text   string
	cursor int
	// selected means that the next thing typed replaces the whole text.
	selected     bool
	done, undone []splice
	view         *textview.View
}

// splice is one change: at an offset, removed gave way to inserted.
type splice struct {
	offset            int
	removed, inserted string
}

// NewCode returns an editor for JSON, with line numbers and colours, and its cursor at the start.
func NewCode(text string) *Editor {
	e := &Editor{text: text, view: textview.New(textview.Code(text))}
	e.MoveTo(0)
	return e
}

// New returns an editor for plain text, with its cursor at the end.
func New(text string) *Editor {
	e := &Editor{text: text, view: textview.New(textview.Doc{Text: text})}
	e.MoveTo(len(text))
	return e
}

// Text returns the text.
func (e *Editor) Text() string { return e.text }

// View returns the window on the text.
func (e *Editor) View() *textview.View { return e.view }

// DrawLine draws the text on one row, moved sideways to keep the cursor in view.
func (e *Editor) DrawLine(area paint.Area, focused bool) {
	from, style := max(0, e.cursor-area.W*utf8.UTFMax), paint.Plain
	for from < e.cursor && paint.Width(e.text[from:e.cursor]) > area.W-2 {
		_, size, _ := paint.Glyph(e.text, from)
		from += size
	}
	if e.selected && focused {
		style = paint.Reverse
	}
	x, _ := area.Text(0, 0, e.text[from:e.cursor], style)
	area.Text(x, 0, e.text[e.cursor:], style)
	if focused {
		area.Part(x, 0, max(1, paint.Width(e.text[e.cursor:e.next()])), 1).Tint(paint.Reverse)
	}
}

// SelectAll makes the next thing typed replace the text. Moving the cursor keeps it instead.
func (e *Editor) SelectAll() {
	e.selected = e.text != ""
	e.view.SetMarks(textview.Mark{End: len(e.text), Style: paint.Reverse})
}

// MoveTo puts the cursor at a byte offset.
func (e *Editor) MoveTo(offset int) {
	e.cursor, e.selected = min(max(offset, 0), len(e.text)), false
	e.view.SetMarks()
	e.view.Cursor = e.cursor
	e.view.Follow(e.cursor)
}

// SetText replaces the text, as one step of undo.
func (e *Editor) SetText(text string) { e.replace(0, len(e.text), text) }

// Insert types text at the cursor.
func (e *Editor) Insert(text string) { e.replace(e.cursor, e.cursor, text) }

func (e *Editor) replace(from, to int, text string) {
	if e.selected {
		from, to = 0, len(e.text)
	}
	if from == to && text == "" {
		return
	}
	// The clone keeps undo from holding on to every version of a long text.
	change := splice{from, strings.Clone(e.text[from:to]), text}
	e.apply(change)
	e.undone = nil
	if last := len(e.done) - 1; last >= 0 && from == to && len(text) == 1 && isWordByte(text[0]) &&
		e.done[last].offset+len(e.done[last].inserted) == from {
		e.done[last].inserted += text
		return
	}
	e.done = append(e.done, change)
}

func (e *Editor) apply(s splice) {
	e.text = e.text[:s.offset] + s.inserted + e.text[s.offset+len(s.removed):]
	e.view.Edit(e.text, s.offset)
	e.MoveTo(s.offset + len(s.inserted))
}

// revert takes back the last change of one stack, and puts its reverse on the other.
func (e *Editor) revert(from, to *[]splice) {
	if len(*from) == 0 {
		return
	}
	last := (*from)[len(*from)-1]
	reverse := splice{last.offset, last.inserted, last.removed}
	*from, *to = (*from)[:len(*from)-1], append(*to, reverse)
	e.apply(reverse)
}

// Terminals send a pasted line break as a carriage return.
var pastedBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Press acts on a key.
func (e *Editor) Press(key tea.KeyMsg) {
	if (key.Type == tea.KeyRunes || key.Type == tea.KeySpace) && !key.Alt {
		e.Insert(pastedBreaks.Replace(string(key.Runes)))
		return
	}
	if target, ok := e.motion(key.String()); ok {
		e.MoveTo(target)
		return
	}
	switch key.String() {
	case "enter", "ctrl+j":
		e.Insert("\n")
	case "tab":
		e.Insert("\t")
	case "backspace", "ctrl+h":
		e.replace(e.previous(), e.cursor, "")
	case "delete", "ctrl+d":
		e.replace(e.cursor, e.next(), "")
	case "ctrl+w", "alt+backspace":
		e.replace(e.wordStart(), e.cursor, "")
	case "ctrl+u":
		e.replace(e.lineStart(), e.cursor, "")
	case "ctrl+k":
		e.replace(e.cursor, max(e.lineEnd(), e.next()), "")
	case "ctrl+z":
		e.revert(&e.done, &e.undone)
	case "ctrl+y":
		e.revert(&e.undone, &e.done)
	}
}

func (e *Editor) motion(key string) (target int, ok bool) {
	switch key {
	case "left", "ctrl+b":
		return e.previous(), true
	case "right", "ctrl+f":
		return e.next(), true
	case "up":
		return e.view.Step(e.cursor, -1), true
	case "down":
		return e.view.Step(e.cursor, 1), true
	case "pgup":
		return e.view.Step(e.cursor, -e.view.Height()), true
	case "pgdown":
		return e.view.Step(e.cursor, e.view.Height()), true
	case "home", "ctrl+a":
		return e.lineStart(), true
	case "end", "ctrl+e":
		return e.lineEnd(), true
	case "ctrl+home", "alt+<":
		return 0, true
	case "ctrl+end", "alt+>":
		return len(e.text), true
	case "alt+left", "ctrl+left", "alt+b":
		return e.wordStart(), true
	case "alt+right", "ctrl+right", "alt+f":
		return e.wordEnd(), true
	}
	return 0, false
}

func (e *Editor) next() int {
	if e.cursor == len(e.text) {
		return e.cursor
	}
	_, size, _ := paint.Glyph(e.text, e.cursor)
	return e.cursor + size
}

// previous reads forwards to the cursor, since glyphs cannot be told apart backwards.
func (e *Editor) previous() int {
	at := max(0, e.cursor-2*paint.LongestGlyph)
	for at > 0 && at < e.cursor-1 && !utf8.RuneStart(e.text[at]) {
		at++
	}
	for at < e.cursor {
		_, size, _ := paint.Glyph(e.text, at)
		if at+size >= e.cursor {
			break
		}
		at += size
	}
	return at
}

func (e *Editor) lineStart() int { return strings.LastIndexByte(e.text[:e.cursor], '\n') + 1 }

func (e *Editor) lineEnd() int {
	line, _, _ := strings.Cut(e.text[e.cursor:], "\n")
	return e.cursor + len(line)
}

func (e *Editor) wordStart() int {
	at := e.cursor
	for _, inWord := range [...]bool{false, true} {
		for at > 0 && isWordByte(e.text[at-1]) == inWord {
			at--
		}
	}
	return at
}

func (e *Editor) wordEnd() int {
	at := e.cursor
	for _, inWord := range [...]bool{false, true} {
		for at < len(e.text) && isWordByte(e.text[at]) == inWord {
			at++
		}
	}
	return at
}

func isWordByte(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || unicode.IsDigit(rune(c)) || unicode.IsLetter(rune(c))
}
