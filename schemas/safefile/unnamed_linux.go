package safefile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed makes a file in folder that has no name until linkUnnamed gives it one.
func openUnnamed(folder string, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(descriptorPath(file)); err != nil { // there is no /proc to link it through
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func linkUnnamed(file *os.File, path string) error {
	hold(file)
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

// copyAccessList gives file what setfacl has granted on the one at path, and no more.
func copyAccessList(file *os.File, path string) {
	const attribute = "system.posix_acl_access"
	list := make([]byte, 64<<10)
	// A file system that refuses these has no such lists.
	if size, err := unix.Getxattr(path, attribute, list); err == nil {
		_ = unix.Fsetxattr(int(file.Fd()), attribute, list[:size], 0)
	} else {
		_ = unix.Fremovexattr(int(file.Fd()), attribute)
	}
}
