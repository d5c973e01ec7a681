package source

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/internal/spelling"
)

// This file decides whether a stretch that has a value's letters is that value, and not part of
// another, or another with other marks.

func isGap(r rune) bool { return lex.ClassOf(r) == lex.Gap }

// edge is how cleanly a text can be cut at an offset.
type edge uint8

const (
	apart edge = iota
	// joined is within a code or an address, as in INV-10, x3 or a@b.
	joined
	// inside is within a word or a number.
	inside
)

func edgeAt(text string, offset int) edge {
	last, lastSize := lex.RuneBefore(text, offset)
	next, nextSize := lex.RuneAt(text, offset)
	before, after := lex.ClassOf(last), lex.ClassOf(next)
	var mark rune
	switch {
	case (before == lex.Gap || next == '-') && isHyphenated(text, offset):
		return inside
	case before == lex.Unspaced || after == lex.Unspaced || before == lex.Gap && after == lex.Gap:
		return apart
	case before == after && (unicode.IsUpper(last) || !unicode.IsUpper(next)):
		return inside
	case before == lex.Gap:
		mark, before = last, lex.ClassBefore(text, offset-lastSize)
	case after == lex.Gap:
		mark, after = next, lex.ClassAt(text, offset+nextSize)
	default:
		return joined
	}
	switch {
	case before == lex.Gap || after == lex.Gap:
		return apart
	case before == lex.Digit && after == lex.Digit && mark == '.':
		return inside
	case before == lex.Digit && after == lex.Digit && mark == ',', strings.ContainsRune(codeMarks+".@", mark):
		return joined
	case last == 'n' && (mark == '\'' || mark == '’') && strings.HasPrefix(text[offset+nextSize:], "t"):
		return inside // as in can't
	}
	return apart
}

// codeMarks join the parts of a code, a range or a fraction.
const codeMarks = "-–_/"

// isHyphenated reports whether a word that a line's end cuts has its hyphen, or its rest, at an offset.
func isHyphenated(text string, offset int) bool {
	const space = " \r\n"
	hyphen := offset
	if !strings.HasPrefix(text[offset:], "-") {
		for hyphen--; hyphen > 0 && strings.IndexByte(space, text[hyphen]) >= 0; {
			hyphen--
		}
	}
	if hyphen < 0 || text[hyphen] != '-' {
		return false
	}
	rest := strings.TrimLeft(text[hyphen+1:], space)
	last, _ := lex.RuneBefore(text, hyphen)
	next, _ := lex.RuneAt(rest, 0)
	return unicode.IsLower(last) && unicode.IsLower(next) && strings.Contains(text[hyphen:len(text)-len(rest)], "\n")
}

// whole returns the match for a value's text at a stretch of the source, unless it stands inside
// something longer there.
func (s *Source) whole(text string, span Span) Match {
	start, end := edgeAt(s.text, span.Start), edgeAt(s.text, span.End)
	if start != apart && lex.ClassAt(s.text, span.Start) == lex.Letter && lex.ClassBefore(s.text, span.Start) == lex.Letter {
		start = s.gluedEdge(text, span, start)
	}
	switch {
	case start == inside, end == inside, s.cutsAmount(text, span), s.cutsGrade(text, span.End):
	case swapsMilliForMega(text, s.textOf(span)), s.followsNegation(span.Start), s.followsComparison(text, span.Start):
	case start == joined && s.cutsStart(text, span.Start):
	case end == joined && s.cutsEnd(text, span.End):
	default:
		return Match{span, start == joined || end == joined}
	}
	return Match{}
}

// followsNegation reports whether a word in small letters has not or non just before it, which turns it into its opposite.
func (s *Source) followsNegation(start int) bool {
	const size = len("not ")
	if first, _ := lex.RuneAt(s.text, start); start < size || !unicode.IsLower(first) || s.text[start-1] != ' ' {
		return false
	}
	word := lex.Before(s.text, start, 1).Text(s.text)
	return strings.EqualFold(word, "not") || strings.EqualFold(word, "non")
}

// followsComparison reports whether a measure is only a bound in the source, as in <5 mg.
// A > that starts a line quotes it, and one after another mark ends a tag or an arrow.
func (s *Source) followsComparison(text string, start int) bool {
	if !isMeasure(text) || daysOf(text) != nil {
		return false
	}
	before := strings.TrimSuffix(strings.TrimSuffix(s.text[:start], " "), "=")
	sign, size := lex.RuneBefore(before, len(before))
	lead := before[:len(before)-size]
	if sign == '>' {
		line := lead[max(len(lead)-longestWord, 0):]
		line = line[strings.LastIndexByte(line, '\n')+1:]
		return strings.HasSuffix(lead, " ") && strings.Trim(line, "> ") != ""
	}
	return sign == '<' || sign == '≤' || sign == '≥'
}

// respelled is whole for a stretch that has only the value's letters, and may have other marks.
func (s *Source) respelled(text string, span Span) Match {
	found := s.textOf(span)
	if strings.EqualFold(text, found) {
		return s.whole(text, span)
	}
	if !s.hasSigns(text, span) || splitsName(text, found) || splitsName(found, text) || isAddress(text) && outline(text) != outline(found) {
		return Match{}
	}
	match := s.whole(text, span)
	if match.found() && strings.HasSuffix(s.text[:span.Start], "(") && strings.Count(found, ")") > strings.Count(found, "(") {
		match.Start--
	}
	return match
}

// outline returns an address with its marks in their places, and every letter and digit alike.
func outline(address string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return -1
		case isGap(r):
			return r
		}
		return 'x'
	}, strings.TrimFunc(address, isGap))
}

// splitsName reports whether a name starts a word with a capital where another goes on in small
// letters, as Daniel A. does beside Daniela. That is no accident of spacing.
func splitsName(name, other string) bool {
	if len(name) > longestWord {
		return false
	}
	before := ""
	for word := range strings.FieldsSeq(name) {
		first, _ := lex.RuneAt(word, 0)
		capital, size := lex.RuneAt(before, 0)
		if unicode.IsUpper(capital) && size < len(before) && unicode.IsUpper(first) {
			if glued := before + string(unicode.ToLower(first)); strings.Contains(other, glued) && !strings.Contains(name, glued) {
				return true
			}
		}
		before = word
	}
	return false
}

func isEmail(text string) bool { return strings.Contains(text, "@") && !strings.Contains(text, " ") }

// isAddress is true of an email's address and a web page's.
func isAddress(text string) bool {
	return isEmail(text) || (strings.HasPrefix(text, "www.") || strings.Contains(text, "://")) && !strings.Contains(text, " ")
}

// longestAffix is the most letters that are taken for part of a code. A longer word beside one is a label.
const longestAffix = 2

func isAffix(t lex.Token) bool {
	return t.Class == lex.Digit || t.Class == lex.Letter && t.Size() <= longestAffix
}

// cutsStart reports whether what is joined on before a value makes it another, as in
// j.smith@a.org, non-refundable, Anne-Marie Roy, 10-20 mg and CN-INV-1.
func (s *Source) cutsStart(text string, start int) bool {
	near := s.text[max(start-longestWord, 0):start]
	mark, size := lex.RuneBefore(near, len(near))
	before := lex.Before(near, len(near)-size, 0)
	switch {
	case !isGap(mark):
		return false
	case isEmail(text), mark == '-' && (strings.EqualFold(before.Text(near), "non") || isName(text) && isCapitalized(before.Text(near))):
		return true
	case !strings.ContainsRune(codeMarks, mark):
		return false
	case before.Class == lex.Digit && isMeasure(text):
		return true
	}
	return isAffix(before) && hasParts(text, mark)
}

// gluedEdge tells a value that lost the space after its label, as in VENDORAcme or REFERENCEAB-1234,
// from the end of a word, as Donald is in McDonald.
func (s *Source) gluedEdge(text string, span Span, start edge) edge {
	const shortestLabel, shortestCode = 4, 6
	near := s.text[max(span.Start-longestWord, 0):span.Start]
	label := lex.Before(near, len(near), 0).Text(near)
	followsLabel := len(label) >= shortestLabel
	first, size := lex.RuneAt(s.text, span.Start)
	second, _ := lex.RuneAt(s.text, span.Start+size)
	isLongCode := isCode(text) && len(text) >= shortestCode
	switch {
	case start == joined && (followsLabel || isLongCode || label == strings.ToLower(label)): // a capital follows a small letter
		return joined
	case start == inside && unicode.IsUpper(first) && (unicode.IsLower(second) || followsLabel && isLongCode):
		return joined
	}
	return inside
}

// isName is true of two or three words that each start with a capital and go on in small letters.
func isName(text string) bool {
	const mostWords = 3
	words := strings.Fields(text)
	return 1 < len(words) && len(words) <= mostWords && !slices.ContainsFunc(words, func(word string) bool { return !isCapitalized(word) })
}

func isCapitalized(word string) bool {
	first, size := lex.RuneAt(word, 0)
	return unicode.IsUpper(first) && size < len(word) && !strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// isCode is true of one word that has both letters and digits.
func isCode(text string) bool {
	return strings.ContainsAny(text, lex.Digits) && strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, " ")
}

// hasParts is true of one word that has digits, and a mark of its own between its parts.
func hasParts(text string, mark rune) bool {
	if mark == '–' {
		mark = '-'
	}
	return strings.ContainsRune(text, mark) && strings.ContainsAny(text, lex.Digits) && !strings.Contains(text, " ")
}

// isMeasure is true of a figure with words after it.
func isMeasure(text string) bool {
	return lex.IsDigitAt(text, 0) && lex.ClassBefore(text, len(text)) == lex.Letter
}

// cutsEnd reports whether what is joined on after a value makes it another, as in
// a@b.com.au, 5 mg/kg, Mary Smith-Jones, PO-4417-2 and PO-4417A.
func (s *Source) cutsEnd(text string, end int) bool {
	rest := s.text[end:min(end+longestWord, len(s.text))]
	mark, size := lex.RuneAt(rest, 0)
	first, _ := lex.RuneAt(rest, size)
	isJoiner := strings.ContainsRune(codeMarks, mark)
	switch {
	case isEmail(text):
		return mark == '-' || mark == '.' && unicode.IsLower(first)
	case mark == '/' && unicode.IsLetter(first) && isMeasure(text) && strings.Count(text, " ") <= 1,
		mark == '-' && isName(text) && isCapitalized(lex.After(rest, size, 0).Text(rest)):
		return true
	}
	return (isCode(text) || isJoiner && hasParts(text, mark)) && isAffix(lex.After(strings.TrimLeft(rest, codeMarks), 0, 0))
}

// cutsAmount reports whether a stretch has only part of an amount: 250 of 1,250, or 5 mg of 2,5 mg.
func (s *Source) cutsAmount(text string, span Span) bool {
	if !lex.IsDigitAt(s.text, span.Start) {
		return false
	}
	base := max(span.Start-longestWord, 0)
	around := s.text[base:min(span.Start+longestWord, len(s.text))]
	from, to := figureAround(around, span.Start-base)
	if from > 0 && around[from-1] == '.' && lex.ClassBefore(around, from-1) == lex.Gap && !endsRowOfDots(around[:from]) {
		return !strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "0.") // as in .5 mg
	}
	// Among other commas, those in the figure may set cells apart.
	isInRow := from > 0 && around[from-1] == ',' || to+1 < len(around) && around[to] == ',' && around[to+1] != ' '
	isCut := base+from < span.Start || base+to > span.End
	return isCut && !isInRow && len(amountsOf(around[from:to]).Readings) > 0
}

// digitRuns returns the stretches of a text in which no letter stands between digits.
func digitRuns(text string) (runs []Span) {
	isOpen := false
	for t := range lex.All(text) {
		switch {
		case t.Class != lex.Digit:
			isOpen = false
		case isOpen:
			runs[len(runs)-1].End = t.End
		default:
			isOpen, runs = true, append(runs, Span{t.Start, t.End})
		}
	}
	return runs
}

// sameFigures reports whether two texts with the same letters and digits have the same figures too.
func sameFigures(a, b string) bool {
	return strings.EqualFold(a, b) || !strings.ContainsAny(a, lex.Digits) || slices.EqualFunc(digitRuns(a), digitRuns(b), func(x, y Span) bool {
		return sameRun(a[x.Start:x.End], b[y.Start:y.End])
	})
}

// hasFigures reports whether each figure of a value is, mark for mark, in a stretch that has others too.
func hasFigures(stretch, text string) bool {
	words := strings.Fields(stretch)
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsAny(word, lex.Digits) {
			at := slices.IndexFunc(words, func(other string) bool {
				return spelling.Bare(other) == spelling.Bare(word) && sameFigures(word, other)
			})
			if at < 0 {
				return false
			}
			words = words[at+1:]
		}
	}
	return true
}

// sameRun reports whether two spellings of the same digits are one figure. Amounts must be equal, and a short
// figure must be cut in the same places. A long one, such as an account's number, may be spaced in any
// way, or lack marks, but may not have them elsewhere.
func sameRun(a, b string) bool {
	const shortestLong = 6
	if a == b {
		return true
	}
	if x, y := amountsOf(a).Readings, amountsOf(b).Readings; len(x) > 0 && len(y) > 0 {
		// 1,250 and 1.250 each have two readings, and in one document they are not the same.
		return (len(x) == 1 || len(y) == 1) && slices.ContainsFunc(x, func(one spelling.Reading) bool {
			return slices.ContainsFunc(y, func(other spelling.Reading) bool { return one.Text == other.Text })
		})
	}
	cutsA, cutsB := cutsIn(a), cutsIn(b)
	if len(spelling.Bare(a)) < shortestLong {
		return maps.EqualFunc(cutsA, cutsB, sameCut)
	}
	return (keepsMarks(cutsA, cutsB) || keepsMarks(cutsB, cutsA)) && keepsCells(cutsB, cutsA)
}

// cutsIn returns what stands between the digits of a run, by the number of digits before it.
func cutsIn(run string) map[int]string {
	cuts, digits, end := map[int]string{}, 0, 0
	for t := range lex.All(run) {
		if digits > 0 {
			cuts[digits] = run[end:t.Start]
		}
		digits, end = digits+t.Size(), t.End
	}
	return cuts
}

// sameCut takes any dash for another, and a space for any mark but a decimal one.
func sameCut(a, b string) bool {
	kind := func(cut string) string {
		switch mark := strings.TrimSpace(cut); {
		case cut == "." || cut == ",":
			return "."
		case mark == "" || mark == "," || mark == ".":
			return " "
		case strings.Trim(mark, "-–—−") == "":
			return "-"
		default:
			return mark
		}
	}
	x, y := kind(a), kind(b)
	return x == y || strings.ContainsAny(a, ".,") && strings.ContainsAny(b, ".,") || (x == " " || y == " ") && x != "." && y != "."
}

// keepsMarks reports whether the other run is cut wherever one has a mark.
func keepsMarks(cuts, other map[int]string) bool {
	for digits, cut := range cuts {
		if strings.TrimSpace(cut) != "" && other[digits] == "" {
			return false
		}
	}
	return true
}

// keepsCells reports whether a value is cut wherever the source's digits go on in the next cell of a row.
func keepsCells(source, value map[int]string) bool {
	for digits, cut := range source {
		if value[digits] == "" && !strings.Contains(cut, "\n") && (strings.ContainsAny(cut, "|\t") || strings.Contains(cut, "   ")) {
			return false
		}
	}
	return true
}
