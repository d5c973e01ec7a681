package document

import (
	"unicode"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Form returns how text with digits is laid out, with 9 for each run of digits and a for each run of
// letters: "#9" for "#30010", and "9-9-9" for a day. It is "" for other values, whose forms do not matter.
func Form(value *tree.Node) string {
	var form []rune
	hasDigits := false
	for _, r := range value.Text {
		if unicode.IsDigit(r) {
			r, hasDigits = '9', true
		} else if unicode.IsLetter(r) {
			r = 'a'
		}
		if len(form) == 0 || form[len(form)-1] != r {
			form = append(form, r)
		}
	}
	if value.Kind != tree.String || !hasDigits {
		return ""
	}
	return string(form)
}

// Forms counts the forms of each field's values in some answers.
type Forms map[[2]string]int

// Add counts those of one more answer.
func (f Forms) Add(a *agree.Answer) {
	eachValue(a, func(path string, value *tree.Node, _ *schema.Shape) { f[[2]string{tree.Fold(path), Form(value)}]++ })
}

// Usual returns how many values of the field at a pointer have the form of this one.
func (f Forms) Usual(pointer string, value *tree.Node) int {
	return f[[2]string{tree.Fold(pointer), Form(value)}]
}
