package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/seam/seam/engine"
)

func gather(items *[]Item, item *Item, _ *engine.Result) { *items = append(*items, *item) }

func judgeAll(ctx context.Context, in *Input, emit func(*Chunk[[]Item]) error) error {
	return Judge(ctx, in, must(engine.New(nil, engine.Settings{})), gather, emit)
}

func TestJudge_KeepsOrderAndStopsOnError(t *testing.T) {
	const count = 5 * chunkPieces
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id":%d,"response":"[%s1]"}`+"\n", i, strings.Repeat("1,", (count-i)/100))
	}
	path, next := save(t, "f", lines.String()), 0
	err := judgeAll(t.Context(), must(Open(path, Options{})), func(chunk *Chunk[[]Item]) error {
		for _, item := range chunk.Out {
			if next++; item.ID != strconv.Itoa(next-1) || item.Line != next {
				return fmt.Errorf("item %d has the id %s and the line %d", next-1, item.ID, item.Line)
			}
		}
		return nil
	})
	if err != nil || next != count {
		t.Errorf("got %d items, %v", next, err)
	}
	full := errors.New("full")
	if err := judgeAll(t.Context(), must(Open(path, Options{})), func(*Chunk[[]Item]) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want the error of emit", err)
	}
}

// converse sends each line only once the one before has been answered, so it hangs if an answer is held back.
func converse(t *testing.T, in *Input, w io.Writer, lines ...string) string {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answers, done := make(chan []Item), make(chan error)
	go func() {
		done <- judgeAll(ctx, in, func(chunk *Chunk[[]Item]) error {
			if !chunk.Idle {
				t.Error("the chunk is not marked idle")
			}
			answers <- chunk.Out
			return nil
		})
	}()
	var items []Item
	for _, line := range lines {
		must(io.WriteString(w, line))
		items = append(items, <-answers...)
	}
	if cancel(); !errors.Is(<-done, context.Canceled) {
		t.Error("Judge did not end with the context")
	}
	return describe(items)
}

func TestJudge_AnswersEachLineOfAPipe(t *testing.T) {
	for want, lines := range map[string][]string{
		`a=[1] | stdin:2={"x":[ unreadable | stdin:3=no unreadable | b=[2]`: {lineA + "\n", "{\"x\":[\n", "no\n", lineB + "\n"},
		"stdin:1=no unreadable | stdin:2={no unreadable | a=[1]":            {"no\n", "{no\n", lineA + "\n"},
		bothRead: {"id,response\na,[1]\n", "b,\"[2]\"\n"},
	} {
		r, w := io.Pipe()
		if got := converse(t, must(Open("-", Options{Stdin: r})), w, lines...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		must(0, w.Close())
	}
}

func TestFollow_WaitsForWholeLines(t *testing.T) {
	path := save(t, "f", "")
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	defer func() { must(0, file.Close()) }()
	if got := converse(t, must(Open(path, Options{Follow: true})), file, lineA+"\n"+lineB[:9], lineB[9:]+"\n"); got != bothRead {
		t.Errorf("got %q", got)
	}
}

func TestFollow_ReportsAnOverwrite(t *testing.T) {
	for _, next := range []string{lineB[:len(lineB)-1], lineB + "\n" + lineB + "\n" + lineB + "\n"} {
		path := save(t, "f", lineA+"\n"+lineA+"\n")
		err := judgeAll(t.Context(), must(Open(path, Options{Follow: true})), func(*Chunk[[]Item]) error { return os.WriteFile(path, []byte(next), 0o600) })
		if !errors.Is(err, ErrRewritten) {
			t.Errorf("got %v", err)
		}
	}
}

func TestFollow_ReadsARotatedLogUntilItsWriterMovesOn(t *testing.T) {
	path := save(t, "f", lineA+"\n")
	old := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	defer func() { must(0, old.Close()) }()
	writeLate := func(after time.Duration) { time.AfterFunc(after, func() { must(old.WriteString(lineB + "\n")) }) }
	var items []Item
	err := judgeAll(t.Context(), must(Open(path, Options{Follow: true})), func(chunk *Chunk[[]Item]) error {
		items = append(items, chunk.Out...)
		switch len(items) {
		case 1:
			if err := os.Rename(path, path+".1"); err != nil {
				t.Skip("this system does not rename a file that is open")
			}
			write(t, path, "")
			writeLate(rotationPatience + 4*followInterval)
		case 2:
			write(t, path, lineA+"\n")
			writeLate(2 * followInterval)
		}
		return nil
	})
	if got := describe(items); !errors.Is(err, ErrRewritten) || got != bothRead+" | b=[2]" {
		t.Errorf("got %q, %v", got, err)
	}
}

// keeper does with marks what a store does.
type keeper struct {
	items []Item
	marks []Mark
}

func (k *keeper) load(path string) error {
	in := must(Open(path, Options{}))
	in.Resume(k.marks, nil)
	return judgeAll(context.Background(), in, func(chunk *Chunk[[]Item]) error {
		for _, item := range chunk.Out {
			if item.Replaces {
				k.items = k.items[:len(k.items)-1]
			}
			k.items = append(k.items, item)
		}
		k.marks = append(k.marks, chunk.Marks...)
		return nil
	})
}

func TestResume_FileCutAnywhereAndThenGrown(t *testing.T) {
	for name, content := range map[string]string{
		"lines.jsonl":  lineA + "\r\n\r\n" + lineB + "\r\n" + lineA + "\r\n",
		"list.json":    "[\n " + lineA + ",\n " + lineB + "\n]\n",
		"table.csv":    "id,response\na,\"[1,\n2]\"\n,\nb,12\n",
		"stream.jsonl": fragment("[1", false) + fragment("]", true) + fragment("[2]", true),
		"events.sse":   framed(event("a", "[1", "null"), event("a", "]", `"stop"`), "[DONE]", event("b", "[2]", "null"), "[DONE]"),
	} {
		path := save(t, name, content)
		var whole keeper
		must(0, whole.load(path))
		for cut := range len(content) {
			var k keeper
			write(t, path, content[:cut])
			if err := k.load(path); err != nil && len(k.items) > 0 { // half a header is an error
				t.Fatal(err)
			}
			write(t, path, content)
			must(0, k.load(path))
			must(0, k.load(path))
			again := k.marks[len(k.marks)-1]
			isFound := slices.Contains(must(must(Open(path, Options{})).Sample("")).Heads, again.Head)
			if describe(k.items) != describe(whole.items) || again.Items != int64(len(whole.items)) || !isFound {
				t.Errorf("%s cut after %q: got %q, then %+v", name, content[:cut], describe(k.items), again)
				break
			}
		}
	}
}

func TestResume_SkipsNothingThatItCannotProve(t *testing.T) {
	path := save(t, "f", lineA+"\n")
	var k keeper
	must(0, k.load(path))
	write(t, path, lineB+"\n"+lineB+"\n")
	if err := k.load(path); !errors.Is(err, ErrRewritten) || len(k.items) != 1 {
		t.Errorf("got %v and %q", err, describe(k.items))
	}
}

// transcript records what a Listener is told.
type transcript struct {
	text      string
	responses []Item
	onWait    func()
}

func (l *transcript) Text(fragment string) { l.text += fragment }
func (l *transcript) Reset()               { l.text = "" }

func (l *transcript) End(stop engine.Stop, detail string) error {
	l.responses = append(l.responses, Item{Response: engine.Response{Text: l.text, Stop: stop, Detail: detail}})
	l.text = ""
	return nil
}

func (l *transcript) Wait() error {
	if l.onWait != nil {
		l.onWait()
	}
	return nil
}

func listen(t *testing.T, content string, l *transcript) {
	t.Helper()
	in := must(Open("-", Options{Stdin: iotest.OneByteReader(strings.NewReader(content))}))
	if err := Listen(t.Context(), in, l); err != nil {
		t.Fatal(err)
	}
}

func TestListen_AgreesWithReadingASavedStream(t *testing.T) {
	paths := must(filepath.Glob("../../testdata/formats/stream-*"))
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	for _, path := range paths {
		var l transcript
		listen(t, string(must(os.ReadFile(path))), &l)
		saved := must(decodeAll(must(Open(path, Options{})), maxPieceBytes))
		if len(l.responses) != 1 || l.responses[0].Response != saved[0].Response {
			t.Errorf("%s: got %q, want %q", path, describe(l.responses), describe(saved))
		}
	}
}

func TestListen_PassesPlainTextOnBeforeItEnds(t *testing.T) {
	for _, content := range []string{
		`{"id":1,"model":"T","vendor":"Acme"}`, `[{"id":1,"sku":"a"}]`, `[1,2,3]`, "data: none today", "Here it is", ":) Sure\n[1]",
		`{"candidates":[{"name":"Ada"},{"name":"Bo"}]}`, `{"results":[{"n":1},{"n":2}]}`, `{"message":"hi"} `,
	} {
		early := false
		var l transcript
		l.onWait = func() { early = early || l.text != "" && len(l.text) < len(content) }
		if listen(t, content, &l); describe(l.responses) != "="+content || !early {
			t.Errorf("%s: got %q, early: %t", content, describe(l.responses), early)
		}
	}
}
