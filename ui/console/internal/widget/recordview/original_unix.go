//go:build unix

package recordview

import "syscall"

// detached keeps a viewer off the console's terminal, and lets it outlive that.
var detached = &syscall.SysProcAttr{Setsid: true}
