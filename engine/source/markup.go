package source

import (
	"encoding/hex"
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/seam/seam/engine/internal/lex"
	"github.com/seam/seam/engine/tree"
)

// This file reads the codes that mail, JSON and HTML leave in a text, for clean. Their usual decoders
// do not say where in the input each piece stood, and refuse or mangle a text that is only partly coded.

// isQuotedPrintable needs a sign that plain text does not give by chance, since qty=20 must keep its 20.
func isQuotedPrintable(text string) bool {
	const shortestFullLine, longestLine = 70, 76
	isFirst := true
	for at := range occurrences(text, "=") {
		if at > 0 && text[at-1] == '=' || strings.HasPrefix(text[at:], "= ") || strings.HasPrefix(text[at:], "==") {
			continue // a ruler, a sum, or the end of base64
		}
		plain, size := readQuotedPrintable(text, at)
		if size == 0 {
			continue
		}
		if isFirst && (strings.Contains(text, "uoted-printable") || strings.Contains(text, "uoted-Printable")) {
			return true
		}
		isFirst = false
		letter, _ := lex.RuneAt(plain, 0)
		next, _ := lex.RuneAt(text, at+size)
		switch line := text[max(at-longestLine, 0):at]; {
		case letter >= utf8.RuneSelf && unicode.IsLower(letter) && unicode.IsLower(next) && lex.ClassBefore(text, at) == lex.Letter: // as in M=FCller
			return true
		case size > len("=C3"), plain == "=" && strings.HasPrefix(text[at+size:], `"`):
			return true
		case plain == "" && len(line)-strings.LastIndexByte(line, '\n') >= shortestFullLine && !strings.Contains(line, "=="):
			return true
		}
	}
	return false
}

// readQuotedPrintable reads a soft line break, or one character in UTF-8 or else in Windows-1252.
func readQuotedPrintable(text string, at int) (plain string, size int) {
	if size := softBreakAt(text, at); size > 0 {
		return "", size
	}
	var bytes []byte
	for end := at; len(bytes) < utf8.UTFMax; {
		end += softBreakAt(text, end)
		code := text[end:min(end+len("=C3"), len(text))]
		if len(code) < len("=C3") || code[0] != '=' || strings.ToUpper(code) != code {
			break
		}
		more, err := hex.AppendDecode(bytes, []byte(code[1:]))
		if err != nil {
			break
		}
		bytes, end = more, end+len(code)
		if utf8.Valid(bytes) {
			return string(bytes), end - at
		}
	}
	if len(bytes) == 0 {
		return "", 0
	}
	return string(charmap.Windows1252.DecodeByte(bytes[0])), len("=C3")
}

func softBreakAt(text string, at int) (size int) {
	for _, soft := range []string{"=\n", "=\r\n"} {
		if strings.HasPrefix(text[at:], soft) {
			return len(soft)
		}
	}
	return 0
}

// readEscape reads \n, \r, \t and \u00e9. The other escapes hide no letter.
func readEscape(text string, at int) (plain string, size int) {
	r, size := tree.Unescape(text[at:])
	if size == 0 || !strings.ContainsRune("nrtu", rune(text[at+1])) {
		return "", 0
	}
	return string(r), size
}

// readEntity also reads one that was escaped twice, as &amp;nbsp; is.
func readEntity(text string, at int) (plain string, size int) {
	const longest = len("&CounterClockwiseContourIntegral;")
	name, rest, found := strings.Cut(text[at:min(at+longest, len(text))], ";")
	if !found {
		return "", 0
	}
	entity := text[at : at+len(name)+1]
	if inner, _, found := strings.Cut(rest, ";"); name == "&amp" && found {
		if plain, ok := unescapeEntity("&" + inner + ";"); ok {
			return plain, len(entity) + len(inner) + 1
		}
	}
	if plain, ok := unescapeEntity(entity); ok {
		return plain, len(entity)
	}
	return "", 0
}

// unescapeEntity takes only a whole entity, where package html would also take the &not of &notes;.
func unescapeEntity(entity string) (plain string, ok bool) {
	plain = html.UnescapeString(entity)
	return plain, utf8.RuneCountInString(plain) == 1
}

// tagGaps has what each tag that only lays out text leaves between its neighbours. Other tags stay,
// as they may be labels, like <Total>, or hold values, like <meta content="9.50">.
var tagGaps = sync.OnceValue(func() map[string]string {
	gaps := map[string]string{}
	for gap, names := range map[string]string{
		"":   "a abbr b big code em font i img mark nobr s small span strong sub sup u wbr",
		"\t": "td th",
		"\n": "blockquote body br caption center col colgroup dd div dl dt h1 h2 h3 h4 h5 h6 head hr html li ol p pre section style table tbody tfoot thead tr ul",
	} {
		for name := range strings.FieldsSeq(names) {
			gaps[name] = gap
		}
	}
	return gaps
})

// readTags reads the tags that stand together.
func readTags(text string, at int) (plain string, size int) {
	end := at
	for gap, size := readTag(text[end:]); size > 0; gap, size = readTag(text[end:]) {
		plain, end = max(plain, gap), end+size // a line's end outweighs a tab, and that nothing
	}
	if plain != "" || end == at || lex.ClassBefore(text, at) == lex.Gap || lex.ClassAt(text, end) == lex.Gap {
		return plain, end - at
	}
	if lex.IsDigitAt(text, at-1) && areCents(text, end) && centsMark(text, at) != "" {
		return centsMark(text, at), end - at
	}
	return " ", end - at
}

// readTag reads the tag that starts a text, and with <style>, its rules.
func readTag(text string) (gap string, size int) {
	rest, isTag := strings.CutPrefix(text, "<")
	if !isTag {
		return "", 0
	}
	end := strings.IndexAny(rest, "<>")
	if end < 0 || rest[end] != '>' {
		return "", 0
	}
	name := strings.TrimRight(strings.TrimPrefix(rest[:end], "/"), "/ ")
	if space := strings.IndexAny(name, " \t\r\n"); space >= 0 && strings.Contains(name, "=") {
		name = name[:space]
	}
	gap, isTag = tagGaps()[strings.ToLower(name)]
	if !isTag {
		return "", 0
	}
	size = end + len("<>")
	if strings.EqualFold(name, "style") && rest[0] != '/' {
		size += max(strings.IndexByte(text[size:], '<'), 0)
	}
	return gap, size
}

// findInTag finds text that cleaning took out with a tag, such as a link's address. The match is in the given text.
func (s *Source) findInTag(value *tree.Node) Match {
	if s.passes == nil || value == nil || value.Kind != tree.String || !strings.ContainsFunc(value.Text, unicode.IsLetter) {
		return Match{}
	}
	given := s.given.text
	for _, text := range []string{value.Text, html.EscapeString(value.Text)} {
		for at := range s.given.places(text, mostPlacesOf(text)) {
			if strings.HasSuffix(strings.TrimSuffix(given[:at], "mailto:"), `="`) && strings.HasPrefix(given[at+len(text):], `"`) {
				return Match{Span: Span{at, at + len(text)}}
			}
		}
	}
	return Match{}
}
