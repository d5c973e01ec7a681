//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (s site) mkdir(name string) { s.check(os.MkdirAll(s.path(name), 0o700)) }

func (s site) rename(from, to string) { s.check(os.Rename(s.path(from), s.path(to))) }

func (s site) link(target, name string) { s.check(os.Symlink(target, s.path(name))) }

// terse returns lines with no ids, whose n counts from first.
func terse(first, count int) (lines []byte) {
	for n := first; n < first+count; n++ {
		lines = fmt.Appendf(lines, `{"response":"{\"n\":%d}"}`+"\n", n)
	}
	return lines
}

func TestAFileIsKnownWhereverItLies(t *testing.T) {
	for name, lines := range map[string]func(first, count int) []byte{"long": numbered, "terse": terse} {
		for _, order := range [][]string{{"in/a.jsonl", "in"}, {"in", "in/a.jsonl"}} {
			t.Run(name+" "+order[0], func(t *testing.T) {
				s := newSite(t)
				s.mkdir("in")
				s.write("in/a.jsonl", lines(0, 3))
				s.run(load + order[0])
				s.says(0, load+order[1], "skipped 3 responses")
				s.rename("in/a.jsonl", "in/a.jsonl.1")
				s.write("in/a.jsonl", lines(3, 2))
				s.says(0, load+"in", "skipped 3 responses")
				s.write("in/a.jsonl.1", append(lines(0, 3), lines(5, 1)...))
				s.run(load + "in")
				s.wantEachOnce(6)
			})
		}
	}
}

func TestCopiesLoadOnce(t *testing.T) {
	s := newSite(t)
	s.mkdir("in")
	for name, count := range map[string]int{"a.jsonl": 300, "a.jsonl.bak": 300, "b.jsonl": 100, "c.jsonl": 200, "d.jsonl": 2} {
		s.write("in/"+name, numbered(0, count))
	}
	s.run(load + "in")
	s.wantEachOnce(300)
	s.write("e.jsonl", numbered(0, 9000))
	s.write("f.jsonl", numbered(0, 9000))
	first, second := s.start(s.command(load+"e.jsonl")), s.start(s.command(load+"f.jsonl"))
	first(0)
	second(0)
	s.wantEachOnce(9000)
}

func TestAMovedProjectKnowsItsInputs(t *testing.T) {
	top := newSite(t)
	top.mkdir("old")
	top.rename("schema.json", "old/schema.json")
	s := site{t, top.path("old"), "alice"}
	s.write("a.jsonl", terse(0, 3))
	s.write("b.jsonl", numbered(3, 3))
	s.run(load + "a.jsonl b.jsonl")
	top.rename("old", "new")
	s.folder = top.path("new")
	s.write("a.jsonl", append(terse(0, 3), terse(6, 1)...))
	top.write("far.jsonl", append(s.read("b.jsonl"), numbered(7, 1)...))
	s.link("a.jsonl", "link.jsonl")
	for _, name := range []string{"a.jsonl", "b.jsonl", "../far.jsonl", "link.jsonl", "schema.json"} {
		s.says(2, "export --overwrite -o "+name, "will not be replaced")
	}
	s.run(load + "a.jsonl ../far.jsonl")
	s.wantEachOnce(8)
}

func TestAnExportReplacesNoDatabase(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 3))
	s.run(load + "in.jsonl")
	database := []byte("SQLite format 3\x00\x10\x00\x01\x01")
	for _, name := range []string{"books.db", "books", "books.xlsx"} {
		s.write(name, database)
		if s.says(2, "export --overwrite -o "+name, "will not be replaced"); !bytes.Equal(s.read(name), database) {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestAFileThatWasPipedIsProtectedAndNeverSkipped(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 3))
	piped := s.command(load)
	piped.Stdin = bytes.NewReader(s.read("in.jsonl"))
	s.start(piped)(0)
	s.says(2, "export -o in.jsonl", "will not be replaced")
	s.says(0, load+"in.jsonl", "Loaded 3 records")
}

func TestEachVersionIsDeliveredOnce(t *testing.T) {
	s := newSite(t)
	const count = 3000
	s.write("in.jsonl", numbered(0, count))
	s.run(load + "--no-learn in.jsonl")

	// The first export is held up by its reader, until the second has said that it waits.
	slow, second := s.command("export --new"), s.command("export --new -o second.jsonl")
	output, err := slow.StdoutPipe()
	s.check(err)
	s.check(slow.Start())
	start := make([]byte, 1)
	_, err = output.Read(start)
	s.check(err)
	messages, err := os.Create(s.path("messages"))
	s.check(err)
	second.Stderr = messages
	s.check(second.Start())
	s.eventually("the second export said that it waits", func() bool { return bytes.Contains(bytes.ToLower(s.read("messages")), []byte("waiting")) })
	s.run("note 1 meanwhile")
	rest, err := io.ReadAll(output)
	s.check(err)
	s.check(slow.Wait())
	s.check(second.Wait())
	s.check(messages.Close())
	if first := s.exported(string(start) + string(rest)); len(first) != count || len(s.read("second.jsonl")) > 0 {
		t.Fatalf("the first export has %d records, and the second %d bytes", len(first), len(s.read("second.jsonl")))
	}

	for _, round := range []struct {
		steps []string
		want  []int
	}{
		{[]string{"discard 1", "undo", "reopen 2", "approve 2"}, nil},
		{[]string{"set 3 /n 77", "export", "set 3 /n 2"}, nil},
		{[]string{"set 3 /n 77", "export", "discard 3", "undo"}, []int{77}},
		{[]string{"undo", "discard 5"}, []int{2}},
		{[]string{"undo"}, []int{4}}, // it was named as withdrawn
	} {
		for _, step := range round.steps {
			s.run(step)
		}
		if got := s.exported(s.run("export --new")); !slices.Equal(got, round.want) {
			t.Fatalf("after %q, got %v, want %v", round.steps, got, round.want)
		}
	}
}

func TestKilledWritersLeaveNoCopyAndDeliverOnce(t *testing.T) {
	s := newSite(t)
	const count, rounds = 300, 24
	s.mkdir("out")
	for round := range rounds {
		s.write("in.jsonl", numbered(round*count, count))
		s.run(load + "in.jsonl")
		name, signal := fmt.Sprintf("out/%d.jsonl", round), []syscall.Signal{syscall.SIGKILL, syscall.SIGHUP}[round/2%2]
		export, backup := s.command("export --new -o "+name), s.command(fmt.Sprintf("backup out/%d.db", round))
		s.check(export.Start())
		s.check(backup.Start())
		if round%2 == 0 { // aim between the file and its marks
			s.eventually(name+" had appeared", func() bool { return len(s.files(name)) > 0 })
		} else {
			time.Sleep(time.Duration(round) * time.Millisecond)
		}
		for _, cmd := range []*exec.Cmd{export, backup} {
			_, _ = cmd.Process.Signal(signal), cmd.Wait() // it may have finished
		}
	}
	all := s.run("export --new")
	for _, path := range s.files("out/*") {
		switch name := strings.TrimPrefix(path, s.folder); {
		case strings.HasSuffix(name, ".jsonl"):
			all += string(s.read(name))
		case strings.HasSuffix(name, ".db"):
			s.run("verify --db ." + name)
		case runtime.GOOS == "linux": // elsewhere, a draft needs a name
			t.Errorf("%s was left behind", name)
		}
		if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
	if got := s.exported(all); len(got) != rounds*count || len(slices.Compact(got)) != rounds*count {
		t.Fatalf("%d records were delivered, want each of %d once", len(got), rounds*count)
	}
}

func TestFollowingAFileThatIsOverwritten(t *testing.T) {
	s := newSite(t)
	s.write("log.jsonl", numbered(0, 90))
	cmd := s.command(load + "--follow log.jsonl")
	wait := s.start(cmd)
	await := func(count int) {
		s.eventually(fmt.Sprint(count, " were stored"), func() bool { return s.stored() >= count })
	}
	await(90)
	s.write("log.jsonl", numbered(90, 300))
	await(390)
	// The same lines again and then more, as from a program that saves all its results each time.
	s.write("log.jsonl", numbered(90, 20))
	time.Sleep(200 * time.Millisecond)
	s.write("log.jsonl", numbered(90, 310))
	await(400)
	s.rename("log.jsonl", "log.jsonl.1")
	s.write("log.jsonl", numbered(400, 5))
	await(405)
	s.check(cmd.Process.Signal(syscall.SIGHUP))
	wait(0)
	s.run(load + "log.jsonl log.jsonl.1")
	s.wantEachOnce(405)
}

func TestAPurgedRecordStaysAway(t *testing.T) {
	s := newSite(t)
	s.mkdir("in")
	s.write("in/kept.txt", []byte(`{"n":0}`))
	s.write("in/lovelace.txt", []byte(`{"n":1,"unit":"a secret"}`))
	s.write("seam.toml", []byte("[[schemas.\"schema.json\".fixes]]\nname = \"secret-unit\"\npath = \"/unit\"\nfrom = '\"a secret\"'\nto = '\"kg\"'\n"))
	s.run(load + "in")
	if got := s.exported(s.run("export --new")); len(got) != 2 {
		t.Fatalf("the fix gave %v", got)
	}
	s.run("purge 2 --yes")
	s.says(0, "export --new", "record 2 is purged")
	s.says(0, load+"in", "skipped 2 responses")
	s.rename("in", "moved")
	s.says(0, load+"moved", "skipped 2 responses")
	s.wantEachOnce(1)
	for _, text := range []string{"secret", "lovelace"} {
		if bytes.Contains(s.read("seam.db"), []byte(text)) {
			t.Errorf("the store still holds %q", text)
		}
	}
	s.says(0, load+"--again moved/lovelace.txt --raw", "1 repair")
}

func TestAPurgeKeepsTheStoresOwnerAndMode(t *testing.T) {
	s := newSite(t)
	s.write("in.jsonl", numbered(0, 3))
	s.run(load + "in.jsonl")
	_ = os.Chown(s.path("seam.db"), 1234, 5678) // only root can
	s.check(os.Chmod(s.path("seam.db"), 0o660))
	access := func(name string) string {
		var stat syscall.Stat_t
		s.check(syscall.Stat(s.path(name), &stat))
		return fmt.Sprintf("%d:%d %o", stat.Uid, stat.Gid, stat.Mode)
	}
	want := access("seam.db")
	s.run("purge 1 --yes")
	s.run("export --new")
	for _, name := range []string{"seam.db", "seam.db.export"} {
		if got := access(name); got != want {
			t.Errorf("%s has %s, want %s", name, got, want)
		}
	}
}

func TestAStoreIsMadeWhereItsLinkLeads(t *testing.T) {
	s := newSite(t)
	s.mkdir("vault")
	s.link("vault/real.db", "seam.db")
	s.write("in.jsonl", numbered(0, 3))
	s.run(load + "in.jsonl")
	s.run("purge 3 --yes")
	if _, err := os.Readlink(s.path("seam.db")); err != nil || len(s.files("seam.db*")) != 1 {
		t.Fatalf("got %v among %v", err, s.files("*"))
	}
	s.says(0, "verify --db vault/real.db", "2 records")
}
