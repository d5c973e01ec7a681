package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// commit stores chunks with their marks. The loader changes only if that succeeds.
func (l *loader) commit(ctx context.Context, chunks []*loadChunk) error {
	next := *l
	var terms termSets
	err := l.store.file.update(ctx, func(t *txn) error {
		if l.in.Path != "" && !l.options.Again && t.origin(l.in.Path).Version != l.origin.Version {
			return errOvertaken
		}
		t.next(counterVersion, 1)
		first := t.counter(counterRecords) + 1
		terms = next.putRecords(t, chunks)
		if l.in.Path != "" {
			next.putMarks(t, chunks, first)
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.origin, l.batch, l.event, l.remarks = next.origin, next.batch, next.event, next.remarks
	for term, records := range terms {
		if slices.Contains([]field{fieldAll, fieldVerdict, fieldState, fieldCause}, term.field) {
			l.tally[term] += size(records)
		}
	}
	for _, chunk := range chunks {
		chunk.Out.recycle()
		listed := min(len(chunk.Unreadable), mostUnreadable-len(l.unreadable))
		l.unreadable, l.unlisted = append(l.unreadable, chunk.Unreadable[:listed]...), l.unlisted+len(chunk.Unreadable)-listed
	}
	return nil
}

// putRecords numbers, stores and indexes the records of chunks, and returns their terms.
func (l *loader) putRecords(t *txn, chunks []*loadChunk) termSets {
	if !slices.ContainsFunc(chunks, func(chunk *loadChunk) bool { return chunk.Items > 0 }) {
		return nil
	}
	event := l.begin(t)
	terms := termSets{}
	for _, chunk := range chunks {
		first := t.next(counterRecords, len(chunk.Out.rows))
		for i, row := range chunk.Out.rows {
			if row.replaces {
				l.supersede(t, t.mark(l.in.Path, row.file).Last)
			}
			t.put(tableRecords, key(first+i), chunk.Out.row(row).number(l.batch))
		}
		for term, found := range chunk.Out.terms {
			for i := range found.places {
				found.places[i] += uint32(first)
			}
			terms.of(term).AddMany(found.places)
		}
	}
	terms[batchTerm(l.batch)] = terms[termAll]
	t.addToIndex(terms)
	t.log(event, terms[termAll])
	return terms
}

// begin sees that the batch, its profile and the load's event are stored, and returns the event.
func (l *loader) begin(t *txn) *eventRow {
	if t.get(tableBatches, key(l.batch)) == nil { // a purge may have taken it meanwhile
		l.batch = t.next(counterBatches, 1)
		t.put(tableBatches, key(l.batch), encodeJSON(batchRow{l.name(), l.store.user, now()}))
	}
	if l.event != 0 {
		return t.event(l.event)
	}
	t.putProfile(l.options.Profile)
	event := t.newEvent(ActionLoad, l.store.user, l.name())
	l.event = event.Number
	return event
}

// supersede removes the record of a line that was still being written, unless someone has used it since.
func (l *loader) supersede(t *txn, number int) {
	switch events := t.eventsOf(number); {
	case len(events) == 0: // it was purged
	case len(events) > 1 && t.discardUnfinished(number):
		l.remark("record %d was still being written when it was loaded, so it is now discarded, and the finished response follows it", number)
	case len(events) > 1:
		l.remark("record %d was still being written when it was loaded; it has a history, so it stays beside the finished one", number)
	default:
		t.forget(roaring.BitmapOf(uint32(number)))
		t.delete(tableRecords, key(number))
		t.deleteRows(tableDrafts, key(number))
		l.remark("record %d was still being written when it was loaded, and the finished response replaces it", number)
	}
}

// discardUnfinished withdraws a record that only the engine approved, now that its value is known
// to be cut off. It reports whether it did: a person's decision stands.
func (t *txn) discardUnfinished(number int) bool {
	record, err := t.record(number, latest)
	if err != nil || record.State != StateApproved || record.revision.decidedBy != "" {
		return false // a damaged record is reported when it is read, and must not stop the load
	}
	next := record.revision
	next.state, next.decidedBy, next.decidedAt = StateDiscarded, ByEngine, now()
	plan, event := newPlan(ActionDiscard, ""), t.newEvent(ActionDiscard, ByEngine, "it was still being written")
	plan.add(&effect{before: record, after: record.with(next), content: next.content()}, fresh)
	t.log(event, t.write(plan, event.Number))
	return true
}

// putMarks notes how far each file has been read. first is the number of the chunks' first record.
func (l *loader) putMarks(t *txn, chunks []*loadChunk, first int) {
	rows := map[string]*markRow{}
	rowOf := func(file string) *markRow {
		if rows[file] == nil {
			rows[file] = new(t.mark(l.in.Path, file))
		}
		return rows[file]
	}
	number := first
	for _, chunk := range chunks {
		for _, prepared := range chunk.Out.rows {
			row := rowOf(prepared.file)
			row.First, row.Last = cmp.Or(row.First, number), number
			number++
		}
		for _, mark := range chunk.Marks {
			row := rowOf(mark.File)
			row.Size, row.Sum, row.Items = mark.Size, mark.Sum, mark.Items
		}
	}
	for _, file := range slices.Sorted(maps.Keys(rows)) {
		t.put(tableMarks, markKey(l.in.Path, file), encodeJSON(rows[file]))
	}
	l.origin = originRow{Batch: l.batch, Version: t.version()}
	if single := rows[""]; single != nil {
		l.origin.Content = single.Sum
	}
	t.put(tableOrigins, originKey(l.in.Path), encodeJSON(l.origin))
}
