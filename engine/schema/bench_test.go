package schema

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seam/seam/engine/tree"
)

const benchSchema = `{"type":"object","additionalProperties":false,"required":["number","vendor","issued","currency","lines","total"],
	"properties":{"number":{"type":"string","minLength":1},"vendor":{"type":"string"},"issued":{"type":"string","format":"date"},
		"due":{"anyOf":[{"type":"string","format":"date"},{"type":"null"}]},"currency":{"enum":["USD","EUR","GBP"]},
		"lines":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/line"}},"total":{"type":"number","minimum":0,"multipleOf":0.01}},
	"$defs":{"line":{"type":"object","additionalProperties":false,"required":["sku","qty","price"],
		"properties":{"sku":{"type":"string"},"description":{"anyOf":[{"type":"string"},{"type":"null"}]},
			"qty":{"type":"integer","minimum":1},"price":{"anyOf":[{"type":"number","minimum":0},{"type":"null"}]}}}}}`

// benchInvoices are about 600 bytes each, and share no free text or amount.
func benchInvoices(b *testing.B) []*tree.Node {
	b.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	invoices := make([]*tree.Node, 2048)
	for i := range invoices {
		lines := make([]string, 3+random.IntN(5))
		for j := range lines {
			lines[j] = fmt.Sprintf(`{"sku":"S-%d","description":"Part %x","qty":%d,"price":%.2f}`,
				random.Uint32(), random.Uint64(), 1+random.IntN(50), 1e4*random.Float64())
		}
		invoices[i] = parse(b, fmt.Sprintf(`{"number":"INV-%d","vendor":"Vendor %x","issued":"%d-03-14","due":"%[3]d-04-14","currency":"EUR","lines":[%s],"total":%.2f}`,
			i, random.Uint64(), 2000+i, strings.Join(lines, ","), 1e6*random.Float64()))
	}
	return invoices
}

// BenchmarkCompile_ManyDefinitions should take about ten times as long for ten times as many.
func BenchmarkCompile_ManyDefinitions(b *testing.B) {
	// The %d of a reference is the number of its target, and that of keywords the number of their definition.
	for _, kind := range []struct{ name, reference, keywords string }{
		{"pointers", `"$ref":"#/$defs/d%d"`, `"title":"%d"`},
		{"components", `"$ref":"#/schemas/d%d"`, `"title":"%d"`},
		{"contains", `"$ref":"#/$defs/d%d"`, `"contains":{"const":%d}`},
		{"anchors", `"$ref":"#a%d"`, `"$anchor":"a%d"`},
		{"ids", `"$ref":"d%d.json"`, `"$id":"d%d.json"`},
		{"dynamic", `"$dynamicRef":"#a%d"`, `"$dynamicAnchor":"a%d"`},
	} {
		for _, count := range []int{300, 3000} {
			properties, definitions := make([]string, count), make([]string, count)
			for i := range count {
				properties[i] = fmt.Sprintf(`"p%d":{`+kind.reference+`}`, i, i)
				definitions[i] = fmt.Sprintf(`"d%d":{`+kind.keywords+`,"type":"object","required":["a"],`+
					`"properties":{"a":{"prefixItems":[{"type":"string"}]},"b":{`+kind.reference+`}}}`, i, i, (7*i+1)%count)
			}
			holder := "$defs"
			if kind.name == "components" {
				holder = "schemas"
			}
			text := fmt.Sprintf(`{"properties":{%s},%q:{%s}}`, strings.Join(properties, ","), holder, strings.Join(definitions, ","))
			b.Run(fmt.Sprint(kind.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					mustCompile(b, text).Root().Valid(parse(b, `{"p1":{"a":["x"]}}`))
				}
			})
		}
	}
}

func BenchmarkValid(b *testing.B) {
	invoices, root := benchInvoices(b), mustCompile(b, benchSchema).Root()
	plain, err := plainLibrary(benchSchema)
	if err != nil {
		b.Fatal(err)
	}
	for name, valid := range map[string]func(*tree.Node) bool{
		"shape":   root.Valid,
		"library": func(value *tree.Node) bool { return plain.Validate(value.Any()) == nil },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.RunParallel(func(pb *testing.PB) {
				for i := 0; pb.Next(); i++ {
					if !valid(invoices[i%len(invoices)]) {
						b.Error("a valid invoice fails")
					}
				}
			})
		})
	}
}

func BenchmarkViolations(b *testing.B) {
	invoice, root := benchInvoices(b)[0], mustCompile(b, benchSchema).Root()
	invoice.At("/lines/1/qty").Text = "0"
	b.ReportAllocs()
	for b.Loop() {
		root.Violations(invoice)
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		mustCompile(b, benchSchema)
	}
}
