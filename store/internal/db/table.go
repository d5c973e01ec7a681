package db

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
)

// Format is raised by any change that an earlier release could misread.
const Format = 3

// Table is a bucket of the file. Each value in it ends with a checksum of its key and itself.
type Table int

// The tables, each with its key and what it holds.
const (
	Counters       Table = iota // name: number
	Records                     // record: its text and first judgement, written once
	Changes                     // block of records, version: what a step did to them
	Attempts                    // record, version: an attempt
	Drafts                      // record, user: an unfinished edit
	Index                       // block of records, term: the records that have the term
	Events                      // event: what was done
	Stacks                      // user: the next steps to undo and to redo
	Batches                     // batch: its name
	Profiles                    // profile: a schema and settings
	Places                      // digest of a path: how far the file there was last loaded
	Contents                    // digests of a text: how far it was loaded, from whatever path
	Hashes                      // kind of key, run: records by their id, source, document or unique values
	Schemas                     // schema: its versions, their profiles, and what is expected of it
	ProfileNumbers              // number: a profile, which each record names in one byte in place of nine
	Audits                      // audit: the seed of its order; audit, 0: its population
	Ends                        // digests of a text: where each of its lines ends
	Sources                     // the first record that had it: a source
	Deliveries                  // kind of row, digest of a table: what exports have delivered there
	Readers                     // schema: what the reader has learned of it
	tableCount
)

var tableNames = [tableCount]string{
	"seam", "records", "changes", "attempts", "drafts", "index",
	"events", "stacks", "batches", "profiles", "places", "contents",
	"hashes", "schemas", "profile numbers", "audits", "ends", "sources", "deliveries", "readers",
}

// mayBeAbsent reports whether the table is made by its first row, so that adding it took no new format.
func (t Table) mayBeAbsent() bool { return t > Profiles }

// isByRecord reports whether the table's keys start with a record's number.
func (t Table) isByRecord() bool { return t == Records || t == Attempts || t == Drafts || t == Sources }

// Counter is a key of the table Counters. Numbers are never given out twice, even after a purge.
type Counter string

// The counters.
const (
	LastFormat  Counter = "format"
	LastVersion Counter = "version"
	LastRecord  Counter = "records"
	LastEvent   Counter = "events"
	LastAudit   Counter = "audits"
	LastBatch   Counter = "batches"
)

// Counter returns the last number that a counter gave out.
func (t *Tx) Counter(name Counter) int { return Decode[int](t, t.Get(Counters, []byte(name))) }

// Next takes count numbers from a counter, and returns the first.
func (t *Tx) Next(name Counter, count int) int {
	last := t.Counter(name)
	t.Put(Counters, []byte(name), EncodeJSON(last+count))
	return last + 1
}

// VersionsAtUpgrade is the key, in the table Deliveries, of the profiles by which an earlier release laid out SQL tables.
const VersionsAtUpgrade = "versions at upgrade"

// LastExportedAtUpgrade is the key there of the highest record that such a release may have exported.
const LastExportedAtUpgrade = "last exported at upgrade"

// idKey is that of the store's id in the table Counters.
const idKey = "id"

// StoreID returns a random text that tells this store from others. A purge and a backup keep it.
func (t *Tx) StoreID() string { return Decode[string](t, t.Get(Counters, []byte(idKey))) }

// stamp marks a new file as a store in the present format. Given no id, it makes one.
func (b *Builder) stamp(id string) {
	b.Put(Counters, []byte(LastFormat), EncodeJSON(Format))
	b.Put(Counters, []byte(idKey), EncodeJSON(cmp.Or(id, rand.Text())))
}

// Version is that of the store or, in an update, the one that is being written.
func (t *Tx) Version() int { return t.Counter(LastVersion) }

// NumberSize is the size of a number in a key, and matches that of a bitmap's members.
const NumberSize = 4

// Key joins numbers so that keys sort as the numbers do.
func Key(numbers ...int) []byte {
	joined := make([]byte, 0, NumberSize*len(numbers))
	for _, number := range numbers {
		joined = binary.BigEndian.AppendUint32(joined, uint32(number))
	}
	return joined
}

// KeyNumber returns the first number of a key.
func KeyNumber(key []byte) int { return int(binary.BigEndian.Uint32(key)) }
