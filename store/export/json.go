package export

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
)

// writeJSON writes JSON Lines, or one list that still has a record on each line.
func writeJSON(ctx context.Context, j *job, w io.Writer) error {
	out, isList := &wholeWriter{w: w}, j.options.Format == JSON
	var line []byte
	err := j.each(ctx, func(record *store.Record) error {
		line = line[:0]
		if isList && j.written == 0 {
			line = append(line, "[\n"...)
		} else if isList {
			line = append(line, ",\n"...)
		}
		if j.options.Bare {
			line = append(line, record.Value()...)
		} else {
			line = append(append(appendProvenance(line, record), `,"data":`...), record.Value()...)
			if j.finder != nil {
				line = append(append(line, `,"found":`...), j.finder.found...)
			}
			line = append(line, '}')
		}
		if !isList {
			line = append(line, '\n')
		}
		out.add(line)
		return out.err
	})
	switch {
	case err != nil:
		return err
	case isList && j.written == 0:
		out.add([]byte("[]\n"))
	case isList:
		out.add([]byte("\n]\n"))
	}
	return out.flush()
}

// appendProvenance appends an object without its closing brace.
func appendProvenance(dst []byte, record *store.Record) []byte {
	dst = strconv.AppendInt(append(dst, `{"record":`...), int64(record.Number), 10)
	dst = tree.AppendString(append(dst, `,"id":`...), record.ID)
	dst = strconv.AppendInt(append(dst, `,"batch":`...), int64(record.Batch), 10)
	if record.Model != "" {
		dst = tree.AppendString(append(dst, `,"model":`...), record.Model)
	}
	if record.SourceName != "" {
		dst = tree.AppendString(append(dst, `,"source_file":`...), record.SourceName)
	}
	dst = tree.AppendString(append(dst, `,"verdict":`...), string(record.Result.Verdict))
	dst = appendRules(append(dst, `,"rules":`...), record)
	dst = strconv.AppendBool(append(dst, `,"edited":`...), record.Edit != nil)
	dst = tree.AppendString(append(dst, `,"approved_by":`...), record.DecidedBy)
	dst = append(record.DecidedAt.UTC().AppendFormat(append(dst, `,"approved_at":"`...), time.RFC3339), '"')
	if len(record.Overruled) > 0 {
		dst = append(append(dst, `,"overruled":`...), db.EncodeJSON(record.Overruled)...)
	}
	if record.Note != "" {
		dst = tree.AppendString(append(dst, `,"note":`...), record.Note)
	}
	if record.Columns != nil {
		dst = append(append(dst, `,"columns":`...), record.Columns...)
	}
	return dst
}

func appendRules(dst []byte, record *store.Record) []byte {
	dst = append(dst, '[')
	for i, rule := range record.Result.Rules() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = tree.AppendString(dst, rule)
	}
	return append(dst, ']')
}

// writeChat gives no provenance, because fine-tuning services refuse keys that they do not know.
func writeChat(ctx context.Context, j *job, w io.Writer) error {
	out, written := &wholeWriter{w: w}, roaring.New()
	var line []byte
	err := j.each(ctx, func(record *store.Record) error {
		if record.Source == "" {
			j.sourceless++
			return nil
		}
		line = tree.AppendString(append(line[:0], `{"messages":[{"role":"user","content":`...), record.Source)
		line = tree.AppendString(append(line, `},{"role":"assistant","content":`...), string(record.Value()))
		out.add(append(line, "}]}\n"...))
		written.AddInt(record.Number)
		return out.err
	})
	if err != nil {
		return err
	}
	if j.sourceless > 0 && written.IsEmpty() {
		return errors.New("the chat format needs each record's source, and none has one; load with --requests or --source-field")
	}
	j.records.Selection = j.records.Selection.Among(written) // the others are not to be marked
	return out.flush()
}
