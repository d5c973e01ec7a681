package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/seam/seam/schemas/sample"
)

const megabyte = 1e6

// timeStore runs each part on the store that the one before it left.
func (b *bench) timeStore() error {
	for _, part := range []func() error{b.timeLoad, b.timeReading, b.timeConsole, b.timeFix} {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeLoad() error {
	_, tenthErr := b.generate("tenth.jsonl", invoices(b.records/10))
	inputSize, err := b.generate("all.jsonl", invoices(b.records))
	if err = errors.Join(tenthErr, err); err != nil {
		return err
	}
	_, tenthHeap, err := b.load("tenth.jsonl")
	if err != nil {
		return err
	}
	var load timing
	var heap int
	for run := range b.runs {
		took, peak, err := b.load("all.jsonl")
		if err != nil {
			return err
		}
		if heap = max(heap, peak); run == 0 || took.wall < load.wall {
			load = took
		}
	}
	storeSize, err := b.size("seam.db")
	if err != nil {
		return err
	}
	best, err := b.fastest(seam("check", "--schema", sample.Schema, "all.jsonl"), seam("export"),
		seam("export", "--format", "csv"), seam("export", "--format", "sql"), seam("list", "--where", "/lines/*/qty>1000000"), seam("fields"))
	if err != nil {
		return err
	}
	recheck, err := b.timeRecheck()
	if err != nil {
		return err
	}
	check, export := best[0], best[1]
	atMost(fmt.Sprintf("`seam load` of %d invoices, against `check`", b.records), load.over(check), 1.5, fmt.Sprintf("%s against %s", load, check))
	heapWithin("Its peak heap", heap, fmt.Sprintf("%d MB for a tenth of the input", tenthHeap))
	atMost("The store's size, against the input", float64(storeSize)/float64(inputSize), 1.5,
		fmt.Sprintf("%.0f MB against %.0f MB", float64(storeSize)/megabyte, float64(inputSize)/megabyte))
	atMost("`seam recheck` where nothing moves, against `check`, by CPU time", recheck.cpuOver(check), 1, fmt.Sprintf("%s against %s", recheck, check))
	atMost("`seam export`, against `check`", export.over(check), 1, fmt.Sprintf("%s against %s", export, check))
	for i, format := range []string{"CSV", "SQL"} {
		atMost("An export as "+format+", against JSON Lines", best[2+i].over(export), 2, fmt.Sprintf("%s against %s", best[2+i], export))
	}
	for i, name := range []string{"A filter on data", "`seam fields`"} {
		atMost(name+", against `export`", best[4+i].over(export), 1.5, fmt.Sprintf("%s against %s", best[4+i], export))
	}
	return nil
}

// timeRecheck loads the store again without learning, since a recheck would test what was learned and check would not.
func (b *bench) timeRecheck() (timing, error) {
	if _, _, err := b.load("all.jsonl", "--no-learn"); err != nil {
		return timing{}, err
	}
	best, err := b.fastest(seam("recheck"))
	if err != nil {
		return timing{}, err
	}
	return best[0], nil
}

// heapAtCollection matches the runtime's trace: heap size at the start, at the end, and live.
var heapAtCollection = regexp.MustCompile(`\d+->(\d+)->\d+ MB`)

// load loads a file into a new store, and returns the time and the peak heap in MB.
func (b *bench) load(input string, flags ...string) (took timing, heap int, err error) {
	if err := b.removeStore(); err != nil {
		return took, 0, err
	}
	return b.traced(seam(append([]string{"load", "--schema", sample.Schema, input}, flags...)...))
}

// traced runs a process, and returns the time and the peak heap in MB.
func (b *bench) traced(p process) (took timing, heap int, err error) {
	p.env = []string{"GODEBUG=gctrace=1"}
	took, trace, err := b.once(p)
	for _, match := range heapAtCollection.FindAllStringSubmatch(trace, -1) {
		mebibytes, _ := strconv.Atoi(match[1])
		heap = max(heap, mebibytes<<20/megabyte)
	}
	return took, heap, err
}

func (b *bench) timeReading() error {
	const indexed = "verdict:repair rule:trailing-comma model:small-v2"
	return errors.Join(
		b.quickProcess("`seam status`", 100*time.Millisecond, seam("status")),
		b.quickProcess("A filter on three indexed terms", 50*time.Millisecond, seam("list", "--limit", "50", "--where", indexed)),
		b.quickProcess("`seam faults`", 50*time.Millisecond, seam("faults")),
		b.quickProcess("`seam rules`", 50*time.Millisecond, seam("rules")),
	)
}

func (b *bench) timeFix() error {
	const count = 10_000
	if _, err := b.generate("dollars.jsonl", sample.Batch{Count: count, Defective: count, Only: "us-dollars"}); err != nil {
		return err
	}
	if _, _, err := b.once(seam("load", "--schema", sample.Schema, "dollars.jsonl")); err != nil {
		return err
	}
	var printed bytes.Buffer
	fix := seam("set", "--json", "--where", "batch:2", "--from", `"US Dollars"`, "/currency", `"USD"`)
	fix.stdout = &printed
	best, err := b.fastest(fix, seam("undo"))
	if err != nil {
		return err
	}
	var outcome struct{ Approved int }
	if err := json.NewDecoder(&printed).Decode(&outcome); err != nil || outcome.Approved != count {
		return fmt.Errorf("the fix approved %d records, not %d", outcome.Approved, count)
	}
	within(fmt.Sprintf("One fix applied to %d records", count), best[0].wall, time.Second, "`seam set`")
	within("Its undo", best[1].wall, time.Second, "`seam undo`")
	return nil
}
