// Package expr compiles and evaluates the expressions that should be true of a record, such as
// sum(lines, .amount) == total. The parser is that of expr-lang. The evaluation is not, because its
// numbers are floats, and these are exact decimals.
package expr

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// The limits on an expression as it is written.
const (
	longestExpression = 4096
	// mostTerms counts the middle of a < b < c twice, as it is compiled twice.
	mostTerms = 4096
)

// Expression is a compiled expression. It is safe for concurrent use.
type Expression struct {
	// Subject is the pointer of the field that it is most about, or "".
	Subject string
	// Reads are the fields whose values it uses, with * for the items of a list.
	Reads []tree.Path

	root   term
	locale spelling.Locale
}

// Compile refuses an expression that cannot be evaluated, or reads a field that the schema does not
// have, for which the error wraps a *schema.NoFieldError. The shape may be nil. The locale, which may
// be "", decides how to read text with two readings.
func Compile(text string, shape *schema.Shape, locale string) (*Expression, error) {
	if len(text) > longestExpression {
		return nil, fmt.Errorf("the expression is over the limit of %d bytes", longestExpression)
	}
	conventions, err := spelling.ParseLocale(locale)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(text)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, fmt.Errorf("%s, at character %d", syntax.Message, syntax.From+1)
	} else if err != nil {
		return nil, err
	}
	c := compiler{text: []rune(text), root: shape}
	root, err := c.compileAs(parsed.Node, schema.Boolean, "the expression must be true or false, as a comparison is")
	if err != nil {
		return nil, err
	}
	return &Expression{Subject: cmp.Or(c.compared, c.last), Reads: c.reads, root: root, locale: conventions}, nil
}

// Outcome is how an expression fared on a record. The zero Outcome is that it holds.
type Outcome struct {
	// Skipped means that it reads a value that is missing or null.
	Skipped bool
	// Failure says why it does not hold, in terms of its fields, or is "".
	Failure string
	// Solution is the value of the subject that would make it hold, if there is just one.
	Solution *tree.Node
}

// runs spares an allocation for each record and expression.
var runs = sync.Pool{New: func() any { return new(run) }}

// Test evaluates the expression on a record.
func (e *Expression) Test(record *tree.Node) Outcome {
	r, _ := runs.Get().(*run)
	r.root, r.locale = record, e.locale
	defer func() {
		*r = run{}
		runs.Put(r)
	}()
	holds, err := r.truthOf(e.root)
	if errors.Is(err, errSkipped) {
		return Outcome{Skipped: true}
	} else if holds && err == nil {
		return Outcome{}
	}
	*r = run{root: record, locale: e.locale, explains: true}
	if _, err := r.truthOf(e.root); err != nil {
		return Outcome{Failure: cmp.Or(r.stuck, "it") + " cannot be worked out: " + err.Error()}
	}
	return Outcome{Failure: describe(r.reasons), Solution: solve(r.reasons, e.Subject)}
}
