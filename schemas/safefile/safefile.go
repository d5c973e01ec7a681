// Package safefile writes files so that a crash, a kill or a full disk leaves the old content or
// the new, and no stray copy. It imports nothing else of seam.
//
// On Linux a draft has no name until it is whole, so the system drops it however the process
// ends. Elsewhere, and on file systems that cannot do that, it is NAME.seam-partial: in plain
// view, private if the file is, and removed by the next write to NAME.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The modes of a file that does not exist yet, before the umask. One that exists keeps its own.
const (
	// Private is for anything that holds records.
	Private fs.FileMode = 0o600
	// Public is for settings.
	Public fs.FileMode = 0o666
)

// Draft is the next content of a file. Replace or Add puts it in place, and Discard drops it.
type Draft struct {
	file *os.File
	// name is as the user gave it, and target is where its links lead.
	name, target string
	// named means that the draft is at its partial path, and must be removed from there.
	named bool
}

// Begin starts a draft of the file at path. It follows links, even to a file that does not exist
// yet. The draft takes the owner, group and mode of the file that it will replace, or else mode.
func Begin(path string, mode fs.FileMode) (*Draft, error) { return begin(path, mode, openUnnamed) }

type opener func(folder string, mode fs.FileMode) (*os.File, error)

func neverUnnamed(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func begin(path string, mode fs.FileMode, open opener) (*Draft, error) {
	d := &Draft{name: path, target: Resolve(path)}
	old, err := os.Stat(d.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, d.explain(err)
	case old.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file", path)
	case !old.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a device or a pipe; name a file", path)
	default:
		mode = Private // until it has the old file's owner
	}
	d.file, err = open(filepath.Dir(d.target), mode)
	if err == nil {
		removeAbandoned(d.partial())
	} else if err := d.createPartial(mode); err != nil {
		return nil, d.explain(err)
	}
	if old != nil {
		if err := copyAccess(d.file, d.target, old); err != nil {
			d.Discard()
			return nil, d.explain(err)
		}
	}
	return d, nil
}

func (d *Draft) Write(p []byte) (int, error) {
	n, err := d.file.Write(p)
	return n, d.explain(err)
}

// OpenFile opens the draft a second time, for a library that opens and closes its file by
// itself. It ignores its arguments, which are those of os.OpenFile.
func (d *Draft) OpenFile(string, int, fs.FileMode) (*os.File, error) { return reopen(d.file) }

// Replace puts the draft in place of the file, so that it survives a power cut.
func (d *Draft) Replace() error {
	defer d.Discard()
	err := d.file.Sync()
	if err == nil && !d.named {
		// A link cannot replace a file, so only a new one can do without the partial path.
		if err := linkUnnamed(d.file, d.target); err == nil {
			syncFolder(d.target)
			return nil
		}
		err = d.takePartial(func() error { return linkUnnamed(d.file, d.partial()) })
	}
	if err == nil {
		err = d.rename()
	}
	return d.explain(err)
}

// Add is Replace for a file that must not exist. If it does, the error is fs.ErrExist.
func (d *Draft) Add() error {
	defer d.Discard()
	if err := d.file.Sync(); err != nil {
		return d.explain(err)
	}
	if !d.named {
		defer syncFolder(d.target)
		return d.explain(linkUnnamed(d.file, d.target))
	}
	// Whoever has the partial path has the turn, so no other draft can come between.
	if _, err := os.Lstat(d.target); err == nil {
		return d.explain(fs.ErrExist)
	}
	return d.explain(d.rename())
}

func (d *Draft) rename() error {
	if err := renameOpen(d.file, d.partial(), d.target); err != nil {
		return err
	}
	d.named = false
	syncFolder(d.target)
	return nil
}

// Discard drops the draft. After Replace or Add it does nothing, so it can be deferred.
func (d *Draft) Discard() {
	if d.named {
		removeOpen(d.file, d.partial())
		d.named = false
	}
	_ = d.file.Close() // what was to be kept has been synced
}

// explain names the file that the user asked for, in place of the draft.
func (d *Draft) explain(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	switch {
	case err == nil:
		return nil
	case IsFull(err):
		return fmt.Errorf("there is no room to write %s (%w): free some disk space, and run the command again", d.name, err)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s, as there is no folder %s: %w", d.name, filepath.Dir(d.target), err)
	default:
		return fmt.Errorf("cannot write %s: %w", d.name, err)
	}
}

// Write replaces the file at path with what fill writes, unless fill fails.
func Write(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return write(path, mode, openUnnamed, fill)
}

// Update is Write for a fill that reads the file first. Updates of one file take turns, so none is lost.
func Update(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return write(path, mode, neverUnnamed, fill)
}

func write(path string, mode fs.FileMode, open opener, fill func(io.Writer) error) error {
	draft, err := begin(path, mode, open)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := fill(draft); err != nil {
		return err
	}
	return draft.Replace()
}

// TouchLike makes an empty file at path, if it can and there is none, with the owner, group and mode of model.
func TouchLike(path, model string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, Private)
	if err != nil {
		return
	}
	if info, err := os.Stat(model); err == nil {
		_ = copyAccess(file, model, info) // it stays private otherwise
	}
	_ = file.Close()
}

// syncFolder sees that a file's new name survives a power cut.
func syncFolder(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // not every system can sync a folder
		_ = folder.Close()
	}
}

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
		d.file, err = os.OpenFile(d.partial(), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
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

// Resolve returns the absolute path at which a write to path would land. Unlike
// filepath.EvalSymlinks, it follows a link to a file that does not exist yet.
func Resolve(path string) string {
	const mostLinks = 40 // a loop is left for the system to report
	for range mostLinks {
		// Paths are joined without cleaning, as ".." after a link is not the link's own folder.
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(resolved, name)
			folder, _ = filepath.Split(path)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	if filepath.IsAbs(path) {
		return path
	}
	// The working folder may itself have been reached through a link.
	if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" && !os.IsPathSeparator((path + ".")[0]) {
		return filepath.Join(Resolve(here), path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
