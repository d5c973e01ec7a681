package edit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/ui/console/internal/shell"
)

// External edits the whole text in $VISUAL or $EDITOR. What comes back is saved if it can be
// read, and otherwise opens in the console's own editor.
func (t Target) External() {
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if program == "" {
		t.Shell.Warn("Set $VISUAL or $EDITOR to use your own editor. t edits the text here.")
		return
	}
	t.Shell.Do("Opening", func(*shell.Task) (func(), error) {
		text, _ := t.startingText("")
		// A folder, so that the editor's swap and backup files go with it.
		folder, err := safefile.NewScratch()
		if err != nil {
			return nil, fmt.Errorf("cannot make a folder for the editor: %w", err)
		}
		path := filepath.Join(folder.Path, editedName)
		if err := os.WriteFile(path, []byte(text), safefile.Private); err != nil {
			return nil, fmt.Errorf("cannot write a file for the editor: %w", errors.Join(err, folder.Remove()))
		}
		return func() {
			t.Shell.Exec(editorCommand(t.Shell.Context(), program, path), func(err error) { t.returned(program, folder, text, err) })
		}, nil
	})
}

const editedName = "response.json"

func (t Target) returned(program string, folder *safefile.Scratch, before string, failure error) {
	t.Shell.Do("Reading", func(*shell.Task) (func(), error) {
		content, err := os.ReadFile(filepath.Join(folder.Path, editedName))
		err = cmp.Or(failure, err, folder.Remove())
		if err != nil {
			return nil, fmt.Errorf("the editor %s failed, and nothing was changed: %w", program, err)
		}
		return func() {
			if strings.TrimSuffix(string(content), "\n") == strings.TrimSuffix(before, "\n") {
				t.Shell.Warn("The text is as it was.")
				return
			}
			e := t.newTextEditor(before)
			e.editor.SetText(string(content))
			e.submit("")
		}, nil
	})
}
