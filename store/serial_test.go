package store_test

import (
	"fmt"
	"testing"

	"github.com/seam/seam/engine/expect"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

var agreeOnBoth = expect.Expectations{Agree: []string{"/vendor", "/total"}}

func sourceless(id, vendor string, total int) string {
	return fmt.Sprintf(`{"id":%q,"response":{"currency":"USD","vendor":%q,"total":%d}}`+"\n", id, vendor, total)
}

func TestAnIDThatOnlyCounts_TiesNoBatchesTogether(t *testing.T) {
	for id, isSerial := range map[string]bool{
		"": true, "7": true, "request-1": true, "Task_003.json": true, "batch-2-row-10": true, "results/12.txt": true, "mail.json#4": true,
		"inv-10110": false, "a": false, "2026081400017": false, "acme.json": false, "order#4": false,
	} {
		h := st.New(t)
		for range 2 {
			h.LoadAnswers(agreeOnBoth, sourceless(id, "Acme", 1))
		}
		if got := h.Where("state:approved").Len() == 2; got != isSerial {
			t.Errorf("%q: kept apart is %t", id, got)
		}
	}
}

func TestTheChoicesOfOneReply_AreOneDocumentWhateverTheID(t *testing.T) {
	const choice = `{"message":{"content":"{\"currency\":\"USD\",\"vendor\":\"Acme\",\"total\":%d}"},"finish_reason":"stop"}`
	reply := func(first, second int) string {
		return fmt.Sprintf(`{"custom_id":"request-1","response":{"status_code":200,"body":{"choices":[`+choice+`,`+choice+`]}}}`+"\n", first, second)
	}
	h := st.New(t)
	h.LoadAnswers(agreeOnBoth, reply(1, 1), reply(1, 1))
	h.LoadAnswers(agreeOnBoth, reply(1, 2))
	h.WantMatches("state:approved", 1, 3)
	h.WantMatches("doubt:disagreement", 5, 6)
}

func TestAMajority_DoesNotSupersedeWhatMayBeAnotherDocument(t *testing.T) {
	h := st.New(t)
	for _, line := range []string{sourceless("doc-1", "Acme", 1), sourceless("doc-1", "Acme", 1), sourceless("doc-1", "Acme", 1), sourceless("doc-1", "Acme", 2), sourceless("doc-1", "Bolt", 9)} {
		h.LoadAnswers(agreeOnBoth, line)
	}
	h.WantMatches("state:approved", 1)
	h.WantMatches("doubt:disagreement", 5)
	h.Decide("record:5", review.Approve())
	h.WantMatches("state:superseded", 1, 2, 3, 4)
}

func TestOnePromptForAWholeBatch_TiesNoBatchesTogether(t *testing.T) {
	const count = 514 // the last chunk is too short to tell by itself
	var lines []string
	for i := range count {
		lines = append(lines, st.Answer(fmt.Sprintf("request-%d", i), "Acme", 1))
	}
	h := st.New(t)
	for range 2 {
		h.LoadAnswers(agreeOnBoth, lines...)
	}
	st.Equal(t, h.Where("state:approved").Len(), 2*count)
}
