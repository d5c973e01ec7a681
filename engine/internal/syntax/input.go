package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/runs"
)

// The first bytes in UTF-8 of the characters that can be syntax. A test of one byte spares decoding the others.
const (
	// leadOfLatin1 starts « and the no-break space, and no character outside ASCII starts with less.
	leadOfLatin1 = 0xC2
	// leadOfArabicComma starts the first of the commas outside ASCII.
	leadOfArabicComma = 0xD8
	// LeadOfSymbols starts curly quotes, the ellipsis and ◁.
	LeadOfSymbols = 0xE2
	// leadOfCJK starts 「.
	leadOfCJK = 0xE3
	// LeadOfFullWidth starts ｛ and the other full-width forms.
	LeadOfFullWidth = 0xEF
)

// Input is a text that may still be arriving. Reading past its end waits for more.
type Input struct {
	Text string
	// More lengthens Text, and reports false once there is no more. It is nil for a whole text.
	More func() bool
	// work counts the bytes read, so that no text can make the search for readings quadratic.
	work       int
	lastSearch closerSearch
}

const (
	workPerByte = 32
	workToStart = 1 << 22
)

// Spend counts work, and reports whether there is any allowance left.
func (in *Input) Spend(bytes int) bool {
	in.work += bytes
	return !in.Exhausted()
}

// Exhausted reports whether the text has taken more work than its size allows.
func (in *Input) Exhausted() bool { return in.work > workToStart+workPerByte*len(in.Text) }

// Replace goes on with another text, which has its own allowance of work.
func (in *Input) Replace(text string) { *in = Input{Text: text, More: in.More} }

// Has reports whether there is a byte at i.
func (in *Input) Has(i int) bool { return i < len(in.Text) || in.wait(i) }

// wait is kept out of line so that Has and At are small enough to be inlined.
//
//go:noinline
func (in *Input) wait(i int) bool {
	for in.More != nil && in.More() {
		if i < len(in.Text) {
			return true
		}
	}
	return false
}

// At returns the byte at i, or 0 past the end.
func (in *Input) At(i int) byte {
	if i < len(in.Text) {
		return in.Text[i]
	}
	return in.waitAt(i)
}

//go:noinline
func (in *Input) waitAt(i int) byte {
	if in.wait(i) {
		return in.Text[i]
	}
	return 0
}

// Starts reports whether prefix stands at i. It waits only for as long as prefix matches.
func (in *Input) Starts(i int, prefix string) bool {
	for j := range len(prefix) {
		if in.At(i+j) != prefix[j] {
			return false
		}
	}
	return true
}

// Rune returns the character at i and its size, which is 0 past the end.
func (in *Input) Rune(i int) (rune, int) {
	if !in.Has(i) {
		return 0, 0
	}
	if c := in.Text[i]; c < utf8.RuneSelf {
		return rune(c), 1
	}
	for !utf8.FullRuneInString(in.Text[i:]) {
		if !in.wait(len(in.Text)) {
			break
		}
	}
	return utf8.DecodeRuneInString(in.Text[i:])
}

// Index returns the offset of the first target at or after from, or -1.
func (in *Input) Index(from int, target string) int {
	for in.Has(from + len(target) - 1) {
		if i := strings.Index(in.Text[from:], target); i >= 0 {
			return from + i
		}
		from = len(in.Text) - len(target) + 1
	}
	return -1
}

// After returns the end of the first target at or after from, or -1, and counts the search as work.
func (in *Input) After(from int, target string) int {
	i := in.Index(from, target)
	if i < 0 {
		in.Spend(len(in.Text) - from)
		return -1
	}
	in.Spend(i - from)
	return i + len(target)
}

// LineEnd returns the offset of the newline that ends the line at i, or of the end of the text.
func (in *Input) LineEnd(i int) int {
	end := in.Index(i, "\n")
	if end < 0 {
		end = len(in.Text)
	}
	in.Spend(end - i)
	return end
}

// SkipSpace returns the offset of the first byte at or after i that is not JSON's white space.
func (in *Input) SkipSpace(i int) int {
	if i < len(in.Text) && in.Text[i] > ' ' {
		return i
	}
	return in.skipSpace(i)
}

func (in *Input) skipSpace(i int) int {
	for {
		i = runs.SpaceEnd(in.Text, i)
		if i < len(in.Text) || !in.wait(i) {
			return i
		}
	}
}

// Punctuation returns the byte at i, or the ASCII form of full-width punctuation, and its size.
func (in *Input) Punctuation(i int) (byte, int) {
	if i < len(in.Text) && in.Text[i] < leadOfArabicComma {
		return in.Text[i], 1
	}
	return in.widePunctuation(i)
}

func (in *Input) widePunctuation(i int) (byte, int) {
	for _, comma := range []string{"、", "،"} {
		if in.Starts(i, comma) {
			return ',', len(comma)
		}
	}
	if c := in.At(i); c != LeadOfFullWidth {
		return c, 1
	}
	const fullWidthOffset = '｛' - '{'
	r, size := in.Rune(i)
	if strings.ContainsRune("｛｝［］，：；", r) {
		return byte(r - fullWidthOffset), size
	}
	return LeadOfFullWidth, 1
}

// plainStringEnd returns the offset of the next quote, if a quote stands at i and no backslash
// or control character between them. Otherwise it returns 0.
func (in *Input) plainStringEnd(i int) int {
	if in.At(i) != '"' {
		return 0
	}
	for i++; in.Has(i); {
		i = runs.PlainEnd(in.Text, i)
		if i == len(in.Text) {
			continue
		}
		if in.Text[i] == '"' {
			return i
		}
		break
	}
	return 0
}

// LineBefore returns the text of the line at i, up to i.
func (in *Input) LineBefore(i int) string {
	line := in.Text[strings.LastIndexByte(in.Text[:i], '\n')+1 : i]
	in.Spend(len(line))
	return line
}
