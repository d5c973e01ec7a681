package paper

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decodeText returns text as UTF-8, by the rule that browsers follow. The label is the charset that an email gives it, if any.
func decodeText(data []byte, label string) (string, error) {
	if len(data) > maxTextSize {
		return "", errTextSize
	}
	// That rule sees only the first 1,024 bytes, and believes a label that a file has kept from before it was saved again.
	if utf8.Valid(data) && utf8.RuneCount(data) < len(data) {
		label = "utf-8"
	}
	encoding, _, _ := charset.DetermineEncoding(data, "text/plain; charset="+label)
	decoded, err := encoding.NewDecoder().Bytes(data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", errUnknownKind
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(decoded), "\uFFFD"), "\uFEFF"), nil
}
