package console_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/seam/seam/ui/termtest"
)

const screensFolder = "../../testdata/screens"

var (
	update  = flag.Bool("update", false, "write the golden screens again")
	moments = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`)
)

// tour visits every screen, view and dialog. Each step starts where the last one ended.
var tour = []struct{ name, keys string }{
	{"records-by-risk", ""},
	{"records-repair", "bn"},
	{"records-accept", "j"},
	{"records-reject", "j"},
	{"records-cut-off", "j"},
	{"records-fields", "j" + termtest.Tab},
	{"table", termtest.Tab + termtest.Tab + "]lss"},
	{"fields", "]j"},
	{"faults", "]"},
	{"same-fix", termtest.Enter + "1A"},
	{"rules", termtest.Enter + "]]]]"},
	{"audit", "]"},
	{"history", "]"},
	{"help", "?"},
	{"record-history", "?]gV"},
	{"filter", "/" + termtest.CtrlU + "fault:"},
	{"edit-field", "required" + termtest.Enter + "eA-7"},
	{"edit-text", termtest.Enter + "t"},
	{"export", "\x18w"},
}

func TestGoldenScreens(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			golden := func(name string) string {
				return filepath.Join(screensFolder, fmt.Sprintf("%s.%dx%d.txt", name, size[0], size[1]))
			}
			wantScreen(t, newDesk(t).reviewAt(size[0], size[1]), golden("empty"))
			term := newLoadedDesk(t).reviewAt(size[0], size[1])
			for _, step := range tour {
				term.Type(step.keys)
				wantScreen(t, term, golden(step.name))
			}
		})
	}
}

func wantScreen(t *testing.T, term *termtest.Terminal, path string) {
	t.Helper()
	timeless := func(screen string) string {
		return strings.TrimRight(moments.ReplaceAllString(screen, "2026-03-01 09:30"), "\n") + "\n"
	}
	if *update {
		time.Sleep(time.Second) // there is nothing yet to wait for
		if err := os.WriteFile(path, []byte(timeless(term.Screen())), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := readFile(t, path)
	term.WaitUntil(path+" (go test ./ui/console -run Golden -update writes it again)\n"+want, func(screen string) bool { return timeless(screen) == want })
}
