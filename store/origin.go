package store

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/input"
)

// originRow is what the store remembers of a path that was loaded.
type originRow struct {
	Batch int `json:"batch"`
	// Version is that of the store when the path was last loaded from. It shows a load that another has overtaken it.
	Version int `json:"version"`
	// Content identifies all that was read of a single file, so that a copy is noticed.
	Content uint64 `json:"content,omitempty"`
}

const originKeySize = 16

// originKey is a digest, so that no path outlives a purge.
func originKey(path string) []byte {
	digest := sha256.Sum256([]byte(path))
	return digest[:originKeySize:originKeySize]
}

func (t *txn) origin(path string) originRow {
	return decodeRow[originRow](t, t.get(tableOrigins, originKey(path)))
}

// markRow is how far one file was loaded. Its key ends with the file's name, which need not be UTF-8.
type markRow struct {
	Size  int64  `json:"size"`
	Sum   uint64 `json:"sum"`
	Items int64  `json:"items"`
	// First and Last are the numbers of the first and the last record from it.
	First int `json:"first"`
	Last  int `json:"last"`
}

func markKey(path, file string) []byte { return append(originKey(path), file...) }

func (t *txn) mark(path, file string) markRow {
	return decodeRow[markRow](t, t.get(tableMarks, markKey(path, file)))
}

func (t *txn) marks(path string) (marks []input.Mark) {
	prefix := originKey(path)
	for key, row := range t.rows(tableMarks, prefix) {
		stored := decodeRow[markRow](t, row)
		marks = append(marks, input.Mark{File: string(key[len(prefix):]), Size: stored.Size, Sum: stored.Sum, Items: stored.Items})
	}
	return marks
}

// protect gives files that were read, though not loaded, an origin with no batch.
func (t *txn) protect(paths []string) {
	for _, path := range paths {
		if path = realPath(path); !t.hasOrigin(path) {
			t.put(tableOrigins, originKey(path), encodeJSON(originRow{}))
		}
	}
}

func (t *txn) hasOrigin(path string) bool { return t.get(tableOrigins, originKey(path)) != nil }

// wasLoaded reports whether a file was loaded, by itself or with a folder that holds it.
func (t *txn) wasLoaded(path string) bool {
	for origin, name := path, ""; ; origin = filepath.Dir(origin) {
		if t.get(tableMarks, markKey(origin, name)) != nil {
			return true
		} else if origin == filepath.Dir(origin) {
			return false
		}
		name = strings.TrimSuffix(filepath.Base(origin)+"/"+name, "/")
	}
}

// copyOf returns a batch that was loaded from another path with the same content, or 0.
func (t *txn) copyOf(path string) int {
	own := t.origin(path)
	for _, row := range t.rows(tableOrigins, nil) {
		other := decodeRow[originRow](t, row)
		if own.Content != 0 && other.Batch != own.Batch && other.Content == own.Content && t.get(tableBatches, key(other.Batch)) != nil {
			return other.Batch
		}
	}
	return 0
}

// forgetFileNames drops the marks of a folder's files that have no record left, as their names
// are those records' ids. The mark of a single file names nothing, and stays to keep its records out.
func (t *txn) forgetFileNames(stored *roaring.Bitmap) {
	var gone [][]byte
	for key, row := range t.rows(tableMarks, nil) {
		if mark := decodeRow[markRow](t, row); len(key) > originKeySize && !stored.IntersectsWithInterval(uint64(mark.First), uint64(mark.Last)+1) {
			gone = append(gone, slices.Clone(key))
		}
	}
	for _, key := range gone {
		t.delete(tableMarks, key)
	}
}
