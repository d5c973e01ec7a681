// Package rule lists the kinds of defect that the engine knows. The commands, the console
// and the reference page all come from this list.
package rule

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

var (
	all    []*Rule
	byName = map[string]*Rule{}
)

// All returns every rule, by stage, with the suggesting rules last.
func All() []*Rule { return all }

// Named returns the rule of that name, or nil.
func Named(name string) *Rule { return byName[name] }

type example struct{ response, schema, repaired string }

func repairs(stage Stage, name, explanation string, e example) *Rule {
	r := &Rule{Name: name, Stage: stage, Explanation: explanation, Example: e.response, Schema: e.schema, Repaired: e.repaired}
	all, byName[name] = append(all, r), r
	return r
}

func suggests(stage Stage, name, explanation string, e example) *Rule {
	r := repairs(stage, name, explanation, e)
	r.Suggests = true
	return r
}

// field returns the schema of an object with one required key.
func field(key, schema string) string {
	return `{"type":"object","properties":{"` + key + `":` + schema + `},"required":["` + key + `"]}`
}
