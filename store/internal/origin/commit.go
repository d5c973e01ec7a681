package origin

import (
	"cmp"
	"context"
	"errors"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// ErrOvertaken means that another load has stored some of the same text since the survey.
var ErrOvertaken = errors.New("another load of this input is ahead")

// Reached is how far a file has been read, with the number of the last record from it.
type Reached struct {
	input.Mark
	Last int
	// Passed holds, in runs, the marks at the end of each of its pieces since the last Commit.
	Passed [][]input.Mark
}

// Load is who stores marks.
type Load struct {
	Batch, Event int
	// Paused means that the input has no more for now, so that this is where a copy of it would end.
	Paused bool
}

// Last returns the number of the last record that is stored from a file.
func (s *Survey) Last(name string) int { return cmp.Or(s.files[name].mark, &Mark{}).Last }

// Commit stores marks, in the transaction that stores their records. After an error, the survey is spent.
func (s *Survey) Commit(t *db.Tx, load Load, reached map[string]Reached) error {
	s.othersWrote, s.wrote = s.othersWrote || t.Version() != s.wrote+1, t.Version()
	writer := Mark{Version: t.Version(), Event: load.Event}
	places, contents := rows{string(s.root.key()): {Batch: load.Batch}}, rows{}
	ends := endRows{}
	for name, at := range reached {
		if s.othersWrote && !s.again && s.isOvertaken(t, at.Mark, load.Event) {
			return ErrOvertaken
		}
		f := s.files[name]
		f.mark, f.moved = &Mark{
			Size: at.Size, Sum: at.Sum, Items: at.Items, Whole: at.Whole, Last: at.Last, Batch: load.Batch,
			Version: writer.Version, Event: writer.Event, Again: s.again, Stamp: f.stamp, Root: s.root,
		}, false
		places[string(s.root.down(name).key())] = *f.mark
		if at.Whole {
			contents[string(wholeKey(at.Start(), s.nameOf(name)))] = *f.mark
			continue
		}
		ends.add(*f.mark, at.Passed)
		// Where a transaction happened to end is no place for another file to be resumed from.
		if f.interimKey != nil {
			t.Delete(db.Contents, f.interimKey)
		}
		key := batchKey(at.Head, at.Size, at.Sum)
		if f.interimKey = nil; !load.Paused && t.Get(db.Contents, key) == nil {
			f.interimKey = key
		}
		contents[string(key)], contents[string(headKey(at.Head))] = *f.mark, writer
	}
	places.put(t, db.Places)
	contents.put(t, db.Contents)
	ends.put(t)
	return nil
}

// isOvertaken reports whether another load has, since the survey, stored a file at this path or one that starts alike.
func (s *Survey) isOvertaken(t *db.Tx, at input.Mark, event int) bool {
	isOthers := func(table db.Table, key []byte) bool {
		mark, _ := get(t, table, key)
		return mark.Version > s.seen && mark.Event != event
	}
	f := s.files[at.File]
	overtaken := isOthers(db.Places, s.root.down(at.File).key()) || isOthers(db.Contents, wholeKey(f.start, s.nameOf(at.File)))
	for _, head := range append(f.heads, at.Head) {
		overtaken = overtaken || isOthers(db.Contents, headKey(head))
	}
	return overtaken
}

// NoteMoves gives the files that were recognised at a new path their marks there. A short one
// could not be told from a chance match once it had grown.
func (s *Survey) NoteMoves(ctx context.Context, store db.File) error {
	places := rows{}
	for name, f := range s.files {
		if f.moved && !s.Later[name] {
			places[string(s.root.down(name).key())] = *f.mark
		}
	}
	if len(places) == 0 {
		return nil
	}
	return store.Update(ctx, func(t *db.Tx) error {
		for key := range places {
			if mark, _ := get(t, db.Places, []byte(key)); mark.Version > s.seen {
				delete(places, key) // another load has been there meanwhile
			}
		}
		places.put(t, db.Places)
		return nil
	})
}
