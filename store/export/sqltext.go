package export

import (
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/export/internal/grid"
)

// byDialect returns a line of which each database reads its own part. SQLite ends the comment at the
// first */ and starts another at the --. PostgreSQL nests comments, and so ends it at the second.
// Text from a record or a schema must not be in the part for SQLite, unless it is a number.
func byDialect(sqlite, postgres string) string {
	return "/* /* */ " + sqlite + " -- */ " + postgres + "\n"
}

// postgresOwnColumns are in each of its tables. xmin and xmax are also the keys of many a bounding box.
var postgresOwnColumns = []string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}

// fitSQLName keeps a name on one line, and within the 63 bytes that PostgreSQL would cut it to.
func fitSQLName(name, suffix string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '_'
		}
		return r
	}, name)
	return strings.ToValidUTF8(name[:min(len(name), 63-len(suffix))], "") + suffix
}

func quoteSQLName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

type sqlColumn struct {
	name string
	path tree.Path
	kind sqlType
}

type sqlType int

const (
	sqlText sqlType = iota
	sqlInteger
	sqlNumeric
	sqlBoolean
	sqlDate
	sqlDateTime
)

func (t sqlType) String() string {
	return [...]string{"TEXT", "BIGINT", "NUMERIC", "BOOLEAN", "DATE", "TIMESTAMPTZ"}[t]
}

func sqlTypeOf(types schema.Types, format string) sqlType {
	types &^= schema.Null
	switch {
	case types == schema.Integer:
		return sqlInteger
	case types&^schema.Integer == schema.Number:
		return sqlNumeric
	case types == schema.Boolean:
		return sqlBoolean
	case types == schema.String && format == dateFormat:
		return sqlDate
	case types == schema.String && format == dateTimeFormat:
		return sqlDateTime
	default:
		return sqlText
	}
}

// append appends a cell as a literal. It is NULL where a database would refuse the value.
func (t sqlType) append(dst []byte, cell grid.Cell) (_ []byte, fits bool) {
	switch {
	case cell.Kind == tree.Null:
		return append(dst, "NULL"...), true
	case t == sqlText && strings.IndexByte(cell.Text, 0) < 0,
		t == sqlDate && isSQLTime(dateFormat, cell.Text):
		return appendSQLText(dst, cell.Text), true
	case t == sqlDateTime && isSQLTime(dateTimeFormat, cell.Text):
		return appendSQLText(dst, strings.ToUpper(cell.Text)), true
	case t == sqlBoolean && cell.Kind == tree.Bool:
		return append(dst, cell.Text...), true
	case (t == sqlInteger || t == sqlNumeric) && cell.Kind == tree.Number:
		return appendSQLNumber(dst, cell.Text), true
	default:
		return append(dst, "NULL"...), false
	}
}

// isSQLTime leaves out the year 0 and offsets of 16 hours, which RFC 3339 has and PostgreSQL has not.
func isSQLTime(format, text string) bool {
	parsed, ok := parseTime(format, text)
	_, offset := parsed.Zone()
	return ok && parsed.Year() > 0 && max(offset, -offset) < 16*60*60
}

func appendSQLText(dst []byte, text string) []byte {
	if isPlain(text) {
		return append(append(append(dst, '\''), text...), '\'')
	}
	if !utf8.ValidString(text) { // a note or a file's name; PostgreSQL refuses such bytes
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if strings.Contains(text, "\r\n") {
		return appendSQLLines(dst, text)
	}
	return append(append(append(dst, '\''), strings.ReplaceAll(text, "'", "''")...), '\'')
}

// isPlain reports whether text is ASCII with nothing to escape, as most is.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '\'' || c == '\r' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// appendSQLLines ends no line of the script with a carriage return, which sqlite3 would drop.
// It joins the text from halves, since SQLite refuses an expression that is a thousand deep.
func appendSQLLines(dst []byte, text string) []byte {
	cut := strings.Index(text[len(text)/2:], "\r\n")
	if cut >= 0 {
		cut += len(text) / 2
	} else {
		cut = strings.LastIndex(text, "\r\n")
	}
	dst = appendSQLText(append(dst, '('), text[:cut+1])
	return append(appendSQLText(append(dst, "||"...), text[cut+1:]), ')')
}

// appendSQLNumber keeps every digit. SQLite turns even quoted digits into a float, but leaves a blob as it is.
func appendSQLNumber(dst []byte, number string) []byte {
	if fitsDouble(number) {
		return append(dst, number...)
	}
	if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		return append(dst, number...)
	}
	return append(dst, byDialect("CAST('"+number+"' AS BLOB)", number)...)
}

func fitsBigint(number string) bool {
	if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		return true
	}
	value, ok := new(big.Rat).SetString(number)
	return ok && value.IsInt() && value.Num().IsInt64()
}
