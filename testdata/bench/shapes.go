package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	// tenfoldLimit is how many times as long ten times the work may take.
	tenfoldLimit = 15
	smallLine    = `{"id":"a","response":"{\"total\": 12}"}`
)

// timeShapes times schemas and inputs that are large in one unusual way.
func (b *bench) timeShapes() error {
	return errors.Join(
		b.tenfold("A schema with 3,000 `$defs`, against 300", 300, b.manyDefinitions),
		b.tenfold("`seam faults` with 10,000 models and paths, against 1,000", 1000, b.manyCauses),
		b.tenfold("A gzip file that starts with 30 MB of blank lines, against 3 MB", 3*megabyte, b.blankLines),
		b.timeEnum(), b.timeRequests(), b.timeWrappedList(), b.timeRawOverTheLimit(),
	)
}

// tenfold compares the CPU time of the processes that prepare gives for a size and for ten times that.
func (b *bench) tenfold(work string, size int, prepare func(size int) (process, error)) error {
	small, smallErr := prepare(size)
	large, err := prepare(10 * size)
	if err = errors.Join(smallErr, err); err != nil {
		return err
	}
	best, err := b.fastest(large, small)
	if err == nil {
		atMost(work, best[0].cpuOver(best[1]), tenfoldLimit, fmt.Sprintf("%s against %s", best[0], best[1]))
	}
	return err
}

func (b *bench) manyDefinitions(count int) (process, error) {
	properties, definitions := make([]string, count), make([]string, count)
	for i := range count {
		properties[i] = fmt.Sprintf(`"p%d":{"$ref":"#/$defs/d%[1]d"}`, i)
		definitions[i] = fmt.Sprintf(`"d%d":{"type":"object","properties":{"a":{"type":"string"},"b":{"$ref":"#/$defs/d%d"}}}`, i, (7*i+1)%count)
	}
	name := fmt.Sprint("definitions-", count, ".json")
	return seam("check", "--schema", name, "small.jsonl"), errors.Join(b.write("small.jsonl", smallLine),
		b.write(name, `{"properties":{`+strings.Join(properties, ",")+`},"$defs":{`+strings.Join(definitions, ",")+"}}"))
}

// manyCauses loads records that each have a model of their own, and a fault at a field of their own.
func (b *bench) manyCauses(count int) (process, error) {
	properties, lines := make([]string, count), make([]string, count)
	for i := range count {
		properties[i] = fmt.Sprintf(`"p%d":{"type":"number"}`, i)
		lines[i] = fmt.Sprintf(`{"model":"m%d","response":"{\"p%[1]d\": \"many\"}"}`, i)
	}
	store := fmt.Sprint("causes-", count, ".db")
	err := errors.Join(b.write("causes.json", `{"properties":{`+strings.Join(properties, ",")+"}}"), b.write("causes.jsonl", strings.Join(lines, "\n")))
	if err == nil {
		_, _, err = b.once(seam("load", "--db", store, "--schema", "causes.json", "causes.jsonl"))
	}
	return seam("faults", "--db", store), err
}

func (b *bench) blankLines(size int) (process, error) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write([]byte(strings.Repeat("\n", size) + smallLine))
	name := fmt.Sprint("blank-", size, ".jsonl.gz")
	return seam("check", "--no-schema", name), errors.Join(err, writer.Close(), b.write(name, zipped.String()))
}

func (b *bench) timeEnum() error {
	random, members := rand.New(rand.NewPCG(1, 2)), make([]string, 10_000)
	for i := range members {
		members[i] = strconv.FormatUint(random.Uint64()>>8, 36) + " ltd"
	}
	err := errors.Join(
		b.write("enum.json", `{"properties":{"vendor":{"enum":["`+strings.Join(members, `","`)+`"]}}}`),
		b.writeEach("slips.jsonl", 200, func(i int) string { return `{"response":"{\"vendor\":\"_x` + members[i][1:] + `\"}"}` + "\n" }))
	if err != nil {
		return err
	}
	best, err := b.fastest(seam("check", "--schema", "enum.json", "slips.jsonl").onCores(1))
	if err == nil {
		within("An enum of 10,000 members, with 200 near misses", best[0].wall, 260*time.Millisecond, "`seam check`, one core")
	}
	return err
}

func (b *bench) timeRequests() error {
	prompt := strings.Repeat("x", 10_000)
	return b.flatHeap("Peak heap of `--requests` with 270 MB of prompts", 27_000, func(count int) (process, error) {
		return seam("check", "--no-schema", "--requests", "large.jsonl", "answered.jsonl"), errors.Join(
			b.writeEach("answered.jsonl", count, func(id int) string { return fmt.Sprintf(`{"custom_id":"%d","response":"{}"}`+"\n", id) }),
			b.writeEach("large.jsonl", count, func(id int) string {
				return fmt.Sprintf(`{"custom_id":"%d","body":{"messages":[{"role":"user","content":"%s"}]}}`+"\n", id, prompt)
			}))
	})
}

func (b *bench) timeWrappedList() error {
	return b.flatHeap("Peak heap for a 64 MB `{\"data\": […]}` on one line", 64*megabyte/len(smallLine), func(count int) (process, error) {
		return seam("check", "--no-schema", "large.jsonl"), b.write("large.jsonl", `{"data":[`+strings.Repeat(smallLine+",", count)+smallLine+"]}")
	})
}

// flatHeap reports the peak heap of the process that prepare gives for a size, beside that for a tenth.
func (b *bench) flatHeap(work string, size int, prepare func(size int) (process, error)) error {
	var heaps [2]int
	for i, size := range []int{size / 10, size} {
		p, err := prepare(size)
		if err == nil {
			_, heaps[i], err = b.traced(p)
		}
		if err != nil {
			return err
		}
	}
	heapWithin(work, heaps[1], fmt.Sprintf("%d MB for a tenth of it", heaps[0]))
	return nil
}

func (b *bench) timeRawOverTheLimit() error {
	// Past its start the file is a hole, which takes no disk.
	if err := errors.Join(b.write("line.txt", strings.Repeat("x", 32*megabyte)), os.Truncate(b.path("line.txt"), 1000*megabyte)); err != nil {
		return err
	}
	took, heap, err := b.traced(seam("check", "--no-schema", "--raw", "line.txt"))
	if err == nil {
		heapWithin("Peak heap for a 1 GB line under `--raw`", heap, fmt.Sprint("refused in ", took))
	}
	return errors.Join(err, os.Remove(b.path("line.txt")))
}

func (b *bench) write(name, text string) error {
	return os.WriteFile(b.path(name), []byte(text), 0o600)
}

// writeEach writes a file in count parts.
func (b *bench) writeEach(name string, count int, part func(i int) string) error {
	file, err := os.Create(b.path(name))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for i := range count {
		_, _ = out.WriteString(part(i)) // Flush reports any failure
	}
	return errors.Join(out.Flush(), file.Close())
}
