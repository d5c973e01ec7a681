//go:build unix

package db

import (
	"os"

	"golang.org/x/sys/unix"
)

// abandon lets go of a file that bbolt cannot close. Its memory map would keep it locked.
func abandon(descriptor *os.File) {
	if descriptor != nil {
		_ = unix.Flock(int(descriptor.Fd()), unix.LOCK_UN)
		_ = descriptor.Close()
	}
}
