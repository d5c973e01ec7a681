package propose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	mostAddends = 3
	// leastBalanced is the share of rows in which an equation must hold to be looked at.
	leastBalanced = 0.7
)

// equation says that a result is a base with other columns added or taken away, or is the product
// of the base and a factor.
type equation struct {
	result, base *column
	addends      []addend
	factor       *column
	// divisor is 100 where the factor is a percentage, and else 1.
	divisor float64
	// lenient takes a missing addend for 0, in place of skipping the row.
	lenient   bool
	tolerance float64
	// Of the rows that it reads, balanced counts those in which it holds.
	balanced Share
}

type addend struct {
	*column
	sign float64
}

// gap returns how far the result in one row is above what the other side gives in another.
func (e *equation) gap(resultRow, row int) float64 {
	side := e.base.values[row]
	if e.factor != nil {
		side *= e.factor.values[row] / e.divisor
	}
	for _, a := range e.addends {
		if value := a.values[row]; !e.lenient || !math.IsNaN(value) {
			side += a.sign * value
		}
	}
	return e.result.values[resultRow] - side
}

// balance counts the rows in which the equation holds, with the results moved on by some rows.
// It gives up once that is plainly too few.
func (e *equation) balance(moved int) (balanced Share) {
	const floatError, patience = 1e-6, 8
	for i := range e.base.values {
		resultRow := (i + moved) % len(e.base.values)
		if gap := e.gap(resultRow, i); !math.IsNaN(gap) {
			balanced.count(math.Abs(gap) <= e.tolerance+floatError)
		}
		if balanced.Whole-balanced.Part > patience+balanced.Part {
			break
		}
	}
	return balanced
}

func (e *equation) failures() int { return e.balanced.Whole - e.balanced.Part }

// fit chooses the tolerance, and reports whether the equation holds, and not by chance.
func (e *equation) fit() bool {
	const fewestRounded = 3
	for i, tolerance := range []float64{1, 0.05, 0.01} {
		tighter := *e
		tighter.tolerance = tolerance
		tighter.balanced = tighter.balance(0)
		// Amounts that are rounded to five cents or to whole units need the wider one.
		if i > 0 && tighter.failures() >= 2*e.failures()+fewestRounded {
			break
		}
		*e = tighter
		if e.balanced.Part < fewestRecords || e.balanced.Fraction() < leastBalanced {
			return false
		}
	}
	return e.balance(len(e.base.values)/2).Fraction() < 0.5
}

func (e *equation) columns() []*column {
	columns := []*column{e.result, e.base}
	if e.factor != nil {
		columns = append(columns, e.factor)
	}
	for _, a := range e.addends {
		columns = append(columns, a.column)
	}
	return columns
}

func (e *equation) String() string {
	side := []string{e.base.text}
	if e.factor != nil {
		side = append(side, "*", e.factor.text)
	}
	if e.divisor == 100 {
		side = append(side, "/ 100")
	}
	for _, a := range e.addends {
		text := a.text
		if e.lenient && a.isOptional() {
			text = "(" + text + " ?? 0)"
		}
		side = append(side, map[float64]string{1: "+", -1: "-"}[a.sign], text)
	}
	return fmt.Sprintf("abs(%s - %s) <= %v", strings.Join(side, " "), e.result.text, e.tolerance)
}

func (c *column) isOptional() bool { return c.filled < len(c.values) }

// equations returns those that hold in a scope, the best first, and none that follows from others.
func (sc *scope) equations() (chosen []equation) {
	var found []equation
	for _, result := range sc.numbers {
		for i, base := range slices.Concat(sc.numbers, sc.totals) {
			if base == result {
				continue
			}
			found = sc.appendSums(found, equation{result: result, base: base}, 0)
			for _, factor := range sc.numbers[min(i+1, len(sc.numbers)):] {
				for _, divisor := range []float64{1, 100} {
					e := equation{result: result, base: base, factor: factor, divisor: divisor}
					if factor != result && e.fit() {
						found = append(found, e)
					}
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b equation) int {
		// Of the ways to write one sum, that which follows the schema's order reads best.
		return cmp.Or(cmp.Compare(b.merit(), a.merit()), a.subtractions()-b.subtractions(),
			slices.Index(sc.numbers, b.result)-slices.Index(sc.numbers, a.result))
	})
	var known knownSums
	for _, e := range found {
		isVariant := slices.ContainsFunc(chosen, func(c equation) bool { return c.overlaps(&e) })
		if !isVariant && (e.factor != nil || known.add(&e)) {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

// appendSums tries e, and e with each further addend from the scope's numbers.
func (sc *scope) appendSums(found []equation, e equation, from int) []equation {
	for _, e.lenient = range []bool{true, false} {
		differs := e.lenient || slices.ContainsFunc(e.addends, func(a addend) bool { return a.isOptional() })
		tried := e
		if differs && tried.fit() {
			tried.addends = slices.Clone(e.addends)
			found = append(found, tried)
		}
	}
	if len(e.addends) == mostAddends {
		return found
	}
	for i := from; i < len(sc.numbers); i++ {
		if c := sc.numbers[i]; c != e.result && c != e.base {
			for _, sign := range []float64{1, -1} {
				longer := e
				longer.addends = append(e.addends, addend{c, sign}) //nolint:gocritic // those that are kept are cloned
				found = sc.appendSums(found, longer, i+1)
			}
		}
	}
	return found
}

// merit weighs a failure above a row that is left unread, and an addend must earn its place.
func (e *equation) merit() float64 {
	const failureWeight, addendWeight = 4, 0.5
	return float64(e.balanced.Part-failureWeight*e.failures()) - addendWeight*float64(len(e.addends)) - e.tolerance
}

func (e *equation) subtractions() (count int) {
	for _, a := range e.addends {
		if a.sign < 0 {
			count++
		}
	}
	return count
}

// overlaps reports whether two equations are about the same two amounts, so that one is enough.
func (e *equation) overlaps(other *equation) bool {
	a, b := e.columns(), other.columns()
	within := func(inner, outer []*column) bool {
		return slices.Contains(outer, inner[0]) && slices.Contains(outer, inner[1])
	}
	return (e.factor == nil) == (other.factor == nil) && (within(a, b) || within(b, a))
}

// knownSums are the sums that were chosen, as vectors reduced by Gaussian elimination.
type knownSums []vector

type vector struct {
	pivot   *column
	weights map[*column]float64
}

// add takes in a sum, and reports whether it is new: not one that the known ones add up to.
func (s *knownSums) add(e *equation) bool {
	const zero = 1e-9
	weights := map[*column]float64{e.result: -1, e.base: 1}
	for _, a := range e.addends {
		weights[a.column] = a.sign
	}
	for _, known := range *s {
		times := weights[known.pivot] / known.weights[known.pivot]
		for c, weight := range known.weights {
			weights[c] -= times * weight
		}
	}
	var pivot *column
	for c, weight := range weights {
		if math.Abs(weight) > zero && (pivot == nil || c.text < pivot.text) {
			pivot = c
		}
	}
	if pivot != nil {
		*s = append(*s, vector{pivot, weights})
	}
	return pivot != nil
}
