package edit

import (
	"context"
	"os/exec"
	"syscall"
)

// editorCommand leaves the variable to cmd, since it may hold quotes and arguments. The line is
// written out because Go escapes a quote as \", which cmd does not know. With /s, cmd drops
// the outer quotes and keeps the rest as it is.
func editorCommand(ctx context.Context, program, path string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + program + ` "` + path + `""`}
	return cmd
}
