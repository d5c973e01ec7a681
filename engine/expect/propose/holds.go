package propose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// What an expression needs to be proposed, as shares of the records that it reads.
const (
	// This many may fail with every value in the source: the document may well be so itself.
	unexplainedFailures = 0.005
	// This many may fail in all but visible ways, with those that look like a line left out.
	mostFailures = 0.04
	// Up to this many, it is worth a question.
	failuresToAsk = 0.15
)

// claim is an expression to weigh.
type claim struct {
	name, text string
	fields     []*fieldSample
	// lacksItem, if set, reports whether a record fails by an amount that its source has and it lacks.
	lacksItem func(record int) bool
}

func (s *study) proposeHolds() (proposals []Proposal) {
	var claims []claim
	for _, sc := range s.scopes() {
		for _, e := range sc.equations() {
			claims = append(claims, s.claimOf(sc, &e))
		}
		claims = append(claims, s.dateOrders(sc)...)
	}
	names := map[string]string{}
	maps.Copy(names, s.Expected.Holds)
	for _, c := range claims {
		p, ok := s.weigh(c)
		if !ok || s.isExpected(c) {
			continue
		}
		for n := 2; names[p.Name] != ""; n++ {
			p.Name = fmt.Sprint(c.name, "-", n)
		}
		names[p.Name], proposals = p.Expression, append(proposals, p)
	}
	return proposals
}

// isExpected reports whether an expression that is already expected reads all of a claim's fields.
func (s *study) isExpected(c claim) bool {
	for _, text := range s.Expected.Holds {
		e, err := expr.Compile(text, nil, "")
		isUnread := func(f *fieldSample) bool { return !slices.ContainsFunc(e.Reads, tree.Path(f.Path).Overlaps) }
		if err == nil && !slices.ContainsFunc(c.fields, isUnread) {
			return true
		}
	}
	return false
}

func slug(parts ...string) string {
	words := strings.FieldsFunc(strings.Join(parts, " "), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.Join(words, "-"))
}

func (s *study) claimOf(sc *scope, e *equation) claim {
	c := claim{name: slug(e.result.name, "adds up"), text: sc.wrap(e.String())}
	for _, column := range e.columns() {
		c.fields = append(c.fields, column.fields...)
	}
	switch {
	case e.factor != nil:
		c.name = slug(e.result.name, "multiplies out")
	case slices.Contains(sc.totals, e.base):
		c.name = slug(e.base.name, "add up")
		if sc.path == "" {
			c.lacksItem = func(record int) bool { return s.lacksItem(e, record) }
		}
	}
	return c
}

// lacksItem reports whether a record's list falls short by an amount that its source has, or by
// a whole multiple of one, as when a line is left out. Where the source has no say, it may be so.
func (s *study) lacksItem(e *equation, record int) bool {
	const mostQuantity = 25
	r := s.Records[record]
	one := &scope{rows: []scopeRow{{record, r.Value}}}
	s.addColumns(one)
	here := *e
	local := func(c *column) *column {
		all := slices.Concat(one.numbers, one.totals)
		if i := slices.IndexFunc(all, func(other *column) bool { return other.text == c.text }); i >= 0 {
			return all[i]
		}
		return &column{values: []float64{math.NaN()}}
	}
	here.result, here.base, here.addends = local(e.result), local(e.base), nil
	for _, a := range e.addends {
		here.addends = append(here.addends, addend{local(a.column), a.sign})
	}
	gap := here.gap(0, 0)
	if strings.TrimSpace(r.Source) == "" || math.IsNaN(gap) || math.IsInf(gap, 0) {
		return true
	}
	src := source.New(r.Source)
	for quantity := 1.0; quantity <= mostQuantity && gap > 0; quantity++ {
		price := tree.Node{Kind: tree.Number, Text: strconv.FormatFloat(gap/quantity, 'f', 2, 64)}
		if match, found := src.Find(&price); found && match.End-match.Start > 1 {
			return true
		}
		if len(e.base.fields) == 1 {
			break
		}
	}
	return false
}

// dateOrders returns a claim for each two dates that keep their order within a row, and not
// between rows.
func (s *study) dateOrders(sc *scope) (claims []claim) {
	ordered, err := expr.Compile("b >= a", nil, s.Locale)
	if err != nil {
		return nil
	}
	inOrder := func(earlier, later *fieldSample, moved int) (share Share) {
		for i, r := range sc.rows {
			a := r.node.At(earlier.Path[len(sc.path):])
			b := sc.rows[(i+moved)%len(sc.rows)].node.At(later.Path[len(sc.path):])
			if a == nil || b == nil {
				continue
			}
			pair := tree.Node{Kind: tree.Object, Children: []tree.Node{{Kind: a.Kind, Text: a.Text, Key: "a"}, {Kind: b.Kind, Text: b.Text, Key: "b"}}}
			if outcome := ordered.Test(&pair); !outcome.Skipped {
				share.count(outcome.Failure == "")
			}
		}
		return share
	}
	const leastInOrder, leastLead, fewestRows, manyRows = 0.85, 0.1, 50, 200
	for i, first := range sc.dates {
		for _, second := range sc.dates[i+1:] {
			earlier, later := first, second
			if inOrder(later, earlier, 0).Part > inOrder(earlier, later, 0).Part {
				earlier, later = later, earlier
			}
			own, operator := inOrder(earlier, later, 0), " >= "
			if own.Fraction() < leastInOrder || own.Fraction()-inOrder(earlier, later, len(sc.rows)/2).Fraction() < leastLead {
				continue
			}
			// If they are all but never one day, then one that is was copied from the other.
			sameDay := own.Part + inOrder(later, earlier, 0).Part - own.Whole
			if own.Whole >= fewestRows && sameDay*manyRows <= own.Whole {
				operator = " > "
			}
			claims = append(claims, claim{
				name: slug(later.key, "after", earlier.key), text: sc.wrap(access(later.Path) + operator + access(earlier.Path)),
				fields: []*fieldSample{earlier, later},
			})
		}
	}
	return claims
}

// weigh tests a claim on every record. Where it fails on a record with one value that is not in
// the source, each explains the other.
func (s *study) weigh(c claim) (_ Proposal, worthAsking bool) {
	p := Proposal{Kind: Holds, Name: c.name, Expression: c.text}
	for _, f := range c.fields {
		p.Paths = append(p.Paths, f.Path)
	}
	e, err := expr.Compile(c.text, s.Schema.Root(), s.Locale)
	if err != nil {
		return p, false
	}
	var failed, met string
	var unexplained, unseen int
	var misses []*miss
	for i, r := range s.Records {
		outcome := e.Test(r.Value)
		if outcome.Skipped {
			continue
		}
		if outcome.Failure == "" {
			p.Meet++
			if met == "" {
				met = s.example(i, "it holds")
			}
			continue
		}
		p.Held++
		failed = cmp.Or(failed, s.example(i, outcome.Failure))
		switch j := slices.IndexFunc(c.fields, func(f *fieldSample) bool { return f.misses[i] != nil }); {
		case j >= 0:
			misses = append(misses, c.fields[j].misses[i])
		case strings.TrimSpace(r.Source) == "" || c.lacksItem != nil && c.lacksItem(i):
			unseen++
		default:
			unexplained++
		}
	}
	p.Example = cmp.Or(failed, met)
	tested := p.Meet + p.Held
	p.Sure = s.isFew(unexplained, tested, unexplainedFailures) && s.isFew(unexplained+unseen, tested, mostFailures)
	for _, m := range misses {
		m.explained = m.explained || p.Sure
	}
	return p, p.Meet >= fewestRecords && s.isFew(unexplained+unseen, tested, failuresToAsk)
}
