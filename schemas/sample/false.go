package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// Expectations catch the false values of a batch that has its sources.
func Expectations() expect.Expectations {
	return expect.Expectations{
		InSource: []string{"/number", "/vendor", "/issued", "/due", "/total", "/lines/*/sku", "/lines/*/price"},
		Unique:   []string{"/number", "/vendor"},
		Holds: map[string]string{
			"lines-add-up":     "abs(sum(lines, .qty * .price) - total) <= 0.01",
			"due-after-issued": "due >= issued",
		},
	}
}

// falsehood is one way in which a valid response is untrue.
type falsehood struct {
	name string
	// needs makes the invoice one that can have it. earlier is the last invoice that was answered truly.
	needs func(v, earlier *invoice)
	tell  func(*answer) string
}

var falsehoods = []falsehood{
	{name: "wrong-total", tell: func(a *answer) string { return a.with("total", mistype(a.random, a.total().String())) }},
	{name: "dropped-line", tell: func(a *answer) string {
		i := a.random.IntN(len(a.lines))
		a.lines = append(a.lines[:i], a.lines[i+1:]...)
		return a.String()
	}},
	{name: "invented-number", tell: func(a *answer) string {
		prefix, _, _ := strings.Cut(a.number, "-")
		return a.with("number", tree.Quote(fmt.Sprintf("%s-%d", prefix, 700_000+a.random.IntN(200_000))))
	}},
	{
		name: "swapped-date",
		needs: func(v, _ *invoice) {
			term := v.due.Sub(v.issued)
			v.issued = ambiguousDay(v)
			v.due = v.issued.Add(term)
		},
		tell: func(a *answer) string {
			return a.with("issued", fmt.Sprintf(`"%d-%02d-%02d"`, a.issued.Year(), a.issued.Day(), a.issued.Month()))
		},
	},
	{name: "second-scan", tell: (*answer).String, needs: func(v, earlier *invoice) {
		*v = *earlier
		v.heading = "COPY\n"
	}},
	{
		name: "subtotal-as-total",
		needs: func(v, _ *invoice) {
			v.items = append(v.items, item{sku: "FRT-1000", description: "Freight, standard", qty: 1, price: 48_50})
		},
		tell: func(a *answer) string { return a.with("total", a.subtotal().String()) },
	},
}

// ambiguousDay returns a day of the invoice's month that could be another month.
func ambiguousDay(v *invoice) time.Time {
	day := (int(v.issued.Month())+v.random.IntN(11))%12 + 1
	return time.Date(v.issued.Year(), v.issued.Month(), day, 0, 0, 0, 0, time.UTC)
}

// mistype swaps two digits of an amount, or changes one.
func mistype(random *rand.Rand, amount string) string {
	text := []byte(amount)
	i := random.IntN(len(text) - len(".00"))
	if next := text[i+1]; next != '.' && next != '0' && next != text[i] && random.IntN(2) == 0 {
		text[i], text[i+1] = next, text[i]
	} else {
		// A step of one to eight around the digits 1 to 9 never comes back to the same one.
		digit, step := text[i]-'0', byte(1+random.IntN(8))
		text[i] = '1' + (digit+step-1)%9
	}
	return string(text)
}

// liar deals falsehoods in turn. It has its own random numbers, so that the other lines of a batch
// are the same with and without them.
type liar struct {
	random *rand.Rand
	// left of the sound responses still to come are to be false.
	left, sound int
	told        int
	earlier     *invoice
}

// choose returns the falsehood for a sound response, or nil, and readies the invoice for it.
func (l *liar) choose(v *invoice) *falsehood {
	isFalse := l.left > 0 && l.earlier != nil && l.random.IntN(l.sound) < l.left
	l.sound--
	if !isFalse {
		l.earlier = v
		return nil
	}
	lie := &falsehoods[l.told%len(falsehoods)]
	l.left, l.told, v.random = l.left-1, l.told+1, l.random
	if lie.needs != nil {
		lie.needs(v, l.earlier)
	}
	return lie
}
