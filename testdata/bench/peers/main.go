// Command peers is what a Go user would write without seam: decode, repair on failure, validate.
//
//	peers kaptinlin|alexandre SCHEMA.json < batch.jsonl
//
// It reads one {"response": ...} per line, and prints {"ok", "data"} per line.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"strings"

	alexandre "github.com/RealAlexandreAI/json-repair"
	kaptinlin "github.com/kaptinlin/jsonrepair"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

var repairers = map[string]func(string) (string, error){
	"kaptinlin": kaptinlin.Repair,
	"alexandre": alexandre.RepairJSON,
}

func decode(text string) (value any, err error) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("trailing text")
	}
	return value, nil
}

func parse(raw string, repair func(string) (string, error), schema *jsonschema.Schema) (value any, ok bool) {
	defer func() { _ = recover() }()
	value, err := decode(raw)
	if err != nil {
		if raw, err = repair(raw); err != nil {
			return nil, false
		}
		if value, err = decode(raw); err != nil {
			return nil, false
		}
	}
	return value, schema.Validate(value) == nil
}

func main() {
	if len(os.Args) != 3 || repairers[os.Args[1]] == nil {
		log.Fatal("usage: peers kaptinlin|alexandre SCHEMA.json < batch.jsonl")
	}
	if err := run(repairers[os.Args[1]], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(repair func(string) (string, error), schemaPath string) error {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	schema, err := compiler.Compile(schemaPath)
	if err != nil {
		return err
	}
	in := bufio.NewScanner(os.Stdin)
	in.Buffer(nil, 1<<26)
	w := bufio.NewWriter(os.Stdout)
	out := json.NewEncoder(w)
	for in.Scan() {
		var line struct{ Response string }
		if err := json.Unmarshal(in.Bytes(), &line); err != nil {
			return err
		}
		var result struct {
			OK   bool `json:"ok"`
			Data any  `json:"data"`
		}
		if value, ok := parse(line.Response, repair, schema); ok {
			result.OK, result.Data = true, value
		}
		if err := out.Encode(result); err != nil {
			return err
		}
	}
	return errors.Join(in.Err(), w.Flush())
}
