package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// explain words the failures of the file system that a user can do something about.
func (f file) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case isFull(err):
		return fmt.Errorf("there is no room to write %s: free some disk space and run the command again; what was stored before is intact", f.name)
	case isForbidden(err):
		return fmt.Errorf("cannot use the store %s: %w", f.name, err)
	default:
		return err
	}
}

func isFull(err error) bool {
	// bbolt keeps only the text of an error from growing the file.
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		strings.HasPrefix(err.Error(), "file resize error")
}

func isForbidden(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func (f file) foreign() error {
	return fmt.Errorf("%s is not a seam store, or its start was overwritten; it was left as it is: name another with --db", f.name)
}

// damage is an ErrDamaged that says what was found.
type damage struct{ name, finding string }

func (d *damage) Error() string {
	return fmt.Sprintf("%s is damaged: %s; run seam verify to see the extent, or restore a backup", d.name, d.finding)
}

func (d *damage) Unwrap() error { return ErrDamaged }

func (f file) damaged(format string, args ...any) error {
	return &damage{f.name, fmt.Sprintf(format, args...)}
}
