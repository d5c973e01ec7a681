package paper

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decodeText returns text as UTF-8. The charset is what the document says of itself, if anything.
func decodeText(data []byte, charset string) (string, error) {
	if len(data) > maxTextSize {
		return "", errTextSize
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encodingOf(data, charset).NewDecoder()), data)
	if err != nil || bytes.IndexByte(bytes.TrimRight(decoded, "\x00"), 0) >= 0 {
		return "", errUnknownKind
	}
	return strings.ToValidUTF8(string(bytes.TrimRight(decoded, "\x00")), "\uFFFD"), nil
}

// encodingOf believes the bytes before the label, since a document that is saved again often
// keeps its old one, and other encodings hardly ever look like UTF-8.
func encodingOf(data []byte, charset string) encoding.Encoding {
	wide, invalid := countNonASCII(data)
	if wide > 0 && invalid == 0 && bytes.IndexByte(data, 0) < 0 {
		return unicode.UTF8
	}
	if order, ok := utf16Order(data); ok {
		return unicode.UTF16(order, unicode.IgnoreBOM)
	}
	if named, err := htmlindex.Get(charset); err == nil {
		name, _ := htmlindex.Name(named)
		if !strings.HasPrefix(name, "utf-") && named != encoding.Replacement {
			return named
		}
	}
	if wide >= invalid {
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// countNonASCII counts the characters of several bytes that are valid UTF-8, and the bytes that are not.
func countNonASCII(data []byte) (wide, invalid int) {
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			wide++
		} else if r == utf8.RuneError {
			invalid++
		}
		data = data[size:]
	}
	return wide, invalid
}

// utf16Order recognises UTF-16 that has no byte order mark, by the zeros in its spaces, digits and Latin letters.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	const unitsPerZero, oneSided = 10, 10
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, fewest := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	ok = most*unitsPerZero > len(data)/2 && most > fewest*oneSided
	if zeros[0] > zeros[1] {
		return unicode.BigEndian, ok
	}
	return unicode.LittleEndian, ok
}
