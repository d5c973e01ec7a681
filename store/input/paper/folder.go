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

	"golang.org/x/text/unicode/norm"
)

// ErrNotFound is in the error for a name that no file has.
var ErrNotFound = errors.New("no file in the folder of sources is named")

// A Folder finds documents by name in a folder and its sub-folders, and reads nothing outside it.
type Folder struct {
	root *os.Root
	// absolute is the folder's own path.
	absolute string

	mu sync.Mutex
	// listing has the paths of the files under each one's name, with and without its extension. It is made when first needed.
	listing map[string][]string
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
	if !filepath.IsLocal(wanted) {
		return "", fmt.Errorf("%s is outside the folder of sources", name)
	}
	listing, err := f.list(ctx)
	if err != nil {
		return "", err
	}
	files := fitting(wanted, listing)
	if len(files) == 0 {
		files = f.arrivals(wanted)
	}
	files = withoutCompanions(files)
	switch len(files) {
	case 0:
		return "", fmt.Errorf("%w %q", ErrNotFound, name)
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

// list lists the folder once. It leaves out what is hidden or cannot be listed, and follows no links.
func (f *Folder) list(ctx context.Context) (map[string][]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.listing != nil {
		return f.listing, nil
	}
	listing := map[string][]string{}
	err := fs.WalkDir(f.root.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return ctx.Err()
		}
		base := norm.NFC.String(entry.Name())
		hidden := strings.HasPrefix(base, ".")
		if entry.IsDir() && hidden {
			return fs.SkipDir
		}
		if !entry.IsDir() && !hidden {
			for _, key := range slices.Compact([]string{base, withoutExtension(base)}) {
				listing[key] = append(listing[key], file)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	f.listing = listing
	return listing, nil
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

// arrivals looks for files that came after the listing, as they do while a load follows a growing input.
func (f *Folder) arrivals(wanted string) []string {
	var files []string
	for extension := range kindsByExtension {
		if f.has(wanted + extension) {
			files = append(files, wanted+extension)
		}
	}
	slices.Sort(files)
	return files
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
