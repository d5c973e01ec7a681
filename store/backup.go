package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

// Backup copies the store at path, which may be in use, to a new file, and returns its size.
// It takes a path, as it also saves a store that Open refuses for a damaged header.
func Backup(ctx context.Context, path, destination string) (size int64, err error) {
	if _, err := os.Lstat(destination); err == nil {
		return 0, fmt.Errorf("%s exists, and a backup replaces nothing: name a new file", destination)
	}
	source := newFile(path)
	err = source.open(ctx, salvaging, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			size = tx.Size()
			return source.run(tx, func(*txn) error { return writeCopy(tx, destination) })
		})
	})
	return size, err
}

// writeCopy makes the copy appear whole or not at all.
func writeCopy(tx *bolt.Tx, destination string) error {
	partial, err := os.CreateTemp(filepath.Dir(destination), "."+filepath.Base(destination)+"-*")
	if err == nil {
		_, err = tx.WriteTo(partial)
		if err = errors.Join(err, partial.Sync(), partial.Close()); err == nil {
			err = renameDurably(partial.Name(), destination)
		}
		if err != nil {
			_ = os.Remove(partial.Name()) // the error that matters is the one above
		}
	}
	if err != nil && isFull(err) {
		return fmt.Errorf("there is no room to write %s: free some disk space, or name a file on another disk", destination)
	}
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		// Without its cause, it is not taken for a failure of the store's own file.
		return fmt.Errorf("cannot write %s: %s", destination, pathError.Err.Error())
	}
	return err
}
