package engine_test

import (
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
)

func ExampleDecode() {
	type Invoice struct {
		Vendor string  `json:"vendor"`
		Items  int     `json:"items"`
		Total  float64 `json:"total"`
	}
	invoice, result, err := engine.Decode[Invoice]("Sure!\n{vendor: 'Acme', items: 3.0, total: '$1,234.50'}")
	fmt.Println(invoice, result.Verdict, err)

	_, result, err = engine.Decode[Invoice](`{"vendor": "Acme", "items": 3, "total": 12`)
	fmt.Println(result.Verdict, err)
	// Output:
	// {Acme 3 1234.5} repair <nil>
	// reject the response ends before its closing brackets
}

func ticketEngine(settings engine.Settings) *engine.Engine {
	s, err := schema.Compile([]byte(`{
		"type": "object",
		"properties": {"priority": {"type": "integer"}, "due": {"type": "string", "format": "date"}},
		"required": ["priority"]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	e, err := engine.New(s, settings)
	if err != nil {
		log.Fatal(err)
	}
	return e
}

func ExampleEngine_Judge() {
	result := ticketEngine(engine.Settings{}).Judge(engine.Response{Text: `{"priority":"4",}`})
	fmt.Printf("%s %s\n", result.Verdict, result.Data)
	for _, c := range result.Corrections {
		fmt.Printf("%s: pass %d, bytes %d-%d become %q\n", c.Rule, c.Pass, c.Start, c.End, c.Text)
	}
	// Output:
	// repair {"priority":4}
	// trailing-comma: pass 1, bytes 15-16 become ""
	// quoted-number: pass 2, bytes 12-15 become "4"
}

func ExampleEngine_Judge_reject() {
	response := engine.Response{Text: `{"priority": 4, "due": "04/07/2026"}`}
	result := ticketEngine(engine.Settings{}).Judge(response)
	fmt.Println(&result.Faults[0])
	for _, s := range result.Suggestions {
		fmt.Printf("%s\n", s.Data)
	}
	fmt.Printf("%s\n", ticketEngine(engine.Settings{Locale: "en-GB"}).Judge(response).Data)
	// Output:
	// /due: "04/07/2026" could be 2026-04-07 or 2026-07-04; a locale settles it
	// {"priority":4,"due":"2026-04-07"}
	// {"priority":4,"due":"2026-07-04"}
	// {"priority":4,"due":"2026-07-04"}
}

func ExampleNew_referenceList() {
	vendors := expect.NewTable("name", "iban")
	vendors.Add("Acme Ltd", "GB11")
	e, err := engine.New(nil, engine.Settings{Expect: engine.Expectations{InList: map[string]expect.List{
		"vendors": {Match: map[string]string{"/vendor": "name"}, Rows: vendors},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	doubt := e.Judge(engine.Response{Text: `{"vendor": "Acme"}`}).Doubts[0]
	fmt.Printf("%s: %s\n", doubt.Message, doubt.Choices[0].Value)
	// Output: "Acme" is not in the list vendors: "Acme Ltd"
}

func ExampleDecodeWith() {
	e := ticketEngine(engine.Settings{Fallback: []byte(`{"priority": 3}`)})
	ticket, result, err := engine.DecodeWith[struct{ Priority int }](e, engine.Response{Text: "I cannot tell."})
	fmt.Println(ticket.Priority, result.Verdict, err)
	// Output: 3 reject the response holds no JSON: "I cannot tell."
}

func ExampleEngine_NewStream() {
	stream := ticketEngine(engine.Settings{}).NewStream(func(event engine.Event) {
		fmt.Printf("%s\n", event.AppendJSON(nil))
	})
	body := strings.NewReader(`{"priority": 4, "due": "2026-08-14"}`)
	if _, err := io.Copy(stream, body); err != nil {
		stream.Close(engine.StopCutOff, err.Error())
		return
	}
	stream.Close(engine.StopUnknown, "")
	// Output:
	// {"event":"field","path":"/priority","value":4}
	// {"event":"field","path":"/due","value":"2026-08-14"}
	// {"event":"result","verdict":"accept","data":{"priority":4,"due":"2026-08-14"},"corrections":[]}
}

func ExampleEngine_NewItemStream() {
	stream := ticketEngine(engine.Settings{}).NewItemStream(func(event engine.Event) {
		fmt.Println(event.Index, event.Result.Verdict, event.Text)
	})
	for _, chunk := range []string{`[{"priority": 1}, {"prio`, `rity": "2"}, {"priority": 3`} {
		_, _ = stream.WriteString(chunk)
	}
	stream.Close(engine.StopLimit, "")
	// Output:
	// 0 accept {"priority": 1}
	// 1 repair {"priority": "2"}
	// 2 reject {"priority": 3
}
