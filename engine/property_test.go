package engine_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
)

// seedDice gives a fuzz target the seeded inputs that go test runs.
func seedDice(f *testing.F, count int) {
	f.Helper()
	random := rand.NewChaCha8([32]byte{})
	for range count {
		rolls := make([]byte, 400)
		_, _ = random.Read(rolls)
		f.Add(rolls)
	}
}

// seedTexts gives a fuzz target every case's response, each with a schema and a stop.
func seedTexts(f *testing.F) {
	f.Helper()
	for i, c := range readCases(f) {
		f.Add(c.Raw, uint8(i), uint8(c.response().Stop))
	}
	for i, c := range readEdges(f) {
		f.Add(c.response.Text, uint8(i), uint8(c.response.Stop))
	}
}

// someEngines returns an engine for each of the test schemas, and one that trusts every guess.
func someEngines(tb testing.TB) []*engine.Engine {
	tb.Helper()
	var engines []*engine.Engine
	for _, name := range []string{"none", "invoice", "note", "nested", "lines", "tags", "ids", "number", "date", "priority"} {
		engines = append(engines, newEngine(tb, schemas[name], engine.Settings{}))
	}
	var trust []string
	for _, r := range engine.Rules() {
		if r.Suggests && r.Name != "ambiguous-escape" { // its second reading is never an accept
			trust = append(trust, r.Name)
		}
	}
	return append(engines, newEngine(tb, schemas["invoice"], engine.Settings{Trust: trust, Locale: "de-DE"}))
}

// FuzzReplay holds any text to judgeSoundly: the corrections replay to the data, and the
// data judged again is an accept.
func FuzzReplay(f *testing.F) {
	seedTexts(f)
	engines := someEngines(f)
	for which := range engines {
		f.Add("{\"\xfb\":0,\"qty\":0,\"qty\":0}", uint8(which), uint8(0))
		f.Add("<parameter=0>\n[]", uint8(which), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, which, stop uint8) {
		judgeSoundly(t, engines[int(which)%len(engines)], engine.Response{Text: text, Stop: engine.Stop(stop % 4)})
	})
}

// FuzzValidJSON checks that strict JSON is an accept with its text unchanged, unless it
// repeats a key, is past a limit, or has a backslash that was lost or is half a character.
func FuzzValidJSON(f *testing.F) {
	seedTexts(f)
	e := newEngine(f, "", engine.Settings{})
	exceptions := []string{"repeated-key", "conflicting-key", "limit", "lost-backslash", "ambiguous-escape", "encoding"}
	f.Fuzz(func(t *testing.T, text string, _, _ uint8) {
		var want bytes.Buffer
		if json.Compact(&want, []byte(text)) != nil {
			if _, err := engine.Parse(text); err == nil {
				t.Fatalf("Parse takes %q, which is not JSON", text)
			}
			// Any text is also the content of a valid string.
			text = `{"b": [` + tree.Quote(text) + `], "a": ` + tree.Quote(text) + "}"
			want.Reset()
			_ = json.Compact(&want, []byte(text))
		}
		got := judgeSoundly(t, e, engine.Response{Text: text})
		switch {
		case got.Verdict == engine.Accept && bytes.Equal(got.Data, want.Bytes()):
		case got.Verdict == engine.Repair && slices.Contains(exceptions, got.Corrections[0].Rule):
		case got.Verdict == engine.Reject && slices.Contains(exceptions, got.Faults[0].Kind):
		default:
			t.Fatalf("%q gives %s", text, summary(got))
		}
	})
}

// FuzzPrefix checks that no proper prefix of an object or a list passes without a sign
// that the model finished.
func FuzzPrefix(f *testing.F) {
	seedDice(f, 150)
	bare := newEngine(f, "", engine.Settings{})
	f.Fuzz(func(t *testing.T, rolls []byte) {
		d := &dice{rolls}
		before, indent := d.pick("", "```json\n", "Here it is: ", "Sure.\n\n"), d.pick("", "  ")
		stop := []engine.Stop{engine.StopUnknown, engine.StopLimit}[d.roll(2)]
		value, e := d.value(), bare
		if d.oneIn(2) {
			e = newEngine(t, schemaOf(&value), engine.Settings{})
		}
		text := bytes.NewBuffer(value.JSON())
		if indent != "" {
			text = new(bytes.Buffer)
			_ = json.Indent(text, value.JSON(), "", indent)
		}
		for end := range text.Len() {
			prefix := before + text.String()[:end]
			if got := judgeSoundly(t, e, engine.Response{Text: prefix, Stop: stop}); got.Verdict != engine.Reject {
				t.Fatalf("%q gives %s", prefix, summary(got))
			}
		}
	})
}

// damage returns a generated value, a damaged response for it, and the result.
func damage(tb testing.TB, rolls []byte) (tree.Node, string, engine.Result) {
	tb.Helper()
	d := newDamager(rolls)
	stop := engine.Stop(d.roll(2))
	value, e := d.valueAndEngine(tb)
	text := d.response(&value)
	return value, text, judgeSoundly(tb, e, engine.Response{Text: text, Stop: stop})
}

// FuzzDamage checks that a damaged value comes back equal or is rejected.
func FuzzDamage(f *testing.F) {
	seedDice(f, 1500)
	f.Fuzz(func(t *testing.T, rolls []byte) {
		value, text, got := damage(t, rolls)
		if got.Verdict != engine.Reject && !tree.Equal(&value, parse(t, string(got.Data))) {
			t.Fatalf("%s\nmeant %s\ngot   %s", strings.ReplaceAll(text, "\n", "⏎"), value.JSON(), got.Data)
		}
	})
}

// Rejecting everything would satisfy FuzzDamage.
func TestMostDamageIsRepaired(t *testing.T) {
	const count = 1000
	random, rolls, passed := rand.NewChaCha8([32]byte{1}), make([]byte, 400), 0
	for range count {
		_, _ = random.Read(rolls)
		if _, text, got := damage(t, rolls); got.Verdict != engine.Reject {
			passed++
		} else {
			t.Logf("%q: %s", text, got.Faults[0].Message)
		}
	}
	if passed < count*85/100 {
		t.Errorf("only %d of %d came back", passed, count)
	}
}

// FuzzTokenLimit checks that a response which would be repaired never passes with other data when a token
// limit cuts it short. The one exception is a cut that leaves a sound value, which nothing can tell from an answer.
func FuzzTokenLimit(f *testing.F) {
	seedDice(f, 150)
	f.Fuzz(func(t *testing.T, rolls []byte) {
		d := newDamager(rolls)
		value, e := d.valueAndEngine(t)
		text := d.either("", `Perhaps {"id": 1}, but no.`+"\n</think>\n") + d.response(&value)
		whole := e.Judge(engine.Response{Text: text, Stop: engine.StopFinished})
		for end := 0; end < len(text) && whole.Verdict != engine.Reject; end++ {
			got := judgeSoundly(t, e, engine.Response{Text: text[:end], Stop: engine.StopLimit})
			if got.Verdict != engine.Reject && !sameJSON(t, string(got.Data), string(whole.Data)) && !closedEarly(&whole, end) {
				t.Fatalf("%q\ncut from %q\ngives %s\nnot   %s", text[:end], text, got.Data, whole.Data)
			}
		}
	})
}

// closedEarly reports whether a text is cut directly after a surplus bracket, before anything shows it to be one.
func closedEarly(whole *engine.Result, end int) bool {
	return slices.ContainsFunc(whole.Corrections, func(c engine.Correction) bool {
		return c.Rule == "extra-bracket" && c.Pass == 1 && c.End <= end
	})
}

// FuzzProse checks that what a pass drops as prose holds no part of the answer, however many brackets are wrong.
func FuzzProse(f *testing.F) {
	seedDice(f, 1500)
	f.Fuzz(func(t *testing.T, rolls []byte) {
		d := newDamager(rolls)
		d.brackets, d.strays = 1+d.roll(3), d.roll(3)
		stop := engine.Stop(d.roll(3))
		value, e := d.valueAndEngine(t)
		before, answer := d.either("", "Here it is:\n", "```json\n"), d.write(&value)
		if stop == engine.StopLimit {
			answer = answer[:len(answer)-d.roll(min(len(answer), 255))]
		}
		got := judgeSoundly(t, e, engine.Response{Text: before + answer, Stop: stop})
		for _, c := range got.Corrections {
			if got.Verdict == engine.Reject || c.Rule != "prose" {
				continue
			}
			if dropped := (before + answer)[max(c.Start, len(before)):max(c.End, len(before))]; holdsData(dropped) {
				t.Fatalf("%q\ndrops %q\ngives %s", before+answer, dropped, got.Data)
			}
		}
	})
}

// holdsData reports whether a piece of a generated answer has more in it than punctuation and comments.
func holdsData(text string) bool {
	for _, comment := range []string{"/* checked */", "// checked"} {
		text = strings.ReplaceAll(text, comment, "")
		for end := range len(comment) {
			text = strings.TrimSuffix(text, comment[:len(comment)-end])
		}
	}
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
