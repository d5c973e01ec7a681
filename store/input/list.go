package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// Lists reads reference lists from their files, each once for as long as its file stays the same.
// The zero Lists is ready, and is safe for concurrent use.
type Lists struct {
	// files holds a *listFile for each way in which a file is read.
	files sync.Map
}

// Supply returns the expectations with rows for each list. locate, if not nil, says where a list's Path is today.
// No file is read until an engine needs it.
func (l *Lists) Supply(x expect.Expectations, locate func(path string) string) expect.Expectations {
	x.InList = maps.Clone(x.InList)
	for name, list := range x.InList {
		path := cmp.Or(list.Path, list.File)
		if locate != nil {
			path = locate(path)
		}
		options := Options{Sheet: list.Sheet, Encoding: list.Encoding, columns: slices.Compact(slices.Sorted(maps.Values(list.Match)))}
		key := fmt.Sprintf("%q %q %q %q", path, list.Sheet, list.Encoding, options.columns)
		file, _ := l.files.LoadOrStore(key, &listFile{path: path, options: options})
		list.Rows = &listWatcher{file: file.(*listFile)}
		x.InList[name] = list
	}
	return x
}

// listWatcher spares each record a look at the file.
type listWatcher struct {
	file *listFile

	mutex  sync.Mutex
	looked time.Time
	table  *expect.Table
	err    error
}

func (w *listWatcher) Table() (*expect.Table, error) {
	const interval = 10 * time.Millisecond
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if time.Since(w.looked) > interval {
		w.table, w.err = w.file.current()
		w.looked = time.Now()
	}
	return w.table, w.err
}

// listFile is a list as it was last read.
type listFile struct {
	path    string
	options Options

	mutex sync.Mutex
	info  os.FileInfo
	table *expect.Table
	err   error
}

// current reads the file again if it has changed.
func (f *listFile) current() (*expect.Table, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return nil, cannotRead(f.path, err)
	case !info.Mode().IsRegular():
		return nil, cannotRead(f.path, errors.New("it is not a file"))
	case f.info == nil || stampOf(info) != stampOf(f.info) || info.Size() != f.info.Size() || info.Mode() != f.info.Mode():
		f.info = info
		f.table, f.err = readList(f.path, f.options)
	}
	return f.table, f.err
}

// readList takes a list whole or not at all, since a row that is missed would hold true records with no sign of why.
func readList(path string, options Options) (*expect.Table, error) {
	in, err := Open(path, options)
	if err != nil {
		return nil, err
	}
	columns := options.columns
	r := &listReader{options: &options, table: expect.NewTable(columns...), cells: make([]string, len(columns)), names: map[string]int{}}
	if err := in.split(context.Background(), maxPieceBytes, r.addRun); err != nil {
		return nil, err
	}
	if r.err != nil {
		return nil, r.err
	}
	if remarks := in.tally.remarks; len(remarks) > 0 {
		return nil, errors.New(remarks[0])
	}
	if len(r.names) == 0 {
		return nil, cannotRead(path, errors.New("it has no rows"))
	}
	if names := slices.Sorted(maps.Keys(r.names)); !columns.isHeader(names) {
		return nil, cannotRead(path, columns.missingHeader(names))
	}
	return r.table, nil
}

// listReader turns pieces into rows.
type listReader struct {
	options *Options
	table   *expect.Table
	// names gives the place among the columns, or -1, of each name that a row has had.
	names map[string]int
	// err is that of the first row that could not be read.
	err error

	rows  rowParser
	row   []byte
	cells []string
}

func (r *listReader) addRun(batch run) error {
	defer batch.recycle()
	for i := 0; i < len(batch.pieces) && r.err == nil; i++ {
		p := &batch.pieces[i]
		if err := r.add(p); err != nil {
			r.err = fmt.Errorf("%s:%d: %w", p.origin.label, p.line, err)
		}
	}
	return nil
}

func (r *listReader) add(p *piece) (err error) {
	row := p.text
	switch {
	case p.kind == unreadablePiece:
		return errors.New(p.reason)
	case !utf8.Valid(p.text):
		return r.options.notUTF8()
	case p.kind == rowPiece:
		header := p.origin.table
		cells := r.rows.cells(p.text, header.delimiter)
		if len(header.names) == 1 && p.text[0] != '"' {
			cells = []string{string(p.text)} // with one column, nothing parts cells
		}
		r.row, err = header.appendObject(r.row[:0], cells)
		if err != nil || len(r.row) == 0 {
			return err
		}
		row = r.row
	case p.kind != jsonPiece || p.text[0] != '{' || !isJSON(p.text):
		return errors.New("it is not a JSON object")
	}
	clear(r.cells)
	for name, value := range tree.Raw(row).Children() {
		place := r.placeOf(name)
		switch {
		case place < 0:
		case value.Kind().IsContainer():
			return fmt.Errorf("%q holds several values; give each a row of its own", name)
		default:
			r.cells[place] = value.Text()
		}
	}
	r.table.Add(r.cells...)
	return nil
}

func (r *listReader) placeOf(name string) int {
	place, isKnown := r.names[name]
	if !isKnown {
		place = slices.IndexFunc(r.options.columns, spelledAs(name))
		r.names[strings.Clone(name)] = place
	}
	return place
}

// listColumns are the columns that a list must have. They find its header.
type listColumns []string

func spelledAs(name string) func(string) bool {
	return func(other string) bool { return foldKey(other) == foldKey(name) }
}

func (c listColumns) isHeader(names []string) bool { return c.lacking(names) == "" }

// lacking returns a column that is not among some names, or "".
func (c listColumns) lacking(names []string) string {
	for _, column := range c {
		if !slices.ContainsFunc(names, spelledAs(column)) {
			return column
		}
	}
	return ""
}

func (c listColumns) missingHeader(names []string) error {
	return fmt.Errorf("there is no column %q%s; check the list's match", c.lacking(names), among(names))
}

func (c listColumns) responseIn(names []string) (int, error) {
	for _, column := range c {
		first := slices.IndexFunc(names, spelledAs(column))
		if slices.ContainsFunc(names[first+1:], spelledAs(column)) {
			return -1, fmt.Errorf("two columns could be %q; rename one", column)
		}
	}
	return -1, nil
}
