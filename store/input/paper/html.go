package paper

import (
	"bytes"
	"context"
	"io"
	"mime/quotedprintable"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// html reads tokens and builds no tree, since the standard's repairs of misnested tags let a small page make a vast one.
func (r *reading) html(ctx context.Context, data []byte, charset string) (string, error) {
	if isQuotedPrintable(data) {
		if decoded, err := io.ReadAll(quotedprintable.NewReader(wholeLines(data))); err == nil {
			data = decoded
		}
	}
	source, err := r.decode(data, charset)
	if err != nil {
		return "", err
	}
	var p htmlPage
	tokens := html.NewTokenizer(strings.NewReader(source))
	for p.err == nil && tokens.Next() != html.ErrorToken {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			p.text(token.Data)
		case html.StartTagToken:
			p.start(token)
			if token.DataAtom == atom.Noscript {
				tokens.NextIsNotRawText()
			}
		case html.SelfClosingTagToken: // XHTML may write <script/> or <td/>
			tokens.NextIsNotRawText()
			p.start(token)
			p.unseen = 0
		case html.EndTagToken:
			p.end(token.DataAtom)
		}
	}
	return p.finish()
}

// isQuotedPrintable recognises a page that was cut out of an email without being decoded.
func isQuotedPrintable(data []byte) bool {
	const shortestWrapped, longestWrapped = 70, 76
	signs := bytes.Count(data, []byte(`=3D"`)) + bytes.Count(data, []byte(`=3D'`))
	for line := range bytes.Lines(data) {
		line = bytes.TrimRight(line, "\r\n")
		if len(line) >= shortestWrapped && len(line) <= longestWrapped && bytes.HasSuffix(line, []byte("=")) && !bytes.HasSuffix(line, []byte("==")) {
			signs++
		}
	}
	return signs > bytes.Count(data, []byte(`="`))
}

func attribute(token html.Token, name string) (value string, ok bool) {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

type htmlPage struct {
	flow
	// unseen is the open element whose content a browser does not show, or 0.
	unseen atom.Atom
	// preformatted counts the open elements that keep their white space.
	preformatted int
	isRaised     bool
	// hasEnded means that an element has ended since the last text, and isSibling that another has then started.
	hasEnded, isSibling bool
}

func (p *htmlPage) text(text string) {
	if p.unseen != 0 {
		return
	}
	out := p.current()
	// A style may set two elements far apart, and their figures must not become one.
	if p.isSibling && text != "" && len(out.text) > 0 && isDigit(rune(out.text[len(out.text)-1])) && isDigit(rune(text[0])) && !p.isRaised {
		out.spaces = cellSpaces
	}
	p.hasEnded, p.isSibling = false, false
	if p.isRaised {
		text = raised(text)
	}
	if p.preformatted > 0 {
		out.write(strings.ReplaceAll(text, "\f", " "))
		return
	}
	for {
		end := strings.IndexAny(text, " \t\r\n\f")
		if end < 0 {
			out.write(text)
			return
		}
		out.write(text[:end])
		out.space()
		text = text[end+1:]
	}
}

func (p *htmlPage) start(token html.Token) {
	if p.unseen != 0 {
		return
	}
	p.isSibling = p.hasEnded
	switch token.DataAtom {
	case atom.Sup:
		p.isRaised = true
	case atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noembed, atom.Noframes, atom.Rp:
		p.unseen = token.DataAtom
	case atom.Table:
		p.startTable()
	case atom.Tr:
		p.startRow()
	case atom.Td, atom.Th:
		p.startCell(span(token, "colspan"), span(token, "rowspan"))
	case atom.Br:
		p.current().newLine()
	case atom.Input:
		p.text(" " + inputValue(token) + " ")
	case atom.Pre, atom.Textarea:
		p.preformatted++
	}
	p.separate(token.DataAtom)
}

func (p *htmlPage) end(element atom.Atom) {
	if p.unseen != 0 {
		if element == p.unseen {
			p.unseen = 0
		}
		return
	}
	p.hasEnded, p.isRaised = true, false
	switch element {
	case atom.Table:
		p.endTable()
	case atom.Td, atom.Th, atom.Tr:
		p.endCell()
	case atom.Br:
		p.current().newLine()
	case atom.Pre, atom.Textarea:
		p.preformatted = max(p.preformatted-1, 0)
	}
	p.separate(element)
}

// separate keeps the text of an element apart from its neighbours', where a browser would.
func (p *htmlPage) separate(element atom.Atom) {
	switch element {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3,
		atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.Option, atom.P,
		atom.Pre, atom.Section, atom.Summary, atom.Textarea, atom.Title, atom.Ul:
		p.current().endLine()
	case atom.Button, atom.Img, atom.Label:
		p.current().space()
	}
}

func span(token html.Token, name string) int {
	value, _ := attribute(token, name)
	n, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 16) // a missing span is 0, which the flow takes for 1
	return int(n)
}

func inputValue(token html.Token) string {
	switch inputType, _ := attribute(token, "type"); strings.ToLower(inputType) {
	case "hidden", "password":
		return ""
	case "checkbox", "radio":
		_, checked := attribute(token, "checked")
		return checkBox(checked)
	default:
		value, _ := attribute(token, "value")
		return value
	}
}
