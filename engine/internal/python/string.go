package python

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/internal/runs"
	"github.com/seam/seam/engine/tree"
)

const tripleQuote = `"""`

func (p *parser) atQuote() bool {
	return p.at < len(p.text) && (p.text[p.at] == '\'' || p.text[p.at] == '"')
}

func (p *parser) stringValue() tree.Node {
	start := p.at
	edits, sound := p.literals()
	if !sound {
		return unknown()
	}
	return tree.Node{Kind: tree.String, Text: edit.Apply(p.text, start, p.at, edits), Start: start, End: p.at}
}

// literals reads one string, which pprint writes as several in a row. It returns the edits that
// leave its content, and whether that can be known.
func (p *parser) literals() (edits []edit.Edit, sound bool) {
	if strings.HasPrefix(p.text[p.at:], tripleQuote) {
		return p.verbatim()
	}
	sound = true
	for end := p.at; ; end = p.at {
		p.at = runs.SpaceEnd(p.text, end)
		if !p.atQuote() || p.failed {
			p.at = end
			return edits, sound
		}
		quote := p.text[p.at]
		p.at++
		edits = append(edits, edit.Edit{Start: end, End: p.at})
		for p.at < len(p.text) && p.text[p.at] != quote && p.text[p.at] != '\n' {
			if p.text[p.at] != '\\' {
				p.at++
				continue
			}
			r, size := unescape(p.text[p.at:])
			sound = sound && size > 0 && utf8.ValidRune(r)
			edits = append(edits, edit.Edit{Start: p.at, End: p.at + size, Text: string(r)})
			p.at += max(size, 1)
		}
		if p.at == len(p.text) || p.text[p.at] != quote {
			p.failed = true
			return nil, false
		}
		edits = append(edits, edit.Edit{Start: p.at, End: p.at + 1})
		p.at++
	}
}

// unescape takes Python's escapes, and JSON's, which Google's older SDK prints. The size is 0 for any other.
func unescape(text string) (r rune, size int) {
	if r, size := tree.Unescape(text); size > 0 {
		return r, size
	}
	r, _, rest, err := strconv.UnquoteChar(text, '\'')
	if err != nil {
		return 0, 0
	}
	return r, len(text) - len(rest)
}

// verbatim reads a string in triple quotes. Python itself prints none. Google's SDK does, and escapes only
// three quotes in a row, which then cannot be told from three that the model escaped.
func (p *parser) verbatim() (edits []edit.Edit, sound bool) {
	start := p.at
	content, rest, closed := strings.Cut(p.text[start+len(tripleQuote):], tripleQuote)
	p.at, p.failed = len(p.text)-len(strings.TrimLeft(rest, `"`)), p.failed || !closed
	edits = []edit.Edit{{Start: start, End: start + len(tripleQuote)}, {Start: p.at - len(tripleQuote), End: p.at}}
	return edits, closed && !strings.Contains(content, `\"\"\"`)
}

// EndsInString reports whether a text ends inside a string that follows = or a dict's key, as one in a printed object does.
func EndsInString(text string) bool {
	if !strings.Contains(text, "=") && !strings.Contains(text, "': ") { // which is quick, and true of most prose
		return false
	}
	for p := (parser{text: text}); ; {
		next := strings.IndexAny(text[p.at:], `'"`)
		if next < 0 {
			return false
		}
		p.at += next
		if before := text[:p.at]; !strings.HasSuffix(before, "=") && !strings.HasSuffix(before, "': ") {
			p.at++
			continue
		}
		p.literals()
		if p.failed && p.at == len(text) {
			return true
		}
		p.failed = false
	}
}
