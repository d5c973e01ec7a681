//go:build unix

package console

import "golang.org/x/sys/unix"

// hasJobControl reports whether a shell has made the program a job of its own. Otherwise the
// system ignores the signal to stop, and Bubble Tea waits for ever to be continued.
func hasJobControl() bool {
	session, sessionErr := unix.Getsid(0)
	group, groupErr := unix.Getpgid(0)
	return sessionErr == nil && groupErr == nil && session != group
}
