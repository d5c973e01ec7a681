package retry

import (
	"fmt"
	"maps"
	"slices"
)

// Summary is what a run did.
type Summary struct {
	// Approved, Suggested and Rejected count the records that got an answer, by the last one.
	Approved  int `json:"approved"`
	Suggested int `json:"suggested"`
	Rejected  int `json:"rejected"`
	// Skipped counts the records that were not asked about, by the reason.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Calls counts requests, and Repeats those of them that sent a prompt again. Failed counts the prompts that got no answer.
	Calls        int `json:"calls"`
	Repeats      int `json:"repeats"`
	Failed       int `json:"failed"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`

	FirstFailure string `json:"first_failure,omitempty"`
}

func (s *Summary) skip(reason error, records int) {
	if records == 0 {
		return
	}
	if s.Skipped == nil {
		s.Skipped = map[string]int{}
	}
	s.Skipped[reason.Error()] += records
}

func (s *Summary) countCall(maxCalls int) error {
	if s.Calls >= maxCalls {
		return errCallsUsed
	}
	s.Calls++
	return nil
}

// String gives the outcome and the cost in one line.
func (s Summary) String() string {
	calls := "calls"
	if s.Calls == 1 {
		calls = "call"
	}
	return fmt.Sprintf("%d approved, %d with a suggestion, %d still rejected; %d %s, %d tokens in, %d out",
		s.Approved, s.Suggested, s.Rejected, s.Calls, calls, s.InputTokens, s.OutputTokens)
}

// Remarks has a line each for the calls that failed and those that were repeats, and one for each reason for skipping records.
// They may quote a server.
func (s Summary) Remarks() (lines []string) {
	if s.Failed > 0 {
		lines = append(lines, fmt.Sprintf("%d failed, using up no attempt; %s", s.Failed, s.FirstFailure))
	}
	if s.Repeats > 0 {
		lines = append(lines, fmt.Sprintf("%d of the calls repeated a request that had failed", s.Repeats))
	}
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		lines = append(lines, fmt.Sprintf("%d skipped: %s", s.Skipped[reason], reason))
	}
	return lines
}
