package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// invoice is the truth that a document states and a response should give.
type invoice struct {
	random         *rand.Rand
	number, vendor string
	issued, due    time.Time
	// dateLayout is how the document writes dates.
	dateLayout string
	currency   currency
	items      []item
	paid       bool
	notes      string
	// heading tells a second scan from the first.
	heading string
}

type item struct {
	sku, description string
	qty              int
	price            cents
}

type cents int

func (c cents) String() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }

// grouped writes an amount under a million with a thousands separator.
func (c cents) grouped() string {
	if c < 1000_00 {
		return c.String()
	}
	return fmt.Sprintf("%d,%03d.%02d", c/1000_00, c/100%1000, c%100)
}

type currency struct{ code, symbol, words string }

type product struct {
	code, name string
	variants   []string
	price      cents
}

var (
	dollars    = currency{"USD", "$", "US Dollars"}
	euros      = currency{"EUR", "€", "Euro"}
	currencies = []currency{dollars, dollars, euros, {"GBP", "£", "pounds sterling"}}

	vendorStems = []string{
		"Borealis", "Harbour Light", "Redwood", "Kestrel", "Blue Heron", "Granite Peak", "Meridian", "Old Mill",
		"Juniper", "Copperline", "Tidewater", "Northgate", "Südhafen", "Lumière", "Saltmarsh", "Ironbridge",
		"Larkspur", "Three Rivers", "Quarry Lane", "Fjordline", "Amberfield", "Windward", "青葉", "Río Claro",
	}
	vendorTrades = []string{"Supply", "Office", "Trading", "Industrial", "Paper & Print", "Systems", "Wholesale", "Logistics"}
	vendorForms  = []string{"", " Ltd", " Inc.", " GmbH", " LLC", " Co."}

	colours  = []string{"black", "cyan", "grey", "white", "blue", "red"}
	packs    = []string{"box of 12", "box of 50", "pack of 6", "carton", "100 pieces"}
	lengths  = []string{"1 m", "2 m", "5 m", "10 m", "25 m"}
	products = []product{
		{"TNR", "Toner cartridge", colours, 64_00}, {"INK", "Ink bottle", colours, 19_00},
		{"PPR", "Copy paper", []string{"A4", "A3", "letter", "recycled"}, 6_50}, {"ENV", "Envelopes", packs, 11_00},
		{"CHR", "Task chair", colours, 189_00}, {"DSK", "Standing desk", []string{"oak", "birch", "walnut"}, 420_00},
		{"CBL", "Network cable", lengths, 8_00}, {"EXT", "Extension lead", lengths, 17_00},
		{"MON", "Monitor", []string{"24 inch", "27 inch", "32 inch"}, 240_00}, {"KBD", "Keyboard", colours, 45_00},
		{"GLV", "Nitrile gloves", packs, 13_00}, {"TAP", "Packing tape", packs, 9_00},
		{"LBL", "Shipping labels", packs, 21_00}, {"BLT", "Hex bolts M8", packs, 15_00},
		{"SSD", "Solid-state drive", []string{"1 TB", "2 TB", "4 TB"}, 130_00}, {"LMP", "Desk lamp", colours, 38_00},
		{"SVC", "On-site service", []string{"per hour", "call-out", "weekend"}, 95_00},
		{"FRT", "Freight", []string{"standard", "express", "pallet"}, 55_00},
	}
	remarks = []string{
		"Quote order PO-%d with your payment.", "Delivered against order %d.", "Customer account %d.",
		"Late payment bears interest. Our reference: %d.", "Returns within 14 days, under case %d.",
	}
	dateLayouts = []string{time.DateOnly, "2 Jan 2006", "January 2, 2006"}
)

func newInvoice(random *rand.Rand, serial int) *invoice {
	issued := time.Date(2025, time.January, 1+random.IntN(700), 0, 0, 0, 0, time.UTC)
	v := &invoice{
		random:     random,
		number:     fmt.Sprintf("%s-%d", pick(random, []string{"A", "INV", "R", "SO"}), serial),
		vendor:     pick(random, vendorStems) + " " + pick(random, vendorTrades) + pick(random, vendorForms),
		issued:     issued,
		due:        issued.AddDate(0, 0, pick(random, []int{14, 30, 45, 60})),
		dateLayout: pick(random, dateLayouts),
		currency:   pick(random, currencies),
		paid:       random.IntN(4) == 0,
		notes:      fmt.Sprintf(pick(random, remarks), 1000+random.IntN(900_000)),
	}
	for range 2 + random.IntN(5) {
		bought := pick(random, products)
		v.items = append(v.items, item{
			sku:         fmt.Sprintf("%s-%d", bought.code, 1000+random.IntN(9000)),
			description: bought.name + ", " + pick(random, bought.variants),
			qty:         1 + random.IntN(1+random.IntN(24)),
			price:       bought.price/2 + cents(random.IntN(int(bought.price))),
		})
	}
	return v
}

func (v *invoice) total() (sum cents) {
	for _, item := range v.items {
		sum += item.price * cents(item.qty)
	}
	return sum
}

// isCharge is true of an item that a document adds after a subtotal, if it comes last.
func (i item) isCharge() bool {
	return strings.HasPrefix(i.sku, "FRT") || strings.HasPrefix(i.sku, "SVC")
}

// subtotal leaves out the last item.
func (v *invoice) subtotal() cents {
	last := v.items[len(v.items)-1]
	return v.total() - last.price*cents(last.qty)
}

// document returns the text that a model would be given.
func (v *invoice) document() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s%s\nInvoice %s\nDate: %s\nDue:  %s\n\n",
		v.heading, v.vendor, v.number, v.issued.Format(v.dateLayout), v.due.Format(v.dateLayout))
	for i, item := range v.items {
		if i == len(v.items)-1 && item.isCharge() {
			fmt.Fprintf(&text, "Subtotal %26s\n", v.subtotal().grouped())
		}
		fmt.Fprintf(&text, "%s  %s\n%12d x %8s %11s\n",
			item.sku, item.description, item.qty, item.price.grouped(), (item.price * cents(item.qty)).grouped())
	}
	status := "Payable"
	if v.paid {
		status = "Paid"
	}
	fmt.Fprintf(&text, "\nTotal %29s\n\n%s in %s.\n%s\n", v.currency.symbol+v.total().grouped(), status, v.currency.words, v.notes)
	return text.String()
}
