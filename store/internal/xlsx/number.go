package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// numberFormat is what a style says of a number's meaning. The rest of a format is only its look.
type numberFormat struct {
	isDate, isDuration bool
	// digits is the width to which zeros fill a code, as in the format 00000.
	digits int
}

const (
	lastDay     = 2958465
	millisInDay = 24 * 60 * 60 * 1000
)

// numberText writes a date as ISO 8601 does, a duration as 30:00:00, and any other number plainly.
func (w *Workbook) numberText(stored string, format numberFormat) string {
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case format.isDuration && math.Abs(number) <= lastDay:
		return durationText(number)
	case format.isDate && number >= 0 && number <= lastDay:
		return w.dateText(number)
	case strings.ContainsAny(stored, ".eE"):
		return strconv.FormatFloat(number, 'f', -1, 64)
	case number < 0:
		return stored
	}
	return strings.Repeat("0", max(0, format.digits-len(stored))) + stored // a long id keeps all its digits
}

func durationText(days float64) string {
	const millisInHour = millisInDay / 24
	millis, sign := int64(math.Round(math.Abs(days)*millisInDay)), ""
	if days < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%02d:%s", sign, millis/millisInHour, time.UnixMilli(millis).UTC().Format("04:05.999"))
}

func (w *Workbook) dateText(days float64) string {
	dayZero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		dayZero = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	millis := int64(math.Round(days * millisInDay))
	moment := time.UnixMilli(dayZero.UnixMilli() + millis).UTC()
	switch {
	case millis < millisInDay:
		return moment.Format("15:04:05.999")
	case millis%millisInDay == 0:
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02T15:04:05.999")
}

// readStyles finds the number format of each style.
func (w *Workbook) readStyles(name string) error {
	if name == "" {
		return nil
	}
	type stored struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []stored `xml:"numFmts>numFmt"`
		Cells  []stored `xml:"cellXfs>xf"`
	}
	err := w.decode(name, &styles)
	custom := map[int]string{}
	for _, f := range styles.Custom {
		custom[f.ID] = f.Code
	}
	const builtInDuration = 46
	elapsed := regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
	for _, style := range styles.Cells {
		code, isCustom := custom[style.ID]
		builtIn := slices.ContainsFunc([][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}}, func(ids [2]int) bool {
			return ids[0] <= style.ID && style.ID <= ids[1]
		})
		format := numberFormat{
			isDate:     showsDate(code) || !isCustom && builtIn,
			isDuration: elapsed.MatchString(code) || !isCustom && style.ID == builtInDuration,
		}
		if strings.Trim(code, "0") == "" {
			format.digits = len(code)
		}
		w.formats = append(w.formats, format)
	}
	return err
}

// showsDate reports whether a number format has a part of a date, outside its quotes, brackets and escapes.
func showsDate(code string) bool {
	closers := map[byte]string{'"': `"`, '[': "]"}
	for code = strings.ToLower(code); code != ""; {
		c := code[0]
		code = code[1:]
		switch {
		case closers[c] != "":
			_, code, _ = strings.Cut(code, closers[c])
		case c == '\\' || c == '_' || c == '*':
			code = code[min(1, len(code)):]
		case strings.IndexByte("ymdhs", c) >= 0:
			return true
		}
	}
	return false
}
