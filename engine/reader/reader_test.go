package reader_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

var billSchema = must(schema.Compile([]byte(`{"properties":{"kind":{"enum":["bill","refund"]},"from":{"type":"string"},"day":{"type":"string"},
	"order":{"type":["string","null"]},"card":{"type":"string"},"net":{"type":"number"},"total":{"type":"number"},"mood":{"type":"string"},
	"lines":{"items":{"required":["what","cost"],"properties":{"what":{"type":"string"},"cost":{"type":"number"}}}}}}`)))

// bill is a made-up document. Every fifth is a refund, and every other has an order.
type bill struct {
	source string
	value  *tree.Node
}

var (
	names = strings.Fields("Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow")
	goods = strings.Fields("bolts brushes cable chalk glue hinges nails paint rope sand tape tiles")
	cards = []string{"4111111111111111", "5500005555555559", "4012888888881881", "6011000990139424", "378282246310005", "5105105105105100"}
)

func newBill(number int) bill {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	name := func() string { return names[random.IntN(len(names))] + " " + names[random.IntN(len(names))] + " Ltd" }
	title, kind, sign := "BILL", "bill", ""
	if number%5 == 0 {
		title, kind, sign = "REFUND", "refund", "-"
	}
	from, day, card, order, net := name(), 1+random.IntN(14), cards[number%len(cards)], "null", 0
	source := fmt.Sprintf("%s\nFrom: %s\nShip to: %s\nDate: %d March 2026\nPay by: %d March 2026\n", title, from, name(), day, day+14)
	if number%2 == 0 {
		order = fmt.Sprintf(`"PO-%d"`, 1000+number)
		source += fmt.Sprintf("Your order: PO-%d\n", 1000+number)
	}
	var lines []string
	for _, i := range random.Perm(len(goods))[:3+random.IntN(3)] {
		cost := 100 + random.IntN(900)
		source, net = source+fmt.Sprintf("%-12s %4d.00\n", goods[i], cost), net+cost
		lines = append(lines, fmt.Sprintf(`{"what":%q,"cost":%d}`, goods[i], cost))
	}
	source += fmt.Sprintf("Net %13d.00\nTOTAL %11d.50\nCard %s\n", net, net+net/5, card)
	return bill{source, new(must(engine.Parse(fmt.Sprintf(
		`{"kind":%q,"from":%q,"day":"2026-03-%02d","order":%s,"card":%q,"lines":[%s],"net":%d,"total":%s%d.5,"mood":"calm %d"}`,
		kind, from, day, order, card, strings.Join(lines, ","), net, sign, net+net/5, number))))}
}

// with returns the bill with some JSON at a pointer, or for "" without what is there.
func (b bill) with(pointer, text string) bill {
	b.value = new(b.value.Clone())
	if text == "" {
		must(0, b.value.Delete(pointer))
	} else {
		must(0, b.value.Set(pointer, must(engine.Parse(text))))
	}
	return b
}

func (b bill) at(pointer string) string { return string(b.value.At(pointer).JSON()) }

func (b bill) withNetAsTotal() bill {
	return b.with("/total", strings.TrimRight(b.at("/total"), "0123456789.")+b.at("/net"))
}

func (b bill) example() reader.Example { return reader.Example{Source: b.source, Value: b.value} }

func examples(count int, answer func(bill) bill) (all []reader.Example) {
	for number := range count {
		all = append(all, answer(newBill(number)).example())
	}
	return all
}

func truly(b bill) bill { return b }

func learn(t *testing.T, examples []reader.Example, checks ...reader.Check) *reader.Reader {
	t.Helper()
	known := must(reader.Learn(t.Context(), reader.Sample{Schema: billSchema, Examples: examples, Checks: checks}))
	return must(reader.Decode(known.Encode())).Reader(billSchema, "")
}

func describe(doubts []expect.Doubt) string {
	var lines []string
	for _, doubt := range doubts {
		line := doubt.Kind + " " + doubt.Error()
		if len(doubt.Choices) > 0 {
			line += " -> " + string(doubt.Choices[0].Value)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantDoubts(t *testing.T, r *reader.Reader, b bill, want string) {
	t.Helper()
	if got := describe(r.Read(b.value, b.source, 0).Doubts); got != want {
		t.Errorf("%s\n%s\ngot  %s\nwant %s", b.source, b.value.JSON(), got, want)
	}
}

func TestRead_HoldsEachKindOfMistakeAndNoTrueAnswer(t *testing.T) {
	r := learn(t, examples(120, truly))
	for number := 1000; number < 1100; number++ {
		wantDoubts(t, r, newBill(number), "")
	}
	b, refund := newBill(1002), newBill(1005)
	shipTo, _, _ := strings.Cut(strings.SplitAfter(b.source, "Ship to: ")[1], "\n")
	short := strings.Replace(b.at("/from"), " Ltd", "", 1)
	for _, c := range []struct {
		bill
		want string
	}{
		{b.withNetAsTotal(), `wrong-place /total: ` + b.at("/net") + ` follows "Net"; /total usually follows "TOTAL" -> ` + b.at("/total")},
		{b.with("/from", tree.Quote(shipTo)), `wrong-place /from: "` + shipTo + `" follows "Ship to:"; /from usually follows "From:" -> ` + b.at("/from")},
		{b.with("/from", short), `wrong-place /from: ` + short + ` is only part of ` + b.at("/from") + ` -> ` + b.at("/from")},
		{b.with("/order", "null"), `omitted /order: it is empty, but "PO-2002" follows "Your order:", as /order usually does -> "PO-2002"`},
		{b.with("/kind", `"refund"`).with("/total", "-"+b.at("/total")), `wrong-place /kind: it is "refund", but is "bill" in other documents that have "BILL" -> "bill"`},
		{refund.with("/total", refund.at("/total")[1:]), `wrong-sign /total: ` + refund.at("/total")[1:] +
			` is positive, but is negative in other records whose /kind is "refund" -> ` + refund.at("/total")},
	} {
		wantDoubts(t, r, c.bill, c.want)
	}
}

func TestRead_OffersEachMissingItem(t *testing.T) {
	r, b := learn(t, examples(120, truly)), newBill(1002)
	short := b.with("/lines/2", "").with("/lines/0", "")
	doubts := r.Read(short.value, b.source, 0).Doubts
	end := fmt.Sprint("/lines/", len(short.value.At("/lines").Children))
	if len(doubts) != 2 || doubts[0].Path != end || string(doubts[0].Choices[0].Value) != b.at("/lines/0") || string(doubts[1].Choices[0].Value) != b.at("/lines/2") {
		t.Fatal(describe(doubts))
	}
	raised := reader.Raised{Value: short.value, Doubts: doubts}
	for _, edit := range []bill{short.with(end, b.at("/lines/0")), short.with(end, `{"what":"typed","cost":1}`)} {
		if left := raised.Follow(edit.value); len(left) != 1 || left[0].Name != doubts[1].Name || edit.value.At(left[0].Path) != nil {
			t.Errorf("after one was added: %s", describe(left))
		}
	}
	if left := raised.Follow(short.with("/net", "1").value); len(left) != 2 {
		t.Errorf("after another edit: %s", describe(left))
	}
}

func TestFollow_KeepsADoubtWithItsValue(t *testing.T) {
	b := newBill(1)
	raised := reader.Raised{Value: b.value, Doubts: []expect.Doubt{{Kind: expect.WrongPlace, Path: "/lines/2/cost"}, {Kind: expect.NotInSource, Path: "/net"}}}
	for edit, want := range map[*tree.Node]string{
		b.with("/net", "1").value:          "wrong-place /lines/2/cost: ",
		b.with("/lines/0", "").value:       "wrong-place /lines/1/cost: ",
		b.with("/lines/2/cost", "1").value: "",
		b.with("/lines/2", "").value:       "",
	} {
		if got := describe(raised.Follow(edit)); got != want {
			t.Errorf("%s: got %q, want %q", edit.JSON(), got, want)
		}
	}
}

func TestRead_TestsCheckDigitsWithNoSource(t *testing.T) {
	all := examples(30, func(b bill) bill { b.source = ""; return b })
	b := newBill(0).with("/card", `"4111111111111112"`)
	b.source = ""
	wantDoubts(t, learn(t, all), b, `bad-checksum /card: "4111111111111112" has the wrong Luhn check digits`)
}

func TestLearn_HoldsTheSamplesOwnMistakes(t *testing.T) {
	all := examples(100, truly)
	for _, i := range []int{3, 41, 77} {
		all[i] = newBill(i).withNetAsTotal().example()
	}
	r := learn(t, all)
	for i, e := range all {
		if isHeld := len(r.Read(e.Value, e.Source, 0).Doubts) > 0; isHeld != (i == 3 || i == 41 || i == 77) {
			t.Errorf("record %d: held is %v", i, isHeld)
		}
	}
}

func TestLearn_KeepsQuietWhereTheQuestionChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	anyCost := func(b bill) bill { return b.with("/net", b.at(fmt.Sprintf("/lines/%d/cost", random.IntN(3)))) }
	known := must(reader.Learn(t.Context(), reader.Sample{Schema: billSchema, Examples: examples(100, anyCost)}))
	for number := 1000; number < 1050; number++ {
		wantDoubts(t, known.Reader(billSchema, ""), anyCost(newBill(number)), "")
	}
	for _, skill := range known.Skills() {
		if skill.CanHelp() != (skill.Path != "/net") || skill.Path == "/mood" {
			t.Errorf("%+v", skill)
		}
	}
}

func TestLearn_TakesOneCorrectionOverAModelThatAlwaysErrs(t *testing.T) {
	unsigned := func(b bill) bill { return b.with("/total", strings.TrimPrefix(b.at("/total"), "-")) }
	for _, count := range []int{5, 100} {
		for path, mistake := range map[string]func(bill) bill{
			"/total": bill.withNetAsTotal, "/order": func(b bill) bill { return b.with("/order", "null") }, "sign": unsigned,
		} {
			all, next := examples(count, mistake), newBill(1010)
			all[0].Value, all[0].Replaced = newBill(0).value, all[0].Value
			r := learn(t, all)
			doubts := r.Read(mistake(next).value, next.source, 0).Doubts
			if len(doubts) != 1 || string(doubts[0].Choices[0].Value) != next.at(doubts[0].Path) {
				t.Errorf("%s among %d: %s", path, count, describe(doubts))
			}
			wantDoubts(t, r, next, "")
			wantDoubts(t, r, newBill(1011), "")

			// An approval of the same mistake ends the lesson.
			all = append(all, reader.Example{Source: next.source, Value: mistake(next).value, IsChecked: true})
			if count > reader.FewestExamples {
				wantDoubts(t, learn(t, all), mistake(newBill(1020)), "")
			}
		}
	}
}

func TestRead_RanksAFailingSumThatIsNotSure(t *testing.T) {
	r := learn(t, examples(60, truly), reader.Check{Name: "small", Expression: "net < 100000", Failing: 0.05})
	usual, large := newBill(1001), newBill(1001).with("/net", "100000")
	large.source = strings.Replace(large.source, usual.at("/net")+".00", "100000.00", 1)
	if a, b := r.Read(usual.value, usual.source, 0), r.Read(large.value, large.source, 0); a.Risk >= b.Risk || b.Doubts != nil || len(b.Hints) != 1 {
		t.Errorf("%+v and %+v", a, b)
	}
}

func TestPlaces_TakesTheFieldsOwn(t *testing.T) {
	b := newBill(1001)
	b.source = "Ref " + b.at("/net") + "\n" + b.source
	if got := learn(t, examples(60, truly)).Places(b.value, b.source)[b.value.At("/net")]; got < strings.Index(b.source, "Net") {
		t.Errorf("it is at %d", got)
	}
}

func TestLearn_GivesTheSameOnAnyNumberOfCoresAndKeepsNoText(t *testing.T) {
	sample := reader.Sample{Schema: billSchema, Examples: examples(60, truly)}
	first := must(reader.Learn(t.Context(), sample)).Encode()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !bytes.Equal(first, must(reader.Learn(t.Context(), sample)).Encode()) {
		t.Error("one core gave another reader")
	}
	text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(first)))))
	if i := slices.IndexFunc(slices.Concat(names[5:6], cards, []string{"Ship to", "PO-10", "brushes"}), func(word string) bool { return bytes.Contains(text, []byte(word)) }); i >= 0 {
		t.Errorf("it has word %d", i)
	}
}

func TestDecode_RefusesDamage(t *testing.T) {
	whole := must(reader.Learn(t.Context(), reader.Sample{Schema: billSchema, Examples: examples(25, truly)})).Encode()
	flipped := bytes.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for _, data := range [][]byte{nil, whole[:len(whole)-1], flipped} {
		if _, err := reader.Decode(data); err == nil {
			t.Errorf("it took %d bytes", len(data))
		}
	}
	if _, err := reader.Decode(bytes.Replace(whole, []byte("reader 1"), []byte("reader 0"), 1)); !errors.Is(err, reader.ErrOtherVersion) {
		t.Error(err)
	}
}

// FuzzRead holds that any source and any value give only choices that the schema allows.
func FuzzRead(f *testing.F) {
	all := examples(40, truly)
	all[0].Replaced = newBill(0).withNetAsTotal().value
	r := must(reader.Learn(f.Context(), reader.Sample{Schema: billSchema, Examples: all})).Reader(billSchema, "")
	f.Add(newBill(1).source, string(newBill(2).value.JSON()))
	f.Add("合計 1億2,340万 \xff|\t|\n\n<td>3.</td>", `{"lines":[null,{"what":""},[]],"total":-0,"day":"1/2/26","from":"合計"}`)
	f.Fuzz(func(t *testing.T, source, text string) {
		value, err := engine.Parse(text)
		if err != nil {
			return
		}
		opinion := r.Read(&value, source, 0)
		for _, doubt := range slices.Concat(opinion.Doubts, opinion.Hints) {
			for _, choice := range doubt.Choices {
				if offered, err := engine.Parse(string(choice.Value)); err != nil || !billSchema.Root().At(&value, doubt.Path).Valid(&offered) {
					t.Errorf("%s at %s", choice.Value, doubt.Path)
				}
			}
		}
		some := slices.Repeat([]reader.Example{{Source: source, Value: &value, Replaced: all[1].Value}}, 2)
		must(reader.Learn(t.Context(), reader.Sample{Schema: billSchema, Examples: append(some, all[1])})).Reader(billSchema, "").Read(&value, source, 0)
	})
}
