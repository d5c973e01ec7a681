package input

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
)

// extension returns what names a file's format, as in batch.jsonl.out or batch.csv.gz.
func extension(name string) string {
	name = strings.ToLower(name)
	for _, c := range compressions {
		name = strings.TrimSuffix(name, c.extension)
	}
	return strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(name, ".out")), ".")
}

// headBytes is how much of a text is looked at to recognise its format.
const headBytes = 64 << 10

// head returns the start of the text without leading spaces. It waits for no more than it must.
// Blank lines before a batch are dropped as they come, however many there are.
func (s *splitter) head(isBatch bool) []byte {
	for w, blank := s.text, 0; ; {
		head := bytes.TrimLeft(w.buf[blank:], spaces)
		blank = len(w.buf) - len(head)
		if isBatch {
			w.drop(bytes.LastIndexByte(w.buf[:blank], '\n') + 1)
			w.drop(max(0, len(w.buf)-len(head)-headBytes))
			blank = len(w.buf) - len(head)
		}
		enough := startsJSON(head) || s.in.mayPause() && bytes.IndexByte(head, '\n') >= 0
		if enough || len(head) >= headBytes || len(w.buf) > s.limit || !w.more() {
			return head
		}
	}
}

// binaryKinds say what to do with a file that has a signature at an offset.
var binaryKinds = []struct {
	offset            int
	signature, advice string
}{
	{257, "ustar", "it is a tar archive; unpack it with tar -xf, and give the folder or the files"},
	{0, "\xd0\xcf\x11\xe0", "it is an .xls workbook, or one with a password; save it as .xlsx without a password"},
	{0, zipSignature, "it is a zip archive, or a workbook that is not named .xlsx; unpack or rename it"},
	{0, "PAR1", "it is a Parquet file; save it as JSON Lines or CSV"},
	{0, "ARROW1", "it is an Arrow file; save it as JSON Lines or CSV"},
	{0, "SQLite format 3", "it is an SQLite database; save the table as JSON Lines or CSV"},
	{0, "%PDF-", "it is a PDF file; give the model's responses, not the document"},
	{0, "7z\xbc\xaf", "it is a 7z archive; unpack it"},
	{0, "\x04\x22\x4d\x18", "it is compressed with LZ4; undo that with lz4 -d"},
}

// refuseBinary names what a file is, if it is plainly not text in the encoding that it was read in.
func refuseBinary(head []byte) error {
	const near = 512
	head = head[:min(len(head), near)]
	hasNul := bytes.IndexByte(head, 0) >= 0
	for _, kind := range binaryKinds {
		if bytes.HasPrefix(head[min(len(head), kind.offset):], []byte(kind.signature)) && (kind.offset == 0 || hasNul) {
			return errors.New(kind.advice)
		}
	}
	switch {
	case bytes.IndexByte(head[:min(len(head), 4)], 0) >= 0:
		return errors.New("it is not UTF-8 text; for UTF-16 without a byte order mark, give --encoding utf-16le or utf-16be")
	case hasNul && !utf8.Valid(head) && !startsJSON(head):
		return errors.New("it is a binary file of a kind that seam does not read; save it as JSON Lines, CSV or .xlsx")
	}
	return nil
}

// recogniseStream returns SSE or JSON for a provider's stream, and Raw for any other text.
// It waits only while the text could be either.
func (w *window) recogniseStream() Format {
	for {
		head := bytes.TrimLeft(w.buf, spaces)
		format, sure := recogniseEvents(head)
		if startsJSON(head) {
			format, sure = recogniseObject(bytes.TrimLeft(head, "["+spaces))
		}
		if sure || len(w.buf) >= headBytes || !w.more() {
			return format
		}
	}
}

func startsJSON(head []byte) bool { return len(head) > 0 && (head[0] == '{' || head[0] == '[') }

// recogniseEvents looks for a provider's event in the first data line of server-sent events.
func recogniseEvents(head []byte) (format Format, sure bool) {
	if bytes.HasPrefix(head, []byte("HTTP/")) && bytes.Contains(head, []byte("text/event-stream")) {
		return SSE, true // as curl -i saves it
	}
	for len(head) > 0 {
		line, rest, whole := bytes.Cut(head, []byte("\n"))
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = bytes.TrimSpace(data)
			switch {
			case len(data) == 0:
				return Raw, whole
			case data[0] != '{':
				return Raw, true
			case !isJSON(data):
				return SSE, whole
			case reply.IsEvent(string(data)) || gjson.GetBytes(data, "type").Str == "ping":
				return SSE, true
			}
			return Raw, true
		}
		if !slices.ContainsFunc([]string{"data:", "event:", "id:", "retry:", ":"}, func(field string) bool {
			return bytes.HasPrefix(line, []byte(field)) || !whole && bytes.HasPrefix([]byte(field), line)
		}) {
			return Raw, true
		}
		head = bytes.TrimLeft(rest, spaces)
	}
	return Raw, false
}

// recogniseObject returns JSON if text starts with a provider's object. It is sure of Raw at the first
// key that no provider uses, so that a model's own object is not held back until it closes.
func recogniseObject(text []byte) (format Format, sure bool) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), lenient...)
	if value, err := decoder.ReadValue(); err == nil {
		if reply.IsEvent(string(value)) && !isLoneMessage(value) {
			return JSON, true
		}
		return Raw, true
	}
	decoder.Reset(bytes.NewReader(text), lenient...)
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != '{' {
		return Raw, true
	}
	for err == nil {
		telling := atTellingKey(decoder)
		token, err = decoder.ReadToken()
		if err == nil && telling && token.Kind() == '"' && !mayBeProviders(token.String()) {
			return Raw, true
		}
	}
	return Raw, !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF)
}

// atTellingKey reports whether the next token is a key of the outermost object, or the first
// key of an item in one of its lists. Deeper keys are too various to tell anything.
func atTellingKey(decoder *jsontext.Decoder) bool {
	depth := decoder.StackDepth()
	kind, tokens := decoder.StackIndex(depth)
	if depth == 3 && kind == '{' {
		outer, _ := decoder.StackIndex(2)
		return outer == '[' && tokens == 0
	}
	return depth == 1 && tokens%2 == 0
}

func mayBeProviders(key string) bool {
	return reply.Owns(key) || slices.Contains([]string{
		"index", "delta", "finish_reason", "finishReason", "safetyRatings", "content_filter_results", "prompt_index",
	}, key)
}

// isLoneMessage reports whether an object is only {"message": …}. That is Bedrock's error
// body, but in a stream it is far likelier to be the response.
func isLoneMessage(object []byte) bool {
	members := gjson.ParseBytes(object).Map()
	return len(members) == 1 && members["message"].Exists()
}
