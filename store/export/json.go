package export

import (
	"context"
	"strconv"
	"time"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
)

// jsonLayout is JSON Lines or, with list, one list that still has a record on each line.
type jsonLayout struct {
	bare, list bool
	started    bool
}

func (l *jsonLayout) begin(context.Context, *Snapshot) ([]byte, error) {
	if l.list {
		return []byte("["), nil
	}
	return nil, nil
}

func (l *jsonLayout) appendRecord(dst []byte, record *store.Record) []byte {
	if l.list {
		if l.started {
			dst = append(dst, ',')
		}
		dst, l.started = append(dst, '\n'), true
	}
	if l.bare {
		dst = append(dst, record.Value()...)
	} else {
		dst = append(append(append(appendProvenance(dst, record), `,"data":`...), record.Value()...), '}')
	}
	if !l.list {
		dst = append(dst, '\n')
	}
	return dst
}

func (l *jsonLayout) appendEnd(dst []byte) []byte {
	switch {
	case l.started:
		return append(dst, "\n]\n"...)
	case l.list:
		return append(dst, "]\n"...)
	}
	return dst
}

// appendProvenance appends an object without its closing brace.
func appendProvenance(dst []byte, record *store.Record) []byte {
	dst = strconv.AppendInt(append(dst, `{"record":`...), int64(record.Number), 10)
	dst = tree.AppendString(append(dst, `,"id":`...), record.ID)
	dst = strconv.AppendInt(append(dst, `,"batch":`...), int64(record.Batch), 10)
	if record.Model != "" {
		dst = tree.AppendString(append(dst, `,"model":`...), record.Model)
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

// chatLayout has no provenance, because fine-tuning services refuse keys that they do not know.
type chatLayout struct{}

func (chatLayout) begin(context.Context, *Snapshot) ([]byte, error) { return nil, nil }

func (chatLayout) appendRecord(dst []byte, record *store.Record) []byte {
	if record.Source == "" {
		return dst
	}
	dst = tree.AppendString(append(dst, `{"messages":[{"role":"user","content":`...), record.Source)
	dst = tree.AppendString(append(dst, `},{"role":"assistant","content":`...), string(record.Value()))
	return append(dst, "}]}\n"...)
}

func (chatLayout) appendEnd(dst []byte) []byte { return dst }
