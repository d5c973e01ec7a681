package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// IsFull reports whether an error means a full disk, a used-up quota or a limit on file size.
func IsFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) ||
		errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED) || errors.Is(err, windows.ERROR_FILE_TOO_LARGE)
}

// copyAccess leaves the new file the permissions that it inherits from its folder.
func copyAccess(*os.File, string, fs.FileInfo) error { return nil }

// hold has nothing to do, as Windows removes no file that is open.
func hold(*os.File) bool { return true }

func reopen(file *os.File) (*os.File, error) { return os.OpenFile(file.Name(), os.O_RDWR, 0) }

func renameOpen(file *os.File, from, to string) error {
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func removeOpen(file *os.File, path string) {
	_ = file.Close()
	_ = os.Remove(path) // it fails while another process is writing it
}

func janitorCommand() *exec.Cmd {
	cmd := exec.Command("cmd")
	// With no console, it outlives the closing of seam's.
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine:       `cmd /d /s /c "set /p line= & rmdir /s /q "%SEAM_SCRATCH%""`,
		CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP,
	}
	return cmd
}

func createVanishing() (*os.File, error) {
	return os.OpenFile(filepath.Join(os.TempDir(), "seam-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, Private)
}
