//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// formatOne returns the store that the first release wrote.
func (s site) formatOne() []byte {
	s.t.Helper()
	packed, err := os.ReadFile("store/testdata/format-1.db.gz")
	s.check(err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	s.check(err)
	content, err := io.ReadAll(unpacker)
	s.check(err)
	return content
}

func TestAKilledMigrationLosesNothing(t *testing.T) {
	s := newSite(t)
	old := s.formatOne()
	s.write("seam.db", old)
	start := time.Now()
	want := s.run("export")
	took := time.Since(start)
	for part := range 20 {
		s.write("seam.db", old)
		cmd := s.command("history")
		s.check(cmd.Start())
		time.Sleep(took * time.Duration(part) / 20)
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		if got := s.run("export"); got != want {
			t.Fatalf("after a kill, the export is\n%s\nwant\n%s", got, want)
		}
	}
	s.run("verify")
}

func TestAMigrationOnAFullDiskLeavesTheStoreAsItWas(t *testing.T) {
	s := newSite(t)
	old := s.formatOne()
	s.write("seam.db", old)
	_, message := s.start(s.prepare(exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 130; seam history")))(2)
	left, err := filepath.Glob(s.path("seam.db*"))
	s.check(err)
	if !strings.Contains(message, "no room") || !bytes.Equal(s.read("seam.db"), old) || len(left) != 3 {
		t.Fatalf("it said %q, and left %v", message, left)
	}
	s.run("undo")
}
