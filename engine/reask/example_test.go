package reask_test

import (
	"context"
	"fmt"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/schema"
)

func ExampleCase_Attempts() {
	invoice, _ := schema.Compile([]byte(`{"type": "object", "required": ["vendor", "total"]}`))
	e, _ := engine.New(invoice, engine.Settings{})
	model := func(context.Context, string) (reask.Answer, error) {
		return reask.Answer{Response: engine.Response{Text: `{"vendor": "Acme", "total": 1250}`}}, nil
	}

	response := engine.Response{Text: `{"vendor": "Acme"}`}
	reject := reask.NewCase(e, "Acme bills $1,250.00.", response, e.Judge(response))
	for attempt, err := range reject.Attempts(context.Background(), model, reask.DefaultAttempts) {
		fmt.Println(attempt.Approved, string(attempt.Result.Data), err)
	}
	// Output: true {"vendor":"Acme","total":1250} <nil>
}
