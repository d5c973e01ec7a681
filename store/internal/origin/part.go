package origin

import (
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
)

// endRows are rows of Ends, waiting to be stored. Each has the ends of consecutive pieces with one head,
// under the batchKey of the last. After who loaded them, an end is the bytes and items since the one before,
// and half of its sum, which is proof enough beside the size and the head.
type endRows map[string]codec.Encoder

const halfSum = 4

func (r endRows) add(loaded Mark, passed [][]input.Mark) {
	var row codec.Encoder
	var last input.Mark
	finish := func() {
		if row != nil {
			r[string(batchKey(last.Head, last.Size, last.Sum))] = row
		}
	}
	for _, run := range passed {
		for _, end := range run {
			if row == nil || end.Head != last.Head {
				finish()
				row, last = codec.Encoder(nil).Number(loaded.Batch).Number(loaded.Version), input.Mark{}
			}
			row = row.Number(int(end.Size - last.Size)).Number(int(end.Items - last.Items))
			row, last = binary.BigEndian.AppendUint32(row, uint32(end.Sum)), end
		}
	}
	finish()
}

func (r endRows) put(t *db.Tx) {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		t.Put(db.Ends, []byte(key), r[key])
	}
}

func sizeIn(key []byte) int64 { return int64(binary.BigEndian.Uint64(key[numberSize:])) }

// longestLike returns the size of the longest stored text that may start with all of a file.
func longestLike(t *db.Tx, sample *input.Sample) (longest int64) {
	// A mark ends before the last line break, so its head may be the last but one.
	for _, head := range sample.Heads[max(0, len(sample.Heads)-2):] {
		for key := range t.RowsBefore(db.Ends, join(head, math.MaxInt64)) {
			if len(key) == len(batchKey(0, 0, 0)) && binary.BigEndian.Uint64(key) == head {
				longest = max(longest, sizeIn(key))
			}
			break
		}
	}
	return longest
}

// findAsPart looks for the file's end among those of the lines that were loaded. That means reading
// all of it, so it does so only if some text that starts alike goes on beyond what the file has matched.
func (c *candidates) findAsPart(ctx context.Context, store db.File) error {
	matched := slices.ContainsFunc(c.batches, func(mark Mark) bool { return mark.Items > 0 && mark.Size >= c.longest })
	if c.longest == 0 || matched {
		return nil
	}
	end, err := c.sample.End()
	if err != nil || slices.ContainsFunc(c.batches, func(mark Mark) bool { return mark.Items > 0 && mark.Size == end.Size }) {
		return err
	}
	return store.View(ctx, func(t *db.Tx) error {
		for key, row := range t.Rows(db.Ends, headKey(end.Head)) {
			if sizeIn(key) < end.Size {
				continue
			}
			if mark := markIn(row, end); mark != nil && (c.part == nil || mark.Version > c.part.Version) {
				c.part = mark
			}
		}
		return nil
	})
}

// markIn returns the mark that a row of Ends has for an end, or nil.
func markIn(row []byte, end input.Mark) *Mark {
	d := codec.Decoder{Rest: row}
	mark := Mark{Batch: d.Number(), Version: d.Number(), Sum: end.Sum}
	for mark.Size < end.Size {
		mark.Size, mark.Items = mark.Size+int64(d.Number()), mark.Items+int64(d.Number())
		if d.Err != nil || len(d.Rest) < halfSum {
			return nil
		}
		if mark.Size == end.Size && binary.BigEndian.Uint32(d.Rest) == uint32(end.Sum) {
			return &mark
		}
		d.Rest = d.Rest[halfSum:]
	}
	return nil
}
