package paper

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"io"
	"iter"
	"mime"
	"net/mail"
	"strings"
)

// This file takes an email apart as forgivingly as mail programs do. mime/multipart and
// mime/quotedprintable stop at the first stray line or byte, and saved emails have many.

// maxHeaderSize is where the headers of a part end at the latest.
const maxHeaderSize = 256 << 10

// A part is an email, or one of the pieces that it is made of.
type part struct {
	header     mail.Header
	mediaType  string
	parameters map[string]string
	// encoded is the body as it was sent.
	encoded []byte
}

// parsePart ends the headers at an empty line, or at one that is no header.
func parsePart(data []byte) part {
	end := 0
	for line := range bytes.Lines(data) {
		name, _, hasColon := bytes.Cut(line, []byte(":"))
		isFolded := end > 0 && (line[0] == ' ' || line[0] == '\t')
		isField := hasColon && len(name) > 0 && !bytes.ContainsAny(name, " \t<")
		if !isFolded && !isField || end+len(line) > maxHeaderSize {
			break
		}
		end += len(line)
	}
	p := part{encoded: data}
	if message, err := mail.ReadMessage(io.MultiReader(bytes.NewReader(data[:end]), strings.NewReader("\n\n"))); err == nil {
		p.header = message.Header
		p.encoded = bytes.TrimPrefix(bytes.TrimPrefix(data[end:], []byte("\r")), []byte("\n"))
	}
	p.mediaType, p.parameters = p.field("Content-Type")
	return p
}

// field returns the value of a header, in lower case, and its parameters.
func (p part) field(name string) (string, map[string]string) {
	text := p.header.Get(name)
	if value, parameters, err := mime.ParseMediaType(text); err == nil {
		return value, parameters
	}
	// Senders leave out the quotes around a boundary or a file's name, or repeat a parameter.
	value, rest, _ := strings.Cut(text, ";")
	parameters := map[string]string{}
	for parameter := range strings.SplitSeq(rest, ";") {
		key, setting, _ := strings.Cut(parameter, "=")
		parameters[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(setting, "\" \t")
	}
	return strings.ToLower(strings.TrimSpace(value)), parameters
}

func (p part) fileName() string {
	_, parameters := p.field("Content-Disposition")
	return decodeHeader(cmp.Or(parameters["filename"], p.parameters["name"]))
}

// children returns the parts within a multipart. The last may lack its closing line.
func (p part) children() iter.Seq[part] {
	return func(yield func(part) bool) {
		delimiter := []byte("--" + p.parameters["boundary"])
		start, end := -1, 0
		for line := range bytes.Lines(p.encoded) {
			rest, isDelimiter := bytes.CutPrefix(bytes.TrimSpace(line), delimiter)
			isLast := string(rest) == "--"
			if isDelimiter && (isLast || len(rest) == 0) {
				if start >= 0 && !yield(parsePart(p.encoded[start:end])) || isLast {
					return
				}
				start = end + len(line)
			}
			end += len(line)
		}
		yield(parsePart(p.encoded[max(start, 0):]))
	}
}

// body undoes the transfer encoding. A body that is not the base64 that it claims to be is kept as it is.
func (p part) body() []byte {
	switch encoding, _ := p.field("Content-Transfer-Encoding"); encoding {
	case "quoted-printable":
		return unquote(p.encoded)
	case "base64":
		if decoded := decodeBase64(p.encoded); len(decoded) > 0 {
			return decoded
		}
	}
	return p.encoded
}

// decodeBase64 decodes as many lines as are base64, since a mailing list may add a footer.
func decodeBase64(data []byte) []byte {
	var decoded, pending []byte
	for line := range bytes.Lines(data) {
		line = bytes.TrimSpace(line)
		unpadded := bytes.TrimRight(line, "=")
		if bytes.ContainsFunc(unpadded, func(r rune) bool { return !isBase64(r) }) {
			break
		}
		pending = append(pending, unpadded...)
		if len(unpadded) < len(line) { // some senders encode each line by itself
			decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, pending)
			pending = pending[:0]
		}
	}
	decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, pending) // it fails only on a last stray character
	return decoded
}

func isBase64(r rune) bool {
	return 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '+' || r == '/'
}

// unquote decodes quoted-printable, and leaves alone an equals sign that starts no escape.
func unquote(data []byte) []byte {
	decoded := make([]byte, 0, len(data))
	for {
		before, after, found := bytes.Cut(data, []byte("="))
		decoded = append(decoded, before...)
		if !found {
			return decoded
		}
		if nextLine, isSoftBreak := bytes.CutPrefix(bytes.TrimLeft(after, " \t\r"), []byte("\n")); isSoftBreak {
			data = nextLine
		} else if longer, err := hex.AppendDecode(decoded, after[:min(len(after), 2)]); err == nil && len(after) > 0 {
			decoded, data = longer, after[2:]
		} else {
			decoded, data = append(decoded, '='), after
		}
	}
}

// decodeHeader returns a header's text on one line.
func decodeHeader(value string) string {
	decoder := mime.WordDecoder{CharsetReader: func(charset string, input io.Reader) (io.Reader, error) {
		data, _ := io.ReadAll(input) // it reads from memory
		text, err := decodeText(data, charset)
		return strings.NewReader(text), err
	}}
	value, _ = decodeText([]byte(value), "")
	if decoded, err := decoder.DecodeHeader(value); err == nil {
		value = decoded
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(value, "\uFFFD")), " ")
}
