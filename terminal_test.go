//go:build !windows

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/seam/seam/ui/termtest"
)

const eightInvoices = "testdata/eight-invoices.jsonl"

// onTerminal returns seam as it runs at a prompt in folder. CI is left out of its environment,
// as that stops the terminal libraries from asking anything.
func onTerminal(folder string, args ...string) *exec.Cmd {
	cmd := exec.Command("seam", args...)
	cmd.Dir = folder
	cmd.Env = []string{"TERM=xterm-256color", "TMPDIR=" + folder, "PATH=" + os.Getenv("PATH"), "GORACE=" + os.Getenv("GORACE")}
	return cmd
}

// A question to a terminal that never answers stalls a command for five seconds.
func TestCommand_AsksTheTerminalNothing(t *testing.T) {
	cmd := onTerminal(t.TempDir(), "--version")
	silent, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = silent.Close() }()
	// On Linux, reading ends with an error once the program has gone.
	output, _ := io.ReadAll(silent)
	if err := cmd.Wait(); err != nil || !strings.HasPrefix(string(output), "seam ") {
		t.Errorf("wrote %q: %v", output, err)
	}
}

func TestReview_LoadsThenOtherCommandsSeeTheStore(t *testing.T) {
	folder := t.TempDir()
	batch, err := filepath.Abs(eightInvoices)
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"review", "--schema", "invoice", batch}, nil} {
		console := termtest.Start(t, onTerminal(folder, args...), 120, 30)
		console.Wait("inv-8", " 6 held")
		console.Type("q")
		if status := console.Exit(); status != 0 {
			t.Fatalf("seam %v: exit status %d", args, status)
		}
	}
	// Colour shows that TERM came back after start-up.
	show := termtest.Start(t, onTerminal(folder, "show", "2"), 120, 30)
	show.Wait("quoted-number")
	if strings.Contains(show.Screen(), "[-") || !strings.Contains(show.Output(), "\x1b[") {
		t.Errorf("show has no colour: %q", show.Output())
	}
}

func TestDemo_LeavesNothingBehind(t *testing.T) {
	folder := t.TempDir()
	console := termtest.Start(t, onTerminal(folder, "demo"), 120, 30)
	console.Wait("DOUBTED", " 0 checked")
	console.Type("q")
	if status := console.Exit(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestLoadFollow_ShowsProgressUntilCtrlC(t *testing.T) {
	folder := t.TempDir()
	lines, err := os.ReadFile(eightInvoices)
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(folder, "log.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	load := termtest.Start(t, onTerminal(folder, "load", "--schema", "invoice", "--follow", "log.jsonl"), 120, 30)
	for _, progress := range []string{"8 records  log.jsonl", "16 records  log.jsonl"} {
		if _, err := log.Write(lines); err != nil {
			t.Fatal(err)
		}
		load.Wait(progress)
	}
	load.Type("\x03")
	load.Wait("Loaded 16 records")
	if status := load.Exit(); status != 0 || strings.Contains(load.Screen(), "records  log.jsonl") {
		t.Errorf("exit status %d, with the screen\n%s", status, load.Screen())
	}
}
