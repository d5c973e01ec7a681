package paper

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

// multipart takes its boundary from the length of what it holds, so that it can hold another.
func multipart(subtype string, parts ...string) string {
	boundary := fmt.Sprint("=_", len(strings.Join(parts, "")))
	return fmt.Sprintf("Content-Type: multipart/%s;\n boundary=\"%s\"\n\npreamble\n--%[2]s\n%s\n--%[2]s--\nepilogue",
		subtype, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

func attached(name, content string) string {
	return "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=" + name +
		"\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(content))
}

const (
	plainPart = "Content-Type: text/plain\n\n"
	htmlPart  = "Content-Type: text/html\n\n"
)

var emailSamples = []sample{
	{"headers", "From ann Mon May 4\r\nReceived: by x\r\nSubject: =?koi8-r?B?6dTPx88=?=\r\n =?utf-8?Q?_5_=E2=82=AC?=\r\nFrom: Ren\xe9 <r@a.example>\r\n\r\nHello\r\n",
		"From: René <r@a.example>\nSubject: Итого 5 €\n\nHello\n"},
	{"no empty line", "Subject: a\nDear Ann: hello", "Subject: a\nDear Ann: hello"},
	{"quoted-printable", "Content-Type: text/plain; charset=iso-8859-2\nContent-Transfer-Encoding: Quoted-Printable\n\n12= \n34 z=B3 a=b", "1234 zł a=b\n"},
	{"a long line", "Content-Transfer-Encoding: quoted-printable\n\n" + strings.Repeat("=41", 5000), strings.Repeat("A", 5000) + "\n"},
	{"not base64", "Content-Transfer-Encoding: base64\n\nSum: 5", "Sum: 5\n"},
	{"base64 with a footer", "Content-Transfer-Encoding: base64\n\nYWJj\n-- the list", "abc\n"},
	{"unknown charset", "Content-Type: text/plain; charset=x-none\n\nCaf\xe9", "Café\n"},
	{"ISO-2022-JP", "Content-Type: text/plain; charset=ISO-2022-JP\n\n\x1b$B9g7W\x1b(B", "合計\n"},
	{"flowed", "Content-Type: text/plain; format=flowed; delsp=yes\n\nINV-12 \n34 is  \ndue", "INV-1234 is due\n"},
	{"calendar", "Content-Type: text/calendar\n\nUID:12\r\n 34", "UID:1234\n"},
	{"versions alike", multipart("alternative", plainPart+"*Total*\n5 <https://a.example/pay>", htmlPart+"<td>Total<td>5"), "Total  5\n"},
	{"versions that differ", multipart("alternative", plainPart+"Total 6", htmlPart+"Total 5"), "Total 5\n\nTotal 6\n"},
	{"unquoted boundary, never closed", "Content-Type: multipart/mixed; boundary==_a/b\n\n--=_a/b\n\none\n--=_a/b \n\ntwo", "one\n\ntwo\n"},
	{"boundary that is not there", "Content-Type: multipart/mixed; boundary=a\n\nTotal 5", "a.eml is damaged"},
	{"attachments", multipart("mixed",
		attached("locked.pdf", encryptedPDF),
		plainPart+"See these.",
		"Content-Type: image/png\nContent-ID: <logo>\n\n"+pngHeader,
		attached(`"=?utf-8?Q?M=C3=A4rz?="`, pdfFile{pages: []string{at(50, 700, "one"), at(50, 700, "two")}}.String()),
		attached("scan.png", pngHeader),
		"Content-Type: message/rfc822\n\nSubject: Fwd\n"+multipart("mixed", plainPart+"Inner", attached(`"a b.docx"`, docxOf(paragraph("Word"))))),
		"See these.\n" +
			"\fAttachment: locked.pdf\n\n(This attachment is encrypted; save a copy that opens without a password or a key.)\n" +
			"\fAttachment: März\n\none\n\ftwo\n" +
			"\fAttachment: scan.png\n\n(This attachment is an image, with no text.)\n" +
			"\fAttachment: message/rfc822\n\nSubject: Fwd\n\nInner\n" +
			"\fAttachment: a b.docx\n\nWord\n"},
	{"encrypted", multipart("encrypted", plainPart+"Version: 1"), "a.eml is encrypted; save a copy that opens without a password or a key"},
}

func TestEmail(t *testing.T) { checkSamples(t, "a.eml", emailSamples) }

func FuzzEmail(f *testing.F) { fuzzReader(f, emailKind, emailSamples) }

func TestEmail_Limits(t *testing.T) {
	deep := plainPart + "Total"
	for range 2 * maxPartDepth {
		deep = multipart("mixed", deep)
	}
	const forwarded = "Content-Type: message/rfc822\n\n"
	checkSamples(t, "a.eml", []sample{
		{"parts", multipart("mixed", make([]string, maxParts+1)...), "a.eml is past the limit of 1000 parts in an email"},
		{"depth", deep, "a.eml is past the limit of 20 parts within one another"},
		{"forwarded", strings.Repeat(forwarded, 1000), strings.Repeat("\fAttachment: message/rfc822\n\n", maxPartDepth) + "(This attachment is past the limit of 20 parts within one another.)\n"},
	})
}

func TestEmail_DecodedSize(t *testing.T) {
	r := reading{timeLimit: maxTime, decodedSize: maxDecodedSize - len("Total")}
	if _, err := r.email(t.Context(), []byte(multipart("mixed", plainPart+"Total", plainPart+"more"))); !errors.Is(err, errDecodedSize) {
		t.Errorf("got %v", err)
	}
}

func TestEmail_SlowAttachments(t *testing.T) {
	slow := attached("slow.pdf", slowPDF)
	r := reading{timeLimit: 20 * time.Millisecond}
	text, err := r.convert(t.Context(), emailKind, []byte(multipart("mixed", slow, slow, slow, attached("a.txt", "Total"))), "")
	if strings.Count(text, "past the limit of 20ms") != 3 || !strings.HasSuffix(text, "Total\n") {
		t.Errorf("got %q, %v", text, err)
	}
}
