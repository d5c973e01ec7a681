package origin

import (
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// Format 1 knew an input by the SHA-256 of its absolute path, and kept no heads.
const (
	format1KeySize = 16
	// unknownHead stands for the head of its marks. Every file is compared with those.
	unknownHead = 0
	// format1Flag is a key of Places in a store that has some of its places.
	format1Flag place = 0
)

// format1Row is a row of its origins, which has a batch, or of its marks, which has the rest.
type format1Row struct {
	Batch int    `json:"batch"`
	Size  int64  `json:"size"`
	Sum   uint64 `json:"sum"`
	Items int64  `json:"items"`
	Last  int    `json:"last"`
}

// Upgrade stores in fresh the marks of a store in format 1. A damaged one is left out.
func Upgrade(old, fresh *db.Tx, batchName func(batch int) string) {
	places, contents := rows{}, rows{}
	// A batch is named by its path as it was typed, which is mostly from the store's folder.
	// That place is still right after the project has moved, and a wrong one matches no text.
	likely := map[place]place{}
	for key, sealed := range old.FormerRows("origins", nil) {
		if row, sound := db.Sound(key, sealed); sound {
			root, batch := place(binary.BigEndian.Uint64(key)), db.Decode[format1Row](old, row).Batch
			places[string(root.key())], places[string(format1Flag.key())] = Mark{Batch: batch}, Mark{}
			if name := batchName(batch); filepath.IsLocal(name) {
				likely[root] = storeFolder.down(filepath.ToSlash(filepath.Clean(name)))
			}
		}
	}
	for key, sealed := range old.FormerRows("marks", nil) {
		row, sound := db.Sound(key, sealed)
		if !sound {
			continue
		}
		stored, name := db.Decode[format1Row](old, row), string(key[format1KeySize:])
		mark := Mark{Size: stored.Size, Sum: stored.Sum, Items: stored.Items, Last: stored.Last}
		mark.Root = place(binary.BigEndian.Uint64(key))
		mark.Batch = places[string(mark.Root.key())].Batch
		mark.Whole = name != "" && mark.Items == 1
		places[string(mark.Root.down(name).key())] = mark
		if root, ok := likely[mark.Root]; ok && mark.Last > places[string(root.down(name).guessed().key())].Last {
			places[string(root.down(name).guessed().key())] = mark
		}
		if mark.Whole && mark.Size <= input.SampleBytes {
			contents[string(wholeKey(mark.Sum, name))] = mark
		} else {
			contents[string(headKey(unknownHead))] = Mark{}
			contents[string(batchKey(unknownHead, mark.Size, mark.Sum))] = mark
		}
	}
	places.put(fresh, db.Places)
	contents.put(fresh, db.Contents)
}

// guessed is the key of a mark that was only likely to be at p. It gives way to any that surely was.
func (p place) guessed() place { return ^p }

// markAt returns the last mark of the file at a path, under whichever format it was loaded.
func markAt(t *db.Tx, path string) (Mark, bool) {
	mark, found := get(t, db.Places, placeOf(t.File(), path).key())
	if mark.Batch != 0 || t.Get(db.Places, format1Flag.key()) == nil {
		return mark, found
	}
	for root, name := path, ""; ; root, name = filepath.Dir(root), filepath.Base(root)+"/"+name {
		digest := sha256.Sum256([]byte(root))
		if old, ok := get(t, db.Places, place(binary.BigEndian.Uint64(digest[:])).down(name).key()); ok {
			if found = true; old.Batch != 0 && old.Last >= mark.Last {
				mark = old
			}
		}
		if root == filepath.Dir(root) {
			break
		}
	}
	if guess, ok := get(t, db.Places, placeOf(t.File(), path).guessed().key()); ok && mark.Batch == 0 {
		return guess, true
	}
	return mark, found
}
