package textview

import (
	"strings"

	"github.com/seam/seam/ui/console/internal/paint"
)

// syntaxStyles returns a style for each byte of code[from:to]. It colours what looks like
// JSON and decides nothing, so it copes with any text. No string outlasts its line.
func syntaxStyles(code string, from, to int) []paint.Style {
	styles := make([]paint.Style, to-from)
	for at := tokenStart(code, from); at < to; {
		end, style := token(code, at, to)
		for i := max(at, from); i < min(end, to); i++ {
			styles[i-from] = style
		}
		at = end
	}
	return styles
}

// tokenStart returns the opening quote of the string that holds offset, or else offset.
// It leaps between line feeds and backslashes, since one line may be megabytes long.
func tokenStart(code string, offset int) int {
	at := 0
	for { // not LastIndexByte, which takes a byte at a time
		lineFeed := strings.IndexByte(code[at:offset], '\n')
		if lineFeed < 0 {
			break
		}
		at += lineFeed + 1
	}
	quotes, lastQuoted := 0, ""
	for at < offset {
		plain, _, _ := strings.Cut(code[at:offset], `\`)
		if n := strings.Count(plain, `"`); n > 0 {
			quotes, lastQuoted = quotes+n, code[:at+len(plain)]
		}
		at += len(plain) + len(`\"`)
	}
	if quotes%2 == 1 {
		return strings.LastIndexByte(lastQuoted, '"')
	}
	return offset
}

// token returns the end and the style of the token at an offset. It need not be right past limit.
func token(code string, at, limit int) (end int, style paint.Style) {
	switch c := code[at]; {
	case c == '"':
		const lookAhead = 200
		end = stringEnd(code[:min(len(code), limit+lookAhead)], at+1)
		if strings.HasPrefix(strings.TrimLeft(code[end:min(len(code), end+lookAhead)], " "), ":") {
			return end, paint.Key
		}
		return end, paint.String
	case c == '\\':
		return at + 2, paint.Plain
	case strings.IndexByte("{}[],:", c) >= 0:
		return at + 1, paint.Muted
	}
	end = at + 1
	for isWordByte(code[at]) && end < limit && isWordByte(code[end]) {
		end++
	}
	switch word := code[at:end]; {
	case word == "true" || word == "false" || word == "null":
		return end, paint.Literal
	case strings.ContainsAny(word, "0123456789") && strings.Trim(word, "0123456789.eE+-") == "":
		return end, paint.Number
	}
	return end, paint.Plain
}

func stringEnd(code string, at int) int {
	for ; at < len(code) && code[at] != '\n'; at++ {
		if code[at] == '"' {
			return at + 1
		}
		if code[at] == '\\' && at+1 < len(code) && code[at+1] != '\n' {
			at++
		}
	}
	return at
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '.' || c == '+' || c == '-'
}

// Colour returns a short piece of JSON as a line in the colours of its syntax.
func Colour(code string) paint.Line {
	var line paint.Line
	for at := 0; at < len(code); {
		end, style := token(code, at, len(code))
		end = min(end, len(code))
		if last := len(line) - 1; last >= 0 && line[last].Style == style {
			line[last].Text = code[at-len(line[last].Text) : end]
		} else {
			line = append(line, paint.Span{Text: code[at:end], Style: style})
		}
		at = end
	}
	return line
}
