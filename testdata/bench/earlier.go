package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/seam/seam/schemas/sample"
)

// timeEarlier holds the work that is mostly start-up and system calls to what an earlier seam took.
func (b *bench) timeEarlier() error {
	if b.earlier == "" {
		log.Print("bench: no -earlier, so its rows are left out")
		return nil
	}
	program, err := os.ReadFile(b.earlier)
	if err == nil {
		err = errors.Join(os.WriteFile(b.path("earlier"), program, 0o700), os.Mkdir(b.path("folder"), 0o700))
	}
	const runs = 100
	for i := 0; i < runs && err == nil; i++ {
		_, err = b.generate(fmt.Sprint("ten-", i, ".jsonl"), sample.Batch{Seed: uint64(i + 1), Count: 10, Defective: 1})
	}
	files := b.records / 20
	for line := range invoices(files).Lines() {
		if err == nil {
			err = b.write(filepath.Join("folder", line.ID+".txt"), line.Response)
		}
	}
	if err != nil {
		return err
	}
	_, err = b.generate("one.jsonl", sample.Batch{Count: 1, Defective: 1, Only: "several"})
	return errors.Join(err,
		b.againstEarlier("`seam check` on one response", runs, 1.2, func(string, int) []string {
			return []string{"check", "--schema", sample.Schema, "one.jsonl"}
		}),
		b.againstEarlier("A load of ten invoices into a store", runs, 1.5, func(program string, run int) []string {
			return []string{"load", "--db", program + "-small.db", "--schema", sample.Schema, fmt.Sprint("ten-", run, ".jsonl")}
		}),
		b.againstEarlier(fmt.Sprintf("A load of a folder of %d responses", files), b.runs, 1.5, func(program string, run int) []string {
			return []string{"load", "--db", fmt.Sprint(program, run, ".db"), "--schema", sample.Schema, "folder"}
		}))
}

// againstEarlier runs the two programs in turn, and compares their CPU time in all.
func (b *bench) againstEarlier(work string, runs int, target float64, args func(program string, run int) []string) error {
	var totals [2]timing
	for run := range runs {
		for i, program := range []string{"seam", "earlier"} {
			took, _, err := b.once(process{args: append([]string{program}, args(program, run)...)})
			if err != nil {
				return err
			}
			totals[i] = totals[i].plus(took)
		}
	}
	each := func(total timing) float64 { return total.cpu.Seconds() * 1000 / float64(runs) }
	atMost(work+", against the earlier seam", totals[0].cpuOver(totals[1]), target, fmt.Sprintf("%.1f ms of CPU against %.1f ms", each(totals[0]), each(totals[1])))
	return nil
}
