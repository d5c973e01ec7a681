package input

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
)

// maxRequestsBytes is the limit on one piece of a file of requests. Anthropic's is one object, of up to 256 MB.
const maxRequestsBytes = 512 << 20

// Requests holds the prompts of a batch's input files, by id.
type Requests struct{ byID map[string]reply.Request }

// ReadRequests reads the files that a batch was submitted as. One id with two prompts is an error,
// since a response could then be joined to the wrong one.
func ReadRequests(ctx context.Context, paths []string, encoding string) (*Requests, error) {
	requests := &Requests{byID: map[string]reply.Request{}}
	for _, path := range paths {
		in, err := Open(path, Options{Format: JSON, Encoding: encoding})
		if err != nil {
			return nil, err
		}
		if err := in.split(ctx, maxRequestsBytes, requests.addRun); err != nil {
			return nil, fmt.Errorf("--requests: %w", err)
		}
		if len(requests.byID) == 0 {
			return nil, fmt.Errorf("--requests: %s holds no request with an id and a prompt", path)
		}
	}
	return requests, nil
}

func (r *Requests) addRun(batch run) error {
	for i := range batch.pieces {
		p := &batch.pieces[i]
		if !isJSON(p.text) {
			return fmt.Errorf("%s:%d is not valid JSON in UTF-8", p.origin.label, p.line)
		}
		lines := []gjson.Result{gjson.ParseBytes(p.text)}
		if list := lines[0].Get("requests"); list.IsArray() {
			lines = list.Array()
		}
		for _, line := range lines {
			request, ok := reply.ReadRequest(line.Raw)
			if !ok || request.ID == "" {
				continue // such as a prompt that is only a picture; its response is reported as unmatched
			}
			if earlier, seen := r.byID[request.ID]; seen && earlier != request {
				return fmt.Errorf("%s:%d: the id %q has two different prompts; give each batch with its own requests", p.origin.label, p.line, request.ID)
			}
			r.byID[request.ID] = request
		}
	}
	return nil
}
