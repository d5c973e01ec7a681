package ui_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/seam/seam/ui/termtest"
)

func TestUntrustedTextIsShownAndNeverObeyed(t *testing.T) {
	t.Parallel()
	const title = "\x1b]0;owned\a\u202e"
	d := newDesk(t)
	d.write(title+".jsonl", line(title, title+`{"currency": "\u001b]0;owned\u0007", "\u009b": 1}`, title))
	term := d.review("--schema", "invoice", title+".jsonl")
	term.Wait("Loaded 1 record", "␛]0;owned␇")
	term.Type("v")
	term.Wait("[raw]")
	term.Type("v")
	term.Wait("[source]")
	term.Type("v")
	term.Wait("[history]")
	for _, heading := range []string{"COMMONEST", "BY BATCH", "WHO"} {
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
		term.WaitUntil("the colour "+want, func(screen string) bool {
			return strings.Contains(term.Output(), want) && strings.Contains(screen, "```json")
		})
		if screen := term.Screen(); strings.Contains(screen, "[-") || !strings.Contains(screen, "inv-1  REPAIR") {
			t.Errorf("with %s the screen shows\n%s", setting, screen)
		}
	}
	term := newLoadedDesk(t).review()
	term.Wait("[-```json")
	if strings.Contains(term.Output(), "38;") {
		t.Error("colour was used under NO_COLOR")
	}
}

func TestResize_KeepsEveryScreenWhole(t *testing.T) {
	t.Parallel()
	d := newLoadedDesk(t)
	term := d.review()
	term.Resize(20, 5)
	term.Wait("needs 40")
	term.Resize(40, 12)
	for _, step := range tour {
		term.Type(step.keys)
	}
	term.Wait("Export")
	term.Resize(200, 60)
	term.Wait("accept", "Source", "Export")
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
	term.Wait(" 8 open")
	term.Type(ctrlZ)
	term.Wait("1 discarded")
	term.Type(termtest.Enter)
	term.Wait(" 7 open")
	term.Type("q")
	if status := term.Exit(); status != 0 {
		t.Errorf("the console ended with status %d", status)
	}
}

func TestMouse_ScrollsAndChooses(t *testing.T) {
	t.Parallel()
	const wheelDown, clickFifthRow, clickFaults = "\x1b[<65;5;6M", "\x1b[<0;5;8M", "\x1b[<0;14;1M"
	term := newLoadedDesk(t).review()
	term.Wait("1 of 12")
	term.Type(wheelDown)
	term.Wait("2 of 12")
	term.Type(clickFifthRow)
	term.Wait("inv-5  REJECT")
	term.Type(clickFaults)
	term.Wait("[Faults]")
	term.Type(termtest.Enter)
	term.Wait("cause:enum")
	term.Type(termtest.Esc)
	term.Wait("[Faults]")
	term.Type("y")
	term.Wait("Sent the filter")
}
