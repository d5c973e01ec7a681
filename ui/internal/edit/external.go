package edit

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/seam/seam/ui/internal/shell"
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
		path, err := writeTemporary(text)
		if err != nil {
			return nil, fmt.Errorf("cannot write a file for the editor: %w", err)
		}
		return func() {
			t.Shell.Exec(editorCommand(program, path), func(err error) { t.returned(program, path, text, err) })
		}, nil
	})
}

func writeTemporary(text string) (string, error) {
	file, err := os.CreateTemp("", "seam-*.json")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return file.Name(), cmp.Or(err, file.Close())
}

// editorCommand leaves the variable to the shell, as git does, since it may hold arguments.
func editorCommand(program, path string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", append(append([]string{"/c"}, strings.Fields(program)...), path)...)
	}
	return exec.Command("sh", "-c", program+` "$1"`, "sh", path)
}

func (t Target) returned(program, path, before string, failure error) {
	t.Shell.Do("Reading", func(*shell.Task) (func(), error) {
		content, err := os.ReadFile(path)
		if err = cmp.Or(failure, err, os.Remove(path)); err != nil {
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
