package engine

import (
	"encoding/json"
	"fmt"

	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Engine judges responses under one schema and one set of settings. It is safe for concurrent use.
type Engine struct {
	schema   *schema.Schema
	shape    *schema.Shape
	coercer  coerce.Coercer
	off      map[*rule.Rule]bool
	trusted  map[*rule.Rule]bool
	fixes    []savedFix
	fallback json.RawMessage
}

// New returns an engine. With a nil schema it judges only syntax. It refuses settings that
// name an unknown rule or locale, and a fallback that is not valid.
func New(s *schema.Schema, settings Settings) (*Engine, error) {
	e := &Engine{schema: s, shape: s.Root()}
	locale, err := spelling.ParseLocale(settings.Locale)
	if err != nil {
		return nil, err
	}
	if e.off, err = rulesTurnedOff(settings.Off); err != nil {
		return nil, err
	}
	if e.trusted, err = rulesTrusted(settings.Trust); err != nil {
		return nil, err
	}
	if e.fixes, err = parseFixes(settings.Fixes); err != nil {
		return nil, err
	}
	e.coercer = coerce.Coercer{Locale: locale, Off: e.off}
	if settings.Fallback != nil {
		result := e.Validate(string(settings.Fallback))
		if result.Verdict == Reject {
			return nil, fmt.Errorf("the fallback is not valid: %w", &result.Faults[0])
		}
		e.fallback = result.Data
	}
	return e, nil
}

// Schema returns the engine's schema, which may be nil.
func (e *Engine) Schema() *schema.Schema { return e.schema }

// Judge gives the verdict on one response.
func (e *Engine) Judge(response Response) Result {
	j := e.newJudge()
	defer j.release()
	return e.withFallback(j.judge(response))
}

func (e *Engine) withFallback(result Result) Result {
	if result.Verdict == Reject {
		result.Fallback = e.fallback
	}
	return result
}

// Validate judges a value that a person wrote or edited, and changes nothing: the verdict is
// Accept, with Data, or Reject, with faults, choices and suggestions. The text must be strict
// JSON; Partial is nil if it is not.
func (e *Engine) Validate(text string) Result {
	j := e.newJudge()
	defer j.release()
	j.text = text
	reading, fault := parseStrict(&j.scanner.Parser, text)
	if fault != nil {
		return Result{Verdict: Reject, Faults: []Fault{*fault}}
	}
	a := &attempt{reading: reading, value: reading.Root}
	if a.valid = e.shape.Valid(&a.value); !a.valid {
		c := &choice{attempt: a}
		problems := j.problemsOf(a)
		return j.explain(c, problems, j.guesses(c, problems))
	}
	return Result{Verdict: Accept, Data: j.keepCompact(text), Unrelated: e.isUnrelated(&a.value)}
}

// isUnrelated reports whether value has keys, but none that the schema says anything of.
func (e *Engine) isUnrelated(value *tree.Node) bool {
	if value.Kind != tree.Object || len(value.Children) == 0 || len(e.shape.Properties()) == 0 {
		return false
	}
	for i := range value.Children {
		key := value.Children[i].Key
		if _, named := e.shape.Property(key); named || e.shape.Member(key).Types() != schema.AnyType {
			return false
		}
	}
	return true
}
