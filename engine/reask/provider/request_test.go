package provider_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
)

func TestBatch_IsWholeAtItsProvidersLimit(t *testing.T) {
	for kind, c := range map[string]struct {
		count string
		most  int64
	}{provider.OpenAI: {"..#", 50_000}, provider.Anthropic: {"requests.#", 100_000}} {
		var out strings.Builder
		batch, err := provider.NewBatch(provider.Endpoint{Provider: kind, Model: "m"}, &out)
		for err == nil {
			err = batch.Add("a", reask.NewQuestion(nil, "p"))
		}
		if !errors.Is(err, provider.ErrBatchFull) || batch.Close() != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		if got := gjson.Get(out.String(), c.count).Int(); got != c.most || kind == provider.Anthropic && !gjson.Valid(out.String()) {
			t.Errorf("%s: got %d requests, ending %s", kind, got, out.String()[out.Len()-20:])
		}
	}
}
