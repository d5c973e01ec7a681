package paper

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"iter"
	"mime"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
	"golang.org/x/net/html/charset"
)

// A part is an email, or one of the pieces that it is made of.
type part struct {
	header     message.Header
	mediaType  string
	parameters map[string]string
	// encoded is the body as it was sent.
	encoded io.Reader
}

func newPart(fields textproto.Header, encoded io.Reader) part {
	p := part{header: message.Header{Header: fields}, encoded: encoded}
	p.mediaType, p.parameters = parseField(p.header.Get("Content-Type"))
	return p
}

// parseField returns a header's value, in lower case, and its parameters. Where senders leave out
// quotes or repeat a parameter, package mime gives none of them, and the boundary would be lost.
func parseField(text string) (string, map[string]string) {
	if value, parameters, err := mime.ParseMediaType(text); err == nil {
		return value, parameters
	}
	value, parameters := text[:strings.IndexAny(text+";", "; \t")], map[string]string{}
	for parameter := range strings.SplitSeq(text[len(value):], ";") {
		key, setting, _ := strings.Cut(parameter, "=")
		parameters[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(setting, "\" \t")
	}
	return strings.ToLower(value), parameters
}

// parseEmail skips what a mailbox or an editor puts before the headers. It reports whether there are any.
func parseEmail(data []byte) (part, bool) {
	data = bytes.TrimLeft(data, "\ufeff \t\r\n")
	if bytes.HasPrefix(data, []byte("From ")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	const longestHeaders = 1 << 20
	start := bufio.NewReader(bytes.NewReader(data[:min(len(data), longestHeaders)]))
	fields, err := textproto.ReadHeader(start)
	return newPart(fields, io.MultiReader(start, bytes.NewReader(data[min(len(data), longestHeaders):]))), err == nil
}

// attachment returns a part's file name, and whether it is marked as attached.
func (p part) attachment() (name string, isMarked bool) {
	disposition, parameters := parseField(p.header.Get("Content-Disposition"))
	return decodeHeader(cmp.Or(parameters["filename"], p.parameters["name"])), disposition == "attachment"
}

// children returns the parts within a multipart, as far as they can be read: saved emails often lack their last line.
func (p part) children() iter.Seq[part] {
	return func(yield func(part) bool) {
		for parts := textproto.NewMultipartReader(p.encoded, p.parameters["boundary"]); ; {
			if child, err := parts.NextPart(); err != nil || !yield(newPart(child.Header, child)) {
				return
			}
		}
	}
}

// body undoes the transfer encoding, as far as it is base64: a mailing list may add a footer.
// Any other body that cannot be decoded is kept as it was sent.
func (p part) body() []byte {
	encoded, _ := io.ReadAll(p.encoded)
	entity, _ := message.New(p.header, wholeLines(encoded)) // it names a charset that it does not know, and goes on
	decoded, err := io.ReadAll(entity.Body)
	if err != nil && (len(decoded) == 0 || !strings.EqualFold(p.header.Get("Content-Transfer-Encoding"), "base64")) {
		return encoded
	}
	return decoded
}

// wholeLines has room for any line, where the reader of quoted-printable would stop at a long one.
func wholeLines(data []byte) io.Reader {
	const usualSize = 4096
	return bufio.NewReaderSize(bytes.NewReader(data), len(data)+usualSize)
}

// decodeHeader returns a header's text on one line.
func decodeHeader(value string) string {
	decoder := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	value, _, _ = decodeText([]byte(value), "")
	if decoded, err := decoder.DecodeHeader(value); err == nil {
		value = decoded
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(value, "\uFFFD")), " ")
}
