//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/seam/seam/ui/termtest"
)

// eventually waits for something that another process brings about.
func (s site) eventually(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain until %s", what)
		}
	}
}

func (s site) files(pattern string) []string {
	s.t.Helper()
	names, err := filepath.Glob(s.path(pattern))
	s.check(err)
	return names
}

func TestHangupRestoresTheTerminal(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", []byte(oneReject))
	s.run(load + "in.jsonl")
	const script = `before=$(stty -g); sh -c 'echo $$ > pid; exec seam review'; [ "$(stty -g)" = "$before" ] && echo restored`
	console := termtest.Start(t, s.prepare(exec.Command("sh", "-c", script)), 120, 30)
	console.Wait("odd-one")
	pid, err := strconv.Atoi(strings.TrimSpace(string(s.read("pid"))))
	s.check(err)
	s.check(syscall.Kill(pid, syscall.SIGHUP))
	console.Wait("restored")
	if strings.Contains(console.Screen(), "odd-one") {
		t.Errorf("the console is still on the screen:\n%s", console.Screen())
	}
}

func TestEditorsFilesGoWithTheConsole(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSite(t)
			s.write("in.jsonl", []byte(oneReject))
			s.write("editor.sh", []byte(`cp "$1" "$1.swp"; echo editing; exec cat`))
			s.check(os.Mkdir(s.path("tmp"), 0o700))
			s.run(load + "in.jsonl")
			cmd := s.prepare(exec.Command("seam", "review"))
			cmd.Env = append(cmd.Env, "VISUAL=sh editor.sh", "TMPDIR="+s.path("tmp"))
			console := termtest.Start(t, cmd, 120, 30)
			console.Wait("odd-one", "stone")
			console.Type("E")
			console.Wait("editing")
			if files := s.files("tmp/*/*"); len(files) != 2 {
				t.Fatalf("the editor has %v", files)
			}
			s.check(cmd.Process.Signal(signal))
			s.eventually("the editor's files had gone", func() bool { return len(s.files("tmp/*")) == 0 })
			console.Exit()
		})
	}
}
