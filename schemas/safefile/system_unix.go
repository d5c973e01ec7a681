//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// IsFull reports whether an error means a full disk, a used-up quota or a limit on file size.
func IsFull(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
}

// copyAccess lets those who could use the old file, at path, use the new one, and nobody else.
func copyAccess(file *os.File, path string, old fs.FileInfo) error {
	mode := old.Mode().Perm()
	if ids, ok := old.Sys().(*syscall.Stat_t); ok {
		// Only root can give a file away, but a member of its group can keep that.
		keptGroup := file.Chown(int(ids.Uid), int(ids.Gid)) == nil || file.Chown(-1, int(ids.Gid)) == nil
		if keptGroup {
			copyAccessList(file, path)
		} else {
			// Another group gets what everyone had.
			const group, others = 0o070, 0o007
			mode = mode&^group | (mode&others)<<3
		}
	}
	err := file.Chmod(mode)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) {
		return nil // the file system has no modes, as on a memory stick
	}
	return err
}

// hold marks a draft as in use until it is closed, and reports false if another process has.
func hold(file *os.File) bool {
	return !errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

func reopen(file *os.File) (*os.File, error) {
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), file.Name()), nil
}

func renameOpen(file *os.File, from, to string) error {
	// Whoever had it from OpenFile may have let go of the hold.
	if !hold(file) || !isAt(file, from) {
		return errBusy
	}
	return os.Rename(from, to)
}

func removeOpen(file *os.File, path string) {
	if isAt(file, path) {
		_ = os.Remove(path) // the next writer tries again
	}
}

func janitorCommand() *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", `read -r line; command -p rm -rf -- "$SEAM_SCRATCH"`)
	// In a session of its own, it outlives a signal to the whole job or terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func createVanishing() (*os.File, error) {
	file, err := os.CreateTemp("", "seam-")
	if err == nil {
		_ = os.Remove(file.Name()) // at worst it stays, private
	}
	return file, err
}
