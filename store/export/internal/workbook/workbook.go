// Package workbook writes an .xlsx file in constant memory. It imports safefile, for its spools.
//
// It is written out here because excelize's stream writer cuts long text without an error, gives
// each sheet the size A1, and keeps large sheets in named temporary files that a kill leaves behind.
package workbook

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
)

// signature is the comment of the archive. A program that saves the workbook again drops it.
const signature = "Written by seam"

// IsOwn reports whether the file at path is a workbook just as Write left it.
func IsOwn(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	return archive.Comment == signature
}

const (
	officeSchemas = "http://schemas.openxmlformats.org/"
	mainSchema    = officeSchemas + "spreadsheetml/2006/main"
	linkSchema    = officeSchemas + "officeDocument/2006/relationships"
	sheetTypes    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// Write writes a workbook of sheets.
func Write(ctx context.Context, w io.Writer, sheets []*Sheet) error {
	var types, list, links, filters strings.Builder
	for i, sheet := range sheets {
		fmt.Fprintf(&types, `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%sworksheet+xml"/>`, i+1, sheetTypes)
		state := "visible"
		if sheet.isHidden {
			state = "hidden"
		}
		fmt.Fprintf(&list, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d" state="%s"/>`, appendText(nil, sheet.name), i+1, state)
		links.WriteString(link(i+1, "worksheet", fmt.Sprintf("worksheets/sheet%d.xml", i+1)))
		fmt.Fprintf(&filters, `<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">'%s'!$A$1:$%s$%d</definedName>`,
			i, appendText(nil, strings.ReplaceAll(sheet.name, "'", "''")), sheet.letters[len(sheet.letters)-1], sheet.rows)
	}
	parts := [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + officeSchemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + sheetTypes + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + sheetTypes + `styles+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", linkList(link(1, "officeDocument", "xl/workbook.xml"))},
		{"xl/workbook.xml", `<workbook xmlns="` + mainSchema + `" xmlns:r="` + linkSchema + `"><bookViews><workbookView/></bookViews>` +
			`<sheets>` + list.String() + `</sheets><definedNames>` + filters.String() + `</definedNames></workbook>`},
		{"xl/_rels/workbook.xml.rels", linkList(links.String() + link(len(sheets)+1, "styles", "styles.xml"))},
		{"xl/styles.xml", styleSheet()},
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, part := range parts {
		if err := addPart(ctx, archive, part[0], strings.NewReader(part[1])); err != nil {
			return err
		}
	}
	for i, sheet := range sheets {
		content, err := sheet.content()
		if err == nil {
			err = addPart(ctx, archive, fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), content)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(archive.SetComment(signature), archive.Close())
}

func addPart(ctx context.Context, archive *zip.Writer, name string, content io.Reader) error {
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	content = io.MultiReader(strings.NewReader(xml.Header), content)
	const bytesAtOnce = 4 << 20
	for err == nil {
		_, err = io.CopyN(part, content, bytesAtOnce)
		if err == io.EOF { //nolint:errorlint // CopyN gives it unwrapped
			return nil
		}
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

func link(id int, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, id, linkSchema, kind, target)
}

func linkList(links string) string {
	return `<Relationships xmlns="` + officeSchemas + `package/2006/relationships">` + links + `</Relationships>`
}

// style is an index into the styleSheet's cell formats.
type style int

const (
	plain style = iota
	heading
	// rightHeading stands over numbers, clear of the filter's button.
	rightHeading
	// quoted is for text that must not become a formula or a number when its cell is edited.
	quoted
	multiline
	// typed and code are for a form's text. What is typed over them stays text as well.
	typed
	code
	boolean
	date
	dateTime
	// cents shows two decimal places, or more if there are more.
	cents
	// whole is followed by a style for each count of decimal places.
	whole
	mostPlaces = 15
	// marked is added to any of those, for the same with a colour.
	marked = whole + mostPlaces + 1
)

func styleSheet() string {
	codes := []string{`&quot;TRUE&quot;;&quot;TRUE&quot;;&quot;FALSE&quot;`, `yyyy\-mm\-dd`, `yyyy\-mm\-dd\ hh:mm:ss\ &quot;UTC&quot;`, "0.00##########", "0"}
	for places := 1; places <= mostPlaces; places++ {
		codes = append(codes, "0."+strings.Repeat("0", places))
	}
	const firstCustom, textFormat, yellow = 164, 49, 2
	var formats, cells strings.Builder
	for i, code := range codes {
		fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustom+i, code)
	}
	for _, fill := range []int{0, yellow} {
		add := func(format, font, quote int, alignment string) {
			fmt.Fprintf(&cells, `<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="0" xfId="0" quotePrefix="%d" `+
				`applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1"><alignment vertical="top" %s/></xf>`, format, font, fill, quote, alignment)
		}
		const left, wraps = `horizontal="left" indent="1"`, ` wrapText="1"`
		add(0, 0, 0, "")
		add(0, 1, 1, left)
		add(0, 1, 1, `horizontal="right" indent="2"`)
		add(0, 0, 1, left)
		add(0, 0, 1, left+wraps)
		add(textFormat, 0, 0, left+wraps)
		add(textFormat, 2, 0, left+wraps)
		for i := range codes {
			add(firstCustom+i, 0, 0, "")
		}
	}
	const font = `<sz val="11"/><name val="Calibri"/></font>`
	return fmt.Sprintf(`<styleSheet xmlns="%s"><numFmts count="%d">%s</numFmts>`, mainSchema, len(codes), &formats) +
		`<fonts count="3"><font>` + font + `<font><b/>` + font + `<font><sz val="10"/><name val="Courier New"/></font></fonts>` +
		`<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
		`<fill><patternFill patternType="solid"><fgColor rgb="FFFFE699"/></patternFill></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		fmt.Sprintf(`<cellXfs count="%d">%s</cellXfs>`, 2*marked, &cells) +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}
