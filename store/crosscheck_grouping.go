package store

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/store/internal/document"
	"github.com/seam/seam/store/internal/index"
)

// wasPrompt is filed in place of a record under a source that was a prompt when some of its records were
// purged. Without it, those that are left could look like the answers for one document.
const wasPrompt = 0

// fileIDs files new records under their ids, and notes whose documents that may change.
func (t *Tx) fileIDs(ids []index.Entry) {
	slices.Sort(ids)
	repeated, earlier := roaring.New(), t.Index.Find(index.IDs, index.HashesOf(ids), 1)
	for i, entry := range ids {
		hasNeighbour := i > 0 && ids[i-1].Hash() == entry.Hash() || i+1 < len(ids) && ids[i+1].Hash() == entry.Hash()
		if hasNeighbour || earlier[entry.Hash()] != nil {
			repeated.AddInt(entry.Number())
		}
	}
	t.pending.ungrouped.Or(repeated)
	for _, first := range earlier {
		repeated.AddInt(first[0])
	}
	t.Index.Add(index.Sets{index.Repeated: repeated})
	t.Index.AddHashes(index.IDs, ids)
}

// filedUnderIDs returns the first so many records that are filed under the id of each of some.
func (t *Tx) filedUnderIDs(records []*Record, most int) map[index.Hash][]int {
	ids := make([]index.Hash, len(records))
	for i, r := range records {
		ids[i] = index.HashOf(r.ID)
	}
	return t.Index.Find(index.IDs, ids, most)
}

// isPrompt reports whether the records that are filed under a source show it to be a prompt without being read.
func isPrompt(sharers []int) bool {
	return len(sharers) > document.MostAnswers || len(sharers) > 0 && sharers[0] == wasPrompt
}

// relatedRecords is some records, with all the others that could answer their documents.
type relatedRecords struct {
	*Tx
	// records has nil for one that cannot be read.
	records map[int]*Record
	// withID and withSource have the records that are filed under each hash of theirs.
	withID, withSource map[index.Hash][]int
}

// readRelated reads the other answers for the documents of some records. Given the records that are declared
// reruns, it also reads those that could become answers.
func (t *Tx) readRelated(seeds []*Record, reruns *roaring.Bitmap) *relatedRecords {
	n := &relatedRecords{Tx: t, records: map[int]*Record{}, withID: map[index.Hash][]int{}, withSource: map[index.Hash][]int{}}
	for _, r := range seeds {
		n.records[r.Number] = r
	}
	for wave := seeds; len(wave) > 0; {
		documents := roaring.New()
		for _, r := range wave {
			documents.AddInt(r.relation.document)
		}
		documents.Remove(0)
		next := t.Index.FiledUnder(index.Documents, documents)
		if reruns != nil {
			next.Or(n.candidates(wave, reruns))
		}
		wave = nil
		for number := range index.Members(next) {
			if _, known := n.records[number]; known {
				continue
			}
			n.records[number] = t.read(number)
			if r := n.records[number]; r != nil {
				wave = append(wave, r)
			}
		}
	}
	return n
}

// candidates returns the records that a reply, a source or a declared rerun could tie to any of some records.
func (n *relatedRecords) candidates(records []*Record, reruns *roaring.Bitmap) *roaring.Bitmap {
	found := roaring.New()
	var ids, sources []index.Hash
	for _, r := range records {
		found.AddRange(uint64(r.reply()), uint64(r.Number))
		if id := index.HashOf(r.ID); n.withID[id] == nil {
			ids = append(ids, id)
		}
		if source := index.HashOf(r.Source); r.Source != "" && n.withSource[source] == nil {
			sources = append(sources, source)
		}
	}
	add := func(numbers []int) {
		for _, number := range numbers {
			found.AddInt(number)
		}
	}
	for id, numbers := range n.Index.Find(index.IDs, ids, index.Unlimited) {
		n.withID[id] = numbers
		if len(numbers) <= document.MostAnswers && slices.ContainsFunc(numbers, reruns.ContainsInt) {
			add(numbers)
		}
	}
	for source, numbers := range n.Index.Find(index.Sources, sources, document.MostAnswers+1) {
		n.withSource[source] = numbers
		if !isPrompt(numbers) {
			add(numbers)
		}
	}
	return found
}

func (n *relatedRecords) inOrder() (records []*Record) {
	for _, number := range slices.Sorted(maps.Keys(n.records)) {
		if r := n.records[number]; r != nil {
			records = append(records, r)
		}
	}
	return records
}

// storedDocuments returns the documents as they were last found.
func (n *relatedRecords) storedDocuments() [][]*Record {
	return groupBy(n.inOrder(), func(r *Record) int {
		if r.relation.document == 0 {
			return -r.Number
		}
		return r.relation.document
	})
}

// schemaAndID is what records must share to be answers for one document.
type schemaAndID struct {
	schema *knownSchema
	id     string
}

func (t *Tx) schemaAndIDOf(r *Record) schemaAndID { return schemaAndID{t.catalog.schemaOf(r), r.ID} }

// findDocuments groups the records afresh. Those in migrated keep the documents that they had, and no others among themselves.
func (n *relatedRecords) findDocuments(migrated *roaring.Bitmap) (documents [][]*Record) {
	ownSources := map[schemaSource]int{}
	for _, records := range groupBy(n.inOrder(), n.schemaAndIDOf) {
		isAllMigrated := !slices.ContainsFunc(records, func(r *Record) bool { return !migrated.ContainsInt(r.Number) })
		canRerun := len(n.withID[index.HashOf(records[0].ID)]) <= document.MostAnswers
		ties, seenUpTo := make([]document.Record, len(records)), map[int]int{}
		for _, r := range records {
			seenUpTo[r.relation.document] = max(seenUpTo[r.relation.document], r.revision.SeenUpTo)
		}
		for i, r := range records {
			ties[i] = document.Record{Number: r.Number, Rerun: canRerun && (r.Asked || n.catalog.profile(r.Judgement().Profile).Rerun)}
			if len(records) > 1 && !isAllMigrated {
				ties[i].Reply, ties[i].Source = r.reply(), n.ownSource(r, ownSources)
			}
			switch {
			case migrated.ContainsInt(r.Number):
				ties[i].Kept = r.relation.migrated.document
			case r.Number <= seenUpTo[r.relation.document] && !r.revision.Regrouped:
				ties[i].Kept = r.relation.document
			}
		}
		for _, numbers := range document.Group(ties) {
			documents = append(documents, n.byCall(numbers)...)
		}
	}
	return documents
}

// byCall splits the records of some replies to one request into a document for each tool call.
func (n *relatedRecords) byCall(numbers []int) [][]*Record {
	records := make([]*Record, len(numbers))
	for i, number := range numbers {
		records[i] = n.records[number]
	}
	if !slices.ContainsFunc(records, func(r *Record) bool { return r.Call > 0 }) {
		return [][]*Record{records}
	}
	var messages [][]*agree.Answer
	for _, calls := range groupBy(records, func(r *Record) int { return r.Number - r.Call }) {
		var readings []*agree.Answer
		for _, r := range calls {
			readings = append(readings, n.readingOf(r))
		}
		messages = append(messages, readings)
	}
	documents, next := document.PairCalls(messages), 0
	return groupBy(records, func(*Record) int {
		next++
		return documents[next-1]
	})
}

type schemaSource struct {
	schema *knownSchema
	text   string
}

// ownSource returns a number for a record's source if that is its own, and otherwise 0. It keeps its findings in known.
func (n *relatedRecords) ownSource(r *Record, known map[schemaSource]int) int {
	source := schemaSource{n.catalog.schemaOf(r), r.Source}
	if _, found := known[source]; !found && r.Source != "" {
		known[source] = 0
		if filed := n.withSource[index.HashOf(r.Source)]; !isPrompt(filed) && n.isOwnSource(r, filed, func(number int) *Record { return n.records[number] }) {
			known[source] = r.Number
		}
	}
	return known[source]
}

// WithSource returns the records that are filed under a source. Of those that share a prompt, it returns only some.
func (t *Tx) WithSource(text string) []int {
	hash := index.HashOf(text)
	return t.Index.Find(index.Sources, []index.Hash{hash}, document.MostAnswers+1)[hash]
}

// HasOwnSource reports whether a record's source tells its document from others, as a prompt that a batch shares does not.
func (t *Tx) HasOwnSource(r *Record) bool {
	filed := t.WithSource(r.Source)
	return !isPrompt(filed) && t.isOwnSource(r, filed, t.read)
}

// isOwnSource takes the records that are filed under a record's source, and a way to read them.
func (t *Tx) isOwnSource(r *Record, filed []int, read func(number int) *Record) bool {
	var sharers []*Record
	for _, number := range filed {
		if other := read(number); other != nil && other.Source == r.Source && t.catalog.schemaOf(other) == t.catalog.schemaOf(r) {
			sharers = append(sharers, other)
		}
	}
	if !slices.ContainsFunc(sharers, func(other *Record) bool { return other.ID != r.ID }) {
		return true
	}
	readings := map[string][]*agree.Answer{}
	for _, other := range sharers {
		readings[other.ID] = append(readings[other.ID], t.readingOf(other))
	}
	return document.AreCopiedFrom(r.Source, readings)
}

// hasNamesake reports whether a record that is outside its document and its reply had a record's id before it.
func (n *relatedRecords) hasNamesake(r *Record, answers []*Record) bool {
	filed := n.withID[index.HashOf(r.ID)]
	earlier, _ := slices.BinarySearch(filed, r.reply())
	for _, answer := range answers {
		if answer.Number < r.reply() {
			earlier--
		}
	}
	return earlier > 0
}

// groupBy keeps the order of records, within each group and among their firsts.
func groupBy[K comparable](records []*Record, keyOf func(*Record) K) (groups [][]*Record) {
	places := map[K]int{}
	for _, r := range records {
		key := keyOf(r)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], r)
	}
	return groups
}
