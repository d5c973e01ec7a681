package input

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unique"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/seam/seam/engine/reply"
)

// heldBytes is how much of the prompts' text is kept in memory. What comes before that waits in a scratch file.
const heldBytes = 16 << 20

// Requests holds the prompts of a batch's input files, by id.
type Requests struct {
	byID map[string]requestText
	// The requests' texts follow each other, first in scratch and then in held.
	scratch *os.File
	spilled int64
	held    []byte
}

// requestText says where a request's prompt lies, with its prefill after it.
type requestText struct {
	offset          int64
	prompt, prefill int
	sum             uint64
	turns           []reply.Turn
}

// ReadRequests reads the files that a batch was submitted as. One id with two prompts is an error,
// since a response could then be joined to the wrong one.
func ReadRequests(ctx context.Context, paths []string, encoding string) (*Requests, error) {
	requests := &Requests{byID: map[string]requestText{}}
	for _, path := range paths {
		if err := requests.addFile(ctx, path, encoding); err != nil {
			return nil, fmt.Errorf("--requests: %w", err)
		}
	}
	return requests, nil
}

func (r *Requests) addFile(ctx context.Context, path, encoding string) error {
	in, err := Open(path, Options{Format: JSON, Encoding: encoding})
	if err != nil {
		return err
	}
	in.ofRequests = true
	if err := in.split(ctx, maxPieceBytes, r.addRun); err != nil || len(r.byID) > 0 {
		return err
	}
	return fmt.Errorf("%s holds no request with an id and a prompt", path)
}

func (r *Requests) addRun(batch run) error {
	defer batch.recycle()
	for i := range batch.pieces {
		p := &batch.pieces[i]
		if p.kind == tooLargePiece {
			return fmt.Errorf("%s:%d: a request is over the limit of 64 MiB", p.origin.label, p.line)
		}
		if !isJSON(p.text) {
			return fmt.Errorf("%s:%d is not valid JSON in UTF-8", p.origin.label, p.line)
		}
		lines := []gjson.Result{gjson.ParseBytes(p.text)}
		if list := lines[0].Get("requests"); list.IsArray() {
			lines = list.Array()
		}
		for _, line := range lines {
			// A prompt that is only a picture is passed over, and its response is reported as unmatched.
			if request, ok := reply.ReadRequest(line.Raw); ok && request.ID != "" {
				if err := r.add(request); err != nil {
					return fmt.Errorf("%s:%d: %w", p.origin.label, p.line, err)
				}
			}
		}
	}
	return nil
}

func (r *Requests) add(request reply.Request) error {
	text := requestText{offset: r.spilled + int64(len(r.held)), prompt: len(request.Prompt), prefill: len(request.Prefill)}
	text.sum = xxhash.Sum64String(request.Prompt + request.Prefill)
	if earlier, seen := r.byID[request.ID]; seen && (earlier.sum != text.sum || earlier.prompt != text.prompt) {
		return fmt.Errorf("the id %q has two different prompts; give each batch with its own requests", request.ID)
	} else if seen {
		return nil
	}
	for _, turn := range request.Turns {
		turn.Text = unique.Make(turn.Text).Value() // a batch's requests share their examples
		text.turns = append(text.turns, turn)
	}
	r.byID[strings.Clone(request.ID)] = text // which would else keep its whole line alive
	r.held = append(append(r.held, request.Prompt...), request.Prefill...)
	if len(r.held) > heldBytes {
		return r.spill()
	}
	return nil
}

func (r *Requests) spill() (err error) {
	if r.scratch == nil {
		r.scratch, err = namelessFile()
		if err != nil {
			return fmt.Errorf("the prompts need a temporary file: %w", err)
		}
	}
	_, err = r.scratch.Write(r.held)
	r.spilled, r.held = r.spilled+int64(len(r.held)), r.held[:0]
	return err
}

// namelessFile returns a private file that the system removes once it is closed, even by kill -9.
func namelessFile() (*os.File, error) {
	const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
	path, flags := filepath.Join(os.TempDir(), "seam-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		return os.OpenFile(path, flags|deleteOnClose, 0o600)
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	return file, os.Remove(path)
}

// find returns the request with an id. It is safe for concurrent use.
func (r *Requests) find(id string) (request reply.Request, found bool, err error) {
	stored, found := r.byID[id]
	if !found {
		return request, false, nil
	}
	text := make([]byte, stored.prompt+stored.prefill)
	if stored.offset >= r.spilled {
		copy(text, r.held[stored.offset-r.spilled:])
	} else if _, err := r.scratch.ReadAt(text, stored.offset); err != nil {
		return request, true, fmt.Errorf("its prompt could not be read back from the temporary file: %w", err)
	}
	return reply.Request{ID: id, Prompt: string(text[:stored.prompt]), Prefill: string(text[stored.prompt:]), Turns: stored.turns}, true, nil
}
