package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/export/internal/grid"
	"github.com/seam/seam/store/internal/db"
)

// This file has what CSV, SQL and workbooks share: seam's own columns, the names of columns, and the types of cells.

const defaultTable = "records"

// ownPrefix starts the name of every column that is not part of the data.
const ownPrefix = "seam_"

// The names of own columns that a format places by itself.
const (
	recordColumn = ownPrefix + "record"
	idColumn     = ownPrefix + "id"
	othersColumn = ownPrefix + "columns"
)

// ownColumn is a column that says where a record came from.
type ownColumn struct {
	name   string
	types  schema.Types
	format string
	cell   func(*store.Record) grid.Cell
}

// provenance starts with the record's number and its id, which link a list's items to it.
var provenance = []ownColumn{
	{recordColumn, schema.Integer, "", func(r *store.Record) grid.Cell { return numberCell(r.Number) }},
	{idColumn, schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.ID) }},
	{ownPrefix + "batch", schema.Integer, "", func(r *store.Record) grid.Cell { return numberCell(r.Batch) }},
	{ownPrefix + "model", schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.Model) }},
	{ownPrefix + "verdict", schema.String, "", func(r *store.Record) grid.Cell { return textCell(string(r.Result.Verdict)) }},
	{ownPrefix + "rules", schema.Array, "", func(r *store.Record) grid.Cell {
		return grid.Cell{Kind: tree.Array, Text: string(appendRules(make([]byte, 0, 64), r))}
	}},
	{ownPrefix + "edited", schema.Boolean, "", func(r *store.Record) grid.Cell {
		return grid.Cell{Kind: tree.Bool, Text: strconv.FormatBool(r.Edit != nil)}
	}},
	{ownPrefix + "approved_by", schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.DecidedBy) }},
	{ownPrefix + "approved_at", schema.String, dateTimeFormat, func(r *store.Record) grid.Cell {
		return textCell(r.DecidedAt.UTC().Format(time.RFC3339))
	}},
	{ownPrefix + "note", schema.String, "", func(r *store.Record) grid.Cell { return textCell(r.Note) }},
	{ownPrefix + "overruled", schema.Array, "", func(r *store.Record) grid.Cell {
		if len(r.Overruled) == 0 {
			return grid.Cell{}
		}
		return grid.Cell{Kind: tree.Array, Text: string(db.EncodeJSON(r.Overruled))}
	}},
}

func numberCell(number int) grid.Cell {
	return grid.Cell{Kind: tree.Number, Text: strconv.Itoa(number)}
}

// textCell is null for no text.
func textCell(text string) grid.Cell {
	if text == "" {
		return grid.Cell{}
	}
	return grid.Cell{Kind: tree.String, Text: text}
}

// itemColumns returns the names of the columns that count the items of lists, the outermost first.
func itemColumns(depth int) (names []string) {
	for level := 1; level <= depth; level++ {
		names = append(names, ownPrefix+"item")
		if level > 1 {
			names[level-1] += "_" + strconv.Itoa(level)
		}
	}
	return names
}

var escapeKey = strings.NewReplacer(`\`, `\\`, ".", `\.`)

// dottedNames names cells for a header. Each name is the path from root, after prefix if there is one.
func dottedNames(root *grid.Column, cells []*grid.Column, prefix string) (names []string) {
	for _, column := range cells {
		var steps []string
		if prefix != "" {
			steps = append(steps, prefix)
		}
		for _, key := range column.Keys[len(root.Keys):] {
			steps = append(steps, escapeKey.Replace(key))
		}
		name := strings.Join(steps, ".")
		if len(steps) == 0 {
			name = "value"
		}
		if prefix == "" && strings.HasPrefix(name, ownPrefix) {
			name = `\` + name
		}
		for slices.Contains(names, name) {
			name = `\` + name
		}
		names = append(names, name)
	}
	return names
}

// distinctName returns name as fit makes it, with a number after it if it is taken in any letter case.
func distinctName(taken map[string]bool, name string, fit func(name, suffix string) string) string {
	distinct := fit(name, "")
	for n := 2; taken[strings.ToLower(distinct)]; n++ {
		distinct = fit(name, fmt.Sprintf("_%d", n))
	}
	taken[strings.ToLower(distinct)] = true
	return distinct
}

// The formats of JSON Schema that a table has types for.
const (
	dateFormat     = "date"
	dateTimeFormat = "date-time"
)

// parseTime reads a string that has one of those formats.
func parseTime(format, text string) (_ time.Time, ok bool) {
	if format == dateTimeFormat {
		text = strings.ToUpper(text)
	} else {
		text += "T00:00:00Z" // package time has a quick path for this layout alone
	}
	parsed, err := time.Parse(time.RFC3339, text)
	return parsed, err == nil
}

// floatDigits is how many digits a 64-bit float always keeps.
const floatDigits = 15

func hasExponent(number string) bool {
	return strings.IndexByte(number, 'e') >= 0 || strings.IndexByte(number, 'E') >= 0
}

// fitsDouble reports whether a JSON number comes back from a 64-bit float with every digit.
func fitsDouble(number string) bool {
	const mostExponent = 290
	if len(number) <= floatDigits && !hasExponent(number) {
		return true
	}
	digits, exponent, isScaled := strings.Cut(strings.ToLower(number), "e")
	power, err := strconv.Atoi(exponent)
	if isScaled && err != nil || max(power, -power) > mostExponent-len(digits) {
		return false
	}
	return len(strings.Trim(strings.Replace(digits, ".", "", 1), "-0")) <= floatDigits
}
