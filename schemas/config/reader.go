package config

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/schemas/safefile"
)

// ReaderPath returns where the readers are, or would be written. That file is a zip archive, with an entry
// for each schema under the key of its table.
func (f *File) ReaderPath() string { return filepath.Join(filepath.Dir(f.path), "seam.reader") }

// HasReaders reports whether that file exists.
func (f *File) HasReaders() bool { return exists(f.ReaderPath()) }

// readers returns no entries if there is no file.
func (f *File) readers() ([]*zip.File, error) {
	data, err := os.ReadFile(f.ReaderPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return archive.File, nil
}

// Reader returns what was learned of the schema with that Setup name, or nil.
func (f *File) Reader(name string) (_ *reader.Knowledge, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w; 'seam learn' writes it again, or you can delete it", f.ReaderPath(), err)
		}
	}()
	entries, err := f.readers()
	for _, entry := range entries {
		if entry.Name == f.contents.Load().keyFor(name) {
			return decodeReader(entry)
		}
	}
	return nil, err
}

func decodeReader(entry *zip.File) (*reader.Knowledge, error) {
	if entry.Method != zip.Store {
		return nil, errors.New("it is damaged")
	}
	stored, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	data, err := io.ReadAll(stored)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return reader.Decode(data)
}

// SaveReader replaces what was learned of a schema, or removes that if there is nothing. It replaces a damaged file whole.
func (f *File) SaveReader(name string, known *reader.Knowledge) error {
	key := f.contents.Load().keyFor(name)
	entries, _ := f.readers()
	entries = slices.DeleteFunc(entries, func(entry *zip.File) bool { return entry.Name == key })
	if len(entries) == 0 && known.IsZero() {
		if err := os.Remove(f.ReaderPath()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return safefile.Write(f.ReaderPath(), 0o644, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, entry := range entries {
			if err := archive.Copy(entry); err != nil {
				return err
			}
		}
		if !known.IsZero() {
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: key, Method: zip.Store})
			if err == nil {
				_, err = entry.Write(known.Encode())
			}
			if err != nil {
				return err
			}
		}
		return archive.Close()
	})
}
