package paper

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// noForm is the handle of a PDF that has no fields.
const noForm references.FPDF_FORMHANDLE = ""

// openForm lets PDFium read a form's fields. It asks for the callbacks of a viewer, and there is none.
func (s *sandbox) openForm(document references.FPDF_DOCUMENT) (references.FPDF_FORMHANDLE, error) {
	form, err := s.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: document})
	if err != nil || form.FormType == enums.FPDF_FORMTYPE_NONE {
		return noForm, err
	}
	opened, err := s.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: document,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err != nil {
		return noForm, err
	}
	return opened.FormHandle, nil
}

func (s *sandbox) closeForm(form references.FPDF_FORMHANDLE) error {
	if form == noForm {
		return nil
	}
	_, err := s.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: form})
	return err
}

// filledWords returns what was typed into a page's fields, or onto the page. The text layer has neither.
func (s *sandbox) filledWords(ctx context.Context, page requests.Page, form references.FPDF_FORMHANDLE) ([]word, error) {
	count, err := s.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil || count.Count == 0 {
		return nil, err
	}
	rotation, err := s.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: page})
	if err != nil {
		return nil, err
	}
	var words []word
	size := 0
	for i := 0; i < count.Count && ctx.Err() == nil; i++ {
		got, err := s.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // viewers too skip an entry that is no annotation
		}
		value := strings.ReplaceAll(s.shownValue(got.Annotation, form), "\r", "\n")
		size += len(value) + pieceCost*strings.Count(value, "\n")
		if size > maxTextSize { // any number of fields may show one value
			return nil, errTextSize
		}
		if box, err := s.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: got.Annotation}); err == nil {
			words = append(words, wordsInBox(value, box.Rect, float64(rotation.PageRotation)*math.Pi/2)...)
		}
		if _, err := s.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}); err != nil {
			return nil, err
		}
	}
	return words, ctx.Err()
}

// shownValue returns the text that an annotation shows, if any.
func (s *sandbox) shownValue(annotation references.FPDF_ANNOTATION, form references.FPDF_FORMHANDLE) string {
	flags, flagsErr := s.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: annotation})
	subtype, subtypeErr := s.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
	if errors.Join(flagsErr, subtypeErr) != nil || flags.Flags&enums.FPDF_ANNOT_FLAG_HIDDEN != 0 {
		return ""
	}
	switch subtype.Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		return s.fieldValue(annotation, form)
	case enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		return s.entry(annotation, "Contents")
	default:
		return ""
	}
}

func (s *sandbox) fieldValue(annotation references.FPDF_ANNOTATION, form references.FPDF_FORMHANDLE) string {
	if state := s.entry(annotation, "AS"); state != "" { // only check boxes and radio buttons have states
		return checkBox(state != "Off")
	}
	value, err := s.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: form, Annotation: annotation})
	if err != nil || value.FormFieldValue == "" {
		return s.entry(annotation, "V") // merging PDFs often leaves fields that no form lists
	}
	return value.FormFieldValue
}

// entry returns a text from an annotation's dictionary, or "".
func (s *sandbox) entry(annotation references.FPDF_ANNOTATION, key string) string {
	got, err := s.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key})
	if err != nil {
		return ""
	}
	return got.Value
}

func checkBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

// wordsInBox sets the lines of a value in its box, each as one word, much as a viewer would draw them.
func wordsInBox(value string, box structs.FPDF_FS_RECTF, angle float64) []word {
	const (
		size        = 10.0
		letterWidth = size / 2
		lineHeight  = size * 1.2
		oneLineBox  = size * 3 // a lower box centres its text
		belowMiddle = size * 0.3
	)
	frame := newWord(angle, 0, 0)
	left, right := frame.extent(box)
	edge, otherEdge := frame.depthOf(float64(box.Left), float64(box.Top)), frame.depthOf(float64(box.Right), float64(box.Bottom))
	top, height := min(edge, otherEdge), math.Abs(edge-otherEdge)
	var words []word
	for line := range strings.Lines(value) {
		w := frame
		w.letters = []rune(strings.Join(strings.Fields(line), " "))
		w.size, w.spaced = size, true
		w.left, w.right = left, min(right, left+letterWidth*float64(len(w.letters)))
		w.baseline = top + min(height, oneLineBox)/2 + belowMiddle + lineHeight*float64(len(words))
		if len(w.letters) > 0 {
			words = append(words, w)
		}
	}
	return words
}
