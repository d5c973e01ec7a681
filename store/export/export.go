// Package export writes a store's approved records in constant memory: as JSON Lines, a JSON list,
// fine-tuning lines, CSV, SQL or a workbook. It imports store, and no other operation.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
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
	XLSX      Format = "xlsx"
	SQL       Format = "sql"
	// Chat is one conversation per line: the source, and the approved data as the answer.
	Chat Format = "chat"
)

// Formats returns every format, the default first.
func Formats() []Format { return []Format{JSONLines, JSON, CSV, XLSX, SQL, Chat} }

var writers = map[Format]func(context.Context, *job, io.Writer) error{
	JSONLines: writeJSON, JSON: writeJSON, CSV: writeCSV, XLSX: writeXLSX, SQL: writeSQL, Chat: writeChat,
}

// Options say what to export, and how.
type Options struct {
	Scope
	Format Format
	// ForReview writes a workbook for a person to fill in, which package importer takes back. It has the open records,
	// or those of the filter in any state. It delivers nothing, so the history does not have it.
	ForReview bool
	// Bare leaves out everything but the data, and what links a list's items to their record.
	Bare bool
	// Found adds where each value stands in the record's source.
	Found bool
	// Rows is the pointer of a list. CSV then has a row for each of its items.
	Rows string
	// Exact leaves text in CSV as it is, even where a spreadsheet would run it.
	Exact bool
	// Table names the table of SQL, or the first sheet of XLSX.
	Table string
	// Overwrite lets an export with New replace a file that has content.
	Overwrite bool
	// Progress, if not nil, is called now and then.
	Progress func(store.Progress)
}

func (o Options) check() error {
	switch {
	case writers[o.Format] == nil:
		return fmt.Errorf("unknown format %q: use jsonl, json, csv, xlsx, sql or chat", o.Format)
	case o.ForReview && (o.Format != XLSX || o.Bare || o.Found || o.New || o.Repeat != 0 || o.Table != ""):
		return errors.New("--for-review writes a workbook, and takes only --where and -o FILE.xlsx")
	case o.Found && (o.Bare || o.Format == SQL || o.Format == Chat):
		return errors.New("--found is for jsonl, json, csv and xlsx, without --bare")
	case o.Rows != "" && o.Format != CSV:
		return errors.New("--rows is for CSV; xlsx and sql give each list a table of its own")
	case o.Exact && o.Format != CSV:
		return errors.New("--exact is for CSV; the other formats always leave text as it is")
	case o.Table != "" && o.Format != SQL && o.Format != XLSX:
		return errors.New("--table is for --format sql or xlsx")
	}
	return nil
}

// sqlTable returns the name of the table that the export fills, or "" if it is not SQL.
func (o Options) sqlTable() string {
	if o.Format != SQL {
		return ""
	}
	return cmp.Or(o.Table, defaultTable)
}

// Summary is what an export did.
type Summary struct {
	Records int
	// Sourceless counts the records that Chat left out for having no source. They are not marked.
	Sourceless int
	// Misfits counts the values that SQL put in seam_extra, since PostgreSQL would refuse them in their columns.
	Misfits int
	// Event is the export's number in the history, by which it can be repeated.
	Event int
	// Withdrawn holds records that were exported before, and have since been reopened, discarded or purged.
	Withdrawn store.Selection
	// Replaced counts the records that an SQL script deletes because another answer now stands for their documents.
	// They are left out of Withdrawn, as nobody need act on them.
	Replaced int
}

// ToWriter exports to a stream such as standard output, which the history calls name.
// No write of a text format ends inside a character.
func ToWriter(ctx context.Context, s *store.Store, w io.Writer, name string, options Options) (Summary, error) {
	return run(ctx, s, name, options, func(j *job) error { return j.write(ctx, w) })
}

// ToFile exports to a file, which appears whole or not at all. It replaces only what checkTarget allows.
func ToFile(ctx context.Context, s *store.Store, path string, options Options) (Summary, error) {
	if options.Format == "" {
		switch extension := strings.ToLower(filepath.Ext(path)); extension {
		case ".jsonl", ".json", ".csv", ".xlsx", ".sql":
			options.Format = Format(extension[1:])
		case ".db", ".sqlite", ".sqlite3":
			return Summary{}, fmt.Errorf("%s names a database, which will not be replaced; to fill one, use seam export --format sql | sqlite3 -bail %[1]s", path)
		case ".tsv", ".xls", ".ods", ".parquet", ".gz", ".zip":
			return Summary{}, fmt.Errorf("seam does not write %s files; use .jsonl, .json, .csv, .xlsx or .sql", extension)
		}
	}
	return run(ctx, s, path, options, func(j *job) error { return j.writeFile(ctx, path) })
}

// run lets deliver supply and close the output, and only then enters the export in the store.
func run(ctx context.Context, s *store.Store, name string, options Options, deliver func(*job) error) (Summary, error) {
	if options.ForReview {
		options.Format = cmp.Or(options.Format, XLSX)
	}
	options.Format = cmp.Or(options.Format, JSONLines)
	if err := options.check(); err != nil {
		return Summary{}, err
	}
	if options.New || options.Format == SQL {
		release, err := takeTurn(ctx, s)
		if err != nil {
			return Summary{}, err
		}
		defer release()
	}
	records, err := Begin(ctx, s, options)
	if err != nil {
		return Summary{}, err
	}
	j := &job{store: s, records: records, options: options}
	if options.Found {
		j.finder, err = newFinder(ctx, s, records.profiles)
		if err != nil {
			return Summary{}, err
		}
	}
	if err := deliver(j); err != nil {
		return Summary{}, err
	}
	if options.ForReview {
		return Summary{Records: j.written}, nil
	}
	// The output is complete, so it is entered even if the user interrupts now.
	event, err := records.Finish(context.WithoutCancel(ctx), name)
	if err != nil {
		return Summary{}, fmt.Errorf("%s was written, but the store could not note the export: %w", name, err)
	}
	summary := Summary{Records: j.written - j.sourceless, Sourceless: j.sourceless, Misfits: j.misfits, Event: event.Number, Withdrawn: records.Withdrawn}
	if options.New && options.Format == SQL {
		replaced := records.Withdrawn.Among(records.superseded)
		summary.Withdrawn, summary.Replaced = records.Withdrawn.Without(replaced), replaced.Len()
	}
	return summary, nil
}

// job is one export on its way out.
type job struct {
	store   *store.Store
	records *Snapshot
	options Options
	// finder is nil without Options.Found.
	finder *finder

	// written counts the records that each has passed on.
	written, sourceless, misfits int
}

func (j *job) write(ctx context.Context, w io.Writer) error {
	if j.options.ForReview {
		return writeForReview(ctx, j, w)
	}
	return writers[j.options.Format](ctx, j, w)
}

// read reads some of the records for writing.
func (j *job) read(ctx context.Context, part store.Selection) iter.Seq2[*store.Record, error] {
	if j.finder == nil {
		return j.records.recordsOf(ctx, part)
	}
	return j.finder.search(j.records.recordsOf(ctx, part))
}

// each calls write for every record, and reports the progress.
func (j *job) each(ctx context.Context, write func(*store.Record) error) error {
	const reportEvery = 256
	total := j.records.Selection.Len()
	for record, err := range j.read(ctx, j.records.Selection) {
		if err == nil {
			err = write(record)
		}
		if err != nil {
			return err
		}
		j.written++
		if j.options.Progress != nil && j.written%reportEvery == 0 {
			j.options.Progress(store.Progress{Done: int64(j.written), Total: int64(total), Records: j.written})
		}
	}
	return nil
}

const flushBytes = 128 << 10

// wholeWriter gathers small writes, and never splits one. It keeps its first error.
type wholeWriter struct {
	w       io.Writer
	pending []byte
	err     error
}

func (w *wholeWriter) add(text []byte) {
	w.pending = append(w.pending, text...)
	if len(w.pending) >= flushBytes {
		w.err = w.flush()
	}
}

func (w *wholeWriter) flush() error {
	if w.err == nil {
		_, w.err = w.w.Write(w.pending)
	}
	w.pending = w.pending[:0]
	return w.err
}
