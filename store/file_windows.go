package store

import "os"

// abandon lets go of a file that bbolt cannot close.
func abandon(descriptor *os.File) {
	if descriptor != nil {
		_ = descriptor.Close()
	}
}

func renameDurably(from, to string) error { return os.Rename(from, to) }
