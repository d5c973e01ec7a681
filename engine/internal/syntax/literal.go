package syntax

import (
	"strings"

	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

type literal struct {
	json string
	rule rule.ID
}

var literals = map[string]literal{
	"true": {json: "true"}, "false": {json: "false"}, "null": {json: "null"},
	"True": {"true", rule.PythonLiteral}, "False": {"false", rule.PythonLiteral}, "None": {"null", rule.PythonLiteral},
	"TRUE": {"true", rule.PythonLiteral}, "FALSE": {"false", rule.PythonLiteral},
	"NULL": {"null", rule.PythonLiteral}, "Null": {"null", rule.PythonLiteral},
	"nil": {"null", rule.PythonLiteral}, "nan": {"null", rule.PythonLiteral}, "inf": {"null", rule.PythonLiteral}, "-inf": {"null", rule.PythonLiteral},
	"undefined": {"null", rule.JSLiteral}, "NaN": {"null", rule.JSLiteral}, "-NaN": {"null", rule.JSLiteral},
	"Infinity": {"null", rule.JSLiteral}, "-Infinity": {"null", rule.JSLiteral}, "+Infinity": {"null", rule.JSLiteral},
}

func (p *Parser) literal(n *tree.Node, text string) bool {
	word, ok := literals[text]
	if !ok || word.rule != "" && p.isTextHere(text, word) {
		return false
	}
	if word.json != "null" {
		n.Kind, n.Text = tree.Bool, word.json
	}
	if word.rule != "" {
		p.edit(word.rule, p.pos, p.pos+len(text), word.json)
	}
	p.pos += len(text)
	return true
}

// isTextHere reports whether a word such as True or None is bare text, because the schema
// wants a string and no boolean, or has an enum member of that name and allows no null.
func (p *Parser) isTextHere(text string, word literal) bool {
	shape := p.shape()
	if word.json != "null" {
		return shape.Types()&(schema.String|schema.Boolean) == schema.String
	}
	for _, member := range shape.Enum() {
		if strings.EqualFold(member.Text, text) {
			return shape.Types()&schema.Null == 0
		}
	}
	return false
}
