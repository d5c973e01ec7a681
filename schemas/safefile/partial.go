package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// PartialSuffix ends the name of a draft, where drafts need names.
const PartialSuffix = ".seam-partial"

var errBusy = errors.New("another process is writing it; try again when that has finished")

// partial is the one path that a named draft of the file can have, so that the next writer finds it.
func (d *Draft) partial() string {
	const longest = 255 - len(PartialSuffix)
	folder, name := filepath.Split(d.target)
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "")
	}
	return folder + name + PartialSuffix
}

func (d *Draft) createPartial(mode fs.FileMode) error {
	return d.takePartial(func() (err error) {
		if d.file, err = os.OpenFile(d.partial(), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
		// Until it is held, another writer may take it for abandoned.
		if !hold(d.file) || !isAt(d.file, d.partial()) {
			_ = d.file.Close()
			return fs.ErrExist
		}
		return nil
	})
}

// takePartial calls create until the partial path is free for it.
func (d *Draft) takePartial(create func() error) error {
	const patience, pause = 10 * time.Second, 5 * time.Millisecond
	for waited := time.Duration(0); waited < patience; waited += pause {
		if err := create(); !errors.Is(err, fs.ErrExist) {
			d.named = err == nil
			return err
		}
		removeAbandoned(d.partial())
		time.Sleep(pause)
	}
	return errBusy
}

// removeAbandoned removes a draft whose process has died.
func removeAbandoned(partial string) {
	if file, err := os.Open(partial); err == nil {
		if hold(file) {
			removeOpen(file, partial)
		}
		_ = file.Close()
	}
}

func isAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	named, missing := os.Lstat(path)
	return err == nil && missing == nil && os.SameFile(opened, named)
}
