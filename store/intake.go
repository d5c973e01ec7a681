package store

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/index"
)

// Intake is new records that lack only their numbers and their batch. It is filled outside
// any transaction, so that little is left to do under the lock. The zero Intake is empty.
type Intake struct {
	rows []intakeRow
	// encoded holds the rows one after another, each with room for what it lacks.
	encoded *encoder
	// terms holds the places in rows of the records that have each term, and recent those of the
	// last record's terms, in order. Most of the next record's are the same.
	terms  map[index.Term]*termPlaces
	recent []*termPlaces
	at     time.Time
}

type intakeRow struct{ start, end int }

type termPlaces struct {
	term   index.Term
	places []uint32
}

// rowRoom is for a batch's number and a checksum.
const rowRoom = binary.MaxVarintLen32 + crc32.Size

// usualTerms and usualRows are about what a chunk has.
const usualTerms, usualRows = 64, 256

var rowBuffers = sync.Pool{New: func() any { return new(encoder) }}

// Add takes an item with its result under a profile, and keeps nothing of either.
func (p *Intake) Add(item *input.Item, profile ProfileID, result *engine.Result) {
	if p.encoded == nil {
		p.encoded, p.terms, p.at = rowBuffers.Get().(*encoder), make(map[index.Term]*termPlaces, usualTerms), Now()
		p.rows = make([]intakeRow, 0, usualRows)
	}
	r := Record{
		Line: item.Line, ID: item.ID, Model: item.Model, Source: item.Source, Response: item.Response,
		FinishReason: item.FinishReason, Columns: item.Columns, LoadedAt: p.at, loaded: Judgement{profile, *result},
	}
	r.show(Revision{})
	var room [16]index.Term
	for i, t := range r.appendTerms(r.appendFixedTerms(room[:0])) {
		found := p.placesOf(t, i)
		found.places = append(found.places, uint32(len(p.rows)))
	}
	start := p.Size()
	*p.encoded = p.encoded.unbatched(&r)
	p.rows = append(p.rows, intakeRow{start, p.Size()})
	*p.encoded = append(*p.encoded, make([]byte, rowRoom)...)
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

// row returns a row that can be appended to without touching the next.
func (p *Intake) row(row intakeRow) encoder {
	return (*p.encoded)[row.start : row.end : row.end+rowRoom]
}

// Recycle is for when the transaction that took the rows has ended.
func (p *Intake) Recycle() {
	if p.encoded != nil && p.Size() <= chunkBytes {
		*p.encoded = (*p.encoded)[:0]
		rowBuffers.Put(p.encoded)
	}
}

// AddRecords numbers, stores and indexes the records of intakes, in order, and returns their terms.
// The caller stores their profile, and logs the event.
func (t *Tx) AddRecords(batch int, intakes ...*Intake) index.Sets {
	terms := index.Sets{}
	for _, intake := range intakes {
		first := t.Next(db.LastRecord, len(intake.rows))
		for i, row := range intake.rows {
			t.Put(db.Records, db.Key(first+i), intake.row(row).number(batch))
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
	return terms
}

// BatchRow is a batch as it is stored. Its schema is that of its records, which a recheck can change.
type BatchRow struct {
	Name string    `json:"name"`
	User string    `json:"user"`
	Time time.Time `json:"time"`
}
