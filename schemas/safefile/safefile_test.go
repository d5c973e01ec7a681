//go:build unix

package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// bothWays runs a test in an empty folder, with drafts that have no name and with those that do.
func bothWays(t *testing.T, test func(opener)) {
	t.Helper()
	for name, open := range map[string]opener{"unnamed": openUnnamed, "named": neverUnnamed} {
		t.Log("with drafts that are", name)
		t.Chdir(t.TempDir())
		test(open)
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	if got := must(filepath.Glob("*")); !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got := string(must(os.ReadFile(path))); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestWrite_KeepsOwnerAndMode(t *testing.T) {
	bothWays(t, func(open opener) {
		must(0, write("a", Private, open, text("old")))
		if mode := must(os.Stat("a")).Mode(); mode != Private {
			t.Errorf("a new file has mode %v", mode)
		}
		_ = os.Chown("a", 1234, 5678) // only root can
		must(0, os.Chmod("a", 0o660))
		before := must(os.Stat("a")).Sys().(*syscall.Stat_t)
		must(0, write("a", Private, open, text("new")))
		if after := must(os.Stat("a")).Sys().(*syscall.Stat_t); after.Uid != before.Uid || after.Gid != before.Gid || after.Mode != before.Mode {
			t.Errorf("got %+v, want the owner and mode of %+v", after, before)
		}
		wantContent(t, "a", "new")
		wantFiles(t, "a")
	})
}

func TestWrite_FollowsLinksToNothing(t *testing.T) {
	bothWays(t, func(open opener) {
		must(0, os.MkdirAll("deep/down", 0o700))
		must(0, errors.Join(os.Symlink("deep/down", "short"), os.Symlink("../file", "deep/down/link"), os.Symlink("short/link", "first")))
		for _, path := range []string{"first", "short/link", "short/../file"} {
			must(0, write(path, Private, open, text(path)))
			wantContent(t, "deep/file", path)
			wantContent(t, "first", path)
		}
		must(0, errors.Join(os.Symlink("loop", "loop"), os.Symlink("nowhere/file", "lost")))
		for path, want := range map[string]string{"loop": "too many", "lost": "there is no folder", "deep": "is a folder"} {
			if err := write(path, Private, open, text("")); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", path, err)
			}
		}
	})
}

func TestWrite_KeepsTheOldFileOnFailure(t *testing.T) {
	bothWays(t, func(open opener) {
		name := strings.Repeat("é", 127)
		must(0, write(name, Private, open, text("old")))
		err := write(name, Private, open, func(w io.Writer) error { return errors.Join(text("new")(w), io.ErrNoProgress) })
		if !errors.Is(err, io.ErrNoProgress) {
			t.Errorf("got %v", err)
		}
		wantContent(t, name, "old")
		wantFiles(t, name)
	})
}

func TestWrite_RemovesWhatAKilledWriterLeft(t *testing.T) {
	bothWays(t, func(open opener) {
		must(0, os.WriteFile("a"+PartialSuffix, []byte("half"), Private))
		must(0, write("a", Private, open, text("new")))
		wantFiles(t, "a")
	})
}

func TestAdd_ReplacesNothing(t *testing.T) {
	bothWays(t, func(open opener) {
		first := must(begin("a", Private, open))
		second := must(first.OpenFile("", 0, 0))
		must(0, errors.Join(text("first")(second), second.Close(), first.Add()))
		if err := must(begin("a", Private, open)).Add(); !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v", err)
		}
		wantContent(t, "a", "first")
		wantFiles(t, "a")
	})
}

func TestUpdate_TakesTurns(t *testing.T) {
	t.Chdir(t.TempDir())
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			must(0, Update("a", Public, func(w io.Writer) error {
				old, _ := os.ReadFile("a") // the first finds none
				return text(string(old) + "x")(w)
			}))
		})
	}
	writers.Wait()
	wantContent(t, "a", strings.Repeat("x", 20))
	wantFiles(t, "a")
}

func TestScratch_GoesWithItsProcess(t *testing.T) {
	scratch := must(NewScratch())
	must(0, os.WriteFile(filepath.Join(scratch.Path, "secret"), nil, Private))
	scratch.dismiss() // as the end of the process would
	if _, err := os.Stat(scratch.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
