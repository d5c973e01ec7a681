package edit

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/editor"
	"github.com/seam/seam/ui/internal/phrase"
)

// reading is what a typed text comes to.
type reading struct {
	// value is the record's whole value, or nil if the text cannot be read as one.
	value json.RawMessage
	// draft is what to keep of the text, should the console end now.
	draft  string
	faults []engine.Fault
	doubts []engine.Doubt
	// aside adds to the verdict: how the text was read.
	aside paint.Line
}

// liveEditor is an editor whose text is read and kept beside the typing, so that neither delays a key.
type liveEditor struct {
	Target
	editor *editor.Editor
	// read runs off the drawing loop.
	read func(text string) reading
	// first is the text that the editor opened with.
	first string

	last       reading
	lastText   string
	lastTime   time.Time
	pausedOn   string
	fresh      bool
	inProgress *shell.Task
	// keeping orders the writes of the draft, so that a late one cannot undo the last.
	keeping sync.Mutex
}

// check reads the text and keeps it, unless that is under way or done.
func (l *liveEditor) check() {
	const longText, pause, longestUnkept = 100_000, 250 * time.Millisecond, 5 * time.Second
	text := l.editor.Text()
	l.fresh = l.fresh && text == l.lastText
	if l.fresh || l.inProgress != nil {
		return
	}
	// A long text is read when the typing pauses, which leaves the processor to the keys.
	long := len(text)+len(l.Record.Response.Text)+len(l.Record.Source) > longText
	if long && text != l.pausedOn && time.Since(l.lastTime) < longestUnkept {
		l.pausedOn = text
		l.beside(func(*shell.Task) (func(), error) {
			time.Sleep(pause)
			return func() {}, nil
		})
		return
	}
	untouched := text == l.first && l.last.draft == ""
	l.beside(func(work *shell.Task) (func(), error) {
		got := l.read(text)
		var err error
		if untouched {
			got.draft = ""
		} else {
			err = l.keep(work, l.draftOf(text, got))
		}
		return func() { l.last, l.lastText, l.lastTime, l.fresh = got, text, time.Now(), true }, err
	})
}

// beside runs a job beside the typing, and then checks what has been typed meanwhile.
func (l *liveEditor) beside(job shell.Job) {
	l.inProgress = l.Shell.Start("", func(work *shell.Task) (func(), error) {
		then, err := job(work)
		return func() {
			then()
			l.inProgress = nil
			if work.Err() == nil && l.isOpen() {
				l.check()
			}
		}, err
	})
}

func (l *liveEditor) isOpen() bool {
	open, ok := l.Shell.Dialog.(interface{ editing() *liveEditor })
	return ok && open.editing() == l
}

func (l *liveEditor) editing() *liveEditor { return l }

func (l *liveEditor) draftOf(text string, got reading) string {
	if text == l.first {
		return l.Record.Draft
	}
	return got.draft
}

func (l *liveEditor) keep(ctx context.Context, draft string) error {
	l.keeping.Lock()
	defer l.keeping.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return l.Shell.Store.SaveDraft(ctx, l.Record.Number, draft)
}

// finish stops the checks, and runs a job on the text as it now is.
func (l *liveEditor) finish(job func(work *shell.Task, text string) (func(), error)) {
	if l.inProgress != nil {
		l.inProgress.Cancel()
	}
	text := l.editor.Text()
	l.Shell.Do("Saving", func(work *shell.Task) (func(), error) { return job(work, text) })
}

// submit saves the text as the record's edit, or says why it cannot be one.
func (l *liveEditor) submit(path string) {
	l.finish(func(work *shell.Task, text string) (func(), error) {
		got := l.read(text)
		if err := l.keep(work, l.draftOf(text, got)); err != nil {
			return nil, err
		}
		if got.value != nil {
			return l.save(work, got.value, path)
		}
		return func() {
			l.last, l.lastText, l.lastTime, l.fresh = got, text, time.Now(), true
			l.Shell.Warn("Not saved: %s", got.faults[0].Message)
		}, nil
	})
}

// Keep makes the text the unfinished edit.
func (l *liveEditor) Keep(ctx context.Context) error {
	text := l.editor.Text()
	return l.keep(ctx, l.draftOf(text, l.read(text)))
}

// leave closes the editor, and keeps its text as the unfinished edit.
func (l *liveEditor) leave() {
	l.finish(func(work *shell.Task, text string) (func(), error) {
		draft := l.draftOf(text, l.read(text))
		return l.closeWith(work, draft)
	})
}

// drop closes the editor, and leaves no unfinished edit.
func (l *liveEditor) drop() {
	l.finish(func(work *shell.Task, _ string) (func(), error) { return l.closeWith(work, "") })
}

func (l *liveEditor) closeWith(ctx context.Context, draft string) (func(), error) {
	err := l.keep(ctx, draft)
	return func() {
		l.Shell.Close()
		l.Shell.Reload()
	}, err
}

// verdict says whether the text is valid, and else what is wrong with it.
func (l *liveEditor) verdict(most int) []paint.Line {
	switch {
	case l.lastTime.IsZero(), !l.fresh && l.pausedOn != "":
		return []paint.Line{paint.In(paint.Muted, "Checking…")}
	case len(l.last.faults) == 0 && len(l.last.doubts) > 0:
		return []paint.Line{DoubtLine(l.last.doubts[0]).Join("  ", l.last.aside)}
	case len(l.last.faults) == 0:
		return []paint.Line{paint.In(paint.Good|paint.Bold, "✓ Valid").Join("  ", l.last.aside)}
	}
	var lines []paint.Line
	for _, fault := range l.last.faults[:min(len(l.last.faults), most)] {
		lines = append(lines, paint.In(paint.Bad|paint.Bold, "✗ ").Join("", FaultLine(fault)))
	}
	return lines
}

// DoubtLine words a doubt with its sign and its place.
func DoubtLine(doubt engine.Doubt) paint.Line {
	return paint.In(paint.Warn|paint.Bold, "? ").Join("", FaultLine(engine.Fault{Path: doubt.Path, Message: doubt.Message}))
}

// FaultLine words a fault with its place.
func FaultLine(fault engine.Fault) paint.Line {
	if fault.Path == "" {
		return paint.In(paint.Plain, phrase.Capital(fault.Message))
	}
	return paint.In(paint.Key, fault.Path).Add(paint.Plain, ": "+fault.Message)
}
