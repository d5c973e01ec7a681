package sample_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/sample"
)

func TestBatch_PassesOnlyWhatWasMeant(t *testing.T) {
	invoice, err := schemas.Load(sample.Schema)
	if err != nil {
		t.Fatal(err)
	}
	judge, err := engine.New(invoice, engine.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[engine.Verdict]int{}
	for line := range sample.Demo().Lines() {
		response := engine.Response{Text: line.Response, Stop: engine.StopFinished}
		if line.FinishReason == "length" {
			response.Stop = engine.StopLimit
		}
		result := judge.Judge(response)
		verdicts[result.Verdict]++
		var meant bytes.Buffer
		if err := json.Compact(&meant, []byte(line.Meant)); err != nil {
			t.Fatal(err)
		}
		if result.Data != nil && !bytes.Equal(result.Data, meant.Bytes()) {
			t.Errorf("%s (%s) passed as\n%s\nwant\n%s", line.ID, line.Defect, result.Data, &meant)
		}
	}
	if verdicts[engine.Accept] != 200 || verdicts[engine.Repair] != 132 || verdicts[engine.Reject] != 68 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}
