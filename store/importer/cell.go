package importer

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/handout"
)

// keptDigits is how many of a number's digits a spreadsheet keeps.
const keptDigits = 15

func textOf(value *tree.Node) string {
	if value.IsContainer() {
		return string(value.JSON())
	}
	return value.Text
}

// shows reports whether the cell has the text that it was given for a value, which may be nil.
func (c cell) shows(old *tree.Node) bool {
	switch text := handout.Visible(c.text); {
	case old == nil:
		return text == ""
	case old.IsContainer(): // it may be spread over other cells, and leave this one empty
		now := store.Tree([]byte(c.text))
		return text == "" || now != nil && tree.Equal(now, old) || text == handout.Visible(handout.Shown(textOf(old)))
	default:
		return text == handout.Visible(handout.Shown(old.Text))
	}
}

// respells reports whether the cell has a value in another form, which a spreadsheet may have given it.
func (c cell) respells(old *tree.Node, shape *schema.Shape) bool {
	spelled := slices.Concat(source.Amounts(c.text), source.Days(c.text))
	switch {
	case old.Kind == tree.Bool:
		truth, err := strconv.ParseBool(c.text)
		return err == nil && strconv.FormatBool(truth) == old.Text
	case old.Kind == tree.Number && c.isTyped:
		return rounded(c.text) == rounded(old.Text) || c.text == dayOf(old.Text)
	case old.Kind == tree.Number:
		return slices.ContainsFunc(spelled, func(number string) bool { return source.PlainNumber(number) == source.PlainNumber(old.Text) })
	case old.Kind != tree.String:
		return false
	case c.isTyped:
		// The text was 007, a long code, an amount, a date or a truth value. A date that loses its format is a count of days.
		readings := slices.Concat([]string{strings.ToLower(old.Text)}, source.Amounts(old.Text), source.Days(old.Text))
		return dayOf(c.text) == old.Text || slices.ContainsFunc(readings, func(reading string) bool { return rounded(reading) == rounded(c.text) })
	}
	return shape.Format() == "date" && slices.Contains(spelled, old.Text)
}

// rounded returns a number as far as a spreadsheet keeps it, and any other text as it is.
func rounded(text string) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return text
	}
	if number == 0 {
		return "0" // and not -0
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', keptDigits-1, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// dayOf returns the date that a spreadsheet shows for a whole number, and any other text as it is.
func dayOf(text string) string {
	days, err := strconv.Atoi(text)
	if err != nil {
		return text
	}
	return time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// value reads a cell that was edited, in a field that had a value or nil. Text that the field cannot take is left for the engine to read.
func (c cell) value(old *tree.Node, shape *schema.Shape) (tree.Node, error) {
	text, takesText := strings.TrimSpace(c.text), shape.Types()&schema.String != 0
	wasText, wasOther := old != nil && old.Kind == tree.String, old != nil && old.Kind != tree.String && old.Kind != tree.Null
	_, notNumber := strconv.ParseFloat(text, 64)
	isNumber := c.isTyped && notNumber == nil
	if isNumber && len(strings.TrimLeft(text, "-0")) > keptDigits && !strings.Contains(text, ".") {
		return tree.Node{}, store.Refused("a spreadsheet keeps only 15 digits of a number; type it again after an apostrophe")
	}
	literal := text
	if isNumber {
		literal = rounded(text) // a formula leaves noise in the last digits
	}
	if parsed := store.Tree([]byte(literal)); parsed != nil && parsed.Kind != tree.String {
		staysText := takesText && (wasText || shape.Types()&schema.TypeOf(parsed) == 0)
		if !staysText && (c.isTyped || parsed.IsContainer() || takesText && wasOther) {
			return *parsed, nil
		}
	}
	return tree.Node{Kind: tree.String, Text: text}, nil
}
