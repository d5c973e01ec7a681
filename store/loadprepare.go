package store

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input"
)

// prepared is a chunk of records that lack only their numbers and their batch.
type prepared struct {
	rows []preparedRow
	// encoded holds the rows one after another, each with room for what it lacks.
	encoded *encoder
	// terms holds the places in rows of the records that have each term, and recent those of the
	// last record's terms, in order. Most of the next record's are the same.
	terms  map[term]*termPlaces
	recent []*termPlaces
	at     time.Time
}

type preparedRow struct {
	start, end int
	file       string
	replaces   bool
}

type termPlaces struct {
	term
	places []uint32
}

type loadChunk = input.Chunk[prepared]

// rowRoom is for a batch's number and a checksum.
const rowRoom = binary.MaxVarintLen32 + crc32.Size

// usualTerms and usualRows are about what a chunk has.
const usualTerms, usualRows = 64, 256

var rowBuffers = sync.Pool{New: func() any { return new(encoder) }}

// prepare runs in the workers, so that little is left to do under the lock.
func (l *loader) prepare(out *prepared, item *input.Item, result *engine.Result) {
	if out.encoded == nil {
		out.encoded, out.terms, out.at = rowBuffers.Get().(*encoder), make(map[term]*termPlaces, usualTerms), now()
		out.rows = make([]preparedRow, 0, usualRows)
	}
	r := Record{
		Line: item.Line, ID: item.ID, Model: item.Model, Source: item.Source, Response: item.Response,
		FinishReason: item.FinishReason, Columns: item.Columns, LoadedAt: out.at, loaded: judgement{l.profile, *result},
	}
	r.show(revision{})
	var room [16]term
	for i, t := range r.appendTerms(r.appendFixedTerms(room[:0])) {
		found := out.placesOf(t, i)
		found.places = append(found.places, uint32(len(out.rows)))
	}
	start := out.size()
	*out.encoded = out.encoded.unbatched(&r)
	out.rows = append(out.rows, preparedRow{start, out.size(), item.File, item.Replaces})
	*out.encoded = append(*out.encoded, make([]byte, rowRoom)...)
}

// placesOf returns the entry of a record's term at index.
func (p *prepared) placesOf(t term, index int) *termPlaces {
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

func (p *prepared) size() int {
	if p.encoded == nil {
		return 0
	}
	return len(*p.encoded)
}

// row returns a row that can be appended to without touching the next.
func (p *prepared) row(row preparedRow) encoder {
	return (*p.encoded)[row.start : row.end : row.end+rowRoom]
}

// recycle is for when the transaction that took the rows has ended.
func (p *prepared) recycle() {
	if p.encoded != nil && p.size() <= commitBytes {
		*p.encoded = (*p.encoded)[:0]
		rowBuffers.Put(p.encoded)
	}
}
