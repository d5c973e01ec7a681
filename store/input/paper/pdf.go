package paper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/sync/semaphore"
)

const (
	maxPages       = 2000
	maxPageLetters = 250_000
	// lineEndHyphen is what PDFium gives for a hyphen that ends a line.
	lineEndHyphen = 2
	// letterGap is the widest gap within a word, in sizes of its font. PDFium has put a space in most narrower ones.
	letterGap = 0.4
	// Lam and alef are drawn as one glyph, whose two letters PDFium may reverse with the rest of the line.
	arabicLam   = '\u0644'
	arabicAlefs = "\u0622\u0623\u0625\u0627"
)

var (
	errPages       = fmt.Errorf("is past the limit of %d pages", maxPages)
	errPageLetters = fmt.Errorf("is past the limit of %d characters on a page", maxPageLetters)
)

// pdfTurns lets one PDF be read on each core, however many goroutines ask, and so bounds the memory of all sandboxes.
var pdfTurns = semaphore.NewWeighted(int64(cap(idleSandboxes)))

// pdf starts the clock only once it has a sandbox, since the first may have to be compiled.
func (r *reading) pdf(ctx context.Context, data []byte) (string, error) {
	if err := pdfTurns.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer pdfTurns.Release(1)
	s, err := takeSandbox()
	if err != nil {
		return "", fmt.Errorf("cannot be read, because the PDF reader did not start: %w", err)
	}
	sound := true
	text, err := r.timed(ctx, func(ctx context.Context) (string, error) {
		stop := context.AfterFunc(ctx, s.interrupt)
		text, err := s.text(ctx, data)
		sound = stop() && err == nil && !s.memory.exhausted
		return text, pdfError(err, s.memory.exhausted)
	})
	if sound {
		s.release()
	} else {
		s.close()
	}
	if err == nil && isBlank(text) {
		return "", errScan
	}
	return text, err
}

// pdfError words what went wrong. Without memory PDFium may also go on, and leave text out.
func pdfError(err error, outOfMemory bool) error {
	switch {
	case outOfMemory:
		return errMemory
	case err == nil || errors.Is(err, errPages) || errors.Is(err, errPageLetters) || errors.Is(err, errTextSize):
		return err
	case errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity):
		return errEncrypted
	default:
		return errDamaged
	}
}

// text returns the pages of a PDF. After an error the sandbox is not used again, so nothing is closed.
func (s *sandbox) text(ctx context.Context, data []byte) (string, error) {
	opened, err := s.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return "", err
	}
	count, err := s.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", err
	}
	if count.PageCount > maxPages {
		return "", errPages
	}
	form, err := s.openForm(opened.Document)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for i := range count.PageCount {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}
		printed, err := s.printedWords(ctx, page)
		if err != nil {
			return "", err
		}
		filled, err := s.filledWords(ctx, page, form)
		if err != nil {
			return "", err
		}
		if i > 0 {
			text.WriteByte('\f')
		}
		if err := layOut(&text, append(printed, filled...)); err != nil {
			return "", err
		}
	}
	if err := s.closeForm(form); err != nil {
		return "", err
	}
	_, err = s.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
	return text.String(), err
}

// printedWords returns the words of a page's text layer.
func (s *sandbox) printedWords(ctx context.Context, page requests.Page) ([]word, error) {
	loaded, err := s.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	layer := loaded.TextPage
	letters, err := s.letters(layer)
	if err != nil {
		return nil, err
	}
	var words []word
	var current *word // nil between words
	for i, r := range letters {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			if current != nil {
				current.spaced = r != '\r' // PDFium also ends a line at a raised letter
			}
			current = nil
			continue
		}
		if isInsideWord(letters, i) { // asking for every box would take a fifth of the time
			current.letters = append(current.letters, r)
			continue
		}
		box, err := s.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: layer, Index: i})
		if err != nil {
			return nil, err
		}
		if current == nil || !isInsideWord(letters, i-1) && !current.goesOn(r, box.Rect) {
			w, err := s.wordAt(layer, i, box.Rect)
			if err != nil {
				return nil, err
			}
			words = append(words, w)
			current = &words[len(words)-1]
		}
		current.add(r, box.Rect)
	}
	_, err = s.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: layer})
	return words, errors.Join(err, ctx.Err())
}

// letters returns the characters of a text layer, each at PDFium's index for it.
func (s *sandbox) letters(layer references.FPDF_TEXTPAGE) ([]rune, error) {
	count, err := s.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: layer})
	if err != nil {
		return nil, err
	}
	if count.Count > maxPageLetters {
		return nil, errPageLetters
	}
	letters := make([]rune, max(count.Count, 0))
	for i := range letters {
		code, err := s.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: layer, Index: i})
		if err != nil {
			return nil, err
		}
		letters[i] = rune(code.Unicode)
		if letters[i] == lineEndHyphen || letters[i] == '\u00ad' { // a soft hyphen that is drawn is a hyphen
			letters[i] = '-'
		}
	}
	return letters, nil
}

// isInsideWord reports whether a small Latin letter follows a letter and precedes a small one, where no cell would end unmarked.
func isInsideWord(letters []rune, i int) bool {
	isSmall := func(r rune) bool { return 'a' <= r && r <= 'z' }
	return i > 0 && i+1 < len(letters) && isSmall(unicode.ToLower(letters[i-1])) && isSmall(letters[i]) && isSmall(letters[i+1])
}

// wordAt returns an empty word with the place, direction and size of a character.
func (s *sandbox) wordAt(layer references.FPDF_TEXTPAGE, index int, box structs.FPDF_FS_RECTF) (word, error) {
	matrix, err := s.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: layer, Index: index})
	if err != nil {
		return word{}, err
	}
	font, err := s.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: layer, Index: index})
	if err != nil {
		return word{}, err
	}
	m, size := matrix.Matrix, font.FontSize
	w := newWord(math.Atan2(float64(m.B)*size, float64(m.A)*size), float64(m.E), float64(m.F))
	w.size = math.Abs(size) * math.Hypot(float64(m.C), float64(m.D))
	// A font that draws its own letters may have any scale, so a size far from the box's is not believed.
	const farthest = 4
	if side := float64(max(box.Right-box.Left, box.Top-box.Bottom)); side > 0 && (w.size > side*farthest || w.size < side/farthest) {
		w.size = side
	}
	w.left, w.right = w.extent(box)
	return w, nil
}

// extent returns where a box starts and ends along the word's direction.
func (w *word) extent(box structs.FPDF_FS_RECTF) (left, right float64) {
	x1, x2 := float64(box.Left)*w.cos, float64(box.Right)*w.cos
	y1, y2 := float64(box.Bottom)*w.sin, float64(box.Top)*w.sin
	return min(x1, x2) + min(y1, y2), max(x1, x2) + max(y1, y2)
}

func (w *word) middleOf(box structs.FPDF_FS_RECTF) float64 {
	return w.depthOf(float64(box.Left+box.Right)/2, float64(box.Top+box.Bottom)/2)
}

// goesOn reports whether a character belongs to the word: beside it, on its line and written the same way.
func (w *word) goesOn(r rune, box structs.FPDF_FS_RECTF) bool {
	left, right := w.extent(box)
	gap, spread := letterGap*w.size, lineSpread*w.size
	if isDigit(r) && isDigit(w.letters[len(w.letters)-1]) { // raised cents, or a footnote's mark, are no part of a figure
		spread = leastRise * w.size
	}
	return left < w.right+gap && right > w.left-gap && math.Abs(w.middleOf(box)-w.middleOf(w.lastBox)) < spread &&
		(isRightToLeft(r) == isRightToLeft(w.letters[0]) || unicode.Is(unicode.Mn, r))
}

func (w *word) add(r rune, box structs.FPDF_FS_RECTF) {
	left, right := w.extent(box)
	w.left, w.right = min(w.left, left), max(w.right, right)
	last := len(w.letters) - 1
	sameGlyph := last >= 0 && box == w.lastBox
	switch {
	case sameGlyph && utf16.IsSurrogate(r) && utf16.IsSurrogate(w.letters[last]):
		w.letters[last] = utf16.DecodeRune(w.letters[last], r)
	case sameGlyph && r == arabicLam && strings.ContainsRune(arabicAlefs, w.letters[last]):
		w.letters = slices.Insert(w.letters, last, r)
	default:
		w.letters = append(w.letters, r)
	}
	w.lastBox = box
}
