package paper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/text/unicode/norm"
)

// NotFoundError is for a name that no file in the folder has.
type NotFoundError struct {
	Name string
	// IsOutside means that it is a path which leads out of the folder.
	IsOutside bool
}

func (e *NotFoundError) Error() string {
	if e.IsOutside {
		return e.Name + " is outside the folder of sources"
	}
	return `no file in the folder of sources is named "` + e.Name + `"`
}

// A Folder finds documents by name in a folder and its sub-folders, and reads nothing outside it.
type Folder struct {
	root *os.Root
	// absolute is the folder's own path.
	absolute string

	mu sync.Mutex
	// listing has the paths of the files under each one's name, with and without its extension. It is made when first needed.
	listing map[string][]string
	// listed is when each folder in the listing had last changed, and checked when that was last looked at.
	listed  map[string]time.Time
	checked time.Time
}

// Open opens a folder of documents.
func Open(dir string) (*Folder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("the folder %s %w", dir, unreadable(err))
	}
	// The dot makes the system refuse a pipe, where it would wait for a writer.
	root, err := os.OpenRoot(absolute + string(filepath.Separator) + ".")
	if err != nil {
		return nil, fmt.Errorf("the folder %s %w", dir, unreadable(err))
	}
	return &Folder{root: root, absolute: absolute}, nil
}

// Close closes the folder.
func (f *Folder) Close() error {
	return f.root.Close()
}

// Read reads the file that name stands for: its path or the end of its path, with or without the extension.
// It is safe for concurrent use. Once ctx ends, it returns ctx's error.
func (f *Folder) Read(ctx context.Context, name string) (Document, error) {
	file, err := f.find(ctx, name)
	if err != nil {
		return Document{}, err
	}
	return read(ctx, file, f.open)
}

// Documents returns a name for each file that is named as a kind of document, in order. That is its path, without
// the extension unless another needs telling apart. A scan and its OCR text are one document.
func (f *Folder) Documents(ctx context.Context) ([]string, error) {
	listing, err := f.list(ctx, false)
	var files []string
	for _, namesakes := range listing {
		files = append(files, namesakes...)
	}
	slices.Sort(files)
	files = slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		return kindByName(file) == unknownKind || strings.HasPrefix(path.Base(file), "~$") // Word's lock
	})
	files = withoutCompanions(files)
	for i, file := range files {
		if found, _ := f.find(ctx, WithoutExtension(file)); found == file {
			files[i] = WithoutExtension(file)
		}
	}
	return files, err
}

// Original returns the absolute path of the file that a Document of that Name came from or, if that is an OCR
// tool's text, of the scan beside it. The file is an ordinary one within the folder, and is named as a kind of
// document, even at the end of any links, so a system's viewer will not take it for a program.
func (f *Folder) Original(ctx context.Context, name string) (string, error) {
	if kindByName(name) == textKind {
		if scan, err := f.find(ctx, WithoutExtension(name)); err == nil && slices.Contains(ocrNames(scan), name) {
			name = scan
		}
	}
	whole := filepath.Join(f.absolute, name)
	file, err := f.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the file %s is gone", whole)
	}
	var target string
	if err == nil {
		_ = file.Close() // it was not even read
		target, err = filepath.EvalSymlinks(whole)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("the file %s %w", whole, unreadable(err))
	case kindByName(target) == unknownKind:
		return "", fmt.Errorf("the file %s is not named as a kind of document, so it is not safe to open", target)
	}
	return target, nil
}

// open opens only ordinary files, since a pipe or a device could keep a load waiting for ever.
func (f *Folder) open(name string) (*os.File, error) {
	info, err := f.root.Stat(name)
	if err != nil {
		if link, linkErr := f.root.Lstat(name); linkErr == nil && link.Mode()&fs.ModeSymlink != 0 {
			return nil, errors.New("it is a link, and not a relative one to a file within the folder")
		}
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe since
}

// find returns the path of the one file that name stands for.
func (f *Folder) find(ctx context.Context, name string) (string, error) {
	wanted := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	if f.has(wanted) {
		return wanted, nil
	}
	// A path may also start outside the folder and lead into it.
	if absolute, err := filepath.Abs(wanted); err == nil && strings.Contains(wanted, "/") {
		if within, err := filepath.Rel(f.absolute, absolute); err == nil && filepath.IsLocal(within) {
			wanted = filepath.ToSlash(within)
		}
	}
	var files []string
	for _, isAfresh := range []bool{false, true} {
		listing, err := f.list(ctx, isAfresh)
		if err != nil {
			return "", err
		}
		files = fitting(wanted, listing)
		// The path may be from another machine, where the folder had the same name.
		if _, within, found := strings.Cut("/"+wanted, "/"+filepath.Base(f.absolute)+"/"); found && len(files) == 0 {
			files = fitting(within, listing)
		}
		if len(files) > 0 {
			break
		}
	}
	files = withoutCompanions(files)
	switch len(files) {
	case 0:
		return "", &NotFoundError{Name: name, IsOutside: !filepath.IsLocal(wanted)}
	case 1:
		return files[0], nil
	case 2:
		return "", fmt.Errorf("%s is ambiguous: it could be %s or %s", name, files[0], files[1])
	default:
		return "", fmt.Errorf("%s is ambiguous: it could be %s, %s or %d more", name, files[0], files[1], len(files)-2)
	}
}

func (f *Folder) has(name string) bool {
	info, err := f.root.Lstat(name)
	return err == nil && !info.IsDir()
}

// list lists the folder once, or afresh if files have come since, as they do while a load follows its input.
// It leaves out what is hidden or cannot be listed, and follows no links.
func (f *Folder) list(ctx context.Context, isAfresh bool) (map[string][]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.listing != nil && (!isAfresh || !f.hasChanged()) {
		return f.listing, nil
	}
	listing, listed := map[string][]string{}, map[string]time.Time{}
	err := fs.WalkDir(f.root.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ctx.Err()
		}
		base := norm.NFC.String(entry.Name())
		hidden := file != "." && strings.HasPrefix(base, ".")
		if entry.IsDir() && hidden {
			return fs.SkipDir
		}
		if entry.IsDir() {
			listed[file] = f.changedAt(file)
		} else if !hidden {
			for _, key := range slices.Compact([]string{base, WithoutExtension(base)}) {
				listing[key] = append(listing[key], file)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	f.listing, f.listed, f.checked = listing, listed, time.Now()
	return listing, nil
}

// changedAt returns the zero time for a folder that changed just now, since a change in the same tick of the clock would not show.
func (f *Folder) changedAt(folder string) time.Time {
	const tick = 20 * time.Millisecond
	info, err := f.root.Stat(folder)
	if err != nil || time.Since(info.ModTime()).Abs() < tick {
		return time.Time{}
	}
	return info.ModTime()
}

// hasChanged looks at many folders only now and then, since every name that is not found asks.
func (f *Folder) hasChanged() bool {
	const few = 100
	if len(f.listed) > few && time.Since(f.checked) < time.Second {
		return false
	}
	f.checked = time.Now()
	for folder, then := range f.listed {
		if then.IsZero() || !then.Equal(f.changedAt(folder)) {
			return true
		}
	}
	return false
}

// fitting returns the files whose whole path is wanted or, if there are none, whose path ends with it.
// Names are compared in one Unicode form, since macOS may keep an accent apart from its letter.
func fitting(wanted string, listing map[string][]string) []string {
	wanted = norm.NFC.String(wanted)
	folder, base := path.Split(wanted)
	var whole, ending []string
	for _, file := range listing[base] {
		parent, _ := path.Split(norm.NFC.String(file))
		if parent == folder {
			whole = append(whole, file)
		} else if folder == "" || strings.HasSuffix(parent, "/"+folder) {
			ending = append(ending, file)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return ending
}

// withoutCompanions leaves out what only accompanies a document: its OCR text, which read turns to
// if need be, and files of other kinds, such as the answer in inv-1.json.
func withoutCompanions(files []string) []string {
	companions := map[string]bool{}
	var documents []string
	for _, file := range files {
		k := kindByName(file)
		if k != unknownKind {
			documents = append(documents, file)
		}
		if k == pdfKind || k == imageKind {
			for _, name := range ocrNames(file) {
				companions[name] = true
			}
		}
	}
	if len(documents) == 0 {
		return files
	}
	return slices.DeleteFunc(documents, func(file string) bool { return companions[file] })
}
