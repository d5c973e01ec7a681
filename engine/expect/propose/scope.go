package propose

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// The bounds on the search for sums. It tries every way to add up to mostAddends of mostColumns.
const (
	mostRows    = 400
	mostColumns = 12
	mostFactors = 5
)

// scope is a table to find sums in: a row for each record, or for each item of one list.
type scope struct {
	// path is that of a row, such as "" or "/lines/*".
	path string
	rows []scopeRow
	// numbers are fields of a row. totals are worked out from its lists.
	numbers, totals []*column
	dates           []*fieldSample
}

// scopeRow is a record, or one of its items.
type scopeRow struct {
	record int
	node   *tree.Node
}

// column is a number for each row, or NaN where there is none. Floats only find candidates: each
// is then tested as an expression, on exact decimals.
type column struct {
	// text reads it in an expression.
	text   string
	name   string
	fields []*fieldSample
	values []float64
	filled int
}

func (s *study) scopes() (scopes []*scope) {
	paths := []string{""}
	for _, f := range s.fields {
		if path := scopeOf(f.Path); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		sc := &scope{path: path}
		// Rows are spread over the sample, whose order may be by kind of document.
		for i := 0; i < len(s.Records) && len(sc.rows) < 4*mostRows; i += 1 + len(s.Records)/mostRows {
			if s.lacksAnAmount(i) {
				continue
			}
			for node := range tree.Path(path).Values(s.Records[i].Value) {
				sc.rows = append(sc.rows, scopeRow{i, node})
			}
		}
		s.addColumns(sc)
		scopes = append(scopes, sc)
	}
	return scopes
}

// lacksAnAmount reports whether a record's source lacks an amount that is usually there. Such a record
// is likely false, and a small slip in it would pass for rounding.
func (s *study) lacksAnAmount(record int) bool {
	const usually = 0.8
	return slices.ContainsFunc(s.fields, func(f *fieldSample) bool {
		m := f.misses[record]
		return m != nil && f.InSource.Fraction() >= usually && source.FormOf(m.value) == source.Amount && strings.Trim(m.value.Text, "0.") != ""
	})
}

// scopeOf returns the path of the innermost list item that holds or is path, or "".
func scopeOf(path string) string { return string(tree.Path(path).Item()) }

func listOf(scope string) string { return strings.TrimSuffix(scope, "/*") }

func (s *study) addColumns(sc *scope) {
	factors := map[string][]*fieldSample{}
	var lists []string
	for _, f := range s.fields {
		own := scopeOf(f.Path)
		isNumber := f.isMostly(f.forms[source.Amount])
		switch {
		case own == sc.path && f.isMostly(f.forms[source.Date]):
			sc.dates = append(sc.dates, f)
		case own == sc.path && isNumber:
			sc.numbers = append(sc.numbers, sc.column(access(f.Path), f.key, []*fieldSample{f}, func(n *tree.Node) float64 { return numberAt(n, f.Path[len(own):]) }))
		case own != "" && isNumber && scopeOf(listOf(own)) == sc.path && len(factors[own]) < mostFactors:
			factors[own] = append(factors[own], f)
			if len(factors[own]) == 1 {
				lists = append(lists, own)
			}
		}
	}
	for _, items := range lists {
		for i, f := range factors[items] {
			sc.addTotal(items, f)
			for _, other := range factors[items][i+1:] {
				sc.addTotal(items, f, other)
			}
		}
	}
	// Where each line has its amount, that is summed in place of the quantity times the price.
	all := slices.Clone(sc.totals)
	sc.totals = slices.DeleteFunc(sc.totals, func(product *column) bool {
		return len(product.fields) > 1 && slices.ContainsFunc(all, func(single *column) bool {
			same := equation{result: single, base: product}
			return len(single.fields) == 1 && !slices.Contains(product.fields, single.fields[0]) && single.filled >= product.filled && same.fit()
		})
	})
	sc.numbers, sc.totals = fullest(sc.numbers), fullest(sc.totals)
	sc.dates = sc.dates[:min(len(sc.dates), mostColumns)]
}

// fullest keeps the columns that most rows have, in their order.
func fullest(columns []*column) []*column {
	ranked := slices.Clone(columns)
	slices.SortStableFunc(ranked, func(a, b *column) int { return b.filled - a.filled })
	return slices.DeleteFunc(columns, func(c *column) bool { return c.filled == 0 || slices.Index(ranked, c) >= mostColumns })
}

func (sc *scope) column(text, name string, fields []*fieldSample, read func(*tree.Node) float64) *column {
	c := &column{text: text, name: name, fields: fields, values: make([]float64, len(sc.rows))}
	for i, r := range sc.rows {
		c.values[i] = read(r.node)
		if !math.IsNaN(c.values[i]) {
			c.filled++
		}
	}
	return c
}

// addTotal adds the sum over a list of one field, or of the product of two.
func (sc *scope) addTotal(items string, factors ...*fieldSample) {
	list := listOf(items)
	texts := make([]string, len(factors))
	for i, f := range factors {
		texts[i] = access(f.Path)
	}
	text := "sum(" + access(list) + ", " + strings.Join(texts, " * ") + ")"
	sc.totals = append(sc.totals, sc.column(text, tree.Path(list).LastKey(), factors, func(n *tree.Node) (sum float64) {
		n = n.At(list[len(sc.path):])
		if n == nil || n.Kind != tree.Array {
			return math.NaN()
		}
		for i := range n.Children {
			product := 1.0
			for _, f := range factors {
				product *= numberAt(&n.Children[i], f.Path[len(items):])
			}
			sum += product
		}
		return sum
	}))
}

func numberAt(n *tree.Node, pointer string) float64 {
	n = n.At(pointer)
	if n != nil {
		if value, err := strconv.ParseFloat(n.Text, 64); err == nil && !math.IsInf(value, 0) {
			return value
		}
	}
	return math.NaN()
}

// access returns the expression that reads a path, from within its scope.
func access(path string) string {
	own := scopeOf(path)
	text := "$env"
	if own != "" {
		text = "#"
	}
	for _, step := range tree.Path(path[len(own):]).Steps() {
		switch {
		case !isName(step):
			text += "[" + strconv.Quote(step) + "]"
		case text == "$env":
			text = step
		default:
			text = strings.TrimPrefix(text+"."+step, "#")
			if strings.HasPrefix(text, "[") {
				text = "#" + text
			}
		}
	}
	return text
}

func isName(key string) bool {
	switch key {
	case "", "in", "not", "and", "or", "matches", "contains", "startsWith", "endsWith", "let", "if", "else", "true", "false", "nil", "null":
		return false
	}
	for i, r := range key {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return true
}

// wrap returns an expression about one row as one about the record.
func (sc *scope) wrap(text string) string {
	for path := sc.path; path != ""; path = scopeOf(listOf(path)) {
		text = "all(" + access(listOf(path)) + ", " + text + ")"
	}
	return text
}
