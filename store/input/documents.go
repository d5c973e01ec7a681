package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/store/input/paper"
)

// longestName is the most bytes in which a source is tried as the name of a file.
const longestName = 1024

// SourceFolder returns the absolute path of Options.Sources, or "".
func (in *Input) SourceFolder() string {
	folder, err := filepath.Abs(in.options.Sources)
	if err != nil || in.options.Sources == "" {
		return ""
	}
	return folder
}

// documentSupply gives items the documents that they name. It is not safe for concurrent use.
type documentSupply struct {
	// folder is nil without Options.Sources.
	folder *paper.Folder
	// input is the name of the file that is read, without its folder.
	input string
	notes *notes
}

// supply gives an item its document as its source, or the reason that it cannot have that.
func (d *documentSupply) supply(ctx context.Context, item *Item) {
	if item.Asked {
		return
	}
	if item.SourceName != "" { // only a client names a file outright
		if item.Source == "" {
			document, err := paper.ReadFile(ctx, item.SourceName)
			d.give(item, document)
			if err != nil {
				item.Response.NoSource = err.Error()
			}
		}
		return
	}
	if d.folder == nil {
		if paper.LooksLikeFileName(item.Source) {
			d.notes.fileName, d.notes.fileNames = cmp.Or(d.notes.fileName, item.Source), d.notes.fileNames+1
			item.Source, item.Response.NoSource = "", item.Source+" is the name of a file, not its text; give its folder with --sources"
		}
		return
	}
	names, isNamed := d.namesIn(item)
	document, err := d.first(ctx, names, item)
	_, isMissing := errors.AsType[*paper.NotFoundError](err)
	switch {
	case err == nil:
		d.give(item, document)
		item.Turns = nil
	case isMissing && item.Source != "" && !isNamed:
		d.notes.keptSources++
	default:
		item.Source, item.Response.NoSource = "", err.Error()
	}
}

func (d *documentSupply) give(item *Item, document paper.Document) {
	item.Source, item.SourceName = document.Text, document.Name
	if document.MayBeGarbled {
		d.notes.garbledName, d.notes.garbled = cmp.Or(d.notes.garbledName, document.Name), d.notes.garbled+1
	}
}

// namesIn returns what could name an item's document, the likeliest first. If a column plainly names it,
// the id is tried only where it says the same: it may be a row's number, which another document has.
func (d *documentSupply) namesIn(item *Item) (names []string, isNamed bool) {
	id, source := item.ID, strings.TrimSpace(item.Source)
	if d.isNamedByItsFile(item) {
		id = paper.WithoutExtension(id) // inv-1.json answers inv-1.pdf
	}
	isShort := source != "" && len(source) <= longestName && !strings.Contains(source, "\n")
	name := fileColumn(item.Columns)
	if paper.LooksLikeFileName(source) || isShort && !strings.Contains(source, " ") && strings.ContainsAny(source, "0123456789.") {
		name = source
	}
	switch base := path.Base(strings.ReplaceAll(name, `\`, "/")); {
	case name != "" && (base == id || paper.WithoutExtension(base) == id):
		return []string{name, id}, true
	case name != "":
		return []string{name}, true
	case isShort:
		return []string{source, id}, false
	}
	return []string{id}, false
}

func (d *documentSupply) isNamedByItsFile(item *Item) bool {
	return item.ID == item.File || item.ID == d.input
}

// fileColumn returns the name of a document from a column such as filename or pdf_path, or "".
func fileColumn(columns []byte) (name string) {
	gjson.ParseBytes(columns).ForEach(func(key, value gjson.Result) bool {
		folded := strings.ToLower(key.Str)
		if (strings.Contains(folded, "file") || strings.Contains(folded, "path")) && paper.LooksLikeFileName(value.Str) {
			name = value.Str
		}
		return name == ""
	})
	return name
}

// first reads the first file that one of names stands for, unless that holds an answer.
func (d *documentSupply) first(ctx context.Context, names []string, item *Item) (_ paper.Document, missing error) {
	for _, name := range names {
		document, err := d.folder.Read(ctx, name)
		if err == nil && d.isAnswer(document, item) {
			err = &paper.NotFoundError{Name: name}
		}
		if _, isMissing := errors.AsType[*paper.NotFoundError](err); !isMissing {
			return document, err
		}
		missing = cmp.Or(missing, err)
	}
	return paper.Document{}, missing
}

// isAnswer reports whether a file is an item's own response, or an earlier one of the same name.
func (d *documentSupply) isAnswer(document paper.Document, item *Item) bool {
	isNamesake := d.isNamedByItsFile(item) && path.Base(document.Name) == path.Base(item.ID) && !paper.LooksLikeFileName(item.ID)
	return isNamesake || strings.TrimSpace(document.Text) == strings.TrimSpace(item.Response.Text)
}

// errFileNames is for an input whose sources are mostly names, such as the one given.
func errFileNames(name string) error {
	if strings.HasPrefix(name, fileTicket) {
		return errors.New("it answers what seam ask wrote about a folder of documents; give that folder with --sources DIR")
	}
	return fmt.Errorf("its sources are names of files, such as %q; give their folder with --sources DIR, or keep them as a plain column with --source-field none", name)
}
