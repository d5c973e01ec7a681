// Package origin remembers which files were loaded into a store, and how far. It imports db and input.
package origin

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// Row is what the store remembers of a path that was loaded.
type Row struct {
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

// Of returns the zero Row for a path that was never loaded.
func Of(t *db.Tx, path string) Row {
	return db.Decode[Row](t, t.Get(db.Origins, originKey(path)))
}

// Mark is how far one file was loaded. Its key ends with the file's name, which need not be UTF-8.
type Mark struct {
	Size  int64  `json:"size"`
	Sum   uint64 `json:"sum"`
	Items int64  `json:"items"`
	// First and Last are the numbers of the first and the last record from it.
	First int `json:"first"`
	Last  int `json:"last"`
}

func markKey(path, file string) []byte { return append(originKey(path), file...) }

// MarkOf returns how far one file under a path was loaded.
func MarkOf(t *db.Tx, path, file string) Mark {
	return db.Decode[Mark](t, t.Get(db.Marks, markKey(path, file)))
}

// Marks returns how far each file under a path was loaded.
func Marks(t *db.Tx, path string) (marks []input.Mark) {
	prefix := originKey(path)
	for key, row := range t.Rows(db.Marks, prefix) {
		stored := db.Decode[Mark](t, row)
		marks = append(marks, input.Mark{File: string(key[len(prefix):]), Size: stored.Size, Sum: stored.Sum, Items: stored.Items})
	}
	return marks
}

// Protect gives files that were read, though not loaded, an origin with no batch.
func Protect(t *db.Tx, paths []string) {
	for _, path := range paths {
		if path = db.RealPath(path); !Has(t, path) {
			t.Put(db.Origins, originKey(path), db.EncodeJSON(Row{}))
		}
	}
}

// Has reports whether a path was loaded or protected.
func Has(t *db.Tx, path string) bool { return t.Get(db.Origins, originKey(path)) != nil }

// WasLoaded reports whether a file was loaded, by itself or with a folder that holds it.
func WasLoaded(t *db.Tx, path string) bool {
	for origin, name := path, ""; ; origin = filepath.Dir(origin) {
		if t.Get(db.Marks, markKey(origin, name)) != nil {
			return true
		} else if origin == filepath.Dir(origin) {
			return false
		}
		name = strings.TrimSuffix(filepath.Base(origin)+"/"+name, "/")
	}
}

// CopyOf returns a batch that was loaded from another path with the same content, or 0.
func CopyOf(t *db.Tx, path string) int {
	own := Of(t, path)
	for _, row := range t.Rows(db.Origins, nil) {
		other := db.Decode[Row](t, row)
		if own.Content != 0 && other.Batch != own.Batch && other.Content == own.Content && t.Get(db.Batches, db.Key(other.Batch)) != nil {
			return other.Batch
		}
	}
	return 0
}

// ForgetFileNames drops the marks of a folder's files that have no record left, as their names
// are those records' ids. The mark of a single file names nothing, and stays to keep its records out.
func ForgetFileNames(t *db.Tx, stored *roaring.Bitmap) {
	var gone [][]byte
	for key, row := range t.Rows(db.Marks, nil) {
		if mark := db.Decode[Mark](t, row); len(key) > originKeySize && !stored.IntersectsWithInterval(uint64(mark.First), uint64(mark.Last)+1) {
			gone = append(gone, slices.Clone(key))
		}
	}
	for _, key := range gone {
		t.Delete(db.Marks, key)
	}
}

// Put stores the row of a path.
func Put(t *db.Tx, path string, row Row) { t.Put(db.Origins, originKey(path), db.EncodeJSON(row)) }

// PutMark stores how far one file under a path was loaded.
func PutMark(t *db.Tx, path, file string, mark Mark) {
	t.Put(db.Marks, markKey(path, file), db.EncodeJSON(mark))
}
