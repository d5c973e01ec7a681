//go:build unix

package edit

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// editorCommand leaves the variable to the shell, as git does, since it may hold arguments.
// If the console must end first, the editor is told that its terminal has gone.
func editorCommand(ctx context.Context, program, path string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", program+` "$1"`, "sh", path)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGHUP) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}
