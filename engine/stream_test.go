package engine_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// stream feeds a response in chunks of the sizes that size gives, and returns the events.
func stream(open func(func(engine.Event)) *engine.Stream, response engine.Response, size func() int) []engine.Event {
	var events []engine.Event
	s := open(func(event engine.Event) { events = append(events, event) })
	for text := response.Text; text != ""; {
		n := min(size(), len(text))
		_, _ = s.Write([]byte(text[:n]))
		text = text[n:]
	}
	s.Close(response.Stop, response.Detail)
	return events
}

func every(size int) func() int { return func() int { return size } }

// checkStream checks that a stream ends as Judge does, that its events do not depend on the
// chunks, and that the fields that were not withdrawn are those of the data.
func checkStream(t *testing.T, e *engine.Engine, response engine.Response, size func() int) {
	t.Helper()
	events, want := stream(e.NewStream, response, size), e.Judge(response)
	if last := events[len(events)-1]; last.Kind != engine.EventResult || !reflect.DeepEqual(*last.Result, want) {
		t.Fatalf("%q streams to %+v, but is judged %s", response.Text, last, summary(want))
	}
	if whole := stream(e.NewStream, response, every(1<<30)); !reflect.DeepEqual(events, whole) {
		t.Fatalf("%q gives\n%v in chunks, and\n%v whole", response.Text, describe(events), describe(whole))
	}
	if want.Verdict == engine.Reject {
		return
	}
	reported := map[string]string{}
	for _, event := range events[:len(events)-1] {
		reported[event.Path] = string(event.Value)
		if event.Kind == engine.EventReset {
			clear(reported)
		}
	}
	data := parse(t, string(want.Data))
	for i := range data.Children {
		path := tree.Join("", data.Step(i))
		if reported[path] == "" || !tree.Equal(parse(t, reported[path]), &data.Children[i]) {
			t.Fatalf("%q leaves %s as %q: %v", response.Text, path, reported[path], describe(events))
		}
	}
}

func describe(events []engine.Event) []string {
	var lines []string
	for _, event := range events {
		switch {
		case event.Kind != engine.EventResult:
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", event.Kind, event.Path, event.Value)))
		case event.Result.Verdict == engine.Reject:
			lines = append(lines, "reject "+event.Result.Faults[0].Kind)
		default:
			lines = append(lines, fmt.Sprintf("%s %s", event.Result.Verdict, event.Result.Data))
		}
	}
	return lines
}

func TestStreamEqualsJudgeWhereverChunksSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	check := func(e *engine.Engine, response engine.Response) {
		checkStream(t, e, response, every(1))
		checkStream(t, e, response, func() int { return 1 + random.IntN(9) })
	}
	for _, c := range readCases(t) {
		check(newEngine(t, string(c.Schema), engine.Settings{}), c.response())
	}
	for _, c := range readEdges(t) {
		check(newEngine(t, c.schema, c.settings), c.response)
	}
}

func FuzzStream(f *testing.F) {
	seedTexts(f)
	engines := someEngines(f)
	f.Fuzz(func(t *testing.T, text string, which, stop uint8) {
		e, response, size := engines[int(which)%len(engines)], engine.Response{Text: text, Stop: engine.Stop(stop % 4)}, every(1+int(stop/4%8))
		checkStream(t, e, response, size)
		items, whole := stream(e.NewItemStream, response, size), stream(e.NewItemStream, response, every(1<<30))
		if !reflect.DeepEqual(items, whole) {
			t.Fatalf("%q gives the items\n%v in chunks, and\n%v whole", text, describe(items), describe(whole))
		}
	})
}

func TestStreamReportsEachFieldOnceItIsComplete(t *testing.T) {
	var events []engine.Event
	s := newEngine(t, schemas["invoice"], engine.Settings{}).NewStream(func(e engine.Event) { events = append(events, e) })
	for _, step := range []struct {
		chunk, partial string
		events         []string
	}{
		{"Maybe {\"id\": \"draft\",", `{"id":"draft"}`, []string{`field /id "draft"`}},
		{" \"total\": 1}?\n</think>", "", []string{"field /total 1", "reset"}},
		{"```json\n{'ID': 7, \"total\": 12", `{"id":"7"}`, []string{`field /id "7"`}},
		{"50", `{"id":"7"}`, nil},
		{",", `{"id":"7"}`, nil},
		{` "tags": ["a", `, `{"id":"7","total":1250,"tags":["a"]}`, []string{"field /total 1250", `field /tags/0 "a"`}},
		{`]}`, `{"id":"7","total":1250,"tags":["a"]}`, []string{`field /tags ["a"]`}},
	} {
		events = nil
		_, _ = s.WriteString(step.chunk)
		if got := describe(events); !slices.Equal(got, step.events) || string(s.Partial()) != step.partial {
			t.Fatalf("after %q: events %q and partial %s, want %q and %s", step.chunk, got, s.Partial(), step.events, step.partial)
		}
	}
	events = nil
	s.Close(engine.StopUnknown, "")
	if got := describe(events); !slices.Equal(got, []string{`repair {"id":"7","total":1250,"tags":["a"]}`}) {
		t.Errorf("at the end: %q", got)
	}
}

func TestStreamNeverReportsANumberThatWasCutOff(t *testing.T) {
	e := newEngine(t, "", engine.Settings{})
	got := describe(stream(e.NewStream, engine.Response{Text: `{"a": 1, "total": 12`}, every(3)))
	if want := []string{"field /a 1", "reject cut-off"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestItemStream(t *testing.T) {
	const a, b = `{"sku":"A","qty":1}`, `{"sku":"B","qty":2}`
	for _, c := range []struct {
		schema, text string
		stop         engine.Stop
		want         []string
	}{
		{"lines", "See [1]:\n```json\n[" + a + `, {"sku":"B","qty":"2",},]` + "\n```", 0, []string{"accept " + a, "repair " + b}},
		{"line", "[" + a + `, {"sku":"C"}, ` + b + "]", 0, []string{"accept " + a, "reject required", "accept " + b}},
		{"line", a + "\nand\n" + b, 0, []string{"accept " + a, "accept " + b}},
		{"line", a + "\n" + b, engine.StopLimit, []string{"accept " + a, "accept " + b, "reject cut-off"}},
		{"lines", "[" + a, engine.StopFinished, []string{"accept " + a, "reject cut-off"}},
		{"lines", "[" + a + `, {"sku":"B","qty":2`, engine.StopFinished, []string{"accept " + a, "reject cut-off"}},
		{"lines", "[" + a + ", ...]", 0, []string{"accept " + a, "reject no-json"}},
		{"lines", "[" + a + ",\n// 14 more\n]", 0, []string{"accept " + a, "reject left-out-data"}},
		{"lines", "[" + a + ",," + b + "]", 0, []string{"accept " + a, "reject missing-value", "accept " + b}},
		{"line", a + `, "sku": "B", "qty": 2}`, 0, []string{"accept " + a, "reject syntax"}},
		{"line", "<think>" + a + "</think>" + b, 0, []string{"accept " + b}},
		{"line", a + "</think>" + b, 0, []string{"accept " + a, "reject rival-answers", "accept " + b}},
		{"lines", "[" + a + "]", engine.StopError, []string{"accept " + a, "reject provider-error"}},
		{"ids", `[1,"2" , 12`, 0, []string{"accept 1", "repair 2", "reject cut-off"}},
		{"tags", `["a "b" c", /* e */ "d"]`, 0, []string{"reject no-json", `accept "d"`}},
		{"tags", `["d" /* e */]`, 0, []string{`accept "d"`, "reject left-out-data"}},
		{"lines", "An example:\n[" + a + "]", 0, []string{"reject disowned"}},
		{"lines", "[" + a + "]\nOnly the first row is shown.", 0, []string{"accept " + a, "reject left-out-data"}},
		{"lines", a + "\nOops, I misread that.\n" + b, engine.StopFinished, []string{"accept " + a, "reject disowned", "accept " + b}},
		{"lines", "> [\n> {\"sku\":\n> \"A\", \"qty\": 1},\n> " + b + "\n> ]", 0, []string{"repair " + a, "accept " + b}},
		{"lines", "[]", 0, nil},
		{"lines", "Sorry.", 0, []string{"reject no-json"}},
	} {
		e := newEngine(t, schemas[c.schema], engine.Settings{})
		if got := describe(stream(e.NewItemStream, engine.Response{Text: c.text, Stop: c.stop}, every(1))); !slices.Equal(got, c.want) {
			t.Errorf("%q\ngot  %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestItemStreamReportsAnItemAsItCloses(t *testing.T) {
	results := 0
	s := newEngine(t, schemas["line"], engine.Settings{}).NewItemStream(func(engine.Event) { results++ })
	defer s.Close(engine.StopFinished, "")
	_, _ = s.WriteString(`{"qty": 1, "sku": "A"}`)
	if results != 1 {
		t.Errorf("%d results", results)
	}
}

func TestItemStreamGoesPastTheSizeLimitInBoundedMemory(t *testing.T) {
	accepted := 0
	s := newEngine(t, schemas["line"], engine.Settings{}).NewItemStream(func(event engine.Event) {
		if event.Result.Verdict == engine.Accept {
			accepted++
		}
	})
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	item, before := `{"sku": "`+strings.Repeat("x", 8000)+`", "qty": 1},`, heap()
	count := 2 * engine.MaxResponseBytes / len(item)
	_, _ = s.WriteString("[")
	for range count {
		_, _ = s.WriteString(item)
	}
	grown := heap() - before
	s.Close(engine.StopFinished, "")
	if accepted != count || grown > engine.MaxResponseBytes/2 {
		t.Errorf("%d of %d accepted, and the heap grew by %d bytes", accepted, count, grown)
	}
}

func TestStreamRefusesAResponsePastTheSizeLimit(t *testing.T) {
	e := newEngine(t, "", engine.Settings{})
	got := describe(stream(e.NewStream, engine.Response{Text: `{"a": "` + strings.Repeat("x", engine.MaxResponseBytes)}, every(1<<20)))
	if !slices.Equal(got, []string{"reject limit"}) {
		t.Errorf("got %q", got)
	}
}

func TestItemStreamReportsEachItemBeforeTheNextBegins(t *testing.T) {
	results := 0
	s := newEngine(t, "", engine.Settings{}).NewItemStream(func(engine.Event) { results++ })
	defer s.Close(engine.StopFinished, "")
	for i, item := range []string{`[{"a": [1, 2], "b": 3}`, `, {"a": 1, "b": 2],`, ` "x",`, ` "y",`, ` 12, `, `[1, 2, 3]`} {
		for _, c := range []byte(item) {
			_, _ = s.Write([]byte{c})
		}
		if results != i+1 {
			t.Fatalf("%d results after %s", results, item)
		}
	}
}
