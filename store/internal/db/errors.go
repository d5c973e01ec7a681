package db

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/seam/seam/schemas/safefile"
)

// explain words the failures of the file system that a user can do something about.
func (f File) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case isFull(err):
		return fmt.Errorf("there is no room to write %s: free some disk space and run the command again; what was stored before is intact", f.Name)
	case isForbidden(err):
		return fmt.Errorf("cannot use the store %s: %w", f.Name, err)
	default:
		return err
	}
}

func isFull(err error) bool {
	// bbolt keeps only the text of an error from growing the file.
	return safefile.IsFull(err) || strings.HasPrefix(err.Error(), "file resize error")
}

func isForbidden(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func (f File) foreign() error {
	return fmt.Errorf("%s is not a seam store, or its start was overwritten; it was left as it is: name another with --db", f.Name)
}

// Damage is an ErrDamaged that says what was found.
type Damage struct{ name, Finding string }

func (d *Damage) Error() string {
	return fmt.Sprintf("%s is damaged: %s; run seam verify to see the extent, or restore a backup", d.name, d.Finding)
}

func (d *Damage) Unwrap() error { return ErrDamaged }

func (f File) damaged(format string, args ...any) error {
	return &Damage{f.Name, fmt.Sprintf(format, args...)}
}

// The errors that package store passes on.
var (
	ErrNoStore   = errors.New("there is no store")
	ErrOldFormat = errors.New("in an earlier format")
	ErrDamaged   = errors.New("the store is damaged")
)
