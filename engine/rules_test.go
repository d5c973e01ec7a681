package engine_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/rule"
)

var update = flag.Bool("update", false, "rewrite docs/reference/rules.md")

func fired(result engine.Result, name string) bool {
	return slices.ContainsFunc(result.Corrections, func(c engine.Correction) bool { return c.Rule == name })
}

func TestEachRuleRepairsItsExample(t *testing.T) {
	for _, r := range engine.Rules() {
		var settings engine.Settings
		if r.Suggests {
			settings.Trust = []string{r.Name}
		}
		got := judgeSoundly(t, newEngine(t, r.Schema, settings), engine.Response{Text: r.Example})
		if string(got.Data) != r.Repaired || !fired(got, r.Name) {
			t.Errorf("%s: want %s, got %s by %+v", r.Name, r.Repaired, summary(got), got.Corrections)
		}
	}
}

func TestSuggestingRulesOnlySuggestUnlessTrusted(t *testing.T) {
	for _, r := range engine.Rules() {
		if !r.Suggests {
			continue
		}
		got := judgeSoundly(t, newEngine(t, r.Schema, engine.Settings{}), engine.Response{Text: r.Example})
		if len(got.Suggestions) == 0 || got.Suggestions[0].Rule != r.Name || string(got.Suggestions[0].Data) != r.Repaired || fired(got, r.Name) {
			t.Errorf("%s: want the suggestion %s, got %s", r.Name, r.Repaired, summary(got))
		}
	}
}

func TestARuleThatIsOffNeitherFiresNorSuggests(t *testing.T) {
	for _, r := range engine.Rules() {
		got := judgeSoundly(t, newEngine(t, r.Schema, engine.Settings{Off: []string{r.Name}}), engine.Response{Text: r.Example})
		suggested := r.Suggests && slices.ContainsFunc(got.Suggestions, func(s engine.Suggestion) bool { return s.Rule == r.Name })
		if fired(got, r.Name) || suggested || got.Verdict == engine.Repair {
			t.Errorf("%s: got %s", r.Name, summary(got))
		}
	}
}

func TestRulesPageIsCurrent(t *testing.T) {
	const path = "../docs/reference/rules.md"
	want := rulesPage()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s is out of date: run go test ./engine -run RulesPage -update (%v)", path, err)
	}
}

func rulesPage() string {
	var page strings.Builder
	page.WriteString("# Rules and faults\n\n<!-- Generated from engine/rule by: go test ./engine -run RulesPage -update -->\n\n" +
		"`seam rules RULE` explains one rule. `--off RULE` turns one off, and `--trust RULE` lets a suggesting rule repair;\n" +
		"see [settings](settings.md). In the examples, ⏎ is a newline.\n")
	section := func(title string, belongs func(engine.Rule) bool) {
		fmt.Fprintf(&page, "\n## %s\n\n| Rule | Defect | Response | Becomes |\n|---|---|---|---|\n", title)
		for _, r := range engine.Rules() {
			if belongs(r) {
				fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", r.Name, prose(r.Explanation), code(r.Example), code(r.Repaired))
			}
		}
	}
	for _, stage := range []rule.Stage{rule.Extraction, rule.Syntax, rule.Coercion} {
		section(strings.ToUpper(string(stage[:1]))+string(stage[1:]), func(r engine.Rule) bool { return r.Stage == stage && !r.Suggests })
	}
	section("Suggesting rules", func(r engine.Rule) bool { return r.Suggests })
	page.WriteString("\n## Faults\n\n| Kind | Cause |\n|---|---|\n")
	for _, kind := range engine.FaultKinds() {
		fmt.Fprintf(&page, "| `%s` | %s |\n", kind.Name, prose(kind.Explanation))
	}
	return page.String()
}

func prose(text string) string { return strings.NewReplacer(`\`, `\\`, "*", `\*`).Replace(text) }

func code(text string) string {
	text = strings.NewReplacer("\n", "⏎", "|", `\|`).Replace(text)
	if strings.Contains(text, "`") {
		return "```` " + text + " ````"
	}
	return "`" + text + "`"
}
