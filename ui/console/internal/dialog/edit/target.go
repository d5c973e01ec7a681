// Package edit changes a record's value: one field, the whole text, or in the user's own
// editor. What is typed is validated and kept as it is typed. It imports no screen.
package edit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/sourceview"
)

// Target is the record being edited, as the reviewer saw it.
type Target struct {
	Shell  *shell.Shell
	Record *store.Record
	Engine *engine.Engine
	// Value is the record's value, or nil if nothing was read. It is never changed.
	Value *tree.Node
	// Source is nil if the record has none.
	Source *sourceview.View
	// Saved is called with the new value once it is in the store, and the path that changed.
	Saved func(value json.RawMessage, path string)
}

// sourceKeys returns the keys that scroll the source while a dialog is open, with any more that it has free.
func (t Target) sourceKeys(more ...string) []keys.Action {
	if t.Source == nil {
		return nil
	}
	look := t.Source.Look().Hint()
	look.SetKeys(append(more, look.Keys()...)...)
	return []keys.Action{look}
}

// Set saves the record with a new value at a path, or with none there if value is nil.
func (t Target) Set(path string, value json.RawMessage) {
	t.Shell.Do("Saving", func(work *shell.Task) (func(), error) {
		whole, err := t.with(path, value)
		if err != nil {
			return nil, err
		}
		return t.save(work, whole.JSON(), path)
	})
}

func (t Target) with(path string, value json.RawMessage) (*tree.Node, error) {
	var whole tree.Node
	if t.Value != nil && path != "" {
		whole = t.Value.Clone()
	}
	if value == nil {
		return &whole, whole.Delete(path)
	}
	node, err := engine.Parse(string(value))
	if err != nil {
		return nil, err
	}
	return &whole, whole.Set(path, node)
}

// save makes value the record's edit. If someone else has changed the record, the user is
// told and shown it; what was typed is still there as the unfinished edit.
func (t Target) save(ctx context.Context, value json.RawMessage, path string) (func(), error) {
	if len(t.Record.Faults) == 0 && bytes.Equal(value, t.Record.Value()) {
		return t.unchanged(ctx)
	}
	_, err := review.Decide(ctx, t.Shell.Store, store.Only(t.Record), review.Edit(string(value)))
	if err != nil && !errors.As(err, new(*store.ConflictError)) {
		return nil, err
	}
	return func() {
		t.Shell.Close()
		if err == nil {
			t.Saved(value, path)
		}
		t.Shell.Reload()
	}, err
}

// unchanged ends an edit that leaves the value as it was. Saving that would reopen an approved
// record, or pass a cut-off one as valid.
func (t Target) unchanged(ctx context.Context) (func(), error) {
	return func() {
		t.Shell.Close()
		t.Shell.Say("Nothing changed.")
		t.Shell.Reload()
	}, t.Shell.Store.SaveDraft(ctx, t.Record.Number, "")
}
