package console_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/command"
	"github.com/seam/seam/ui/termtest"
)

// asProgram makes the test binary run as seam, so that tests type into the real program.
const asProgram = "SEAM_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(command.Main())
	}
	os.Exit(m.Run())
}

// desk is a folder, with its store, and the environment of one reviewer.
type desk struct {
	t   testing.TB
	dir string
	env []string
}

func newDesk(tb testing.TB) desk {
	tb.Helper()
	return desk{tb, tb.TempDir(), []string{
		asProgram + "=1", "PATH=" + os.Getenv("PATH"), "SEAM_USER=ana", "NO_COLOR=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}}
}

// newLoadedDesk returns a desk whose store holds the batch of the golden screens.
func newLoadedDesk(tb testing.TB) desk {
	tb.Helper()
	d := newDesk(tb)
	d.write("batch.jsonl", readFile(tb, filepath.Join(screensFolder, "batch.jsonl")))
	d.run("load", "--schema", "invoice", "batch.jsonl")
	return d
}

func (d desk) with(env ...string) desk {
	d.env = append(slices.Clip(d.env), env...)
	return d
}

func (d desk) command(args ...string) *exec.Cmd {
	d.t.Helper()
	program, err := os.Executable()
	if err != nil {
		d.t.Fatal(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

// run runs a command that may find open records, and returns its standard output.
func (d desk) run(args ...string) string {
	d.t.Helper()
	var messages strings.Builder
	cmd := d.command(args...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		d.t.Fatalf("seam %q: %v\n%s", args, err, &messages)
	}
	return string(out)
}

// review opens the console at 100x30, and waits until it takes keys.
func (d desk) review(args ...string) *termtest.Terminal {
	d.t.Helper()
	return d.reviewAt(100, 30, args...)
}

func (d desk) reviewAt(width, height int, args ...string) *termtest.Terminal {
	d.t.Helper()
	term := termtest.Start(d.t, d.command(append([]string{"review"}, args...)...), width, height)
	term.Wait("? help")
	return term
}

func (d desk) quit(term *termtest.Terminal) {
	d.t.Helper()
	term.Type("q")
	if status := term.Exit(); status != 0 {
		d.t.Fatalf("the console ended with status %d:\n%s", status, term.Screen())
	}
}

func (d desk) counts() (counts store.Counts) {
	d.t.Helper()
	if err := json.Unmarshal([]byte(d.run("status", "--json")), &counts); err != nil {
		d.t.Fatal(err)
	}
	return counts
}

// wantExported checks that the approved data of a record holds some text.
func (d desk) wantExported(id, text string) {
	d.t.Helper()
	if got := d.run("export", "--bare", "--where", "id:"+id); !strings.Contains(got, text) {
		d.t.Errorf("%s is exported as %.300q, without %q", id, got, text)
	}
}

func (d desk) write(name, content string) {
	d.t.Helper()
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) read(name string) string {
	d.t.Helper()
	return readFile(d.t, filepath.Join(d.dir, name))
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

// line returns one line of input.
func line(id, response, source string) string {
	encoded, _ := json.Marshal(map[string]string{"id": id, "response": response, "source": source})
	return string(encoded) + "\n"
}
