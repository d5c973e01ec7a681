package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/store"
)

// ownPrefix starts the name of every column that is not part of the data.
const ownPrefix = "seam_"

var provenanceColumns = []struct {
	name  string
	value func(*store.Record) string
}{
	{"record", func(r *store.Record) string { return strconv.Itoa(r.Number) }},
	{"id", func(r *store.Record) string { return r.ID }},
	{"batch", func(r *store.Record) string { return strconv.Itoa(r.Batch) }},
	{"model", func(r *store.Record) string { return r.Model }},
	{"verdict", func(r *store.Record) string { return string(r.Result.Verdict) }},
	{"rules", func(r *store.Record) string { return string(appendRules(nil, r)) }},
	{"edited", func(r *store.Record) string { return strconv.FormatBool(r.Edit != nil) }},
	{"approved_by", func(r *store.Record) string { return r.DecidedBy }},
	{"approved_at", func(r *store.Record) string { return r.DecidedAt.UTC().Format(time.RFC3339) }},
	{"note", func(r *store.Record) string { return r.Note }},
}

// csvLayout has the data's columns, then the provenance, then the input's other columns.
type csvLayout struct {
	bare         bool
	data, others *column
	// provenance is the index of the first provenance cell.
	provenance int
	row        []string
	line       bytes.Buffer
	writer     *csv.Writer
}

// begin reads every record once, since the header must name keys that no schema declares.
func (l *csvLayout) begin(ctx context.Context, records *Snapshot) ([]byte, error) {
	l.data, l.others, l.writer = newColumns(), newColumns(), csv.NewWriter(&l.line)
	if records.Selection.Len() == 0 {
		return nil, nil
	}
	for _, s := range records.Schemas {
		l.data.declare(s.Root(), nil)
	}
	for record, err := range records.Records(ctx) {
		if err != nil {
			return nil, err
		}
		l.data.observe(gjson.ParseBytes(record.Value()))
		l.others.observe(gjson.ParseBytes(record.Columns))
	}
	l.row = l.data.appendNames(nil, "value", "")
	l.provenance, l.others.cell = len(l.row), -1
	if !l.bare {
		for _, column := range provenanceColumns {
			l.row = append(l.row, ownPrefix+column.name)
		}
		if l.others.hasCell || len(l.others.members) > 0 {
			l.row = l.others.appendNames(l.row, ownPrefix+"columns", ownPrefix+"columns.")
		}
	}
	for i, name := range l.row {
		l.row[i] = asText(name)
	}
	return l.appendRow(nil), nil
}

func (l *csvLayout) appendRecord(dst []byte, record *store.Record) []byte {
	clear(l.row)
	l.data.fill(l.row, gjson.ParseBytes(record.Value()))
	if !l.bare {
		for i, column := range provenanceColumns {
			l.row[l.provenance+i] = asText(column.value(record))
		}
		l.others.fill(l.row, gjson.ParseBytes(record.Columns))
	}
	return l.appendRow(dst)
}

func (l *csvLayout) appendRow(dst []byte) []byte {
	if len(l.row) == 1 && l.row[0] == "" {
		return append(dst, "\"\"\n"...) // readers skip an empty line
	}
	l.line.Reset()
	_ = l.writer.Write(l.row) // to a buffer, which cannot fail
	l.writer.Flush()
	return append(dst, l.line.Bytes()...)
}

func (l *csvLayout) appendEnd(dst []byte) []byte { return dst }

// asText puts an apostrophe before text that a spreadsheet would run as a formula.
func asText(cell string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, unicode.IsSpace))
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(cell, "\t") || strings.HasPrefix(cell, "\r") {
		return "'" + cell
	}
	return cell
}
