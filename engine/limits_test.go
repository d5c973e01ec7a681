package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
)

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	sized := func(size int) string { return `"` + strings.Repeat("x", size-2) + `"` }
	e := newEngine(t, "", engine.Settings{})
	for limit, texts := range map[string][2]string{
		"128 levels":  {nested(128), nested(129)},
		"1000 digits": {"[-0." + strings.Repeat("9", 999) + "]", "[" + strings.Repeat("9", 1001) + "]"},
		"±1000":       {"[1e-1000]", "[1e-1001]"},
		"16 MiB":      {sized(engine.MaxResponseBytes), sized(engine.MaxResponseBytes + 1)},
	} {
		if got := e.Judge(engine.Response{Text: texts[0]}); got.Verdict != engine.Accept {
			t.Errorf("at the limit of %s: %v", limit, got.Faults)
		}
		got := e.Judge(engine.Response{Text: texts[1]})
		if got.Verdict != engine.Reject || got.Faults[0].Kind != "limit" || !strings.Contains(got.Faults[0].Message, limit) {
			t.Errorf("past the limit of %s: %s %v", limit, got.Verdict, got.Faults)
		}
	}
}

// A recursive union takes time exponential in the depth, unless work is remembered or bounded.
func TestRecursiveUnionsEnd(t *testing.T) {
	branch := func(key string) string {
		return `{"type":"object","properties":{"next":{"$ref":"#"},"` + key + `":{"type":"integer"}}}`
	}
	e := newEngine(t, `{"anyOf":[`+branch("a")+","+branch("b")+`,{"type":"integer"}]}`, engine.Settings{})
	for leaf, want := range map[string]engine.Verdict{"1": engine.Accept, `"x"`: engine.Reject} {
		text := strings.Repeat(`{"next":`, 100) + leaf + strings.Repeat("}", 100)
		if got := judgeSoundly(t, e, engine.Response{Text: text}); got.Verdict != want {
			t.Errorf("with the leaf %s: %s", leaf, got.Verdict)
		}
	}
}

// runs are texts that repeat their middle part, each aimed at one loop or look-ahead.
var runs = map[string][3]string{
	"string":          {`{"note": "`, `some words\n`, `"}`},
	"raw-newlines":    {`{"note": "`, "some words\n", `"}`},
	"inner-quotes":    {`{"note": "`, `say "so" `, `"}`},
	"quotes":          {`{"note": "`, `"`, `"}`},
	"quotes-commas":   {`["`, `a ", " `, `"]`},
	"apostrophes":     {`{'note': '`, `a'b `, `'}`},
	"backslashes":     {`{"note": "`, `\`, `"}`},
	"latex":           {`{"note": "`, `$\frac{1}{2}$ \times `, `"}`},
	"path":            {`{"note": "see C:`, `\new`, `"}`},
	"joined":          {`{"note": "a"`, ` + "b"`, `}`},
	"list":            {`[`, `{"sku": "A", "qty": 1},`, `]`},
	"list-coerced":    {`[`, `{sku: 1, "Qty": "1"},`, `]`},
	"list-invalid":    {`[`, `{"sku": "A", "qty": "x"},`, `]`},
	"list-cut-off":    {`[`, `{"sku": "A", "qty": 1},`, ``},
	"list-unclosed":   {"```\n[", `{"sku": "A", "qty": 1},`, "{}\n```"},
	"wrong-closers":   {`[`, `{"sku": "A", "qty": 1],`, `]`},
	"sequence":        {``, "{\"sku\": \"A\", \"qty\": 1}\n", ``},
	"repeated-keys":   {`{`, `"note": "a",`, `}`},
	"early-closers":   {`{"a": 1`, `} "a": 1`, `}`},
	"open-braces":     {``, `{`, ``},
	"open-brackets":   {``, `[ a `, ``},
	"open-strings":    {``, `["`, ``},
	"closers":         {`{"a": 1}`, `}`, ``},
	"parentheses":     {`[`, `(1 `, `]`},
	"fences":          {``, "```\n", ``},
	"fenced-starts":   {``, "```json\n{\"note\": \"a\n", ``},
	"backticks":       {``, "`", ``},
	"tags":            {``, `<a>`, ``},
	"reasoning":       {``, `<think>`, ``},
	"lone-closers":    {``, `{"a": 1}</think>`, ``},
	"citations":       {``, `see [1] `, `{"note": "a"}`},
	"comments":        {`{"note": "a`, `"// `, `}`},
	"open-comments":   {``, `{/*`, ``},
	"spaces":          {`{"note":`, ` `, `"a"}`},
	"bare":            {`{"note": `, `word `, `}`},
	"bare-quotes":     {`{"note": a`, `b"c`, `}`},
	"quote-marks":     {`> [1,`, ` >,`, `]`},
	"quoted-lines":    {"> [\n", "> 1,\n", `> 1]`},
	"bullets":         {``, "- {\"a\": 1}\n", ``},
	"afterword":       {`{"note": "a"} `, `it is instead, `, ``},
	"tagged-prose":    {`{"a": 1} `, `<b>a is 1</b> `, ``},
	"keys-in-prose":   {`{"a": 1} so `, `the "a": 1 and `, ``},
	"turns":           {``, "<|user|>a<|assistant|>b\n", `{"a": 1}`},
	"labelled-turns":  {``, "User: a\nAssistant: b\n", `{"a": 1}`},
	"program":         {`x = {"a": 1}`, "\nprint(x)", ``},
	"arguments":       {``, `<parameter=a>1</parameter>`, `</function>`},
	"open-arguments":  {``, `<parameter=a>`, ``},
	"calls":           {`[`, `add(sku="A", qty=1), `, `]`},
	"list-amounts":    {`[`, `{"sku": "1.234,5", "qty": "$1.000", "x": 1.200},`, `]`},
	"list-leaks":      {`[`, `{"sku": "a</parameter>\u0000", "qty": 1},`, `]`},
	"escapes":         {`{"note": "`, `a\_b \[see\] `, `"}`},
	"answers-in-line": {``, `"k": {"a": 1} `, ``},
}

func run(name string, size int) engine.Response {
	parts := runs[name]
	return engine.Response{Text: parts[0] + strings.Repeat(parts[1], size/len(parts[1])) + parts[2]}
}

func engineForRun(tb testing.TB, name string) *engine.Engine {
	tb.Helper()
	if strings.Contains(runs[name][1], "sku") {
		return newEngine(tb, schemas["lines"], engine.Settings{})
	}
	return newEngine(tb, "", engine.Settings{})
}

func TestLongRunsAreJudgedSoundly(t *testing.T) {
	for name := range runs {
		judgeSoundly(t, engineForRun(t, name), run(name, 10_000))
	}
}

// A look-ahead that is quadratic would use up the allowance of work, and give a reject.
func TestLongSoundRunsPass(t *testing.T) {
	for _, name := range []string{"string", "raw-newlines", "inner-quotes", "apostrophes", "latex", "joined", "list-coerced", "citations", "repeated-keys", "afterword", "tagged-prose", "keys-in-prose", "program", "calls", "escapes"} {
		if got := engineForRun(t, name).Judge(run(name, 200_000)); got.Verdict == engine.Reject {
			t.Errorf("%s: %v", name, &got.Faults[0])
		}
	}
}

// BenchmarkGrowth shows that time and memory are linear: ten times the size keeps the MB/s.
func BenchmarkGrowth(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		e := engineForRun(b, name)
		for _, size := range []int{1e6, 1e7} {
			b.Run(fmt.Sprintf("%s/%dMB", name, size/1e6), func(b *testing.B) {
				response := run(name, size)
				b.SetBytes(int64(len(response.Text)))
				b.ReportAllocs()
				for b.Loop() {
					e.Judge(response)
				}
			})
		}
	}
}
