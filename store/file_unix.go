//go:build unix

package store

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// abandon lets go of a file that bbolt cannot close. Its memory map would keep it locked.
func abandon(descriptor *os.File) {
	if descriptor != nil {
		_ = unix.Flock(int(descriptor.Fd()), unix.LOCK_UN)
		_ = descriptor.Close()
	}
}

// renameDurably renames a file, and sees that the new name survives a power cut.
func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = folder.Sync() // not every file system can sync a folder
		_ = folder.Close()
	}
	return nil
}
