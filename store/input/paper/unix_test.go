//go:build !windows

package paper

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestFolder_LinksAndPipes(t *testing.T) {
	folder, dir := folderOf(t, map[string]string{"a.txt": "text", "scan.png": pngHeader})
	outside := filepath.Join(dir, "..", "secret.txt")
	write(t, outside, "secret")
	err := syscall.Mkfifo(filepath.Join(dir, "pipe.txt"), 0o600)
	for link, target := range map[string]string{
		"inside.txt": "a.txt", "out.txt": "../secret.txt", "absolute.txt": outside, "scan.txt": outside,
		"up": "..", "loop.txt": "loop.txt", "self": ".",
	} {
		err = errors.Join(err, os.Symlink(target, filepath.Join(dir, link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	const badLink = " cannot be read: it is a link, and not a relative one to a file within the folder"
	for name, want := range map[string]string{
		"inside":        "inside.txt",
		"out":           "out.txt" + badLink,
		"absolute":      "absolute.txt" + badLink,
		"loop":          "loop.txt" + badLink,
		"up/secret.txt": `no file in the folder of sources is named "up/secret.txt"`,
		"secret":        `no file in the folder of sources is named "secret"`,
		outside:         outside + " is outside the folder of sources",
		"scan":          "scan.png is an image, with no text; run an OCR tool and save its text as scan.txt",
		"pipe":          "pipe.txt cannot be read: it is not an ordinary file",
	} {
		if got := outcome(folder.Read(t.Context(), name)); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
	if _, err := Open(filepath.Join(dir, "pipe.txt")); err == nil {
		t.Error("a pipe opens as a folder")
	}
}

func TestReadFile_Pipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(path, []byte("text"), 0o600) }()
	if document, err := ReadFile(t.Context(), path); document.Text != "text" {
		t.Errorf("got %q, %v", document.Text, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := ReadFile(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a pipe with no writer gives %v", err)
	}
}

func TestCompileInto_RefusesSharedFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := compileInto(dir); !errors.Is(err, os.ErrPermission) {
		t.Errorf("got %v", err)
	}
}
