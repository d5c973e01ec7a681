// Package export writes a store's approved records as JSON Lines, a JSON list, CSV or
// fine-tuning lines, in constant memory.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/seam/seam/store"
)

// Format is the layout of an export.
type Format string

// The formats. The zero Format is that of the file's extension, else JSONLines.
const (
	JSONLines Format = "jsonl"
	JSON      Format = "json"
	CSV       Format = "csv"
	// Chat is one conversation per line: the source, and the approved data as the answer.
	Chat Format = "chat"
)

// Formats returns every format, the default first.
func Formats() []Format { return []Format{JSONLines, JSON, CSV, Chat} }

// Options say what to export, and how.
type Options struct {
	Scope
	Format Format
	// Bare leaves out everything but the data.
	Bare bool
	// Overwrite lets an export with New replace a file that has content.
	Overwrite bool
	// Progress, if not nil, is called now and then.
	Progress func(store.Progress)
}

// Summary is what an export did.
type Summary struct {
	Records int
	// Sourceless counts the records that Chat left out for having no source. They are not marked.
	Sourceless int
	// Event is the export's number in the history, by which it can be repeated.
	Event int
	// Withdrawn holds records that were exported before, and have since been reopened or discarded.
	Withdrawn store.Selection
}

// ToWriter exports to a stream such as standard output, which the history calls name.
// Each write is whole records.
func ToWriter(ctx context.Context, s *store.Store, w io.Writer, name string, options Options) (Summary, error) {
	return run(ctx, s, name, options, func(write func(io.Writer) error) error { return write(w) })
}

// ToFile exports to a file, which appears whole or not at all. It replaces only what checkTarget allows.
func ToFile(ctx context.Context, s *store.Store, path string, options Options) (Summary, error) {
	if options.Format == "" {
		switch extension := strings.ToLower(filepath.Ext(path)); extension {
		case ".json", ".csv":
			options.Format = Format(extension[1:])
		case ".tsv", ".xls", ".xlsx", ".parquet", ".gz", ".zip":
			return Summary{}, fmt.Errorf("seam does not write %s files; use .jsonl, .json or .csv", extension)
		}
	}
	return run(ctx, s, path, options, func(write func(io.Writer) error) error { return writeFile(ctx, s, path, options, write) })
}

// run lets deliver supply and close the output, and only then enters the export in the store.
func run(ctx context.Context, s *store.Store, name string, options Options, deliver func(func(io.Writer) error) error) (Summary, error) {
	layout, err := layoutFor(options)
	if err != nil {
		return Summary{}, err
	}
	records, err := Begin(ctx, s, options.Scope)
	if err != nil {
		return Summary{}, err
	}
	j := &job{store: s, records: records, layout: layout, progress: options.Progress}
	if err := deliver(func(w io.Writer) error { return j.write(ctx, w) }); err != nil {
		return Summary{}, err
	}
	// The output is complete, so it is entered even if the user interrupts now.
	event, err := records.Finish(context.WithoutCancel(ctx), name)
	if err != nil {
		return Summary{}, fmt.Errorf("%s was written, but the store could not note the export: %w", name, err)
	}
	return Summary{Records: j.written, Sourceless: j.sourceless, Event: event.Number, Withdrawn: records.Withdrawn}, nil
}

// layout turns records into the bytes of one format.
type layout interface {
	// begin returns what comes before the first record. It may read the records to find out.
	begin(ctx context.Context, records *Snapshot) ([]byte, error)
	// appendRecord appends nothing for a record that the format cannot hold.
	appendRecord(dst []byte, record *store.Record) []byte
	appendEnd(dst []byte) []byte
}

func layoutFor(options Options) (layout, error) {
	switch options.Format {
	case JSONLines, "":
		return &jsonLayout{bare: options.Bare}, nil
	case JSON:
		return &jsonLayout{bare: options.Bare, list: true}, nil
	case CSV:
		return &csvLayout{bare: options.Bare}, nil
	case Chat:
		return chatLayout{}, nil
	}
	return nil, fmt.Errorf("unknown format %q: use jsonl, json, csv or chat", options.Format)
}

const (
	flushBytes = 128 << 10
	// maxLeftOut is how many left-out records are gathered before they are taken from the selection.
	maxLeftOut = 10_000
)

type job struct {
	store    *store.Store
	records  *Snapshot
	layout   layout
	progress func(store.Progress)

	written, sourceless int
	leftOut             []int
}

func (j *job) write(ctx context.Context, w io.Writer) error {
	pending, err := j.layout.begin(ctx, j.records)
	if err != nil {
		return err
	}
	total := j.records.Selection.Len()
	for record, err := range j.records.Records(ctx) {
		if err != nil {
			return err
		}
		before := len(pending)
		if pending = j.layout.appendRecord(pending, record); len(pending) > before {
			j.written++
		} else if j.leftOut = append(j.leftOut, record.Number); len(j.leftOut) == maxLeftOut {
			err = j.dropLeftOut(ctx)
		}
		if err == nil && len(pending) >= flushBytes {
			_, err = w.Write(pending)
			pending = pending[:0]
			if j.progress != nil {
				j.progress(store.Progress{Done: int64(j.written + j.sourceless), Total: int64(total), Records: j.written})
			}
		}
		if err != nil {
			return err
		}
	}
	if j.written == 0 && total > 0 {
		return errors.New("the chat format needs each record's source, and none has one; load with --requests or --source-field")
	}
	if _, err := w.Write(j.layout.appendEnd(pending)); err != nil {
		return err
	}
	return j.dropLeftOut(ctx)
}

// dropLeftOut takes the records that were not written out of the export, so that they are not marked.
func (j *job) dropLeftOut(ctx context.Context) error {
	if len(j.leftOut) == 0 {
		return nil
	}
	leftOut, err := j.store.SelectNumbers(ctx, j.leftOut...)
	j.records.Selection = j.records.Selection.Without(leftOut)
	j.sourceless, j.leftOut = j.sourceless+len(j.leftOut), j.leftOut[:0]
	return err
}
