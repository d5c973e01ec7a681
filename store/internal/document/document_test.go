package document_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/internal/document"
)

func reading(t *testing.T, format string, args ...any) *agree.Answer {
	t.Helper()
	value, err := engine.Parse(fmt.Sprintf(format, args...))
	if err != nil {
		t.Fatal(err)
	}
	return &agree.Answer{Value: &value}
}

func TestGroup(t *testing.T) {
	type ties = []document.Record
	for want, records := range map[string]ties{
		"[[1] [2]]":         {{Reply: 1}, {Reply: 2}},
		"[[1 2] [3]]":       {{Reply: 1}, {Reply: 1}, {Reply: 3}},
		"[[1 3] [2]]":       {{Source: 7}, {Source: 8}, {Source: 7}},
		"[[1 2 3]]":         {{Source: 7}, {Kept: 5}, {Source: 7, Kept: 5}},
		"[[1 2 3] [4]]":     {{}, {Rerun: true, Reply: 2}, {Reply: 2}, {}},
		"[[1] [2] [3]]":     {{}, {}, {Rerun: true}},
		"[[1] [2 3]]":       {{}, {Source: 8}, {Source: 8, Rerun: true}},
		"[[1] [2] [3] [4]]": {{Rerun: true}, {}, {}, {}},
	} {
		for i := range records {
			records[i].Number = i + 1
		}
		if got := fmt.Sprint(document.Group(records)); got != want {
			t.Errorf("%+v gives %s, want %s", records, got, want)
		}
	}
}

func TestAreCopiedFrom(t *testing.T) {
	for _, c := range []struct {
		source  string
		answers []string
		want    bool
	}{
		{"The tower in Paris opened in 1889.", []string{`"Paris"`, `1889`, `true`}, true},
		{"The tower in Paris opened in 1889.", []string{`"Paris"`, `"Eiffel"`}, true},
		{"Invoice A-1042, total 310.20", []string{`["A-1042",310.2]`, `["A-1042",310.2]`, `["A-1042",310.2]`}, true},
		{"Is it billing or support?", []string{`"billing"`, `"support"`, `"billing"`, `"support"`, `"billing"`}, false},
		{"The tower opened in 1889.", []string{`1889`, `true`, `false`}, true},
		{"Is it Tier 1 or Tier 2?", []string{`"Tier 1"`, `"Tier 2"`, `"Tier 1"`, `"Tier 2"`}, false},
		{"Give Tier 1 or Tier 2, and Zone 1.", slices.Repeat([]string{`["Tier 1","Zone 1"]`, `["Tier 2","Zone 1"]`}, 5), false},
		{"Rate it from 1 to 10.", []string{`1`, `10`, `7`}, false},
		{"Read this 2026 bill.", []string{`[2026,"Acme",31.5]`, `[2026,"Bolt",99.9]`}, false},
		{"Is the image spam?", []string{`true`, `false`}, false},
	} {
		byID := map[string][]*agree.Answer{}
		for i, text := range c.answers {
			byID[fmt.Sprint(i)] = []*agree.Answer{reading(t, "%s", text)}
		}
		if got := document.AreCopiedFrom(c.source, byID); got != c.want {
			t.Errorf("%s from %q: got %v", c.answers, c.source, got)
		}
	}
}

// TestLooksLikeRerun tries each kind of answer on many batches, both of new documents and of the same ones again.
func TestLooksLikeRerun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		size   int
		isSeen bool
		make   func() *agree.Answer
	}{
		"one invoice": {1, true, func() *agree.Answer {
			return reading(t, `{"number":"A-%d","total":%d.5,"currency":"EUR"}`, 1000+random.IntN(9000), 100+random.IntN(900))
		}},
		"a few vendors": {30, true, func() *agree.Answer {
			return reading(t, `{"vendor":"V%d","iban":"DE%[1]d99","city":"C%[1]d","total":%d}`, random.IntN(4), random.IntN(9000))
		}},
		"even labels":     {60, true, func() *agree.Answer { return reading(t, `{"spam":%v}`, random.IntN(2) == 0) }},
		"one label":       {60, false, func() *agree.Answer { return reading(t, `{"spam":false,"by":"The Big Company Ltd"}`) }},
		"one label, once": {1, false, func() *agree.Answer { return reading(t, `{"mood":"happy"}`) }},
	} {
		for range 50 {
			var fresh, again []document.Pair
			for i := range c.size {
				first := c.make()
				fresh, again = append(fresh, document.Pair{Earlier: first, Later: c.make()}), append(again, document.Pair{Earlier: first, Later: first})
				if i%10 == 9 {
					again[i].Later = c.make()
				}
			}
			if isFresh, isAgain := document.LooksLikeRerun(fresh), document.LooksLikeRerun(again); isFresh || isAgain != c.isSeen {
				t.Fatalf("%s: new documents look like a rerun: %v; the same ones do: %v", name, isFresh, isAgain)
			}
		}
	}
}

func TestChoose(t *testing.T) {
	type with = document.Answer
	says := func(a, b int, rest with) with {
		rest.Text, rest.Valid = fmt.Sprintf(`{"a":%d,"b":%d}`, a, b), true
		return rest
	}
	atA := []string{"/a"}
	for name, c := range map[string]struct {
		answers []with
		want    string
	}{
		"the first of equals":          {[]with{says(1, 1, with{}), says(1, 1, with{})}, "1 map[]"},
		"the newest version":           {[]with{says(1, 1, with{}), says(1, 1, with{Version: 1})}, "2 map[]"},
		"a tie":                        {[]with{says(1, 1, with{}), says(1, 2, with{})}, "1 map[1:[/b] 2:[/b]]"},
		"a majority":                   {[]with{says(1, 1, with{}), says(1, 2, with{}), says(1, 2, with{})}, "2 map[]"},
		"a majority at each value":     {[]with{says(2, 1, with{}), says(1, 2, with{}), says(1, 1, with{})}, "3 map[]"},
		"a doubt gives way":            {[]with{says(9, 1, with{Doubts: atA}), says(1, 1, with{})}, "2 map[]"},
		"but only at its value":        {[]with{says(9, 2, with{Doubts: atA}), says(1, 1, with{})}, "1 map[1:[/a /b] 2:[/a /b]]"},
		"and not at all that it holds": {[]with{says(9, 1, with{Doubts: []string{""}}), says(1, 1, with{})}, "1 map[1:[/a] 2:[/a]]"},
		"a remark beside a plain one":  {[]with{says(1, 1, with{Doubts: []string{""}, HasRemark: true}), says(1, 1, with{})}, "2 map[]"},
		"a remark and a doubt":         {[]with{says(1, 1, with{}), says(1, 1, with{Doubts: []string{"", "/a"}, HasRemark: true})}, "2 map[]"},
		"a doubt about a shared value": {[]with{says(9, 1, with{}), says(9, 1, with{Doubts: atA})}, "2 map[]"},
		"a reject has no vote":         {[]with{{}, says(1, 1, with{})}, "2 map[]"},
		"an approval":                  {[]with{says(1, 1, with{}), says(1, 1, with{}), says(2, 2, with{Decision: document.Approved})}, "3 map[]"},
		"the later approval":           {[]with{says(1, 1, with{Decision: document.Approved, Order: 2}), says(2, 2, with{Decision: document.Approved, Order: 1})}, "1 map[]"},
		"two approvals at once":        {[]with{says(1, 1, with{Decision: document.Approved}), says(2, 1, with{Decision: document.Approved})}, "1 map[1:[/a] 2:[/a]]"},
		"a value that a person gave":   {[]with{says(1, 1, with{}), says(5, 1, with{Decision: document.Amended, Given: atA})}, "2 map[]"},
		"settles nothing else":         {[]with{says(1, 1, with{}), says(5, 2, with{Decision: document.Amended, Given: atA})}, "1 map[1:[/a /b] 2:[/b]]"},
		"a fix is never outvoted":      {[]with{says(1, 1, with{}), says(1, 1, with{}), says(5, 1, with{Decision: document.Amended, Changed: atA})}, "1 map[1:[/a] 2:[/a] 3:[/a]]"},
		"a reopened answer":            {[]with{says(1, 1, with{}), says(1, 1, with{Decision: document.Reopened})}, "2 map[]"},
	} {
		answers := make([]*document.Answer, len(c.answers))
		for i := range answers {
			answers[i], c.answers[i].Number = &c.answers[i], i+1
		}
		outcome := document.Chooser{Usual: func(string, *tree.Node) int { return 0 }}.Choose(answers)
		if got := fmt.Sprint(outcome.Lead, outcome.Disputes); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestIsVersion(t *testing.T) {
	shape := func(properties string) *schema.Shape {
		compiled, err := schema.Compile([]byte(`{"type":"object","properties":{` + properties + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Root()
	}
	for _, c := range []struct {
		a, b, name string
		want       bool
	}{
		{`"total":{}`, `"total":{},"vat":{}`, "other.json", true},
		{`"a":{},"b":{},"c":{},"d":{}`, `"a":{},"b":{},"c":{"type":"string"},"e":{}`, "task_v2.schema.json", true},
		{`"a":{},"b":{},"c":{},"d":{}`, `"a":{},"b":{},"c":{},"e":{}`, "topic.json", false},
		{`"a":{},"b":{},"c":{},"d":{}`, `"a":{},"b":{},"c":{},"e":{}`, "task2.json", false},
		{`"a":{},"b":{},"c":{},"d":{}`, `"a":{},"b":{},"c":{},"e":{}`, "/elsewhere/task.json", false},
		{`"name":{"description":"buyer"}`, `"name":{"description":"seller"},"why":{}`, "seller.json", false},
		{`"label":{"enum":["good","bad"]}`, `"label":{"enum":["sport","news"]},"why":{}`, "topic.json", false},
		{`"id":{}`, `"id":{},"b":{},"c":{},"d":{}`, "other.json", false},
	} {
		if got := document.LikenessOf(shape(c.a), shape(c.b)).IsVersion("task.json", c.name); got != c.want {
			t.Errorf("%s and %s, in %s: got %v", c.a, c.b, c.name, got)
		}
	}
}
