package paper

import (
	"context"
	"errors"
	"path"
	"strings"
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

var errUnknownKind = errors.New("is not text, a PDF, an email, HTML or a .docx")

func kindByName(name string) kind {
	return kindsByExtension[strings.ToLower(path.Ext(name))]
}

func withoutExtension(name string) string {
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
	base := withoutExtension(path.Base(strings.ReplaceAll(text, `\`, "/")))
	last, _ := utf8.DecodeLastRuneInString(base)
	return base != "" && last != ' ' && len(strings.Fields(base)) <= maxWords
}

func convert(_ context.Context, name string, data []byte) (string, error) {
	switch kindByName(name) {
	case imageKind:
		return "", errImage
	case textKind, unknownKind:
		text, err := decodeText(data, "")
		if err == nil && strings.TrimSpace(text) == "" {
			return "", errEmpty
		}
		return text, err
	default:
		return "", errUnknownKind
	}
}
