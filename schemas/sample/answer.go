package sample

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seam/seam/engine/tree"
)

// answer is an invoice as a model writes it. Values are raw text, so they can be made defective.
type answer struct {
	*invoice
	members object
	lines   []object
	indents bool
}

type object []member

type member struct{ key, value string }

func newAnswer(v *invoice, indents bool) *answer {
	a := &answer{invoice: v, indents: indents, members: object{
		{"number", tree.Quote(v.number)},
		{"vendor", tree.Quote(v.vendor)},
		{"issued", tree.Quote(v.issued.Format(time.DateOnly))},
		{"due", tree.Quote(v.due.Format(time.DateOnly))},
		{"currency", tree.Quote(v.currency.code)},
		{"lines", ""},
		{"total", v.total().String()},
		{"paid", strconv.FormatBool(v.paid)},
		{"notes", tree.Quote(v.notes)},
	}}
	for _, item := range v.items {
		a.lines = append(a.lines, object{
			{"sku", tree.Quote(item.sku)},
			{"description", tree.Quote(item.description)},
			{"qty", strconv.Itoa(item.qty)},
			{"price", item.price.String()},
		})
	}
	return a
}

func (o object) at(key string) *member {
	return &o[slices.IndexFunc(o, func(m member) bool { return m.key == key })]
}

func (o object) join(separator string) string {
	parts := make([]string, len(o))
	for i, m := range o {
		parts[i] = `"` + m.key + `": ` + m.value
	}
	return strings.Join(parts, separator)
}

func (a *answer) String() string {
	lines := make([]string, len(a.lines))
	for i, line := range a.lines {
		lines[i] = "{" + line.join(", ") + "}"
	}
	if !a.indents {
		a.members.at("lines").value = "[" + strings.Join(lines, ", ") + "]"
		return "{" + a.members.join(", ") + "}"
	}
	a.members.at("lines").value = "[\n    " + strings.Join(lines, ",\n    ") + "\n  ]"
	return "{\n  " + a.members.join(",\n  ") + "\n}"
}

// with returns the answer with raw text for one key's value.
func (a *answer) with(key, value string) string {
	a.members.at(key).value = value
	return a.String()
}

// withInLine is with for a key of one of the lines.
func (a *answer) withInLine(key string, change func(old string) string) string {
	m := pick(a.random, a.lines).at(key)
	m.value = change(m.value)
	return a.String()
}

func (a *answer) without(key string) string {
	a.members = slices.DeleteFunc(a.members, func(m member) bool { return m.key == key })
	return a.String()
}

// replacing returns the answer with the first old text replaced.
func (a *answer) replacing(old, replacement string) string {
	return strings.Replace(a.String(), old, replacement, 1)
}

// style is how one house lays out its invoices.
type style struct {
	dateLayout string
	// marks replace the comma and the point of 1,234.50.
	marks *strings.Replacer
	upper bool
	// head takes the vendor, the number and the two dates. line takes the code, the description, the
	// quantity, the price and the amount. foot takes the total and the currency's symbol.
	head, line, foot string
}

var styles = []style{
	{
		dateLayout: "01/02/2006", marks: strings.NewReplacer(),
		head: "%s\n1200 Market Street, Suite 410\nPhone 415-555-0134\n\nINVOICE #%s\nInvoice date %s    Due date %s\n\n",
		line: "%-9s %-34s %3d %10s %11s\n", foot: "\nBalance due %[2]s%[1]s\n",
	},
	{
		dateLayout: "02/01/2006", marks: strings.NewReplacer(), upper: true,
		head: "%s\nUnit 7, 23 Mill Road\nVAT no. 482 1937 65\nTax invoice %s\nDated %s, pay by %s\n\n",
		line: "%[3]d x %[2]s (%[1]s) @ %[4]s = %[5]s\n", foot: "Total to pay: %[2]s%[1]s\n",
	},
	{
		dateLayout: "02.01.2006", marks: strings.NewReplacer(",", ".", ".", ","),
		head: "%s · Hafenstraße 12 · 20457 Hamburg\n\nRechnung Nr. %s\nRechnungsdatum: %s\nZahlbar bis: %s\n\n",
		line: "| %s | %s | %d | %s | %s |\n", foot: "\nGesamtbetrag: %s %s\n",
	},
	{
		dateLayout: "2 January 2006", marks: strings.NewReplacer(",", " ", ".", ","),
		head: "%s\n8 rue du Port, 44000 Nantes\n\nFacture n° %s du %s\nÉchéance : %s\n\n",
		line: "%s  %s\n    %d × %s    %s\n", foot: "\nNet à payer : %s %s\n",
	},
	{
		dateLayout: "2006年1月2日", marks: strings.NewReplacer(),
		head: "請求書\n%s\n請求番号：%s\n発行日：%s　お支払期限：%s\n\n",
		line: "%s\t%s\t%d\t%s\t%s\n", foot: "合計：%[2]s%[1]s\n",
	},
}

const smallPrint = `1. Goods remain the property of the seller until they are paid for in full. Risk passes on delivery.
2. Please examine the goods when they arrive. Claims for damage or shortage must be made in writing within 7 days.
3. Returns need a case number from our service desk, which is open from 8:30 to 17:00 on working days. Goods that
   were made to order cannot be returned, and a restocking charge of 15% applies to the others.
4. Interest of 1.5% a month is charged on overdue accounts, with the reasonable costs of collecting them.
5. Our liability is limited to the price of the goods concerned, except where the law does not allow that.
6. We keep your contact details in order to serve your account, and share them only with our carriers.
7. Prices hold for 30 days from the date of a quotation. Freight is charged at cost unless it is listed above.
8. No change to these terms binds us unless one of our directors has agreed to it in writing.
9. We will never tell you of new bank details by email. If you receive such a message, telephone us before you pay.
Please pay by transfer to account 0532 0130 00, and quote the number of this invoice so that we can find your payment.
Thank you for your custom. Page 1 of 1.
`

// styledDocument returns the invoice in one of several house styles, with its small print.
func (v *invoice) styledDocument() string {
	s := styles[len(v.vendor)%len(styles)]
	amount := func(c cents) string { return s.marks.Replace(c.grouped()) }
	var text strings.Builder
	fmt.Fprintf(&text, v.heading+s.head, v.vendor, v.number, v.issued.Format(s.dateLayout), v.due.Format(s.dateLayout))
	for _, item := range v.items {
		fmt.Fprintf(&text, s.line, item.sku, item.description, item.qty, amount(item.price), amount(item.price*cents(item.qty)))
	}
	fmt.Fprintf(&text, s.foot, amount(v.total()), v.currency.symbol)
	fmt.Fprintf(&text, "%s\n\n%s", v.notes, smallPrint)
	if s.upper {
		return strings.ToUpper(text.String())
	}
	return text.String()
}
