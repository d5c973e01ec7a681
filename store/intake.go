package store

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Intake is new records that lack only their numbers and their batch. It is filled outside
// any transaction, so that little is left to do under the lock. The zero Intake is empty.
type Intake struct {
	rows []intakeRow
	// encoded holds the rows one after another, each with room for what it lacks.
	encoded *codec.Encoder
	// terms holds the places in rows of the records that have each term, and recent those of the
	// last record's terms, in order. Most of the next record's are the same.
	terms   map[index.Term]*termPlaces
	recent  []*termPlaces
	at      time.Time
	profile ProfileID
	// reply is that of the last record, and replyStart the place in rows of its first.
	reply      replyPlace
	replyStart int
}

// replyPlace is the same for the items of one reply. They follow each other, and never span two intakes.
type replyPlace struct {
	file, id string
	line     int
}

type intakeRow struct {
	// source is empty for a record that has none. Records that follow each other may share one.
	fields, source span
	id, sourceHash index.Hash
	// text is 0 for a record that has an id of its own.
	text index.Hash
}

// span is some of Intake.encoded. Room for a checksum follows it.
type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

type termPlaces struct {
	term   index.Term
	places []uint32
}

// A row has room before it for its first fields, and after it for a checksum.
const roomBefore, roomAfter = 4 * binary.MaxVarintLen32, crc32.Size

// usualTerms and usualRows are about what a chunk has.
const usualTerms, usualRows = 64, 256

var rowBuffers = sync.Pool{New: func() any { return new(codec.Encoder) }}

// Add takes an item with its result, and keeps nothing of either. All of an intake has one profile.
func (p *Intake) Add(item *input.Item, profile ProfileID, result *engine.Result) {
	if p.encoded == nil {
		p.encoded, p.terms, p.at = rowBuffers.Get().(*codec.Encoder), make(map[index.Term]*termPlaces, usualTerms), Now()
		p.rows, p.profile = make([]intakeRow, 0, usualRows), profile
	}
	r := Record{
		Line: item.Line, ID: item.ID, Model: item.Model, SourceName: item.SourceName, Turns: item.Turns, Asked: item.Asked, Response: item.Response,
		FinishReason: item.FinishReason, Columns: item.Columns, Call: item.Call, LoadedAt: p.at, loaded: Judgement{profile, *result},
	}
	if reply := (replyPlace{item.File, item.ID, item.Line}); reply != p.reply {
		p.reply, p.replyStart = reply, len(p.rows)
	}
	r.earlierInReply = len(p.rows) - p.replyStart
	r.show(Revision{})
	var room [16]index.Term
	for i, t := range r.appendTerms(r.appendFixedTerms(room[:0])) {
		found := p.placesOf(t, i)
		found.places = append(found.places, uint32(len(p.rows)))
	}
	row := intakeRow{id: index.HashOf(item.ID)}
	if item.Source != "" {
		row.source, row.sourceHash = p.addSource(item.Source)
	}
	if isPlace(item.ID) {
		row.text = textHash(item.Response.Text, item.Source)
	}
	row.fields.start = p.Size() + roomBefore
	*p.encoded = r.appendRow(append(*p.encoded, make([]byte, roomBefore)...))
	row.fields.end = p.Size()
	*p.encoded, p.rows = append(*p.encoded, make([]byte, roomAfter)...), append(p.rows, row)
}

func (p *Intake) addSource(text string) (span, index.Hash) {
	if len(p.rows) > 0 {
		if last := p.rows[len(p.rows)-1]; string(p.bytes(last.source)) == text {
			return last.source, last.sourceHash
		}
	}
	added := span{p.Size(), p.Size() + len(text)}
	*p.encoded = append(append(*p.encoded, text...), make([]byte, roomAfter)...)
	return added, index.HashOf(text)
}

// placesOf returns the entry of a record's term at index.
func (p *Intake) placesOf(t index.Term, index int) *termPlaces {
	if index < len(p.recent) && p.recent[index].term == t {
		return p.recent[index]
	}
	if p.terms[t] == nil {
		p.terms[t] = &termPlaces{term: t}
	}
	if index == len(p.recent) {
		p.recent = append(p.recent, nil)
	}
	p.recent[index] = p.terms[t]
	return p.recent[index]
}

// Size returns the bytes of the rows.
func (p *Intake) Size() int {
	if p.encoded == nil {
		return 0
	}
	return len(*p.encoded)
}

// bytes returns a span, which can take its checksum without touching the next.
func (p *Intake) bytes(s span) []byte { return (*p.encoded)[s.start : s.end : s.end+roomAfter] }

// Recycle is for when the transaction that took the rows has ended.
func (p *Intake) Recycle() {
	if p.encoded != nil && p.Size() <= chunkBytes {
		*p.encoded = (*p.encoded)[:0]
		rowBuffers.Put(p.encoded)
	}
}

// AddRecords numbers, stores and indexes the records of intakes, in order, and returns their numbers.
// The caller stores their profile, and logs the event.
func (t *Tx) AddRecords(batch int, intakes ...*Intake) *roaring.Bitmap {
	terms := index.Sets{}
	var ids, texts []index.Entry
	var room [roomBefore]byte
	sources := t.newSourceWriter(intakes)
	for _, intake := range intakes {
		if len(intake.rows) == 0 {
			continue
		}
		first, profile := t.DB.Next(db.LastRecord, len(intake.rows)), t.profileNumber(intake.profile)
		for i, row := range intake.rows {
			source := 0
			if row.source.size() > 0 {
				source = sources.keep(first+i, row.sourceHash, intake.bytes(row.source))
			}
			start := appendRowStart(room[:0], batch, profile, source)
			whole := intake.bytes(span{row.fields.start - len(start), row.fields.end})
			copy(whole, start)
			t.DB.Put(db.Records, db.Key(first+i), whole)
			ids = append(ids, row.id.Entry(first+i))
			if row.text != 0 {
				texts = append(texts, row.text.Entry(first+i))
			}
		}
		for term, found := range intake.terms {
			for i := range found.places {
				found.places[i] += uint32(first)
			}
			terms.Of(term).AddMany(found.places)
		}
	}
	terms[index.Batch(batch)] = terms[index.All]
	t.Index.Add(terms)
	t.fileIDs(ids)
	t.fileTexts(batch, texts)
	sources.finish()
	t.pending.changed.Or(terms[index.All])
	return terms[index.All]
}

// BatchRow is a batch as it is stored. Its schema is that of its records, which a recheck can change.
type BatchRow struct {
	Name string    `json:"name"`
	User string    `json:"user"`
	Time time.Time `json:"time"`
	// Sources is the absolute path of the folder that its documents were read from, if that is known.
	Sources string `json:"sources,omitempty"`
}
