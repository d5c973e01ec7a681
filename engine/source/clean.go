package source

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// edit says that a stretch of a new text stands for a stretch of the old one.
type edit struct{ new, old Span }

// edits are in the new text's order. What lies between two of them was copied.
type edits []edit

// oldSpan returns the stretch of the old text that a stretch of the new one came from.
func (e edits) oldSpan(span Span) Span {
	copied := func(offset, next int) int {
		if next == 0 {
			return offset
		}
		return e[next-1].old.End + offset - e[next-1].new.End
	}
	first := sort.Search(len(e), func(i int) bool { return e[i].new.End > span.Start })
	last := sort.Search(len(e), func(i int) bool { return e[i].new.End >= span.End })
	old := Span{copied(span.Start, first), copied(span.End, last)}
	if first < len(e) && e[first].new.Start <= span.Start {
		old.Start = e[first].old.Start
	}
	if last < len(e) && e[last].new.Start < span.End {
		old.End = e[last].old.End
	}
	return old
}

// cleaned is a text as its reader would see it, without the codes that carried it.
type cleaned struct {
	text string
	// passes has the edits of each pass that changed something, the first pass first.
	passes []edits
}

// clean undoes the codes from the outermost in, since a line of quoted-printable may end inside an entity.
func clean(text string) cleaned {
	c := cleaned{text: text}
	if len(text) <= longestWord && !slices.ContainsFunc([]byte(text), mayStartCode) {
		return c // as most values are
	}
	if isQuotedPrintable(text) {
		c.rewrite(func(rest string) int { return strings.IndexByte(rest, '=') }, readQuotedPrintable)
	}
	c.rewrite(func(rest string) int { return strings.IndexByte(rest, '\\') }, readEscape)
	c.rewrite(func(rest string) int { return strings.IndexByte(rest, '<') }, readTags)
	c.rewrite(func(rest string) int { return strings.IndexByte(rest, '&') }, readEntity)
	c.rewrite(indexNonASCII, readCharacter)
	return c
}

func mayStartCode(c byte) bool {
	return c >= utf8.RuneSelf || c == '=' || c == '\\' || c == '<' || c == '&'
}

// rewrite makes one pass. index finds the next byte at which a code may start, and read returns
// what stands for the code there and the code's size, which is 0 if there is none.
func (c *cleaned) rewrite(index func(rest string) int, read func(text string, at int) (plain string, size int)) {
	var text strings.Builder
	var pass edits
	copied := 0
	for at := 0; at < len(c.text); {
		skipped := index(c.text[at:])
		if skipped < 0 {
			break
		}
		at += skipped
		plain, size := read(c.text, at)
		if size == 0 {
			_, size = lex.RuneAt(c.text, at)
			at += size
			continue
		}
		if pass == nil {
			text.Grow(len(c.text))
		}
		text.WriteString(c.text[copied:at])
		text.WriteString(plain)
		pass = append(pass, edit{new: Span{text.Len() - len(plain), text.Len()}, old: Span{at, at + size}})
		at += size
		copied = at
	}
	if pass != nil {
		text.WriteString(c.text[copied:])
		c.text, c.passes = text.String(), append(c.passes, pass)
	}
}

// asGiven returns a match in the cleaned text as one in the text that was given.
func (c *cleaned) asGiven(m Match) Match {
	for i := len(c.passes) - 1; i >= 0 && m.found(); i-- {
		m.Span = c.passes[i].oldSpan(m.Span)
	}
	return m
}

func indexNonASCII(text string) int {
	const wordSize, highBits = 8, 0x8080808080808080
	i := 0
	for i+wordSize <= len(text) && binary.LittleEndian.Uint64([]byte(text[i:i+wordSize]))&highBits == 0 {
		i += wordSize
	}
	for ; i < len(text); i++ {
		if text[i] >= utf8.RuneSelf {
			return i
		}
	}
	return -1
}

// figureMarks are what other scripts write beside digits.
var figureMarks = map[rune]string{'，': ",", '．': ".", '／': "/", '－': "-", '％': "%", '٫': ".", '٬': ",", '٪': "%"}

// readCharacter drops what is invisible, and writes figures, spaces and hyphens in ASCII.
func readCharacter(text string, at int) (plain string, size int) {
	r, size := lex.RuneAt(text, at)
	if unicode.IsLetter(r) || r == '〇' {
		return readHanDatePart(text, at)
	}
	before, _ := lex.RuneBefore(text, at)
	after, _ := lex.RuneAt(text, at+size)
	if digit, ok := spelling.Digit(r); ok {
		return string(digit), size
	}
	followsDigit := unicode.IsDigit(before)
	switch {
	case unicode.Is(unicode.Join_Control, r) && before >= utf8.RuneSelf: // it is part of a word's spelling
	case unicode.Is(unicode.Cf, r):
		return "", size
	case followsDigit && isFigureMark(r) && lex.After(text, at+size, 0).Number(text, 3) >= 0 && lex.IsDigitAt(text, at+size+2): // it groups digits
	case unicode.Is(unicode.Zs, r):
		return " ", size
	case r == '\u2010' || r == '\u2011':
		return "-", size
	case figureMarks[r] != "" && (followsDigit || unicode.IsDigit(after)):
		return figureMarks[r], size
	case r == '·' && followsDigit && unicode.IsDigit(after):
		return ".", size
	case r == '€' && followsDigit && areCents(text, at+size):
		return "," + text[at+size:at+size+2] + "€", size + 2
	case followsDigit:
		return readRaisedCents(text, at)
	}
	return "", 0
}

// areCents reports whether two digits, and no more of a figure, start at an offset.
func areCents(text string, at int) bool {
	isCut := lex.IsDigitAt(text, at+3) && (text[at+2] == '.' || text[at+2] == ',')
	return lex.IsDigitAt(text, at) && lex.IsDigitAt(text, at+1) && !lex.IsDigitAt(text, at+2) && !isCut
}

// centsMark returns the decimal mark to put after the whole part of a price that ends at an offset,
// or "" if that is no price, and what is raised after it may be a footnote.
func centsMark(text string, at int) string {
	base := max(at-longestWord, 0)
	start, _ := figureAround(text[base:at], at-base)
	before := text[base : base+start]
	for strings.HasSuffix(before, ">") {
		before = before[:max(strings.LastIndexByte(before, '<'), 0)]
	}
	switch {
	case !isBesideCurrency(before, Span{len(before), len(before)}):
		return ""
	case strings.Contains(text[base+start:at], "."):
		return ","
	}
	return "."
}

// readRaisedCents reads the end of $19⁹⁹.
func readRaisedCents(text string, at int) (plain string, size int) {
	raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	for _, r := range text[at:] {
		digit := slices.Index(raised, r)
		if digit < 0 {
			break
		}
		plain, size = plain+strconv.Itoa(digit), size+utf8.RuneLen(r)
		if len(plain) > 2 {
			break
		}
	}
	if len(plain) != 2 || centsMark(text, at) == "" {
		return "", 0
	}
	return centsMark(text, at) + plain, size
}

const hanDigits, hanTen = "〇一二三四五六七八九", "十"

// readHanDatePart reads the numerals before 年, 月 or 日, as in 二〇二六年三月十五日.
func readHanDatePart(text string, at int) (plain string, size int) {
	const longest = len("二〇二六年")
	if strings.HasPrefix(text[at:], "元年") && (strings.HasSuffix(text[:at], "令和") || strings.HasSuffix(text[:at], "平成")) {
		return "1", len("元") // an era's first year
	}
	if r, _ := lex.RuneAt(text, at); r < '〇' || !strings.ContainsRune(hanDigits+hanTen, r) {
		return "", 0
	}
	rest := strings.TrimLeft(text[at:min(at+longest, len(text))], hanDigits+hanTen+"零")
	unit, _ := lex.RuneAt(rest, 0)
	before, _ := lex.RuneBefore(text, at)
	numerals := text[at : min(at+longest, len(text))-len(rest)]
	isYear := unit == '年' && len(numerals) == longest-len("年")
	if !isYear && (unit != '月' || before != '年') && (unit != '日' || before != '月') {
		return "", 0
	}
	tens, units, hasTen := strings.Cut(numerals, hanTen)
	digits := tens
	if hasTen {
		digits = cmp.Or(tens, "一") + cmp.Or(units, "〇")
	}
	for _, r := range digits {
		plain += strconv.Itoa(max(strings.IndexRune(hanDigits, r), 0) / len("〇"))
	}
	return plain, len(numerals)
}
