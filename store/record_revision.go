package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/journal"
)

// Revision is all of a record that a step can change. The zero Revision is the record as it was loaded.
type Revision struct {
	Decision
	Edited
	Note string
	// Rechecked, if not nil, replaces the judgement of the load.
	Rechecked *Judgement
	Findings  []Finding
	// Regrouped marks a record of an earlier format that a recheck has brought under the present rules for documents.
	Regrouped bool

	// version is that of the store when the revision was written, and event is what wrote it.
	version, event int
	// made is the version that first had this content. Undo and redo write it again, and keep this.
	made int
}

// Edited is a reviewer's value, with what the engine found in it. Edit is nil where there is none.
type Edited struct {
	Edit        json.RawMessage
	Faults      []engine.Fault
	Suggestions []engine.Suggestion
	Doubts      []engine.Doubt
	Skipped     []string
}

// append writes an edit as what differs from base.
func (x *Edited) append(e codec.Encoder, base []byte) codec.Encoder {
	return e.Splice(base, x.Edit).Number(int(crc32.ChecksumIEEE(x.Edit))).
		Faults(x.Faults).Suggestions(x.Suggestions, x.Edit).Doubts(x.Doubts).Texts(x.Skipped)
}

func readEdited(d *codec.Decoder, base []byte) Edited {
	edit := d.Splice(base)
	// The base is rebuilt, not stored, so the outcome has a checksum of its own.
	if d.Number() != int(crc32.ChecksumIEEE(edit)) {
		d.Fail(errors.New("its edit does not fit its response"))
	}
	return Edited{edit, d.Faults(), d.Suggestions(edit), d.Doubts(), d.Texts()}
}

// Decision is what someone decided about a record. An approval takes effect only while the record
// has no doubt that it did not overrule, so Record.State may differ from State.
type Decision struct {
	// DecidedBy is "" while the state follows from the verdict.
	DecidedBy string
	DecidedAt time.Time
	State     State
	// Order puts the decisions about one document in order. It is Record.Seen of what was decided on.
	Order int
	// Overruled are the doubts in spite of which a person approved the record.
	Overruled []engine.Doubt
	// Partial marks an approval by someone who has not weighed the whole value against the document's other
	// answers. It must still agree with those, but at the pointers in Given, where they set it while looking at it.
	Partial bool
	Given   []string
	// HoldsFrom is for a discard. The document's answers from this record number on may not stand unseen in its place.
	HoldsFrom int
	// SeenUpTo is for a record that had other answers. Those up to this record number stay its document's, whatever is loaded later.
	SeenUpTo int
}

// HoldsNone is the HoldsFrom of a discard that says nothing about the document.
const HoldsNone = Latest

// Finding is a person's check of a record in an audit.
type Finding struct {
	Audit int  `json:"audit"`
	Wrong bool `json:"wrong"`
	// Paths are the JSON Pointers of the wrong values, if they were named.
	Paths []string `json:"paths,omitempty"`
}

// byPerson reports whether the decision is neither the engine's nor a retry's.
func (d *Decision) byPerson() bool {
	return d.DecidedBy != "" && d.DecidedBy != ByEngine && d.DecidedBy != ByRetry
}

// The kinds of entry in a record's journal. The numbers are stored.
const (
	// entryRevise holds the parts of a revision that differ from the one before it.
	entryRevise = iota
	// entryRestore names an earlier revision, by the version that made it.
	entryRestore
	// entryRelation2 is the entryRelation of format 2.
	entryRelation2
	// entryRelation holds what other records now mean for this one.
	entryRelation
)

// The parts of a revision. Each is stored as its number and an item, so that a new one can be added.
const (
	partDecision = iota + 1
	partEdit
	partNote
	partProfile
	partResult
	partFindings
	partRegrouped
)

// States are stored as their places in this list.
var states = []State{StateOpen, StateApproved, StateDiscarded}

// appendPart writes a part of rev. An edit is written as what differs from base.
func (r *Record) appendPart(e codec.Encoder, part int, rev *Revision, base []byte) codec.Encoder {
	switch part {
	case partDecision:
		return e.Text(rev.DecidedBy).Time(rev.DecidedAt).Number(max(0, slices.Index(states, rev.State))).
			Number(rev.Order).Flag(rev.Partial).Doubts(rev.Overruled).Texts(rev.Given).Number(rev.HoldsFrom).Number(rev.SeenUpTo)
	case partEdit:
		return rev.append(e, base)
	case partNote:
		return e.Text(rev.Note)
	case partProfile:
		return e.Flag(rev.Rechecked != nil).Number(int(r.judgementIn(rev).Profile))
	case partResult:
		return e.Result(&r.judgementIn(rev).Result)
	case partRegrouped:
		return e.Flag(rev.Regrouped)
	default:
		return codec.List(e, rev.Findings, func(e codec.Encoder, f *Finding) codec.Encoder {
			return e.Number(f.Audit).Flag(f.Wrong).Texts(f.Paths)
		})
	}
}

func (r *Record) readPart(d *codec.Decoder, part int, rev *Revision) {
	switch part {
	case partDecision:
		rev.Decision = Decision{
			DecidedBy: d.Text(), DecidedAt: d.Time(), State: codec.OneOf(d, states), Order: d.Number(),
			Partial: d.Flag(), Overruled: d.Doubts(), Given: d.Texts(), HoldsFrom: d.Number(), SeenUpTo: d.Number(),
		}
	case partEdit:
		rev.Edited = readEdited(d, r.editBase(rev))
	case partNote:
		rev.Note = d.Text()
	case partProfile:
		result := r.judgementIn(rev).Result
		rev.Rechecked = nil
		if d.Flag() {
			rev.Rechecked = &Judgement{ProfileID(d.Number()), result}
		}
	case partResult:
		if rev.Rechecked != nil {
			rev.Rechecked = &Judgement{rev.Rechecked.Profile, d.Result()}
		}
	case partRegrouped:
		rev.Regrouped = d.Flag()
	case partFindings:
		rev.Findings = codec.ReadList(d, func() Finding { return Finding{Audit: d.Number(), Wrong: d.Flag(), Paths: d.Texts()} })
	}
}

// editBase returns the value that the next edit after rev is written against.
func (r *Record) editBase(rev *Revision) []byte {
	if rev.Edit != nil {
		return rev.Edit
	}
	loaded := &r.loaded.Result
	if loaded.Verdict != engine.Reject && loaded.Data == nil {
		loaded.Data, _ = engine.Replay(r.Response.Text, loaded.Corrections) // without it, the edit is written whole
	}
	return Reading(*loaded)
}

// entryFor returns the entry that leads from the record's revision to next, or nil if they say the same.
func (r *Record) entryFor(next *Revision) []byte {
	var entry codec.Encoder
	var oldRoom, newRoom [128]byte
	for part := partDecision; part <= partRegrouped; part++ {
		if part == partResult && next.Rechecked == r.revision.Rechecked {
			continue
		}
		// Against the old edit, an edit that has not changed takes no room and no replay.
		old, changed := r.appendPart(oldRoom[:0], part, &r.revision, r.revision.Edit), r.appendPart(newRoom[:0], part, next, r.revision.Edit)
		if bytes.Equal(old, changed) {
			continue
		}
		if part == partEdit && r.revision.Edit == nil {
			changed = r.appendPart(changed[:0], part, next, r.editBase(&r.revision))
		}
		if entry == nil {
			entry = make(codec.Encoder, 0, len(changed)+64).Number(entryRevise)
		}
		entry = entry.Number(part).Bytes(changed)
	}
	return entry
}

func restoreEntry(made int) []byte { return codec.Encoder(nil).Number(entryRestore).Number(made) }

// follow brings a record from its load to the end of its journal, and returns each revision on the way,
// starting with the zero one.
func (r *Record) follow(revisions []Revision, entries []journal.Entry) ([]Revision, error) {
	revisions = append(revisions, Revision{})
	for _, entry := range entries {
		d, next := codec.Decoder{Rest: entry.Data}, revisions[len(revisions)-1]
		switch d.Number() {
		case entryRevise:
			for next.made = entry.Version; len(d.Rest) > 0; {
				part := d.Number()
				d.Item(func() { r.readPart(&d, part, &next) })
			}
			next.version, next.event = entry.Version, entry.Event
			revisions = append(revisions, next)
		case entryRestore:
			made := d.Number()
			i := slices.IndexFunc(revisions, func(rev Revision) bool { return rev.made == made })
			if i < 0 {
				return nil, codec.ErrMalformed
			}
			next = revisions[i]
			next.version, next.event = entry.Version, entry.Event
			revisions = append(revisions, next)
		case entryRelation2:
			r.relation = readRelation2(&d)
		case entryRelation:
			r.relation = r.readRelation(&d)
		}
		if d.Err != nil {
			return nil, d.Err
		}
		r.changedAt, r.changedBy = entry.Version, entry.Event
	}
	r.show(revisions[len(revisions)-1])
	return revisions, nil
}

// ChangedAfter returns those of records that have been changed since a version of the store.
func (t *Tx) ChangedAfter(version int, records *roaring.Bitmap) *roaring.Bitmap {
	return t.journal.ChangedAfter(version, records)
}
