// Package termtest runs a program in a pseudo-terminal, so that a test can type into it
// and read its screen. It imports nothing of seam.
package termtest

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys that are not text.
const (
	Enter     = "\r"
	Tab       = "\t"
	Esc       = "\x1b"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Left      = "\x1b[D"
	CtrlEnd   = "\x1b[1;5F"
	CtrlR     = "\x12"
	CtrlS     = "\x13"
	CtrlU     = "\x15"
)

// Paste returns text as a terminal sends it when it is pasted.
func Paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// patience is long because only a failing test waits for all of it.
const patience = 90 * time.Second

// Terminal is a running program and its screen.
type Terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	pty    *os.File
	exited chan struct{}
	// written holds a signal whenever there is output that no wait has looked at.
	written chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	output   strings.Builder
}

// Start runs cmd on a terminal of that size. The program is stopped when the test ends.
func Start(tb testing.TB, cmd *exec.Cmd, width, height int) *Terminal {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("Windows has no pseudo-terminals of this kind")
	}
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "CI=", "GOCOVERDIR="+os.Getenv("GOCOVERDIR"))
	// Under nohup the program would inherit an ignored SIGHUP. A signal that is caught here has its default there.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	file, err := pty.StartWithSize(cmd, size(width, height))
	if err != nil {
		tb.Fatal(err)
	}
	term := &Terminal{t: tb, cmd: cmd, pty: file, exited: make(chan struct{}), written: make(chan struct{}, 1), emulator: vt.NewEmulator(width, height)}
	go func() {
		_, _ = io.Copy(file, term.emulator) // the emulator answers the program's queries
		_, _ = io.Copy(io.Discard, term.emulator)
	}()
	go func() {
		_, _ = io.Copy(screenWriter{term}, file) // ends with an error when the program does
		_ = cmd.Wait()                           // Exit reports the status
		close(term.exited)
	}()
	tb.Cleanup(func() {
		// A program that is killed writes no coverage.
		term.Signal(syscall.SIGTERM)
		select {
		case <-term.exited:
		case <-time.After(time.Second):
			term.Kill()
		}
		_ = term.emulator.Close()
		_ = file.Close()
	})
	return term
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

type screenWriter struct{ *Terminal }

func (w screenWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.output.Write(data)
	select {
	case w.written <- struct{}{}:
	default:
	}
	return w.emulator.Write(data)
}

// Type sends keys. After Esc, wait for its effect: with a key close behind, it reads as Alt.
func (term *Terminal) Type(keys ...string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(strings.Join(keys, "")); err != nil {
		term.t.Fatal(err)
	}
}

// Resize changes the terminal's size.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(width, height)
	if err := pty.Setsize(term.pty, size(width, height)); err != nil {
		term.t.Fatal(err)
	}
}

// Screen returns the text on the screen.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

// Output returns every byte that the program has written.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.output.String()
}

// Wait waits until the screen shows all the texts at once.
func (term *Terminal) Wait(texts ...string) {
	term.t.Helper()
	term.WaitUntil(strings.Join(texts, "\n"), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// WaitUntil waits until the screen passes a check. If it never does, the test fails with want.
func (term *Terminal) WaitUntil(want string, check func(screen string) bool) {
	term.t.Helper()
	deadline := time.After(patience)
	for !check(term.Screen()) {
		select {
		case <-term.written:
			continue
		case <-deadline:
		case <-term.exited:
		}
		if screen := term.Screen(); !check(screen) {
			term.t.Fatalf("want\n%s\nbut the screen shows\n%s", want, screen)
		}
	}
}

// Exit waits for the program to end, and returns its exit status.
func (term *Terminal) Exit() int {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(patience):
		term.t.Fatalf("the program has not ended; the screen shows\n%s", term.Screen())
	}
	return term.cmd.ProcessState.ExitCode()
}

// Signal sends the program a signal.
func (term *Terminal) Signal(sent os.Signal) {
	_ = term.cmd.Process.Signal(sent) // it may have ended already
}

// Kill ends the program at once, as kill -9 does.
func (term *Terminal) Kill() {
	_ = term.cmd.Process.Kill() // it may have ended already
	<-term.exited
}
