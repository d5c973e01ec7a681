package engine_test

import (
	"slices"
	"testing"

	"github.com/seam/seam/engine"
)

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
