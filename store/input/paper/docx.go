package paper

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxZipEntries = 10_000
	// maxXMLSize is for all the parts that are read, unpacked, and maxTokenSize for one tag or run of text.
	maxXMLSize   = 64 << 20
	maxTokenSize = 4 << 20

	zipEntryMagic = "PK\x01\x02"
	// compoundFileMagic starts Office's older files, and the wrapper of an encrypted .docx, which names a stream in UTF-16.
	compoundFileMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	encryptedStream   = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
)

var (
	errZipEntries = fmt.Errorf("is past the limit of %d files in a .docx", maxZipEntries)
	errXMLSize    = fmt.Errorf("is past the limit of %d MiB unpacked, or %d MiB for one element", maxXMLSize>>20, maxTokenSize>>20)
	errOldOffice  = errors.New("is in an older format of Office; save it as .docx, PDF or .eml")
)

func docxText(ctx context.Context, data []byte) (string, error) {
	parts, err := docxParts(data)
	if err != nil {
		return "", err
	}
	d := wordDocument{unread: maxXMLSize}
	for _, part := range parts {
		if err := d.read(ctx, part); err != nil {
			return "", err
		}
	}
	return d.finish()
}

// docxParts returns the parts that have text, in the order of a page.
func docxParts(data []byte) ([]*zip.File, error) {
	if bytes.HasPrefix(data, []byte(compoundFileMagic)) {
		if bytes.Contains(data, []byte(encryptedStream)) {
			return nil, errEncrypted
		}
		return nil, errOldOffice
	}
	if bytes.Count(data, []byte(zipEntryMagic)) > maxZipEntries {
		return nil, errZipEntries
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	var parts []*zip.File
	for _, role := range []string{"header", "document", "footnotes", "endnotes", "footer"} {
		before := len(parts)
		for _, file := range archive.File {
			if ok, _ := path.Match("word/"+role+"*.xml", strings.ReplaceAll(file.Name, `\`, "/")); ok {
				parts = append(parts, file)
			}
		}
		if role == "document" && len(parts) == before {
			return nil, errUnknownKind
		}
	}
	return parts, nil
}

type wordDocument struct {
	flow
	// unread is what is left of maxXMLSize.
	unread           int64
	inText, isRaised bool
	// skipped counts the open elements within one whose content is not shown.
	skipped int
}

// read takes raw tokens, for which the decoder keeps no stack, so that depth costs nothing.
func (d *wordDocument) read(ctx context.Context, part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return errDamaged
	}
	defer content.Close() //nolint:errcheck // it was only read
	limited := &io.LimitedReader{R: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for d.err == nil && ctx.Err() == nil {
		limited.N = maxTokenSize
		token, err := decoder.RawToken()
		d.unread -= maxTokenSize - limited.N
		switch {
		case limited.N == 0 || d.unread < 0:
			return errXMLSize
		case errors.Is(err, io.EOF):
			d.current().newLine()
			return nil
		case err != nil:
			return errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			d.start(token)
		case xml.EndElement:
			d.end(token.Name.Local)
		case xml.CharData:
			if d.inText && d.isRaised {
				d.current().write(raised(string(token)))
			} else if d.inText {
				d.current().write(string(token))
			}
		}
	}
	return errors.Join(d.err, ctx.Err())
}

func (d *wordDocument) start(element xml.StartElement) {
	if d.skipped > 0 {
		d.skipped++
		return
	}
	switch element.Name.Local {
	// A fallback repeats a text box, and tabs lists tab stops. The others are what tracked changes replaced.
	case "Fallback", "tabs", "del", "moveFrom", "pPrChange", "tcPrChange", "trPrChange":
		d.skipped = 1
	case "t":
		d.inText = true
	case "r":
		d.isRaised = false
	case "vertAlign":
		d.isRaised = valueOf(element, "val") == "superscript"
	case "tab", "ptab":
		d.current().tab()
	case "noBreakHyphen":
		d.current().write("-")
	case "br", "cr":
		if valueOf(element, "type") == "page" {
			d.newPage()
		} else {
			d.current().newLine()
		}
	case "lastRenderedPageBreak": // where Word last saw a page end
		d.newPage()
	case "pageBreakBefore":
		if value := valueOf(element, "val"); value != "0" && value != "false" && value != "off" {
			d.newPage()
		}
	case "p":
		d.current().endLine()
	case "tbl":
		d.startTable()
	case "tr":
		d.startRow()
	case "tc":
		d.startCell(1, 1)
	case "gridSpan":
		d.widenCell(columnsOf(element))
	case "gridBefore":
		if columns := columnsOf(element); columns > 0 {
			d.startCell(columns, 1)
		}
	}
}

func (d *wordDocument) end(name string) {
	if d.skipped > 0 {
		d.skipped--
		return
	}
	switch name {
	case "t":
		d.inText = false
	case "p":
		d.current().newLine()
	case "tc":
		d.endCell()
	case "tbl":
		d.endTable()
	}
}

// widenCell starts the open cell again, since Word gives its span only inside it.
func (d *wordDocument) widenCell(columns int) {
	if t := d.innermost(); t.cell != nil && len(t.cell.text) == 0 {
		t.next, t.takenUntil[t.cell.first] = t.cell.first, 0
		d.startCell(columns, 1)
	}
}

func valueOf(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func columnsOf(element xml.StartElement) int {
	n, _ := strconv.Atoi(valueOf(element, "val"))
	return n
}
