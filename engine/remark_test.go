package engine_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
)

const (
	bill   = `{"id": "A-1", "total": 120}`
	unread = "I never actually opened the file."
	// working is harmless, and repeats.
	working = "Next, we add the two amounts together. "
)

// remarkOf returns the message of the result's only doubt, which must be a remark, or "".
func remarkOf(t *testing.T, result engine.Result) string {
	t.Helper()
	if len(result.Doubts) == 0 {
		return ""
	}
	if len(result.Doubts) > 1 || result.Doubts[0].Kind != expect.Remark {
		t.Errorf("got the doubts %v", result.Doubts)
	}
	return result.Doubts[0].Message
}

func TestRemark_QuotesItsSentenceAndLeavesTheVerdict(t *testing.T) {
	e, long := newEngine(t, schemas["invoice"], engine.Settings{}), strings.Repeat(working, 100_000)
	for name, c := range map[string]struct{ text, want string }{
		"after":                  {bill + "\nHope this helps! " + unread + " Bye.", unread},
		"before":                 {unread + "\n```json\n" + bill + "\n```", unread},
		"in another script":      {bill + "\n这些金额都是我猜的。", "这些金额都是我猜的。"},
		"in a comment":           {"{\"id\": \"A-1\", // a wild guess\n\"total\": 120}", "// a wild guess"},
		"in a comment before":    {"/* a wild guess */\n" + bill, "/* a wild guess */"},
		"double-encoded":         {strconv.Quote("```json\n" + bill + "\n```\n" + unread), unread},
		"in later reasoning":     {bill + "<think>" + unread + " </think>", unread},
		"opening a long text":    {unread + " " + long + "\n" + bill, unread},
		"closing a long text":    {bill + "\n" + long + unread, unread},
		"amid a long preamble":   {long + unread + " " + long + "\n" + bill, ""},
		"in earlier reasoning":   {"<think>" + unread + "</think>" + bill, ""},
		"in a value":             {`Here: {"id": "` + unread + `", "total": 120}`, ""},
		"harmless":               {"Here is the invoice:\n" + bill + "\nThe due date is not stated, so I used null.", ""},
		"harmless, if negated":   {bill + "\nI did not have to guess anything.", ""},
		"one sentence, too long": {bill + "\n" + strings.Repeat("xyzzy ", 1_000_000), ""},
	} {
		result := e.Judge(engine.Response{Text: c.text})
		if result.Verdict != engine.Repair {
			t.Errorf("%s: got %s", name, summary(result))
		}
		got := remarkOf(t, result)
		if (got == "") != (c.want == "") || got != "" && !strings.HasSuffix(got, strconv.Quote(c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRemark_HoldsAValueThatIsMadeFromItsResponse(t *testing.T) {
	e := newEngine(t, schemas["invoice"], engine.Settings{})
	for text, isHeld := range map[string]bool{
		bill + unread:                  true,
		`{"id": "A-1"} ` + unread:      true,
		`{"id": "A-1"} Here you go.`:   false,
		bill + " These are fictional.": false, // its fault has said so
	} {
		response := engine.Response{Text: text}
		if result := e.Judge(response); result.Verdict == engine.Reject && result.Doubts != nil {
			t.Errorf("%s: a reject has the doubts %v", text, result.Doubts)
		}
		if got := remarkOf(t, e.Doubt(e.Validate(`{"id": "A-1", "total": 210}`), response)); (got != "") != isHeld {
			t.Errorf("%s: the edit has the remark %q", text, got)
		}
	}
}

func TestRemark_UnderTrust(t *testing.T) {
	response := engine.Response{Text: `{"id": "A-1", "total": 1} ` + bill + unread}
	for trusted, isHeld := range map[string]bool{"rival-answers": true, "rival-answers disowned-answer": false} {
		result := newEngine(t, schemas["invoice"], engine.Settings{Trust: strings.Fields(trusted)}).Judge(response)
		if result.Verdict != engine.Repair || (remarkOf(t, result) != "") != isHeld {
			t.Errorf("%s: got %s with %v", trusted, summary(result), result.Doubts)
		}
	}
}

func TestRemark_InStreams(t *testing.T) {
	e := newEngine(t, schemas["invoice"], engine.Settings{})
	for _, c := range []struct {
		open       func(func(engine.Event)) *engine.Stream
		text, want string
	}{
		{e.NewStream, bill + unread, "repair?"},
		{e.NewItemStream, unread + "\n[" + bill + "," + bill + "]", "accept? accept?"},
		{e.NewItemStream, "[" + bill + "]\n" + unread, "accept reject?"},
		{e.NewItemStream, bill + "\n" + unread + "\n" + bill, "accept reject? accept?"},
		{e.NewItemStream, "Here you go:\n[" + bill + "]\nAnything else?", "accept"},
	} {
		var got []string
		stream := c.open(func(event engine.Event) {
			if event.Kind == engine.EventResult {
				got = append(got, string(event.Result.Verdict)+strings.Repeat("?", strings.Count(remarkOf(t, *event.Result), unread)))
			}
		})
		for i := range len(c.text) {
			_, _ = stream.WriteString(c.text[i : i+1])
		}
		stream.Close(engine.StopFinished, "")
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q: got %v, want %s", c.text, got, c.want)
		}
	}
}

func TestRemark_ErrsOnAtMostOneInTenThatItHasNotLearnedFrom(t *testing.T) {
	text, err := os.ReadFile("testdata/remarks.txt")
	if err != nil {
		t.Fatal(err)
	}
	e := newEngine(t, schemas["order"], engine.Settings{})
	const answer = "\n```json\n" + `{"lines": [{"sku": "drill", "qty": 1}, {"sku": "bits", "qty": 2}]}` + "\n```\n"
	for _, section := range strings.Split(string(text), "\n# ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		label, remarks := strings.TrimSpace(lines[0]), lines[1:]
		wrong := slices.DeleteFunc(slices.Clone(remarks), func(remark string) bool {
			result := e.Judge(engine.Response{Text: strings.Replace(remark, "@", answer, 1), Stop: engine.StopFinished})
			return result.NeedsPerson() == (label == "disowning")
		})
		t.Logf("%s: %d of %d are wrong: %q", label, len(wrong), len(remarks), wrong)
		if len(wrong) > len(remarks)/10 {
			t.Fail()
		}
	}
}

func TestProse(t *testing.T) {
	e := newEngine(t, schemas["invoice"], engine.Settings{})
	fenced := "<think>Hm.</think>Here it is:\n```json\n" + bill + "\n```\nAnything else?"
	for text, want := range map[string][]string{
		bill:                             nil,
		fenced:                           {"Here it is:", "Anything else?"},
		strconv.Quote(bill + "\nEnjoy!"): {"Enjoy!"},
		`{"id": "A-1"} That is all.`:     {"That is all."},
	} {
		result := e.Judge(engine.Response{Text: text})
		if got := result.Prose(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
