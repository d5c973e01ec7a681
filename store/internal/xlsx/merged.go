package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
)

// merge is a cell that reaches down over the rows below it.
type merge struct {
	// column counts from 0.
	column, lastRow int
	text            string
}

// readMerges returns a sheet's merges by their first row. They are listed after all the rows, so
// this takes a pass of its own, which decoding the XML would make as slow as reading the cells.
func readMerges(sheet io.Reader) (map[int][]merge, error) {
	const blockSize = 256 << 10
	element := regexp.MustCompile(`<(?:\w+:)?mergeCell\s[^<>]*ref=["']([A-Za-z]+)(\d+):[A-Za-z]+(\d+)`)
	merges, blocks := map[int][]merge{}, bufio.NewReaderSize(sheet, blockSize)
	for {
		block, err := blocks.Peek(blockSize)
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return nil, err
		}
		if lastTag := bytes.LastIndexByte(block, '<'); lastTag > 0 && !isLast { // it may go on in the next block
			block = block[:lastTag]
		}
		if bytes.Contains(block, []byte("mergeCell")) {
			for _, place := range element.FindAllSubmatch(block, -1) {
				first, _ := strconv.Atoi(string(place[2])) // a number that is too large is no row's
				last, _ := strconv.Atoi(string(place[3]))
				merges[first] = append(merges[first], merge{column: columnOf(string(place[1])) - 1, lastRow: last})
			}
		}
		if isLast {
			return merges, nil
		}
		_, _ = blocks.Discard(len(block)) // it is buffered
	}
}

// fillMerged gives a row the text of the merged cells that reach down into it.
func (r *Rows) fillMerged(row *Row) {
	r.reaching = slices.DeleteFunc(r.reaching, func(m merge) bool { return m.lastRow < row.Number })
	for _, m := range r.reaching {
		row.Cells = append(row.Cells, make([]string, max(0, m.column+1-len(row.Cells)))...)
		if row.Cells[m.column] == "" {
			row.Cells[m.column], row.Merged = m.text, append(row.Merged, m.column)
		}
	}
	for _, m := range r.merges[row.Number] {
		if m.column < len(row.Cells) && row.Cells[m.column] != "" && !slices.Contains(row.Merged, m.column) {
			m.text = row.Cells[m.column]
			r.reaching = append(r.reaching, m)
		}
	}
}
