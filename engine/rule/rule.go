// Package rule lists the kinds of defect that the engine knows. The commands, the console
// and the reference page all come from this list, which no importer can change. It imports
// nothing of seam.
package rule

import (
	"slices"
	"sync"
)

// Stage is the part of the work that a rule belongs to.
type Stage string

// The stages, in the order in which they run.
const (
	// Extraction finds the answer in the text around it.
	Extraction Stage = "extraction"
	// Syntax turns the answer into strict JSON.
	Syntax Stage = "syntax"
	// Coercion gives values the type and spelling that the schema wants.
	Coercion Stage = "coercion"
)

// Rule is one named kind of defect.
type Rule struct {
	Name        string `json:"name"`
	Stage       Stage  `json:"stage"`
	Explanation string `json:"explanation"`
	// Suggests marks a rule that takes a guess, and so repairs only when it is trusted.
	Suggests bool `json:"suggests"`
	// Example is a response on which the rule fires under Schema, and Repaired is what it becomes.
	Example  string `json:"example"`
	Schema   string `json:"schema,omitempty"`
	Repaired string `json:"repaired"`
}

var byID = sync.OnceValue(func() map[ID]*Rule {
	rules := make(map[ID]*Rule, len(all))
	for i := range all {
		rules[ID(all[i].Name)] = &all[i]
	}
	return rules
})

// All returns every rule, by stage, with the suggesting rules last.
func All() []Rule { return slices.Clone(all) }

// Named returns the rule of that name.
func Named(name string) (Rule, bool) {
	if r := byID()[ID(name)]; r != nil {
		return *r, true
	}
	return Rule{}, false
}

// Suggests reports whether the rule takes a guess.
func (id ID) Suggests() bool {
	r := byID()[id]
	return r != nil && r.Suggests
}

type example struct{ response, schema, repaired string }

func repairs(stage Stage, id ID, explanation string, e example) Rule {
	return Rule{Name: string(id), Stage: stage, Explanation: explanation, Example: e.response, Schema: e.schema, Repaired: e.repaired}
}

func suggests(stage Stage, id ID, explanation string, e example) Rule {
	r := repairs(stage, id, explanation, e)
	r.Suggests = true
	return r
}

// field returns the schema of an object with one required key.
func field(key, schema string) string {
	return `{"type":"object","properties":{"` + key + `":` + schema + `},"required":["` + key + `"]}`
}
