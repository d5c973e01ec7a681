// Package engine judges a language model's response by fixed rules: text in, result out.
// It does no I/O and reads no clock, so the same input and settings always give the same bytes.
//
// A response is the model's raw text. Its verdict is Accept (strict JSON that is valid),
// Repair (rules reach the one value that any careful person would read there) or Reject.
// A rule is one named kind of defect, and a correction is one edit that it made. A reject
// has faults, which say why, and suggestions, which are valid values that take a guess.
// A valid value has doubts if it fails what Settings.Expect says of it, or Settings.Reader would have given another.
//
// Use Decode to get a Go value in one call, New and Engine.Judge to judge under a JSON
// Schema, and Engine.NewStream for a response that is still arriving.
package engine

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/internal/coerce"
	"github.com/seam/seam/engine/internal/spelling"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/reply"
	"github.com/seam/seam/engine/rule"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Engine judges responses under one schema and one set of settings. It is safe for concurrent use.
type Engine struct {
	schema   *schema.Schema
	shape    *schema.Shape
	coercer  coerce.Coercer
	off      map[rule.ID]bool
	trusted  map[rule.ID]bool
	fixes    []savedFix
	fallback json.RawMessage
	expect   *expect.Set
	locale   string
	// reader may be nil. earlier is zero but after ForEditOf or ForMendOf.
	reader  *reader.Reader
	earlier reader.Raised
}

// New returns an engine. With a nil schema it judges only syntax. It refuses settings that
// name an unknown rule or locale, a fallback that is not valid, and expectations that do not fit the schema.
func New(s *schema.Schema, settings Settings) (*Engine, error) {
	e := &Engine{schema: s, shape: s.Root(), locale: settings.Locale}
	locale, err := spelling.ParseLocale(settings.Locale)
	if err != nil {
		return nil, err
	}
	e.off, err = rulesTurnedOff(settings.Off)
	if err != nil {
		return nil, err
	}
	e.trusted, err = rulesTrusted(settings.Trust)
	if err != nil {
		return nil, err
	}
	e.fixes, err = parseFixes(settings.Fixes)
	if err != nil {
		return nil, err
	}
	e.expect, err = expect.Compile(settings.Expect, s, settings.Locale)
	if err != nil {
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
	return e.WithReader(settings.Reader), nil
}

// Schema returns the engine's schema, which may be nil.
func (e *Engine) Schema() *schema.Schema { return e.schema }

// Judge gives the verdict on one response.
func (e *Engine) Judge(response Response) Result {
	j := e.newJudge()
	defer j.release()
	result, _ := j.conclude(response)
	return result
}

func (e *Engine) withFallback(result Result) Result {
	if result.Verdict == Reject {
		result.Fallback = bytes.Clone(e.fallback)
	}
	return result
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

// Response is a model's raw text, with what is known of how it ended.
type Response = reply.Response

// Stop is why a response ended.
type Stop = reply.Stop

// The ways in which a response can end. Package reply says what each means.
const (
	StopUnknown     = reply.StopUnknown
	StopFinished    = reply.StopFinished
	StopLimit       = reply.StopLimit
	StopCutOff      = reply.StopCutOff
	StopRefused     = reply.StopRefused
	StopError       = reply.StopError
	StopUnreadable  = reply.StopUnreadable
	StopTooLarge    = reply.StopTooLarge
	StopUnfinished  = reply.StopUnfinished
	StopInReasoning = reply.StopInReasoning
	StopInvalid     = reply.StopInvalid
)

// MaxResponseBytes is the size of the largest response that is judged.
const MaxResponseBytes = reply.MaxResponseBytes
