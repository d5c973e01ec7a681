// Package input reads responses from the files that users have, and judges them on every core.
//
// Reading has two halves. One goroutine splits an input into pieces (a line, a row, a list
// item, a saved stream), which is cheap. Workers then decode each piece into items and judge them.
// It imports no store, so that seam check needs none.
package input

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/store/input/paper"
)

// Format is the layout of an input.
type Format string

// The formats. The zero Format means that it is recognised from the name and the first lines.
const (
	// JSON is JSON Lines, one list, or pretty-printed objects in a row.
	JSON Format = "json"
	// CSV is a table with a header row, whatever its delimiter.
	CSV Format = "csv"
	// SSE is one or more saved streams of server-sent events.
	SSE Format = "sse"
	// Raw is one response.
	Raw Format = "raw"
)

// ParseFormat returns the format that a flag or a file's extension names.
func ParseFormat(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "":
		return "", nil
	case "json", "jsonl", "ndjson":
		return JSON, nil
	case "csv", "tsv":
		return CSV, nil
	case "sse":
		return SSE, nil
	case "raw":
		return Raw, nil
	}
	return "", fmt.Errorf("unknown input format %q: use jsonl, json, csv, tsv, sse or raw", name)
}

// Options say how to read. The zero value suits most files.
type Options struct {
	Format Format
	// Encoding is a WHATWG label such as "windows-1252". The default is UTF-8, and a byte order mark wins.
	Encoding string
	// Delimiter separates the cells of a table. Zero means that it is found from the header row.
	Delimiter byte
	// Sheet is the name or number of a workbook's sheet. The default is the only one with a response column.
	Sheet  string
	Fields Fields
	// Requests supplies the source of each response that has none.
	Requests *Requests
	// Sources is a folder of documents. A response's source is the one that its source column or its id names.
	Sources string
	// Tie, if not nil, gives an item whose id is a RecordTicket all that it shares with that record.
	// It runs in the workers. If it fails, the item is unreadable.
	Tie func(item *Item, record int) error
	// Source is that of each response that has no other.
	Source string
	// Follow waits at the end of a file for more, until the context ends.
	Follow bool
	// Stdin is what the path "-" reads. The default is os.Stdin.
	Stdin io.Reader

	// columns are set for a reference list, which is read for those in place of responses.
	columns listColumns
}

// headerFinder returns what knows a table's header.
func (o *Options) headerFinder() headerFinder {
	if o.columns != nil {
		return o.columns
	}
	return newRoleFinder(o.Fields)
}

// spell names an option as the user would give it.
func (o *Options) spell(option string) string {
	if o.columns != nil {
		return "the list's key " + option
	}
	return "--" + option
}

func (o *Options) notUTF8() error {
	return fmt.Errorf("some bytes are not valid in the encoding; name the file's own with %s, such as windows-1252", o.spell("encoding"))
}

// Fields name the columns to read, where the usual names do not serve. Each is a name, a
// dotted path or a JSON Pointer. For Response, "." is the whole object.
type Fields struct {
	Response, ID, Model, Source, FinishReason string
	// Client holds what a program that drives seam says of a line. See describeForClient.
	Client string
}

// Item is one response with what the input says about it.
type Item struct {
	// ID is the user's id, else the provider's, else the item's place, such as "batch.jsonl:12".
	ID     string
	Model  string
	Source string
	// SourceName is the file that Source came from, or "".
	SourceName string
	// Turns are those of the request, if Source is its prompt.
	Turns []reply.Turn
	// Asked declares that it answers the stored document that has its id. See Options.Tie.
	Asked        bool
	FinishReason string
	Response     engine.Response
	// Columns holds the other columns as a compact JSON object, or is nil.
	Columns json.RawMessage
	// File is the name of the item's file within a folder, and empty for any other input.
	File string
	// Call is as in reply.Reply.
	Call int
	// Line counts from 1.
	Line int
	// Replaces marks an item that was still being written when it was last read. It
	// supersedes the last item that was read from its File.
	Replaces bool

	// row counts from 1 the rows of the lists within one piece.
	row int
}

// Input is a file, a folder or standard input. It holds nothing open, and is judged once.
type Input struct {
	// Name is the path as it was given, or "stdin".
	Name string
	// Path is absolute, with links resolved. It is empty for what cannot be read twice, such as a pipe.
	Path string
	// Size is the number of bytes on disk, or 0 if that is not known.
	Size int64

	options Options
	decoder transform.Transformer // nil for UTF-8
	stdin   io.Reader
	folder  []string        // the files of a folder, slash-separated and sorted
	resumed map[string]Mark // nil unless marks are wanted
	later   map[string]bool // files that are left for another Input
	reached *Mark           // the latest that was emitted
	tally   tally
	// ofRequests means that it is a batch's input file.
	ofRequests bool
}

// Open checks that path can be read. The path "-" is standard input.
func Open(path string, options Options) (*Input, error) { return newInput(path, options, true) }

// Check returns the error that Open would. It spares a large folder the measuring of each file.
func Check(path string, options Options) error {
	_, err := newInput(path, options, false)
	return err
}

func newInput(path string, options Options, measures bool) (*Input, error) {
	decoder, err := decoderFor(options.Encoding)
	if err != nil {
		return nil, err
	}
	if options.Follow && options.Format == Raw {
		return nil, errors.New("--follow reads line by line, so it cannot go with --raw")
	}
	if options.Sources != "" {
		folder, err := paper.Open(options.Sources)
		if err != nil {
			return nil, fmt.Errorf("--sources: %w", err)
		}
		_ = folder.Close() // it was only looked at
	}
	in := &Input{Name: path, options: options, decoder: decoder}
	if path == "-" {
		in.Name, in.stdin = "stdin", cmp.Or[io.Reader](options.Stdin, os.Stdin)
		return in, nil
	}
	if err := in.inspect(measures); err != nil {
		return nil, cannotRead(path, err)
	}
	return in, nil
}

func (in *Input) inspect(measures bool) error {
	info, err := os.Stat(in.Name)
	if err != nil {
		return err
	}
	if !info.IsDir() && !info.Mode().IsRegular() || in.Name == "/dev/stdin" {
		return nil
	}
	in.Path, err = filepath.Abs(in.Name)
	if err != nil {
		return err
	}
	in.Path, err = filepath.EvalSymlinks(in.Path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return in.listFolder(measures)
	}
	in.Size = info.Size()
	file, err := os.Open(in.Path)
	if err != nil {
		return err
	}
	return file.Close()
}

func (in *Input) listFolder(measures bool) error {
	if in.options.Follow {
		return errors.New("--follow takes a file or a pipe, not a folder")
	}
	folder := os.DirFS(in.Path)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case isHousekeeping(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isHousekeeping(entry.Name()):
			return nil
		case !measures && entry.Type().IsRegular():
			in.folder = append(in.folder, name)
			return nil
		}
		info, err := fs.Stat(folder, name) // follows a link, as the entry's own Info does not
		if err == nil && info.Mode().IsRegular() {
			in.folder = append(in.folder, name)
			in.Size += info.Size()
		}
		return err
	})
	if err == nil && len(in.folder) == 0 {
		return errors.New("the folder has no files")
	}
	return err
}

// isHousekeeping reports whether a name in a folder is one that a system or seam itself leaves there.
func isHousekeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "seam.db") || strings.HasSuffix(name, safefile.PartialSuffix) ||
		slices.Contains([]string{"seam.toml", "Thumbs.db", "desktop.ini", "__MACOSX", "manifest.json.out"}, name)
}

// Files returns the value of Item.File for each file to read.
func (in *Input) Files() []string {
	if in.folder == nil {
		return []string{""}
	}
	return in.folder
}

// nameOf returns the path of one of files.
func (in *Input) nameOf(file string) string {
	if file == "" {
		return in.Name
	}
	return filepath.Join(in.Name, filepath.FromSlash(file))
}

func cannotRead(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Path == name {
		err = pathError.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
