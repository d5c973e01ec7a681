package runs

// Alphanumerics are the ASCII letters and digits.
const Alphanumerics = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// Set is a set of bytes. Unlike the arguments of strings.IndexAny, it is made once.
type Set [256]uint8

// SetOf returns the set of the bytes in text.
func SetOf(text string) *Set {
	var s Set
	for i := range len(text) {
		s[text[i]] = 1
	}
	return &s
}

// Has reports whether c is in the set.
func (s *Set) Has(c byte) bool { return s[c] != 0 }

// Next returns the offset of the first byte at or after i that is in the set, or len(text).
func (s *Set) Next(text string, i int) int {
	for ; i+WordSize <= len(text); i += WordSize {
		if b := text[i : i+WordSize]; s[b[0]]|s[b[1]]|s[b[2]]|s[b[3]]|s[b[4]]|s[b[5]]|s[b[6]]|s[b[7]] != 0 {
			break
		}
	}
	for i < len(text) && s[text[i]] == 0 {
		i++
	}
	return i
}

// AnyIn reports whether text has a byte of the set.
func (s *Set) AnyIn(text string) bool { return s.Next(text, 0) < len(text) }
