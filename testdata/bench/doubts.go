package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/seam/seam/schemas/sample"
)

func (b *bench) timeDoubts() error {
	schema, err := filepath.Abs(filepath.Join(projectRoot, "schemas", "bundled", sample.Schema+".json"))
	if err != nil {
		return err
	}
	expected := sample.Expectations()
	expected.Unique = nil
	if err := b.writeSettings("expect.toml", schema, expected); err != nil {
		return err
	}
	batch := invoices(b.records / 20)
	batch.Styles, batch.False = true, batch.Count/14
	if _, err := b.generate("sourced.jsonl", batch); err != nil {
		return err
	}
	r := race{flags: []string{"--config", "expect.toml"}}
	if err := r.add(b, schema, "sourced.jsonl", batch.Count); err != nil {
		return err
	}
	r.report("`seam check`, one core, `in_source` on 13 values, two `holds`, 2 KB sources, one in 14 false", 2)
	return b.timeLargeSources(schema)
}

// timeLargeSources checks the same bytes and values as many small records and as a few large ones.
func (b *bench) timeLargeSources(schema string) error {
	const invoicesInAll, small, large = 12_000, 120, 1200
	var checks []process
	for _, size := range []int{large, small} {
		name := fmt.Sprint("joined-", size, ".jsonl")
		if err := b.join(name, sample.Batch{Seed: 1, Count: invoicesInAll, Styles: true}, size); err != nil {
			return err
		}
		checks = append(checks, seam("check", "--schema", schema, "--config", "expect.toml", name).onCores(1))
	}
	best, err := b.fastest(checks...)
	if err == nil {
		atMost("Time for each byte and value, with 2 MB sources against 200 KB", best[0].over(best[1]), 2, fmt.Sprintf("%s against %s", best[0], best[1]))
	}
	return err
}

// join writes a record for each run of so many invoices, with all their lines and sources.
func (b *bench) join(name string, batch sample.Batch, size int) error {
	var file []byte
	var source strings.Builder
	var lines []string
	count := 0
	for line := range batch.Lines() {
		before, rest, _ := strings.Cut(line.Response, "[")
		own, after, _ := strings.Cut(rest, "]")
		lines = append(lines, own)
		source.WriteString(line.Source)
		if count++; count%size > 0 {
			continue
		}
		line.Response, line.Source = before+"["+strings.Join(lines, ",")+"]"+after, source.String()
		encoded, err := json.Marshal(line)
		if err != nil {
			return err
		}
		file, lines = append(append(file, encoded...), '\n'), nil
		source.Reset()
	}
	return os.WriteFile(b.path(name), file, 0o600)
}
