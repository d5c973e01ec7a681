package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	infer "github.com/google/jsonschema-go/jsonschema"
)

// For returns the schema of a Go type. A field is required unless its json tag says omitempty
// or omitzero, and its jsonschema tag is its description. Other keys are forbidden.
func For[T any]() (*Schema, error) { return forType(reflect.TypeFor[T]()) }

func forType(t reflect.Type) (*Schema, error) {
	// For these, the inferred schema would pass values that encoding/json cannot decode.
	exact := map[reflect.Type]*infer.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.Number]():     {Type: "number"},
		reflect.TypeFor[json.RawMessage](): {},
	}
	inferred, err := infer.ForType(t, &infer.ForOptions{TypeSchemas: exact})
	if err != nil {
		return nil, fmt.Errorf("no schema describes %s: %w", t, err)
	}
	text, err := json.Marshal(inferred)
	if err != nil {
		return nil, fmt.Errorf("writing the schema of %s: %w", t, err)
	}
	return Compile(text)
}
