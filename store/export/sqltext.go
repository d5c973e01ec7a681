package export

import (
	"math/big"
	"regexp"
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
// Text from a record or a schema must not be in the part for SQLite, as it could end a comment.
func byDialect(sqlite, postgres string) string {
	return "/* /* */ " + sqlite + " -- */ " + postgres + "\n"
}

// forSQLite returns statements, which may hold any text but tag, as a string that PostgreSQL sets aside.
func forSQLite(tag, statements string) string {
	quote := "$seam_" + tag + "$"
	return byDialect("", "SET LOCAL seam.sqlite = "+quote) + statements + byDialect("", quote+";")
}

// forPostgres returns a block of PL/pgSQL, which must be on one line.
func forPostgres(block string) string { return byDialect("", "DO "+sqlString(block)+";") }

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

type sqlType string

const (
	sqlText     sqlType = "TEXT"
	sqlInteger  sqlType = "BIGINT"
	sqlNumeric  sqlType = "NUMERIC"
	sqlBoolean  sqlType = "BOOLEAN"
	sqlDate     sqlType = "DATE"
	sqlDateTime sqlType = "TIMESTAMPTZ"
)

func (t sqlType) isNumber() bool { return t == sqlInteger || t == sqlNumeric }

// widened returns the type that holds the values of both as they are.
func (t sqlType) widened(other sqlType) sqlType {
	switch {
	case t == other:
		return t
	case t.isNumber() && other.isNumber():
		return sqlNumeric
	default:
		return sqlText
	}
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

// fit is how well a column holds a value. Unless that is exactly, the extra column has it too.
type fit int

const (
	exactly fit = iota
	roundedBySQLite
	roundedByPostgres
	refused
)

// append appends a cell as a literal. It is NULL where a database would refuse the value.
func (t sqlType) append(dst []byte, cell grid.Cell) ([]byte, fit) {
	switch {
	case cell.Kind == tree.Null:
		return append(dst, "NULL"...), exactly
	case t == sqlText && strings.IndexByte(cell.Text, 0) < 0,
		t == sqlDate && isSQLTime(dateFormat, cell.Text):
		return appendSQLText(dst, cell.Text), exactly
	case cell.Kind == tree.Number && t.isNumber():
		return appendSQLNumber(dst, cell.Text)
	case t == sqlDateTime && isSQLTime(dateTimeFormat, cell.Text):
		dst = appendSQLText(dst, strings.ToUpper(cell.Text))
		if strings.Contains(cell.Text, ".") && belowMicroseconds.MatchString(cell.Text) {
			return dst, roundedByPostgres
		}
		return dst, exactly
	case t == sqlBoolean && cell.Kind == tree.Bool:
		return append(dst, cell.Text...), exactly
	default:
		return append(dst, "NULL"...), refused
	}
}

var belowMicroseconds = regexp.MustCompile(`\.\d{6}0*[1-9]`)

// isSQLTime leaves out the year 0 and offsets of 16 hours, which RFC 3339 has and PostgreSQL has not.
func isSQLTime(format, text string) bool {
	parsed, ok := parseTime(format, text)
	_, offset := parsed.Zone()
	return ok && parsed.Year() > 0 && max(offset, -offset) < 16*60*60
}

func sqlString(text string) string { return string(appendSQLText(nil, text)) }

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

// appendSQLNumber spells a long integer in digits, as SQLite would take 1e18 by way of a float.
func appendSQLNumber(dst []byte, number string) ([]byte, fit) {
	if len(number) <= floatDigits && !hasExponent(number) {
		return append(dst, number...), exactly
	}
	if integer, ok := bigint(number); ok {
		return strconv.AppendInt(dst, integer, 10), exactly
	}
	if fitsDouble(number) {
		return append(dst, number...), exactly
	}
	return append(dst, number...), roundedBySQLite
}

func bigint(number string) (integer int64, ok bool) {
	if integer, err := strconv.ParseInt(number, 10, 64); err == nil {
		return integer, true
	}
	if _, fraction, _ := strings.Cut(number, "."); !hasExponent(number) && strings.Trim(fraction, "0") != "" {
		return 0, false
	}
	value, ok := new(big.Rat).SetString(number)
	if !ok || !value.IsInt() || !value.Num().IsInt64() {
		return 0, false
	}
	return value.Num().Int64(), true
}
