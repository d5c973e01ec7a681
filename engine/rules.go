package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
)

// Rule is one named kind of defect.
type Rule = rule.Rule

// FaultKind is one named cause of a reject.
type FaultKind = rule.FaultKind

// Rules returns every rule.
func Rules() []Rule {
	var rules []Rule
	for _, r := range rule.All() {
		rules = append(rules, *r)
	}
	return rules
}

// LookupRule returns the rule of that name. It also describes a saved fix.
func LookupRule(name string) (Rule, bool) {
	if r := rule.Named(name); r != nil {
		return *r, true
	}
	if strings.HasPrefix(name, SavedFixPrefix) {
		return *savedFixRule(name), true
	}
	return Rule{}, false
}

// FaultKinds returns every kind of fault.
func FaultKinds() []FaultKind { return slices.Clone(rule.FaultKinds()) }

func namedRule(name string) (*rule.Rule, error) {
	if r := rule.Named(name); r != nil {
		return r, nil
	}
	var names []string
	for _, r := range rule.All() {
		names = append(names, r.Name)
	}
	if near := spelling.Nearest(name, names); len(near) > 0 {
		return nil, fmt.Errorf("there is no rule %q: did you mean %s?", name, names[near[0]])
	}
	return nil, fmt.Errorf("there is no rule %q", name)
}

func rulesTurnedOff(names []string) (map[*rule.Rule]bool, error) {
	off := map[*rule.Rule]bool{}
	for _, name := range names {
		if stage := rule.Stage(name); stage == rule.Extraction || stage == rule.Coercion {
			for _, r := range rule.All() {
				off[r] = off[r] || r.Stage == stage && !r.Suggests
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

func rulesTrusted(names []string) (map[*rule.Rule]bool, error) {
	trusted := map[*rule.Rule]bool{}
	for _, name := range names {
		r, err := namedRule(name)
		if err != nil {
			return nil, err
		}
		if !r.Suggests {
			return nil, fmt.Errorf("the rule %s takes no guess, so it repairs without being trusted", name)
		}
		trusted[r] = true
	}
	return trusted, nil
}
