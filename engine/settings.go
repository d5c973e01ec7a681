package engine

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/rule"
)

// Settings change how responses are judged. The zero value is the default.
type Settings struct {
	// Locale is a BCP 47 tag, such as "en-US", that decides how to read amounts and dates with two readings.
	Locale string `json:"locale,omitempty"`
	// Off names rules that must not fire. "extraction" and "coercion" name whole stages.
	Off []string `json:"off,omitempty"`
	// Trust names suggesting rules whose first suggestion counts as a repair.
	Trust []string `json:"trust,omitempty"`
	// Fixes are saved fixes.
	Fixes []Fix `json:"fixes,omitempty"`
	// Fallback is a valid value that is attached to every reject.
	Fallback json.RawMessage `json:"fallback,omitempty"`
	// Expect says what is true of the data. A valid value that fails it has doubts.
	Expect Expectations `json:"expect,omitzero"`
	// Reader is what was learned from other records, or nil. It adds doubts, and gives each valid result a risk.
	Reader *reader.Knowledge `json:"-"`
}

// SavedFixPrefix starts the rule name of a correction made by a Fix.
const SavedFixPrefix = "saved-fix:"

// Fix is a reviewer's edit, applied to each response that has its old value, valid or not.
type Fix struct {
	Name string `json:"name"`
	// Path is a JSON Pointer in which * stands for any list index.
	Path string `json:"path"`
	// From is the value that must stand at Path.
	From json.RawMessage `json:"from"`
	// To replaces it. Nil deletes the member.
	To json.RawMessage `json:"to,omitempty"`
}

// Rule is one named kind of defect.
type Rule = rule.Rule

// FaultKind is one named cause of a reject.
type FaultKind = rule.FaultKind

// Rules returns every rule.
func Rules() []Rule { return rule.All() }

// LookupRule returns the rule of that name. It also describes a saved fix.
func LookupRule(name string) (Rule, bool) {
	if strings.HasPrefix(name, SavedFixPrefix) {
		return Rule{Name: name, Stage: rule.Coercion, Explanation: "A reviewer made this edit to an earlier record, and saved it as a fix."}, true
	}
	return rule.Named(name)
}

// FaultKinds returns every kind of fault.
func FaultKinds() []FaultKind { return rule.FaultKinds() }

func namedRule(name string) (rule.ID, error) {
	if _, known := rule.Named(name); known {
		return rule.ID(name), nil
	}
	var names []string
	for _, r := range rule.All() {
		names = append(names, r.Name)
	}
	if near := spelling.Nearest(name, names); len(near) > 0 {
		return "", fmt.Errorf("there is no rule %q: did you mean %s?", name, names[near[0]])
	}
	return "", fmt.Errorf("there is no rule %q", name)
}

func rulesTurnedOff(names []string) (map[rule.ID]bool, error) {
	off := map[rule.ID]bool{}
	for _, name := range names {
		if stage := rule.Stage(name); stage == rule.Extraction || stage == rule.Coercion {
			for _, r := range rule.All() {
				if r.Stage == stage && !r.Suggests {
					off[rule.ID(r.Name)] = true
				}
			}
			continue
		}
		r, err := namedRule(name)
		if err != nil {
			return nil, err
		}
		off[r] = true
	}
	return off, nil
}

func rulesTrusted(names []string) (map[rule.ID]bool, error) {
	trusted := map[rule.ID]bool{}
	for _, name := range names {
		r, err := namedRule(name)
		if err != nil {
			return nil, err
		}
		if !r.Suggests() {
			return nil, fmt.Errorf("the rule %s takes no guess, so it repairs without being trusted", name)
		}
		trusted[r] = true
	}
	return trusted, nil
}
