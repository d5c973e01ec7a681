// Package words has the text helpers that the whole program shares.
package words

// Shorten returns text with an ellipsis for all past its first few characters.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
