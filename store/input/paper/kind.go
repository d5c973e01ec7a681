package paper

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A kind is a format of file.
type kind int

const (
	unknownKind kind = iota
	textKind
	pdfKind
	emailKind
	htmlKind
	docxKind
	imageKind
)

var kindsByExtension = map[string]kind{
	".txt": textKind, ".text": textKind, ".md": textKind, ".markdown": textKind,
	".pdf": pdfKind,
	".eml": emailKind, ".mht": emailKind, ".mhtml": emailKind,
	".html": htmlKind, ".htm": htmlKind, ".xhtml": htmlKind,
	".docx": docxKind,
	".png":  imageKind, ".jpg": imageKind, ".jpeg": imageKind, ".tif": imageKind, ".tiff": imageKind,
	".gif": imageKind, ".bmp": imageKind, ".webp": imageKind, ".heic": imageKind,
}

func kindByName(name string) kind {
	return kindsByExtension[strings.ToLower(path.Ext(name))]
}

// WithoutExtension returns the name by which a file is also found.
func WithoutExtension(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}

// LooksLikeFileName reports whether text is the name or path of a document, and not a document's own text.
// A sentence that ends with a file's name is text.
func LooksLikeFileName(text string) bool {
	const maxLength, maxWords = 1024, 8
	text = strings.TrimSpace(text)
	if len(text) > maxLength || kindByName(text) == unknownKind || strings.ContainsAny(text, "\n\t\"<>|?*") {
		return false
	}
	if strings.Contains(text, "://") || strings.Contains(text, ": ") {
		return false
	}
	base := WithoutExtension(path.Base(strings.ReplaceAll(text, `\`, "/")))
	last, _ := utf8.DecodeLastRuneInString(base)
	return base != "" && last != ' ' && len(strings.Fields(base)) <= maxWords && !isSentence(strings.Fields(base))
}

// isSentence reports whether there are three words or more, and two after the first start with a small letter.
func isSentence(words []string) bool {
	small := 0
	for _, word := range words[min(1, len(words)):] {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) {
			small++
		}
	}
	return small >= 2
}

// kindOf believes a file's content before its label, since downloads and attachments often have the wrong one.
func kindOf(labelled kind, data []byte) kind {
	const pdfHeaderWithin = 1024
	head := data[:min(len(data), pdfHeaderWithin)]
	detected := http.DetectContentType(head)
	switch {
	case detected == "application/pdf":
		return pdfKind
	case detected == "application/zip" || bytes.HasPrefix(head, []byte(compoundFileMagic)):
		return docxKind
	case strings.HasPrefix(detected, "image/") && bytes.IndexByte(head, 0) >= 0: // text may start with BM, as a bitmap does
		return imageKind
	case labelled != unknownKind:
		return labelled
	case strings.HasPrefix(detected, "text/html"):
		return htmlKind
	case looksLikeEmail(data):
		return emailKind
	case bytes.Contains(head, []byte("%PDF-")):
		return pdfKind
	default:
		return textKind
	}
}

// A reading is the work on one file, with whatever is attached to it.
type reading struct {
	timeLimit time.Duration
	// These are how much of each limit has been used.
	spent                        time.Duration
	parts, decodedSize, textSize int
	// depth is how many parts of emails enclose the current one.
	depth int
	// mayBeGarbled is as in a Document.
	mayBeGarbled bool
}

// convert returns the text of a file or an attachment. The charset is the one that an email gives it, if any.
func (r *reading) convert(ctx context.Context, k kind, data []byte, charset string) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a library's fault must cost only this document
			text, err = "", fmt.Errorf("%w: %v", errFault, cause)
		}
	}()
	if len(data) == 0 {
		return "", errEmpty
	}
	switch k {
	case imageKind:
		return "", errImage
	case emailKind: // its parts come through here, and are counted
		return r.email(ctx, data)
	case pdfKind:
		text, err = r.pdf(ctx, data)
	case htmlKind:
		text, err = r.timed(ctx, func(ctx context.Context) (string, error) { return r.html(ctx, data, charset) })
	case docxKind:
		text, err = r.timed(ctx, func(ctx context.Context) (string, error) { return docxText(ctx, data) })
	default:
		text, err = r.decode(data, charset)
	}
	switch {
	case err != nil:
		return "", err
	case isBlank(text):
		return "", errEmpty
	case r.textSize+len(text) > maxTextSize:
		return "", errTextSize
	}
	r.textSize += len(text)
	return text, nil
}

// timed runs a reader within the limit of time.
func (r *reading) timed(ctx context.Context, reader func(context.Context) (string, error)) (string, error) {
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, min(r.timeLimit, 2*r.timeLimit-r.spent))
	defer cancel()
	text, err := "", limited.Err()
	if err == nil {
		text, err = reader(limited)
	}
	r.spent += time.Since(start)
	if err != nil && limited.Err() != nil {
		return "", fmt.Errorf("is past the limit of %v for reading a file", r.timeLimit)
	}
	return text, err
}

func isBlank(text string) bool {
	return strings.TrimSpace(text) == ""
}
