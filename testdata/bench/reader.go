package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/seam/seam/schemas/sample"
)

func (b *bench) timeReader() error { return errors.Join(b.timeCheckWithReader(), b.timeLearning()) }

func sourced(count int) sample.Batch {
	batch := invoices(count)
	batch.Sources, batch.False = true, count/14
	return batch
}

// timeCheckWithReader learns from one batch, and checks another.
func (b *bench) timeCheckWithReader() error {
	learned, checked := sourced(500), sourced(b.records/50)
	learned.Styles, checked.Styles = true, true
	_, learnedErr := b.generate("learned.jsonl", learned)
	_, err := b.generate("sourced.jsonl", checked)
	if err = errors.Join(learnedErr, err, b.write("learned.toml", "")); err != nil {
		return err
	}
	if _, _, err := b.load("learned.jsonl"); err != nil {
		return err
	}
	if _, _, err := b.once(seam("learn", "--yes", "--config", "learned.toml")); err != nil {
		return err
	}
	best, err := b.fastest(seam("check", "--schema", sample.Schema, "--config", "learned.toml", "sourced.jsonl").onCores(1))
	if err != nil {
		return err
	}
	each := best[0].wall / time.Duration(checked.Count)
	within("`seam check`, one core, with a reader and all that was learned, for each invoice with a 2 KB source", each, 250*time.Microsecond, best[0].String())
	return errors.Join(b.removeStore(), os.Remove(b.path("seam.reader")))
}

// timeLearning loads two days' invoices into a store of them with their sources, and into a tenth of it.
// The first is the first to learn, so it also files every stored record under a new unique.
func (b *bench) timeLearning() error {
	var first timing
	var took [2]timing
	var heap [2]int
	_, firstErr := b.generate("first.jsonl", sourced(101))
	_, err := b.generate("day.jsonl", sourced(100))
	err = errors.Join(firstErr, err)
	for i, count := range []int{b.records / 10, b.records} {
		if err == nil {
			_, err = b.generate("sourced.jsonl", sourced(count))
		}
		if err == nil {
			_, _, err = b.load("sourced.jsonl", "--no-learn")
		}
		if err == nil {
			first, _, err = b.once(seam("load", "--schema", sample.Schema, "first.jsonl"))
		}
		if err == nil {
			took[i], heap[i], err = b.traced(seam("load", "--schema", sample.Schema, "day.jsonl"))
		}
	}
	if err != nil {
		return err
	}
	within(fmt.Sprintf("A load of 100 invoices, which learns, into a store of %d", b.records), took[1].wall, 3*time.Second,
		fmt.Sprintf("%s; for a tenth of them %s", took[1], took[0]))
	within("The first load to learn in that store", first.wall, 5*time.Second, first.String())
	heapWithin("The daily load's peak heap", heap[1], fmt.Sprintf("%d MB for a tenth of the store", heap[0]))
	return errors.Join(b.removeStore(), os.Remove(b.path("sourced.jsonl")))
}
