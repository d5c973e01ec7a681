package propose_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/schema"
)

// answer returns the id, the value and the source of record i.
type answer func(i int, random *rand.Rand) (document int, value, source string)

// learn returns a line for each proposal, with ? before those that are not sure.
func learn(t *testing.T, count int, expected expect.Expectations, next answer) []string {
	t.Helper()
	s, err := schema.Compile([]byte(`{"type":["object","array"]}`))
	if err != nil {
		t.Fatal(err)
	}
	sample, random := propose.Sample{Schema: s, Expected: expected, Total: count}, rand.New(rand.NewPCG(1, 2))
	for i := range count {
		id, text, source := next(i, random)
		value, err := engine.Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		sample.Records = append(sample.Records, propose.Record{Document: id, ID: fmt.Sprint(id), Source: source, Value: &value})
	}
	findings, err := propose.From(sample)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, p := range findings.Proposals {
		if _, err := expect.Compile(p.Expectations(), s, ""); err != nil || p.Example == "" {
			t.Errorf("%s, for example %q: %v", &p, p.Example, err)
		}
		lines = append(lines, map[bool]string{false: "?"}[p.Sure]+p.String())
	}
	return lines
}

func amount(random *rand.Rand) int { return 1000 + random.IntN(900_000) }

// copied gives an amount that is missing from the source in one record of so many.
func copied(every int, instead func(amount int) int) answer {
	return func(i int, random *rand.Rand) (int, string, string) {
		printed := amount(random)
		given := printed
		if i%every == 0 {
			given = instead(printed)
		}
		return i, fmt.Sprintf(`{"sum":%d}`, given), fmt.Sprint("Sum: ", printed)
	}
}

// dated gives a date some years after the one in the source, which may go on to name that year, and a sum that is not there.
func dated(years int, names bool) answer {
	return func(i int, random *rand.Rand) (int, string, string) {
		year := 2026 + years + random.IntN(3)
		source := fmt.Sprintf("Signed on 2026-03-%02d.", 1+i%28) + map[bool]string{true: fmt.Sprint(" It was built in ", year)}[names]
		return i, fmt.Sprintf(`{"day":"%04d-%02d-09","sum":%d}`, year, 4+i%8, amount(random)), source
	}
}

func openEnded(i int, _ *rand.Rand) (int, string, string) {
	return i, `{"day":"9999-12-31"}`, fmt.Sprintf("Signed on 2026-03-%02d.", 1+i%28)
}

func bill(i int, random *rand.Rand) (int, string, string) {
	qty, price, other, off := 1+random.IntN(9), amount(random), amount(random), random.IntN(2)*amount(random)/10
	net, rate := qty*price+other, []int{7, 19}[random.IntN(2)]
	tax := float64(net*rate) / 100
	discount := map[bool]string{true: fmt.Sprintf(`"off":%d,`, off)}[off > 0]
	return i, fmt.Sprintf(`{"bill lines":[{"qty":%d,"unit price":%d,"amount":%d},{"qty":1,"unit price":%d,"amount":%[4]d}],"net":%d,"rate":%d,"tax":%.2f,%s"total":%.2f}`,
		qty, price, qty*price, other, net, rate, tax, discount, float64(net-off)+tax), ""
}

func TestFrom(t *testing.T) {
	for name, c := range map[string]struct {
		next answer
		want []string
	}{
		"a few misses":            {copied(50, func(n int) int { return n * 3 }), []string{"/sum is in the source"}},
		"misses with no reason":   {copied(8, func(n int) int { return n * 3 }), []string{"?/sum is in the source"}},
		"a prompt's example":      {copied(4, func(int) int { return 123 }), []string{"/sum is in the source"}},
		"a default":               {copied(8, func(int) int { return 0 }), []string{"?/sum is in the source"}},
		"a value that is derived": {copied(2, func(n int) int { return n * 3 }), nil},
		"dates that are made up":  {dated(1500, false), []string{"/day is in the source", "/sum is in the source"}},
		"a date that means never": {openEnded, nil},
		"dates that are derived":  {dated(99, false), nil},
		"dates of a named year":   {dated(-600, true), nil},
		"a few misses in each of many fields": {func(i int, random *rand.Rand) (int, string, string) {
			a, b, c := amount(random), amount(random), amount(random)
			source := strings.Replace(fmt.Sprint(" ", a, ", ", b, ", ", c), fmt.Sprint(map[int]int{0: a, 1: b, 2: c}[i%60]), "smudge", min(3/(i%60+1), 1))
			return i, fmt.Sprintf(`{"a":%d,"b":%d,"c":%d}`, a, b, c), source
		}, []string{"/a is in the source", "/b is in the source", "?/c is in the source"}},
		"chance and opinion": {func(i int, random *rand.Rand) (int, string, string) {
			return i, fmt.Sprintf(`{"rating":%d,"summary":"It is about item %d.","born":"19%d-01-02","seen":"202%d-01-02"}`,
				1+random.IntN(5), i, 10+random.IntN(80), random.IntN(9)), fmt.Sprint("1. 2. 3. 4. 5. Review ", amount(random))
		}, nil},
		"misses that other answers outvote": {func(i int, _ *rand.Rand) (int, string, string) {
			printed := 1000 + i/3*37
			given := printed + 50_000*(i%6/5)
			return i / 3, fmt.Sprintf(`{"sum":%d,"why":"I read the sum in try %d"}`, given, i), fmt.Sprint("Sum: ", printed)
		}, []string{"/sum is in the source"}},
		"misses that other answers share": {func(i int, _ *rand.Rand) (int, string, string) {
			printed := 1000 + i/2*37
			return i, fmt.Sprintf(`{"sum":%d}`, printed+50_000*(i/2%16/15)), fmt.Sprint("Sum: ", printed)
		}, []string{"?/sum is in the source"}},
		"sums and products": {bill, []string{
			"bill-lines-add-up: abs(sum($env[\"bill lines\"], .amount) - net) <= 0.01",
			"tax-multiplies-out: abs(net * rate / 100 - tax) <= 0.01",
			"total-adds-up: abs(net + tax - (off ?? 0) - total) <= 0.01",
			"amount-multiplies-out: all($env[\"bill lines\"], abs(.qty * #[\"unit price\"] - .amount) <= 0.01)",
		}},
		"a sum that true documents fail": {func(i int, random *rand.Rand) (int, string, string) {
			net, tax := amount(random), amount(random)
			total := net + tax + 500*(i%12/11)
			return i, fmt.Sprintf(`[{"net":%d,"tax":%d,"total":%d}]`, net, tax, total), fmt.Sprint(net, "; ", tax, "; ", total)
		}, []string{
			"/*/net is in the source", "/*/tax is in the source", "/*/total is in the source",
			"?total-adds-up: all($env, abs(.net + .tax - .total) <= 0.01)",
		}},
		"numbers that each vendor counts from 1": {func(i int, random *rand.Rand) (int, string, string) {
			day := 1 + random.IntN(14)
			return i, fmt.Sprintf(`{"no":"N-%d","vendor":"%s","total":%d,"from":"2026-%02d-%02d","to":"2026-%02[4]d-%[6]d"}`,
				i%200, []string{"Acme", "Borealis"}[i/200], amount(random), 1+i%12, day, day+10), ""
		}, []string{"to-after-from: to > from", "no two documents share /no, /vendor"}},
		"numbers of which some look like amounts, beside a code that some lack": {func(i int, random *rand.Rand) (int, string, string) {
			number := fmt.Sprintf([]string{"F26-%04d", "2026.%05d", "INV-%d", "%06d"}[i%4], 100+i)
			order := map[bool]string{true: fmt.Sprintf(`"order":"PO-%d",`, amount(random))}[i%3 > 0]
			return i, fmt.Sprintf(`{%s"number":%q}`, order, number), ""
		}, []string{"no two documents share /number"}},
		"only a code that some lack": {func(i int, _ *rand.Rand) (int, string, string) {
			return i, map[bool]string{true: fmt.Sprintf(`{"order":"PO-%d"}`, i), false: `{}`}[i%3 > 0], ""
		}, []string{"?no two documents share /order"}},
		"a code that many documents share": {func(i int, random *rand.Rand) (int, string, string) {
			return i, fmt.Sprintf(`{"account":"A-%d","total":%d}`, random.IntN(60), amount(random)), ""
		}, nil},
	} {
		got := learn(t, 300, expect.Expectations{}, c.next)
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(slices.Values(c.want))) {
			t.Errorf("%s: got\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestFrom_ProposesNothingFromTooLittle(t *testing.T) {
	for count := range 10 {
		if got := learn(t, count, expect.Expectations{}, bill); got != nil {
			t.Errorf("%d records: %v", count, got)
		}
	}
}

func TestFrom_LeavesOutWhatIsExpected(t *testing.T) {
	expected := expect.Expectations{Holds: map[string]string{"mine": "total == net + tax - (off ?? 0)", "tax-multiplies-out": "net > 0"}}
	got := strings.Join(learn(t, 100, expected, bill), "\n")
	if strings.Contains(got, "total-adds-up") || !strings.Contains(got, "tax-multiplies-out-2: ") {
		t.Errorf("got\n%s", got)
	}
	if got := learn(t, 100, expect.Expectations{InSource: []string{""}}, copied(50, func(int) int { return 7 })); got != nil {
		t.Errorf("got %v", got)
	}
}
