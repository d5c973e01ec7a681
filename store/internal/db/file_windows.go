package db

import "os"

// abandon lets go of a file that bbolt cannot close.
func abandon(descriptor *os.File) {
	if descriptor != nil {
		_ = descriptor.Close()
	}
}
