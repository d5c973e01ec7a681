// Command bench times seam as whole processes, against the peers baseline and against itself,
// and prints a Markdown table. It is a module of its own, so that users never download the peers.
//
//	go run -C testdata/bench . -corpus /absolute/path
//
// Times move from run to run, so compare only figures of one run. The console's rows need a
// pseudo-terminal, and so Linux or macOS.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/seam/seam/schemas/sample"
)

const projectRoot = "../.."

type bench struct {
	corpus, earlier string
	records, runs   int
	// dir holds the programs, inputs and stores, and is where the programs run.
	dir string
}

// part is some rows of the table, which -only can choose.
type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"corpus", (*bench).timeCorpus}, {"check", (*bench).timeCheck}, {"doubts", (*bench).timeDoubts}, {"reader", (*bench).timeReader},
	{"store", (*bench).timeStore}, {"growth", (*bench).timeGrowth}, {"shapes", (*bench).timeShapes}, {"commands", (*bench).timeCommands}, {"earlier", (*bench).timeEarlier},
}

func partNames() (names []string) {
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.corpus, "corpus", os.Getenv("SEAM_CORPUS"),
		"absolute `path` of a folder of NAME.jsonl, NAME.hard.jsonl and NAME.schema.json (default $SEAM_CORPUS)")
	flag.StringVar(&b.earlier, "earlier", "", "absolute `path` of an earlier seam, to compare start-up and small loads with")
	flag.IntVar(&b.records, "records", 1_000_000, "invoices in the store; a million take about 2 GB of temporary disk")
	flag.IntVar(&b.runs, "runs", 3, "runs of each long timing, of which the fastest counts")
	only := flag.String("only", strings.Join(partNames(), ","), "`parts` to run")
	flag.Parse()
	if b.records < 1000 || b.runs < 1 {
		log.Fatal("bench: -records must be at least 1000, and -runs at least 1")
	}
	if err := b.run(strings.Split(*only, ",")); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(names []string) (err error) {
	for _, name := range names {
		if !slices.Contains(partNames(), name) {
			return fmt.Errorf("there is no part %q; they are %s", name, strings.Join(partNames(), ", "))
		}
	}
	if b.dir, err = os.MkdirTemp("", "seam-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	for name, folder := range map[string]string{"seam": projectRoot, "peers": "peers"} {
		build := exec.Command("go", "build", "-C", folder, "-o", b.path(name), ".")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", name, err, output)
		}
	}
	fmt.Printf("%s %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | Result | Target | Met | From |\n|---|--:|--:|---|---|")
	// A part that fails does not cost the figures of the others.
	for _, p := range parts {
		if start := time.Now(); slices.Contains(names, p.name) {
			err = errors.Join(err, p.run(b))
			log.Printf("bench: %s took %.0f s", p.name, time.Since(start).Seconds())
		}
	}
	return err
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// generate writes a batch to a file, and returns its size.
func (b *bench) generate(name string, batch sample.Batch) (size int64, err error) {
	file, err := os.Create(b.path(name))
	if err != nil {
		return 0, err
	}
	// Without the sync, the disk would be busy with this file during the first timing.
	if err := errors.Join(batch.Write(file), file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return b.size(name)
}

func (b *bench) size(name string) (int64, error) {
	info, err := os.Stat(b.path(name))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func invoices(count int) sample.Batch {
	return sample.Batch{Seed: uint64(count), Count: count, Defective: count * 15 / 100}
}

func row(work, result, target string, met bool, from string) {
	fmt.Printf("| %s | %s | %s | %s | %s |\n", work, result, target, map[bool]string{true: "yes", false: "**no**"}[met], from)
}

func atLeast(work string, ratio, target float64, from string) {
	row(work, fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("≥ %gx", target), ratio >= target, from)
}

func atMost(work string, ratio, target float64, from string) {
	row(work, fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("≤ %gx", target), ratio <= target, from)
}

func heapWithin(work string, megabytes int, from string) {
	row(work, fmt.Sprint(megabytes, " MB"), "< 300 MB", megabytes < 300, from)
}

func within(work string, took, target time.Duration, from string) {
	row(work, fmt.Sprintf("%.2f ms", took.Seconds()*1000), fmt.Sprintf("< %g ms", target.Seconds()*1000), took < target, from)
}
