package console_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/seam/seam/ui/termtest"
)

func TestUntrustedTextIsShownAndNeverObeyed(t *testing.T) {
	t.Parallel()
	const title = "\x1b]0;owned\a\u202e"
	d := newDesk(t)
	d.write(title+".jsonl", line(title, title+`{"currency": "\u001b]0;owned\u0007", "\u009b": 1}`, title))
	term := d.review("--schema", "invoice", title+".jsonl")
	term.Wait("Loaded 1 record", "␛]0;owned␇")
	current := regexp.MustCompile(`\[(diff|fields|raw|source|history)\]`)
	for range 5 { // each view, whichever it opened on
		last := current.FindString(term.Screen())
		term.Type("v")
		term.WaitUntil("the view after "+last, func(screen string) bool { return current.FindString(screen) != last && current.MatchString(screen) })
	}
	for _, heading := range []string{"h l column", "─ Fields", "first fault", "BY BATCH", "─ Audit", "WHO"} {
		term.Type("]")
		term.Wait(heading)
	}
	for _, obeyed := range []string{"\x1b]0;owned", "\u202e", "\u009b"} {
		if strings.Contains(term.Output(), obeyed) {
			t.Errorf("%q reached the terminal", obeyed)
		}
	}
}

func TestColours_FollowTheTerminal(t *testing.T) {
	t.Parallel()
	const darkRed, lightRed = "38;5;210", "38;5;160"
	for setting, want := range map[string]string{"SEAM_THEME=": darkRed, "SEAM_THEME=light": lightRed} {
		term := newLoadedDesk(t).with("NO_COLOR=", setting).review()
		term.Type("b")
		term.WaitUntil("the colour "+want, func(screen string) bool {
			return strings.Contains(term.Output(), want) && strings.Contains(screen, "```json")
		})
		if screen := term.Screen(); strings.Contains(screen, "[-") || !strings.Contains(screen, "inv-1  REPAIR") {
			t.Errorf("with %s the screen shows\n%s", setting, screen)
		}
	}
	term := newLoadedDesk(t).review()
	term.Type("b")
	term.Wait("[-```json")
	if strings.Contains(term.Output(), "38;") {
		t.Error("colour was used under NO_COLOR")
	}
}

func TestResize_KeepsEveryScreenWhole(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review()
	// Bubble Tea may draw its first frame before it listens for a change of size.
	term.Type("b")
	term.Wait("inv-1  REPAIR")
	term.Type("b")
	term.Resize(20, 5)
	term.Wait("needs 40")
	term.Resize(40, 12)
	for _, step := range tour {
		term.Type(step.keys)
	}
	term.Wait("Export")
	term.Resize(200, 60)
	term.Wait("documents", "Source", "Export")
	term.Type(ctrlC)
	if status := term.Exit(); status != 0 {
		t.Errorf("the console ended with status %d", status)
	}
}

func TestSuspend_GoesToTheShellAndComesBack(t *testing.T) {
	t.Parallel()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("there is no shell with job control")
	}
	cmd := newLoadedDesk(t).command()
	cmd.Path, cmd.Args = bash, []string{"bash", "-mc", `"$0" review; "$0" discard 3; read -r; fg`, cmd.Path}
	term := termtest.Start(t, cmd, 100, 30)
	term.Wait(" 8 held")
	term.Type(ctrlZ)
	term.Wait("1 discarded")
	term.Type(termtest.Enter)
	term.Wait(" 7 held")
	term.Type("q")
	if status := term.Exit(); status != 0 {
		t.Errorf("the console ended with status %d", status)
	}
}

var randomKeys = flag.Int("keys", 600, "how many keys TestAnyKeys types at each size")

// TestAnyKeys leaves out the keys that quit, and those that reach files, programs or a model.
func TestAnyKeys_LeaveTheConsoleStanding(t *testing.T) {
	t.Parallel()
	keys := append(strings.Split("jjjkkJJKgGnNvvvVhlzCmpppeedd+tcaxoAsSu0112345 *y[]]]fF-?", ""),
		termtest.Enter, termtest.Enter, termtest.Enter, termtest.Tab, termtest.Tab, termtest.Up, termtest.Down, termtest.Left,
		shiftRight, shiftDown, termtest.Backspace, termtest.CtrlS, termtest.CtrlR, "\x18")
	for _, size := range [][2]int{{40, 12}, {80, 24}, {160, 50}} {
		d := newBillDesk(t, billExpectations, line("doc", `{"vendor": "Borealis", "net": 14, "total": 9, "more": [[1], {}]}`, billSource),
			line("doc", `{"day": "2026-08-14", "total": 2026, "more": []}`, billSource), line("doc", `{"total": "x`, billSource), line("list", `[]`, " "))
		d.write("batch.jsonl", readFile(t, filepath.Join(screensFolder, "batch.jsonl")))
		d.run("load", "--schema", "invoice", "batch.jsonl")
		term, random := d.reviewAt(size[0], size[1]), rand.New(rand.NewPCG(uint64(*randomKeys), uint64(size[0])))
		for range *randomKeys {
			switch roll := random.IntN(12); roll {
			case 0:
				term.Type(termtest.Esc)
				time.Sleep(2 * time.Millisecond) // or it may read as alt, which does no harm
			case 1:
				term.Type(fmt.Sprintf("\x1b[<%d;%d;%dM", []int{0, 0, 32, 64, 65}[random.IntN(5)], 1+random.IntN(size[0]), 2+random.IntN(size[1]-1)))
			default:
				term.Type(keys[random.IntN(len(keys))])
			}
		}
		// ctrl+c waits its turn, unless slow work takes it as the key to cancel.
		term.Type(ctrlC)
		late := time.AfterFunc(10*time.Second, func() { term.Signal(syscall.SIGQUIT) })
		status := term.Exit()
		late.Stop()
		if status != 0 {
			_, trace, _ := strings.Cut(term.Output(), "goroutine ")
			t.Errorf("at %v the console ended with status %d:%s\n%s", size, status, trace, term.Screen())
		}
	}
}

func TestMouse_ScrollsAndChooses(t *testing.T) {
	t.Parallel()
	const wheelDown, clickFifthRow, clickFaults = "\x1b[<65;5;6M", "\x1b[<0;5;8M", "\x1b[<0;29;1M"
	term := newLoadedDesk(t).review()
	term.Wait("1 of 12")
	term.Type(wheelDown)
	term.Wait("2 of 12")
	term.Type(clickFifthRow)
	term.Wait("5 of 12", "REJECT")
	term.Type(clickFaults)
	term.Wait("[Faults]")
	term.Type(termtest.Enter)
	term.Wait("cause:enum")
	term.Type(termtest.Esc)
	term.Wait("[Faults]")
	term.Type("y")
	term.Wait("Sent the filter")
}
