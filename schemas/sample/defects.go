package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/seam/seam/engine/tree"
)

// defect is one way in which a model gets an invoice wrong.
type defect struct {
	name string
	// share is how many of every 200 defects are this one.
	share int
	// model is the one that is most prone to it.
	model model
	// needs makes the invoice one that can have the defect.
	needs      func(*invoice)
	damage     func(*answer) string
	stopsShort bool
}

// deck deals defects in their shares, so that even a small batch has them all.
type deck struct {
	cards []*defect
	dealt int
}

func newDeck(only string) *deck {
	var d deck
	for _, flaw := range append(append(wrappings(), slips()...), faults()...) {
		for range flaw.share {
			if only == "" || only == flaw.name {
				d.cards = append(d.cards, &flaw)
			}
		}
	}
	if d.cards == nil {
		panic("sample: no defect is named " + only)
	}
	return &d
}

func (d *deck) deal(random *rand.Rand) *defect {
	if d.dealt%len(d.cards) == 0 {
		random.Shuffle(len(d.cards), func(i, j int) { d.cards[i], d.cards[j] = d.cards[j], d.cards[i] })
	}
	d.dealt++
	return d.cards[(d.dealt-1)%len(d.cards)]
}

func fenced(text string) string { return "```json\n" + text + "\n```" }

func trailingComma(text string) string {
	body := strings.TrimRight(text, "\n}")
	return body + "," + text[len(body):]
}

// wrappings put text around the answer.
func wrappings() []defect {
	return []defect{
		{name: "fence", share: 26, model: chat, damage: func(a *answer) string { return fenced(a.String()) }},
		{name: "prose", share: 12, model: chat, damage: func(a *answer) string {
			before := pick(a.random, []string{"Here is the invoice as JSON:", "Sure! I extracted these details:", "The extracted data follows."})
			after := pick(a.random, []string{"", "\n\nLet me know if you need anything else.", "\n\nThe total matches the sum of the lines."})
			return before + "\n\n" + fenced(a.String()) + after
		}},
		{name: "reasoning", share: 10, model: reasoner, damage: func(a *answer) string {
			return fmt.Sprintf("<think>\nThe document lists %d items. It says %s, so I need {\"currency\": %q}.\nThe lines add up to %s.\n</think>\n%s",
				len(a.items), a.currency.words, a.currency.code, a.total(), a)
		}},
		{name: "chat-token", share: 3, model: small, damage: func(a *answer) string { return a.String() + "<|im_end|>" }},
		{name: "several", share: 8, model: chat, damage: func(a *answer) string {
			return fenced(trailingComma(a.withInLine("price", tree.Quote)))
		}},
		{name: "wrapper", share: 3, model: large, damage: func(a *answer) string { return `{"invoice": ` + a.String() + "}" }},
	}
}

// slips are defects of syntax or spelling that have one reading.
func slips() []defect {
	return []defect{
		{name: "trailing-comma", share: 8, model: small, damage: func(a *answer) string { return trailingComma(a.String()) }},
		{name: "python", share: 6, model: small, damage: func(a *answer) string {
			return strings.NewReplacer(`"`, "'", ": true", ": True", ": false", ": False").Replace(a.String())
		}},
		{name: "bare-keys", share: 4, model: small, damage: func(a *answer) string {
			return strings.NewReplacer(`"sku"`, "sku", `"description"`, "description", `"qty"`, "qty", `"price"`, "price").Replace(a.String())
		}},
		{name: "comment", share: 4, model: chat, damage: func(a *answer) string {
			a.indents = true
			return a.replacing(",\n  \"paid\"", ", // the sum of the lines\n  \"paid\"")
		}},
		{name: "missing-comma", share: 3, model: small, damage: func(a *answer) string { return a.replacing("},", "}") }},
		{name: "missing-closer", share: 2, model: small, damage: func(a *answer) string { return strings.TrimRight(a.String(), "\n}") }},
		{
			name: "inner-quotes", share: 6, model: large,
			needs:  func(v *invoice) { v.notes = `Boxes marked "fragile" travel apart. ` + v.notes },
			damage: func(a *answer) string { return a.with("notes", `"`+a.notes+`"`) },
		},
		{
			name: "raw-newline", share: 5, model: large,
			needs:  func(v *invoice) { v.notes += "\nThank you for your order." },
			damage: func(a *answer) string { return a.with("notes", `"`+a.notes+`"`) },
		},
		{name: "quoted-number", share: 10, model: large, damage: func(a *answer) string { return a.withInLine("price", tree.Quote) }},
		{name: "amount", share: 7, model: large, damage: func(a *answer) string {
			return a.with("total", tree.Quote(a.currency.symbol+a.total().grouped()))
		}},
		{name: "enum-case", share: 4, model: small, damage: func(a *answer) string {
			return a.with("currency", tree.Quote(strings.ToLower(a.currency.code)))
		}},
		{
			name: "date-words", share: 5, model: reasoner,
			needs:  func(v *invoice) { v.dateLayout = "2 Jan 2006" },
			damage: dateAsInDocument,
		},
		{name: "yes-no", share: 3, model: small, damage: func(a *answer) string {
			return a.with("paid", map[bool]string{true: `"yes"`, false: `"no"`}[a.paid])
		}},
		{name: "key-case", share: 3, model: small, damage: func(a *answer) string { return a.replacing(`"vendor"`, `"Vendor"`) }},
	}
}

// faults are defects that no rule can repair without a guess.
func faults() []defect {
	return []defect{
		{
			name: "us-dollars", share: 18, model: small,
			needs: func(v *invoice) { v.currency = dollars }, damage: currencyInWords,
		},
		{name: "euro", share: 4, model: small, needs: func(v *invoice) { v.currency = euros }, damage: currencyInWords},
		{name: "cut-off", share: 12, model: reasoner, stopsShort: true, damage: func(a *answer) string {
			text := a.String()
			from := strings.LastIndex(text, `{"sku"`)
			return text[:from+a.random.IntN(len(text)-from-1)]
		}},
		{name: "ambiguous-date", share: 10, model: chat, needs: ambiguousDate, damage: dateAsInDocument},
		{name: "no-price", share: 5, model: large, damage: func(a *answer) string {
			return a.withInLine("price", func(string) string { return `"on request"` })
		}},
		{name: "no-number", share: 5, model: small, damage: func(a *answer) string { return a.without("number") }},
		{name: "unit", share: 3, model: large, damage: func(a *answer) string {
			return a.withInLine("qty", func(qty string) string { return tree.Quote(qty + " pcs") })
		}},
		{name: "extra-key", share: 3, model: reasoner, damage: func(a *answer) string {
			a.members = append(a.members, member{"confidence", `"high"`})
			return a.String()
		}},
		{name: "arithmetic", share: 2, model: small, damage: func(a *answer) string {
			return a.with("total", fmt.Sprintf("%s + %s", a.total()-a.items[0].price, a.items[0].price))
		}},
		{name: "two-answers", share: 2, model: chat, damage: func(a *answer) string {
			first := fenced(a.String())
			return first + "\n\nOr, if tax is still to be added:\n\n" + fenced(a.with("total", (a.total()*6/5).String()))
		}},
		{name: "zero-qty", share: 2, model: small, damage: func(a *answer) string {
			return a.withInLine("qty", func(string) string { return "0" })
		}},
		{name: "refusal", share: 2, model: chat, damage: func(*answer) string {
			return "I'm sorry, but I can't help with documents that contain payment details."
		}},
	}
}

func currencyInWords(a *answer) string { return a.with("currency", tree.Quote(a.currency.words)) }

func dateAsInDocument(a *answer) string {
	return a.with("issued", tree.Quote(a.issued.Format(a.dateLayout)))
}

// ambiguousDate gives an American invoice a day that could be another month.
func ambiguousDate(v *invoice) {
	v.issued = ambiguousDay(v)
	v.due, v.dateLayout, v.currency = v.issued.AddDate(0, 0, 30), "01/02/2006", dollars
}
