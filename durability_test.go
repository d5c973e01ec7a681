//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/termtest"
)

// site is a folder with a store, on which a test runs real processes.
type site struct {
	t      *testing.T
	folder string
	user   string
}

func newSite(t *testing.T) site {
	t.Helper()
	t.Parallel()
	s := site{t, t.TempDir(), "alice"}
	s.write("schema.json", []byte(`{"type":"object","properties":{"n":{"type":"integer"},"unit":{"enum":["kg","lb"]}},"required":["n"]}`))
	return s
}

func (s site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.folder, name) }

func (s site) write(name string, content []byte) {
	s.t.Helper()
	s.check(os.WriteFile(s.path(name), content, 0o600))
}

func (s site) read(name string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	s.check(err)
	return content
}

// numbered returns responses whose n counts from first. Each is about a kilobyte, so a few thousand take several transactions.
func numbered(first, count int) (lines []byte) {
	for n := first; n < first+count; n++ {
		lines = fmt.Appendf(lines, `{"id":"request-%d","response":"{\"n\":%d}","source":"%d %s"}`+"\n", n-first, n, n, strings.Repeat("text ", 200))
	}
	return lines
}

const oneReject = `{"id":"odd-one","response":"{\"n\":1,\"unit\":\"stone\"}"}` + "\n"

func (s site) prepare(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = s.folder
	cmd.Env = append(os.Environ(), "SEAM_USER="+s.user, "SEAM_DB=seam.db", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (s site) command(line string) *exec.Cmd {
	return s.prepare(exec.CommandContext(s.t.Context(), "seam", strings.Fields(line)...))
}

// start starts a command. wait demands its exit status, and returns what it printed.
func (s site) start(cmd *exec.Cmd) (wait func(status int) (stdout, stderr string)) {
	s.t.Helper()
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	s.check(cmd.Start())
	return func(status int) (string, string) {
		s.t.Helper()
		err := cmd.Wait()
		if cmd.ProcessState.ExitCode() != status || strings.Contains(messages.String(), "goroutine ") {
			s.t.Fatalf("%v: got %v, want exit status %d\n%s", cmd.Args, err, status, &messages)
		}
		return out.String(), messages.String()
	}
}

func (s site) run(line string) string {
	s.t.Helper()
	stdout, _ := s.start(s.command(line))(0)
	return stdout
}

func (s site) says(status int, line, message string) {
	s.t.Helper()
	if _, stderr := s.start(s.command(line))(status); !strings.Contains(stderr, message) {
		s.t.Fatalf("seam %s said %q, want %q", line, stderr, message)
	}
}

const load = "load --schema schema.json "

// exported returns the n of each line of an export, in order of size.
func (s site) exported(lines string) (values []int) {
	s.t.Helper()
	for line := range strings.Lines(lines) {
		var record struct{ Data struct{ N int } }
		s.check(json.Unmarshal([]byte(line), &record))
		values = append(values, record.Data.N)
	}
	slices.Sort(values)
	return values
}

// wantEachOnce demands a sound store that holds n from 0 to count, with none lost or doubled.
func (s site) wantEachOnce(count int) {
	s.t.Helper()
	s.run("verify")
	values := s.exported(s.run("export"))
	if len(values) != count || len(slices.Compact(values)) != count || values[count-1] != count-1 {
		s.t.Fatalf("the store has %d records, want each of %d once", len(values), count)
	}
}

func (s site) stored() int {
	handle, err := store.Open(s.t.Context(), s.path("seam.db"), s.user)
	if err != nil {
		return 0
	}
	status, err := report.StatusOf(s.t.Context(), handle, filter.Filter{})
	s.check(err)
	return status.Records
}

func TestKilledLoadIsFinishedByTheSameCommand(t *testing.T) {
	s := newSite(t)
	const count = 20_000
	s.write("in.jsonl", numbered(0, count))
	for round := range 8 {
		before, cmd := s.stored(), s.command(load+"in.jsonl")
		s.check(cmd.Start())
		// The first rounds die while starting up, and the later ones at some point after a commit.
		for round >= 4 && before < count && s.stored() == before {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Duration(round%4) * 7 * time.Millisecond)
		s.check(cmd.Process.Kill())
		_ = cmd.Wait() // it was killed, or had just finished
		if _, err := os.Stat(s.path("seam.db")); err == nil {
			s.run("verify")
		}
	}
	s.run(load + "in.jsonl")
	s.wantEachOnce(count)
}

func (s site) console() *termtest.Terminal {
	return termtest.Start(s.t, s.prepare(exec.Command("seam", "review")), 120, 30)
}

func TestKilledConsoleKeepsTheDecisionThatItShowed(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", []byte(oneReject))
	s.run(load + "in.jsonl")
	console := s.console()
	console.Wait("odd-one", " 1 held")
	console.Type("x")
	console.Wait("discarded")
	console.Kill()
	if listed := s.run("list --json --where state:discarded"); !strings.Contains(listed, "odd-one") {
		t.Fatalf("the decision was lost: %q", listed)
	}
}

func TestLoadingTwiceAcrossProcesses(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 3))
	s.run(load + "in.jsonl")
	s.says(0, load+"./in.jsonl", "skipped 3 responses")
	grown := numbered(0, 5)
	s.write("in.jsonl", grown[:len(grown)-100])
	s.run(load + "in.jsonl")
	s.write("in.jsonl", grown)
	s.run(load + "in.jsonl")
	s.write("same-ids.jsonl", numbered(5, 5))
	s.run(load + "same-ids.jsonl")
	s.wantEachOnce(10)
	s.run("status") // exit status 0: the half-written line left no open record
}

func TestLoadsAnExportAndAConsoleAtOnce(t *testing.T) {
	s := newSite(t)
	const count = 6000
	s.write("first.jsonl", numbered(0, 10))
	s.write("a.jsonl", numbered(10, count))
	s.write("b.jsonl", numbered(10+count, count))
	s.run(load + "first.jsonl")
	console := s.console()
	console.Wait("10 unchecked")

	var waits []func(int) (string, string)
	for _, line := range []string{load + "a.jsonl", load + "b.jsonl", load + "a.jsonl", "backup copy.db", "export --new -o early.jsonl"} {
		waits = append(waits, s.start(s.command(line)))
	}
	console.Type("j")
	console.Wait("request-1  ACCEPT")
	for _, wait := range waits {
		wait(0)
	}
	console.Wait("12,010 unchecked")
	s.wantEachOnce(10 + 2*count)
	s.run("verify --db copy.db")
	both := s.exported(string(s.read("early.jsonl")) + s.run("export --new"))
	if !slices.Equal(both, s.exported(s.run("export"))) {
		t.Fatalf("the two exports of what is new have %d records, want each once", len(both))
	}
}

func TestSecondReviewerIsTold(t *testing.T) {
	alice := newSite(t)
	bob := site{t, alice.folder, "bob"}
	alice.write("in.jsonl", []byte(oneReject))
	alice.run(load + "in.jsonl")
	console := bob.console()
	console.Wait("odd-one", " 1 held")
	console.Type("c", "looks wrong")
	console.Wait("looks wrong")

	alice.run(`set 1 /unit "kg"`)
	console.Wait(" 0 held")
	console.Type(termtest.Enter)
	console.Wait("alice changed record 1")

	bob.says(0, "discard 1", "overrules alice")
	alice.says(2, "undo", "bob changed record 1")
}

func TestFullDiskLeavesTheStoreSound(t *testing.T) {
	s := newSite(t)
	const count = 12_000
	s.write("in.jsonl", numbered(0, count))
	withLimit := func(blocks int, line string) {
		t.Helper()
		script := fmt.Sprintf(`ulimit -f %d && exec seam "$@"`, blocks)
		_, stderr := s.start(s.prepare(exec.Command("sh", append([]string{"-c", script, "sh"}, strings.Fields(line)...)...)))(2)
		if !strings.Contains(stderr, "no room") {
			t.Fatalf("seam %s said %q", line, stderr)
		}
	}
	withLimit(16, load+"in.jsonl")
	s.says(2, "status", "there is no store")
	withLimit(11_000, load+"in.jsonl")
	s.run("verify")
	s.run(load + "in.jsonl")
	withLimit(2000, "purge 1 --yes")
	withLimit(2000, "backup copy.db")
	s.wantEachOnce(count)
	if left, _ := filepath.Glob(s.path("*copy*")); len(left) > 0 {
		t.Fatalf("the failed backup left %v", left)
	}
}

func TestDamagedFilesGetAMessageAndNoMoreDamage(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 300))
	s.run(load + "in.jsonl")
	sound := s.read("seam.db")
	const headers = 32 << 10
	for message, content := range map[string][]byte{
		"cut short":        sound[:len(sound)/2],
		"is damaged":       slices.Concat(sound[:headers], bytes.Repeat([]byte{0xA5}, len(sound)-headers)),
		"not a seam store": numbered(0, 100),
	} {
		s.write("seam.db", content)
		for _, line := range []string{"status", "export", "discard 1", "verify", load + "--again in.jsonl"} {
			s.says(2, line, message)
		}
		if !bytes.Equal(s.read("seam.db"), content) {
			t.Fatalf("the file that is %s was changed", message)
		}
	}
}

func TestFlippedBitIsReported(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 3))
	s.run(load + "in.jsonl")
	s.write("seam.db", bytes.ReplaceAll(s.read("seam.db"), []byte(`{"n":1}`), []byte(`{"n":3}`)))
	for _, line := range []string{"show 2", "export", "verify"} {
		s.says(2, line, "record 2 fails its checksum")
	}
	if values := s.exported(s.run("export --where -record:2")); !slices.Equal(values, []int{0, 2}) {
		t.Fatalf("the other records gave %v", values)
	}
}
