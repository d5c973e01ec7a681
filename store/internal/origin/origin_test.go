package origin_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
	"github.com/seam/seam/store/internal/origin"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lines returns responses that no other run would give.
func lines(first, end int) string {
	var text strings.Builder
	for number := first; number < end; number++ {
		fmt.Fprintf(&text, `{"id":"doc-%d","response":"%x"}`+"\n", number, sha256.Sum256(fmt.Append(nil, number)))
	}
	return text.String()
}

// project is a folder with a store.
type project struct {
	t     *testing.T
	store db.File
}

func newProject(t *testing.T) project {
	t.Helper()
	p := project{t, db.At(filepath.Join(t.TempDir(), "seam.db"))}
	if err := p.store.CreateIfAbsent(t.Context()); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) write(name, text string) string {
	path := filepath.Join(filepath.Dir(p.store.Path), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
	return path
}

func (p project) survey(path string) *origin.Survey {
	return must(origin.Take(p.t.Context(), p.store, must(input.Open(path, input.Options{})), false))
}

// commit notes that all of a surveyed file has been loaded, as a batch.
func (p project) commit(survey *origin.Survey, path string, items, batch int) error {
	end := must(must(must(input.Open(path, input.Options{})).Sample("")).End())
	end.Items = int64(items)
	return p.store.Update(p.t.Context(), func(tx *db.Tx) error {
		tx.Next(db.LastVersion, 1)
		return survey.Commit(tx, origin.Load{Batch: batch, Event: batch}, map[string]origin.Reached{"": {Mark: end, Last: items}})
	})
}

func TestTake_KnowsALoadedTextWhereverItLies(t *testing.T) {
	for _, c := range []struct {
		name, text       string
		skipped, changed int
	}{
		{"in.jsonl", lines(0, 20), 20, 0},
		{"in.jsonl", lines(0, 30), 20, 0},
		{"copy.jsonl", lines(0, 30), 20, 0},
		{"in.jsonl", lines(1, 30), 0, 1},
		{"other.jsonl", lines(20, 40), 0, 0},
	} {
		p := newProject(t)
		loaded := p.write("in.jsonl", lines(0, 20))
		if err := p.commit(p.survey(loaded), loaded, 20, 1); err != nil {
			t.Fatal(err)
		}
		path := p.write(c.name, c.text)
		if got := p.survey(path); got.Skipped != c.skipped || got.Changed != c.changed {
			t.Errorf("%s of %d bytes: %d skipped and %d changed, want %d and %d", c.name, len(c.text), got.Skipped, got.Changed, c.skipped, c.changed)
		}
		if known := must(origin.Knows(t.Context(), p.store, path)); known != (c.skipped+c.changed > 0) {
			t.Errorf("%s of %d bytes: known is %v", c.name, len(c.text), known)
		}
	}
}

func TestCommit_RefusesWhatAnotherLoadHasStoredMeanwhile(t *testing.T) {
	p := newProject(t)
	path, copied := p.write("in.jsonl", lines(0, 20)), p.write("copy.jsonl", lines(0, 20))
	first, second := p.survey(path), p.survey(copied)
	if err := p.commit(first, path, 20, 1); err != nil {
		t.Fatal(err)
	}
	if err := p.commit(second, copied, 20, 2); !errors.Is(err, origin.ErrOvertaken) {
		t.Errorf("the second load gave %v", err)
	}
}
