package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// Rows reads one sheet.
type Rows struct {
	book    *Workbook
	decoder *xml.Decoder
	number  int
	// merges are by their first row, and reaching are those that have started.
	merges   map[int][]merge
	reaching []merge
}

// Row is a row's number, from 1, and the text of its cells from column A on.
type Row struct {
	Number int
	Cells  []string
	// Merged indexes the cells that have their text from a row above.
	Merged []int
	// Typed indexes those that hold a number, a date or a truth value, which a spreadsheet may have made from text.
	// Failed indexes those that hold an error such as #N/A, or a formula that was saved without its result.
	Typed, Failed []int
}

// Rows starts to read a sheet.
func (w *Workbook) Rows(sheet Sheet) (*Rows, error) {
	content, err := w.open(sheet.part)
	if err != nil {
		return nil, damaged(err)
	}
	merges, err := readMerges(content)
	if err != nil {
		return nil, damaged(err)
	}
	content, err = w.open(sheet.part)
	return &Rows{book: w, decoder: xml.NewDecoder(content), merges: merges}, damaged(err)
}

// Next returns the next row that the sheet has, or io.EOF.
func (r *Rows) Next() (Row, error) {
	for {
		token, err := r.decoder.Token()
		if errors.Is(err, io.EOF) {
			return Row{}, io.EOF
		}
		if err != nil {
			return Row{}, damaged(err)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "row" {
			row, err := r.read(&start)
			return row, damaged(err)
		}
	}
}

type cell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

func (r *Rows) read(start *xml.StartElement) (Row, error) {
	var stored struct {
		Number int    `xml:"r,attr"`
		Cells  []cell `xml:"c"`
	}
	if err := r.decoder.DecodeElement(&stored, start); err != nil {
		return Row{}, err
	}
	r.number = max(r.number+1, stored.Number)
	if r.number > maxRows {
		return Row{}, errors.New("it has more rows than a sheet can")
	}
	row, column := Row{Number: r.number}, 0
	for _, c := range stored.Cells {
		text, err := r.book.textOf(c)
		column = max(column+1, columnOf(c.Place))
		if err != nil || column > maxColumns {
			return Row{}, fmt.Errorf("the cell %q cannot be read", c.Place)
		}
		if text != "" {
			row.Cells = append(append(row.Cells, make([]string, column-1-len(row.Cells))...), text)
		}
		switch isText := c.Type == "s" || c.Type == "str" || c.Type == "inlineStr"; {
		case c.Type == "e", c.Formula != nil && text == "" && !isText:
			row.Failed = append(row.Failed, column-1)
		case text != "" && !isText:
			row.Typed = append(row.Typed, column-1)
		}
	}
	r.fillMerged(&row)
	return row, nil
}

// columnOf returns 28 for AB7, and 0 for a cell that does not say where it is.
func columnOf(place string) (column int) {
	for _, letter := range strings.ToUpper(place) {
		if letter < 'A' || letter > 'Z' || column > maxColumns {
			break
		}
		column = 26*column + int(letter-'A') + 1
	}
	return column
}

func (w *Workbook) textOf(c cell) (string, error) {
	switch {
	case c.Type == "inlineStr":
		return c.Inline.String(), nil
	case c.Value == "" && c.Formula != nil && (*c.Formula == "TRUE()" || *c.Formula == "FALSE()"):
		return strconv.FormatBool(*c.Formula == "TRUE()"), nil // LibreOffice writes truth values so, and openpyxl drops their results
	case c.Value == "":
		return "", nil
	case c.Type == "s":
		index, err := strconv.Atoi(strings.TrimSpace(c.Value))
		if err != nil || index < 0 || index >= len(w.shared) {
			return "", errors.New("there is no such string")
		}
		return w.shared[index], nil
	case c.Type == "b":
		return strconv.FormatBool(c.Value == "1" || c.Value == "true"), nil
	case c.Type == "" || c.Type == "n":
		var format numberFormat
		if c.Style >= 0 && c.Style < len(w.formats) {
			format = w.formats[c.Style]
		}
		return w.numberText(c.Value, format), nil
	}
	return Unescape(c.Value), nil // a formula's text, an error such as #N/A, or an ISO date
}

// richText is a cell's text, in one piece or in runs with their own fonts. A phonetic guide is no part of it.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return Unescape(t.Plain + strings.Join(t.Runs, "")) }

// Unescape undoes _x000D_, which stands for a UTF-16 unit that XML cannot hold.
func Unescape(text string) string {
	const size = len("_x000D_")
	if !strings.Contains(text, "_x") {
		return text
	}
	var plain strings.Builder
	var units []uint16
	for text != "" {
		if len(text) >= size && strings.HasPrefix(text, "_x") && text[size-1] == '_' {
			if unit, err := strconv.ParseUint(text[2:size-1], 16, 16); err == nil {
				units, text = append(units, uint16(unit)), text[size:]
				continue
			}
		}
		plain.WriteString(string(utf16.Decode(units)))
		plain.WriteByte(text[0])
		units, text = units[:0], text[1:]
	}
	return plain.String() + string(utf16.Decode(units))
}
