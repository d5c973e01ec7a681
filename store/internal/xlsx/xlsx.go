// Package xlsx reads the cells of a workbook as text, row by row. It imports nothing of seam's.
//
// The libraries do not serve: excelize adds a quarter to the start-up of every command, and the
// small readers take a damaged sheet for a short one, or drop part of a cell that has mixed formatting.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"
)

// IsFull reports whether a text is as long as a cell can be. Programs cut a longer one there without a word, and
// differ in what they count. One may also drop half of a character at the end, and the CR of each CRLF may have been lost since.
func IsFull(text string) bool {
	const longest = 32767
	if len(text) < longest/2 {
		return false
	}
	characters := []rune(text)
	units, lines := len(utf16.Encode(characters)), strings.Count(text, "\n")
	return slices.ContainsFunc([]int{len(text), len(characters), units, units + 1}, func(size int) bool {
		return size == longest || size+lines == longest
	})
}

// maxPartBytes bounds each part that is held in memory.
const maxPartBytes = 1 << 30

// ErrNoWorkbook is the error for a zip archive of some other kind.
var ErrNoWorkbook = errors.New("it is a zip archive, or a workbook that is not .xlsx; unpack the archive, or save the workbook as .xlsx")

// Workbook is an open workbook.
type Workbook struct {
	Sheets []Sheet

	// parts has the archive's files by their names in lower case.
	parts    map[string]*zip.File
	shared   []string
	formats  []numberFormat // by style
	from1904 bool
}

// Sheet is one of a workbook's tabs that has cells.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// Open reads all of a workbook but its sheets' cells.
func Open(stored []byte) (*Workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		return nil, damaged(err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	w := &Workbook{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	links, err := w.linksOf("")
	if main := links.ofKind("officeDocument"); err == nil && strings.HasSuffix(main, "workbook.xml") {
		return w, w.readBook(main)
	}
	return nil, ErrNoWorkbook
}

func (w *Workbook) readBook(name string) error {
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	links, err := w.linksOf(name)
	if err := errors.Join(err, w.decode(name, &book)); err != nil {
		return err
	}
	w.from1904 = book.Properties.From1904
	for _, sheet := range book.Sheets {
		for _, to := range links {
			if to.ID == sheet.Link && path.Base(to.Type) == "worksheet" {
				w.Sheets = append(w.Sheets, Sheet{Name: Unescape(sheet.Name), Hidden: sheet.State != "" && sheet.State != "visible", part: to.Target})
			}
		}
	}
	return errors.Join(w.readShared(links.ofKind("sharedStrings")), w.readStyles(links.ofKind("styles")))
}

// link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

type links []link

func (w *Workbook) linksOf(name string) (links, error) {
	var list struct {
		Links links `xml:"Relationship"`
	}
	folder, file := path.Split(name)
	err := w.decode(folder+"_rels/"+file+".rels", &list)
	for i, to := range list.Links {
		if !path.IsAbs(to.Target) {
			to.Target = path.Join(folder, to.Target)
		}
		list.Links[i].Target = strings.TrimPrefix(to.Target, "/")
	}
	return list.Links, err
}

func (l links) ofKind(kind string) string {
	for _, to := range l {
		if path.Base(to.Type) == kind {
			return to.Target
		}
	}
	return ""
}

func (w *Workbook) readShared(name string) error {
	if name == "" {
		return nil
	}
	var table struct {
		Strings []richText `xml:"si"`
	}
	err := w.decode(name, &table)
	w.shared = make([]string, len(table.Strings))
	for i, text := range table.Strings {
		w.shared[i] = text.String()
	}
	return err
}

func (w *Workbook) decode(name string, into any) error {
	if part := w.parts[strings.ToLower(name)]; part != nil && part.UncompressedSize64 > maxPartBytes {
		return errors.New("the workbook has over 1 GiB of text; save the sheet as CSV")
	}
	content, err := w.open(name)
	if err == nil {
		err = xml.NewDecoder(content).Decode(into)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, content) // the checksum is tested at the end
	}
	return damaged(err)
}

// open returns a part's content. The archive is in memory, so there is nothing to close.
func (w *Workbook) open(name string) (io.Reader, error) {
	part := w.parts[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("it has no part %q", name)
	}
	return part.Open()
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the workbook is damaged or cut short (%v); copy or save it again", err) //nolint:errorlint // an io.EOF here must not pass for the end
}
