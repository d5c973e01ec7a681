package filter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Operator stands between a path and a value.
type Operator string

// The operators. Only a path takes any but Is.
const (
	Is      Operator = ":"
	AtLeast Operator = ">="
	AtMost  Operator = "<="
	Above   Operator = ">"
	Below   Operator = "<"
)

// operators has the longer ones first, as the scanner must try them.
var operators = []Operator{Is, AtLeast, AtMost, Above, Below}

// holds reports whether a value that compares so with the operand meets the operator.
func (o Operator) holds(order int) bool {
	switch {
	case order > 0:
		return o == Above || o == AtLeast
	case order < 0:
		return o == Below || o == AtMost
	}
	return o != Above && o != Below
}

// IsData reports whether the condition tests a record's value. Name is then a JSON Pointer.
func (c *Condition) IsData() bool { return strings.HasPrefix(c.Name, "/") }

// WhereData returns the filter for a value at a path.
func WhereData(path string, value *tree.Node) Filter {
	if value.Kind == tree.String {
		return term(QuotePath(path) + string(Is) + quote(value.Text))
	}
	return term(QuotePath(path) + string(Is) + QuoteValue(string(value.JSON())))
}

// WhereAny returns the filter for any value of a field, or any but null at a path.
func WhereAny(name string) Filter {
	if !isField(name) {
		name = QuotePath(name)
	}
	return term(name + string(Is) + "*")
}

// QuotePath spells a JSON Pointer so that a filter reads it back. The whole value is a lone slash.
func QuotePath(path string) string {
	path = cmp.Or(path, "/")
	if pathLength(path) < len(path) {
		return quote(path)
	}
	return path
}

func (c *Condition) path() tree.Path {
	if c.Name == "/" {
		return ""
	}
	return tree.Path(c.Name)
}

// operand is a pattern as each kind of value that it can be read as.
type operand struct {
	Pattern
	number   *big.Rat
	rounded  float64
	key      string
	isDay    bool
	moment   time.Time
	isAbsent bool
}

func operandOf(p Pattern) operand {
	o := operand{Pattern: p, isAbsent: p.Text == "null" && !p.quoted && !p.Prefix}
	if p.Prefix {
		return o
	}
	if parsed, err := engine.Parse(p.Text); err == nil && parsed.Kind == tree.Number {
		o.number, _ = new(big.Rat).SetString(parsed.Text)
		o.rounded, _ = strconv.ParseFloat(parsed.Text, 64)
		o.key = textKey(parsed.Text)
	}
	for _, layout := range []string{time.DateOnly, "2006-01"} {
		_, err := time.Parse(layout, p.Text)
		o.isDay = o.isDay || err == nil
	}
	o.moment, _ = time.Parse(time.RFC3339, p.Text)
	return o
}

func (o *operand) isDate() bool { return o.isDay || !o.moment.IsZero() }

// checkOperands finds the mistakes in a test of data that show without a schema.
func (c *Condition) checkOperands() error {
	if c.Operator == Is {
		return c.checkCommas()
	}
	if len(c.Values) > 1 {
		return c.Mistake("%s takes one value: write a number with no commas, as in %s%s1000.50", c.Operator, c.Name, c.Operator)
	}
	if o := operandOf(c.Values[0]); o.number == nil && !o.isDate() {
		return c.Mistake("%s compares with a number, or a date such as 2026-08-01, and %q is neither", c.Operator, o.Text)
	}
	return nil
}

// grouped matches a number with its thousands set apart.
var grouped = regexp.MustCompile(`^-?\d{1,3}(,\d{3})+(\.\d+)?$`)

// checkCommas refuses 1,500, which could be one number or either of two.
func (c *Condition) checkCommas() error {
	var texts []string
	for _, value := range c.Values {
		if value.quoted || value.Prefix {
			return nil
		}
		texts = append(texts, value.Text)
	}
	if !grouped.MatchString(strings.Join(texts, ",")) {
		return nil
	}
	return c.Mistake(`write %s for one number, or "%s" for any of them`, strings.Join(texts, ""), strings.Join(texts, `","`))
}

// CheckAgainst refuses a test of data that no value of a schema could meet: the schema has no such
// path, or another kind of value there. named is false if the schema leaves the path open.
func (c *Condition) CheckAgainst(root *schema.Shape) (named bool, err error) {
	shape, err := root.Lookup(c.path())
	if err != nil {
		return false, c.Mistake("%v", err)
	}
	named = shape != nil
	if shape.Types()&^schema.Null == schema.Array {
		shape = shape.Item(0)
	}
	for _, value := range c.Values {
		if err := c.checkKind(operandOf(value), shape); err != nil {
			return named, c.Mistake("%s %v", c.Name, err)
		}
	}
	return named, nil
}

func (c *Condition) checkKind(o operand, shape *schema.Shape) error {
	const numbers = schema.Number | schema.Integer
	types := shape.Types() &^ schema.Null
	// Quotes are the way to look for what a reject has there.
	if c.Operator == Is && (o.quoted || o.Prefix || o.isAbsent) {
		return nil
	}
	if !o.isDate() && types == schema.String && strings.HasPrefix(shape.Format(), "date") {
		return errors.New("holds dates: compare it with one such as 2026-08-01, or with a month such as 2026-08")
	}
	if c.Operator != Is {
		switch {
		case types&(numbers|schema.String) == 0:
			return errors.New("holds neither numbers nor dates; name a field inside it")
		case o.isDate() && types&schema.String == 0:
			return errors.New("holds numbers, not dates")
		}
		return nil
	}
	isMember := func(member tree.Node) bool { return member.Text == o.Text }
	isMiscased := func(member tree.Node) bool { return strings.EqualFold(member.Text, o.Text) }
	switch i := slices.IndexFunc(shape.Enum(), isMiscased); {
	case types&^numbers == 0 && o.number == nil:
		return errors.New("holds numbers, and " + o.Text + " is not one: write a range as two terms with >= and <=")
	case types == schema.Boolean && o.Text != "true" && o.Text != "false":
		return errors.New("is true or false")
	case i >= 0 && !slices.ContainsFunc(shape.Enum(), isMember):
		return errors.New("is never " + o.Text + "; did you mean " + shape.Enum()[i].Text + "?")
	}
	return nil
}

// DataTest is a condition on data, ready for many values.
type DataTest struct {
	path     tree.Path
	operator Operator
	operands []operand
}

// DataTest prepares a condition that IsData.
func (c *Condition) DataTest() *DataTest {
	test := &DataTest{path: c.path(), operator: c.Operator}
	for _, value := range c.Values {
		test.operands = append(test.operands, operandOf(value))
	}
	return test
}

// Allows reports whether any value at the path meets the test, and whether the path leads to any.
func (t *DataTest) Allows(data tree.Raw) (allowed, present bool) {
	for value := range t.path.RawValues(data) {
		present = present || value != ""
		if t.allows(value) {
			return true, present
		}
	}
	return false, present
}

// allows takes a list for any of its items.
func (t *DataTest) allows(value tree.Raw) bool {
	for i := range t.operands {
		if o := &t.operands[i]; t.operator == Is && o.equals(value) || t.operator != Is && o.bounds(value, t.operator) {
			return true
		}
	}
	if value.Kind() == tree.Array {
		for _, item := range value.Children() {
			if t.allows(item) {
				return true
			}
		}
	}
	return false
}

func (o *operand) equals(value tree.Raw) bool {
	switch kind := value.Kind(); {
	case o.isAbsent || kind == tree.Null:
		return o.isAbsent && kind == tree.Null
	case kind == tree.Number && o.number != nil:
		return o.compareNumber(value) == 0
	case kind.IsContainer() && strings.HasPrefix(o.Text, string(value[:1])):
		var compact bytes.Buffer
		return json.Compact(&compact, []byte(value)) == nil && o.Matches(compact.String())
	case kind != tree.String || o.quoted || o.number == nil && !o.isDate():
		return o.Matches(value.Text())
	}
	text := value.Text()
	if o.number != nil && strings.Trim(text, "0123456789.") == "" {
		return text == o.Text || strings.Contains(text, ".") && textKey(text) == o.key
	}
	return text == o.Text || o.bounds(value, Is)
}

// textField is what a schema says of a field that takes only text.
var textField = sync.OnceValue(func() *schema.Shape {
	compiled, _ := schema.Compile([]byte(`{"type":"string"}`)) // it is valid
	return compiled.Root()
})

// textKey tells an amount such as 12.50, which is 12.5, from a code such as 1.10, which is not 1.1.
func textKey(text string) string {
	return agree.Rules{}.Key(&tree.Node{Kind: tree.String, Text: text}, textField())
}

// bounds reports whether a value lies on the operator's side of the operand. Text counts as the
// amount or the day that it spells and, if it could spell two, as either.
func (o *operand) bounds(value tree.Raw, operator Operator) bool {
	if value.Kind() != tree.String {
		return value.Kind() == tree.Number && o.number != nil && operator.holds(o.compareNumber(value))
	}
	text := value.Text()
	if o.number != nil {
		return slices.ContainsFunc(source.Amounts(text), func(amount string) bool { return operator.holds(o.compareNumber(tree.Raw(amount))) })
	}
	if !o.isDay {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
			if moment, err := time.ParseInLocation(layout, text, o.moment.Location()); err == nil {
				return operator.holds(moment.Compare(o.moment))
			}
		}
	}
	return slices.ContainsFunc(source.Days(text), func(day string) bool {
		shared := min(len(day), len(o.Text)) // a month stands for each of its days
		return operator.holds(strings.Compare(day[:shared], o.Text[:shared]))
	})
}

// compareNumber looks at the digits only where floats cannot tell the two apart.
func (o *operand) compareNumber(number tree.Raw) int {
	digits, rounded := string(number), number.Float()
	if rounded != o.rounded || digits == o.Text {
		return cmp.Compare(rounded, o.rounded)
	}
	if exact, ok := new(big.Rat).SetString(digits); ok {
		return exact.Cmp(o.number)
	}
	return 0
}
