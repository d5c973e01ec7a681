package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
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
}

// Row is a row's number, from 1, and the text of its cells from column A on.
type Row struct {
	Number int
	Cells  []string
}

// Rows starts to read a sheet.
func (w *Workbook) Rows(sheet Sheet) (*Rows, error) {
	content, err := w.open(sheet.part)
	return &Rows{book: w, decoder: xml.NewDecoder(content)}, damaged(err)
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
	Place  string   `xml:"r,attr"`
	Type   string   `xml:"t,attr"`
	Style  int      `xml:"s,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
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
	}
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
		return w.numberText(c.Value, c.Style >= 0 && c.Style < len(w.dates) && w.dates[c.Style]), nil
	}
	return unescape(c.Value), nil // a formula's text, an error such as #N/A, or an ISO date
}

// numberText writes a number without its format, and a date as ISO 8601 does.
func (w *Workbook) numberText(stored string, isDate bool) string {
	const lastDay, secondsInDay = 2958465, 24 * 60 * 60
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || !isDate && !strings.ContainsAny(stored, ".eE"): // a long id keeps all its digits
		return stored
	case !isDate || !(number >= 0 && number <= lastDay):
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	dayZero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		dayZero = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	seconds := int64(math.Round(number * secondsInDay))
	moment := time.Unix(dayZero.Unix()+seconds, 0).UTC()
	switch {
	case seconds < secondsInDay:
		return moment.Format(time.TimeOnly)
	case seconds%secondsInDay == 0:
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02T15:04:05")
}

// readStyles finds the styles that show a number as a date or a time.
func (w *Workbook) readStyles(name string) error {
	if name == "" {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.decode(name, &styles)
	custom := map[int]string{}
	for _, f := range styles.Custom {
		custom[f.ID] = f.Code
	}
	for _, style := range styles.Cells {
		code, isCustom := custom[style.ID]
		builtIn := slices.ContainsFunc([][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}}, func(ids [2]int) bool {
			return ids[0] <= style.ID && style.ID <= ids[1]
		})
		w.dates = append(w.dates, showsDate(code) || !isCustom && builtIn)
	}
	return err
}

// showsDate reports whether a number format has a part of a date, outside its quotes, brackets and escapes.
func showsDate(code string) bool {
	closers := map[byte]string{'"': `"`, '[': "]"}
	for code = strings.ToLower(code); code != ""; {
		c := code[0]
		code = code[1:]
		switch {
		case closers[c] != "":
			_, code, _ = strings.Cut(code, closers[c])
		case c == '\\' || c == '_' || c == '*':
			code = code[min(1, len(code)):]
		case strings.IndexByte("ymdhs", c) >= 0:
			return true
		}
	}
	return false
}

// richText is a cell's text, in one piece or in runs with their own fonts. A phonetic guide is no part of it.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Plain + strings.Join(t.Runs, "")) }

// unescape undoes _x000D_, which stands for a UTF-16 unit that XML cannot hold.
func unescape(text string) string {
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
