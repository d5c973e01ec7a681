// Package handout is the format of a workbook for review: what export writes and importer must find again.
//
// The first sheet of data has a row for each record, and each list has a sheet with a row for each item.
// A hidden sheet holds the Manifest, and a hidden column each row's Key. No cell is kept twice:
// the store still has every record as it was handed out, and an edit is whatever differs from that.
package handout

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/xlsx"
)

// ManifestSheet has the encoded Manifest, in pieces down its first column, under a header.
const ManifestSheet = "seam"

// The titles of the columns that are read back, besides the data.
const (
	RecordColumn   = "Record"
	ItemColumn     = "Item"
	ChoiceColumn   = "Choice"
	DecisionColumn = "Decision"
	NoteColumn     = "Your note"
	KeyColumn      = "seam_key"
)

// The words that a reviewer may write. NewItem goes in ItemColumn, and the others in DecisionColumn.
const (
	Approve = "approve"
	Discard = "discard"
	Remove  = "remove"
	NewItem = "new"
)

// Letters name a record's choices. Numbers would not do, as a spreadsheet reads 1,2 as one.
const Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// Manifest says where a workbook came from, and what its sheets hold.
type Manifest struct {
	Store string `json:"store"`
	// Version is that of the store at which the records were read.
	Version int `json:"version"`
	// Sheets starts with that of the records.
	Sheets []Sheet `json:"sheets"`
}

// Sheet has a row for each value at a path, which lies within Depth lists.
type Sheet struct {
	Name    string    `json:"name"`
	Path    tree.Path `json:"path"`
	Depth   int       `json:"depth"`
	Columns []Column  `json:"columns"`
}

// Column is a column of data. Its pointer starts from the value of the row.
type Column struct {
	Title   string `json:"title"`
	Pointer string `json:"pointer"`
}

// Pointer returns that of the row for some items, which count from 1 in each list, the outermost first.
func (s *Sheet) Pointer(items []int) (pointer string) {
	steps := s.Path.Steps()
	for i := len(steps) - 1; i >= 0 && len(items) > 0; i-- {
		if steps[i] == tree.Wildcard {
			steps[i], items = strconv.Itoa(items[len(items)-1]-1), items[:len(items)-1]
		}
	}
	for _, step := range steps {
		pointer = tree.Join(pointer, step)
	}
	return pointer
}

// ItemSeparator stands between the numbers of an item in a list within a list. No spreadsheet takes 2>1 for a date.
const ItemSeparator = ">"

// Key is what a record's row was shown with. An item's is empty.
type Key struct {
	// Value is a checksum of the record's value. A store that was restored from a backup may have another at the same version.
	Value   uint32   `json:"value,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
}

// Choice is a change that a reviewer takes by its letter.
type Choice struct {
	Pointer string `json:"pointer"`
	// Value is nil where the choice deletes what is there. With the pointer "", nil vouches for the value as it is.
	Value json.RawMessage `json:"value,omitempty"`
	// Inserts means that the value is a new item, which goes before the one at the pointer.
	Inserts bool `json:"inserts,omitempty"`
}

// SumOf returns the Key.Value of a record.
func SumOf(record *store.Record) uint32 { return crc32.ChecksumIEEE(record.Value()) }

// Encode writes a Manifest or a Key in characters that no spreadsheet changes.
func Encode[T Manifest | Key](value T) string {
	return base64.StdEncoding.EncodeToString(db.EncodeJSON(value))
}

// Decode undoes Encode.
func Decode[T Manifest | Key](text string) (value T, ok bool) {
	plain, err := base64.StdEncoding.DecodeString(text)
	return value, err == nil && json.Unmarshal(plain, &value) == nil
}

// Sealer ties each key to its workbook and row, so that a key which has been changed or moved is noticed.
type Sealer uint32

// NewSealer takes the encoded manifest.
func NewSealer(manifest string) Sealer { return Sealer(crc32.ChecksumIEEE([]byte(manifest))) }

// Seal returns the text of a key's cell, for the row of the value at a pointer.
func (s Sealer) Seal(record int, pointer string, key Key) string {
	return s.sealed(record, pointer, Encode(key))
}

func (s Sealer) sealed(record int, pointer, key string) string {
	return fmt.Sprintf("%s.%08x", key, crc32.Update(uint32(s), crc32.IEEETable, fmt.Appendf(nil, "%d %s %s", record, pointer, key)))
}

// Open reads a key's cell, and reports whether it was written for that row.
func (s Sealer) Open(record int, pointer, cell string) (Key, bool) {
	text, _, _ := strings.Cut(cell, ".")
	key, ok := Decode[Key](text)
	return key, ok && cell == s.sealed(record, pointer, text)
}

// Visible returns what stays of a text in every spreadsheet. Some drop or change control characters
// and the spaces around it, or take _x0041_ for an escape once more each time that they save it.
func Visible(text string) string {
	for plain := xlsx.Unescape(text); plain != text; plain = xlsx.Unescape(text) {
		text = plain
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		const firstNonCharacter, lastNonCharacter = 0xFFFE, 0xFFFF
		if unicode.IsControl(r) || r == firstNonCharacter || r == lastNonCharacter {
			return -1
		}
		return r
	}, text))
}

// Shown returns as much of a text as is put in a cell, which holds 32,767 units of UTF-16.
func Shown(text string) string {
	const mostCharacters = 16_000
	return tree.Shorten(text, mostCharacters)
}

// Faults returns those that a reviewer must cure. An edit in the console hides
// that a response was misread, and whoever gets the workbook never saw it.
func Faults(record *store.Record) []engine.Fault {
	isMisread := slices.ContainsFunc(record.Faults, func(f engine.Fault) bool { return f.IsMisreading() })
	if isMisread || record.Edit == nil || record.CarriedFrom() != 0 || record.Revision().State == store.StateApproved {
		return record.Faults
	}
	return slices.Concat(record.Result.MisreadingsIn(record.Edit), record.Faults)
}
