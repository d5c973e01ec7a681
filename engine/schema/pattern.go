package schema

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// hiddenPrefix starts a stand-in for a pattern that Go's regexp would refuse or read differently, such as
// a lookahead. The library compiles the stand-in, and linking puts the real pattern in its place.
const hiddenPrefix = `\b\Bhidden:`

// patternTimeout stops a backtracking match, whose steps cannot be counted.
const patternTimeout = time.Second

// pattern is a compiled regular expression: Go's where that has the syntax, as it takes linear time.
type pattern struct {
	text         string
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	// isHidden means that the library has only a stand-in.
	isHidden bool
}

func hidePatterns(node *tree.Node) {
	if keyword := node.Member("pattern"); keyword != nil && keyword.Kind == tree.String {
		hide(&keyword.Text)
	}
	if keyword := node.Member("patternProperties"); keyword != nil {
		for i := range keyword.Children {
			hide(&keyword.Children[i].Key)
		}
	}
}

func hide(text *string) {
	if _, err := syntax.Parse(*text, syntax.Perl); err != nil || withUnicodeSpaces(*text) != *text {
		*text = hiddenPrefix + hex.EncodeToString([]byte(*text))
	}
}

// spaceClasses has what \s and \S match in JavaScript. In Go, a no-break space is not a space.
var spaceClasses = map[string]string{
	`\s`: `\t-\r \xa0\x{1680}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}\x{2000}-\x{200a}`,
	`\S`: `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`,
}

var escapeOrBracket = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\.|\[:\w+:]|[][]`) })

// withUnicodeSpaces spells out each \s and \S of a pattern.
func withUnicodeSpaces(text string) string {
	inClass := false
	return escapeOrBracket().ReplaceAllStringFunc(text, func(token string) string {
		members, isSpaceClass := spaceClasses[token]
		switch {
		case isSpaceClass && inClass:
			return members
		case isSpaceClass:
			return "[" + members + "]"
		case len(token) == 1:
			inClass = token == "["
		}
		return token
	})
}

// reveal returns the pattern that the schema's author wrote.
func reveal(compiled *regexp.Regexp) (*pattern, error) {
	encoded, hidden := strings.CutPrefix(compiled.String(), hiddenPrefix)
	if !hidden {
		return &pattern{text: compiled.String(), linear: compiled}, nil
	}
	text, err := hex.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	if linear, err := regexp.Compile(withUnicodeSpaces(string(text))); err == nil {
		return &pattern{text: string(text), linear: linear, isHidden: true}, nil
	}
	// JavaScript has two modes: only one knows \p{…}, and only the other allows needless escapes.
	backtracking, err := regexp2.Compile(string(text), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil && !strings.Contains(string(text), `\p{`) {
		backtracking, err = regexp2.Compile(string(text), regexp2.ECMAScript)
	}
	if err != nil {
		return nil, fmt.Errorf("the pattern is not a JavaScript regular expression: %w", err)
	}
	backtracking.MatchTimeout = patternTimeout
	return &pattern{text: string(text), backtracking: backtracking, isHidden: true}, nil
}

// match reports whether text matches. Its error means that the match was given up.
func (p *pattern) match(text string) (bool, error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	return p.backtracking.MatchString(text)
}

// matches is match for use during a validation, which it ends if the match is given up.
func (p *pattern) matches(text string) bool {
	matched, err := p.match(text)
	if err != nil {
		panic(limitError("matching the pattern " + shorten(p.text) + " passes the limit on backtracking"))
	}
	return matched
}

// Validate is the pattern keyword, for a hidden pattern.
func (p *pattern) Validate(ctx jsonschema.ValidationContext, value any) error {
	if text, ok := value.(string); ok && !p.matches(text) {
		return ctx.Error("pattern", "no match")
	}
	return nil
}

// memberPatterns stands for properties, patternProperties and additionalProperties together,
// where one of the patterns is hidden.
type memberPatterns struct{ owner *subschema }

func (m memberPatterns) Validate(ctx jsonschema.ValidationContext, value any) error {
	members, _ := value.(map[string]any)
	var failures []error
	for key, member := range members {
		for _, sub := range m.owner.forMember(key, func(p *pattern) bool { return p.matches(key) }) {
			ctx.EvaluatedProp(key)
			if err := ctx.Validate(sub.gated, "patternProperties", member, "member"); err != nil {
				failures = append(failures, err)
			}
		}
	}
	if failures == nil {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", "members"), failures...)
}
