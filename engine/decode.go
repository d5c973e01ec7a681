package engine

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"sync"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// enginesByType holds an *Engine with default settings for each reflect.Type that Decode has seen.
var enginesByType sync.Map

// Decode judges a response under the schema of T, and decodes its data into a T.
// On a reject, the error is the first *Fault, and the result holds the rest. If the data has doubts,
// the error is the first *Doubt, and the value is returned beside it.
func Decode[T any](response string) (T, Result, error) {
	cached, _ := enginesByType.Load(reflect.TypeFor[T]())
	e, ok := cached.(*Engine)
	if !ok {
		s, err := schema.For[T]()
		if err == nil {
			e, err = New(s, Settings{})
		}
		if err != nil {
			var zero T
			return zero, Result{}, err
		}
		enginesByType.Store(reflect.TypeFor[T](), e)
	}
	return DecodeWith[T](e, Response{Text: response})
}

// DecodeWith is Decode with an engine of the caller's, for a schema, settings or a stop reason.
// On a reject it returns the engine's fallback, if there is one, beside the error.
func DecodeWith[T any](e *Engine, response Response) (T, Result, error) {
	var value T
	result := e.Judge(response)
	if result.Verdict != Reject {
		err := e.unmarshal(result.Data, &value)
		if err == nil && len(result.Doubts) > 0 {
			err = &result.Doubts[0]
		}
		return value, result, err
	}
	if result.Fallback != nil {
		if err := e.unmarshal(result.Fallback, &value); err != nil {
			return value, result, err
		}
	}
	return value, result, &result.Faults[0]
}

func (e *Engine) unmarshal(data json.RawMessage, into any) error {
	root, err := Parse(string(data))
	if err != nil {
		return err
	}
	spellIntegers(&root)
	if err := json.Unmarshal(root.JSON(), into); err != nil {
		return fmt.Errorf("the data is valid, but does not decode: %w", err)
	}
	return nil
}

// spellIntegers writes 3.0 as 3. It is an integer to JSON Schema, but not to encoding/json.
func spellIntegers(n *tree.Node) {
	if n.IsInteger() && strings.ContainsAny(n.Text, ".eE") {
		if exact, ok := new(big.Rat).SetString(n.Text); ok {
			n.Text = exact.RatString()
		}
	}
	for i := range n.Children {
		spellIntegers(&n.Children[i])
	}
}
