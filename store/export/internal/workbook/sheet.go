package workbook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/seam/seam/schemas/safefile"
)

// Excel's limits. Lengths are in UTF-16 code units.
const (
	MaxRows    = 1 << 20
	maxText    = 32767
	longestTab = 31
)

// widest is the most characters for which a column makes room, besides its margin.
const widest, margin = 60, 3

// ErrTooLong is the error of a text that no cell can hold.
var ErrTooLong = errors.New("a cell holds at most 32,767 characters")

// Sheet is a table under a frozen header. Its methods add the cells of a row from left to right.
type Sheet struct {
	name string
	// These are by column. numeric means that it has a cell which is aligned to the right.
	header, letters []string
	widths          []int
	numeric         []bool
	columns         []Column
	spool           *safefile.Spool
	// frozen counts the columns that stay in view. isMarked is about the next cell.
	frozen                     int
	isForm, isHidden, isMarked bool
	// rows counts the finished rows. row holds the next, which has reached column and is so many lines high.
	rows, column, lines int
	row                 []byte
}

// NewSheet starts a sheet, whose name must come from FitName. The caller closes it.
func NewSheet(name string, header []string) (_ *Sheet, err error) {
	s := &Sheet{name: name, header: header, widths: make([]int, len(header)), numeric: make([]bool, len(header)), rows: 1}
	s.columns = make([]Column, len(header))
	for i, title := range header {
		if isTooLong(title) {
			return nil, ErrTooLong
		}
		s.letters = append(s.letters, lettersOf(i))
	}
	s.spool, err = safefile.NewSpool()
	return s, err
}

// Close frees the sheet's room.
func (s *Sheet) Close() { s.spool.Close() }

// FitName returns name and suffix as a name that a sheet can have.
func FitName(name, suffix string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\/?*[]:'`, r) || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, name))
	for len(utf16.Encode(runes))+len(suffix) > longestTab {
		runes = runes[:min(len(runes)-1, longestTab)]
	}
	name = string(runes) + suffix
	if name == "" || strings.EqualFold(name, "History") { // Excel keeps that for itself
		return name + "_"
	}
	return name
}

func lettersOf(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return lettersOf(column/26-1) + letter
}

// begin opens the next cell, up to its last attribute.
func (s *Sheet) begin(look style, width int) {
	s.row = strconv.AppendInt(append(append(s.row, `<c r="`...), s.letters[s.column]...), int64(s.rows+1), 10)
	s.widths[s.column] = max(s.widths[s.column], width)
	s.numeric[s.column] = s.numeric[s.column] || look == plain || look >= boolean
	if s.isForm {
		look = s.columns[s.column].inForm(look)
	}
	if s.isMarked {
		look, s.isMarked = look+marked, false
	}
	if look != plain {
		s.row = strconv.AppendInt(append(s.row, `" s="`...), int64(look), 10)
	}
	s.column++
}

// Skip leaves a cell empty.
func (s *Sheet) Skip() {
	if !s.isMarked {
		s.column++
		return
	}
	s.begin(s.columns[s.column].emptyStyle(), 0)
	s.row = append(s.row, `"/>`...)
}

// Text adds text, which stays text whatever it looks like.
func (s *Sheet) Text(text string) error {
	switch {
	case isTooLong(text):
		return ErrTooLong
	case s.isForm:
		s.lines = max(s.lines, s.columns[s.column].linesFor(text))
		s.text(text, quoted, 0)
	case strings.Contains(text, "\n"):
		s.text(text, multiline, 0)
	default:
		s.text(text, quoted, 0)
	}
	return nil
}

func isTooLong(text string) bool {
	return len(text) > maxText && len(utf16.Encode([]rune(text))) > maxText
}

func (s *Sheet) text(text string, look style, margin int) {
	s.begin(look, utf8.RuneCountInString(text)+margin)
	s.row = appendText(append(s.row, `" t="inlineStr"><is><t xml:space="preserve">`...), text)
	s.row = append(s.row, "</t></is></c>"...)
}

// Number adds a JSON number, shown with the decimal places that it has.
func (s *Sheet) Number(number string) {
	look := plain
	if _, places, _ := strings.Cut(number, "."); !strings.ContainsAny(number, "eE") && len(places) <= mostPlaces {
		look = whole + style(len(places))
	}
	s.begin(look, len(number))
	s.row = append(append(append(s.row, `"><v>`...), number...), "</v></c>"...)
}

// Bool adds TRUE or FALSE.
func (s *Sheet) Bool(value bool) {
	s.begin(boolean, len("FALSE"))
	if value {
		s.row = append(s.row, `" t="b"><v>1</v></c>`...)
	} else {
		s.row = append(s.row, `" t="b"><v>0</v></c>`...)
	}
}

// Time adds a date, or a time in UTC. It adds nothing, and reports false, for a day on which spreadsheets disagree.
func (s *Sheet) Time(at time.Time, hasClock bool) bool {
	const secondsPerDay, unixEpoch, firstOfMarch1900, year10000 = 86400, 25569, 61, 2958466
	days := unixEpoch + (float64(at.Unix())+float64(at.Nanosecond())/1e9)/secondsPerDay
	if days < firstOfMarch1900 || days >= year10000 {
		return false
	}
	if hasClock {
		s.begin(dateTime, len(time.DateTime+" UTC"))
	} else {
		s.begin(date, len(time.DateOnly))
	}
	s.row = append(strconv.AppendFloat(append(s.row, `"><v>`...), days, 'f', -1, 64), "</v></c>"...)
	return true
}

// IsFull reports whether the sheet has no room for another row.
func (s *Sheet) IsFull() bool { return s.rows >= MaxRows }

// EndRow finishes a row.
func (s *Sheet) EndRow() error {
	s.rows++
	_, err := fmt.Fprintf(s.spool, `<row r="%d"%s>%s</row>`, s.rows, height(s.lines), s.row)
	s.row, s.column, s.lines = s.row[:0], 0, 0
	return err
}

// headerRow is made last, when it is known what each column holds.
func (s *Sheet) headerRow() string {
	const filterButton = 3
	top := Sheet{letters: s.letters, widths: s.widths, numeric: s.numeric}
	for i, title := range s.header {
		if s.numeric[i] {
			top.text(title, rightHeading, filterButton)
		} else {
			top.text(title, heading, filterButton)
		}
	}
	return `<row r="1">` + string(top.row) + "</row>"
}

func (s *Sheet) content() (io.Reader, error) {
	header := s.headerRow()
	extent := fmt.Sprintf("A1:%s%d", s.letters[len(s.letters)-1], s.rows)
	var start strings.Builder
	fmt.Fprintf(&start, `<worksheet xmlns="%s"><dimension ref="%s"/><sheetViews><sheetView workbookViewId="0">`, mainSchema, extent)
	pane := `activePane="bottomLeft"`
	if s.frozen > 0 {
		pane = fmt.Sprintf(`xSplit="%d" activePane="bottomRight"`, s.frozen)
	}
	fmt.Fprintf(&start, `<pane ySplit="1" topLeftCell="%s2" %s state="frozen"/></sheetView></sheetViews><cols>`, lettersOf(s.frozen), pane)
	for i, width := range s.widths {
		column := &s.columns[i]
		fmt.Fprintf(&start, `<col min="%d" max="%[1]d" width="%d" customWidth="1" style="%d" hidden="%t"/>`,
			i+1, cmp.Or(column.Width, min(width, widest))+margin, column.emptyStyle(), column.IsHidden)
	}
	start.WriteString("</cols><sheetData>" + header)
	rows, err := s.spool.Reader()
	end := `</sheetData><autoFilter ref="` + extent + `"/>` + s.validations() + "</worksheet>"
	return io.MultiReader(strings.NewReader(start.String()), rows, strings.NewReader(end)), err
}

// escapeAhead matches text that would be read as an escape, even if it is another escape that ends it.
var escapeAhead = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}[_\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`)

// appendText writes a character that XML cannot hold as _xHHHH_, which is the format's own escape.
func appendText(dst []byte, text string) []byte {
	for i, r := range text {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '"' || r == '\r':
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, r == '_' && escapeAhead.MatchString(text[i:]):
			dst = fmt.Appendf(dst, "_x%04X_", r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
