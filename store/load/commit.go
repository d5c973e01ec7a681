package load

import (
	"context"
	"slices"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/internal/origin"
)

// prepared is a chunk's records, with where each came from.
type prepared struct {
	store.Intake
	arrivals []arrival
}

// arrival says which file a record came from.
type arrival struct {
	file                string
	replaces, hasSource bool
}

type judgedChunk = input.Chunk[prepared]

// prepare runs in the workers.
func (l *loader) prepare(out *prepared, item *input.Item, result *engine.Result) {
	out.Add(item, l.profile, result)
	out.arrivals = append(out.arrivals, arrival{item.File, item.Replaces, item.Source != ""})
}

// commit stores chunks with their marks. The loader changes only if that succeeds.
func (l *loader) commit(ctx context.Context, chunks []*judgedChunk) error {
	next, first := *l, 0
	err := l.store.UpdateUnseen(ctx, func(t *store.Tx) error {
		first = t.LastRecord() + 1
		next.putRecords(t, chunks)
		if t.LastRecord() < first {
			return nil
		}
		reached := reachedBy(chunks, first)
		if l.survey == nil {
			if l.event == 0 {
				origin.ProtectPiped(t.DB, reached[""].Mark)
			}
			return nil
		}
		load := origin.Load{Batch: next.batch, Event: next.event, Paused: chunks[len(chunks)-1].Idle}
		return l.survey.Commit(t.DB, load, reached)
	})
	if err != nil {
		return err
	}
	l.batch, l.event, l.remarks = next.batch, next.event, next.remarks
	for _, chunk := range chunks {
		for i, from := range chunk.Out.arrivals {
			if l.options.Profile.Rerun && !from.hasSource {
				l.unread.AddInt(first + i)
			}
		}
		first, l.stored = first+chunk.Items, l.stored+chunk.Items
		chunk.Out.Recycle()
		listed := min(len(chunk.Unreadable), mostUnreadable-len(l.unreadable))
		l.unreadable, l.unlisted = append(l.unreadable, chunk.Unreadable[:listed]...), l.unlisted+len(chunk.Unreadable)-listed
	}
	if l.options.Stored != nil && l.stored > next.stored {
		l.options.Stored()
	}
	return nil
}

// putRecords stores the records of chunks.
func (l *loader) putRecords(t *store.Tx, chunks []*judgedChunk) {
	if !slices.ContainsFunc(chunks, func(chunk *judgedChunk) bool { return chunk.Items > 0 }) {
		return
	}
	event := l.begin(t)
	var intakes []*store.Intake
	for _, chunk := range chunks {
		for _, from := range chunk.Out.arrivals {
			if from.replaces {
				l.replaceUnfinished(t, l.survey.Last(from.file))
			}
		}
		intakes = append(intakes, &chunk.Out.Intake)
	}
	added := t.AddRecords(l.batch, intakes...)
	t.Log(event, added)
	learning, last := t.Learning(l.options.Profile), int(added.Maximum())
	switch {
	case l.options.NoLearn && learning.From != 0:
		t.UpdateLearning(l.options.Profile, func(learning *store.Learning) { learning.From = last + 1 })
	case !l.options.NoLearn && learning.From == 0:
		t.UpdateLearning(l.options.Profile, func(learning *store.Learning) { learning.From = int(added.Minimum()) })
	}
	// The store may have learned, or an expectation have begun or ended, since the load began.
	if expected := t.Expected(l.options.Profile); !expected.Equal(l.expected) || learning.Generation != l.generation {
		profile, err := t.Expecting(l.options.Profile, expected)
		t.DB.Fail(err)
		t.Rejudge(added, profile)
	}
}

// begin sees that the batch, its profile and the load's event are stored, and returns the event.
func (l *loader) begin(t *store.Tx) *store.EventRow {
	if t.DB.Get(db.Batches, db.Key(l.batch)) == nil { // a purge may have taken it meanwhile
		l.batch = t.DB.Next(db.LastBatch, 1)
		t.DB.Put(db.Batches, db.Key(l.batch), db.EncodeJSON(store.BatchRow{Name: l.name(), User: l.store.User(), Time: store.Now(), Sources: l.in.SourceFolder()}))
	}
	if l.event != 0 {
		return t.Event(l.event)
	}
	t.PutProfile(l.options.Profile)
	if l.survey != nil && l.options.Input.Encoding != "" {
		origin.Protect(t.DB, l.survey.Paths()) // an export would not know how to read them, to compare
	}
	event := t.NewEvent(store.ActionLoad, l.store.User(), l.name())
	l.event = event.Number
	return event
}

// replaceUnfinished removes the record of a line that was still being written, unless someone has used it since.
func (l *loader) replaceUnfinished(t *store.Tx, number int) {
	switch events := t.EventsOf(number); {
	case len(events) == 0: // it was purged
	case len(events) > 1 && discardUnfinished(t, number):
		l.remark("record %d was still being written when it was loaded, so it is now discarded, and the finished response follows it", number)
	case len(events) > 1:
		l.remark("record %d was still being written when it was loaded; it has a history, so it stays beside the finished one", number)
	default:
		t.Forget(index.BitmapOf([]int{number}))
		l.remark("record %d was still being written when it was loaded, and the finished response replaces it", number)
	}
}

// discardUnfinished withdraws a record that only the engine approved, now that its value is known
// to be cut off. It reports whether it did: a person's decision stands.
func discardUnfinished(t *store.Tx, number int) bool {
	record, err := t.Record(number, store.Latest)
	if err != nil || record.State != store.StateApproved || record.Revision().DecidedBy != "" {
		return false // a damaged record is reported when it is read, and must not stop the load
	}
	next := record.Revision()
	next.State, next.DecidedBy, next.DecidedAt = store.StateDiscarded, store.ByEngine, store.Now()
	event := t.NewEvent(store.ActionDiscard, store.ByEngine, "it was still being written")
	t.Revise(event.Number, record, next)
	t.Log(event, store.Only(record).Bitmap())
	return true
}

// reachedBy returns how far chunks have read each file. first is the number of their first record.
func reachedBy(chunks []*judgedChunk, first int) map[string]origin.Reached {
	reached, last := map[string]origin.Reached{}, map[string]int{}
	for _, chunk := range chunks {
		for _, from := range chunk.Out.arrivals {
			last[from.file] = first
			first++
		}
		for marks := chunk.Marks; len(marks) > 0; {
			file, count := marks[0].File, 1
			for count < len(marks) && marks[count].File == file {
				count++
			}
			reached[file] = origin.Reached{Mark: marks[count-1], Last: last[file], Passed: append(reached[file].Passed, marks[:count])}
			marks = marks[count:]
		}
	}
	return reached
}
