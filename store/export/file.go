package export

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile writes a temporary file beside path, and renames it once it is safely on disk.
func replaceFile(path string, write func(io.Writer) error) error {
	err := writeBeside(path, write)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Op != "read" && filepath.Ext(pathError.Path) == temporaryExtension {
		return fmt.Errorf("cannot write %s: %w", path, pathError.Err)
	}
	return err
}

const temporaryExtension = ".partial"

func writeBeside(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return fmt.Errorf("%s is a folder; name a file", path)
	case !old.Mode().IsRegular() || path == "/dev/stdout":
		return writeThrough(path, write)
	default:
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".seam-"+rand.Text()+temporaryExtension)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}

// writeThrough writes to a device or a named pipe, which a rename would destroy.
func writeThrough(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
