package sample

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestBatch_HasItsSizeAndExactlyItsDefects(t *testing.T) {
	batch := Batch{Seed: 7, Count: 2000, Defective: 300}
	size, defective, seen := 0, 0, map[string]bool{}
	for line := range batch.Lines() {
		size += len(line.Response)
		seen[line.Meant] = true
		if !json.Valid([]byte(line.Meant)) {
			t.Fatalf("%s was meant as %s", line.ID, line.Meant)
		}
		if line.Response != line.Meant {
			defective++
		}
	}
	if mean := size / batch.Count; defective != batch.Defective || len(seen) != batch.Count || mean < 570 || mean > 630 {
		t.Errorf("%d defective, %d distinct, %d bytes each", defective, len(seen), mean)
	}
}

func TestDemo_IsRepeatableAndHasEveryDefect(t *testing.T) {
	var first, second bytes.Buffer
	if Demo().Write(&first) != nil || Demo().Write(&second) != nil || !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("two runs differ")
	}
	counts := map[string]int{}
	for line := range Demo().Lines() {
		counts[line.Defect]++
	}
	for _, flaw := range newDeck("").cards {
		if counts[flaw.name] != flaw.share {
			t.Fatalf("%s appears %d times, want %d", flaw.name, counts[flaw.name], flaw.share)
		}
	}
}
