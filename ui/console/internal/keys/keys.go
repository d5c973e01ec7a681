// Package keys declares each key once, with its help text. The footer and the help
// screen are both drawn from here. It imports nothing of seam.
package keys

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
)

// Key is a binding, whose own help is the word or two in the footer, and its line of help.
type Key struct {
	key.Binding
	Meaning string
}

func declare(label, hint, meaning string, names ...string) Key {
	if len(names) == 0 {
		names = []string{label}
	}
	return Key{key.NewBinding(key.WithKeys(names...), key.WithHelp(label, hint)), meaning}
}

// The keys for moving.
var (
	Step   = declare("j k", "move", "down, up; or arrows, wheel", "j", "k", "down", "up")
	Ends   = declare("g G", "ends", "first, last", "g", "G", "home", "end")
	Page   = declare("^d ^u", "page", "half a page; or the page keys", "ctrl+d", "ctrl+u", "pgdown", "pgup")
	ToOpen = declare("J K", "next open", "next, previous open record", "J", "K")
	Order  = declare("b", "order", "list by risk, or by load")
	Screen = declare("[ ]", "screen", "previous, next screen", "[", "]")
	Pane   = declare("tab", "pane", "next pane", "tab", "shift+tab")
	Enter  = declare("enter", "open", "open, or confirm")
	Back   = declare("esc", "back", "back, or cancel")
)

// The keys that work on every screen.
var (
	Filter  = declare("/", "filter", "filter; tab completes")
	Undo    = declare("u", "undo", "undo your last decision")
	Redo    = declare("^r", "redo", "redo it", "ctrl+r")
	Export  = declare("w", "export", "export the approved records")
	Load    = declare("L", "load", "load a file")
	Recheck = declare("S", "schema", "choose a schema, and recheck")
	Copy    = declare("y", "copy", "copy the value or the text")
	Help    = declare("?", "help", "this help")
	Stop    = declare("^c", "stop", "stop long work, or else quit", "ctrl+c")
	Suspend = declare("^z", "suspend", "go to the shell; fg comes back", "ctrl+z")
	Quit    = declare("q", "quit", "quit; nothing is lost")
)

// The keys that decide a record, or the marked ones.
var (
	Mark    = declare("space", "mark", "mark a record", " ")
	MarkAll = declare("*", "mark all", "mark all that match, or none")
	Approve = declare("a", "approve", "approve, in spite of any doubt")
	Discard = declare("x", "discard", "discard")
	Reopen  = declare("o", "reopen", "reopen")
	Note    = declare("c", "note", "write a note")
	Retry   = declare("R", "retry", "ask a model to correct it")
)

// The keys that read and edit one record.
var (
	Next     = declare("n N", "next", "next fault, doubt, correction", "n", "N")
	View     = declare("v", "view", "next view; V goes back", "v", "V")
	Pick     = declare("1-9", "pick", "take a suggestion or choice", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	PickAll  = declare("0", "all first choices", "take each doubt's first choice")
	Edit     = declare("e", "edit", "edit the field")
	Source   = declare("p", "from source", "pick its value from the source")
	Look     = declare("⇧↑ ⇧↓", "scroll source", "scroll the source; also ⇧← ⇧→", "shift+up", "shift+down", "shift+left", "shift+right")
	Original = declare("O", "original", "open the source's file")
	Delete   = declare("d", "delete", "delete the field or saved fix")
	Add      = declare("+", "add", "add a list item or a field")
	Move     = declare("m", "move", "move or rename the field")
	Fold     = declare("h l", "fold", "fold, unfold; or ← →", "h", "l", "left", "right")
	FoldAll  = declare("z", "fold all", "unfold all, or fold all")
	Column   = declare("C", "column", "show the field in the list")
	Text     = declare("t", "text", "edit the whole text")
	External = declare("E", "editor", "edit it in $VISUAL or $EDITOR")
	SameFix  = declare("A", "same fix for all", "same fix for all")
	Setting  = declare("s", "setting", "cure the fault with a setting")
)

// The keys of the Table, Fields and Audit screens.
var (
	Across   = declare("h l", "column", "column before, after; or ← →", "h", "l", "left", "right")
	Sort     = declare("s", "sort", "sort up, down, or not at all")
	Alike    = declare("f", "filter on cell", "records with this; F without", "f", "F")
	Hide     = declare("-", "hide", "hide the column")
	Unhide   = declare("+", "unhide", "show all columns")
	OpenList = declare("z", "list", "open or close the list")
	Take     = declare("space", "take", "take the proposal", " ")
	Dismiss  = declare("x", "drop", "drop the proposal")
	TakeSure = declare("A", "take all sure", "take all the sure proposals")
	Remove   = declare("d", "remove", "remove an expectation")
	Right    = declare("space", "right", "every value is true", " ")
	Wrong    = declare("f", "false here", "this field is false; F any", "f", "F")
)

// The keys of dialogs and editors, where letters may be text.
var (
	Remember = declare("r", "remember", "remember a fix for later batches")
	Yes      = declare("y", "yes", "confirm")
	No       = declare("n", "no", "cancel")
	Arrows   = declare("↑ ↓", "choose", "choose", "up", "down")
	Sideways = declare("← →", "move", "the value before, after", "left", "right")
	Stretch  = declare("⇧← ⇧→", "stretch", "a word less, more; or ^b ^f", "shift+left", "shift+right", "ctrl+b", "ctrl+f")
	Complete = declare("tab", "complete", "complete", "tab", "shift+tab")
	Save     = declare("^s", "save", "save the whole text", "ctrl+s")
	Drop     = declare("^x", "drop edit", "drop the unfinished edit", "ctrl+x")
	ToFault  = declare("^g", "go to fault", "go to the fault", "ctrl+g")
	typing   = declare("^z ^y", "undo typing", "undo, redo typing", "ctrl+z", "ctrl+y")
)

// Group is keys under one heading of the help.
type Group struct {
	Title string
	Keys  []Key
}

// Groups returns the help.
func Groups() []Group {
	return []Group{
		{"Move", []Key{Step, Ends, Page, ToOpen, Order, Screen, Pane, Enter, Back}},
		{"Everywhere", []Key{Filter, Undo, Redo, Export, Load, Recheck, Copy, Help, Stop, Suspend, Quit}},
		{"A record, or the marked ones", []Key{Mark, MarkAll, Approve, Discard, Reopen, Note, Retry}},
		{"A record", []Key{Next, View, Fold, FoldAll, Column, Pick, PickAll, Edit, Source, Look, Original, Delete, Add, Move, Text, External, SameFix, Setting}},
		{"While picking from the source", []Key{Sideways, Stretch}},
		{"Table", []Key{Across, Sort, Alike, Hide, Unhide, OpenList}},
		{"Fields", []Key{Take, Dismiss, TakeSure, Remove}},
		{"Audit", []Key{Right, Wrong}},
		{"While typing", []Key{Save, Drop, ToFault, typing}},
	}
}

// Action is a key and what it does here and now.
type Action struct {
	Key
	// Do gets the name of the key that was pressed.
	Do func(pressed string)
	// Hinted puts it in the footer.
	Hinted bool
}

// Does returns the action of calling do.
func (k Key) Does(do func()) Action { return k.Passes(func(string) { do() }) }

// Passes returns the action of calling do with the name of the key that was pressed.
func (k Key) Passes(do func(pressed string)) Action { return Action{Key: k, Do: do} }

// Hint puts the action in the footer.
func (a Action) Hint() Action { return a.HintIf(true) }

// HintIf puts the action in the footer where it is of use.
func (a Action) HintIf(useful bool) Action {
	a.Hinted = useful
	return a
}

// As puts the action in the footer, under words that fit the moment.
func (a Action) As(hint string) Action {
	a.SetHelp(a.Help().Key, hint)
	return a.Hint()
}

// Without returns actions, less those of some keys.
func Without(actions []Action, keys ...Key) []Action {
	return slices.DeleteFunc(actions, func(action Action) bool {
		return slices.ContainsFunc(keys, func(k Key) bool { return k.Meaning == action.Meaning })
	})
}

// Direction returns -1 for the backward one of a pair of keys, and 1 for the other.
func Direction(pressed string) int {
	switch pressed {
	case "k", "up", "g", "home", "ctrl+u", "pgup", "[", "shift+tab", "N", "V", "K", "h", "left", "shift+left", "shift+up", "ctrl+b":
		return -1
	}
	return 1
}

// Cycle returns the index after one among count, or before it for a backward key, going round the ends.
func Cycle(pressed string, index, count int) int { return (index + Direction(pressed) + count) % count }

// Digit returns the index that one of Pick's keys stands for.
func Digit(pressed string) int { return int(pressed[0] - '1') }

// Digits is how many keys Pick has.
const Digits = 9

// far is more rows than any list or text has.
const far = 1 << 30

// Moves returns the actions of the keys that move through rows, of which height are in view.
func Moves(height int, move func(rows int)) []Action {
	return []Action{
		Step.Passes(func(pressed string) { move(Direction(pressed)) }),
		Ends.Passes(func(pressed string) { move(Direction(pressed) * far) }),
		Page.Passes(func(pressed string) {
			rows := height
			if pressed == "ctrl+d" || pressed == "ctrl+u" {
				rows /= 2
			}
			move(Direction(pressed) * max(1, rows))
		}),
	}
}
