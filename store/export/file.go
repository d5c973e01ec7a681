package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/workbook"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/origin"
)

// writeFile puts the export at path, if what is there may be replaced.
func (j *job) writeFile(ctx context.Context, path string) error {
	if isStream(path) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(j.write(ctx, file), file.Close())
	}
	return safefile.Write(path, safefile.Private, func(w io.Writer) error {
		if err := checkTarget(ctx, j.store, path, j.options); err != nil {
			return err
		}
		sum := xxhash.New()
		if err := j.write(ctx, io.MultiWriter(w, sum)); err != nil {
			return err
		}
		// Something may have been put there meanwhile.
		if err := checkTarget(ctx, j.store, path, j.options); err != nil || !j.options.New {
			return err
		}
		promised := j.records.delivery(path)
		promised.Path, promised.Sum = []byte(safefile.Resolve(path)), sum.Sum64()
		return promised.promise(ctx, j.store)
	})
}

// isStream reports whether path is a device, a named pipe or an open descriptor, which a rename would destroy or miss.
func isStream(path string) bool {
	info, err := os.Stat(path)
	isDescriptor := path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
	return err == nil && !info.IsDir() && (isDescriptor || !info.Mode().IsRegular())
}

// checkTarget refuses to replace what could not be made again.
func checkTarget(ctx context.Context, s *store.Store, path string, options Options) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	refuse := func(what string) error {
		return fmt.Errorf("%s is %s, so it will not be replaced; choose another name", path, what)
	}
	if protected, err := Protects(ctx, s, path); err != nil {
		return err
	} else if protected {
		return refuse("a store, or a file that was given to this one")
	}
	if binary, err := isBinary(path); err != nil {
		return fmt.Errorf("cannot tell whether %s may be replaced: %w", path, err)
	} else if binary && (options.Format != XLSX || !workbook.IsOwn(path)) {
		return refuse("a database, a workbook that another program saved, or another binary file")
	}
	if options.New && !options.Overwrite && info.Size() > 0 {
		return fmt.Errorf("%s has content, and --new would not write those records again; choose another name, or give --overwrite", path)
	}
	return nil
}

// isBinary applies git's test, a zero byte near the start, but lets UTF-16 be text and knows a PDF.
func isBinary(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	const near = 8000
	start, err := io.ReadAll(io.LimitReader(file, near))
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		return bytes.Contains(start, []byte("\x00\x00\x00")), err
	}
	return bytes.IndexByte(start, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF-")), err
}

// Protects reports whether path is a store, one of this store's lock files, or a file that was
// loaded into it or given with a load or a recheck, wherever that lay at the time.
func Protects(ctx context.Context, s *store.Store, path string) (bool, error) {
	if s.File().IsOwn(path) || db.IsStore(path) {
		return true, nil
	}
	return origin.Knows(ctx, s.File(), path)
}
