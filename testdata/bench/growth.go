package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/seam/seam/schemas/sample"
)

// timeGrowth measures what steps over a whole store, and many small loads, cost it.
func (b *bench) timeGrowth() error {
	count := b.records * 3 / 10
	steps := []process{
		seam("set", "--where", "batch:1", "/currency", `"GBP"`), seam("undo"), seam("redo"),
		seam("note", "--where", "batch:1", "checked against the ledger"), seam("discard", "--where", "batch:1"),
	}
	_, thirdHeap, err := b.grow(count/3, steps)
	if err != nil {
		return err
	}
	growth, heap, err := b.grow(count, steps)
	if err != nil {
		return err
	}
	atMost(fmt.Sprintf("The store after `set`, `undo`, `redo`, `note` and `discard`, each over %d invoices", count), growth, 2, "against its size before")
	heapWithin("Their peak heap", heap, fmt.Sprintf("%d MB for a third of the records", thirdHeap))

	// Each gives every record other settings, under which no invoice is read differently.
	recheck := func(rule string) process { return seam("recheck", "--off", rule) }
	if growth, _, err = b.grow(count, []process{recheck("block-quote"), recheck("doubled-braces"), recheck("joined-strings")}); err != nil {
		return err
	}
	atMost("The store after three rechecks that move nothing", growth, 1.1, "against its size before")
	return b.timeSmallLoads(b.records / 200)
}

// grow loads invoices into a new store and runs steps on it. It returns how many times larger they
// made the store, and their peak heap in MB.
func (b *bench) grow(count int, steps []process) (growth float64, heap int, err error) {
	if _, err = b.generate("growth.jsonl", invoices(count)); err == nil {
		_, _, err = b.load("growth.jsonl")
	}
	before, sizeErr := b.size("seam.db")
	if err = errors.Join(err, sizeErr); err != nil {
		return 0, 0, err
	}
	for _, step := range steps {
		_, peak, err := b.traced(step)
		if err != nil {
			return 0, 0, err
		}
		heap = max(heap, peak)
	}
	after, err := b.size("seam.db")
	return float64(after) / float64(before), heap, err
}

func (b *bench) timeSmallLoads(count int) error {
	if err := b.removeStore(); err != nil {
		return err
	}
	var all, tenth timing
	for i := range count {
		name := fmt.Sprintf("small-%d.jsonl", i)
		if _, err := b.generate(name, sample.Batch{Seed: uint64(i + 1), Count: 10, Defective: 1}); err != nil {
			return err
		}
		took, _, err := b.once(seam("load", "--schema", sample.Schema, name))
		if err != nil {
			return err
		}
		if all = all.plus(took); i < count/10 {
			tenth = all
		}
	}
	atMost(fmt.Sprintf("%d loads of ten invoices, against the first %d", count, count/10), all.over(tenth), tenfoldLimit, fmt.Sprintf("%s against %s", all, tenth))
	return nil
}

func (b *bench) removeStore() error {
	if err := os.Remove(b.path("seam.db")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
