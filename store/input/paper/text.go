package paper

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decodeText returns text as UTF-8, by the rule that browsers follow. The label is the charset that an email gives it, if any.
// isGuess means that the rule fell back on Windows-1252, in which any bytes are some text.
func decodeText(data []byte, label string) (text string, isGuess bool, _ error) {
	if len(data) > maxTextSize {
		return "", false, errTextSize
	}
	// That rule sees only the first 1,024 bytes, and believes a label that a file has kept from before it was saved again.
	isUTF8 := utf8.Valid(data)
	if isUTF8 && utf8.RuneCount(data) < len(data) {
		label = "utf-8"
	}
	encoding, name, isCertain := charset.DetermineEncoding(data, "text/plain; charset="+label)
	decoded, err := encoding.NewDecoder().Bytes(data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", false, errUnknownKind
	}
	text = strings.TrimPrefix(strings.ToValidUTF8(string(decoded), "\uFFFD"), "\uFEFF")
	return text, !isUTF8 && !isCertain && name == "windows-1252", nil
}

// decode is decodeText, and notes a guess.
func (r *reading) decode(data []byte, label string) (string, error) {
	text, isGuess, err := decodeText(data, label)
	r.mayBeGarbled = r.mayBeGarbled || isGuess
	return text, err
}
