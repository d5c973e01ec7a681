// Package paper turns the documents that people have into the text of a source: text files, PDFs,
// emails, web pages and Word documents. Rows and columns keep their places, and a form feed
// separates pages.
//
// Documents are untrusted. Each is read within the limits below, and an error is a sentence for
// the user that names the file and the cause.
package paper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The limits that all kinds share. docs/reference/sources.md states these and each reader's own.
const (
	maxFileSize = 64 << 20
	maxTextSize = 16 << 20
	// maxTime is for one PDF, web page or Word document. An email has twice as long for all its parts.
	maxTime = 30 * time.Second
)

var (
	errFileSize    = fmt.Errorf("is past the limit of %d MiB for a file", maxFileSize>>20)
	errTextSize    = fmt.Errorf("is past the limit of %d MiB of text", maxTextSize>>20)
	errDamaged     = errors.New("is damaged")
	errEncrypted   = errors.New("is encrypted; save a copy that opens without a password or a key")
	errFault       = errors.New("made its reader fail")
	errUnknownKind = errors.New("is not text, a PDF, an email, HTML or a .docx")
	errEmpty       = errors.New("has no text")
	errImage       = errors.New("is an image, with no text")
	errScan        = errors.New("has no text, so it is probably a scan")
)

// A Document is the text of a file.
type Document struct {
	// Name is the path of the file that gave the text, with slashes: within the folder, or as ReadFile was given it.
	Name string
	// Text is valid UTF-8.
	Text string
	// MayBeGarbled means that the file is not UTF-8, and was taken for Windows-1252. Tell the user, with GarbledAdvice.
	MayBeGarbled bool
}

// GarbledAdvice follows the name of a Document that MayBeGarbled.
const GarbledAdvice = "is not UTF-8, so it was read as Windows-1252; if it has another encoding, such as Shift-JIS, its text is garbled: save it as UTF-8"

// ReadFile reads one file that the user named, which may therefore be a link or a pipe.
func ReadFile(ctx context.Context, path string) (Document, error) {
	return read(ctx, filepath.ToSlash(path), os.Open)
}

// opener opens a file by a path with slashes.
type opener func(name string) (*os.File, error)

// read reads a file or, if that is a picture of text, what an OCR tool left beside it.
func read(ctx context.Context, name string, open opener) (Document, error) {
	document, err := readDocument(ctx, name, open)
	if ctx.Err() != nil {
		return Document{}, ctx.Err()
	}
	if err != nil && !errors.Is(err, errImage) && !errors.Is(err, errScan) {
		return Document{}, fmt.Errorf("%s %w", name, err)
	}
	// A scanner may stamp its name on a page that has no other text.
	const longestStamp = 100
	if err != nil || kindByName(name) == pdfKind && len(strings.Join(strings.Fields(document.Text), " ")) <= longestStamp {
		for _, beside := range ocrNames(name) {
			if recognised, err := readDocument(ctx, beside, open); err == nil {
				return recognised, nil
			}
		}
	}
	if err != nil {
		return Document{}, fmt.Errorf("%s %w; run an OCR tool and save its text as %s", name, err, ocrNames(name)[0])
	}
	return document, nil
}

// ocrNames returns the names under which OCR tools save the text of a file.
func ocrNames(name string) []string {
	return []string{WithoutExtension(name) + ".txt", name + ".txt", WithoutExtension(name) + ".TXT"}
}

// readDocument returns as soon as ctx ends, even while the system keeps the file waiting.
// Its errors, like those of all the readers, are sentences that lack their subject.
func readDocument(ctx context.Context, name string, open opener) (Document, error) {
	type result struct {
		document Document
		err      error
	}
	done := make(chan result, 1)
	go func() {
		data, err := readBytes(name, open)
		if err != nil {
			done <- result{err: err}
			return
		}
		r := reading{timeLimit: maxTime}
		text, err := r.convert(ctx, kindOf(kindByName(name), data), data, "")
		done <- result{Document{name, text, r.mayBeGarbled}, err}
	}()
	select {
	case r := <-done:
		return r.document, r.err
	case <-ctx.Done():
		return Document{}, ctx.Err()
	}
}

func readBytes(name string, open opener) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), maxFileSize)) + 2*bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, maxFileSize+1)); err != nil {
		return nil, unreadable(err)
	}
	if data.Len() > maxFileSize {
		return nil, errFileSize
	}
	return data.Bytes(), nil
}

// unreadable words an error of the system, without the path, which the sentence already has.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}
