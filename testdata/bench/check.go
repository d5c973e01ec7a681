package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/seam/seam/schemas/sample"
)

// race adds up the times of seam and of each peer over some inputs.
type race struct {
	// flags are given to seam check.
	flags     []string
	responses int
	totals    [3]timing
}

var racers = [3]string{"seam", "kaptinlin", "alexandre"}

func (r *race) add(b *bench, schema, input string, responses int) error {
	processes := []process{seam(append([]string{"check", "--schema", schema, input}, r.flags...)...).onCores(1)}
	for _, peer := range racers[1:] {
		processes = append(processes, process{args: []string{"peers", peer, schema}, stdin: input}.onCores(1))
	}
	best, err := b.fastest(processes...)
	for i, took := range best {
		r.totals[i] = r.totals[i].plus(took)
	}
	r.responses += responses
	return err
}

func (r *race) report(work string, target float64) {
	peer := 1
	if r.totals[2].wall < r.totals[1].wall {
		peer = 2
	}
	rate := func(i int) float64 { return float64(r.responses) / r.totals[i].wall.Seconds() }
	atLeast(work, rate(0)/rate(peer), target, fmt.Sprintf("%.0f responses/s against %.0f for %s; %.2fx by CPU time",
		rate(0), rate(peer), racers[peer], r.totals[peer].cpu.Seconds()/r.totals[0].cpu.Seconds()))
}

func (b *bench) timeCorpus() error {
	if b.corpus == "" {
		log.Print("bench: no -corpus, so its rows are left out")
		return nil
	}
	if !filepath.IsAbs(b.corpus) {
		return errors.New("-corpus must be an absolute path")
	}
	// A corpus file has a few hundred responses, which alone would mostly time start-up.
	return errors.Join(
		b.timeCorpusFiles(".jsonl", 10, "`seam check`, one core, each corpus file 10 times over", 3),
		b.timeCorpusFiles(".jsonl", 100, "The same, 100 times over", 3),
		b.timeCorpusFiles(".hard.jsonl", 10, "The `.hard` files, 10 times over", 2),
		b.timeCorpusFiles(".hard.jsonl", 100, "The same, 100 times over", 2),
	)
}

func (b *bench) timeCorpusFiles(suffix string, copies int, work string, target float64) error {
	schemas, err := filepath.Glob(filepath.Join(b.corpus, "*.schema.json"))
	if err != nil || len(schemas) == 0 {
		return fmt.Errorf("%s holds no NAME.schema.json", b.corpus)
	}
	var r race
	for _, schema := range schemas {
		text, err := os.ReadFile(strings.TrimSuffix(schema, ".schema.json") + suffix)
		if err != nil {
			return err
		}
		text = bytes.Repeat(append(bytes.TrimSpace(text), '\n'), copies)
		if err := os.WriteFile(b.path("corpus.jsonl"), text, 0o600); err != nil {
			return err
		}
		if err := r.add(b, schema, "corpus.jsonl", bytes.Count(text, []byte("\n"))); err != nil {
			return err
		}
	}
	r.report(work, target)
	return nil
}

func (b *bench) timeCheck() error {
	schema, err := filepath.Abs(filepath.Join(projectRoot, "schemas", "bundled", sample.Schema+".json"))
	if err != nil {
		return err
	}
	batch := invoices(b.records / 10)
	if _, err := b.generate("invoices.jsonl", batch); err != nil {
		return err
	}
	var r race
	if err := r.add(b, schema, "invoices.jsonl", batch.Count); err != nil {
		return err
	}
	r.report(fmt.Sprintf("`seam check`, one core, %d invoices, 15%% defective", batch.Count), 2)
	if err := b.timeCores(seam("check", "--schema", schema, "invoices.jsonl")); err != nil {
		return err
	}
	if _, err := b.generate("one.jsonl", sample.Batch{Count: 1, Defective: 1, Only: "several"}); err != nil {
		return err
	}
	return b.quickProcess("`seam check` on one response", 15*time.Millisecond, seam("check", "--schema", schema, "one.jsonl"))
}

func (b *bench) timeCores(check process) error {
	both := []process{check.onCores(1), check.onCores(2)}
	var digests [2][]byte
	for i, p := range both {
		digest := sha256.New()
		p.stdout = digest
		if _, _, err := b.once(p); err != nil {
			return err
		}
		digests[i] = digest.Sum(nil)
	}
	if !bytes.Equal(digests[0], digests[1]) {
		return errors.New("seam check prints other output on two cores than on one")
	}
	best, err := b.fastest(both...)
	if err == nil {
		atLeast("Two cores against one", best[0].over(best[1]), 1.7, fmt.Sprintf("%s against %s, with the same output", best[1], best[0]))
	}
	return err
}
