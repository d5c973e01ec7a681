package input

import (
	"context"
	"errors"
	"io"

	"github.com/cespare/xxhash/v2"
)

// Mark says how much of one file has been read, and proves it.
type Mark struct {
	// File is the name within a folder, and empty for any other input.
	File string
	// Size and Sum are the length and XXH64 of the file's text, after gzip and any encoding are
	// undone, up to the end of the last item read. Equal ones at another path show a copy.
	// SHA-256 would be the slowest part of splitting, which only one core can do.
	Size int64
	Sum  uint64
	// Items counts the items up to there.
	Items int64
}

// Resumption is what Resume found.
type Resumption struct {
	// Skipped counts the items that will not be read again.
	Skipped int64
	// Changed counts the files that no longer start with what was read. They are read from the start.
	Changed int
}

// Resume makes Judge report marks, and skip what these earlier ones cover. It reads each
// marked file up to its mark, to prove that nothing there has changed. A pipe is never skipped.
func (in *Input) Resume(marks []Mark) (Resumption, error) {
	in.resumed = map[string]Mark{}
	var found Resumption
	if in.Path == "" {
		return found, nil
	}
	byFile := make(map[string]Mark, len(marks))
	for _, mark := range marks {
		byFile[mark.File] = mark
	}
	for _, file := range in.files() {
		mark, marked := byFile[file]
		if !marked {
			continue
		}
		switch same, err := in.startsWith(mark); {
		case err != nil:
			return Resumption{}, cannotRead(in.nameOf(file), err)
		case same:
			in.resumed[file] = mark
			found.Skipped += mark.Items
		default:
			found.Changed++
		}
	}
	return found, nil
}

func (in *Input) startsWith(mark Mark) (bool, error) {
	text, err := in.open(context.Background(), mark.File, false)
	if err != nil {
		return false, err
	}
	defer text.close()
	sum := xxhash.New()
	if _, err := io.CopyN(sum, text, mark.Size); err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	return sum.Sum64() == mark.Sum, nil
}

// extendMarks moves a chunk's marks past a piece. Until countOn, they count only that chunk's items.
func extendMarks(marks []Mark, p *piece, items int) []Mark {
	if len(marks) == 0 || marks[len(marks)-1].File != p.origin.file {
		marks = append(marks, Mark{File: p.origin.file})
	}
	last := &marks[len(marks)-1]
	last.Size, last.Sum = p.end, p.sum
	last.Items += int64(items)
	if p.replaces {
		last.Items--
	}
	return marks
}

// countOn adds the items before a chunk to its marks.
func (in *Input) countOn(marks []Mark) {
	for i := range marks {
		before := in.resumed[marks[i].File]
		if in.reached != nil && in.reached.File == marks[i].File {
			before = *in.reached
		}
		marks[i].Items += before.Items
		in.reached = new(marks[i])
	}
}
