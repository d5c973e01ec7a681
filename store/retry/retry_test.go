package retry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	fake "github.com/seam/seam/engine/reask/provider/providertest"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
)

const (
	noTotal   = `{"vendor":"Acme"}`
	corrected = `{"vendor":"Acme","total":1250}`
)

func TestMain(m *testing.M) {
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		_ = os.Unsetenv(name) // a developer's real key has no place in a test
	}
	m.Run()
}

// must returns a function, so that it can take both results of a call.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func loaded(t *testing.T, responses ...string) (*store.Store, store.Selection) {
	t.Helper()
	var lines strings.Builder
	for i, response := range responses {
		fmt.Fprintf(&lines, `{"id":"a%d","source":"Acme Tools bills $1,250.00","response":%s}`+"\n", i, tree.Quote(response))
	}
	s := must(store.OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "ada"))(t)
	source := &schema.Source{Text: []byte(`{"type":"object","required":["vendor","total"],"properties":{"total":{"type":"number","minimum":1}}}`)}
	must(load.Run(t.Context(), s, load.Options{Path: "-", Input: input.Options{Stdin: strings.NewReader(lines.String())}, Profile: store.Profile{Schema: source}}))(t)
	return s, must(s.Select(t.Context(), filter.Filter{}))(t)
}

func loadMany(t *testing.T, n int) (*store.Store, store.Selection) {
	t.Helper()
	return loaded(t, strings.Fields(strings.Repeat(noTotal+" ", n))...)
}

func TestRun_Scenarios(t *testing.T) {
	busy := []byte(`{"type":"api_error","message":"Try later"}`)
	for name, c := range map[string]struct {
		replies            []fake.Reply
		requests, attempts int
		want               Summary
	}{
		"first attempt":                  {[]fake.Reply{fake.Answer(corrected)}, 1, 1, Summary{Approved: 1}},
		"second attempt":                 {[]fake.Reply{fake.Answer(`{"vendor":"Acme","total":0}`), fake.Answer(corrected)}, 2, 2, Summary{Approved: 1}},
		"never":                          {[]fake.Reply{fake.Answer(`{}`), fake.Answer(`{"total":1}`), fake.Answer(corrected)}, 2, 2, Summary{Rejected: 1}},
		"repeats itself":                 {[]fake.Reply{fake.Answer(noTotal), fake.Answer(corrected)}, 1, 1, Summary{Rejected: 1}},
		"429":                            {[]fake.Reply{fake.Failure(429, busy), fake.Answer(corrected)}, 2, 1, Summary{Approved: 1}},
		"500 once":                       {[]fake.Reply{fake.Failure(500, busy), fake.Answer(corrected)}, 2, 1, Summary{Approved: 1}},
		"500 always":                     {[]fake.Reply{fake.Failure(500, busy)}, 3, 0, Summary{Tally: Tally{Failed: 1}}},
		"cut off":                        {[]fake.Reply{fake.CutOff(`{"vendor":"Acme","total":12`), fake.Answer(corrected)}, 2, 2, Summary{Approved: 1}},
		"refusal":                        {[]fake.Reply{fake.Refusal()}, 2, 2, Summary{Rejected: 1}},
		"changes a field that was right": {[]fake.Reply{fake.Answer(`{"vendor":"Acme Tools","total":1250}`)}, 1, 1, Summary{Suggested: 1}},
	} {
		for _, kind := range []string{provider.OpenAI, provider.Anthropic} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				s, all := loaded(t, noTotal)
				server := fake.New(t, kind, c.replies...)
				got, want := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint}))(t), c.want
				want.Repeats = c.requests - c.attempts - want.Failed
				want.Calls, want.InputTokens, want.OutputTokens = c.requests, 100*c.attempts, 10*c.attempts
				if got.String() != want.String() || got.Failed != want.Failed || len(server.Requests()) != c.requests {
					t.Errorf("got %+v after %d requests: %v", got, len(server.Requests()), got.Remarks())
				}
				record := must(s.Record(t.Context(), 1))(t)
				rescued := record.State == store.StateApproved && record.DecidedBy == store.ByRetry && string(record.Value()) == corrected
				suggested := len(record.Suggestions) > 0 && record.Suggestions[len(record.Suggestions)-1].Rule == store.ByRetry
				if len(record.Attempts) != c.attempts || rescued != (want.Approved == 1) || record.Response.Text != noTotal ||
					!rescued && (record.State != store.StateOpen || suggested != (want.Suggested == 1)) {
					t.Errorf("the record is %+v", record)
				}
				if again, _, _ := prompts(t, s, all, Options{}); again != want.Failed {
					t.Errorf("another run would make %d calls", again)
				}
			})
		}
	}
}

func TestRun_OnlySuggestsAnAnswerToADoubt(t *testing.T) {
	s, all := loaded(t, `{"vendor":"Acme","total":1520}`)
	expecting := func(engine.Settings) engine.Settings {
		return engine.Settings{Expect: engine.Expectations{InSource: []string{"/total"}}}
	}
	plan := must(review.PlanRecheck(t.Context(), s, all, review.RecheckOptions{Settings: expecting}))(t)
	must(0, s.Apply(t.Context(), plan))(t)
	server := fake.New(t, provider.OpenAI, fake.Answer(corrected))
	summary := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint}))(t)
	record := must(s.Record(t.Context(), 1))(t)
	if summary.Suggested != 1 || record.State != store.StateOpen || len(record.Doubts) != 1 || string(record.Suggestions[0].Data) != corrected {
		t.Errorf("got %+v and %+v", summary, record)
	}
}

func prompts(t *testing.T, s *store.Store, selection store.Selection, options Options) (calls int, last string, skipped map[string]int) {
	t.Helper()
	summary := must(DryRun(t.Context(), s, selection, options, func(_ *store.Record, prompt string) { last = prompt }))(t)
	return summary.Calls, last, summary.Skipped
}

func TestRun_HangUsesNoAttempt(t *testing.T) {
	for _, kind := range []string{provider.OpenAI, provider.Anthropic} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, all := loaded(t, noTotal)
			endpoint := fake.New(t, kind, fake.Hang(nil)).Endpoint
			endpoint.Timeout = 50 * time.Millisecond
			summary := must(Run(t.Context(), s, all, Options{Endpoint: endpoint}))(t)
			if !strings.Contains(summary.FirstFailure, "did not answer within 50ms") || must(s.Record(t.Context(), 1))(t).Attempts != nil {
				t.Errorf("got %v", summary.Remarks())
			}
		})
	}
}

func TestRun_CountsAttemptsAcrossRuns(t *testing.T) {
	s, all := loaded(t, noTotal)
	server := fake.New(t, provider.OpenAI, fake.Answer(`{}`), fake.Answer(`{"total":1}`), fake.Answer(corrected))
	for _, step := range []struct{ maxCalls, maxAttempts, requests int }{{1, 0, 1}, {0, 0, 2}, {0, 0, 2}, {0, 5, 3}} {
		must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint, MaxCalls: step.maxCalls, MaxAttempts: step.maxAttempts}))(t)
		if got := len(server.Requests()); got != step.requests {
			t.Fatalf("%+v: %d requests", step, got)
		}
	}
	if status := must(report.StatusOf(t.Context(), s, filter.Filter{}))(t); status.Rescued != 1 {
		t.Errorf("got %+v", status)
	}
}

func TestRun_BoundsCallsAndConcurrency(t *testing.T) {
	s, all := loadMany(t, 20)
	var mu sync.Mutex
	var running, most int
	full := make(chan struct{})
	fill := sync.OnceFunc(func() { close(full) })
	server := fake.New(t, provider.OpenAI, func(w http.ResponseWriter, r *http.Request, kind string) {
		mu.Lock()
		if running++; running == 3 {
			fill()
		}
		most = max(most, running)
		mu.Unlock()
		<-full
		mu.Lock()
		running--
		mu.Unlock()
		fake.Answer(corrected)(w, r, kind)
	})
	var last store.Progress
	summary := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint, Concurrency: 3, MaxCalls: 12, Progress: func(p store.Progress) { last = p }}))(t)
	if len(server.Requests()) != 12 || most != 3 || summary.Approved != 12 || summary.Skipped[errCallsUsed.Error()] != 8 || last.Done != 20 {
		t.Errorf("got %+v, with %d at once and %+v", summary, most, last)
	}
}

func TestRun_Stops(t *testing.T) {
	for want, c := range map[string]struct {
		reply    fake.Reply
		requests int
	}{
		"set OPENAI_API_KEY":    {fake.Failure(401, []byte(`{"message":"No key"}`)), 2},
		"quota is used up":      {fake.Failure(429, []byte(`{"code":"insufficient_quota"}`)), 2},
		"calls in a row failed": {fake.Failure(400, []byte(`{"message":"No"}`)), 1 + maxFailuresInRow},
	} {
		s, all := loadMany(t, 20)
		server := fake.New(t, provider.OpenAI, fake.Answer(corrected), c.reply)
		summary, err := Run(t.Context(), s, all, Options{Endpoint: server.Endpoint, Concurrency: 1})
		if err == nil || !strings.Contains(err.Error(), want) || len(server.Requests()) != c.requests || summary.Approved != 1 {
			t.Errorf("%s: got %v, %v after %d requests", want, summary, err, len(server.Requests()))
		}
	}
}

func TestRun_PassesOverForbiddenInputs(t *testing.T) {
	good, bare := fake.Answer(corrected), fake.Failure(403, []byte(`{"message":"Forbidden"}`))
	flagged := fake.Failure(403, []byte(`{"message":"No","metadata":{"flagged_input":"Acme"}}`))
	for name, c := range map[string]struct {
		replies  []fake.Reply
		approved int
		stop     string
	}{
		"the first":          {[]fake.Reply{bare, good}, 19, ""},
		"many, after a good": {slices.Concat([]fake.Reply{good}, slices.Repeat([]fake.Reply{bare}, 15), []fake.Reply{good}), 5, ""},
		"many, all flagged":  {append(slices.Repeat([]fake.Reply{flagged}, 15), good), 5, ""},
		"every one":          {[]fake.Reply{bare}, 0, "if every call is refused, set OPENAI_API_KEY"},
	} {
		s, all := loadMany(t, 20)
		summary, err := Run(t.Context(), s, all, Options{Endpoint: fake.New(t, provider.OpenAI, c.replies...).Endpoint, Concurrency: 1})
		if summary.Approved != c.approved || (err == nil) != (c.stop == "") || !strings.Contains(fmt.Sprint(err), c.stop) {
			t.Errorf("%s: got %v, %v", name, summary, err)
		}
	}
}

func TestRun_RepeatsStayWithinTheCap(t *testing.T) {
	s, all := loadMany(t, 3)
	server := fake.New(t, provider.OpenAI, fake.Failure(500, []byte(`{"message":"Oops"}`)))
	summary := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint, Concurrency: 1, MaxCalls: 4}))(t)
	if len(server.Requests()) != 4 || summary.Calls != 4 || summary.Repeats != 2 || summary.Failed != 2 {
		t.Errorf("got %+v after %d requests", summary, len(server.Requests()))
	}
}

func TestRun_EmptyFunctionCallIsNoAnswer(t *testing.T) {
	s, all := loadMany(t, 1)
	server := fake.New(t, provider.OpenAI, func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q,"function_call":{"name":"","arguments":""}},"finish_reason":"stop"}]}`, corrected)
	})
	if summary := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint}))(t); summary.Approved != 1 || summary.Calls != 1 {
		t.Errorf("got %+v", summary)
	}
}

func TestRun_CancelKeepsTheAnswersReceived(t *testing.T) {
	s, all := loadMany(t, 5)
	ctx, cancel := context.WithCancel(t.Context())
	server := fake.New(t, provider.Anthropic, fake.Answer(corrected), fake.Answer(`{}`), fake.Hang(cancel))
	summary, err := Run(ctx, s, all, Options{Endpoint: server.Endpoint, Concurrency: 1})
	status := must(report.StatusOf(t.Context(), s, filter.Filter{}))(t)
	if !errors.Is(err, context.Canceled) || summary.Approved != 1 || summary.Rejected != 1 || summary.Failed != 0 || status.Retried != 2 {
		t.Errorf("got %v, %v, %+v", summary, err, status)
	}
}

func TestRun_LeavesAReviewersDecision(t *testing.T) {
	s, all := loadMany(t, 2)
	server := fake.New(t, provider.OpenAI, func(w http.ResponseWriter, r *http.Request, kind string) {
		if _, err := review.Decide(r.Context(), s, all, review.Discard()); err != nil {
			t.Error(err)
		}
		fake.Answer(corrected)(w, r, kind)
	})
	summary := must(Run(t.Context(), s, all, Options{Endpoint: server.Endpoint, Concurrency: 1}))(t)
	if status := must(report.StatusOf(t.Context(), s, filter.Filter{}))(t); status.Discarded != 2 || summary.Calls != 1 || summary.Approved != 0 {
		t.Errorf("got %v, %+v", summary, status)
	}
}

func TestDryRun_RulesComeFirst(t *testing.T) {
	s, all := loaded(t, `{'vendor':'Acme',total:5,}`, `{"vendor":"Acme","total":"1,250"}`, noTotal)
	calls, _, skipped := prompts(t, s, all, Options{
		Recheck: review.RecheckOptions{Settings: func(engine.Settings) engine.Settings { return engine.Settings{Locale: "en-US"} }},
	})
	if calls != 1 || skipped[errNotOpen.Error()] != 1 || skipped[errRepairable.Error()] != 1 {
		t.Errorf("%d calls, skipping %v", calls, skipped)
	}
}

func TestDryRun_StartsFromAReviewersEdit(t *testing.T) {
	s, all := loaded(t, `{}`, `{}`)
	must(review.Decide(t.Context(), s, all.Slice(0, 1), review.Edit(`{"vendor":"Edited"}`)))(t)
	must(review.Decide(t.Context(), s, all.Slice(1, 2), review.Edit(corrected)))(t)
	_, prompt, skipped := prompts(t, s, all, Options{})
	if !strings.Contains(prompt, `{"vendor":"Edited"}`) || strings.Contains(prompt, "- /vendor") || skipped[reask.ErrNoFaults.Error()] != 1 {
		t.Errorf("skipped %v, and would send\n%s", skipped, prompt)
	}
}

func TestRun_ACutPromptUsesNoAttemptAndStopsNothing(t *testing.T) {
	const records = maxFailuresInRow + 2
	s, all := loadMany(t, records)
	wordy := corrected + strings.Repeat(" ok", 600)
	small := fake.New(t, provider.OpenAI, fake.Window{Size: 64, Kept: 64, Fingerprint: "fp_ollama"}.Answer(wordy))
	got := must(Run(t.Context(), s, all, Options{Endpoint: small.Endpoint}))(t)
	if got.Approved+got.Suggested+got.Rejected > 0 || got.Failed != records || got.Calls != len(small.Requests()) ||
		got.InputTokens != 64*got.Calls || !strings.Contains(got.FirstFailure, "OLLAMA_CONTEXT_LENGTH") {
		t.Errorf("got %+v", got)
	}
	large := fake.New(t, provider.OpenAI, fake.Window{Size: 4096}.Answer(corrected))
	if got := must(Run(t.Context(), s, all, Options{Endpoint: large.Endpoint, MaxAttempts: 1}))(t); got.Approved != records {
		t.Errorf("with a larger window, got %+v", got)
	}
}
