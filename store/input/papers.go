package input

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/store/input/paper"
)

// longestName is the most bytes in which a source is tried as the name of a file.
const longestName = 1024

// mayBeName reports whether a JSON string is short, and ends as the name of a file does.
func mayBeName(quoted []byte) bool {
	return len(quoted) <= longestName && bytes.IndexByte(quoted[max(0, len(quoted)-len(`.markdown"`)):], '.') >= 0
}

// papers gives items the documents that they name. It is not safe for concurrent use.
type papers struct {
	// folder is nil without Options.Sources.
	folder *paper.Folder
	notes  *notes
	// last was read for the item before, since the answers for one document often follow each other.
	last struct {
		name     string
		document paper.Document
		err      error
	}
}

// supply gives an item its document as its source, or the reason that it cannot have that.
func (p *papers) supply(ctx context.Context, item *Item) {
	named := paper.LooksLikeFileName(item.Source)
	if p.folder == nil {
		if named {
			p.notes.fileName, p.notes.fileNames = cmp.Or(p.notes.fileName, item.Source), p.notes.fileNames+1
			item.Source, item.Response.NoSource = "", item.Source+" is the name of a file, not its text; give its folder with --sources"
		}
		return
	}
	names := namesIn(item)
	if named {
		names = names[:1] // a file that only has its id may be another document
	}
	document, err := p.first(ctx, names, item.Response.Text)
	switch {
	case err == nil:
		item.Source, item.SourceName = document.Text, document.Name
	case errors.Is(err, paper.ErrNotFound) && item.Source != "" && !named:
		p.notes.keptSources++
	default:
		item.Source, item.Response.NoSource = "", err.Error()
	}
}

// namesIn returns what could name an item's document, the likeliest first.
func namesIn(item *Item) (names []string) {
	if item.Source != "" && len(item.Source) <= longestName && !strings.Contains(strings.TrimSpace(item.Source), "\n") {
		names = append(names, item.Source)
	}
	names = append(names, item.ID)
	if extension := path.Ext(item.ID); extension != "" && item.ID == item.File {
		names = append(names, strings.TrimSuffix(item.ID, extension)) // inv-1.json answers inv-1.pdf
	}
	gjson.ParseBytes(item.Columns).ForEach(func(_, value gjson.Result) bool {
		if paper.LooksLikeFileName(value.Str) {
			names = append(names, value.Str)
		}
		return true
	})
	return names
}

// first reads the first file that one of names stands for, passing over one that holds the response itself.
func (p *papers) first(ctx context.Context, names []string, response string) (paper.Document, error) {
	for _, name := range names {
		if name != p.last.name {
			p.last.name = name
			p.last.document, p.last.err = p.folder.Read(ctx, name)
		}
		isResponse := p.last.err == nil && strings.TrimSpace(p.last.document.Text) == strings.TrimSpace(response)
		if !errors.Is(p.last.err, paper.ErrNotFound) && !isResponse {
			return p.last.document, p.last.err
		}
	}
	return paper.Document{}, fmt.Errorf("%w %q", paper.ErrNotFound, names[0])
}

// errFileNames is for an input whose sources are mostly names, such as the one given.
func errFileNames(name string) error {
	return fmt.Errorf("its sources are names of files, such as %q; give their folder with --sources DIR, or keep them as a plain column with --source-field none", name)
}
