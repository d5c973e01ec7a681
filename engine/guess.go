package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/engine/words"
)

// guess is a valid value that suggesting rules reach.
type guess struct {
	from  *attempt
	value *tree.Node
	// rules are all that it takes, and changes those that alter from's value.
	rules   []*rule.Rule
	changes []change
	// label is empty where the changes speak for themselves.
	label string
}

type change struct {
	path string
	edit.Choice
}

func (g *guess) suggestion(data json.RawMessage) Suggestion {
	return Suggestion{
		Rule: g.rules[0].Name, Label: g.describe(), Data: data,
		Incomplete: slices.ContainsFunc(g.rules, func(r *rule.Rule) bool {
			return r == rule.CutOff || r == rule.LeftOutData || r == rule.MissingValue
		}),
	}
}

var labels = map[*rule.Rule]string{
	rule.CutOff:            "closed where it ends",
	rule.LeftOutData:       "only what was given",
	rule.MissingValue:      "without what has no value",
	rule.RivalAnswers:      "the answer that fits",
	rule.ListInProse:       "the list in the prose",
	rule.UnclosedReasoning: "the last draft",
	rule.AmbiguousQuote:    "one reading of the quotes",
	rule.AmbiguousBracket:  "one reading of the brackets",
	rule.AmbiguousEscape:   "as it was written",
}

// cloned returns the change with a value of its own, for a root that will be changed in place again.
func (c change) cloned() change {
	if c.Value != nil {
		c.Value = new(c.Value.Clone())
	}
	return c
}

// apply leaves root sharing the children of the new value.
func (c change) apply(root *tree.Node) error {
	if c.Value == nil {
		return root.Delete(c.path)
	}
	return root.Set(c.path, *c.Value)
}

// mostNamed is the most changes that a label lists.
const mostNamed = 2

func (g *guess) describe() string {
	const longestValue = 30
	if g.label != "" {
		return g.label
	}
	var parts []string
	if len(g.changes) < len(g.rules) {
		parts = append(parts, labels[g.rules[0]])
	}
	for _, c := range g.changes[:min(len(g.changes), mostNamed)] {
		if c.Value == nil {
			parts = append(parts, "without "+c.path)
			continue
		}
		parts = append(parts, strings.TrimPrefix(c.path+" = "+words.Shorten(string(c.Value.JSON()), longestValue), " = "))
	}
	if len(g.changes) > mostNamed {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, ", ")
}
