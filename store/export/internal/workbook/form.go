package workbook

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// This file has what a sheet needs if a person is to fill it in.

// Column says how a column of a form looks. Its zero value is as in any other sheet.
type Column struct {
	Title string
	// Width, if not 0, is in characters.
	Width int
	// IsText keeps as text whatever is typed into its empty cells.
	IsText bool
	// IsCode gives every character one width.
	IsCode, IsHidden bool
	// Options are offered in a list at each cell. Anything else may still be typed.
	Options []string
}

// NewForm is NewSheet for a sheet whose cells are to be edited, and whose first columns stay in view.
func NewForm(name string, columns []Column, frozen int) (*Sheet, error) {
	var header []string
	for _, column := range columns {
		header = append(header, column.Title)
	}
	s, err := NewSheet(name, header)
	if err != nil {
		return nil, err
	}
	s.columns, s.frozen, s.isForm = columns, frozen, true
	return s, nil
}

// Hide keeps the sheet off the tabs.
func (s *Sheet) Hide() { s.isHidden = true }

// Mark colours the next cell.
func (s *Sheet) Mark() { s.isMarked = true }

// inForm returns the style that stands for another in a form. There, a format must not hide the digits that someone types.
func (c *Column) inForm(look style) style {
	switch {
	case c.IsHidden:
		return look
	case c.IsCode:
		return code
	case look == quoted:
		return typed
	case look == whole:
		return plain
	case look > whole:
		return cents
	}
	return look
}

// linesFor guesses how many lines a text takes when it is wrapped.
func (c *Column) linesFor(text string) (lines int) {
	if c.IsHidden {
		return 0
	}
	for line := range strings.SplitSeq(text, "\n") {
		lines += 1 + (utf8.RuneCountInString(line)-1)/(cmp.Or(c.Width, widest)+margin)
	}
	return lines
}

// height returns a row's attribute, since not every program fits a row to its text when it opens a file.
func height(lines int) string {
	const pointsInLine, highest = 15, 409
	if lines <= 1 {
		return ""
	}
	return fmt.Sprintf(` ht="%d"`, min(lines*pointsInLine, highest))
}

func (c *Column) emptyStyle() style {
	if c.IsText {
		return typed
	}
	return plain
}

// validations returns the lists of options, for every row that there is or may be added.
func (s *Sheet) validations() string {
	const longest = 255 // Excel calls a workbook damaged if a list is longer
	var lists strings.Builder
	for i, column := range s.columns {
		list := strings.Join(column.Options, ",")
		if list == "" || len(list) > longest || strings.ContainsAny(strings.Join(column.Options, ""), ",\"\n") {
			continue
		}
		fmt.Fprintf(&lists, `<dataValidation type="list" allowBlank="1" sqref="%s2:%[1]s%d"><formula1>"%s"</formula1></dataValidation>`,
			s.letters[i], MaxRows, appendText(nil, list))
	}
	if lists.Len() == 0 {
		return ""
	}
	return "<dataValidations>" + lists.String() + "</dataValidations>"
}
