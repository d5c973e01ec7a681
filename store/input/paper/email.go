package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	maxParts     = 1000
	maxPartDepth = 20
	// maxDecodedSize counts a part once for each message that it is within, since each is a copy.
	maxDecodedSize = 3 * maxFileSize
)

var (
	errParts       = fmt.Errorf("is past the limit of %d parts in an email", maxParts)
	errDecodedSize = fmt.Errorf("is past the limit of %d MiB of decoded parts", maxDecodedSize>>20)
	errPartDepth   = fmt.Errorf("is past the limit of %d parts within one another", maxPartDepth)
)

var shownHeaders = []string{"From", "To", "Cc", "Reply-To", "Date", "Subject"}

// looksLikeEmail asks for a header that no letter would have.
func looksLikeEmail(data []byte) bool {
	email, ok := parseEmail(data)
	return ok && email.header.Has("From") && slices.ContainsFunc([]string{"Mime-Version", "Message-Id", "Content-Type"}, email.header.Has)
}

// email returns a message's main headers and its body, and then each attachment on a new page.
func (r *reading) email(ctx context.Context, data []byte) (string, error) {
	message, ok := parseEmail(data)
	if !ok { // as when an email was pasted into a file
		return r.convert(ctx, textKind, data, "")
	}
	if message.mediaType == "multipart/encrypted" || message.parameters["smime-type"] == "enveloped-data" {
		return "", errEncrypted
	}
	var headers strings.Builder
	for _, name := range shownHeaders {
		if value := decodeHeader(strings.Join(message.header.Values(name), ", ")); value != "" {
			fmt.Fprintf(&headers, "%s: %s\n", name, value)
		}
	}
	content, err := r.contentOf(ctx, message)
	if err != nil {
		return "", err
	}
	text := strings.TrimPrefix(headers.String()+"\n"+strings.Join(content.bodies, "\n"), "\n") + strings.Join(content.attachments, "")
	switch {
	case isBlank(text):
		return "", errEmpty
	case len(text) > maxTextSize:
		return "", errTextSize
	}
	return text, nil
}

// content is the text of a part and of the parts within it. Each piece ends its last line.
type content struct {
	bodies, attachments []string
}

func (r *reading) contentOf(ctx context.Context, p part) (content, error) {
	r.parts++
	r.depth++
	defer func() { r.depth-- }()
	switch {
	case ctx.Err() != nil:
		return content{}, ctx.Err()
	case r.parts > maxParts:
		return content{}, errParts
	case r.depth > maxPartDepth:
		return content{}, errPartDepth
	case !strings.HasPrefix(p.mediaType, "multipart/"):
		return r.leafContent(ctx, p)
	}
	var all content
	first := r.parts
	for child := range p.children() {
		c, err := r.contentOf(ctx, child)
		if err != nil {
			return content{}, err
		}
		if len(c.bodies) > 0 {
			all.bodies = append(all.bodies, strings.Join(c.bodies, "\n"))
		}
		all.attachments = append(all.attachments, c.attachments...)
	}
	if r.parts == first && r.depth == 1 {
		return content{}, errDamaged
	}
	if p.mediaType == "multipart/alternative" {
		all.bodies = distinctVersions(all.bodies)
	}
	return all, nil
}

// leafContent reads a body or an attachment. Where it cannot, the text says why.
func (r *reading) leafContent(ctx context.Context, p part) (content, error) {
	name, isAttached := p.attachment()
	data := p.body()
	r.decodedSize += len(data)
	if r.decodedSize > maxDecodedSize {
		return content{}, errDecodedSize
	}
	k := kindOf(cmp.Or(kindByName(name), kindByMediaType(p.mediaType)), data)
	if k == imageKind && !isAttached && p.header.Has("Content-Id") {
		return content{}, nil // a logo in the body
	}
	text, err := r.convert(ctx, k, data, p.parameters["charset"])
	if k == textKind {
		text = unwrap(text, p)
	}
	isBody := name == "" && !isAttached && (k == textKind || k == htmlKind)
	switch {
	case isBody && err == nil:
		return content{bodies: []string{text}}, nil
	case isBody && errors.Is(err, errEmpty):
		return content{}, nil
	case isBody && !errors.Is(err, errUnknownKind):
		return content{}, err
	case err != nil:
		text = fmt.Sprintf("(This attachment %v.)\n", err)
	}
	return content{attachments: []string{fmt.Sprintf("\fAttachment: %s\n\n%s", cmp.Or(name, decodeHeader(p.mediaType)), text)}}, nil
}

func kindByMediaType(mediaType string) kind {
	switch {
	case mediaType == "text/html" || mediaType == "application/xhtml+xml":
		return htmlKind
	case mediaType == "message/rfc822" || mediaType == "message/global":
		return emailKind
	case mediaType == "application/pdf":
		return pdfKind
	case strings.HasPrefix(mediaType, "image/"):
		return imageKind
	case strings.HasPrefix(mediaType, "text/"):
		return textKind
	default:
		return unknownKind
	}
}

// unwrap joins the lines that were broken only for sending, since a break may fall within a word.
func unwrap(text string, p part) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	switch {
	case p.mediaType == "text/calendar":
		text = strings.NewReplacer("\n ", "", "\n\t", "").Replace(text)
	case strings.EqualFold(p.parameters["format"], "flowed") && strings.EqualFold(p.parameters["delsp"], "yes"):
		text = strings.ReplaceAll(text, " \n", "")
	}
	return strings.TrimRight(text, "\n") + "\n"
}

// distinctVersions keeps the last version of a body, which is the richest, and any other with words
// of its own. Keeping all would show each row twice, but senders do let their versions differ.
func distinctVersions(versions []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, version := range slices.Backward(versions) {
		before := len(seen)
		for field := range strings.FieldsSeq(version) {
			if strings.Contains(field, "://") || strings.Contains(field, "mailto:") || strings.Contains(field, "cid:") {
				continue // plain text spells out the links
			}
			for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				seen[strings.ToLower(word)] = true
			}
		}
		if len(seen) > before {
			kept = append(kept, version)
		}
	}
	return kept
}
